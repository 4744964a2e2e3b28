package props

import "slices"

// Story is one execution, told for a person.
type Story struct {
	// Threads names the lanes, in order.
	Threads []string `json:"threads"`
	Steps   []Step   `json:"steps"`
	Windows []Window `json:"windows,omitempty"`
}

// Breaking is the index of the step at which an obligation breaks, or -1.
func (s *Story) Breaking(id string) int {
	return slices.IndexFunc(s.Steps, func(step Step) bool { return slices.Contains(step.Breaks, id) })
}

// Brief gives the indices of the steps that a short telling keeps. It leaves
// out single accesses, except the last that a thread makes before it is
// preempted. A story that is short, or has little else, keeps them all.
func (s *Story) Brief() []int {
	const short = 30
	var kept []int
	told := false
	resumesWithAccess := map[string]bool{}
	for i, step := range slices.Backward(s.Steps) {
		preempted := resumesWithAccess[step.Thread] && s.Steps[i+1].Thread != step.Thread
		if !step.Detail || len(step.Breaks) > 0 || preempted {
			kept = append(kept, i)
		}
		resumesWithAccess[step.Thread] = step.Detail
		told = told || !step.Detail && len(step.Breaks) == 0
	}
	if !told || len(s.Steps) <= short {
		return s.every()
	}
	slices.Reverse(kept)
	return kept
}

func (s *Story) every() []int {
	all := make([]int, len(s.Steps))
	for i := range all {
		all[i] = i
	}
	return all
}

// Step is one line of a story.
type Step struct {
	Thread string `json:"thread"`
	Text   string `json:"text"`
	// At is the file:line of the implementation that took the step.
	At string `json:"at,omitempty"`
	// Detail marks a single memory access, which a short telling leaves out.
	Detail bool `json:"detail,omitempty"`
	// Breaks holds the ids of the obligations that broke at this step.
	Breaks []string `json:"breaks,omitempty"`
	// State is the picture after the step, or nil if it did not change.
	State *State `json:"state,omitempty"`
}

// Window is a named span of one thread's steps, such as a capture.
type Window struct {
	Thread string `json:"thread"`
	Name   string `json:"name"`
	// From and To index Story.Steps, inclusive.
	From int `json:"from"`
	To   int `json:"to"`
}

// State is a picture of a subject: its heap as a graph, and what stands beside it.
type State struct {
	Nodes  []Node  `json:"nodes,omitempty"`
	Edges  []Edge  `json:"edges,omitempty"`
	Tables []Table `json:"tables,omitempty"`
	// Program is a listing, and Line the line of it that ran last, from 1.
	// In a [Story], a state with a Line and no Program has the latest listing before it.
	Program []string `json:"program,omitempty"`
	Line    int      `json:"line,omitempty"`
}

// entries counts the elements of all its lists.
func (s *State) entries() int {
	n := len(s.Nodes) + len(s.Edges) + len(s.Tables) + len(s.Program)
	for _, node := range s.Nodes {
		n += len(node.Facts)
	}
	for _, table := range s.Tables {
		n += len(table.Columns) + len(table.Rows)*(1+len(table.Columns))
	}
	return n
}

// Look is how a node is drawn.
type Look string

// The looks of a node. The zero value is an ordinary live cell.
const (
	LookRoot    Look = "root"
	LookClaimed Look = "claimed"
	LookDead    Look = "dead"
	LookFreed   Look = "freed"
	LookWhite   Look = "white"
	LookGrey    Look = "grey"
	LookBlack   Look = "black"
)

// Node is a cell or a root.
type Node struct {
	ID   string `json:"id"`
	Look Look   `json:"look,omitempty"`
	// Facts are short lines shown under the name, such as "refs 2".
	Facts []string `json:"facts,omitempty"`
}

// Edge is a reference between two nodes.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"`
}

// Table is state that is no graph, such as collector slots or regions.
type Table struct {
	Title   string     `json:"title"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}
