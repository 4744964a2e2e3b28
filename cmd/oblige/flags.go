package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/oblige/oblige/props"
)

const defaultSeed = 1

// checked is a flag whose text a function vets and stores.
type checked struct {
	kind, text string
	set        func(string) error
}

func (f *checked) String() string { return f.text }
func (f *checked) Type() string   { return f.kind }

func (f *checked) Set(text string) error {
	f.text = text
	return f.set(text)
}

// count is a flag for a whole number of at least the given one.
func count[N int | int64](least N, store func(N)) *checked {
	return &checked{kind: "N", set: func(text string) error {
		n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
		if err != nil || int64(N(n)) != n || N(n) < least {
			return fmt.Errorf("it must be a whole number, at least %d", least)
		}
		store(N(n))
		return nil
	}}
}

// addBudgetFlags gives a command --runs and --time.
func addBudgetFlags(cmd *cobra.Command, o *props.Options, runs string) {
	cmd.Flags().Var(count(1, func(n int64) { o.Runs = n }), "runs", runs)
	cmd.Flags().Var(&checked{kind: "D", set: func(text string) (err error) {
		if o.Time, err = time.ParseDuration(text); err != nil || o.Time <= 0 {
			return errors.New("it must be a time such as 30s or 10m")
		}
		return nil
	}}, "time", "search for this long, such as 30s or 10m")
}

func addSeedFlag(cmd *cobra.Command, o *props.Options) {
	cmd.Flags().Uint64Var(&o.Seed, "seed", defaultSeed, "the seed `N` of all random choices")
}

func addWorkersFlag(cmd *cobra.Command, o *props.Options) {
	cmd.Flags().Var(count(1, func(n int) { o.Workers = n }), "workers", "executions run at once (default: one for each core)")
}

func addMemoryFlag(cmd *cobra.Command, o *props.Options, byDefault string) {
	cmd.Flags().Var(&checked{kind: "sc|tso", set: func(text string) error {
		if o.Memory = props.Memory(strings.ToLower(text)); o.Memory != props.SC && o.Memory != props.TSO {
			return errors.New("it must be sc or tso")
		}
		return nil
	}}, "memory", "the memory model (default: "+byDefault+")")
	complete(cmd, "memory", func() []string { return []string{string(props.SC), string(props.TSO)} })
}

func addPreemptionsFlag(cmd *cobra.Command, o *props.Options) {
	cmd.Flags().Var(count(0, func(n int) { o.Preemptions = &n }), "preemptions", "search only the schedules with at most this many preemptions")
}
