package interp_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/interp"
)

var workloads = []struct{ name, program string }{
	{"arithmetic", "i = repeat %d; x = mul i, 3; x = xor x, i; y = add y, x; end"},
	{"calls", "func f(a); ret a+1; end; repeat %d; x = call @f(x); end"},
	{"garbage", "repeat %d; p = malloc 32; store ptr p, p; store i64 p+8, 1; end"},
	{"list", "repeat %d; q = malloc 16; store ptr q, p; p = q; end; while p; p = load ptr p; end"},
	{"array", "n = %d; a = calloc n, 8; at = a; repeat n; p = malloc 16; store ptr at, p; at = at+8; free p; end"},
}

func BenchmarkRun(b *testing.B) {
	for _, w := range workloads {
		for _, runtime := range []string{"bump", "fugc"} {
			for _, n := range []int{100_000, 1_000_000} {
				b.Run(fmt.Sprintf("%s/%s/%d", w.name, runtime, n), func(b *testing.B) {
					p, steps := parse(b, fmt.Sprintf(w.program, n)), uint64(0)
					for b.Loop() {
						m := interp.Machine{Limits: interp.DefaultLimits, Output: io.Discard}
						m.Load(p)
						require.Nil(b, m.Run(runtimes[runtime](&m.Space)))
						steps += m.Steps()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(steps), "ns/step")
				})
			}
		}
	}
}
