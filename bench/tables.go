package main

import (
	"fmt"
	"math"
	"strings"
)

func (b bench) sampling() error {
	var relacy cost
	if _, err := b.once(`echo '#include <relacy/relacy.hpp>' | g++ -E -xc++ - >/dev/null`); err == nil {
		if _, err := b.once(fmt.Sprintf("g++ -O2 -w -DNDEBUG -DEXECUTIONS=%d -o mix peers/mix.cpp", mixExecutions)); err != nil {
			return err
		}
		if relacy, err = b.median("./mix"); err != nil {
			return err
		}
	}
	fmt.Println("| Sampler on `mix` | Million steps a second | Against Relacy |\n|---|--:|--:|")
	row := func(name string, c cost) {
		if c.verdict() {
			fmt.Printf("| %s | %.1f | %s |\n", name, mixSteps/c.cpu.Seconds()/1e6, speedUp(c, relacy))
		} else {
			fmt.Printf("| %s | %s | |\n", name, c)
		}
	}
	row("Relacy, random", relacy)
	for _, s := range samplers {
		c, err := b.ours(s.name)
		if err != nil {
			return err
		}
		row("oblige, "+s.name, c)
	}
	return nil
}

func (b bench) exhaustive() error {
	fmt.Println("\n| Workload | Executions | oblige | SPIN, with its compile | GenMC | Against the faster |\n|---|--:|--:|--:|--:|--:|")
	for _, w := range searches {
		ours, err := b.ours(w.Name)
		if err != nil {
			return err
		}
		spin, err := b.peer("spin", fmt.Sprintf("spin %s -a peers/workloads.pml && gcc -O2 -w -DSAFETY -DMEMLIM=1024 -o pan pan.c && exec ./pan -n", w.defines()))
		if err != nil {
			return err
		}
		// pan exits with 0 whatever it finds.
		if spin.stop == "" && strings.Contains(spin.output, "MEMLIM bound") {
			spin.stop = "over 1 GB"
		} else if spin.verdict() && (!strings.Contains(spin.output, "errors: 0") || strings.Contains(spin.output, "too small")) {
			return fmt.Errorf("SPIN gave no clean verdict on %s:\n%s", w.Name, spin.output)
		}
		// GenMC is spared the work that we do not do either.
		const only = "-sc -disable-estimation -disable-race-detection -disable-sr -disable-ipr -disable-spin-assume"
		genmc, err := b.peer("genmc", fmt.Sprintf("exec genmc %s -- %s peers/workloads.c", only, w.defines()))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", w.Name, ours.output, ours, spin, genmc, speedUp(ours, spin, genmc))
	}
	return nil
}

// speedUp compares with the fastest peer. One that was cut off gives a lower bound.
func speedUp(ours cost, peers ...cost) string {
	best, text := math.Inf(1), ""
	for _, peer := range peers {
		if ratio := peer.cpu.Seconds() / ours.cpu.Seconds(); peer.cpu > 0 && ratio < best {
			if best, text = ratio, fmt.Sprintf("%.1fx", ratio); !peer.verdict() {
				text = "over " + text
			}
		}
	}
	return text
}
