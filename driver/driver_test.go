package driver

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

func drive(t *testing.T, runs int64, config Config) *props.Result {
	t.Helper()
	r, err := Check(t.Context(), props.Options{Seed: 1, Runs: runs, Workers: 1}, config)
	require.NoError(t, err)
	return r
}

// violation returns the one counterexample of r.
func violation(t *testing.T, r *props.Result) (c *props.Counterexample) {
	t.Helper()
	require.Equal(t, 1, r.Count(obligations.Violated))
	for _, o := range r.Outcomes {
		c = cmp.Or(c, o.Counterexample)
	}
	return c
}

func replay(t *testing.T, text string, command []string) *props.Result {
	t.Helper()
	c, err := props.ReadCase("test.case", strings.NewReader(text), Subject(t.Context(), Config{Command: command}))
	require.NoError(t, err)
	r, err := Replay(t.Context(), props.Options{}, c)
	require.NoError(t, err)
	return r
}

func TestSoundCollectorsPass(t *testing.T) {
	for _, design := range []string{"deletion", "insertion", "generational"} {
		r := drive(t, 32, Config{Command: toyCommand(design)})
		assert.Equal(t, len(Obligations), r.Count(obligations.Holds), design)
	}
}

func TestBugsAreFoundShrunkAndReplayed(t *testing.T) {
	for _, c := range []struct {
		design, bug, id, values string
		ops                     int
	}{
		{"deletion", "no-barrier", "heap/reachable_not_freed", "root → object", 10},
		{"deletion", "allocate-white", "heap/reachable_not_freed", "root → object", 3},
		{"insertion", "no-barrier", "heap/reachable_not_freed", "root → object", 10},
		{"insertion", "no-rescan", "heap/reachable_not_freed", "root → object", 3},
		{"generational", "no-barrier", "heap/reachable_not_freed", "root → object", 6},
		{"deletion", "leak-loops", "heap/garbage_collected", "not freed: object 1", 2},
		{"deletion", "free-twice", "heap/no_double_free", "object 1 is freed a second time", 2},
		{"deletion", "misread", "heap/fields_read_back", "reads as nil", 3},
		{"deletion", "crash", "driver/no_crash", "noise\ncannot store a loop", 2},
	} {
		t.Run(c.design+"/"+c.bug, func(t *testing.T) {
			t.Parallel()
			runs := int64(1000)
			if c.bug == "leak-loops" {
				runs = 8 // a leak does not end the search
			}
			found := violation(t, drive(t, runs, Config{Command: toyCommand(c.design, c.bug)}))
			assert.Equal(t, c.id, found.ID)
			assert.Contains(t, found.Values, c.values)
			assert.Less(t, len(found.Values), 2*keptStderr)
			assert.LessOrEqual(t, found.Ops, c.ops, found.Case)

			assert.Equal(t, c.id, violation(t, replay(t, found.Case, toyCommand(c.design, c.bug))).ID)
			assert.Zero(t, replay(t, found.Case, toyCommand(c.design)).Count(obligations.Violated))
		})
	}
}

func TestALoadOfAFreedObjectIsAUseAfterFree(t *testing.T) {
	text := "oblige case 1\nsubject driver\nnew r0\nnew r0\ncollect\nload r1 = r0.f0\n"
	r := replay(t, text, toyCommand("deletion", `load answers {"id":1}`))
	assert.Equal(t, "heap/no_use_after_free", r.Outcomes[1].ID)
	assert.Equal(t, obligations.Violated, r.Outcomes[1].Verdict)
}

func TestABugThatNeedsEarlierProgramsKeepsThemInItsCase(t *testing.T) {
	config := Config{Command: toyCommand("deletion", "crash-late")}
	r, err := Check(t.Context(), props.Options{Seed: 1, Workers: 1, ShrinkTime: time.Nanosecond}, config)
	require.NoError(t, err)
	found := violation(t, r)
	assert.Contains(t, found.Case, "\nreset\n")
	assert.Contains(t, violation(t, replay(t, found.Case, config.Command)).Values, "out of ids")
}

func TestADriverThatPromisesSafetyOnlyMayLeak(t *testing.T) {
	r := drive(t, 5, Config{Command: toyCommand("deletion", `hello answers {"protocol":1,"collects":0}`)})
	for _, o := range r.Outcomes {
		assert.Equal(t, o.ID == "heap/garbage_collected", o.Verdict == obligations.NotChecked, o.ID)
	}
}

func TestNoProgramAtAllDecidesNothing(t *testing.T) {
	r, err := Check(t.Context(), props.Options{Time: 2 * time.Nanosecond}, Config{Command: toyCommand("deletion")})
	require.NoError(t, err)
	assert.Equal(t, len(Obligations), r.Count(obligations.Undecided))
}

func TestBadDriversAreErrors(t *testing.T) {
	answering := func(op, reply string) []string { return toyCommand("deletion", op+" answers "+reply) }
	for want, command := range map[string][]string{
		"give its command after --":          nil,
		"cannot start the driver":            {"./no-such-driver"},
		"(exit status 2) before it answered": {toyCommand()[0], "-no-such-flag"},
		"belongs on standard error":          answering("hello", "starting up"),
		`it has no "protocol"`:               answering("hello", "{}"),
		"speaks protocol 2":                  answering("hello", `{"protocol":2}`),
		`"collects" must be`:                 answering("hello", `{"protocol":1,"collects":-1}`),
		`it has no "id"`:                     answering("load", "{}"),
		"/freed has the wrong type":          answering("drop", `{"freed":{}}`),
		"99999, which is the id of no":       answering("drop", `{"freed":[99999]}`),
		`request: {"op":"new","root":`:       answering("new", `{"freed":[1,]}`),
	} {
		_, err := Check(t.Context(), props.Options{Runs: 50, Workers: 1}, Config{Command: command})
		assert.ErrorContains(t, err, want)
	}
}

func TestASilentDriverIsEnded(t *testing.T) {
	command := toyCommand("deletion", "hello answers ")
	_, err := Check(t.Context(), props.Options{Workers: 1}, Config{Command: command, Timeout: 20 * time.Millisecond})
	assert.ErrorContains(t, err, "does it flush each reply?")

	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	_, err = open(ctx, command, time.Hour)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAProgramLargerThanThePipesDoesNotDeadlock(t *testing.T) {
	r := replay(t, "oblige case 1\nsubject driver\n"+strings.Repeat("step\n", 12_000), toyCommand("deletion"))
	assert.Greater(t, r.Steps, int64(12_000))
}

func TestTheScriptedExamplesPass(t *testing.T) {
	for _, command := range [][]string{{"python3", "../examples/drivers/python/driver.py"}, {"lua5.4", "../examples/drivers/lua/driver.lua"}} {
		t.Run(command[0], func(t *testing.T) {
			if exec.Command(command[0], command[1]).Run() != nil {
				t.Skip("no interpreter that can load it")
			}
			assert.Equal(t, len(Obligations), drive(t, 10, Config{Command: command}).Count(obligations.Holds))
		})
	}
}

// BenchmarkFinding counts the programs that it takes to find a missing barrier, over one seed after another.
func BenchmarkFinding(b *testing.B) {
	for _, bug := range []string{
		"generational/no-barrier", "insertion/no-barrier", "deletion/no-barrier", "deletion/no-barrier-on-f3", "deletion/no-barrier-but-rescan",
	} {
		b.Run(bug, func(b *testing.B) {
			var programs []int64
			for b.Loop() {
				o := props.Options{Seed: uint64(len(programs)), Workers: 1, ShrinkTime: time.Nanosecond}
				r, err := Check(b.Context(), o, Config{Command: toyCommand(strings.Split(bug, "/")...)})
				require.NoError(b, err)
				require.Positive(b, r.Count(obligations.Violated))
				programs = append(programs, r.Executions)
			}
			slices.Sort(programs)
			b.ReportMetric(float64(programs[len(programs)/2]), "median-programs")
			b.ReportMetric(float64(slices.Max(programs)), "most-programs")
		})
	}
}
