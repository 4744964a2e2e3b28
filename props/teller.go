package props

import (
	"reflect"
	"slices"

	"github.com/oblige/oblige/obligations"
	"github.com/oblige/oblige/sched"
)

// Limits on a story, which keep that of a livelock or a long case fit to read and store.
const (
	maxDetails  = 5_000
	maxSteps    = 10_000
	maxPictures = 1_000
	// maxDrawn bounds the entries of all pictures together, so that a saved result can be read back.
	maxDrawn = maxEntries
)

// teller builds the story of one execution.
type teller struct {
	env   *Env
	story Story
	// alone is the lane of what happens outside any thread: the last one told there.
	alone string
	// running is the scheduler's thread at the latest step, or -1.
	running  int
	open     []Window
	last     *State
	pictures int
	drawn    int
	cut      bool
}

func newTeller(e *Env) *teller {
	return &teller{env: e, alone: "main", story: Story{Threads: []string{}, Steps: []Step{}}}
}

func (t *teller) add(s Step) {
	if !slices.Contains(t.story.Threads, s.Thread) {
		t.story.Threads = append(t.story.Threads, s.Thread)
	}
	t.story.Steps = append(t.story.Steps, s)
	t.running = t.env.Sched.Running()
}

func (t *teller) lane(thread int) string {
	if thread < 0 {
		return t.alone
	}
	return sched.Name(thread)
}

func (t *teller) tell(thread, text, at string) {
	if t.env.Sched.Running() < 0 {
		t.alone = thread
	}
	switch {
	case len(t.story.Steps) < maxSteps:
		t.add(Step{Thread: thread, Text: text, At: at, State: t.picture()})
	case !t.cut:
		t.cut = true
		t.add(Step{Thread: thread, Text: "(the rest is too long to tell)"})
	}
}

// picture draws the subject, or is nil if nothing has changed.
func (t *teller) picture() *State {
	if t.env.picture == nil || t.pictures == maxPictures {
		return nil
	}
	state := t.env.picture()
	if reflect.DeepEqual(&state, t.last) {
		return nil
	}
	t.pictures++
	told := state
	// A listing in every picture would make a story's size the square of its program's.
	if t.last != nil && state.Line > 0 && slices.Equal(state.Program, t.last.Program) {
		told.Program = nil
	}
	if t.drawn += told.entries(); t.drawn > maxDrawn {
		t.pictures = maxPictures
		return nil
	}
	t.last = &state
	return &told
}

func (t *teller) observe(e sched.Event) {
	if e.Op != sched.OpStart && len(t.story.Steps) < maxDetails {
		t.add(Step{Thread: t.lane(e.Thread), Text: e.String(), At: t.env.accessSite(e), Detail: true})
	}
}

// blame marks the latest step, or adds one if the violation is not of that step's making.
func (t *teller) blame(v obligations.Violation) {
	n, running := len(t.story.Steps), t.env.Sched.Running()
	switch {
	case n > 0 && Mishap(v.ID) != nil:
		t.add(Step{Thread: t.story.Steps[n-1].Thread, Text: v.Values})
	case running < 0 && n > 0 && t.running >= 0:
		t.add(Step{Thread: t.alone, Text: "all threads have ended"})
	case n == 0 || t.cut || running != t.running:
		t.add(Step{Thread: t.lane(running), Text: v.Values, At: t.env.toldSite()})
	}
	step := &t.story.Steps[len(t.story.Steps)-1]
	step.Detail = false
	if !slices.Contains(step.Breaks, v.ID) {
		step.Breaks = append(step.Breaks, v.ID)
	}
}

func (t *teller) openWindow(thread, name string) {
	t.open = append(t.open, Window{Thread: thread, Name: name, From: len(t.story.Steps)})
}

func (t *teller) closeWindow(thread, name string) {
	for i, w := range slices.Backward(t.open) {
		if w.Thread == thread && w.Name == name {
			t.open = slices.Delete(t.open, i, i+1)
			if w.To = len(t.story.Steps) - 1; w.To >= w.From {
				t.story.Windows = append(t.story.Windows, w)
			}
			return
		}
	}
}

// finish closes the windows that are still open, and puts the scheduler's threads in order.
func (t *teller) finish() *Story {
	for len(t.open) > 0 {
		t.closeWindow(t.open[0].Thread, t.open[0].Name)
	}
	for i := range sched.MaxThreads {
		if at := slices.Index(t.story.Threads, sched.Name(i)); at >= 0 {
			t.story.Threads = append(slices.Delete(t.story.Threads, at, at+1), sched.Name(i))
		}
	}
	return &t.story
}
