package check

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

const (
	baseEffort     = 500_000 // nodes that may be checked, besides one per byte of source
	variableEffort = 3       // a variable takes about as much memory as so many nodes
	maxDepth       = 150_000 // of nodes and calls inside each other, which fits Go's stack
)

// body is one walk over the main program or over an instance of a proc.
type body struct {
	*unit
	context
	module    *module
	file      *diag.File
	instance  *instance // nil in the main program
	locals    map[string]*symbol
	scopes    [][]*symbol
	out       ir.Block
	calls     int  // emitted so far
	live      bool // whether the coming statement can be reached
	returns   []*ir.Return
	result    ir.Type // of the returns so far
	discarded bool    // the walk rested on a wrong guess at a result type
}

// context is what encloses a statement.
type context struct {
	region    int    // tells apart the main program and each pardo, proc and spmd block
	loop      *loop  // the innermost loop, in this region or not
	inPardo   bool   // also in `pardo { }`
	spmdDepth int    // the number of scopes directly inside the spmd block; 0 outside
	aside     string // "print", "assert" or "an input's default", which stand outside the model
}

type loop struct {
	region int
	broken bool
}

func (u *unit) newBody(m *module, file *diag.File, of *instance) *body {
	b := &body{unit: u, module: m, file: file, instance: of, locals: map[string]*symbol{}, live: true}
	if of != nil {
		b.newRegion()
	}
	return b
}

func (b *body) newRegion() {
	b.regions++
	b.region = b.regions
}

func (b *body) at(node syntax.Node) diag.Span { return node.In(b.file) }

func (b *body) pos(node syntax.Node) ir.Pos { return ir.Pos{At: b.at(node)} }

// header runs from the start of one node to the end of another.
func (b *body) header(first, last syntax.Node) ir.Pos {
	return ir.Pos{At: diag.Span{File: b.file, From: b.at(first).From, To: b.at(last).To}}
}

func (b *body) quote(node syntax.Node) string { return syntax.Quote(b.at(node)) }

func (b *body) emit(stmt ir.Stmt) { b.out = append(b.out, stmt) }

// capture returns what f emits.
func (b *body) capture(f func()) ir.Block {
	outer := b.out
	b.out = nil
	f()
	inner := b.out
	b.out = outer
	return inner
}

// errorf makes a check error, with the calls for which this body is being checked.
func (b *body) errorf(at diag.Span, format string, args ...any) *diag.Error {
	err := diag.Errorf(diag.Check, at, format, args...)
	b.instance.explain(err)
	return err
}

// malformed makes an error for a form that the grammar lets through only so that it can be explained.
func (b *body) malformed(node syntax.Node, format string, args ...any) *diag.Error {
	return diag.Errorf(diag.Syntax, b.at(node), format, args...)
}

// enter counts a node against the limits. Its caller must leave.
func (b *body) enter(node syntax.Node) {
	b.effort++
	b.depth++
	var err *diag.Error
	switch {
	case b.effort > baseEffort+b.loader.bytes:
		err = b.errorf(b.at(node), "the program is too large to check").
			Note("a proc counts once for each set of argument types").
			Hint("use loops for repeated statements, and call procs with fewer combinations of types")
	case b.depth > maxDepth:
		err = b.errorf(b.at(node), "calls and expressions nest more than %d levels deep", maxDepth).
			Hint("shorten the chain of procs that call each other")
	default:
		return
	}
	err.Kind = diag.Limit
	panic(err)
}

func (b *body) leave() { b.depth-- }
