package check

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

var operators = map[string]ir.Op{
	"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "/": ir.Div, "%": ir.Mod, "^": ir.Pow,
	"==": ir.Eq, "!=": ir.Ne, "<": ir.Lt, "<=": ir.Le, ">": ir.Gt, ">=": ir.Ge,
	"&": ir.And, "|": ir.Or, "xor": ir.Xor, "and": ir.And, "or": ir.Or, "<<": ir.Shl, ">>": ir.Shr,
}

func (b *body) unary(e *syntax.Unary) value {
	at := b.at(e)
	switch number := e.Operand.(type) {
	case *syntax.Int:
		if e.Op == "-" {
			return constant(at, ir.Int, -int64(number.Value)) // 2^63 wraps to minint, as it should
		}
	case *syntax.Float:
		if e.Op == "-" {
			return floatConstant(at, -number.Value)
		}
	}
	operand := b.expr(e.Operand)
	switch e.Op {
	case "not":
		return b.apply(at, ir.Not, ir.Bool, b.want(operand, ir.Bool, "the operand of `not`"))
	case "~":
		if operand.typ() == ir.Bool {
			panic(b.misuse(operand, "`~` flips the bits of an int").Hint("write `not`"))
		}
		return b.apply(at, ir.Complement, ir.Int, b.want(operand, ir.Int, "the operand of `~`"))
	}
	return b.arithmetic(at, "-", ir.Neg, operand)
}

func (b *body) binary(e *syntax.Binary) value {
	if e.Op == "and" || e.Op == "or" {
		return b.logical(e)
	}
	left := b.expr(e.Left)
	right := b.expr(e.Right)
	if e.Op == "^" {
		b.refuseXorHabit(e)
	}
	return b.operate(b.at(e), e.Op, left, right)
}

// refuseXorHabit refuses a power that a C programmer would write for an exclusive or.
func (b *body) refuseXorHabit(e *syntax.Binary) {
	one, isInt := syntax.Unparen(e.Right).(*syntax.Int)
	if isLiteral(e.Left) || isLiteral(e.Right) && (!isInt || one.Value != 1) {
		return
	}
	panic(b.errorf(b.at(e), "`^` is a power here, but an exclusive or in C").
		Note("it needs a number as its base, as in `2^h`, or one other than 1 as its exponent, as in `n^2`").
		Hint("write `pow(%[1]s, %[2]s)` for the power, or `%[1]s xor %[2]s` for the bits", b.quote(e.Left), b.quote(e.Right)))
}

func isLiteral(node syntax.Expr) bool {
	switch e := syntax.Unparen(node).(type) {
	case *syntax.Int, *syntax.Float:
		return true
	case *syntax.Unary:
		return e.Op == "-" && isLiteral(e.Operand)
	}
	return false
}

// operate applies a binary operator to both its operands.
func (b *body) operate(at diag.Span, symbol string, left, right value) value {
	op, t := operators[symbol], ir.Int
	switch op {
	case ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.Gt, ir.Ge:
		return b.apply(at, op, ir.Bool, b.comparable(symbol, op, left, right)...)
	case ir.And, ir.Or, ir.Xor:
		if symbol == "and" || symbol == "or" {
			t = ir.Bool
		} else if left.typ() == ir.Bool {
			panic(b.misuse(left, "`%s` works on the bits of ints", symbol).Hint("bools have `and`, `or` and `!=`"))
		}
	case ir.Shl, ir.Shr:
	default:
		return b.arithmetic(at, symbol, op, left, right)
	}
	what := "an operand of `" + symbol + "`"
	return b.apply(at, op, t, b.want(left, t, what), b.want(right, t, what))
}

// arithmetic applies an operator to ints or, if any operand is one, to floats.
func (b *body) arithmetic(at diag.Span, name string, op ir.Op, args ...value) value {
	t := ir.Int
	for _, arg := range args {
		if !isNumber(arg.typ()) && arg.typ() != unknown {
			panic(b.misuse(arg, "`%s` works on numbers", name))
		}
		t, _ = unify(t, arg.typ())
	}
	if t == ir.Int && anyUnknown(args...) {
		return placeholder(at, unknown)
	}
	for i := range args {
		args[i] = convert(args[i], t)
	}
	return b.apply(at, op, t, args...)
}

// comparable gives values one type, which op can compare.
func (b *body) comparable(name string, op ir.Op, args ...value) []value {
	t := unknown
	for _, arg := range args {
		joint, ok := unify(t, arg.typ())
		switch {
		case arg.typ().IsArray():
			panic(b.misuse(arg, "`%s` compares scalars or tuples", name))
		case !ok:
			panic(b.errorf(arg.at(), "`%s` cannot compare %s with %s", name, describe(t), describe(arg.typ())).
				Labelled("this is %s", describe(arg.typ())).Also(args[0].at(), "this is %s", describe(args[0].typ())))
		case joint == ir.Bool && op != ir.Eq && op != ir.Ne:
			panic(b.misuse(arg, "`%s` orders numbers or tuples", name))
		}
		t = joint
	}
	for i := range args {
		args[i] = convert(args[i], t)
	}
	return args
}
