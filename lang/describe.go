package lang

import (
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/syntax"
)

// ModuleDoc is what a file says about itself.
type ModuleDoc struct {
	Doc     string   // the comment at the top, unless it belongs to a proc
	Imports []string // library modules by name, and files by path
	Procs   []ProcDoc
}

// ProcDoc is what a proc says about itself.
type ProcDoc struct {
	Name      string
	Signature string    // such as "scan(A: T[n], op)"
	Doc       string    // the comment lines right above it, without their marks
	At        diag.Span // the whole definition
}

// Describe reads the documentation of a file, which it parses but does not check.
func Describe(file *diag.File) (*ModuleDoc, error) {
	tree, fault := syntax.NewParser(DefaultMaxNesting).Parse(file.Whole())
	if fault != nil {
		return nil, fault
	}
	var heading []string
	for line := range strings.Lines(file.Text) {
		text, ok := comment(line)
		if !ok {
			break
		}
		heading = append(heading, text)
	}
	module := &ModuleDoc{Doc: strings.Join(heading, "\n")}
	for _, stmt := range tree.Stmts {
		switch s := stmt.(type) {
		case *syntax.Import:
			module.Imports = append(module.Imports, strings.Trim(s.Tokens[1].Value, `"`))
		case *syntax.Proc:
			module.Procs = append(module.Procs, describeProc(s, file))
			if s.In(file).Line() == len(heading)+1 {
				module.Doc = ""
			}
		}
	}
	return module, nil
}

func describeProc(proc *syntax.Proc, file *diag.File) ProcDoc {
	at := proc.In(file)
	var lines []string
	for number := at.Line() - 1; number > 0; number-- {
		text, ok := comment(file.Line(number))
		if !ok {
			break
		}
		lines = append(lines, text)
	}
	slices.Reverse(lines)
	return ProcDoc{Name: proc.Name.Name, Signature: check.Signature(proc, file), Doc: strings.Join(lines, "\n"), At: at}
}

// comment returns the text of a line that holds only a comment.
func comment(line string) (string, bool) {
	text, ok := strings.CutPrefix(strings.Trim(line, "\ufeff \t\r\n"), "#")
	return strings.TrimPrefix(text, " "), ok
}
