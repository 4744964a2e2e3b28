package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")

// TestDocs runs the console blocks of the manual from the repository's root.
// A block may hold oblige commands, "cat FILE" and "echo $?".
func TestDocs(t *testing.T) {
	t.Chdir("../..")
	if _, err := os.Stat(defaultCaseDir); err != nil {
		defer os.RemoveAll(defaultCaseDir)
	}
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	readme, err := filepath.Glob("README.md")
	require.NoError(t, err)
	blocks := 0
	for _, page := range append(readme, pages...) {
		data, err := os.ReadFile(page)
		require.NoError(t, err)
		text := strings.ReplaceAll(string(data), "\r\n", "\n")
		for _, at := range consoleBlock.FindAllStringSubmatchIndex(text, -1) {
			blocks++
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(page), 1+strings.Count(text[:at[0]], "\n")), func(t *testing.T) {
				runConsoleBlock(t, text[at[2]:at[3]])
			})
		}
	}
	assert.Positive(t, blocks)
}

func runConsoleBlock(t *testing.T, block string) {
	sessions := strings.Split("\n"+block, "\n$ ")
	require.Empty(t, sessions[0], "a console block starts with a command")
	status := 0
	for _, session := range sessions[1:] {
		command, want, _ := strings.Cut(strings.ReplaceAll(session, "\\\n", " "), "\n")
		words, err := shlex.Split(command)
		require.NoError(t, err)
		var got strings.Builder
		switch {
		case command == "echo $?":
			fmt.Fprintln(&got, status)
		case words[0] == "cat" && len(words) == 2:
			text, err := os.ReadFile(words[1])
			require.NoError(t, err)
			got.Write(text)
		default:
			require.Equal(t, "oblige", words[0], "use an sh block for a command that is not to be run")
			if dash := slices.Index(words, "--"); dash >= 0 {
				if _, err := exec.LookPath(words[dash+1]); err != nil {
					t.Skip(err)
				}
			}
			status = execute(t.Context(), words[1:], strings.NewReader(""), &got, &got)
		}
		assert.True(t, readsAs(want, got.String()), "$ %s\nshould print:\n%s\nbut prints:\n%s", command, want, &got)
	}
}

// readsAs compares outputs. In want, a line "..." stands for any lines, and "..." within a line for any part of it.
func readsAs(want, got string) bool {
	tidy := func(text string) (lines []string) {
		for line := range strings.Lines(strings.Trim(text, "\r\n")) {
			lines = append(lines, strings.TrimRight(line, " \r\n")+"\n")
		}
		return lines
	}
	pattern := "^"
	for _, line := range tidy(want) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		}
	}
	return regexp.MustCompile(pattern + "$").MatchString(strings.Join(tidy(got), ""))
}

func TestWildcardsInDocs(t *testing.T) {
	const got = "one 1\ntwo (2)\nthree\n"
	for want, matches := range map[string]bool{
		got: true, "one ...\n...\n": true, "...\ntwo (...)\n...": true, "...": true,
		"one 1\ntwo (2)\n": false, "one ...three": false, "...\ntwo (3)\n...": false, "": false,
	} {
		assert.Equal(t, matches, readsAs(want, got), want)
	}
}
