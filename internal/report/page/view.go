package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/props"
)

// view is a report with what the template needs to link its parts.
type view struct {
	*report.Report
	report.Matrix
	Matrices []matrix
	Cases    []*shownCase
	// Checked counts the cases at the front that come from the check, and not from a fault.
	Checked int
	// These have the element of each obligation, of each fault's first case, and of each case.
	anchors, faultAnchors map[string]string
	caseAnchors           map[*props.Counterexample]string
	told                  report.Told
}

// shownCase is a counterexample with a view of its own.
type shownCase struct {
	*props.Counterexample
	Anchor string
	// Kind says why it is on the page.
	Kind string
	// Fault is set if it was found by hunting one.
	Fault *props.Fault
}

// playable is what the script needs to play a story.
type playable struct {
	Story *props.Story `json:"story"`
	Brief []int        `json:"brief"`
	// Breaking is -1 if no step is marked.
	Breaking int `json:"breaking"`
}

// Playable is nil if there is no step to show.
func (c *shownCase) Playable() *playable {
	if c.Story == nil || len(c.Story.Steps) == 0 {
		return nil
	}
	return &playable{c.Story, c.Story.Brief(), c.Story.Breaking(c.ID)}
}

func newView(r *report.Report) *view {
	v := &view{
		Report: r, Matrix: r.Matrix(), told: report.Told{},
		anchors: map[string]string{}, faultAnchors: map[string]string{}, caseAnchors: map[*props.Counterexample]string{},
	}
	v.Matrices = v.matrices()
	for i, o := range r.Obligations() {
		v.anchors[o.ID] = fmt.Sprintf("obligation-%d", i+1)
	}
	add := func(c *props.Counterexample, kind string, fault *props.Fault) {
		if c == nil {
			return
		}
		anchor := fmt.Sprintf("case-%d", len(v.Cases)+1)
		v.Cases = append(v.Cases, &shownCase{c, anchor, kind, fault})
		v.told.Add(c)
		v.caseAnchors[c] = cmp.Or(v.caseAnchors[c], anchor)
		if fault != nil {
			v.faultAnchors[fault.Name] = cmp.Or(v.faultAnchors[fault.Name], anchor)
		}
	}
	for _, c := range slices.Concat(r.Counterexamples(), (&report.Report{Check: r.Sweep}).Counterexamples()) {
		add(c, "violation", nil)
	}
	for _, e := range r.Evidence() {
		if e.Story != nil {
			add(&props.Counterexample{Subject: e.Subject, Faults: e.Faults, Story: e.Story}, "replay", nil)
		}
	}
	v.Checked = len(v.Cases)
	for _, origin := range []props.Origin{props.Upstream, props.Planted} {
		for _, f := range r.Faults {
			if f.Origin != origin {
				continue
			}
			add(f.Counterexample, string(origin), &f.Fault)
			if origin != props.Upstream {
				continue
			}
			cause, harm := r.Cause(f), r.Harm(f)
			if cause != f.Counterexample {
				add(cause, string(origin), &f.Fault)
			}
			if harm != f.Counterexample && harm != cause {
				add(harm, "harm", &f.Fault)
			}
		}
	}
	for _, o := range r.Witnesses {
		add(o.Counterexample, "witness", nil)
	}
	return v
}

// Start is the view that the page opens on.
func (v *view) Start() string {
	switch {
	case v.Checked == 1 || v.Check == nil && len(v.Cases) == 1:
		return v.Cases[0].Anchor
	case v.Checked > 1:
		return "cases"
	case v.Check == nil:
		return "faults"
	}
	return "obligations"
}

// Anchor is the element of an obligation, or empty if it is not on the page.
func (v *view) Anchor(id string) string { return v.anchors[id] }

// CaseOf is the view that tells a counterexample, or empty.
func (v *view) CaseOf(c *props.Counterexample) string {
	if c == nil {
		return ""
	}
	return v.caseAnchors[v.told.By(c)]
}

// CaseOfFault is the view of a fault's counterexample, or empty.
func (v *view) CaseOfFault(name string) string { return v.faultAnchors[name] }

// link is a name with the element that it leads to, if there is one.
type link struct{ Name, Anchor string }

// ObligationLink leads to an obligation.
func (v *view) ObligationLink(id string) link { return link{id, v.Anchor(id)} }

// FaultLinks lead to the counterexamples of faults.
func (v *view) FaultLinks(names []string) []link {
	var links []link
	for _, name := range names {
		links = append(links, link{name, v.CaseOfFault(name)})
	}
	return links
}

// VerdictsSeen lists the verdicts worth filtering by.
func (v *view) VerdictsSeen() []obligations.Verdict {
	all := v.Obligations()
	return slices.DeleteFunc(slices.Clone(report.Verdicts), func(verdict obligations.Verdict) bool {
		return !slices.ContainsFunc(all, func(o *report.Obligation) bool { return o.Verdict == verdict })
	})
}

// matrix is one suite's faults against the obligations that caught any of them.
type matrix struct {
	Suite   string
	Faults  []props.FaultResult
	Columns []string
}

// Short leaves out the prefix of the matrix's own suite.
func (m matrix) Short(name string) string { return strings.TrimPrefix(name, m.Suite+"/") }

// matrices has a matrix for each suite. Columns keep the order of the obligations.
func (v *view) matrices() []matrix {
	place := map[string]int{}
	stated := v.Obligations()
	for i, o := range stated {
		// Those that the check lacks have place 0, and so come last.
		place[o.ID] = i - len(stated)
	}
	var all []matrix
	for _, faults := range v.FaultSuites() {
		var catchers []string
		for _, f := range faults {
			for _, b := range v.Breaks(f) {
				catchers = append(catchers, b.ID)
			}
		}
		slices.SortFunc(catchers, func(a, b string) int { return cmp.Or(place[a]-place[b], strings.Compare(a, b)) })
		all = append(all, matrix{Suite: faults[0].Suite, Faults: faults, Columns: slices.Compact(catchers)})
	}
	return all
}
