package trace

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/yrc"
	"github.com/oblige/oblige/yrc/lemmas"
)

// Writer writes a trace, with one Write for each line; [End] completes it. It
// leaves errors to its target, which should remember them as a bufio.Writer does.
type Writer struct {
	out  io.Writer
	line []byte
}

// NewWriter starts the trace of any collector.
func NewWriter(out io.Writer) *Writer {
	fmt.Fprintf(out, `{"oblige":"trace","version":%d}`+"\n", Version)
	return &Writer{out: out}
}

// NewYRCWriter starts a trace that has every event of a YRC collector.
func NewYRCWriter(out io.Writer, c lemmas.Constants) *Writer {
	w := NewWriter(out)
	w.write(event{kind: yrcKind, at: [places]uint64{
		atIndex: uint64(c.MaxPar), atValue: uint64(c.PromoteAge), atWord: uint64(c.AgeCap), atFlag: uint64(allLevel),
	}}, false)
	return w
}

// Heap writes an event of the heap contract. It fits [heap.Monitor.Record].
func (w *Writer) Heap(e heap.Event) { w.write(fromHeap(e), false) }

// YRC writes an event of a YRC collector, or of its program.
func (w *Writer) YRC(e *yrc.Event) {
	if !e.Kind.OfEntry() {
		w.write(fromYRC(e), true)
	}
}

// End completes the trace of a run. If the run has a result, a deadlock,
// livelock or panic in it is recorded first, since no event shows those.
func End(out io.Writer, r *props.Result) {
	w := Writer{out: out}
	for i := 0; r != nil && i < len(r.Outcomes); i++ {
		o := r.Outcomes[i]
		if k := slices.IndexFunc(kinds, func(k *kind) bool { return k.mishap == o.ID }); k >= 0 {
			// An escape takes up to six bytes.
			values := o.Counterexample.Values
			w.write(event{kind: kinds[k], text: values[:min(len(values), maxLine/8)]}, false)
		}
	}
	w.write(event{kind: endKind}, false)
}

func (w *Writer) write(e event, withThread bool) {
	w.line = append(append(append(w.line[:0], `{"event":"`...), e.name...), '"')
	add := func(m *member) {
		w.line = m.appendValue(append(append(append(w.line, `,"`...), m.name...), `":`...), &e)
	}
	if withThread {
		add(&thread)
	}
	for i := range e.members {
		add(&e.members[i])
	}
	w.line = append(w.line, "}\n"...)
	_, _ = w.out.Write(w.line)
}

func (m *member) appendValue(b []byte, e *event) []byte {
	switch v := e.at[m.place]; m.shape {
	case number:
		return strconv.AppendInt(b, int64(v), 10)
	case wide:
		return strconv.AppendUint(b, v, 10)
	case boolean:
		return strconv.AppendBool(b, v != 0)
	case choice:
		return strconv.AppendQuote(b, m.words[v])
	}
	b, _ = jsontext.AppendQuote(b, e.text) // the error says only that bad UTF-8 was replaced
	return b
}

// String tells the event in a story.
func (e *event) String() string {
	b := []byte(e.name)
	for _, m := range e.members {
		if m.shape != prose {
			b = m.appendValue(fmt.Appendf(b, " %s=", m.name), e)
		}
	}
	return string(b)
}
