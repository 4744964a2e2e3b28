package subject

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/yrc"
)

// unobserved is the subject with the same scenarios and schedules, and nobody listening to its events.
func unobserved() *props.Subject {
	s := spec
	s.Obligations = nil
	s.Start = func(env *props.Env) func(*scenario) {
		r := newRunner(env)
		r.listen = func(*yrc.Event) {}
		return r.run
	}
	return props.Define(s)
}

func BenchmarkExecutions(b *testing.B) {
	for name, subject := range map[string]*props.Subject{"checked": Subject, "unchecked": unobserved()} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			_, err := props.Check(b.Context(), props.Options{Seed: 1, Runs: int64(b.N), Workers: 1}, subject)
			require.NoError(b, err)
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "executions/s")
		})
	}
}
