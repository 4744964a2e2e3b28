package driver

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// TestMain makes the test binary a driver when it is run as "toy DESIGN [BUG]".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "toy" {
		(&toy{design: os.Args[2], bug: strings.Join(os.Args[3:], " ")}).serve()
		return
	}
	os.Exit(m.Run())
}

func toyCommand(args ...string) []string { return append([]string{os.Args[0], "toy"}, args...) }

// toy is an incremental collector with a "deletion" or an "insertion" barrier, or a "generational" one.
type toy struct {
	design, bug string
	roots       [roots]*toyObject
	all, grey   []*toyObject
	marking     bool
	freed       []int
}

type toyObject struct {
	id     int
	marked bool
	fields [fields]*toyObject
}

func (t *toy) shade(objects ...*toyObject) {
	for _, o := range objects {
		if o != nil && !o.marked {
			o.marked, t.grey = true, append(t.grey, o)
		}
	}
}

func (t *toy) scan() {
	t.shade(t.grey[0].fields[:]...)
	t.grey = t.grey[1:]
}

func (t *toy) step() {
	switch {
	case t.design == "generational":
		// Marks stay, so a marked object is old; grey is the remembered set.
		t.finish(true)
	case !t.marking:
		t.begin()
	case len(t.grey) > 0:
		t.scan()
	default:
		t.finish(t.design == "insertion" && t.bug != "no-rescan" || t.bug == "no-barrier-but-rescan")
	}
}

func (t *toy) begin() {
	for _, o := range t.all {
		o.marked = false
	}
	t.marking, t.grey = true, nil
	t.shade(t.roots[:]...)
}

func (t *toy) finish(scanRoots bool) {
	if scanRoots {
		t.shade(t.roots[:]...)
	}
	for len(t.grey) > 0 {
		t.scan()
	}
	t.marking = false
	t.all = slices.DeleteFunc(t.all, func(o *toyObject) bool {
		if o.marked || t.bug == "leak-loops" && slices.Contains(o.fields[:], o) {
			return false
		}
		t.freed = append(t.freed, o.id)
		return t.bug != "free-twice"
	})
}

func (t *toy) store(o *toyObject, field int, value *toyObject) {
	switch {
	case t.bug == "no-barrier", t.bug == "no-barrier-but-rescan", t.bug == "no-barrier-on-f3" && field == 3:
	case t.design == "deletion" && t.marking:
		t.shade(o.fields[field])
	case t.design == "insertion" && t.marking, t.design == "generational" && o.marked:
		t.shade(value)
	}
	o.fields[field] = value
}

func (t *toy) serve() {
	in, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	for ; in.Scan(); out.Flush() {
		var r struct {
			Op    string `json:"op"`
			Root  int    `json:"root"`
			Field int    `json:"field"`
			Into  int    `json:"into"`
			ID    int    `json:"id"`
			Value *int   `json:"value"`
		}
		if err := json.Unmarshal(in.Bytes(), &r); err != nil {
			panic(err)
		}
		if op, reply, _ := strings.Cut(t.bug, " answers "); op == r.Op {
			fmt.Fprintln(out, reply)
			continue
		}
		members := ""
		switch r.Op {
		case "hello":
			members = `"protocol": 1, "name": "toy", "collects": 1, `
		case "reset":
			clear(t.roots[:])
		case "new":
			if t.bug == "crash-late" && r.ID == 150 {
				panic("out of ids")
			}
			t.roots[r.Root] = &toyObject{id: r.ID, marked: t.marking && t.design == "deletion" && t.bug != "allocate-white"}
			t.all = append(t.all, t.roots[r.Root])
		case "store":
			var value *toyObject
			if r.Value != nil {
				value = t.roots[*r.Value]
			}
			if value == t.roots[r.Root] {
				t.onLoop()
			}
			t.store(t.roots[r.Root], r.Field, value)
		case "load":
			members = `"id": null, `
			if t.roots[r.Into] = t.roots[r.Root].fields[r.Field]; t.roots[r.Into] != nil && t.bug != "misread" {
				members = fmt.Sprintf(`"id": %d, `, t.roots[r.Into].id)
			}
		case "drop":
			t.roots[r.Root] = nil
		case "step":
			t.step()
		case "collect":
			t.begin()
			t.finish(false)
		}
		fmt.Fprintf(out, "{%s\"freed\": %s}\r\n", members, strings.ReplaceAll(fmt.Sprint(t.freed), " ", ","))
		t.freed = nil
	}
}

// onLoop is where the toy crashes or hangs: at a store of an object into itself.
func (t *toy) onLoop() {
	switch bug, lock, _ := strings.Cut(t.bug, " "); bug {
	case "crash":
		fmt.Print(`{"fre`)
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 50_000)+"cannot store a loop")
		os.Exit(7)
	case "hang":
		// The child holds a pipe open, so its end can be seen without looking for processes.
		child := exec.Command("sleep", "60")
		child.Stdout, _ = os.OpenFile(lock, os.O_WRONLY, 0)
		if err := child.Start(); err != nil {
			panic(err)
		}
		time.Sleep(time.Minute)
	}
}
