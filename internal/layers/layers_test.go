// Package layers holds the test of the import directions in docs/architecture.md.
package layers

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/oblige/oblige/"

type layer string

const (
	base            layer = "base"
	utilities       layer = "utilities"
	judging         layer = "judging"
	implementations layer = "implementations"
	checks          layer = "checks"
	campaigns       layer = "campaigns"
	subjects        layer = "subjects"
	tools           layer = "tools"
)

// members gives each package's layer, by the first pattern that matches.
var members = []struct {
	layer    layer
	patterns []string
}{
	{base, []string{"model", "model/*", "sched"}},
	{utilities, []string{"source", "internal/shell", "internal/suggest"}},
	{judging, []string{"obligations"}},
	{checks, []string{"heap", "*/lemmas", "runtime_axioms"}},
	{campaigns, []string{"props"}},
	{subjects, []string{"*/subject", "runtime_axioms/*", "driver", "trace"}},
	{implementations, []string{"yrc", "interp", "interp/*", "marksweep", "marksweep/*"}},
	{tools, []string{"cmd/*", "proofs", "internal/*", "internal/*/*", "bench", "bench/*", "examples", "examples/*/*"}},
}

// mayImport leaves out the tools, which may import anything.
var mayImport = map[layer][]layer{
	implementations: {base, utilities, implementations},
	checks:          {base, judging, implementations, checks},
	campaigns:       {base, utilities, judging},
	subjects:        {base, utilities, judging, implementations, checks, campaigns, subjects},
}

func layerOf(t *testing.T, pkg string) layer {
	pkg = strings.TrimPrefix(pkg, module)
	for _, m := range members {
		if slices.ContainsFunc(m.patterns, func(pattern string) bool { ok, _ := path.Match(pattern, pkg); return ok }) {
			return m.layer
		}
	}
	require.Failf(t, "a package is in no layer", "%s", pkg)
	return ""
}

func TestImportsPointOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	judged := 0
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		from := layerOf(t, words[0])
		for _, imported := range words[1:] {
			if from != tools && strings.HasPrefix(imported, module) {
				judged++
				assert.Contains(t, mayImport[from], layerOf(t, imported), "%s imports %s", words[0], imported)
			}
		}
	}
	assert.Positive(t, judged)
}
