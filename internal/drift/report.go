package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oblige/oblige/internal/proof"
	"github.com/oblige/oblige/source"
)

// Kind is what was found.
type Kind string

// A new lock cures these.
const (
	Unlocked          Kind = "unlocked"
	New               Kind = "new"
	Gone              Kind = "gone"
	Changed           Kind = "changed"
	HypothesisAdded   Kind = "hypothesis-added"
	HypothesisRemoved Kind = "hypothesis-removed"
	HypothesisRenamed Kind = "hypothesis-renamed"
	HypothesisChanged Kind = "hypothesis-changed"
)

// These stand until the proof or the Go code changes. A lock can only record that they are accepted.
const (
	Unproved          Kind = "unproved"
	Unread            Kind = "unread"
	NoObligation      Kind = "no-obligation"
	NoStatement       Kind = "no-statement"
	HypothesisMissing Kind = "hypothesis-missing"
	HypothesisExtra   Kind = "hypothesis-extra"
)

func (k Kind) standing() bool { return k == Unproved || k == Unread || k.ofObligations() }

func (k Kind) ofObligations() bool {
	return k == NoObligation || k == NoStatement || k == HypothesisMissing || k == HypothesisExtra
}

// Finding is one difference between a proof and its lock or its obligations.
type Finding struct {
	Kind       Kind   `json:"kind"`
	Name       string `json:"name,omitempty"`
	Hypothesis string `json:"hypothesis,omitempty"`
	// Line is 0 for what the file does not have.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Revisit holds the ids of the obligations affected, or the names of statements that have none.
	Revisit []string `json:"revisit,omitempty"`
	// Accepted findings are recorded in the lock, and are no drift.
	Accepted bool `json:"accepted,omitempty"`
}

func (f Finding) gap() gap { return gap{f.Kind, f.Name, f.Hypothesis} }

// Count is how many of some things have no finding.
type Count struct {
	Matching int `json:"matching"`
	Total    int `json:"total"`
}

func (c *Count) add(matching bool) {
	if c.Total++; matching {
		c.Matching++
	}
}

// Report is the outcome for one proof file.
type Report struct {
	File string `json:"file"`
	// Lock is the path of the lock, or says that it is built in.
	Lock    string `json:"lock"`
	Drifted bool   `json:"drifted"`
	// Obligations counts those that the file was compared with.
	Obligations int       `json:"obligations"`
	Theorems    Count     `json:"theorems"`
	Axioms      Count     `json:"axioms"`
	Hypotheses  Count     `json:"hypotheses"`
	Findings    []Finding `json:"findings"`

	proof Proof
}

// Accept returns the lock under which the proof has no drift.
func (r *Report) Accept() *Lock {
	lock := NewLock(r.proof.File)
	for _, f := range r.Findings {
		if f.Kind.standing() {
			lock.accepted = append(lock.accepted, f.gap())
		}
	}
	if r.proof.Obligations == nil && r.proof.Lock != nil {
		// Only the suite's own test can judge these.
		kept := slices.DeleteFunc(slices.Clone(r.proof.Lock.accepted), func(g gap) bool { return !g.kind.ofObligations() })
		lock.accepted = append(lock.accepted, kept...)
	}
	return lock
}

// String prints each finding with its place, and then the counts.
func (r *Report) String() string {
	var b strings.Builder
	for _, f := range r.Findings {
		if f.Accepted {
			f.Message += " (accepted)"
		}
		fmt.Fprintln(&b, &source.Error{File: r.File, Line: f.Line, Cause: f.Message})
		if len(f.Revisit) > 0 && !f.Accepted {
			fmt.Fprintf(&b, "    revisit %s\n", strings.Join(f.Revisit, "\n    revisit "))
		}
	}
	counts := fmt.Sprintf("%d of %d theorems", r.Theorems.Matching, r.Theorems.Total)
	if r.Axioms.Total > 0 {
		counts += fmt.Sprintf(", %d of %d axioms", r.Axioms.Matching, r.Axioms.Total)
	}
	against := r.Lock
	if r.proof.Obligations != nil {
		against += " and the obligations"
	}
	if r.proof.Lock != nil {
		fmt.Fprintf(&b, "%s: %s and %d of %d hypotheses match %s\n", r.File, counts, r.Hypotheses.Matching, r.Hypotheses.Total, against)
	}
	return b.String()
}

// sum marks the accepted findings, and counts what has none.
func (r *Report) sum() {
	accepted, found := map[gap]bool{}, map[gap]bool{}
	if r.proof.Lock != nil {
		for _, g := range r.proof.Lock.accepted {
			accepted[g] = true
		}
	}
	whole := map[string]bool{}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Accepted = accepted[f.gap()]
		r.Drifted = r.Drifted || !f.Accepted
		found[gap{name: f.Name}], found[gap{name: f.Name, hypothesis: f.Hypothesis}] = true, true
		whole[f.Name] = whole[f.Name] || f.Kind == New || f.Kind == NoObligation
	}
	for d := range r.proof.File.Statements() {
		count := &r.Theorems
		if d.Kind == proof.Axiom {
			count = &r.Axioms
		}
		count.add(r.proof.Lock != nil && !found[gap{name: d.Name}])
		for _, h := range d.Hypotheses {
			r.Hypotheses.add(r.proof.Lock != nil && !whole[d.Name] && !found[gap{name: d.Name, hypothesis: h.Name}])
		}
	}
}
