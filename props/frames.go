package props

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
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
	case module + "props", module + "sched", module + "obligations":
		return true
	}
	first, _, _ := strings.Cut(pkg, "/")
	switch first {
	case "runtime", "internal", "panic", "iter", "sync", "time", "slices", "maps", "testing":
		return true
	}
	return false
}

// implementationSite finds the code on the caller's stack that a story's step
// is about: the first outside the package that tells it, or else the teller.
func implementationSite() string {
	var pcs [32]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	var teller, site string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		pkg := packageOf(frame.Function)
		name := frame.Function[strings.LastIndex(frame.Function, ".")+1:]
		switch {
		case machinery(pkg):
		case teller == "":
			teller, site = pkg, place(frame.File, frame.Line)
		case pkg != teller && !strings.HasPrefix(strings.ToLower(name), "emit"):
			return place(frame.File, frame.Line)
		}
	}
	return site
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
