package check

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

func (b *body) decl(s *syntax.Decl) {
	b.checkForm(s)
	switch s.Keyword {
	case "param":
		b.param(s)
	case "input":
		b.input(s)
	case "output":
		b.output(s)
	case "let":
		b.variables(s, letRole)
	default:
		b.variables(s, varRole)
	}
}

// checkForm refuses a declaration that lacks a part that its keyword needs, or has one too many.
func (b *body) checkForm(s *syntax.Decl) {
	name, isArray := s.Names[0].Name, s.Type != nil && len(s.Type.Dims) > 0
	local := s.Keyword == "let" || s.Keyword == "var"
	if !local {
		b.topOnly(s, s.Keyword)
	}
	switch {
	case !local && slices.ContainsFunc(s.Names, func(id *syntax.Ident) bool { return id.Name == "_" }):
		panic(b.malformed(s, "`%s` needs a name, not `_`", s.Keyword))
	case len(s.Names) > 1 && (s.Keyword == "param" || s.Keyword == "input"):
		panic(b.malformed(s, "`%s` declares one name at a time", s.Keyword))
	case len(s.Names) > 1 && (s.Value == nil || isArray):
		panic(b.malformed(s, "a pattern needs a tuple as its value").Hint("write `%s (a, b) = (0, 0)`", s.Keyword))
	case s.Keyword == "input" && s.Type == nil:
		panic(b.malformed(s, "an input needs a type").Hint("write `input %[1]s: int` or `input %[1]s: int[n]`; a default may follow", name))
	case s.Keyword == "param" && s.Value == nil:
		panic(b.malformed(s, "a param needs a default").Hint("write `param %s = 16`", name))
	case s.Keyword == "let" && s.Value == nil:
		panic(b.malformed(s, "`let` needs a value").Hint("write `let %s = ...`, or declare it with `var` and a type", name))
	case s.Keyword == "var" && s.Value == nil && s.Type == nil:
		panic(b.malformed(s, "`var` needs a type or a value").Hint("write `var %[1]s: int` or `var %[1]s = 0`", name))
	case s.Keyword == "let" && isArray:
		panic(b.malformed(s.Type, "`let` names an array that exists, so it takes no size").Hint("write `var` for a new array, or leave the type out"))
	}
}

func (b *body) topOnly(s syntax.Stmt, keyword string) {
	if !b.atTop() {
		at := b.at(s)
		at.To = at.From + len(keyword)
		panic(diag.Errorf(diag.Check, at, "`%s` may stand only at the top level", keyword).Hint("move it out of the braces"))
	}
}

// variables lowers `let`, `var`, or an `output` that declares.
func (b *body) variables(s *syntax.Decl, r role) []*ir.Var {
	pos, name := b.pos(s), s.Names[0]
	if s.Type != nil && len(s.Type.Dims) > 0 {
		return []*ir.Var{b.array(s)}
	}
	if s.Value == nil {
		v := b.declare(name.Name, b.at(name), r, b.typeOf(s.Type), nil)
		b.emit(&ir.Let{Pos: pos, Vars: []*ir.Var{v}, Values: []ir.Expr{nil}})
		return []*ir.Var{v}
	}
	init := b.initial(s)
	switch {
	case len(s.Names) > 1:
		return b.unpack(s, r, init)
	case r == varRole && init.typ().IsArray():
		return []*ir.Var{b.declareCopy(pos, name.Name, b.at(name), init)}
	}
	v := b.declare(name.Name, b.at(name), r, init.typ(), init.kind)
	if literal, ok := init.expr.(*ir.Literal); ok {
		literal.Array.Name = v.Name // for messages about its cells
	}
	b.emit(&ir.Let{Pos: pos, Vars: []*ir.Var{v}, Values: []ir.Expr{init.expr}, Step: true})
	return []*ir.Var{v}
}

// initial is the value of a declaration, in the declared type if there is one.
func (b *body) initial(s *syntax.Decl) value {
	if s.Type == nil {
		return b.expr(s.Value)
	}
	t := b.typeOf(s.Type)
	init := b.exprOf(s.Value, t, "the value of `"+s.Names[0].Name+"`")
	if init.typ() != t {
		return placeholder(init.at(), t)
	}
	return init
}

func (b *body) unpack(s *syntax.Decl, r role, tuple value) []*ir.Var {
	b.wantFields(tuple, len(s.Names))
	unpack := &ir.Unpack{Pos: b.pos(s), Value: tuple.expr, Vars: make([]*ir.Var, len(s.Names))}
	for i, name := range s.Names {
		if name.Name != "_" {
			unpack.Vars[i] = b.declare(name.Name, b.at(name), r, fieldType(tuple.typ(), i), tuple.kind)
		}
	}
	b.emit(unpack)
	return unpack.Vars
}

func (b *body) wantFields(tuple value, fields int) {
	if t := tuple.typ(); t != unknown && (!t.IsTuple() || len(t.Fields) != fields) {
		panic(b.errorf(tuple.at(), "the left side needs a tuple of %d fields, but this is %s", fields, describe(t)))
	}
}

// array lowers a declaration with an array type: it is declared, and then assigned.
func (b *body) array(s *syntax.Decl) *ir.Var {
	pos, name := b.pos(s), s.Names[0]
	t, sizes := b.typeOf(s.Type), b.extentOf(s.Type)
	declare, kind := &ir.Declare{Pos: pos}, b.usesData(sizes.bounds...)
	kind.sets(&declare.Data)
	if sizes.fixedStarts() {
		kind.sets(&declare.Step)
	} else {
		sizes.bounds = b.hold(pos, sizes.bounds...)
	}
	declare.Dims = b.dims(sizes)
	b.emit(declare)
	var init value
	if s.Value != nil {
		init = b.expr(s.Value) // while the name still means what it did
	}
	declare.Var = b.declare(name.Name, b.at(name), varRole, t, nil)
	if s.Value != nil && t != unknown {
		b.assignArray(pos, b.read(declare.Var, b.at(name)), init)
	}
	return declare.Var
}

func (b *body) output(s *syntax.Decl) {
	if s.Type != nil || s.Value != nil {
		b.report(b.variables(s, varRole)...)
		return
	}
	name, at := s.Names[0].Name, b.at(s.Names[0])
	sym := b.lookup(name, at)
	if _, later := b.module.variables[name]; sym == nil && later {
		panic(b.undeclared(name, at))
	}
	if sym == nil || sym.variable == nil {
		panic(b.errorf(at, "there is no variable `%s` to report", name).
			Hint("to declare one, write `output %[1]s: int` or `output %[1]s = ...`", name).Suggest(name, b.module.visible()))
	}
	b.report(sym.variable)
}

func (u *unit) report(outputs ...*ir.Var) {
	for _, v := range outputs {
		if !u.listed[v] {
			u.listed[v] = true
			u.program.Outputs = append(u.program.Outputs, v)
		}
	}
}
