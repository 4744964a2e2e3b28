// Package layers holds the test of the import directions in docs/architecture.md.
package layers

import (
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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
	{utilities, []string{"source", "internal/dice", "internal/shell", "internal/suggest"}},
	{judging, []string{"obligations"}},
	{checks, []string{"heap", "*/lemmas", "runtime_axioms"}},
	{campaigns, []string{"props"}},
	{subjects, []string{"*/subject", "runtime_axioms/*", "driver", "trace"}},
	{implementations, []string{"yrc", "interp", "interp/*", "marksweep", "marksweep/*"}},
	{tools, []string{"cmd/*", "proofs", "internal/*", "internal/*/*", "bench", "bench/*", "examples", "examples/*", "examples/*/*"}},
}

// mayImport leaves out the tools, which may import anything.
var mayImport = map[layer][]layer{
	judging:         {utilities},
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
	judged := 0
	for pkg, imports := range packages(t) {
		from := layerOf(t, pkg)
		for _, imported := range imports {
			if from != tools && strings.HasPrefix(imported, module) {
				judged++
				assert.Contains(t, mayImport[from], layerOf(t, imported), "%s imports %s", pkg, imported)
			}
		}
	}
	assert.Positive(t, judged)
}

// packages gives the imports of each. It reads the files in this process, because
// go test keeps a cached pass whatever a child such as "go list" would now say.
func packages(t *testing.T) map[string][]string {
	const root = "../.."
	imports := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		pkg, err := build.ImportDir(filepath.Join(root, dir), 0)
		if _, none := errors.AsType[*build.NoGoError](err); none {
			return nil
		}
		imports[dir] = pkg.Imports
		return err
	}))
	return imports
}
