package debug

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
	"pram/machine"
)

// An expression means just what it would in the program, because it is compiled and run as a small
// program of its own: a probe, whose inputs are the variables that the expression needs.

// expression is a text that the user has typed.
type expression struct {
	file      *diag.File
	words     []string
	condition bool
	probes    map[string]*probe // by the types of their variables
	last      struct {          // how a condition last came out, and for which values
		key  string
		hits []int64
	}
}

func newExpression(command, text string, condition bool) *expression {
	x := &expression{file: diag.NewFile(command, text), condition: condition, probes: map[string]*probe{}}
	before := ""
	for _, token := range syntax.Tokens(x.span()) {
		if word := token.At.Text(); before != "." && !slices.Contains(x.words, word) {
			x.words = append(x.words, word)
		}
		before = token.At.Text()
	}
	return x
}

func (x *expression) span() diag.Span { return diag.Span{File: x.file, To: len(x.file.Text)} }

func (x *expression) String() string { return diag.Sanitize(x.file.Text) }

func (x *expression) mentions(name string) bool { return slices.Contains(x.words, name) }

// cutCondition splits `SUBJECT if CONDITION`. The `if` of a filter stands in brackets.
func cutCondition(command, text string) (subject string, condition *expression, err error) {
	depth := 0
	for _, token := range syntax.Tokens(diag.Span{File: diag.NewFile(command, text), To: len(text)}) {
		switch word := token.At.Text(); {
		case word == "(" || word == "[":
			depth++
		case word == ")" || word == "]":
			depth--
		case word == "if" && depth == 0:
			rest := strings.TrimSpace(text[token.At.To:])
			if rest == "" {
				return "", nil, diag.Misuse("a condition must follow `if`").Hint("write one as in the program, such as `if i == 5 and A[i] > 0`")
			}
			return strings.TrimSpace(text[:token.At.From]), newExpression("condition", rest, true), nil
		}
	}
	return text, nil, nil
}

// unseenError says that an expression needs a variable which is not in scope.
type unseenError struct{ name string }

func (e unseenError) Error() string { return "`" + e.name + "` is not in scope" }

func isUnseen(err error) bool { return errors.As(err, &unseenError{}) }

// probe is an expression, compiled for variables of some types. That of a condition tests several
// processors in turn: it takes a column of values for each local scalar.
type probe struct {
	program *ir.Program
	err     error // if there is no program
	writes  bool  // to an array that it is given
	source  *diag.File
	from    int // where the expression starts in the source
}

// The probe's own names, which no program is likely to have.
const (
	probeProc  = "__probe"
	probeCount = "__count"
	probeTurn  = "__turn"
	probeHits  = "__hits"
)

func localName(k int) string  { return fmt.Sprint("__local", k) }
func scalarName(k int) string { return fmt.Sprint("__scalar", k) }

func boundNames(array string, dim int) (low, length string) {
	return fmt.Sprintf("__low%d_%s", dim, array), fmt.Sprintf("__len%d_%s", dim, array)
}

// compiler makes probes.
type compiler struct {
	session   *lang.Session // knows the program's procs and records
	defined   []string      // the names of the session
	variables []string      // the names of all variables, in any scope
}

func (c *compiler) probe(x *expression, globals, locals []machine.Variable) *probe {
	var key strings.Builder
	for _, variables := range [][]machine.Variable{globals, locals} {
		for _, v := range variables {
			key.WriteString(v.Name + ":" + v.Value.Type.String() + ",")
		}
		key.WriteByte(';')
	}
	p := x.probes[key.String()]
	if p == nil {
		p = c.compile(x, "", globals, locals)
		x.probes[key.String()] = p
	}
	return p
}

func (c *compiler) compile(x *expression, imports string, globals, locals []machine.Variable) *probe {
	before, after := c.surroundings(x, globals, locals)
	p := &probe{source: diag.NewFile(x.file.Name, imports+before+x.file.Text+after), from: len(imports + before)}
	analysis := c.session.Analyze(p.source, true)
	defer c.session.Rollback()
	for _, err := range analysis.Errors {
		if fix := err.Fix; fix != nil && strings.HasPrefix(fix.Text, "import ") && !strings.Contains(imports, fix.Text) &&
			!slices.Contains(c.variables, err.Span.Text()) {
			return c.compile(x, imports+fix.Text, globals, locals)
		}
	}
	if p.program = analysis.Program(); p.program == nil {
		p.err = c.blame(x, p, analysis.Errors, slices.Concat(globals, locals))
		return p
	}
	p.program.Inspect(func(node ir.Node) bool {
		if name, ok := node.(*ir.Name); ok && name.Var.Global && name.Var.At.File != p.source && p.err == nil {
			p.err = unseenError{name.Var.Name} // the run has not declared it yet
		}
		return true
	})
	p.writes = slices.ContainsFunc(p.program.Views().Written(), func(v *ir.Var) bool {
		return slices.ContainsFunc(p.program.Inputs, func(input *ir.Input) bool { return input.Var == v })
	})
	return p
}

// surroundings is the text of a probe, on both sides of the expression.
func (c *compiler) surroundings(x *expression, globals, locals []machine.Variable) (before, after string) {
	var text strings.Builder
	for k, v := range globals {
		if t := v.Value.Type; t.IsArray() || t.IsTuple() {
			c.declare(&text, v.Name, t)
		} else { // a param is known, which the program's procs may rely on
			zero := machine.Value{Type: t, Fields: [][]int64{{0}}}
			fmt.Fprintf(&text, "param %[1]s = %s\nvar %s = %[1]s\n", scalarName(k), zero, v.Name)
		}
	}
	fmt.Fprintf(&text, "param %s = 0\nvar %s = 0\n", probeCount, probeTurn)
	var params, args []string
	for k, v := range locals {
		arg := localName(k)
		if v.Value.Type.IsArray() {
			c.declare(&text, arg, v.Value.Type)
		} else {
			fmt.Fprintf(&text, "input %s: %s[%s]\n", arg, c.cellType(v.Value.Type), probeCount)
			arg += "[" + probeTurn + "]"
		}
		params, args = append(params, v.Name), append(args, arg)
	}
	fmt.Fprintf(&text, "proc %s(%s) {\n", probeProc, strings.Join(params, ", "))
	call := fmt.Sprintf("%s(%s)", probeProc, strings.Join(args, ", "))
	if !x.condition {
		return text.String() + "return (", "\n)\n}\n" + call
	}
	return text.String() + "if (", fmt.Sprintf("\n) { return true }\nreturn false\n}\n"+
		"output %[1]s: bool[%[2]s]\nwhile %[3]s < %[2]s { %[1]s[%[3]s] = %[4]s; %[3]s += 1 }", probeHits, probeCount, probeTurn, call)
}

// declare writes an input of any bounds.
func (c *compiler) declare(text *strings.Builder, name string, t ir.Type) {
	var ranges []string
	for dim := range t.Dims {
		low, length := boundNames(name, dim)
		fmt.Fprintf(text, "param %s = 0\nparam %s = 0\n", low, length)
		ranges = append(ranges, fmt.Sprintf("%[1]s..<%[1]s + %s", low, length))
	}
	if fmt.Fprintf(text, "input %s: %s", name, c.cellType(t)); t.IsArray() {
		fmt.Fprintf(text, "[%s]", strings.Join(ranges, ", "))
	}
	text.WriteByte('\n')
}

func (c *compiler) cellType(t ir.Type) string {
	if t.Dims = 0; t.Record != nil && !slices.Contains(c.defined, t.Record.Name) {
		t.Record = nil
	}
	return t.String()
}

// blame picks the error to report. While a variable is out of scope, only a fault that it cannot explain counts.
func (c *compiler) blame(x *expression, p *probe, faults diag.List, given []machine.Variable) error {
	if faults[0].Kind == diag.Syntax { // by itself, the text ends where the user ended it
		if alone := c.session.Analyze(x.file, false).Errors; len(alone) > 0 && alone[0].Kind == diag.Syntax {
			return alone[0]
		}
		return p.place(x, faults[0])
	}
	for _, fault := range faults {
		if word := fault.Span.Text(); x.mentions(word) && !slices.Contains(c.variables, word) {
			if fault.Help == "" && !slices.Contains(c.defined, word) {
				fault.Suggest(word, c.variables)
			}
			return p.place(x, fault)
		}
	}
	for _, word := range x.words {
		if slices.Contains(c.variables, word) && !slices.ContainsFunc(given, func(v machine.Variable) bool { return v.Name == word }) &&
			(slices.Contains(c.defined, word) || slices.ContainsFunc(faults, func(f *diag.Error) bool { return pointsAt(f, word) })) {
			return unseenError{word}
		}
	}
	return p.place(x, faults[0])
}

// pointsAt looks at a fault's related places too: a use of `id` is blamed on the call that leads to it.
func pointsAt(fault *diag.Error, word string) bool {
	return fault.Span.Text() == word || slices.ContainsFunc(fault.Related, func(m diag.Mark) bool { return m.Span.Text() == word })
}

// place moves a fault from the probe's text to the user's.
func (p *probe) place(x *expression, fault *diag.Error) *diag.Error {
	move := func(at diag.Span) (diag.Span, bool) {
		if at.File != p.source {
			return at, true
		}
		from, to := max(at.From-p.from, 0), min(at.To-p.from, len(x.file.Text))
		if from >= to {
			return x.span(), false
		}
		return diag.Span{File: x.file, From: from, To: to}, true
	}
	moveAll := func(marks []diag.Mark) (moved []diag.Mark) {
		for _, mark := range marks {
			if at, typed := move(mark.Span); typed {
				moved = append(moved, diag.Mark{Span: at, Text: mark.Text})
			}
		}
		return moved
	}
	fault.Span, _ = move(fault.Span)
	fault.Related, fault.Calls, fault.Fix = moveAll(fault.Related), moveAll(fault.Calls), nil
	return fault
}
