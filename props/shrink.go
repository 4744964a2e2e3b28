package props

import (
	"context"
	"hash/maphash"
	"iter"
	"math"
	"slices"

	"github.com/oblige/oblige/sched"
	"github.com/oblige/oblige/source"
)

// efforts are the schedules tried on each candidate. A costlier round waits until the cheaper ones stall.
var efforts = []int{2, 16, highEffort, utmostEffort}

const (
	// highEffort is too much for the passes that have many candidates.
	highEffort = 128
	// utmostEffort is only for a scenario that is still too long to take in at a glance.
	utmostEffort = 1024
	glance       = 12
)

// Shrinking a scenario stops after this much work, which is counted and not timed so that it repeats.
const (
	maxShrinkExecutions = 100_000
	maxShrinkSteps      = 30_000_000
	maxShrinkBytes      = 200 << 20
)

// shrinker makes a finding smaller. Passes only propose; try accepts, and only
// what is no larger and breaks the same clause of the same obligation.
type shrinker struct {
	ctx     context.Context
	r       *runner
	best    *finding
	publish func(*finding)
	// guides are strategies that stay near the best schedule.
	guides []sched.Strategy
	// lines and ops measure the best scenario.
	lines []string
	ops   int
	// effort is that of the round; tried holds the greatest spent on each text.
	effort int
	tried  map[uint64]int
	hash   maphash.Seed
	// What is left of the budget is the distance of the runner's counts from these.
	lastExecution, lastStep, bytes int64
}

// shrink calls publish with ever smaller findings of the same violation.
func shrink(ctx context.Context, r *runner, f *finding, publish func(*finding)) {
	s := &shrinker{
		ctx: ctx, r: r, publish: publish, tried: map[uint64]int{}, hash: maphash.MakeSeed(),
		lastExecution: r.executions + maxShrinkExecutions, lastStep: r.work + maxShrinkSteps,
	}
	s.accept(f)
	s.dropFaults()
	for level := 0; level < len(efforts) && !s.spent(); level++ {
		if s.effort = efforts[level]; s.effort == utmostEffort && s.ops <= glance {
			break
		}
		// A calm schedule is the better guide.
		if calm := s.calm(s.best); calm != s.best {
			s.accept(calm)
		}
		before := s.best
		if s.preferSC(); r.keepScenario {
			continue
		}
		s.deleteRuns()
		s.simplify()
		s.lowerNumbers()
		if s.best == before {
			s.deletePairs()
			s.deleteRepeats()
		}
		if s.best != before {
			level = -1
		}
	}
	s.dropFaults()
	s.removePreemptions()
}

func (s *shrinker) spent() bool {
	return s.ctx.Err() != nil || s.r.executions > s.lastExecution || s.r.work > s.lastStep || s.bytes > maxShrinkBytes
}

func (s *shrinker) accept(f *finding) {
	if s.best != nil {
		f.found = s.best.found
	}
	text := f.scenario.text()
	s.best, s.ops, s.lines = f, f.scenario.ops(), lineTexts(text)
	s.tried[maphash.String(s.hash, text)] = math.MaxInt
	s.publish(f)
	s.guides = []sched.Strategy{sched.Near(f.schedule)}
	if f.threaded {
		echo, teach := listenTo(f.schedule)
		s.r.take(f.scenario)
		s.r.execute(sched.Options{Strategy: teach, Memory: f.memory})
		s.guides = append(s.guides, echo)
	}
}

func lineTexts(text string) []string {
	var texts []string
	for _, line := range source.Lines("", text) {
		texts = append(texts, line.Text)
	}
	return texts
}

// tryLines tries the scenario with these lines, if they are one.
func (s *shrinker) tryLines(texts []string) bool {
	if s.spent() {
		return false
	}
	lines := make([]source.Line, len(texts))
	for i, text := range texts {
		lines[i] = source.Line{Number: i + 1, Text: text}
		s.bytes += int64(len(text))
	}
	sc, err := s.r.subject.parse(lines)
	return err == nil && s.try(sc)
}

// try makes sc the best scenario if it is no larger and still fails.
func (s *shrinker) try(sc scenario) bool {
	text := sc.text()
	s.bytes += int64(len(text))
	key := maphash.String(s.hash, text)
	if s.tried[key] >= s.effort {
		return false
	}
	s.tried[key] = math.MaxInt
	if ops := sc.ops(); ops > s.ops || ops == s.ops && len(lineTexts(text)) > len(s.lines) {
		return false
	}
	if s.fails(sc, s.best.memory, s.effort) {
		return true
	}
	if s.r.concurrent() {
		s.tried[key] = s.effort
	}
	return false
}

// fails looks for the violation in sc, and accepts what it finds.
func (s *shrinker) fails(sc scenario, memory sched.Memory, effort int) bool {
	if !s.r.seek(s.ctx, s.best.violation, sc, memory, effort, s.guides...) {
		return false
	}
	f, recurs := s.r.record(s.r.broke[s.r.find(s.best.violation)])
	if !recurs || !s.r.needsFault(f) {
		return false
	}
	s.accept(f)
	return true
}

// preferSC drops store buffers from a finding that does not need them.
func (s *shrinker) preferSC() {
	if s.best.memory == sched.TSO && slices.Contains(s.r.memory, sched.SC) {
		s.fails(s.best.scenario, sched.SC, 8*s.effort)
	}
}

// dropFaults turns off the faults that the violation does not need, which names the culprit.
func (s *shrinker) dropFaults() {
	if s.r.control != nil || s.r.keepScenario {
		return
	}
	for _, fault := range s.r.faults {
		fewer := *s.r.setup
		fewer.faults = fewer.subject.faultsOn(without(fewer.faults, fault)...)
		if len(fewer.faults) == len(s.r.faults) || s.ctx.Err() != nil {
			continue
		}
		idle := s.r
		s.r = idle.worker.runner(&fewer)
		// The budget is read from the runner's counts.
		s.r.executions, s.r.work = idle.executions, idle.work
		if !s.fails(s.best.scenario, s.best.memory, highEffort) {
			s.r, idle = idle, s.r
		}
		idle.close()
	}
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name })
}

// deleteRuns deletes runs of lines, long ones first, and from the end: later lines are less often needed.
func (s *shrinker) deleteRuns() {
	for n := max(1, len(s.lines)/2); n > 0; n = min(n-1, max(n/2, 3)) {
		// Short runs overlap, as the lines that only go together can start anywhere.
		stride := n
		if n <= 3 {
			stride = 1
		}
		for end := len(s.lines); end >= n && !s.spent(); end -= stride {
			if s.tryLines(slices.Concat(s.lines[:end-n], s.lines[end:])) {
				end = min(end-n, len(s.lines)) + stride
			}
		}
	}
}

// quadratic reports whether a pass can afford a candidate for each pair of lines.
func (s *shrinker) quadratic() bool {
	const maxLines = 32
	return len(s.lines) <= maxLines && s.effort < highEffort
}

// deletePairs deletes two lines that undo each other, wherever they stand.
func (s *shrinker) deletePairs() {
	if !s.quadratic() {
		return
	}
	for j := len(s.lines) - 1; j > 0; j-- {
		for i := j - 2; i >= 0 && j < len(s.lines); i-- {
			s.tryLines(slices.Concat(s.lines[:i], s.lines[i+1:j], s.lines[j+1:]))
		}
	}
}

// deleteRepeats deletes a line with its next few repetitions, which may together be one turn of a cycle.
func (s *shrinker) deleteRepeats() {
	for first := 0; first < len(s.lines) && s.quadratic(); first++ {
		line, rest := s.lines[first], slices.Clone(s.lines)
		for i := first; i < len(rest); {
			if rest[i] != line {
				i++
			} else if rest = slices.Delete(rest, i, i+1); s.tryLines(rest) {
				return
			}
		}
	}
}

func (s *shrinker) simplify() {
	for s.first(s.best.scenario.simpler()) {
	}
}

// first accepts the first of the candidates that fails.
func (s *shrinker) first(candidates iter.Seq[scenario]) bool {
	for sc := range candidates {
		if s.spent() {
			break
		}
		if s.try(sc) {
			return true
		}
	}
	return false
}
