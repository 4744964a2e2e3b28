package ir

import (
	"fmt"

	"github.com/oblige/oblige/source"
)

// maxData is the most that a program's globals and constants may take, in bytes.
const maxData = 1 << 31

// Check finds the first name that is defined twice or not at all. The error has no file.
func (p *Program) Check() *source.Error {
	c := checker{symbols: map[string]bool{}}
	var total uint64
	for _, d := range p.Data {
		c.define(c.symbols, d.Name, d.Line)
		if total += min(d.Init.Offset, maxData+1); total > maxData {
			c.fail(d.Line, "the globals take more than the limit of %d bytes", maxData)
		}
	}
	for _, f := range p.Funcs {
		c.define(c.symbols, f.Name, f.Line)
	}
	for _, f := range p.Funcs {
		c.function(f)
	}
	c.function(Func{Name: "the main body", Body: p.Main})
	return c.err
}

type checker struct {
	symbols map[string]bool
	err     *source.Error
}

func (c *checker) fail(line int, format string, args ...any) {
	if c.err == nil {
		c.err = &source.Error{Line: line, Cause: fmt.Sprintf(format, args...)}
	}
}

func (c *checker) define(names map[string]bool, name string, line int) {
	if names[name] {
		c.fail(line, "%s is defined twice", name)
	}
	names[name] = true
}

func (c *checker) function(f Func) {
	registers := map[string]bool{}
	for _, name := range f.Params {
		c.define(registers, name, f.Line)
	}
	for s := range Walk(f.Body) {
		registers[s.Dest] = true
	}
	for s := range Walk(f.Body) {
		for _, a := range s.Args {
			switch {
			case a.Kind == Symbol && !c.symbols[a.Name]:
				c.fail(s.Line, "no global, const or func is named %s", a.Name)
			case a.Kind != Register || registers[a.Name]:
			case c.symbols[a.Name]:
				c.fail(s.Line, "%s is not a register: write @%[1]s", a.Name)
			default:
				c.fail(s.Line, "register %s is never assigned in %s", a.Name, f.Name)
			}
		}
	}
}
