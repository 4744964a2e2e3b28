package props

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/oblige/oblige/sched"
)

// module and moduleDir are the import path and the source directory of oblige itself.
var (
	module    = path.Dir(reflect.TypeFor[Env]().PkgPath()) + "/"
	moduleDir = func() string {
		_, file, _, _ := runtime.Caller(0)
		return path.Dir(path.Dir(file)) + "/"
	}()
)

// place is a file:line that reads the same on every machine.
func place(file string, line int) string {
	short, ours := strings.CutPrefix(file, moduleDir)
	if !ours {
		short = path.Join(path.Base(path.Dir(file)), path.Base(file))
	}
	return fmt.Sprintf("%s:%d", short, line)
}

// packageOf returns the import path in a function's full name.
func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	dir, name := path.Split(function)
	name, _, _ = strings.Cut(name, ".")
	return dir + name
}

// machinery reports whether a package is Go's or the checker's, and so no part of a subject.
func machinery(pkg string) bool {
	switch pkg {
	case module + "props", module + "sched", module + "obligations", "pgregory.net/rapid":
		return true
	}
	first, _, _ := strings.Cut(pkg, "/")
	switch first {
	case "runtime", "internal", "panic", "iter", "sync", "time", "slices", "maps", "testing":
		return true
	}
	return false
}

// callers yields the frames of a subject on the caller's stack, innermost first.
func callers(yield func(runtime.Frame) bool) {
	var pcs [64]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !machinery(packageOf(frame.Function)) && !yield(frame) {
			return
		}
	}
}

// plumbing reports whether a frame only passes on what its caller does.
func (e *Env) plumbing(frame runtime.Frame) bool {
	name := frame.Function[strings.LastIndex(frame.Function, ".")+1:]
	return strings.HasPrefix(strings.ToLower(name), "emit") ||
		slices.ContainsFunc(e.about.Plumbing, func(file string) bool { return strings.HasSuffix(frame.File, "/"+file) })
}

// toldSite finds the code that a told step is about; see [Env.Tell].
func (e *Env) toldSite() (site string) {
	teller := ""
	for frame := range callers {
		switch pkg := packageOf(frame.Function); {
		case teller == "":
			if teller = pkg; !e.plumbing(frame) {
				site = place(frame.File, frame.Line)
			}
		case pkg != teller && !e.plumbing(frame):
			return place(frame.File, frame.Line)
		}
	}
	return site
}

// accessSite finds the code that made an access.
func (e *Env) accessSite(access sched.Event) string {
	if access.Op != sched.OpFlush {
		for frame := range callers {
			if !e.plumbing(frame) {
				return place(frame.File, frame.Line)
			}
		}
	}
	return place(access.File, access.Line)
}

// topFrame names the innermost function of a subject in a printed stack.
func topFrame(stack string) string {
	function := ""
	for line := range strings.Lines(stack) {
		if !strings.HasPrefix(line, "\t") {
			function = line[:max(0, strings.LastIndex(line, "("))]
			continue
		}
		if function == "" || strings.HasPrefix(function, "created by") || machinery(packageOf(function)) {
			continue
		}
		at, _, _ := strings.Cut(strings.TrimSpace(line), " +0x")
		colon, number := strings.LastIndex(at, ":"), 0
		if _, err := fmt.Sscan(at[colon+1:], &number); err == nil && colon >= 0 {
			return inFunction + path.Base(function) + " at " + place(at[:colon], number)
		}
	}
	return ""
}
