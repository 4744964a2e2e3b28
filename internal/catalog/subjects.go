// Package catalog lists the built-in subjects and finds things in them by name.
package catalog

import (
	marksweep "github.com/oblige/oblige/marksweep/subject"
	"github.com/oblige/oblige/props"
	runtimes "github.com/oblige/oblige/runtime_axioms/subjects"
	yrc "github.com/oblige/oblige/yrc/subject"
)

// Subjects returns the built-in subjects, in the order in which they are reported.
func Subjects() []*props.Subject {
	return []*props.Subject{
		yrc.Subject,
		runtimes.Bump, runtimes.FUGC,
		marksweep.Subject,
	}
}
