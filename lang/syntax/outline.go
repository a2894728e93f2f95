package syntax

import (
	"strings"

	"pram/lang/diag"
)

// Section is a run of lines that can be parsed on its own.
type Section struct {
	Text diag.Span
	Proc string // the proc that it defines, or "" if it starts with something else
}

// Outline cuts a file before each line that starts with `proc` or `import`, without parsing it.
// A program thereby pays only for those procs of the library that it calls.
func Outline(file *diag.File) []Section {
	sections, at := []Section{{Text: diag.Span{File: file}}}, 0
	for line := range strings.Lines(file.Text) {
		switch keyword, rest, _ := strings.Cut(strings.TrimLeft(line, " \t"), " "); keyword {
		case "proc":
			name, _, _ := strings.Cut(rest, "(")
			sections = append(sections, Section{diag.Span{File: file, From: at}, strings.TrimSpace(name)})
		case "import":
			sections = append(sections, Section{Text: diag.Span{File: file, From: at}})
		}
		at += len(line)
		sections[len(sections)-1].Text.To = at
	}
	return sections
}
