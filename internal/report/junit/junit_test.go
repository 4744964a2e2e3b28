package junit

import (
	"bytes"
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/reporttest"
	"github.com/oblige/oblige/props"
)

func readBack(t *testing.T, r *report.Report) document {
	var out bytes.Buffer
	require.NoError(t, Write(&out, r))
	var doc document
	require.NoError(t, xml.Unmarshal(out.Bytes(), &doc))
	return doc
}

func TestVerdictsBecomeTestResults(t *testing.T) {
	doc := readBack(t, reporttest.Sample(""))
	assert.Equal(t, totals{Name: "oblige", Tests: 8, Failures: 3, Errors: 1, Skipped: 1}, doc.totals)
	failure := doc.Suites[0].Cases[0].Failure
	require.NotNil(t, failure)
	assert.Equal(t, "the owed hypothesis hpub is false", failure.Message)
	assert.Contains(t, failure.Text, "    oblige case 1\n    subject toy\n    A read r0\n    B retire\n")
}

func TestAnInterruptedRunDoesNotPass(t *testing.T) {
	assert.Equal(t, 1, readBack(t, &report.Report{Check: &props.Result{Interrupted: true}}).Errors)
}

func TestMarkupStaysText(t *testing.T) {
	first := readBack(t, reporttest.Sample(reporttest.Markup+"\x00")).Suites[0].Cases[0]
	assert.Equal(t, "toy/published"+reporttest.Markup+"\uFFFD", first.Name)
	assert.Contains(t, first.Failure.Text, "A read r0"+reporttest.Markup)
}
