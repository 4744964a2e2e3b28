package report_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/junit"
	"github.com/oblige/oblige/internal/report/markdown"
	"github.com/oblige/oblige/internal/report/page"
	"github.com/oblige/oblige/internal/report/reporttest"
	_ "github.com/oblige/oblige/internal/seeded"
	"github.com/oblige/oblige/props"
)

func TestFaultsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		faults := reporttest.Sample(rapid.String().Draw(t, "suffix")).Faults
		text, err := json.Marshal(faults)
		require.NoError(t, err)
		r, err := report.Read("faults.json", bytes.NewReader(text))
		require.NoError(t, err)
		assert.Equal(t, faults, r.Faults)
	})
}

func TestCatchesReadBack(t *testing.T) {
	r := reporttest.Sample("")
	var table strings.Builder
	require.NoError(t, report.WriteCatches(&table, r))
	for i, f := range report.ReadCatches(strings.ReplaceAll(table.String(), "\n", "\r\n"), []props.Fault{r.Faults[0].Fault, r.Faults[1].Fault}) {
		assert.ElementsMatch(t, r.Breaks(r.Faults[i]), f.Breaks)
	}
}

func TestTheFrozenFaultsResultStillOpens(t *testing.T) {
	f, err := os.Open("testdata/v1-faults.json")
	require.NoError(t, err)
	defer f.Close()
	r, err := report.Read(f.Name(), f)
	require.NoError(t, err)
	assert.Equal(t, []string{"marksweep/self-edge-ignored"}, r.Matrix().Caught("marksweep/scc_exact"))
}

func TestReadRefuses(t *testing.T) {
	for text, cause := range map[string]string{
		`[{"version": 99, "name": 1}]`:                  "r.json: the result is of version 99, newer",
		`[{"id": "from list"}]`:                         "r.json: not the --json result",
		"[\n{":                                          "r.json:2: not JSON",
		`[{"version": 1, "name": 1}]`:                   "r.json:1: /0/name: the value is of the wrong type",
		`[{"version": 1, "name": "f"}, {}]`:             "r.json: entry 2 is not the result of a fault",
		`[{"version": 1, "name": "f", "caught": true}]`: `r.json: "f" is said to be caught, by nothing`,
	} {
		_, err := report.Read("r.json", strings.NewReader(text))
		assert.ErrorContains(t, err, cause)
	}
}

// Whatever is read can be written in every format.
func FuzzRead(f *testing.F) {
	check, err := json.Marshal(reporttest.Sample("").Check)
	require.NoError(f, err)
	faults, err := json.Marshal(reporttest.Sample("").Faults)
	require.NoError(f, err)
	f.Add(check)
	f.Add(faults)
	f.Fuzz(func(t *testing.T, text []byte) {
		r, err := report.Read("r.json", bytes.NewReader(text))
		if err != nil {
			return
		}
		for _, write := range []func(io.Writer, *report.Report) error{markdown.Full, markdown.Summary, junit.Write, page.Write} {
			require.NoError(t, write(io.Discard, r))
		}
	})
}
