package props_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"pgregory.net/rapid"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
	"github.com/oblige/oblige/sched"
)

// Deposits is a scenario: for each thread, the amounts that it pays in.
type Deposits struct{ Threads [][]uint8 }

type Balance struct{ Got, Paid uint64 }

var nothingLost = obligations.New(obligations.Spec[Balance]{
	ID:    "bank/nothing_lost",
	Gloss: "The balance is the sum of the deposits.",
	Then:  func(b Balance) bool { return b.Got == b.Paid },
})

var bank = props.Define(props.Spec[Deposits]{
	About: props.About{
		Name:        "bank",
		Runs:        1000,
		Obligations: []obligations.Statement{nothingLost},
		Faults:      []props.Fault{{Name: "bank/load-then-store", Origin: props.Planted, Does: "A deposit is not atomic."}},
	},
	Generate: func(t *rapid.T) Deposits {
		return Deposits{rapid.SliceOfN(rapid.SliceOfN(rapid.Uint8(), 1, 5), 2, 3).Draw(t, "threads")}
	},
	Start: func(e *props.Env) func(Deposits) {
		broken := e.Fault("bank/load-then-store")
		var balance sched.Word
		return func(d Deposits) {
			balance.Set(0)
			var paid uint64
			var threads []func(*sched.Thread)
			for _, amounts := range d.Threads {
				threads = append(threads, func(t *sched.Thread) {
					for _, n := range amounts {
						if paid += uint64(n); broken {
							t.Store(&balance, t.Load(&balance, sched.SeqCst, "load")+uint64(n), sched.SeqCst, "store")
						} else {
							t.Add(&balance, int64(n), sched.SeqCst, "add")
						}
					}
				})
			}
			e.Sched.Run(threads...)
			nothingLost.Check(e.Judge, Balance{balance.Peek(), paid})
		}
	},
})

// A subject is defined once. In a test, props.Test(t, bank) takes the place of Check.
func Example() {
	r, err := props.Check(context.Background(), props.Options{Seed: 1}, bank)
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range r.Outcomes {
		fmt.Println(o.ID, o.Verdict, "on", o.RunInstances, "instances")
	}
	// Output: bank/nothing_lost holds on 1000 instances
}

func ExampleHunt() {
	r, err := props.Hunt(context.Background(), props.Options{Seed: 1}, bank, "bank/load-then-store")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("caught by", r.By, "with", r.Ops, "deposits and", r.Preemptions, "preemption")
	// Output: caught by bank/nothing_lost with 2 deposits and 1 preemption
}

func ExampleReplay() {
	c, err := props.ReadCase("lost.case", strings.NewReader(`
		oblige case 1
		subject bank
		fault bank/load-then-store
		expect bank/nothing_lost

		Threads.0 10
		Threads.1 5

		schedule
		A until store
		B runs`), bank)
	if err != nil {
		log.Fatal(err)
	}
	r, err := props.Replay(context.Background(), props.Options{}, c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Outcomes[0].Verdict, r.Outcomes[0].Counterexample.Values)
	// Output: violated {Got:10 Paid:15}
}

func ExampleExplore() {
	c := &props.Case{Subject: bank, Scenario: "Threads.0 10\nThreads.1 5\nThreads.2 1"}
	r, err := props.Explore(context.Background(), props.Options{Memory: props.TSO}, c)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Outcomes[0].Verdict, "under", r.Subjects[0].Bounds)
	// Output: holds under every schedule of the case
}
