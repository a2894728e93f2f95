package check

import (
	"math"

	"pram/lang/diag"
	"pram/lang/ir"
)

// Builtin documents a name that every program has.
type Builtin struct{ Name, Signature, Doc string }

// builtin is a function or, if its signature is just its name, a constant.
type builtin struct {
	Builtin
	least, most int // arguments
	op          ir.Op
	takes       string // the fields of every argument's type, unless callBuiltin knows better
	gives       string
	word        int64 // of a constant without op
}

const (
	infinityBits = 0x7ff0000000000000
	piBits       = 0x400921fb54442d18
)

var builtins = [...]builtin{
	{Builtin{"abs", "abs(x)", "x without its sign"}, 1, 1, ir.Abs, "", "", 0},
	{Builtin{"ceil", "ceil(x)", "x rounded up to an int"}, 1, 1, ir.Ceil, "f", "i", 0},
	{Builtin{"ceil_div", "ceil_div(a, b)", "a / b for ints, rounded up"}, 2, 2, ir.CeilDiv, "i", "i", 0},
	{Builtin{"compute", "compute(t)", "adds t to this node's clock (spmd only)"}, 1, 1, 0, "f", "", 0},
	{Builtin{"cos", "cos(x)", "the cosine of x radians"}, 1, 1, ir.Cos, "f", "f", 0},
	{Builtin{"exp", "exp(x)", "e to the power x"}, 1, 1, ir.Exp, "f", "f", 0},
	{Builtin{"false", "false", "the bool that does not hold"}, 0, 0, 0, "", "b", 0},
	{Builtin{"float", "float(x)", "x as a float; a bool gives 1.0 or 0.0"}, 1, 1, 0, "f", "f", 0},
	{Builtin{"floor", "floor(x)", "x rounded down to an int"}, 1, 1, ir.Floor, "f", "i", 0},
	{Builtin{"id", "id", "this node's number, from 0 (spmd only)"}, 0, 0, ir.NodeID, "", "i", 0},
	{Builtin{"inf", "inf", "the float infinity"}, 0, 0, 0, "", "f", infinityBits},
	{Builtin{"int", "int(x)", "x rounded towards zero; a bool gives 1 or 0"}, 1, 1, ir.Trunc, "f", "i", 0},
	{Builtin{"isqrt", "isqrt(n)", "the square root of an int, rounded down"}, 1, 1, ir.Isqrt, "i", "i", 0},
	{Builtin{"len", "len(A), len(M, d)", "the length of an array's first dimension, or of dimension d from 0"}, 1, 2, 0, "", "i", 0},
	{Builtin{"ln", "ln(x)", "the natural logarithm of x"}, 1, 1, ir.Ln, "f", "f", 0},
	{Builtin{"log2", "log2(n)", "the base-2 logarithm of an int, rounded up"}, 1, 1, ir.Log2, "i", "i", 0},
	{Builtin{"max", "max(a, b, ...)", "the largest of two or more numbers or tuples"}, 2, math.MaxInt, ir.Max, "", "", 0},
	{Builtin{"maxint", "maxint", "the largest int, 2^63 - 1"}, 0, 0, 0, "", "i", math.MaxInt64},
	{Builtin{"min", "min(a, b, ...)", "the smallest of two or more numbers or tuples"}, 2, math.MaxInt, ir.Min, "", "", 0},
	{Builtin{"minint", "minint", "the smallest int, -2^63"}, 0, 0, 0, "", "i", math.MinInt64},
	{Builtin{"nodes", "nodes", "how many nodes run each spmd block"}, 0, 0, ir.Nodes, "", "i", 0},
	{Builtin{"pi", "pi", "3.14159..."}, 0, 0, 0, "", "f", piBits},
	{Builtin{"popcount", "popcount(n)", "how many of an int's 64 bits are set"}, 1, 1, ir.Popcount, "i", "i", 0},
	{Builtin{"pow", "pow(a, b)", "a to the power b"}, 2, 2, ir.Pow, "", "", 0},
	{Builtin{"random", "random(lo, hi), random()", "an int in lo..hi, or a float from 0 to below 1"}, 0, 2, ir.RandomInt, "i", "i", 0},
	{Builtin{"share", "share(m)", "the pair (lo, hi) such that this node owns rows lo..<hi of m (spmd only)"}, 1, 1, ir.Share, "i", "ii", 0},
	{Builtin{"sin", "sin(x)", "the sine of x radians"}, 1, 1, ir.Sin, "f", "f", 0},
	{Builtin{"sqrt", "sqrt(x)", "the square root of x, as a float"}, 1, 1, ir.Sqrt, "f", "f", 0},
	{Builtin{"true", "true", "the bool that holds"}, 0, 0, 0, "", "b", 1},
}

// Builtins lists the built-in functions and constants, by name.
func Builtins() []Builtin {
	list := make([]Builtin, len(builtins))
	for i, entry := range builtins {
		list[i] = entry.Builtin
	}
	return list
}

func lookupBuiltin(name string) *symbol {
	for i := range builtins {
		if entry := &builtins[i]; entry.Name == name {
			sym := &symbol{name: name, role: procRole, function: function{name: name, builtin: entry}}
			if entry.Signature == name {
				sym.role = constantRole
			}
			return sym
		}
	}
	return nil
}

func (b *body) builtinConstant(c *builtin, at diag.Span) value {
	if c.op == 0 {
		return constant(at, ir.Type{Fields: c.gives}, c.word)
	}
	if c.op == ir.NodeID {
		b.needNode(use{"id", at})
	}
	return b.apply(at, c.op, ir.Int)
}

// callBuiltin returns a value without an expression for a built-in that gives none.
func (b *body) callBuiltin(f *builtin, at diag.Span, args []value) value {
	if len(args) < f.least || len(args) > f.most || f.Name == "random" && len(args) == 1 {
		err := b.errorf(at, "`%s` cannot take %s", f.Name, count(len(args), "argument"))
		panic(err.Hint("`%s`: %s", f.Signature, f.Doc))
	}
	gives := ir.Type{Fields: f.gives}
	switch f.Name {
	case "abs", "pow":
		return b.arithmetic(at, f.Name, f.op, args...)
	case "min", "max":
		if args = b.comparable(f.Name, f.op, args...); anyUnknown(args...) {
			return placeholder(at, unknown)
		}
		return b.fold(at, f.op, args)
	case "len":
		return b.length(at, args)
	case "int", "float":
		if args[0].typ() == ir.Bool {
			return b.cond(at, gives, args[0], convert(constant(at, ir.Int, 1), gives), constant(at, gives, 0))
		}
	}
	if gives == ir.Int && f.takes == "f" && args[0].typ() == ir.Int {
		return args[0] // already whole, and a float might lose its last digits
	}
	for i := range args {
		args[i] = b.want(args[i], ir.Type{Fields: f.takes}, "an argument of `"+f.Name+"`")
	}
	return b.callTyped(f, at, args)
}

// callTyped applies a built-in whose arguments have the type that its entry asks for.
func (b *body) callTyped(f *builtin, at diag.Span, args []value) value {
	switch f.Name {
	case "float":
		if anyUnknown(args...) {
			return placeholder(at, ir.Float)
		}
		return args[0]
	case "random":
		if len(args) == 0 {
			return value{b.apply(at, ir.RandomFloat, ir.Float).expr, b.always}
		}
		return value{b.apply(at, ir.RandomInt, ir.Int, args...).expr, b.always}
	case "compute":
		b.needNode(use{f.Name, at})
		b.emit(&ir.Compute{Pos: ir.Pos{At: at}, Amount: args[0].expr})
		return value{}
	case "share":
		b.needNode(use{f.Name, at})
	}
	return b.apply(at, f.op, ir.Type{Fields: f.gives}, args...)
}

// fold applies an associative operator in a balanced tree, which stays shallow however long the list.
func (u *unit) fold(at diag.Span, op ir.Op, args []value) value {
	if len(args) == 1 {
		return args[0]
	}
	half := (len(args) + 1) / 2
	return u.apply(at, op, args[0].typ(), u.fold(at, op, args[:half]), u.fold(at, op, args[half:]))
}

func (b *body) length(at diag.Span, args []value) value {
	if anyUnknown(args...) {
		return placeholder(at, ir.Int)
	}
	array, dim := args[0], int64(0)
	if !array.typ().IsArray() {
		panic(b.misuse(array, "`len` measures an array").Hint(""))
	}
	if len(args) == 2 {
		which, ok := b.want(args[1], ir.Int, "a dimension").expr.(*ir.Const)
		if !ok {
			panic(b.errorf(args[1].at(), "the dimension must be written as a number").
				Hint("`len(M, 0)` counts rows, and `len(M, 1)` columns"))
		}
		if dim = which.Word; dim < 0 || dim >= int64(array.typ().Dims) {
			panic(b.errorf(which.At, "%s has no dimension %d", describe(array.typ()), dim).Hint("dimensions count from 0"))
		}
	}
	return value{measure(at, array.expr, int(dim)), array.kind}
}
