package trace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/oblige/oblige/heap"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/source"
	"github.com/oblige/oblige/yrc/lemmas"
)

// Subject is what a result calls a trace.
const Subject = "trace"

// Check reads a trace once, and holds it to the heap contract and to those of
// YRC's obligations for which it has the events. Bad input gives a
// [*source.Error], unless a violation came first: a broken collector may go on
// to record anything. What is not violated in a trace that is cut short, or
// when ctx is done, is undecided.
func Check(ctx context.Context, file string, r io.Reader) (*props.Result, error) {
	start := time.Now()
	rd, err := newReader(file, r)
	if err != nil {
		return nil, err
	}
	c := &checker{reader: rd}
	c.begin(heap.Obligations)
	for err == nil && (c.events%1024 != 0 || ctx.Err() == nil) {
		err = c.step()
	}
	if ctx.Err() != nil && !errors.Is(err, io.EOF) {
		// The interrupt may have ended a read, in the middle of a line.
		err = nil
	}
	var cut string
	switch {
	case err == nil:
		cut = fmt.Sprintf("interrupted at line %d", c.line)
	case !errors.Is(err, io.EOF) && len(c.found) == 0:
		return nil, err
	case !errors.Is(err, io.EOF):
		cut = fmt.Sprintf("stopped at %v", err)
	case len(c.found) == 0 && c.allocated == 0 && !slices.ContainsFunc(c.judged, c.hasInstances):
		return nil, &source.Error{File: file, Cause: "the trace is empty: it allocates no cell"}
	case !c.ended:
		cut = `cut short: it has no "end"`
	}
	result := c.result(cut)
	result.Interrupted, result.Elapsed = err == nil, time.Since(start)
	return result, nil
}

// checker judges the events of one trace.
type checker struct {
	*reader
	judge  *obligations.Judge
	judged []obligations.Statement
	heap   *heap.Monitor
	// yrc is nil unless the trace begins with that event.
	yrc *yrcRun

	events int64
	// allocated is the greatest id so far. To know every id would take memory for each freed cell.
	allocated heap.Cell
	// rooted is set once a root has held a cell. Until then, no free can be wrong.
	rooted, ended bool
	recent        recent
	found         []*props.Counterexample
}

func (c *checker) begin(judged []obligations.Statement) {
	c.judged, c.judge = judged, obligations.NewJudge(judged...)
	c.judge.OnViolation = c.blame
	c.heap = heap.NewMonitor(c.judge)
}

func (c *checker) hasInstances(s obligations.Statement) bool {
	return s != heap.GarbageCollected && c.judge.Instances(s) > 0
}

func (c *checker) step() error {
	e := c.recent.next()
	if err := c.next(e); err != nil {
		return err
	}
	c.events++
	if err := c.take(e); err != nil {
		return c.errorf("%s: %v", e.name, err)
	}
	return nil
}

func (c *checker) take(e *event) (err error) {
	// The monitors expect what a collector can emit, and the checks here cannot foresee all else.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("it does not fit the events before it (%v)", p)
		}
	}()
	switch {
	case e.kind == endKind:
		c.ended = true
		return nil
	case c.ended:
		return errors.New("the run has ended")
	case e.mishap != "":
		c.ended = true
		c.blame(obligations.Violation{ID: e.mishap, Broken: obligations.Conclusion, Meaning: props.Mishap(e.mishap).Gloss, Values: e.text})
		return nil
	case e.kind == yrcKind:
		return c.beginYRC(e)
	case e.level != heapLevel && c.yrc == nil:
		return errors.New(`it is an event of YRC, and the trace does not begin with a "yrc" event that records them`)
	}
	if err := c.admit(e); err != nil {
		return err
	}
	if c.yrc != nil {
		return c.yrc.take(e, c.threaded, c.heap)
	}
	c.heap.Apply(e.asHeap())
	return nil
}

// admit refuses an event on cells that no collector, however broken, can record at this point.
func (c *checker) admit(e *event) error {
	x, v := e.cell(), heap.Cell(e.at[atTarget])
	cells, fields := c.heap.Size()
	if c.yrc != nil {
		cells *= yrcWeight
	}
	switch {
	case cells+fields >= maxHeap && (e.heap == heap.Alloc || e.heap == heap.Store || e.level != heapLevel):
		return fmt.Errorf("the heap has reached the limit of %d unfreed cells and written fields", maxHeap)
	case x == 0 && e.hasCell() && (e.heap == heap.Alloc || len(e.members) > 1 || e.level != heapLevel):
		return errors.New("the cell is nil")
	case len(c.found) > 0:
		// The program may by now hold any value.
	case e.heap == heap.Alloc && !c.heap.Freed(x):
		return fmt.Errorf("cell %d is allocated already; record its free before its memory can be reused", x)
	case e.heap != heap.Alloc && x > c.allocated:
		return fmt.Errorf("cell %d has not been allocated", x)
	case e.heap == heap.Store && v > c.allocated:
		return fmt.Errorf("cell %d has not been allocated", v)
	case e.heap == heap.Drop && x != 0 && c.heap.Roots(x) == 0:
		return fmt.Errorf("no root holds cell %d", x)
	}
	if e.heap == heap.Alloc {
		c.allocated = max(c.allocated, x)
	}
	c.rooted = c.rooted || e.heap == heap.Hold && x != 0
	return nil
}

// blame keeps the first violation of each obligation, with the line that shows it.
func (c *checker) blame(v obligations.Violation) {
	if slices.ContainsFunc(c.found, func(old *props.Counterexample) bool { return old.ID == v.ID }) {
		return
	}
	v.Values = fmt.Sprintf("%s:%d: %s", c.file, c.line, v.Values)
	c.found = append(c.found, &props.Counterexample{Violation: v, Subject: Subject, Story: c.recent.story(c.file, v.ID)})
}

// result gives the verdicts. cut says why the run was not seen to its end, if it was not.
func (c *checker) result(cut string) *props.Result {
	r := &props.Result{Version: props.ResultVersion, Executions: 1, Steps: c.events, Subjects: []props.Evidence{{
		Subject: Subject, Suite: "heap", Summary: "The run recorded in " + c.file + ".",
		Method: props.Replayed, Scenarios: 1, Executions: 1, Steps: c.events, Bounds: cut,
	}}}
	for _, s := range slices.Concat(heap.Obligations, lemmas.All) {
		o := props.Outcome{ID: s.Info().ID, Subject: Subject, Obligation: s.Info(), RunInstances: c.judge.Instances(s), Verdict: obligations.NotChecked}
		switch {
		case cut != "" && c.judge.Judges(s) && s.Info().ModelOnly == "":
			o.Verdict = obligations.Undecided
		case o.RunInstances > 0 && (c.rooted || s != heap.ReachableNotFreed):
			o.Verdict = obligations.Holds
		}
		r.Outcomes = append(r.Outcomes, o)
	}
	for _, found := range c.found {
		i := slices.IndexFunc(r.Outcomes, func(o props.Outcome) bool { return o.ID == found.ID })
		if i < 0 {
			i, r.Outcomes = len(r.Outcomes), append(r.Outcomes, props.Outcome{ID: found.ID, Subject: Subject, Obligation: props.Mishap(found.ID)})
		}
		o := &r.Outcomes[i]
		found.Role = o.Obligation.Role(found.Broken)
		o.Violate(found)
	}
	return r
}
