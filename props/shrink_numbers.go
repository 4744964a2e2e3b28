package props

import (
	"regexp"
	"slices"
	"strconv"
)

// numbered matches a number with the letters before it, which say what kind of thing it numbers.
var numbered = regexp.MustCompile(`(\pL*)(\d+)`)

// lowerNumbers lowers each number in every place where it stands at once, which
// renames or merges things, and then in each place alone.
func (s *shrinker) lowerNumbers() {
	renamed := map[string]bool{}
	for i := 0; i < len(s.lines) && !s.spent(); i++ {
		for _, name := range numbered.FindAllStringSubmatch(s.lines[i], -1) {
			if !renamed[name[0]] {
				renamed[name[0]] = true
				s.rename(name[1], name[2])
			}
		}
	}
	// Single numbers are many, and seldom make a case easier to read.
	if s.effort >= highEffort {
		return
	}
	for i := 0; i < len(s.lines) && !s.spent(); i++ {
		for k := 0; s.lowerOne(i, k); {
			k++
		}
	}
}

func (s *shrinker) rename(prefix, digits string) {
	lower(digits, func(from, to string) bool {
		lines := make([]string, len(s.lines))
		for i, line := range s.lines {
			lines[i] = numbered.ReplaceAllStringFunc(line, func(name string) string {
				if name == prefix+from {
					return prefix + to
				}
				return name
			})
		}
		return s.tryLines(lines)
	})
}

// lowerOne lowers number k of line i, and reports whether there is such a number.
func (s *shrinker) lowerOne(i, k int) bool {
	find := func() []int {
		if i < len(s.lines) {
			if all := numbered.FindAllStringSubmatchIndex(s.lines[i], k+1); k < len(all) {
				return all[k][4:6]
			}
		}
		return nil
	}
	at := find()
	if at == nil {
		return false
	}
	lower(s.lines[i][at[0]:at[1]], func(_, to string) bool {
		at := find()
		if at == nil {
			return false
		}
		lines := slices.Clone(s.lines)
		lines[i] = lines[i][:at[0]] + to + lines[i][at[1]:]
		return s.tryLines(lines)
	})
	return true
}

// lower looks for the least number that replace accepts: among the smallest, then by bisection.
func lower(digits string, replace func(from, to string) bool) {
	n, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		return
	}
	try := func(m uint64) bool {
		to := strconv.FormatUint(m, 10)
		if !replace(digits, to) {
			return false
		}
		n, digits = m, to
		return true
	}
	const smallest = 3
	for m := uint64(0); m < min(n, smallest); m++ {
		try(m)
	}
	for low := uint64(smallest); low < n; {
		if middle := low + (n-low)/2; !try(middle) {
			low = middle + 1
		}
	}
}
