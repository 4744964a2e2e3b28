package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/props"
)

// A run shorter than patience gets no progress line.
const patience = 300 * time.Millisecond

// Progress keeps one line of a terminal up to date.
type Progress struct {
	mu    sync.Mutex
	w     io.Writer
	drawn bool
}

// NewProgress returns a progress line on w, or nil if w is no terminal.
func NewProgress(w io.Writer) *Progress {
	if columns(w) == 0 {
		return nil
	}
	return &Progress{w: w}
}

// Update redraws the line.
func (p *Progress) Update(now props.Progress) {
	if now.Elapsed < patience {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drawn = true
	// The cursor is left at the start, so that whatever is printed next covers the line.
	fmt.Fprint(p.w, "\r"+progressLine(now, columns(p.w)-1)+ansi.EraseLineRight+"\r")
}

// Clear removes the line. It does nothing on a nil Progress.
func (p *Progress) Clear() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.w, "\r"+ansi.EraseLineRight)
		p.drawn = false
	}
}

func progressLine(now props.Progress, width int) string {
	const barWidth = 12
	var bar string
	parts := []string{report.Plural(now.Executions, "execution"), report.Number(int64(float64(now.Executions)/now.Elapsed.Seconds())) + "/s"}
	if done := min(now.Done, 1); done > 0 {
		full := int(done * barWidth)
		bar = strings.Repeat("█", full) + strings.Repeat("░", barWidth-full) + " "
		left := time.Duration(float64(now.Elapsed) * (1 - done) / done)
		parts = append(parts, left.Round(time.Second).String()+" left")
	}
	if now.Violations > 0 {
		parts = append(parts, report.Plural(now.Violations, "violation"))
	}
	if now.Doing != "" {
		parts = append(parts, plain(now.Doing))
	}
	return ansi.Truncate(bar+strings.Join(parts, " · "), width, "…")
}
