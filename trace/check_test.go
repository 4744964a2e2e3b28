package trace_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
	"github.com/oblige/oblige/trace"
	"github.com/oblige/oblige/yrc/lemmas"
)

const (
	header = `{"oblige":"trace","version":1}` + "\n"
	held   = header + `{"event":"alloc","cell":1}` + "\n" + `{"event":"hold","cell":1}` + "\n"
	end    = "\n" + `{"event":"end"}` + "\n"
	yrc    = header + `{"event":"yrc","max_par":2,"promote_age":3,"age_cap":9,"records":"claims"}` + "\n"
	began  = yrc + `{"event":"began","thread":7,"slot":0,"tag":1,"word":0,"solo":true}` + "\n"
)

func check(text string) (*props.Result, error) {
	return trace.Check(context.Background(), "t.jsonl", strings.NewReader(text))
}

func verdicts(t *testing.T, text string) map[string]props.Outcome {
	t.Helper()
	r, err := check(text)
	require.NoError(t, err)
	byID := map[string]props.Outcome{}
	for _, o := range r.Outcomes {
		byID[o.ID] = o
	}
	return byID
}

func fixture(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

func TestAHeapTraceSaysNothingOfYRC(t *testing.T) {
	r, err := check(fixture(t, "heap-v1.jsonl"))
	require.NoError(t, err)
	assert.Equal(t, len(heap.Obligations), r.Count(obligations.Holds))
	assert.Equal(t, len(lemmas.All), r.Count(obligations.NotChecked))
}

func TestTheFrozenYRCTraceHolds(t *testing.T) {
	r, err := check(fixture(t, "yrc-v1.jsonl"))
	require.NoError(t, err)
	assert.Zero(t, r.Count(obligations.Violated, obligations.Undecided))
	assert.Greater(t, r.Count(obligations.Holds), 2*len(heap.Obligations))
}

func TestHowAFileIsSavedMakesNoDifference(t *testing.T) {
	clean := fixture(t, "heap-v1.jsonl")
	for name, text := range map[string]string{
		"CRLF and a mark": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"CR alone":        strings.ReplaceAll(clean, "\n", "\r"),
		"spaces":          strings.NewReplacer(",", " ,\t", ":", ": ").Replace(strings.TrimSpace(clean)),
		"more members":    strings.ReplaceAll(clean, "{", `{"at":{"ns":[1.5,"}"]},`),
		"escapes":         strings.ReplaceAll(clean, "cell", `\u0063ell`),
	} {
		assert.Equal(t, verdicts(t, clean), verdicts(t, text), name)
	}
}

func TestAViolationNamesItsLine(t *testing.T) {
	const gone = `{"event":"drop","cell":1}` + "\n" + `{"event":"free","cell":1}` + "\n"
	for id, c := range map[string]struct{ events, want string }{
		"heap/reachable_not_freed": {`{"event":"free","cell":1}`, "t.jsonl:4: cell 1 is freed while reachable"},
		"heap/no_use_after_free":   {gone + `{"event":"touch","cell":1}`, "t.jsonl:6: cell 1 is used"},
		"heap/no_double_free":      {gone + `{"event":"free","cell":1}`, "t.jsonl:6: cell 1 is freed a second time"},
		"heap/fields_read_back":    {`{"event":"load","cell":1,"field":70000,"value":9}`, "t.jsonl:4: field 70000"},
		"heap/garbage_collected":   {`{"event":"alloc","cell":2}` + "\n" + `{"event":"settled"}`, "t.jsonl:5: unreachable but not freed: cell 2"},
		props.Deadlock:             {`{"event":"deadlock","text":"A waits"}`, "t.jsonl:4: A waits"},
		props.Livelock:             {`{"event":"livelock"}`, "t.jsonl:4"},
		props.Panic:                {`{"event":"panic","text":"a\nb"}`, "t.jsonl:4: a\nb"},
	} {
		o := verdicts(t, held+c.events+end)[id]
		require.Equal(t, obligations.Violated, o.Verdict, id)
		assert.Contains(t, o.Counterexample.Values, c.want)
		last := o.Counterexample.Story.Steps[len(o.Counterexample.Story.Steps)-1]
		assert.True(t, strings.HasPrefix(c.want, last.At), last.At)
	}
}

func TestEndRecordsAPanic(t *testing.T) {
	var out strings.Builder
	found := &props.Counterexample{Violation: obligations.Violation{Values: "boom\n" + strings.Repeat("\x00\xff", 1<<16)}}
	trace.End(&out, &props.Result{Outcomes: []props.Outcome{{ID: props.Panic, Counterexample: found}}})
	assert.Contains(t, verdicts(t, held+out.String())[props.Panic].Counterexample.Values, "t.jsonl:4: boom\n")
}

func TestAnAddressMayBeReused(t *testing.T) {
	round := `{"event":"alloc","cell":18446744073709551600}` + "\n" + `{"event":"free","cell":18446744073709551600}` + "\n"
	assert.Equal(t, obligations.Holds, verdicts(t, header+round+round+end)["heap/no_double_free"].Verdict)
}

func TestATraceWithNoRootsSaysNothingOfReachability(t *testing.T) {
	events := `{"event":"alloc","cell":1}` + "\n" + `{"event":"free","cell":1}`
	assert.Equal(t, obligations.NotChecked, verdicts(t, header+events+end)["heap/reachable_not_freed"].Verdict)
}

func TestWhatIsNotSeenToItsEndIsUndecided(t *testing.T) {
	assert.Equal(t, obligations.Undecided, verdicts(t, held)["heap/no_use_after_free"].Verdict)

	crashed := verdicts(t, held+`{"event":"free","cell":1}`+"\n"+`{"event":"tou`)
	assert.Equal(t, obligations.Violated, crashed["heap/reachable_not_freed"].Verdict)
	assert.Equal(t, obligations.Undecided, crashed["heap/no_use_after_free"].Verdict)

	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	r, err := trace.Check(ctx, "t.jsonl", strings.NewReader(held+end))
	require.NoError(t, err)
	assert.True(t, r.Interrupted)
	assert.Zero(t, r.Count(obligations.Holds))
}

func TestBadTracesAreErrors(t *testing.T) {
	var crowd strings.Builder
	for thread := range 1025 {
		fmt.Fprintf(&crowd, `{"event":"locked","thread":%d,"lock":0}`+"\n", thread)
	}
	for _, c := range []struct{ text, want string }{
		{"\n", "t.jsonl: the trace is empty"},
		{header, "t.jsonl: the trace is empty"},
		{header + `{"event":"settled"}` + end, "t.jsonl: the trace is empty"},
		{"oblige case 1", ":1: not a trace"},
		{`{"event":"alloc","cell":1}`, ":1: not a trace"},
		{`{"oblige":"trace"}`, `:1: the header's "version" must be`},
		{`{"oblige":"trace","version":2}`, ":1: the trace is of version 2, newer"},
		{held + header, ":4: a second trace"},
		{held + end + `{"event":"settled"}`, ":6: settled: the run has ended"},
		{held + `{"event":"free","ce`, ":4: the line is not one JSON object: it is cut short"},
		{held + `{"event":"free",}`, ":4: the line is not one JSON object"},
		{held + `{"event":"end"}{}`, ":4: the line is not one JSON object: there is more"},
		{held + `[1]`, ":4: the line is not one JSON object"},
		{held + strings.Repeat(" ", 1<<17), ":4: the line is longer than the limit"},
		{held + `{"cell":1}`, `:4: the line has no "event"`},
		{held + `{"event":"fre"}`, `:4: unknown event "fre"; did you mean free`},
		{held + `{"event":"free"}`, `:4: free has no "cell"`},
		{held + `{"event":"free","cell":"0x1"}`, `:4: "cell" is "0x1"; it must be an unsigned`},
		{held + `{"event":"free","cell":2,"cell":1}`, `:4: "cell" is given twice`},
		{held + `{"event":"store","cell":1,"field":-1,"value":1}`, `:4: "field" is -1; it must be a whole number from 0`},
		{held + `{"event":"store","cell":null,"field":0,"value":1}`, ":4: store: the cell is nil"},
		{held + `{"event":"store","cell":1,"field":0,"value":2}`, ":4: store: cell 2 has not been allocated"},
		{held + `{"event":"touch","cell":2}`, ":4: touch: cell 2 has not been allocated"},
		{held + `{"event":"alloc","cell":1}`, ":4: alloc: cell 1 is allocated already"},
		{held + strings.Repeat(`{"event":"drop","cell":1}`+"\n", 2), ":5: drop: no root holds cell 1"},
		{held + `{"event":"scanned","thread":0}`, ":4: scanned: it is an event of YRC"},
		{held + strings.TrimPrefix(yrc, header), ":4: yrc: it must be the first event"},
		{strings.Replace(yrc, ":2,", ":5000,", 1), `:2: "max_par" is 5000`},
		{strings.Replace(yrc, "claims", "most", 1), `:2: "records" is "most"; it must be one of`},
		{yrc + `{"event":"alloc","cell":1}`, `:3: alloc: in a trace of YRC each event needs its "thread"`},
		{yrc + `{"event":"scanned","thread":0}`, `:3: scanned: the trace says that it records only "claims"`},
		{yrc + `{"event":"finished","thread":0}`, ":3: finished: the thread has not begun"},
		{yrc + `{"event":"slot_grown","thread":0,"slot":2}`, ":3: slot_grown: slot 2 is not below"},
		{strings.Replace(began, "true", "1", 1), `:3: "solo" is 1; it must be true or false`},
		{yrc + `{"event":"unlocked","thread":0,"lock":0}`, ":3: unlocked: the thread holds no lock"},
		{yrc + crowd.String(), ":1027: locked: there are more threads than the limit"},
		{began + strings.Repeat(`{"event":"phase_set","thread":7,"slot":0,"phase":1}`+"\n", 65), ":68: phase_set: slot 0 has changed more"},
		{began + `{"event":"alloc","thread":7,"cell":1}` + strings.Repeat("\n"+`{"event":"grouped","thread":7,"cell":1,"scc":0}`, 20), "listed far more"},
	} {
		_, err := check(c.text)
		assert.ErrorContains(t, err, c.want)
		assert.IsType(t, &source.Error{}, err)
	}
}

// churn records so many events of a heap that keeps a list of live cells, and allocates and frees beside it.
func churn(out io.Writer, events, live int) {
	w := trace.NewWriter(out)
	const first = 1 << 40
	w.Heap(heap.Event{Kind: heap.Alloc, Cell: first})
	w.Heap(heap.Event{Kind: heap.Hold, Cell: first})
	for c, n := heap.Cell(first+1), 2; n < events; c++ {
		w.Heap(heap.Event{Kind: heap.Alloc, Cell: c})
		w.Heap(heap.Event{Kind: heap.Store, Cell: c - 1, Value: c})
		w.Heap(heap.Event{Kind: heap.Load, Cell: c - 1, Value: c})
		w.Heap(heap.Event{Kind: heap.Hold, Cell: c})
		w.Heap(heap.Event{Kind: heap.Drop, Cell: c - 1})
		if n += 5; c >= first+heap.Cell(live) {
			w.Heap(heap.Event{Kind: heap.Free, Cell: c - heap.Cell(live)})
			n++
		}
	}
	trace.End(out, nil)
}

func TestALongerTraceAllocatesNoMore(t *testing.T) {
	allocated := func(events int) uint64 {
		var text bytes.Buffer
		churn(&text, events, 100)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := trace.Check(t.Context(), "", &text)
		runtime.ReadMemStats(&after)
		require.NoError(t, err)
		require.Zero(t, r.Count(obligations.Violated, obligations.Undecided))
		return after.TotalAlloc - before.TotalAlloc
	}
	assert.Less(t, allocated(100_000), allocated(10_000)+32<<10)
}

func BenchmarkCheck(b *testing.B) {
	for _, events := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			var text bytes.Buffer
			text.Grow(64 * events)
			churn(&text, events, 10_000)
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				_, err := trace.Check(b.Context(), "", bytes.NewReader(text.Bytes()))
				require.NoError(b, err)
			}
		})
	}
}

func TestTheCExample(t *testing.T) {
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS == "windows" {
		t.Skip("no C compiler for POSIX")
	}
	run := func(flag, collections string) map[string]props.Outcome {
		collector := filepath.Join(t.TempDir(), "collector")
		out, err := exec.Command("cc", "-pthread", flag, "-o", collector, "../examples/recorder/collector.c").CombinedOutput()
		require.NoError(t, err, string(out))
		recorded, err := exec.Command(collector, collections).Output()
		require.NoError(t, err)
		return verdicts(t, string(recorded))
	}
	sound := run("-Wall", "50")
	for _, o := range heap.Obligations {
		assert.Equal(t, obligations.Holds, sound[o.Info().ID].Verdict, o.Info().ID)
	}
	assert.Equal(t, obligations.Violated, run("-DNO_BARRIER", "500")["heap/reachable_not_freed"].Verdict)
}
