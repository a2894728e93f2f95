package debug

import (
	"fmt"
	"strings"

	"pram/internal/present/prose"
	"pram/internal/present/terminal"
	"pram/lang/diag"
)

const (
	mostLines   = 8
	longestName = 12 // a processor with a longer name is shown by its number
	gap         = "  "
	ellipsis    = "..."
)

// canvas draws frames.
type canvas struct {
	strings.Builder
	style terminal.Style
	width int
	main  *diag.File // lines of other files are shown with the file's name
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// sourceLine draws a line with its number, and a remark beside it if there is room.
func (c *canvas) sourceLine(at diag.Span, remark string) {
	prefix := fmt.Sprintf("  %s | ", placeOf(at).name(c.main))
	text := diag.Shorten(diag.Sanitize(strings.TrimSpace(at.File.Line(at.Line()))), max(c.width-prose.Width(prefix+ellipsis)-1, 20))
	separator := "   "
	if remark == "" {
		separator = ""
	} else if prose.Width(prefix+text+separator+remark) >= c.width {
		separator = "\n" + strings.Repeat(" ", prose.Width(prefix))
	}
	c.printf("%s%s%s%s\n", c.style.Blue(prefix), text, separator, c.style.Dim(remark))
}

// frame draws the lines of a step, and the cells that it touches.
func (c *canvas) frame(f *frame) {
	for _, l := range f.lines[:min(len(f.lines), mostLines)] {
		c.sourceLine(l.at, f.runners(l))
	}
	if more := len(f.lines) - mostLines; more > 0 {
		c.printf("  and %s\n", prose.Count(more, "more line"))
	}
	for _, p := range f.arrays {
		c.printf("\n")
		c.picture(f, p)
	}
	if f.unshown > 0 {
		c.printf("\n  and %s; `show NAME` brings one into view\n", prose.Count(f.unshown, "more array"))
	}
}

// runners says who runs a line.
func (f *frame) runners(l *line) string {
	switch {
	case f.active == 1 && !strings.ContainsAny(f.processors[l.first].Name, "=,"):
		return ""
	case l.count == 1:
		return "[" + f.label(l.first) + "]"
	case len(f.lines) == 1:
		return fmt.Sprintf("[%s to %s]", f.label(l.first), f.label(l.last))
	}
	return fmt.Sprintf("[%s of %s to %s]", prose.Number(l.count), f.label(l.first), f.label(l.last))
}

// label is a short name for a processor.
func (f *frame) label(rank int32) string {
	name := strings.ReplaceAll(strings.TrimPrefix(f.processors[rank].Name, fmt.Sprintf("node %d, ", f.node)), ", ", ",")
	if prose.Width(name) > longestName {
		return fmt.Sprintf("P%d", rank)
	}
	return name
}
