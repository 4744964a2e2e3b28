// Package page writes a report as one HTML page that needs no network.
package page

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/oblige/oblige/internal/report"
	"github.com/oblige/oblige/obligations"
)

//go:embed assets
var assets embed.FS

// scripts are joined in this order: the last one starts the page.
var scripts = []string{"dom.js", "graph.js", "picture.js", "timeline.js", "player.js", "page.js"}

// maxCells bounds the fault matrices, the one part of a page that can be the square of a result's size.
const maxCells = 2_000_000

// Write writes the page.
func Write(w io.Writer, r *report.Report) error {
	v, cells := newView(r), 0
	for _, m := range v.Matrices {
		cells += len(m.Faults) * len(m.Columns)
	}
	if cells > maxCells {
		return fmt.Errorf("the fault matrices pass the limit of %d cells for a page; Markdown has no such limit", maxCells)
	}
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"number": report.Number, "word": report.Word, "mark": report.Mark, "why": report.Why,
		"whyMissed": report.WhyMissed, "conditions": report.Conditions, "origin": report.Origin,
		"clauses": (*obligations.Info).Clauses, "clause": report.Clause,
		"caveat": func() string { return report.Caveat },
		"join":   strings.Join, "markdown": fromMarkdown, "style": style, "script": script,
	}).ParseFS(assets, "assets/*.html")
	if err != nil {
		return err
	}
	return t.Execute(w, v)
}

func style() (template.CSS, error) {
	text, err := fs.ReadFile(assets, "assets/page.css")
	return template.CSS(text), err
}

func script() (template.JS, error) {
	all := []byte("\"use strict\";\n")
	for _, name := range scripts {
		text, err := fs.ReadFile(assets, "assets/"+name)
		if err != nil {
			return "", err
		}
		all = append(all, text...)
	}
	return template.JS(all), nil
}

// fromMarkdown is safe on any input, as goldmark leaves out raw HTML and dangerous links.
func fromMarkdown(text string) (template.HTML, error) {
	var out bytes.Buffer
	err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(text), &out)
	return template.HTML(out.String()), err
}
