// Package suggest guesses what a mistyped name was meant to be.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// few names are listed in full if none is near.
	few = 6
	// maxTyped is longer than any name, and keeps comparing quick.
	maxTyped = 200
)

// Hint is the end of a message on an unknown name: the nearest known ones, or
// all if they are few. It starts with a semicolon, or is empty.
func Hint(typed string, known []string) string {
	typed = strings.ToLower(typed[:min(len(typed), maxTyped)])
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	near := slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		part := len(typed) > 3 && strings.Contains(strings.ToLower(name), typed)
		return !part && distance(name) > min(max(2, len(typed)/4), len(typed)-1)
	})
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	switch {
	case len(near) > 0:
		return "; did you mean " + strings.Join(near[:min(3, len(near))], " or ") + "?"
	case len(known) > 0 && len(known) <= few:
		return "; known: " + strings.Join(known, ", ")
	}
	return ""
}
