// Package lower turns a checked syntax tree into package ir. It finds no errors and decides no
// types: it follows what package check has recorded.
//
// The checked program is smaller than the language. Calls leave their expressions and become
// statements, in the order in which they run. Each shorthand becomes what it is short for: an
// array expression, a comprehension or a copy is a declaration and a pardo (fill.go), a loop over
// elements is one over indices, and a lambda is a proc with further parameters. Every node keeps
// the place of the text that it came from, so that errors and profiles speak of that.
//
// A statement that is free unless it uses data is given its step here, by looking at the
// expressions that it ends up with (usesData).
package lower

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// Program lowers a program that has no errors. Until finish has run, the procs that filters call are
// empty, and further copies of a library's proc are sketches: a check needs no more of them.
func Program(checked *check.Program) (program *ir.Program, finish func()) {
	u := &unit{
		checked: checked,
		program: &ir.Program{
			File: checked.Main[0].File, Model: checked.Model, Params: checked.Params, Outputs: checked.Outputs, Globals: checked.Globals,
		},
		procs: map[callee]*ir.Proc{}, first: map[*check.Instance]*ir.Proc{}, sites: map[*ir.Call]syntax.Expr{},
		regions: map[*ir.Var]int{}, literals: map[*ir.Var]*ir.Declare{},
	}
	for _, part := range checked.Main {
		u.program.Main = append(u.program.Main, (&body{unit: u, callee: callee{in: part}}).statements(part.Tree.Stmts)...)
	}
	drain(&u.called, u.lowerOrSketch)
	u.findNeeds()
	return u.program, func() { drain(&u.later, u.lowerProc) }
}

// drain empties a queue, which grows meanwhile.
func drain(queue *[]callee, lower func(callee)) {
	for ; len(*queue) > 0; *queue = (*queue)[1:] {
		lower((*queue)[0])
	}
}

// unit is the state of one lowering.
type unit struct {
	checked    *check.Program
	program    *ir.Program
	procs      map[callee]*ir.Proc
	first      map[*check.Instance]*ir.Proc // of those that share the records of each instance
	sites      map[*ir.Call]syntax.Expr     // of the calls in the library, but for its filters
	called     []callee                     // and not yet lowered, in the order of their first calls
	later      []callee                     // the same, for finish
	regions    map[*ir.Var]int              // that declares each variable; 0 is the top level's
	lastRegion int
	literals   map[*ir.Var]*ir.Declare
}

// callee is an instance of a proc. Each filter has its own copy of those that it stands for.
type callee struct {
	in       *check.Instance
	disguise *disguise // nil outside a filter
}

// body is the lowering of a part of the main program, or of one callee.
type body struct {
	*unit
	callee
	copies map[*ir.Var]*ir.Var // of the variables of the instance's Model
	out    ir.Block
	region int // tells apart the main program and each pardo, proc and spmd block
	calls  int // emitted so far
	made   int // new arrays emitted so far
}

func (b *body) at(node syntax.Node) diag.Span {
	if b.disguise != nil {
		return b.disguise.at
	}
	return node.In(b.in.File)
}

// variable is the one that an object stands for here.
func (b *body) variable(obj *check.Object) *ir.Var {
	if b.disguise != nil {
		return b.disguise.variable(obj.Var)
	}
	if b.in.Model == nil {
		return obj.Var
	}
	if b.copies[obj.Var] == nil {
		b.copies[obj.Var] = new(*obj.Var)
	}
	return b.copies[obj.Var]
}

func (b *body) pos(node syntax.Node) ir.Pos { return ir.Pos{At: b.at(node)} }

// header runs from the start of one node to the end of another.
func (b *body) header(first, last syntax.Node) ir.Pos {
	at := b.at(first)
	at.To = b.at(last).To
	return ir.Pos{At: at}
}

// keyword is the place of a statement's first word.
func (b *body) keyword(s syntax.Stmt, word string) ir.Pos {
	at := b.at(s)
	at.To = at.From + len(word)
	return ir.Pos{At: at}
}

func (b *body) emit(stmts ...ir.Stmt) { b.out = append(b.out, stmts...) }

// capture returns what f emits.
func (b *body) capture(f func()) ir.Block {
	outer := b.out
	b.out = nil
	f()
	inner := b.out
	b.out = outer
	return inner
}

// inRegion returns what f emits for the processors of a pardo, a proc or an spmd block.
func (b *body) inRegion(f func()) ir.Block {
	outer := b.region
	b.lastRegion++
	b.region = b.lastRegion
	block := b.capture(f)
	b.region = outer
	return block
}

// declare returns the variable that a name declares, which belongs to this region.
func (b *body) declare(name syntax.Node) *ir.Var { return b.own(b.variable(b.in.Objects[name])) }

func (b *body) own(v *ir.Var) *ir.Var {
	b.regions[v] = b.region
	return v
}

// temporary makes a variable of this region that the program cannot name.
func (b *body) temporary(at diag.Span, t ir.Type, data bool) *ir.Var {
	return b.own(&ir.Var{At: at, Type: check.Stored(t), Data: data && !t.IsArray()})
}

// read is the value of a variable here.
func (b *body) read(v *ir.Var, at diag.Span) *ir.Name {
	name := &ir.Name{Typed: typed(at, v.Type), Var: v}
	b.reach(name)
	return name
}

// reach marks a name that this region does not declare. Data must then live in a cell.
func (b *body) reach(name *ir.Name) {
	if name.Outer = b.regions[name.Var] != b.region; name.Outer && name.Var.Data {
		name.Var.Shared = true
	}
}

// let binds one variable.
func let(pos ir.Pos, v *ir.Var, value ir.Expr, step bool) *ir.Let {
	return &ir.Let{Pos: pos, Vars: []*ir.Var{v}, Values: []ir.Expr{value}, Step: step}
}

// findNeeds lists for each input the params, of those that its size implies, which its default uses.
func (u *unit) findNeeds() {
	implied := map[*ir.Var]bool{}
	for _, in := range u.program.Inputs {
		for _, v := range in.Implied {
			implied[v] = true
		}
	}
	uses := map[*ir.Proc]usage{}
	for _, in := range u.program.Inputs {
		if in.Default == nil || len(in.Implied) == 0 {
			continue
		}
		queue, seen := []usage{usageOf(append(ir.Block{let(in.Pos, nil, in.Default, false)}, in.Calls...), implied)}, map[*ir.Proc]bool{}
		for done := 0; done < len(queue); done++ {
			for _, p := range queue[done].procs {
				if _, known := uses[p]; !known {
					uses[p] = usageOf(p.Body, implied)
				}
				if !seen[p] {
					seen[p], queue = true, append(queue, uses[p])
				}
			}
		}
		in.Needs = slices.DeleteFunc(slices.Clone(in.Implied), func(v *ir.Var) bool {
			return !slices.ContainsFunc(queue, func(u usage) bool { return u.vars[v] })
		})
	}
}

// usage is what a block calls, and which of some variables it reads.
type usage struct {
	procs []*ir.Proc
	vars  map[*ir.Var]bool
}

func usageOf(block ir.Block, wanted map[*ir.Var]bool) usage {
	u := usage{vars: map[*ir.Var]bool{}}
	block.Inspect(func(node ir.Node) bool {
		if call, ok := node.(*ir.Call); ok {
			u.procs = append(u.procs, call.Proc)
		} else if name, ok := node.(*ir.Name); ok && wanted[name.Var] {
			u.vars[name.Var] = true
		}
		return true
	})
	return u
}
