package lower

import (
	"math"
	"slices"

	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/ir"
)

// This file builds expressions of the checked program, and asks questions about them.

func typed(at diag.Span, t ir.Type) ir.Typed {
	return ir.Typed{Pos: ir.Pos{At: at}, T: check.Stored(t)}
}

func constant(at diag.Span, t ir.Type, word int64) ir.Expr {
	return &ir.Const{Typed: typed(at, t), Word: word}
}

func integer(at diag.Span, n int64) ir.Expr { return constant(at, ir.Int, n) }

func float(at diag.Span, x float64) ir.Expr {
	return constant(at, ir.Float, int64(math.Float64bits(x)))
}

// constantOf returns the word of a constant.
func constantOf(e ir.Expr) (int64, bool) {
	if c, ok := e.(*ir.Const); ok {
		return c.Word, true
	}
	return 0, false
}

func isConstant(e ir.Expr, word int64) bool {
	c, ok := constantOf(e)
	return ok && c == word
}

func apply(at diag.Span, op ir.Op, t ir.Type, args ...ir.Expr) ir.Expr {
	return &ir.Apply{Typed: typed(at, t), Op: op, Args: args}
}

func cond(at diag.Span, t ir.Type, test, yes, no ir.Expr) ir.Expr {
	return &ir.Cond{Typed: typed(at, t), If: test, Then: yes, Else: no}
}

// compute applies an operator to two ints.
func compute(a ir.Expr, op ir.Op, b ir.Expr) ir.Expr { return apply(a.Span(), op, ir.Int, a, b) }

func plus(e ir.Expr, offset int64) ir.Expr {
	if offset == 0 {
		return e
	}
	return compute(e, ir.Add, integer(e.Span(), offset))
}

func minus(a, b ir.Expr) ir.Expr {
	if isConstant(b, 0) {
		return a
	}
	return compute(a, ir.Sub, b)
}

// convert turns ints into floats where a type says so. The zero type asks for no change.
func convert(e ir.Expr, to ir.Type) ir.Expr {
	if to.Fields == "" || to.Fields == e.Type().Fields || e.Type().IsArray() {
		return e
	}
	if n, ok := constantOf(e); ok {
		return float(e.Span(), float64(n))
	}
	return &ir.Convert{Typed: typed(e.Span(), to), Value: e}
}

func length(at diag.Span, array ir.Expr, dim int) ir.Expr {
	return &ir.Measure{Typed: typed(at, ir.Int), Array: array, Dim: dim}
}

func firstIndex(at diag.Span, array ir.Expr, dim int) ir.Expr {
	return &ir.Measure{Typed: typed(at, ir.Int), Array: array, Dim: dim, Low: true}
}

// shapeOf is the dimensions of an array.
func shapeOf(at diag.Span, array ir.Expr) (dims []ir.Dim) {
	for dim := range array.Type().Dims {
		dims = append(dims, ir.Dim{Low: firstIndex(at, array, dim), Len: length(at, array, dim)})
	}
	return dims
}

func flatten(array ir.Expr) ir.Expr {
	if _, isFlat := array.(*ir.Flatten); isFlat {
		return array
	}
	t := array.Type()
	t.Dims = 1
	return &ir.Flatten{Typed: typed(array.Span(), t), Array: array}
}

// pick takes away some dimensions of an array, from one on, and leaves a view or a cell.
func pick(at diag.Span, array ir.Expr, dim int, subscripts ...ir.Expr) ir.Expr {
	if len(subscripts) == 0 {
		return array
	}
	t := array.Type()
	t.Dims -= len(subscripts)
	index := &ir.Index{Typed: typed(at, t), Array: array, Subscripts: subscripts, Dim: dim}
	if row, ok := array.(*ir.Index); ok && row.Dim == dim { // M[i][j] is M[i, j]
		index.Array, index.Subscripts = row.Array, slices.Concat(row.Subscripts, subscripts)
	}
	return index
}

// fieldOf picks a part of a tuple.
func fieldOf(at diag.Span, tuple ir.Expr, part ir.Member) ir.Expr {
	if outer, ok := tuple.(*ir.Field); ok { // of a record inside a record
		tuple, part.Offset = outer.Tuple, outer.Index+part.Offset
	}
	return &ir.Field{Typed: typed(at, part.Type), Tuple: tuple, Index: part.Offset}
}

// holds reports whether any node of some expressions passes a test.
func holds(test func(ir.Node) bool, exprs ...ir.Expr) (found bool) {
	for _, e := range exprs {
		ir.Inspect(e, func(node ir.Node) bool {
			found = found || test(node)
			return !found
		})
	}
	return found
}

// usesData reports whether any of some expressions reads a cell or a variable that is data, or draws
// a number. For an array, that is whether finding it does.
func usesData(exprs ...ir.Expr) bool {
	return holds(func(node ir.Node) bool {
		name, isName := node.(*ir.Name)
		return isName && name.Var.Data || ir.IsReference(node) || ir.IsDraw(node)
	}, exprs...)
}
