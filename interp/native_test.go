package interp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/interp"
	"github.com/oblige/oblige/interp/fugc"
)

// These are 31 situations from Fil-C's "InvisiCaps by Example" and its test
// suite, under their names there, with the outcomes that native Fil-C gives.

// fourPointers sets p to four pointers to strings, and z to 32 zero bytes.
const fourPointers = `p = malloc 32; z = malloc 32
	store ptr p, "-a"+1; store ptr p+8, "b"; store ptr p+16, "c"; store ptr p+24, "d";`

// slotCases are followed by a read through each slot of p in turn.
var slotCases = []struct {
	name, program string
	// lost has an x for each slot that loses its capability.
	lost string
}{
	{"zmemmovefail22", "memmove p, z, 1", "x..."},
	{"zmemmovefail30", "memmove p+5, z+5, 27", "xxxx"},
	{"zmemmovefail36", "memmove p+5, z, 27", "xxxx"},
	{"zmemsetfail25", `low = load i8 p; assert low; memset p+1, 0, 22; x = load i8 p; x = eq x, low; assert x`, "xxx."},
}

var nativeCases = []outcome{
	{name: "Out Of Bounds", program: "p = malloc 16; store i8 p+42, 1", trap: interp.TrapAbove},
	{name: "Integer Then Pointer", program: "p = malloc 16; store i32 p, 666; q = load ptr p; store i32 q, 42",
		trap: interp.TrapNull, says: "pointer 0x29a\n"},
	{name: "Overwrite (all)", program: `p = malloc 16; q = malloc 4; store ptr p, q
		i = repeat 16; at = add p, i; store i8 at, 42; end
		q = load ptr p; store i32 q, 1`, trap: interp.TrapAbove, says: "pointer 0x2a2a2a2a2a2a2a2a\n"},
	{name: "Function As Data", program: "func f(); end; load i8 @f", trap: interp.TrapSpecial},
	{name: "Data As Function", program: "p = malloc 16; call p()", trap: interp.TrapNotFunction},
	{name: "Use After Free", program: "p = malloc 4; free p; store i32 p, 42", trap: interp.TrapFreed},
	{name: "Laundering (local)", program: `i = ptrtoint "hello"; i = xor i, 1; p = inttoptr i; puts p`, output: "ello\n"},
	{name: "Laundering (global)", program: `global g 8; i = ptrtoint "hello"; store i64 @g, i
		i = load i64 @g; p = inttoptr i; load i8 p`, trap: interp.TrapNull},
	{name: "Const Mixup", program: "const x 4; store i32 @x, 42", trap: interp.TrapReadOnly},
	{name: "Syscalls", program: `write "hello\n", 100`, trap: interp.TrapShort, says: "100 bytes where 8 remain"},
	{name: "Not Enough Arguments", program: "func f(x); end; call @f()", trap: interp.TrapArgSize,
		says: "takes 8 bytes of arguments and is given 0"},
	{name: "alloczerobytes2", program: "p = malloc 0; store i8 p, 1", trap: interp.TrapAbove},
	{name: "allochuge2", program: "malloc 0x1000000000000000", trap: interp.TrapTooBig},
	// The writes are ours, so that an object that is reused without zeroing would show.
	{name: "allociszero1", program: `repeat 100000; p = malloc 16
		a = load i32 p; b = load i32 p+4; c = load i32 p+8; d = load i32 p+12
		a = or a, b; c = or c, d; a = or a, c; a = eq a, 0; assert a; store i64 p+4, -1; end`},
	// A local that escapes is a heap object.
	{name: "almostfail", program: `p = malloc 4; store i32 p+4, 42; x = load i32 p+4; x = eq x, 42; if x; puts "YAY"; end`, output: "YAY\n"},
	{name: "alignfail", program: "p = malloc 100; store i32 p+1, 42; x = load i32 p+1; print x", output: "42\n"},
	{name: "callminus1", program: "func f(); end; call @f-1()", trap: interp.TrapBadEntry},
	{name: "uaf", program: `p = malloc 100; free p; memmove p, "hello", 6`, trap: interp.TrapFreed},
	{name: "interior free", program: "p = malloc 64; free p+1", trap: interp.TrapBadFree, says: "not the object's base"},
	{name: "realloc", program: `func show(p, n)
			repeat n
				s = load ptr p; x = load i64 p+8; print x
				if s; puts s; end
				p = p+16
			end
		end
		p = malloc 80
		store ptr p, "a"; store ptr p+16, "b"; store ptr p+32, "c"; store ptr p+48, "d"; store ptr p+64, "e"
		p = realloc p, 160; call @show(p, 10)
		p = realloc p, 48; call @show(p, 3)
		p = realloc p, 96; call @show(p, 6)`,
		output: "0\na\n0\nb\n0\nc\n0\nd\n0\ne\n0\n0\n0\n0\n0\n" + "0\na\n0\nb\n0\nc\n" + "0\na\n0\nb\n0\nc\n0\n0\n0\n"},
	{name: "combostorm_oobright61", program: `p = malloc 48; store i64 p+8, 42; store ptr p+16, "hello"; store i64 p+32, 42
		p = add p, 26208; load i64 p+8`, trap: interp.TrapAbove},
	{name: "combostorm_badtype40_1_read", program: "p = malloc 40; store i64 p+16, 42; store i64 p+32, 42; s = load ptr p+32; puts s",
		trap: interp.TrapNull},
	// The signal arrives at the first poll, where a timer's would arrive at some later one.
	{name: "loopcheckhoistfree", program: `global array 8
		func handler(); p = load ptr @array; free p; puts "Got here."; end
		p = malloc 128; store ptr @array, p; signal @handler
		while 1; i = repeat 128; at = add p, i; load i8 at; end; end`, output: "Got here.\n", trap: interp.TrapFreed},
}

func TestNativeCases(t *testing.T) { testOutcomes(t, nativeCases) }

func TestNativeCasesOnSlots(t *testing.T) {
	for _, c := range slotCases {
		for slot, lost := range c.lost {
			want := outcome{
				name:    fmt.Sprint(c.name, "/slot", slot),
				program: fmt.Sprintf("%s %s; s = load ptr p+%d; puts s", fourPointers, c.program, 8*slot),
				output:  string(rune('a'+slot)) + "\n",
			}
			if lost == 'x' {
				want.output, want.trap = "", interp.TrapNull
			}
			testOutcomes(t, []outcome{want})
		}
	}
}

func TestNativeCasesOnBounds(t *testing.T) {
	for name, c := range map[string]struct{ size, offset uint64 }{"Simple Allocation": {16, 42}, "alloczerobytes": {0, 0}} {
		for _, on := range runtimes {
			output, trap := run(t, fmt.Sprintf("p = malloc %d; assert p; print p+%d", c.size, c.offset), on, interp.DefaultLimits)
			require.Nil(t, trap, name)
			var addr, lower, upper uint64
			_, err := fmt.Sscanf(output, "%v [%v, %v)", &addr, &lower, &upper)
			require.NoError(t, err, name)
			assert.Equal(t, []uint64{lower + c.offset, lower + c.size}, []uint64{addr, upper}, name)
		}
	}
}

func TestNativeCaseOverwriteLowHalf(t *testing.T) {
	const program = "p = malloc 16; q = malloc 4; store ptr p, q; store i32 p, 42; q = load ptr p; store i32 q, 1"
	outcome{program: program, trap: interp.TrapBelow}.test(t, onFUGC)
	// The outcome depends on the layout. On bump q is 2^32+32, so that 2^32+42 is within its bounds.
	outcome{program: program}.test(t, onBump)
}

// The original makes 10^8 objects. 100,000 are enough for a cycle.
func TestNativeCaseUseAfterFreeHeap(t *testing.T) {
	const program = `p = malloc 8; q = malloc 4; store ptr p, q; free q; q = null
		repeat 100000; malloc 4; end
		q = load ptr p; store i32 q, 42`
	outcome{program: program, trap: interp.TrapFreed}.test(t, onBump)
	_, trap := run(t, program, onFUGC, interp.DefaultLimits)
	require.NotNil(t, trap)
	assert.Equal(t, interp.TrapFreed, trap.Kind)
	assert.Equal(t, fugc.Singleton, trap.Pointer.Cap)
}
