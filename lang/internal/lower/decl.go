package lower

import (
	"slices"
	"strings"

	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

func (b *body) decl(s *syntax.Decl) {
	pos, name := b.pos(s), s.Names[0]
	var x *check.Operand
	if s.Value != nil { // in a browser, Go 1.26 crashes if it looks for a nil interface in a large map
		x = b.in.Exprs[s.Value]
	}
	switch {
	case s.MarksOutput(), b.in.Objects[name].Func != nil:
	case s.Keyword == "param":
		value := b.value(s.Value)
		b.emit(&ir.Param{Pos: pos, Var: b.declare(name), Default: value})
	case s.Keyword == "input":
		b.input(s)
	case s.Arms != nil:
		b.parallelResults(s)
	case s.Type.IsArray():
		b.declareArray(s)
	case s.Value == nil:
		b.emit(let(pos, b.declare(name), nil, false))
	case x.Form == check.Several:
		b.declareSeveral(s)
	case len(s.Names) > 1:
		b.unpack(pos, s.Names, b.value(s.Value))
	case x.Form.IsNew() || x.Type.IsArray() && s.Keyword != "let":
		b.make(pos, b.declare(name), s.Value)
	default:
		value := b.named(s.Value, name)
		b.emit(let(pos, b.declare(name), value, true))
	}
}

// unpack declares a name for each part of a tuple, in one step.
func (b *body) unpack(pos ir.Pos, names []*syntax.Ident, tuple ir.Expr) {
	vars := make([]*ir.Var, len(names))
	for i, name := range names {
		if name.Name != "_" {
			vars[i] = b.declare(name)
		}
	}
	if len(names) == len(tuple.Type().Fields) {
		b.emit(&ir.Unpack{Pos: pos, Vars: vars, Value: tuple})
		return
	}
	whole, parts := b.temporary(tuple.Span(), tuple.Type(), usesData(tuple)), &ir.Let{Pos: pos} // a record of records
	offset := 0
	for i, name := range names {
		part := ir.Member{Type: b.in.Objects[name].Type, Offset: offset}
		if offset += len(part.Type.Fields); vars[i] != nil {
			parts.Vars, parts.Values = append(parts.Vars, vars[i]), append(parts.Values, fieldOf(b.at(name), b.read(whole, whole.At), part))
		}
	}
	b.emit(let(pos, whole, tuple, true), parts)
}

// declareSeveral names several values in one step.
func (b *body) declareSeveral(s *syntax.Decl) {
	all := &ir.Let{Pos: b.pos(s), Values: b.several(s.Value), Step: true}
	for i, name := range s.Names {
		if all.Vars = append(all.Vars, b.declare(name)); s.Keyword != "let" && all.Vars[i].Type.IsArray() {
			all.Vars[i] = b.temporary(all.Values[i].Span(), all.Vars[i].Type, false)
		}
	}
	b.emit(all)
	for i, name := range s.Names {
		if v := all.Vars[i]; v != b.variable(b.in.Objects[name]) {
			b.adopt(s, name, b.read(v, v.At), b.in.Exprs[s.Value].Items[i].Form.IsNew())
		}
	}
}

// adopt gives one name of a pattern its array: the same cells for `let`, or if nothing else has
// them, and otherwise a copy.
func (b *body) adopt(s *syntax.Decl, name *syntax.Ident, array ir.Expr, isNew bool) {
	if v := b.variable(b.in.Objects[name]); s.Keyword == "let" || isNew || name.Name == "_" {
		b.emit(let(b.pos(s), v, array, false))
	} else {
		f := b.newFinder(b.pos(s))
		b.fillNew(f, v, b.copyOf(f, array, ir.Type{}))
	}
}

// declareArray lowers a declaration with an array type: it is declared, and then assigned.
func (b *body) declareArray(s *syntax.Decl) {
	pos, name := b.pos(s), s.Names[0]
	declare := &ir.Declare{Pos: pos, Var: b.declare(name)}
	bounds := b.boundsOf(s.Type)
	declare.Data = usesData(bounds...)
	if fixedStarts(bounds) {
		declare.Step = declare.Data
	} else { // a first index is used twice
		f := b.newFinder(pos)
		for i, bound := range bounds {
			bounds[i] = b.read(f.hold(bound), bound.Span())
		}
		f.emit()
	}
	declare.Dims = b.dims(s.Type, bounds)
	b.emit(declare)
	if s.Value != nil {
		b.assignArray(pos, b.read(declare.Var, b.at(name)), 0, s.Value)
	}
}

// boundsOf lowers the sizes of an array type: a start and an end for each dimension.
func (b *body) boundsOf(t *syntax.Type) (bounds []ir.Expr) {
	for _, dim := range t.Dims {
		if r, ok := syntax.Unparen(dim).(*syntax.Range); ok {
			bounds = append(bounds, b.value(r.From), b.value(r.To))
		} else {
			bounds = append(bounds, integer(b.at(dim), 0), b.value(dim))
		}
	}
	return bounds
}

func fixedStarts(bounds []ir.Expr) bool {
	for pair := range slices.Chunk(bounds, 2) {
		if _, ok := constantOf(pair[0]); !ok {
			return false
		}
	}
	return true
}

// dims turns each start and end into a start and a length.
func (b *body) dims(t *syntax.Type, bounds []ir.Expr) (dims []ir.Dim) {
	for i, dim := range t.Dims {
		low, cells, extra := bounds[2*i], bounds[2*i+1], int64(0)
		if r, ok := syntax.Unparen(dim).(*syntax.Range); ok && !r.Open {
			extra = 1
		}
		if isConstant(low, 1) {
			extra--
		} else {
			cells = minus(cells, low)
		}
		dims = append(dims, ir.Dim{Low: low, Len: plus(cells, extra)})
	}
	switch at := b.at(t); {
	case t.Rest:
		return append(dims, b.rest(b.variable(b.in.Rest.Array), t)...)
	case len(t.Unsized) > 0:
		return []ir.Dim{{Low: integer(at, 0), Len: integer(at, 0)}}
	}
	return dims
}

func (b *body) input(s *syntax.Decl) {
	in := b.in.Inputs[s]
	in.Pos, in.Dims = b.pos(s), b.dims(s.Type, b.boundsOf(s.Type))
	if s.Value != nil {
		in.Calls = b.capture(func() { in.Default = b.scratch(b.value(s.Value)) })
	}
	b.program.Inputs = append(b.program.Inputs, in)
	b.emit(in)
}

func (b *body) assignment(s *syntax.Simple) {
	assign := &ir.Assign{Pos: b.pos(s), Op: check.Operators[strings.TrimSuffix(s.Op, "=")]}
	if list, ok := syntax.Unparen(s.Left).(*syntax.Tuple); ok {
		b.assignList(assign, list, s.Right)
		return
	}
	target := b.value(s.Left)
	if target.Type().IsArray() {
		b.assignArray(assign.Pos, target, assign.Op, s.Right)
		return
	}
	assign.Targets, assign.Values = []ir.Expr{target}, []ir.Expr{b.value(s.Right)}
	b.emit(assign)
}

// assignList lowers `(a, b) = ...`. Each `_` stores into a temporary.
func (b *body) assignList(assign *ir.Assign, list *syntax.Tuple, right syntax.Expr) {
	assign.Targets = make([]ir.Expr, len(list.Items))
	for i, item := range list.Items {
		if !check.IsBlank(item) {
			assign.Targets[i] = b.value(item)
		}
	}
	values, isList := syntax.Unparen(right).(*syntax.Tuple)
	if isList {
		assign.Values = b.values(values.Items)
	} else {
		assign.Values = []ir.Expr{b.value(right)}
	}
	for i, item := range list.Items {
		if assign.Targets[i] == nil {
			dropped := b.temporary(b.at(item), b.in.Exprs[item].Type, usesData(assign.Values[min(i, len(assign.Values)-1)]))
			dropped.Mutable = true
			b.emit(let(b.pos(item), dropped, nil, false))
			assign.Targets[i] = b.read(dropped, dropped.At)
		}
	}
	b.emit(assign)
}
