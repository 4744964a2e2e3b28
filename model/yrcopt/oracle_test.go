package yrcopt_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	proofFile = flag.String("proof", "", "path of yrc_opt_proof.lean: ask Lean, and rewrite the vectors")
	lean      = flag.String("lean", "lean", "the Lean 4 program")
	seed      = flag.Uint64("oracle-seed", 1, "seed of the inputs that Lean is asked about")
)

// vectorFile has a line "name | argument | … | answer" for each input.
const vectorFile = "testdata/lean.vectors"

type vector struct {
	line   string
	input  input
	answer []int
}

func TestAskLean(t *testing.T) {
	if *proofFile == "" {
		t.Skip("needs Lean and the proof: make lean-oracle PROOF=path")
	}
	proof, err := os.ReadFile(*proofFile)
	require.NoError(t, err)
	oracle, err := os.ReadFile("testdata/oracle.lean")
	require.NoError(t, err)
	dir := t.TempDir()
	program, asked, answered := filepath.Join(dir, "Oracle.lean"), filepath.Join(dir, "asked"), filepath.Join(dir, "answered")
	require.NoError(t, os.WriteFile(program, append(proof, oracle...), 0o644))
	require.NoError(t, os.WriteFile(asked, []byte(questions()), 0o644))

	output, err := exec.CommandContext(t.Context(), *lean, "--run", program, asked, answered).CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NotContains(t, string(output), "sorry")
	answers, err := os.ReadFile(answered)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(vectorFile, answers, 0o644))
}

func questions() string {
	var lines []string
	for _, def := range definitions {
		d := dice{rand.New(rand.NewPCG(*seed, 0))}
		for range 500 {
			line := def.name
			for _, argument := range def.draw(d) {
				line += strings.TrimRight(" | "+strings.Trim(fmt.Sprint(argument), "[]"), " ")
			}
			lines = append(lines, line+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}

func readVectors(t *testing.T) map[string][]vector {
	text, err := os.ReadFile(vectorFile)
	require.NoError(t, err)
	vectors := map[string][]vector{}
	for line := range strings.Lines(string(text)) {
		if line[0] == '#' {
			continue
		}
		parts := strings.Split(line, " |")
		lists := make(input, len(parts)-1)
		for i, part := range parts[1:] {
			for field := range strings.FieldsSeq(part) {
				n, err := strconv.Atoi(field)
				require.NoError(t, err, line)
				lists[i] = append(lists[i], n)
			}
		}
		vectors[parts[0]] = append(vectors[parts[0]], vector{line, lists[:len(lists)-1], lists[len(lists)-1]})
	}
	require.Len(t, vectors, len(definitions))
	return vectors
}

func TestModelAgreesWithLean(t *testing.T) {
	vectors := readVectors(t)
	for _, def := range definitions {
		t.Run(def.name, func(t *testing.T) {
			require.NotEmpty(t, vectors[def.name])
			for _, v := range vectors[def.name] {
				require.Equal(t, v.answer, def.eval(v.input), v.line)
			}
			t.Logf("%d answers agree", len(vectors[def.name]))
		})
	}
}

func TestVectorsExposeSlips(t *testing.T) {
	vectors := readVectors(t)
	for _, def := range definitions {
		exposed := slices.ContainsFunc(vectors[def.name], func(v vector) bool { return !slices.Equal(v.answer, def.slip(v.input)) })
		assert.True(t, exposed, def.name)
	}
}
