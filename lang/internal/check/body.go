package check

import (
	"pram/lang/diag"
	"pram/lang/syntax"
)

const (
	baseEffort     = 500_000 // nodes that may be checked, besides one per byte of source
	variableEffort = 3       // a variable takes about as much memory as so many nodes
	filterEffort   = 300     // and a filter, which gets its own copy of the compaction, as so many
	maxDepth       = 150_000 // of nodes and calls inside each other, which fits Go's stack
	maxExplained   = 100     // errors, after which no more effort goes into hints
)

// body is one walk over the main program or over an instance of a proc.
type body struct {
	*unit
	in           *Instance
	module       *module
	where        context
	locals       map[string]*Object
	scopes       []scope
	hoisted      int        // the calls and new arrays so far, which take steps of their own
	returns      []*Operand // so far
	unknownNames map[string]bool
}

// context is what encloses a statement.
type context struct {
	region       int    // tells apart the main program and each pardo, proc and spmd block
	loopRegion   int    // that of the innermost loop, plus one; 0 outside any loop
	inPardo      bool   // also in `pardo { }` or a comprehension
	spmdDepth    int    // the number of scopes directly inside the spmd block; 0 outside
	outsideModel string // "print", "assert" or "an input's default", which stand outside the model
	unsure       bool   // in the block of a statement that does not parse, which may be any of these
}

func (u *unit) newBody(in *Instance, m *module) *body {
	in.body = &body{unit: u, in: in, module: m, locals: map[string]*Object{}}
	if in.Proc != nil {
		in.body.newRegion()
	}
	return in.body
}

func (b *body) newRegion() {
	b.regions++
	b.where.region = b.regions
}

// isCurrent reports whether the walk still counts: it did not rest on a wrong guess at a result.
func (b *body) isCurrent() bool { return b.in.body == b }

func (b *body) at(node syntax.Node) diag.Span { return node.In(b.in.File) }

// keyword is the place of a statement's first word.
func (b *body) keyword(s syntax.Stmt, word string) diag.Span {
	at := b.at(s)
	at.To = at.From + len(word)
	return at
}

func (b *body) quote(node syntax.Node) string { return syntax.Quote(b.at(node)) }

// errorf reports a check error, with the calls for which this body is being checked.
func (b *body) errorf(at diag.Span, format string, args ...any) *diag.Error {
	err := diag.Errorf(diag.Check, at, format, args...)
	if b.faults++; b.faults <= maxExplained || at.File.Library {
		b.in.explain(err)
	}
	return b.keep(err)
}

// malformed reports a form that the grammar lets through only so that it can be explained.
func (b *body) malformed(node syntax.Node, format string, args ...any) *diag.Error {
	return b.keep(diag.Errorf(diag.Syntax, b.at(node), format, args...))
}

// misplaced reports a statement that cannot stand where it does, if it is certain where that is.
func (b *body) misplaced(at diag.Span, help, format string, args ...any) {
	if !b.where.unsure {
		b.errorf(at, format, args...).Hint("%s", help)
	}
}

func (b *body) keep(err *diag.Error) *diag.Error {
	if b.isCurrent() {
		b.in.errors = append(b.in.errors, err)
	}
	return err
}

// enter counts a node against the limits. Its caller must leave.
func (b *body) enter(node syntax.Node) {
	b.spend(node, 1)
	if b.depth++; b.depth > maxDepth {
		panic(b.limit(b.at(node), "calls and expressions nest more than %d levels deep", maxDepth).
			Hint("shorten the chain of procs that call each other"))
	}
}

func (b *body) leave() { b.depth-- }

func (b *body) spend(node syntax.Node, effort int) {
	if b.effort += effort; b.effort > baseEffort+b.loader.bytes {
		panic(b.limit(b.at(node), "the program is too large to check").
			Note("a proc counts once for each set of argument types").
			Hint("use loops for repeated statements, and call procs with fewer combinations of types"))
	}
}

func (b *body) limit(at diag.Span, format string, args ...any) *diag.Error {
	err := diag.Errorf(diag.Limit, at, format, args...)
	b.in.explain(err)
	return err
}
