package sched_test

import (
	"fmt"

	"github.com/oblige/oblige/sched"
)

// Two threads increment a counter without a lock, and the search finds the lost update.
func ExampleScheduler_Explore() {
	s := sched.New()
	defer s.Close()

	var counter sched.Word
	increment := func(t *sched.Thread) {
		v := t.Load(&counter, sched.Relaxed, "read")
		t.Store(&counter, v+1, sched.Relaxed, "write")
	}
	body := func() {
		counter.Set(0)
		s.Run(increment, increment)
		if counter.Peek() != 2 {
			panic("lost update")
		}
	}

	fmt.Println(s.Explore(sched.Search{}, body, nil).Why)
	fmt.Print(s.Execute(sched.Options{Strategy: s.Last(), Record: true}, body).Schedule)
	// Output:
	// panic: main panicked: lost update
	// A until write 1
	// B runs
	// A runs
}
