package check

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

const maxDims = 4

func measure(at diag.Span, array ir.Expr, dim int) ir.Expr {
	return &ir.Measure{Typed: typed(at, ir.Int), Array: array, Dim: dim}
}

func firstIndex(at diag.Span, array ir.Expr, dim int) ir.Expr {
	return &ir.Measure{Typed: typed(at, ir.Int), Array: array, Dim: dim, Low: true}
}

func (b *body) index(e *syntax.Index) value {
	at, array := b.at(e), b.expr(e.Array)
	if t := array.typ(); t != unknown && len(e.Subscripts) > t.Dims {
		panic(b.overIndexed(e, array))
	}
	var subscripts []value
	for i, node := range e.Subscripts {
		if r, ok := syntax.Unparen(node).(*syntax.Range); ok {
			if i < len(e.Subscripts)-1 {
				panic(b.errorf(b.at(r), "a slice must be the last subscript").
					Hint("a slice holds whole rows; to gather a column, copy it with a `pardo`"))
			}
			return b.slice(at, b.pick(at, array, subscripts), r)
		}
		subscripts = append(subscripts, b.exprOf(node, ir.Int, "an index"))
	}
	return b.pick(at, array, subscripts)
}

func (b *body) overIndexed(e *syntax.Index, array value) *diag.Error {
	if dims := array.typ().Dims; dims > 0 {
		return b.errorf(b.at(e), "`%s` has %s, but is given %s", array.quote(), count(dims, "dimension"), count(len(e.Subscripts), "subscript"))
	}
	err := b.misuse(array, "only an array can be indexed")
	if array.typ() == ir.Bool {
		err.Help = ""
	}
	return err
}

// pick finds a row or a cell.
func (u *unit) pick(at diag.Span, array value, subscripts []value) value {
	t := array.typ()
	if t == unknown || len(subscripts) == 0 {
		return array
	}
	t.Dims -= len(subscripts)
	index := &ir.Index{Typed: typed(at, t), Array: array.expr, Subscripts: exprs(subscripts)}
	if row, ok := array.expr.(*ir.Index); ok { // M[i][j] is M[i, j]
		index.Array, index.Subscripts = row.Array, slices.Concat(row.Subscripts, index.Subscripts)
	}
	if !t.IsArray() {
		return value{index, u.always}
	}
	return value{index, u.either(array.kind, u.usesData(subscripts...))}
}

func (b *body) slice(at diag.Span, array value, r *syntax.Range) value {
	if r.By != nil {
		panic(b.errorf(b.at(r.By), "a slice takes no `by`").Hint("copy the cells that you want with a `pardo`"))
	}
	from := b.exprOf(r.From, ir.Int, "the start of a slice")
	to := b.exprOf(r.To, ir.Int, "the end of a slice")
	view := &ir.Slice{Typed: typed(at, array.typ()), Array: array.expr, From: from.expr, To: to.expr, Open: r.Open}
	return value{view, b.usesData(array, from, to)}
}

// literal lowers `[1, 2]` or a string.
func (b *body) literal(e syntax.Expr) value {
	at := b.at(e)
	var cells []value
	shape := b.gather(e, 1, &cells)
	if anyUnknown(cells...) {
		return placeholder(at, unknown)
	}
	t := b.cellType(cells)
	for i := range cells {
		cells[i] = convert(cells[i], t)
	}
	t.Dims = len(shape)
	declare := &ir.Declare{Pos: ir.Pos{At: at}, Var: b.temporary(at, t, nil)}
	for _, length := range shape {
		declare.Dims = append(declare.Dims, ir.Dim{Low: constant(at, ir.Int, 0).expr, Len: constant(at, ir.Int, length).expr})
	}
	b.emit(declare)
	b.literals[declare.Var] = declare
	return value{&ir.Literal{Typed: typed(at, t), Array: declare.Var, Cells: exprs(cells)}, b.usesData(cells...)}
}

// gather adds the cells of a literal to a list, and returns its shape, which is nil for one cell.
func (b *body) gather(node syntax.Expr, dim int, cells *[]value) []int64 {
	switch e := syntax.Unparen(node).(type) {
	case *syntax.String:
		b.limitDims(e, dim)
		before := len(*cells)
		for _, letter := range e.Value {
			*cells = append(*cells, constant(b.at(e), ir.Int, int64(letter)))
		}
		b.effort += len(*cells) - before
		return []int64{int64(len(*cells) - before)}
	case *syntax.Array:
		b.limitDims(e, dim)
		var row []int64
		for i, item := range e.Items {
			shape := b.gather(item, dim+1, cells)
			if i > 0 && !slices.Equal(shape, row) {
				panic(b.errorf(b.at(item), "the rows of an array must have one shape").
					Also(b.at(e.Items[0]), "the first has another").Hint("pad the short rows, for example with -1"))
			}
			row = shape
		}
		return append([]int64{int64(len(e.Items))}, row...)
	}
	*cells = append(*cells, b.expr(node))
	return nil
}

func (b *body) limitDims(node syntax.Node, dims int) {
	if dims > maxDims {
		panic(b.errorf(b.at(node), "an array has at most %d dimensions", maxDims))
	}
}

func (b *body) cellType(cells []value) ir.Type {
	if len(cells) == 0 {
		return ir.Int
	}
	t := cells[0].typ()
	for _, cell := range cells {
		joint, ok := unify(t, cell.typ())
		if cell.typ().IsArray() {
			panic(b.misuse(cell, "an array holds scalars or tuples").Hint("declare an array with one more dimension, and copy each row into it"))
		}
		if !ok {
			panic(b.errorf(cell.at(), "the cells of an array must have one type, but this is %s", describe(cell.typ())).
				Also(cells[0].at(), "this is %s", describe(cells[0].typ())))
		}
		t = joint
	}
	return t
}

// widen gives a literal the cells that its place needs, if it can. Other arrays have owners, who
// rely on their type.
func widen(v value, t ir.Type) {
	if literal, ok := v.expr.(*ir.Literal); ok && literal.T.Dims == t.Dims && fits(literal.T.Cell(), t.Cell()) {
		literal.T, literal.Array.Type = t, t
		for i, cell := range literal.Cells {
			literal.Cells[i] = convert(value{expr: cell}, t.Cell()).expr
		}
	}
}

// scratch notes that an array is only copied or printed, so that a literal takes no memory.
func (u *unit) scratch(array ir.Expr) {
	if !array.Type().IsArray() {
		return
	}
	switch e := array.(type) {
	case *ir.Literal:
		u.literals[e.Array].Scratch = true
	case *ir.Slice:
		u.scratch(e.Array)
	case *ir.Index:
		u.scratch(e.Array)
	case *ir.Cond:
		u.scratch(e.Then)
		u.scratch(e.Else)
	}
}
