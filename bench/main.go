// Bench runs the scheduler beside Relacy, SPIN and GenMC, whichever are installed,
// on the programs of package workload, and prints two Markdown tables. Every figure
// is the CPU time, user and system, of whole processes.
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/oblige/oblige/bench/workload"
	"github.com/oblige/oblige/sched"
)

//go:embed peers
var peers embed.FS

var (
	repeats = flag.Int("repeats", 3, "runs of each measurement; the median is shown")
	limit   = flag.Int("limit", 20, "CPU seconds after which a peer is cut off")
	job     = flag.String("job", "", "run one strategy or workload in this process, and measure nothing")
)

const (
	mixExecutions = 100_000
	mixSteps      = 300 * mixExecutions
)

type sampler struct {
	name     string
	strategy sched.Strategy
}

var samplers = []sampler{
	{"default portfolio", sched.NewPortfolio()},
	{"uniform random", sched.NewWalk(1)},
	{"PCT, depth 3", sched.NewPCT(3)},
	{"partial-order sampling", sched.NewPOS()},
}

// searched is a workload, with the size that its peer models take.
type searched struct {
	workload.Program
	n int
}

var searches = []searched{
	{workload.Readers(8), 8}, {workload.Readers(13), 13},
	{workload.LastZero(5), 5}, {workload.LastZero(10), 10},
	{workload.Indexer(12), 12},
	{workload.Filesystem(14), 14}, {workload.Filesystem(19), 19},
	{workload.Counter(2), 2}, {workload.Counter(3), 3},
	{workload.Treiber(workload.Nothing), 0},
}

// defines selects the workload in a peer's model.
func (w searched) defines() string {
	name, _, _ := strings.Cut(w.Name, "(")
	return fmt.Sprintf("-D%s -DN=%d", strings.ToUpper(name), w.n)
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	run := compare
	if *job != "" {
		run = runJob
	}
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func runJob() error {
	s := sched.New()
	defer s.Close()
	if i := slices.IndexFunc(samplers, func(c sampler) bool { return c.name == *job }); i >= 0 {
		body := workload.Mix().Body(s)
		for seed := range uint64(mixExecutions) {
			if r := s.Execute(sched.Options{Strategy: samplers[i].strategy, Seed: seed}, body); r.Outcome != sched.Finished {
				return fmt.Errorf("mix: %s", r.Message)
			}
		}
		return nil
	}
	i := slices.IndexFunc(searches, func(w searched) bool { return w.Name == *job })
	if i < 0 {
		return fmt.Errorf("unknown job %q", *job)
	}
	c := s.Explore(sched.Search{}, searches[i].Body(s), nil)
	if !c.Complete {
		return fmt.Errorf("%s: %s", *job, c.Why)
	}
	fmt.Print(c.Executions)
	return nil
}

func compare() error {
	if *repeats < 1 || *limit < 1 {
		return errors.New("-repeats and -limit must be at least 1")
	}
	dir, err := os.MkdirTemp("", "oblige-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, peers); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	b := bench{dir: dir, self: self}
	if err := b.sampling(); err != nil {
		return err
	}
	return b.exhaustive()
}
