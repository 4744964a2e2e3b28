package markdown

import (
	"bytes"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/reporttest"
	_ "github.com/oblige/oblige/internal/seeded"
)

func written(t *testing.T, write func(io.Writer, *report.Report) error, r *report.Report) string {
	var out strings.Builder
	require.NoError(t, write(&out, r))
	return out.String()
}

// rendered lets raw HTML through, so that any which was not escaped shows.
func rendered(t require.TestingT, source string) string {
	var out bytes.Buffer
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(rawhtml.WithUnsafe()))
	require.NoError(t, renderer.Convert([]byte(source), &out))
	return out.String()
}

var tag = regexp.MustCompile(`<[^\s>]*`)

func TestMarkupChangesNoStructure(t *testing.T) {
	for _, write := range []func(io.Writer, *report.Report) error{Full, Summary} {
		clean := rendered(t, written(t, write, reporttest.Sample("")))
		marked := rendered(t, written(t, write, reporttest.Sample(reporttest.Markup)))
		assert.Equal(t, tag.FindAllString(clean, -1), tag.FindAllString(marked, -1))
		assert.Contains(t, html.UnescapeString(marked), "the slot is written first"+reporttest.Markup)
	}
}

func TestTextAndCodeReadAsThemselves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := oneLine(rapid.StringOfN(rapid.RuneFrom([]rune("ab1 \\`*_<>[]()&;~#|!-+=.é")), 1, 12, -1).Draw(t, "text"))
		if s == "" {
			return
		}
		assert.Equal(t, "<p>"+s+"</p>\n", html.UnescapeString(rendered(t, text(s))))
		assert.Equal(t, "<p>x <code>"+s+"</code></p>\n", html.UnescapeString(rendered(t, "x "+code(s))))
	})
}

func TestFullTellsEveryPart(t *testing.T) {
	got := written(t, Full, reporttest.Sample(""))
	for _, want := range []string{
		"| **violated** | 500 | 1,200 | `publish-late` |",
		"- `least`: it speaks of lists alone",
		"| `hpub` | owed | the slot is written first | yes | `publish-late` |",
		"| `hscan` | owed | the scan reads every slot | not tried | **No fault, and no reason given** |",
		"| `hsize` | owed | there is a slot | not shown | None can: the table is an array |",
		"- The fault `toy/skip-slot` was **not caught in 2,000 executions**.",
		"**Repair.** Publish, then read again.",
		"This case breaks `heap/no_use_after_free`.",
		"| `toy` | scan overlaps a read | 31 |",
		"exhaustive, SC and TSO: up to 3 operations",
		"| `toy` | locked to yrc_opt_proof.lean; not locked to toy.lean |",
		"\n#### Binding\n",
		"Any implementation against these model-only statements: toy/least.",
	} {
		assert.Contains(t, got, want)
	}
}

func TestFullHasNoTimes(t *testing.T) {
	slow := reporttest.Sample("")
	slow.Check.Elapsed = time.Hour
	assert.Equal(t, written(t, Full, reporttest.Sample("")), written(t, Full, slow))
}

func TestSummaryHoldsTheWholeCase(t *testing.T) {
	r := reporttest.Sample("")
	got := written(t, Summary, r)
	assert.Contains(t, got, "```text\n"+r.Counterexamples()[0].Case+"```")
	assert.NotContains(t, got, "no_use_after_free", "what holds is only counted")
}

func TestSummaryStaysWithinWhatGitHubTakes(t *testing.T) {
	r := reporttest.Sample("")
	r.Counterexamples()[0].Case = strings.Repeat("A read r0\n", summaryLimit/10)
	got := written(t, Summary, r)
	assert.Less(t, len(got), 2000)
	assert.Contains(t, got, "`toy/published` is **violated**")
}
