package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"pram/internal/terminal"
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
		nameWidth, valueWidth = max(nameWidth, width(f.name)), max(valueWidth, width(f.value))
	}
	for _, f := range list {
		value := p.style.Bold(fmt.Sprintf("%*s", valueWidth, f.value))
		p.line(fmt.Sprintf("  %-*s  %s  %s", nameWidth, f.name, value, p.style.Dim(f.meaning)))
	}
}

// table aligns every column to the right but the last, under a row of headings.
func (p *page) table(rows [][]string) {
	last := len(rows[0]) - 1
	widths := make([]int, last)
	for _, row := range rows {
		for column, cell := range row[:last] {
			widths[column] = max(widths[column], width(cell))
		}
	}
	for k, row := range rows {
		var text strings.Builder
		for column, cell := range row[:last] {
			fmt.Fprintf(&text, "  %*s", widths[column], cell)
		}
		line := text.String() + "  " + diag.Sanitize(row[last])
		if k == 0 {
			line = p.style.Dim(line)
		}
		p.line(line)
	}
}

// note wraps a remark to the width of the page.
func (p *page) note(remark string) {
	const title = "note:"
	line, used := p.style.Yellow(title), len(title)
	for word := range strings.FieldsSeq(diag.Sanitize(remark)) {
		if used+1+width(word) > pageWidth {
			p.line(line)
			line, used = strings.Repeat(" ", len(title)), len(title)
		}
		line, used = line+" "+word, used+1+width(word)
	}
	p.line(line)
}

func width(text string) int { return utf8.RuneCountInString(text) }
