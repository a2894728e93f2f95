package check

import (
	"fmt"
	"math"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// unknown is the type of what cannot be worked out yet: the result of a recursive call, or a
// parameter of a proc that nothing calls. It passes every check, and code that holds it never runs.
var unknown = ir.Type{Fields: "?"}

// value is a checked expression.
type value struct {
	expr ir.Expr
	kind *fact // that it uses data; for an array, that finding it does
}

func (v value) typ() ir.Type  { return v.expr.Type() }
func (v value) at() diag.Span { return v.expr.Span() }
func (v value) quote() string { return syntax.Quote(v.at()) }

func typed(at diag.Span, t ir.Type) ir.Typed { return ir.Typed{Pos: ir.Pos{At: at}, T: t} }

func constant(at diag.Span, t ir.Type, word int64) value {
	return value{expr: &ir.Const{Typed: typed(at, t), Word: word}}
}

func floatConstant(at diag.Span, x float64) value {
	return constant(at, ir.Float, int64(math.Float64bits(x)))
}

// placeholder stands for a value of which only the type matters.
func placeholder(at diag.Span, t ir.Type) value { return constant(at, t, 0) }

func anyUnknown(values ...value) bool {
	for _, v := range values {
		if v.typ() == unknown {
			return true
		}
	}
	return false
}

func exprs(values []value) []ir.Expr {
	list := make([]ir.Expr, len(values))
	for i, v := range values {
		list[i] = v.expr
	}
	return list
}

// usesData is the fact that any of the values does.
func (u *unit) usesData(values ...value) (kind *fact) {
	for _, v := range values {
		kind = u.either(kind, v.kind)
	}
	return kind
}

// read is the value of a variable of this region.
func (u *unit) read(v *ir.Var, at diag.Span) value {
	name := &ir.Name{Typed: typed(at, v.Type), Var: v}
	if v.Type.IsArray() {
		return value{expr: name}
	}
	return value{name, u.kind(v)}
}

func (u *unit) apply(at diag.Span, op ir.Op, t ir.Type, args ...value) value {
	return value{&ir.Apply{Typed: typed(at, t), Op: op, Args: exprs(args)}, u.usesData(args...)}
}

func isNumber(t ir.Type) bool { return t == ir.Int || t == ir.Float }

// unify returns the type that values of two types can both become.
func unify(a, b ir.Type) (ir.Type, bool) {
	switch {
	case a == b || b == unknown:
		return a, true
	case a == unknown:
		return b, true
	case a.IsArray() || b.IsArray() || len(a.Fields) != len(b.Fields):
		return a, false
	}
	fields := []byte(a.Fields)
	for i := range fields {
		if a.Kind(i) != b.Kind(i) {
			if a.Kind(i) == ir.BoolKind || b.Kind(i) == ir.BoolKind {
				return a, false
			}
			fields[i] = byte(ir.FloatKind)
		}
	}
	return ir.Type{Fields: string(fields)}, true
}

// fits reports whether one type can be stored where another is wanted.
func fits(have, want ir.Type) bool {
	joint, ok := unify(have, want)
	return ok && (joint == want || want == unknown)
}

// convert turns ints into floats where the type, which must fit, says so.
func convert(v value, to ir.Type) value {
	if v.typ() == to || v.typ() == unknown || to == unknown {
		return v
	}
	if c, ok := v.expr.(*ir.Const); ok && c.T == ir.Int {
		return floatConstant(c.At, float64(c.Word))
	}
	return value{&ir.Convert{Typed: typed(v.at(), to), Value: v.expr}, v.kind}
}

// want converts a value to the type that its place needs. What names the place.
func (b *body) want(v value, t ir.Type, what string) value {
	if !fits(v.typ(), t) {
		panic(b.mismatch(v, t, what))
	}
	return convert(v, t)
}

func (b *body) mismatch(v value, want ir.Type, what string) *diag.Error {
	err := b.misuse(v, "%s must be %s", what, describe(want))
	switch have := v.typ(); {
	case have == ir.Float && want == ir.Int:
		err.Hint("a float never becomes an int by itself: round it with `floor(%s)`, `ceil` or `int`", v.quote())
	case isNumber(have) && want == ir.Bool:
		err.Hint("compare it with something, as in `%s != 0`", v.quote())
	case want.IsArray() || want.IsTuple() && !have.IsArray():
		err.Help = ""
	}
	return err
}

// misuse is an error at a value of the wrong type, which the message goes on to name.
func (b *body) misuse(v value, format string, args ...any) *diag.Error {
	err := b.errorf(v.at(), "%s, but this is %s", fmt.Sprintf(format, args...), describe(v.typ()))
	switch t := v.typ(); {
	case t == ir.Bool:
		err.Hint("a bool is not a number; `int(%s)` gives 1 or 0", v.quote())
	case t.IsArray():
		err.Hint("pick one cell, as in `%s[%s]`; a `pardo` can visit them all", v.quote(), "i, j, k, l"[:3*t.Dims-2])
	case t.IsTuple():
		err.Hint("pick one field, as in `%s.0`", v.quote())
	}
	return err
}

// describe names a type in a sentence.
func describe(t ir.Type) string {
	switch {
	case t.Dims > 1:
		return fmt.Sprintf("a %d-dimensional array of %s", t.Dims, t.Cell())
	case t.IsArray():
		return "an array of " + t.Cell().String()
	case t.IsTuple():
		return "a tuple " + t.String()
	case t == ir.Int:
		return "an int"
	}
	return "a " + t.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
