package interp_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/memory"
	"github.com/oblige/oblige/model/filc"
)

func TestArithmetic(t *testing.T) {
	for expression, want := range map[string]string{
		"add 2, 3": "5", "sub 2, 3": "-1", "mul -2, 3": "-6", "div -7, 2": "-3", "rem -7, 2": "-1",
		"and 6, 3": "2", "or 6, 3": "7", "xor 6, 3": "5", "shl 1, 4": "16", "shl 1, 64": "0", "shr -1, 63": "1",
		"eq 1, 1": "1", "eq 1, 2": "0", "ne 1, 2": "1", "ne 1, 1": "0", "lt -1, 0": "1", "lt 0, 0": "0",
		"le 0, 0": "1", "le 1, 0": "0", "gt 0, -1": "1", "gt 0, 0": "0", "ge 0, 0": "1", "ge -1, 0": "0",
		"div 0x8000000000000000, -1": "-9223372036854775808", `sub "abc"+2, "abc"`: "2",
	} {
		t.Run(expression, func(t *testing.T) {
			outcome{program: "x = " + expression + "; print x", output: want + "\n"}.test(t, onBump)
		})
	}
}

func TestControl(t *testing.T) {
	testOutcomes(t, []outcome{
		{name: "empty"},
		{name: "if", program: "if 0; print 1; else; print 2; end; if 3; print 3; else; print 4; end", output: "2\n3\n"},
		{name: "count is read once", program: "n = 3; i = repeat n; n = 9; print i; i = 7; end", output: "0\n1\n2\n"},
		{name: "negative count", program: "repeat -1; print 1; end"},
		{name: "ret from main", program: "print 1, null; ret; print 2", output: "1 null\n"},
		{name: "recursion", program: `func fib(n); small = lt n, 2; if small; ret n; end
			a = call @fib(n-1); b = call @fib(n-2); a = add a, b; ret a; end
			x = call @fib(10); print x`, output: "55\n"},
		{name: "extra argument", program: "func f(); ret 1; end; x = call @f(1, 2); print x", output: "1\n"},
		{name: "registers start at 0", program: "func f(); print x; x = 1; end; call @f(); call @f()", output: "0\n0\n"},
		{name: "no result", program: "func f(); end; x = call @f()", trap: interp.TrapRetSize, says: "test.ir:3"},
		{name: "null call", program: "call null()", trap: interp.TrapNull},
		{name: "divide", program: "x = rem 1, 0", trap: interp.TrapDivide},
		{name: "assert", program: "x = 0; assert x", trap: interp.TrapAssert, says: "x is 0"},
		{name: "handler waits for a poll", program: "func h(); print 2; end; signal @h; print 1; poll; poll; print 3", output: "1\n2\n3\n"},
		{name: "handlers do not nest", program: "func g(); print 2; end; func h(); signal @g; poll; print 1; end; signal @h; poll; poll", output: "1\n2\n"},
		{name: "handler leaves the counter", program: "func h(); ret 9; end; i = repeat 2; signal @h; print i; end; print i", output: "0\n1\n1\n"},
	})
}

func TestMemory(t *testing.T) {
	testOutcomes(t, []outcome{
		{name: "below", program: "p = malloc 16; load i8 p-1", trap: interp.TrapBelow},
		{name: "no wrap", program: "p = malloc 16; memset p+8, 0, -1", trap: interp.TrapShort},
		{name: "align", program: "p = malloc 16; store ptr p+4, p", trap: interp.TrapAlign},
		{name: "local is exact", program: "p = local 4; load i32 p; load i8 p+4", trap: interp.TrapAbove, says: "test.ir:3"},
		{name: "local ends", program: "func f(); p = local 8; ret p; end; p = call @f(); collect; load i8 p", trap: interp.TrapFreed},
		{name: "free local", program: "p = local 8; free p", trap: interp.TrapBadFree, says: "local"},
		{name: "free global", program: "global g 8; free @g", trap: interp.TrapBadFree, says: "global"},
		{name: "free mapping", program: "p = mmap 1; store i8 p+4095, 1; free p", trap: interp.TrapBadFree, says: "mapping"},
		{name: "free integer", program: "free null; free 8", trap: interp.TrapBadFree, says: "test.ir:2"},
		{name: "double free", program: "p = malloc 1; free p; collect; free p", trap: interp.TrapDoubleFree},
		{name: "realloc null", program: "p = realloc null, 1; store i8 p+15, 1"},
		{name: "realloc frees", program: "p = malloc 1; realloc p, 1; load i8 p", trap: interp.TrapFreed},
		{name: "realloc freed", program: "p = malloc 1; free p; realloc p, 1", trap: interp.TrapDoubleFree},
		{name: "realloc tests size first", program: "p = malloc 1; free p; realloc p, -1", trap: interp.TrapTooBig},
		{name: "calloc", program: "p = calloc 3, 8; load i8 p+31; p = calloc 0x100000000, 0x100000000; print p", output: "null\n"},
		{name: "count 0 is unchecked", program: "memmove null, null, 0; memset null, 1, 0; write null, 0"},
		{name: "destination first", program: `memmove "a", null, 1`, trap: interp.TrapReadOnly},
		{name: "initialised global", program: `global s "cat"; store i8 @s, 98; puts @s; write @s, 2`, output: "bat\nba"},
		{name: "unterminated", program: "p = malloc 16; memset p, 65, 16; puts p", trap: interp.TrapAbove},
		{name: "integer store keeps the capability", program: `p = malloc 8; store ptr p, "ab"; i = load i64 p; store i64 p, i+1
			s = load ptr p; puts s`, output: "b\n"},
		{name: "two origins", program: `a = ptrtoint "a"; b = ptrtoint "a"; z = sub a, b; z = add z, a; p = inttoptr z; puts p`, trap: interp.TrapNull},
		{name: "origin stops at a call", program: `func f(i); p = inttoptr i; puts p; end; i = ptrtoint "a"; call @f(i)`, trap: interp.TrapNull},
		{name: "an integer is no pointer", program: `i = ptrtoint "a"; puts i`, trap: interp.TrapNull},
		{name: "an origin is a root", program: "p = malloc 8; i = ptrtoint p; p = null; collect; p = inttoptr i; load i8 p"},
		{name: "racing free", program: "p = malloc 8; store i8 p, 7; racefree p; x = load i8 p; print x; load i8 p", output: "7\n", trap: interp.TrapFreed},
		{name: "address space ends", program: "repeat 3; p = malloc 0x800000000000; end", trap: interp.TrapOutOfMemory},
	})
}

func TestHugeObjectsTakeNoMemory(t *testing.T) {
	const program = `p = malloc 0x10000000000; store ptr p+0x8000000000, "far"; memset p, 0, 0x8000000000
		p = realloc p, 0x20000000000; memmove p+8, p, 0x10000000000; collect; s = load ptr p+0x8000000008; puts s`
	for _, on := range runtimes {
		output, trap := run(t, program, on, interp.Limits{Steps: 10_000, Depth: 1, Memory: 1 << 16})
		require.Nil(t, trap)
		assert.Equal(t, "far\n", output)
	}
}

func TestLimits(t *testing.T) {
	limits := interp.Limits{Steps: 100_000, Depth: 50, Memory: 1 << 16}
	for program, want := range map[string]interp.TrapKind{
		"while 1; end": interp.TrapStepLimit,
		"poll -1":      interp.TrapStepLimit,
		"p = malloc 0x10000000000; write p, 0x10000000000":     interp.TrapStepLimit,
		"p = malloc 0x10000000000; memset p, 1, 0x10000000000": interp.TrapMemoryLimit,
		"while 1; q = malloc 16; store ptr q, p; p = q; end":   interp.TrapMemoryLimit,
		"func f(); call @f(); end; call @f()":                  interp.TrapStackOverflow,
	} {
		_, trap := run(t, program, onFUGC, limits)
		require.NotNil(t, trap, program)
		assert.Equal(t, want, trap.Kind, program)
	}
}

func TestCollectionBoundsMemory(t *testing.T) {
	const program = "repeat 20000; p = malloc 16; store i64 p, 1; end"
	limits := interp.Limits{Steps: 1 << 20, Depth: 1, Memory: 1 << 16}
	_, trap := run(t, program, onBusyFUGC, limits)
	assert.Nil(t, trap)
	_, trap = run(t, program, onBump, limits)
	require.NotNil(t, trap)
	assert.Equal(t, interp.TrapMemoryLimit, trap.Kind)
}

func TestInterrupt(t *testing.T) {
	m := interp.Machine{Limits: interp.DefaultLimits, Output: io.Discard, Interrupted: func() bool { return true }}
	m.Load(parse(t, "while 1; end"))
	assert.Equal(t, interp.TrapInterrupted, m.Run(onBump(&m.Space)).Kind)
}

func TestTrapReport(t *testing.T) {
	_, trap := run(t, "func f(p); store i32 p+14, 1; end; p = malloc 16; call @f(p)", onBump, interp.DefaultLimits)
	assert.Equal(t, `a.ir:2: trap SHORT: write of 4 bytes where 2 remain
  pointer 0x10000000e
  bounds  [0x100000000, 0x100000010)
  in f at a.ir:2
  in main at a.ir:5
`, trap.Report("a.ir"))

	_, trap = run(t, "func f(); call @f(); end; call @f()", onBump, interp.Limits{Steps: 1000, Depth: 100, Memory: 1 << 20})
	report := trap.Report("a.ir")
	assert.Equal(t, 15, strings.Count(report, "\n"))
	assert.True(t, strings.HasSuffix(report, "  in 88 more calls\n  in main at a.ir:4\n"), report)
}

// The machine's traps refine the results of the model's check.
func TestCheckAgreesWithTheModel(t *testing.T) {
	coarse := map[interp.TrapKind]filc.Result{
		"": filc.Ok, interp.TrapNull: filc.NullCapability, interp.TrapStuck: filc.Stuck,
		interp.TrapFreed: filc.OutOfBounds, interp.TrapSpecial: filc.OutOfBounds, interp.TrapBelow: filc.OutOfBounds,
		interp.TrapAbove: filc.OutOfBounds, interp.TrapShort: filc.OutOfBounds,
		interp.TrapReadOnly: filc.Readonly, interp.TrapAlign: filc.Misaligned,
	}
	near := rapid.OneOf(rapid.Uint64Range(1, 40), rapid.Uint64Min(1))
	rapid.Check(t, func(t *rapid.T) {
		r := filc.Region{Base: 16, Size: rapid.Uint64Range(0, 32).Draw(t, "size")}
		if rapid.IntRange(0, 7).Draw(t, "life") == 7 {
			r = r.Dead()
		}
		var space memory.Space
		var regions filc.Regions
		space.SetRegion(r)
		regions.Set(r.Base, r)
		for range 20 {
			c := filc.Cap{Kind: filc.CapKind(rapid.IntRange(0, 4).Draw(t, "kind")), Base: rapid.SampledFrom([]uint64{16, 16, 32}).Draw(t, "base")}
			a := filc.Access{Addr: 12 + near.Draw(t, "addr"), Size: near.Draw(t, "n"), Align: 1 << rapid.IntRange(0, 3).Draw(t, "align"), Write: rapid.Bool().Draw(t, "write")}
			require.Equal(t, filc.CapAccessRes(c, &regions, a), coarse[interp.Check(&space, c, a)])
		}
	})
}
