package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// bench runs commands in a directory that holds the peers' models.
type bench struct{ dir, self string }

// cost is what a command took. The zero value is a peer that is not installed.
type cost struct {
	cpu time.Duration
	// megabytes is peak resident memory, or 0 if unknown.
	megabytes int64
	output    string
	// stop says why there was no verdict.
	stop string
}

func (c cost) verdict() bool { return c.cpu > 0 && c.stop == "" }

func (c cost) String() string {
	switch {
	case c.cpu == 0:
		return "not installed"
	case c.stop != "":
		return fmt.Sprintf("%s at %.1f s", c.stop, c.cpu.Seconds())
	case c.megabytes == 0:
		return fmt.Sprintf("%.3f s", c.cpu.Seconds())
	}
	return fmt.Sprintf("%.3f s, %d MB", c.cpu.Seconds(), c.megabytes)
}

func (b bench) once(script string, args ...string) (cost, error) {
	cmd := exec.Command("sh", append([]string{"-c", fmt.Sprintf("ulimit -t %d; %s", *limit, script)}, args...)...)
	cmd.Dir = b.dir
	output, err := cmd.CombinedOutput()
	state := cmd.ProcessState
	if state == nil {
		return cost{}, err
	}
	c := cost{cpu: state.UserTime() + state.SystemTime(), megabytes: peakMegabytes(state), output: string(output)}
	if !state.Exited() && c.cpu.Seconds() > 0.9*float64(*limit) {
		c.stop = "cut off"
	} else if err != nil {
		return c, fmt.Errorf("%s: %w\n%s", script, err, output)
	}
	return c, nil
}

// median repeats a command, unless it takes so long that noise does not matter.
func (b bench) median(script string, args ...string) (cost, error) {
	var costs []cost
	for range *repeats {
		c, err := b.once(script, args...)
		if err != nil || c.cpu > 5*time.Second {
			return c, err
		}
		costs = append(costs, c)
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	return costs[len(costs)/2], nil
}

func (b bench) ours(job string) (cost, error) {
	return b.median(`GOMAXPROCS=1 exec "$0" -job "$1"`, b.self, job)
}

func (b bench) peer(program, script string) (cost, error) {
	if _, err := exec.LookPath(program); err != nil {
		return cost{}, nil
	}
	return b.median(script)
}
