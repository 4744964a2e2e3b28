package runtimetest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/interp/bump"
	"github.com/oblige/oblige/interp/fugc"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
	runtimeaxioms "github.com/oblige/oblige/runtime_axioms"
	"github.com/oblige/oblige/runtime_axioms/runtimetest"
)

func collector(faults fugc.Faults) runtimeaxioms.Start {
	return func(space *memory.Space) runtimeaxioms.Runtime {
		return fugc.Start(space, fugc.Config{Trigger: 64, Work: 1, Faults: faults})
	}
}

func TestFUGC(t *testing.T) {
	runtimetest.Test(t, collector(fugc.Faults{}), runtimeaxioms.CollectReclaims)
}

func TestCommandsOnBump(t *testing.T) {
	start := func(space *memory.Space) runtimeaxioms.Runtime { return bump.Start(space) }
	assert.NoError(t, runtimetest.Commands(start, 1, 200, runtimeaxioms.Lemmas...))
}

func TestCommandsCatchAndShrink(t *testing.T) {
	for name, c := range map[string]struct {
		faults fugc.Faults
		id     string
		calls  int
	}{
		"no barrier":    {fugc.Faults{NoBarrier: true}, "runtime/collector_live", 12},
		"no zeroing":    {fugc.Faults{NoZeroing: true}, "runtime/fresh_allocation", 8},
		"reuse at free": {fugc.Faults{ReuseAtFree: true}, "runtime/fresh_allocation", 4},
		"rewrite live":  {fugc.Faults{RewriteLive: true}, "runtime/aux_round_trip", 4},
		"unpin freed":   {fugc.Faults{UnpinFreed: true}, "runtime/rooting", 5},
	} {
		var failure *runtimetest.Failure
		require.ErrorAs(t, runtimetest.Commands(collector(c.faults), 1, 2000), &failure, name)
		assert.ErrorContains(t, failure, c.id+" is violated", name)
		assert.LessOrEqual(t, len(failure.Calls), c.calls, "%s: %v", name, failure)
	}
}

type panicking struct{ *bump.Runtime }

func (panicking) Free(filc.Pointer) filc.Result { panic("out of order") }

func TestCommandsReportAPanic(t *testing.T) {
	start := func(space *memory.Space) runtimeaxioms.Runtime { return panicking{bump.Start(space)} }
	assert.ErrorContains(t, runtimetest.Commands(start, 1, 20), "out of order")
}
