package report

import (
	"slices"
	"strings"

	"github.com/oblige/oblige/internal/drift"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// Caveat says what a pass means.
const Caveat = "“Holds” means that no instance within the stated bounds broke an obligation. It is evidence, not proof."

// Limits says, a sentence or two each, what this report does not show.
func (r *Report) Limits() []string {
	limits := []string{"The proofs themselves, which are their provers' job, and any code but the subjects that were run."}
	add := func(lead string, names []string) {
		if len(names) > 0 {
			limits = append(limits, lead+strings.Join(names, ", ")+".")
		}
	}
	subjects := func(keep func(props.Evidence) bool) (names []string) {
		for _, e := range r.Evidence() {
			if keep(e) {
				names = append(names, e.Subject)
			}
		}
		return names
	}
	ids := func(keep func(*Obligation) bool) (names []string) {
		for _, o := range r.Obligations() {
			if keep(o) {
				names = append(names, o.ID)
			}
		}
		return names
	}
	add("Scenarios and schedules that sampling did not draw, on ", subjects(func(e props.Evidence) bool { return e.Method == props.Sampled }))
	add("Any other run than the one replayed, on ", subjects(func(e props.Evidence) bool { return e.Method == props.Replayed }))
	add("Scenarios beyond the bounds of the exhaustive search, on ", subjects(func(e props.Evidence) bool { return e.Method == props.Exhaustive }))
	add("Memory models weaker than x86-TSO, such as Arm's, and reordering by a compiler, on ", subjects(func(e props.Evidence) bool { return e.Memory[props.TSO] > 0 }))
	add("Memory models weaker than sequential consistency, on ", subjects(func(e props.Evidence) bool { return e.Memory[props.SC] > 0 && e.Memory[props.TSO] == 0 }))
	add("Any implementation against these model-only statements: ", ids(func(o *Obligation) bool { return o.ModelOnly != "" }))
	add("Statements on which the input has nothing to say: ", ids(func(o *Obligation) bool { return o.Verdict == obligations.NotChecked }))
	var unlocked []string
	for _, s := range r.Suites() {
		unlocked = append(unlocked, s.sources(false)...)
	}
	add("Drift from the sources that have no lock: ", unlocked)
	if len(r.Faults) == 0 {
		return append(limits, "Whether these checks can fail: no fault was hunted.")
	}
	matrix := r.Matrix()
	add("Whether these checks can fail, as no fault was seen to break them: ", ids(func(o *Obligation) bool {
		return o.ModelOnly == "" && !o.Existential && len(matrix.Caught(o.ID)) == 0
	}))
	return limits
}

// sources names the files that the suite's statements come from: those with a lock, or those without.
func (s *Suite) sources(locked bool) []string {
	var files []string
	for _, o := range s.Obligations {
		// A source such as "plan.md, task 2" names a place after a comma.
		file, _, _ := strings.Cut(drift.SourceFile(o.Source), ", ")
		if !o.Ours && o.Source != "" && drift.Locked(file) == locked && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// Lock says which of the suite's sources it is locked to.
func (s *Suite) Lock() string {
	locked, loose := s.sources(true), s.sources(false)
	var parts []string
	if len(locked) > 0 {
		parts = append(parts, "locked to "+strings.Join(locked, ", "))
	}
	if len(loose) > 0 {
		parts = append(parts, "not locked to "+strings.Join(loose, ", "))
	}
	if len(parts) == 0 {
		return "not locked: it comes from no proof file"
	}
	return strings.Join(parts, "; ")
}

// Notes groups the subjects that share their notes.
func (r *Report) Notes() [][]props.Evidence {
	return Group(r.Evidence(), func(e props.Evidence) string { return e.Suite + "\n" + e.Notes })
}
