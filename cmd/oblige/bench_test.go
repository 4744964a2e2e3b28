package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// numbered repeats a format, with a number from 0 for each #.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

func lean(n int) string {
	return numbered(n, "def p# (a b : Nat) : Prop := a + # < b\n\ntheorem t# (a b : Nat) (h1 : p# a b) (h2 : 0 < a) : a < b := by\n  unfold p# at h1; omega\n\n")
}

func yrcCase(n int) string {
	return "oblige case 1\nsubject yrc\nsetup A: x = new\nsetup B: y = new\n" +
		numbered(n/8, "A: a# = new\nA: a#.0 = a#\nA: drop a#\nA: collect\nB: b# = new\nB: b#.0 = b#\nB: drop b#\nB: collect\n")
}

// saved is the --json result of a command, with its results repeated n times under new names.
func saved(b *testing.B, n int, line string) string {
	var out strings.Builder
	execute(b.Context(), strings.Fields(line+" --json"), nil, &out, io.Discard)
	var document any
	require.NoError(b, json.Unmarshal([]byte(out.String()), &document))
	rename := func(list any) (all []json.RawMessage) {
		text, err := json.Marshal(list)
		require.NoError(b, err)
		for i := range n {
			var renamed []json.RawMessage
			require.NoError(b, json.Unmarshal([]byte(strings.ReplaceAll(string(text), "yrc/", fmt.Sprintf("yrc%d/", i))), &renamed))
			all = append(all, renamed...)
		}
		return all
	}
	if check, ok := document.(map[string]any); ok {
		check["results"] = rename(check["results"])
	} else {
		document = rename(document)
	}
	text, err := json.Marshal(document)
	require.NoError(b, err)
	return string(text)
}

func results(b *testing.B, n int) []string {
	return []string{saved(b, n, "check yrc --published --runs 2000"), saved(b, n, "faults yrc --runs 2000")}
}

func shards(b *testing.B, n int) (texts []string) {
	first := saved(b, 1, fmt.Sprintf("check --runs 100 --shard 0/%d", n))
	for i := range n {
		texts = append(texts, strings.Replace(first, `"index":0`, fmt.Sprint(`"index":`, i), 1))
	}
	return texts
}

func one(text func(n int) string) func(*testing.B, int) []string {
	return func(_ *testing.B, n int) []string { return []string{text(n)} }
}

// BenchmarkCommands runs each command on files of a usual size, and of ten times that. It leaves out start-up.
func BenchmarkCommands(b *testing.B) {
	tuneCollector()
	for _, c := range []struct {
		name, line, extension string
		size                  int
		files                 func(b *testing.B, n int) []string
	}{
		{"replay-yrc", "replay", ".case", 40, one(yrcCase)},
		{"replay-ir", "replay --html -", ".case", 200, one(func(n int) string {
			return "oblige case 1\nsubject fugc\n" + numbered(n/2, "p = malloc 16\nstore i64 p, #\n")
		})},
		{"replay-many", "replay", ".case", 20, func(_ *testing.B, n int) []string { return slices.Repeat([]string{yrcCase(8)}, n) }},
		{"explore", "explore --runs 1000", ".case", 16, one(yrcCase)},
		{"run", "run", ".ir", 10_000, one(func(n int) string { return numbered(n/4, "func f#(a)\nret a+#\nend\nx = call @f#(x)\n") })},
		{"sync", "sync", ".lean", 200, one(lean)},
		{"scaffold", "scaffold", ".lean", 200, one(lean)},
		{"markdown", "report", ".json", 1, results},
		{"html", "report --html -", ".json", 1, results},
		{"junit", "report --junit -", ".json", 1, results},
		{"merge", "merge", ".json", 8, shards},
	} {
		for _, n := range []int{c.size, 10 * c.size} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				args, dir := strings.Fields(c.line), b.TempDir()
				for i, text := range c.files(b, n) {
					args = append(args, filepath.Join(dir, fmt.Sprint("input", i, c.extension)))
					require.NoError(b, os.WriteFile(args[len(args)-1], []byte(text), 0o644))
				}
				for b.Loop() {
					b.Chdir(b.TempDir())
					var stderr strings.Builder
					status := execute(b.Context(), args, nil, io.Discard, &stderr)
					require.NotEqual(b, int(exitBadInput), status, stderr.String())
				}
			})
		}
	}
}
