package page_test

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/internal/report/page"
	"github.com/oblige/oblige/internal/report/reporttest"
	"github.com/oblige/oblige/props"
)

// browser is one tab of a headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" || testing.Short() {
		t.Skip("needs chromium on the PATH, and no -short")
	}
	require.NoError(t, err, "CI must install chromium")
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		// Chromium will not start as root with its sandbox on.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

// open loads the page of a report from a file, and fails the test if a script throws after that.
func open(ctx context.Context, t *testing.T, r *report.Report) browser {
	var html bytes.Buffer
	require.NoError(t, page.Write(&html, r))
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, html.Bytes(), 0o644))
	b := browser{t, ctx}
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()))
	eval[bool](b, `window.thrown = []; addEventListener("error", (e) => thrown.push(e.message)); true`)
	t.Cleanup(func() { assert.Empty(t, eval[[]string](b, "thrown")) })
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func eval[T any](b browser, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	require.NoError(b.t, err)
	return value
}

// seen gives the text of each visible element that matches.
func (b browser) seen(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => !e.closest("[hidden]")).map((e) => e.textContent)`, selector))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// follow clicks a link and waits for the view that it leads to.
func (b browser) follow(link, view string) {
	b.t.Helper()
	b.click(link)
	b.do(chromedp.WaitVisible(chromedp.CSS(view)))
}

func (b browser) assertStep(text string) {
	b.t.Helper()
	assert.Equal(b.t, []string{text}, b.seen(".steps [aria-current] .text"))
}

func TestPageInABrowser(t *testing.T) {
	ctx := startBrowser(t)

	t.Run("filter, open and step", func(t *testing.T) {
		b := open(ctx, t, reporttest.Sample(""))
		b.assertStep("publishes Xbreaks toy/published")

		b.follow(`nav [href="#obligations"]`, "#obligations")
		assert.Len(t, b.seen(".item"), 6)
		b.do(chromedp.SendKeys(chromedp.CSS("#obligations input"), "freed READER"))
		assert.Equal(t, []string{"published"}, b.seen(".item summary code"))
		assert.Equal(t, []string{"1 of 6"}, b.seen("output"))
		assert.Len(t, b.seen(".group"), 1)

		b.click("#obligation-1 summary")
		b.follow("#obligation-1 .open", "#case-1")
		assert.Equal(t, []string{"read", "scan"}, b.seen(".window text"))
		assert.Len(t, b.seen(".break"), 1)
		assert.Equal(t, []string{"none", "X"}, b.seen(".state .changed > *"), "a table shows before and after")

		b.do(chromedp.KeyEvent(kb.Home))
		b.assertStep("starts to read")
		assert.Equal(t, []string{"next"}, b.seen(".edge:not(.removed)"))
		assert.Empty(t, b.seen(".node[data-look=freed]"))
		b.do(chromedp.KeyEvent(kb.ArrowRight))
		b.assertStep("loads head")
		b.do(chromedp.KeyEvent("]"))
		b.assertStep("unlinks X")
		assert.Equal(t, []string{"next"}, b.seen(".edge.removed"))
		assert.Equal(t, []string{"X"}, b.seen(".node.changed .name"))
		b.do(chromedp.KeyEvent("m" + kb.ArrowRight))
		b.assertStep("loads a slot")

		b.click("#case-1 .steps li:nth-child(6)")
		b.assertStep("frees X")
		assert.Equal(t, []string{"X"}, b.seen(".node[data-look=freed] .name"))
		b.click("#case-1 .timeline svg > circle")
		b.assertStep("starts to read")
		b.click(`#case-1 [data-key="b"]`)
		assert.Equal(t, []string{"Step 8 of 38 · A in read"}, b.seen(".position"))

		b.follow(`nav [href="#faults"]`, "#faults")
		assert.Equal(t, []string{"●", "○"}, b.seen(".matrix .hit"))
		b.follow(".matrix .first", "#case-2")
		assert.Contains(t, b.seen("dd"), "Publish, then read again.")
	})

	t.Run("a long story is listed in parts", func(t *testing.T) {
		r := reporttest.Sample("")
		story := r.Counterexamples()[0].Story
		story.Steps = append(story.Steps, slices.Repeat([]props.Step{{Thread: "B", Text: "spins"}}, 700)...)
		b := open(ctx, t, r)
		assert.Equal(t, []string{"Later steps"}, b.seen(".steps button"))
		b.do(chromedp.KeyEvent(kb.End))
		assert.Equal(t, []string{"738"}, b.seen(".steps [aria-current] .number"))
		assert.Equal(t, []string{"Earlier steps"}, b.seen(".steps button"))
	})

	t.Run("a listing lasts", func(t *testing.T) {
		r := reporttest.Sample("")
		story := r.Counterexamples()[0].Story
		story.Steps = append(story.Steps, props.Step{Thread: "B", Text: "goes on", State: &props.State{Line: 2}})
		b := open(ctx, t, r)
		b.do(chromedp.KeyEvent(kb.End))
		assert.Equal(t, []string{"retire"}, b.seen(".program .current"))
	})

	t.Run("markup stays text", func(t *testing.T) {
		b := open(ctx, t, reporttest.Sample(reporttest.Markup))
		b.do(chromedp.KeyEvent(kb.Home))
		b.assertStep("starts to read" + reporttest.Markup)
		assert.Equal(t, []string{"Slots" + reporttest.Markup}, b.seen("caption"))
		assert.Zero(t, eval[int](b, `document.querySelectorAll("img").length`))
		assert.True(t, strings.HasPrefix(eval[string](b, "document.title"), "oblige"))
		assert.Zero(t, eval[int](b, `performance.getEntriesByType("resource").length`), "the page loads nothing")
	})
}

func TestAVastMatrixIsRefused(t *testing.T) {
	r := &report.Report{}
	for i := range 1500 {
		r.Faults = append(r.Faults, props.FaultResult{Breaks: []props.Break{{ID: fmt.Sprint(i)}}})
	}
	assert.ErrorContains(t, page.Write(&strings.Builder{}, r), "limit of 2000000 cells")
}
