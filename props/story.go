package props

// Story is one execution, told for a person.
type Story struct {
	// Threads names the lanes, in order.
	Threads []string `json:"threads"`
	Steps   []Step   `json:"steps"`
	Windows []Window `json:"windows,omitempty"`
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
	Program []string `json:"program,omitempty"`
	Line    int      `json:"line,omitempty"`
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
