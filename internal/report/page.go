package report

import (
	"fmt"
	"io"
	"strings"

	"pram/internal/present/prose"
	"pram/internal/present/table"
	"pram/internal/present/terminal"
	"pram/lang/diag"
)

const pageWidth = 100

// page lays out a report for people, in sections with an empty line between them.
type page struct {
	text  strings.Builder
	style terminal.Style
}

// figure is one line of costs.
type figure struct{ name, value, meaning string }

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// section starts a section, with a heading unless that is empty.
func (p *page) section(heading string) {
	if p.text.Len() > 0 {
		p.line("")
	}
	if heading != "" {
		p.line(p.style.Bold(diag.Sanitize(heading)))
	}
}

func (p *page) line(text string) { p.text.WriteString(strings.TrimRight(text, " ") + "\n") }

// figures lists names, values and meanings in three columns.
func (p *page) figures(list ...figure) {
	nameWidth, valueWidth := len("processors"), 0
	for _, f := range list {
		nameWidth, valueWidth = max(nameWidth, prose.Width(f.name)), max(valueWidth, prose.Width(f.value))
	}
	for _, f := range list {
		value := p.style.Bold(fmt.Sprintf("%*s", valueWidth, f.value))
		p.line(fmt.Sprintf("  %-*s  %s  %s", nameWidth, f.name, value, p.style.Dim(f.meaning)))
	}
}

// table aligns every column to the right but the last, under a row of headings.
func (p *page) table(rows [][]string) {
	t := table.Table{Left: table.Numbers, Indent: "  "}
	for _, row := range rows {
		last := len(row) - 1
		t.AddRemark(diag.Sanitize(row[last]), row[:last]...)
	}
	headings, body, _ := strings.Cut(t.String(), "\n")
	p.line(p.style.Dim(headings))
	p.text.WriteString(body)
}

// note wraps a remark to the width of the page.
func (p *page) note(remark string) {
	const title = "note: "
	lines := prose.Wrap(diag.Sanitize(remark), pageWidth-len(title))
	p.line(p.style.Yellow(title) + strings.Join(lines, "\n"+strings.Repeat(" ", len(title))))
}
