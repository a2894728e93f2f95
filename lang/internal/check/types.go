package check

import (
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

func scalarType(name string) (ir.Type, bool) {
	switch name {
	case "int":
		return ir.Int, true
	case "float":
		return ir.Float, true
	case "bool":
		return ir.Bool, true
	}
	return ir.Type{}, false
}

func (b *body) limitType(node *syntax.Type) {
	b.limitDims(node, len(node.Dims))
	if len(node.Fields) > maxFields {
		panic(b.tooManyFields(node, len(node.Fields)))
	}
}

// typeOf checks the type in a declaration, but for its sizes.
func (b *body) typeOf(node *syntax.Type) ir.Type {
	b.limitType(node)
	bound := typeArgs{}
	for _, field := range node.Fields {
		if _, ok := scalarType(field.Name); ok {
			continue
		}
		sym := b.locals[field.Name]
		if sym == nil || sym.role != typeRole {
			panic(b.unknownType(field))
		}
		bound[field.Name] = sym.typ
	}
	t, ok := bound.spell(node)
	if !ok {
		panic(b.errorf(b.at(node), "a tuple holds only scalars, but a field of this one is a tuple"))
	}
	return t
}

func (b *body) unknownType(name *syntax.Ident) *diag.Error {
	err := b.errorf(b.at(name), "unknown type `%s`", name.Name)
	switch strings.ToLower(name.Name) {
	case "integer", "long", "char", "int32", "int64", "i32", "i64":
		return err.Hint("write `int`")
	case "double", "real", "number", "float64", "f64":
		return err.Hint("write `float`")
	case "boolean":
		return err.Hint("write `bool`")
	case "string", "str":
		return err.Hint("text is an array of ints, `int[n]`")
	}
	return err.Hint("the types are `int`, `float` and `bool`, tuples such as `(int, float)`, and arrays such as `int[n]`").
		Suggest(name.Name, []string{"int", "float", "bool"})
}

func (b *body) refuseStride(r *syntax.Range) {
	if r.By != nil {
		panic(b.errorf(b.at(r.By), "the indices of an array take no `by`"))
	}
}

// extent is the sizes of an array type: a start and an end for each dimension.
type extent struct {
	bounds []value
	open   []bool
}

func (b *body) extentOf(node *syntax.Type) (e extent) {
	for _, dim := range node.Dims {
		if r, ok := syntax.Unparen(dim).(*syntax.Range); ok {
			b.refuseStride(r)
			e.bounds = append(e.bounds, b.exprOf(r.From, ir.Int, "a first index"), b.exprOf(r.To, ir.Int, "a last index"))
			e.open = append(e.open, r.Open)
		} else {
			e.bounds = append(e.bounds, constant(b.at(dim), ir.Int, 0), b.exprOf(dim, ir.Int, "a size"))
			e.open = append(e.open, true)
		}
	}
	return e
}

// fixedStarts reports whether every first index is a constant, which dims may then repeat.
func (e extent) fixedStarts() bool {
	for pair := range slices.Chunk(e.bounds, 2) {
		if _, ok := pair[0].expr.(*ir.Const); !ok {
			return false
		}
	}
	return true
}

// dims turns each start and end into a start and a length.
func (u *unit) dims(e extent) (dims []ir.Dim) {
	for i, open := range e.open {
		low, length, extra := e.bounds[2*i], e.bounds[2*i+1], int64(1)
		if open {
			extra = 0
		}
		if c, ok := low.expr.(*ir.Const); ok && (c.Word == 0 || c.Word == 1) {
			extra -= c.Word
		} else {
			length = u.apply(length.at(), ir.Sub, ir.Int, length, low)
		}
		dims = append(dims, ir.Dim{Low: low.expr, Len: u.plus(length, extra).expr})
	}
	return dims
}
