package check

import (
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

func (b *body) assignment(s *syntax.Simple) {
	if list, ok := syntax.Unparen(s.Left).(*syntax.Tuple); ok {
		b.assignList(s, list)
		return
	}
	target := b.target(s.Left)
	source := b.expr(s.Right)
	assign := &ir.Assign{Pos: b.pos(s), Op: operators[strings.TrimSuffix(s.Op, "=")]}
	if t := target.typ(); s.Op != "=" && !isNumber(t) && t != unknown {
		panic(b.misuse(target, "`%s` works on numbers", s.Op))
	}
	if target.typ().IsArray() {
		b.assignArray(assign.Pos, target, source)
		return
	}
	b.store(assign, target, source)
	b.emit(assign)
}

// store adds one target and its value to an assignment.
func (b *body) store(assign *ir.Assign, target, source value) {
	if !fits(source.typ(), target.typ()) {
		panic(b.cannotStore(target, source))
	}
	b.flow(source.kind, target)
	assign.Targets = append(assign.Targets, target.expr)
	assign.Values = append(assign.Values, convert(source, target.typ()).expr)
}

func (b *body) cannotStore(target, source value) *diag.Error {
	err := b.mismatch(source, target.typ(), "a value for `"+target.quote()+"`")
	if name, ok := target.expr.(*ir.Name); ok {
		err.Also(name.Var.At, "declared as %s here", describe(name.T))
		if name.T == ir.Int && source.typ() == ir.Float {
			err.Hint("declare it as `var %s: float`, or round the value with `floor`, `ceil` or `int`", name.Var.Name)
		}
	}
	return err
}

// flow notes that a target is data if what it is given is.
func (u *unit) flow(kind *fact, target value) {
	if name, ok := target.expr.(*ir.Name); ok && !name.T.IsArray() {
		u.imply(kind, u.kind(name.Var))
	}
}

// assignList lowers `(a, b) = ...`.
func (b *body) assignList(s *syntax.Simple, list *syntax.Tuple) {
	if s.Op != "=" {
		panic(b.errorf(b.at(list), "`%s` takes one target", s.Op).Hint("write `(a, b) = (a %[1]c x, b %[1]c y)`", s.Op[0]))
	}
	assign := &ir.Assign{Pos: b.pos(s)}
	if values, ok := syntax.Unparen(s.Right).(*syntax.Tuple); ok {
		b.pairUp(assign, list, values)
	} else {
		b.spread(assign, list, s.Right)
	}
	b.emit(assign)
}

func (b *body) pairUp(assign *ir.Assign, list, values *syntax.Tuple) {
	if len(list.Items) != len(values.Items) {
		panic(b.errorf(b.at(values), "there are %d targets, but %d values", len(list.Items), len(values.Items)))
	}
	targets := b.listTargets(list)
	for i, source := range b.all(values.Items) {
		b.store(assign, b.orDropped(targets[i], list.Items[i], source.typ()), source)
	}
}

// spread gives each target one field of a tuple.
func (b *body) spread(assign *ir.Assign, list *syntax.Tuple, node syntax.Expr) {
	targets := b.listTargets(list)
	tuple := b.expr(node)
	b.wantFields(tuple, len(targets))
	var t ir.Type
	for i, target := range targets {
		field := placeholder(tuple.at(), fieldType(tuple.typ(), i))
		target = b.orDropped(target, list.Items[i], field.typ())
		if !fits(field.typ(), target.typ()) {
			panic(b.errorf(target.at(), "this is %s, so it cannot take field %d of %s", describe(target.typ()), i, describe(tuple.typ())))
		}
		b.flow(tuple.kind, target)
		t.Fields += target.typ().Fields
		assign.Targets = append(assign.Targets, target.expr)
	}
	assign.Values = []ir.Expr{convert(tuple, t).expr}
}

// listTargets checks the left side of a list assignment. `_` gives a value without an expression.
func (b *body) listTargets(list *syntax.Tuple) []value {
	targets := make([]value, len(list.Items))
	for i, item := range list.Items {
		if name, ok := item.(*syntax.Name); ok && name.Name == "_" {
			continue
		}
		if targets[i] = b.target(item); targets[i].typ().IsArray() {
			panic(b.misuse(targets[i], "a list assigns scalars and tuples").Hint("give the array an assignment of its own"))
		}
	}
	return targets
}

// orDropped makes a temporary for `_` to store into.
func (b *body) orDropped(target value, node syntax.Expr, t ir.Type) value {
	if target.expr != nil {
		return target
	}
	if t.IsArray() {
		panic(b.errorf(b.at(node), "a list assigns scalars and tuples, but this stands for %s", describe(t)))
	}
	v := b.temporary(b.at(node), t, nil)
	v.Mutable = true
	b.emit(&ir.Let{Pos: b.pos(node), Vars: []*ir.Var{v}, Values: []ir.Expr{nil}})
	return b.read(v, v.At)
}

// target checks what is written to. A scalar that is assigned from another region is data.
func (b *body) target(node syntax.Expr) value {
	switch e := syntax.Unparen(node).(type) {
	case *syntax.Name:
		sym := b.assignable(e)
		target := b.use(sym, b.at(e))
		if sym.region != b.region {
			b.flow(b.always, target)
		}
		return target
	case *syntax.Index:
		return b.expr(e)
	case *syntax.Field:
		b.expr(e)
		panic(b.errorf(b.at(e), "a tuple is written whole").Hint("assign all its fields, as in `%[1]s = (x, %[1]s.1)`", b.quote(e.Tuple)))
	case *syntax.Call:
		if sym := b.resolve(e.Callee.Name, b.at(e.Callee)); sym.role != procRole {
			panic(b.notCallable(e, sym))
		}
	}
	panic(b.malformed(node, "this cannot be assigned to").Hint("a target is a variable, a cell, or part of an array"))
}

func (b *body) assignable(e *syntax.Name) *symbol {
	at := b.at(e)
	sym := b.lookup(e.Name, at)
	if sym == nil {
		err := b.undeclared(e.Name, at)
		if err.Help == "" {
			err.Hint("to declare it, write `var %s = ...`", e.Name)
		}
		panic(err)
	}
	if v := sym.variable; v != nil && (v.Mutable || v.Type.IsArray() || v.Type == unknown && sym.role <= argumentRole) {
		return sym
	}
	what, help := sym.immutability()
	err := b.errorf(at, "`%s` cannot be assigned, because it is %s", e.Name, what).Hint(help, e.Name)
	if sym.variable != nil {
		err.Also(sym.at, "declared here")
	}
	panic(err)
}

// immutability says what a symbol is, and what to do instead of assigning it.
func (sym *symbol) immutability() (what, helpFormat string) {
	const useCopy = "work on a copy: `var k = %s`"
	switch sym.role {
	case letRole:
		return "declared with `let`", "declare it with `var %s`"
	case paramRole:
		return "a param", useCopy
	case argumentRole:
		return "a parameter", useCopy
	case sizeRole:
		return "the size of a parameter", useCopy
	case indexRole:
		return "a loop index", useCopy + ", or use a `while`"
	case receivedRole:
		return "set by `recv`", useCopy
	}
	return "not a variable", "to declare one, write `var %s = ...`"
}
