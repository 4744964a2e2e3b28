package subject

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oblige/oblige/source"
)

var keywords = []string{"new", "nil", "move", "share", "drop", "collect", "partial", "prepare", "exit", "fenced"}

var punctuation = strings.NewReplacer("=", " = ", ".", " . ", ":", " : ")

// words splits a line, in which letter case does not matter.
func words(text string) []string {
	text, _, _ = strings.Cut(text, "#")
	return strings.Fields(punctuation.Replace(strings.ToLower(text)))
}

// patterns are the words of each spelling.
var patterns = func() (p [len(spellings)][]string) {
	for kind, spelling := range spellings {
		p[kind] = strings.Fields(punctuation.Replace(spelling))
	}
	return p
}()

func parse(lines []source.Line) (*scenario, error) {
	s := newScenario()
	for _, line := range lines {
		if err := s.parseLine(words(line.Text)); err != nil {
			return nil, line.Errorf("%v", err)
		}
	}
	return s, nil
}

func (s *scenario) parseLine(w []string) error {
	switch {
	case len(w) == 0:
		return nil
	case w[0] == "set":
		return s.parseSetting(w[1:])
	case w[0] == "weaken":
		return s.parseWeakening(w[1:])
	case s.size() == maxOps:
		return fmt.Errorf("more than the limit of %d operations", maxOps)
	}
	w, inSetup := cutWord(w, "setup")
	if len(w) < 3 || w[1] != ":" {
		return errors.New(`want "set NAME NUMBER", "weaken NAME", "setup THREAD: OPERATION" or "THREAD: OPERATION"`)
	}
	if len(w[0]) != 1 || w[0][0] < 'a' || w[0][0] >= 'a'+maxThreads {
		return fmt.Errorf("no thread %q: the threads are A, B, C and D", strings.ToUpper(w[0]))
	}
	o, err := s.parseOp(w[2:])
	o.thread = int(w[0][0] - 'a')
	switch {
	case err != nil:
		return err
	case inSetup:
		s.setup = append(s.setup, o)
	case o.kind == opShare:
		return errors.New("share reads another thread's variable, so it belongs in the set-up")
	default:
		s.threads[o.thread] = append(s.threads[o.thread], o)
	}
	return nil
}

func cutWord(w []string, word string) ([]string, bool) {
	if len(w) > 0 && w[0] == word {
		return w[1:], true
	}
	return w, false
}

func (s *scenario) parseSetting(w []string) error {
	var names []string
	for i, k := range knobs {
		if names = append(names, k.name); len(w) != 2 || w[0] != k.name {
			continue
		}
		n, err := strconv.Atoi(w[1])
		if err != nil || n < k.least || n > k.most {
			return fmt.Errorf("%s must be a number from %d to %d, not %q", k.name, k.least, k.most, w[1])
		}
		s.settings[i] = n
		return nil
	}
	return fmt.Errorf(`want "set NAME NUMBER", where NAME is one of %s`, strings.Join(names, ", "))
}

func (s *scenario) parseWeakening(w []string) error {
	var names []string
	for _, weakening := range weakenings {
		if names = append(names, weakening.name); len(w) == 1 && w[0] == weakening.name {
			s.weakened |= weakening.fault
			return nil
		}
	}
	return fmt.Errorf(`want "weaken NAME", where NAME is one of %s`, strings.Join(names, ", "))
}

func (s *scenario) parseOp(w []string) (op, error) {
	w, fenced := cutWord(w, "fenced")
	kind := slices.IndexFunc(patterns[:], func(pattern []string) bool { return slices.EqualFunc(pattern, w, fits) })
	if kind < 0 {
		return op{}, fmt.Errorf("unknown operation %q; the operations are %s", strings.Join(w, " "), strings.Join(spellings[:], ", "))
	}
	o := op{kind: opKind(kind), fenced: fenced}
	for i, part := range patterns[kind] {
		switch part {
		case "V":
			o.v = s.variable(w[i])
		case "W":
			o.w = s.variable(w[i])
		case "F", "N":
			o.n, _ = strconv.Atoi(w[i])
		}
	}
	switch {
	case len(s.names) > maxVariables:
		return o, fmt.Errorf("more than the limit of %d variables", maxVariables)
	case o.usesField() && o.n >= maxFields:
		return o, fmt.Errorf("no field %d: a cell has the fields 0 to %d", o.n, maxFields-1)
	case o.n > maxOps:
		return o, fmt.Errorf("a partial collection can keep at most %d candidates", maxOps)
	case fenced && !o.writesField():
		return o, errors.New("only a write to a field can be fenced")
	case o.kind == opMoveIn && o.v == o.w:
		return o, errors.New("a cell cannot be moved into its own field: nothing would keep it alive meanwhile")
	}
	return o, nil
}

func fits(part, word string) bool {
	switch part {
	case "V", "W":
		return !slices.Contains(keywords, word) && strings.IndexFunc(word, unicode.IsLetter) == 0 &&
			!strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	case "F", "N":
		_, err := strconv.ParseUint(word, 10, 31)
		return err == nil
	}
	return part == word
}

func (s *scenario) variable(name string) int {
	if !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
	return slices.Index(s.names, name)
}
