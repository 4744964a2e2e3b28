// A driver for Go's collector: oblige drive -- go run ./examples/drivers/go
package main

import (
	"encoding/json"
	"log"
	"os"
	"runtime"
	"sync"
	"weak"
)

type object struct {
	id     uint64
	fields [4]*object
}

type request struct {
	Op                string
	Root, Field, Into int
	Value             *int
	ID                uint64
}

var (
	roots [8]*object
	// watched holds the objects that have not been reported as freed.
	watched    = map[uint64]weak.Pointer[object]{}
	background sync.Mutex
)

func serve(r request) map[string]any {
	switch r.Op {
	case "hello":
		return map[string]any{"protocol": 1, "name": runtime.Version(), "collects": 1}
	case "reset":
		clear(roots[:])
	case "new":
		roots[r.Root] = &object{id: r.ID}
		watched[r.ID] = weak.Make(roots[r.Root])
	case "store":
		var value *object
		if r.Value != nil {
			value = roots[*r.Value]
		}
		roots[r.Root].fields[r.Field] = value
	case "load":
		if roots[r.Into] = roots[r.Root].fields[r.Field]; roots[r.Into] == nil {
			return map[string]any{"id": nil}
		}
		return map[string]any{"id": roots[r.Into].id}
	case "drop":
		roots[r.Root] = nil
	case "step":
		// Go has no single step. A cycle in the background races the requests that follow.
		if background.TryLock() {
			go func() { defer background.Unlock(); runtime.GC() }()
		}
	case "collect":
		runtime.GC()
		return map[string]any{"freed": freed()}
	}
	return map[string]any{}
}

func freed() (ids []uint64) {
	for id, pointer := range watched {
		if pointer.Value() == nil {
			ids = append(ids, id)
			delete(watched, id)
		}
	}
	return ids
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var r request
		if err := in.Decode(&r); err != nil {
			log.Fatal(err)
		}
		if err := out.Encode(serve(r)); err != nil {
			log.Fatal(err)
		}
	}
}
