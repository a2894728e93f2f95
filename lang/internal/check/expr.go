package check

import (
	"fmt"
	"math"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

const maxFields = 8

// expr checks an expression, and emits the calls inside it.
func (b *body) expr(node syntax.Expr) value {
	b.enter(node)
	defer b.leave()
	switch e := node.(type) {
	case *syntax.Name:
		return b.name(e)
	case *syntax.Int:
		return b.integer(e)
	case *syntax.Float:
		return floatConstant(b.at(e), e.Value)
	case *syntax.Paren:
		return b.expr(e.Inner)
	case *syntax.Unary:
		return b.unary(e)
	case *syntax.Binary:
		return b.binary(e)
	case *syntax.Cond:
		return b.conditional(e)
	case *syntax.Call:
		return b.callForValue(e)
	case *syntax.Index:
		return b.index(e)
	case *syntax.Field:
		return b.field(e)
	case *syntax.Tuple:
		return b.tuple(e)
	case *syntax.Array, *syntax.String:
		return b.literal(e)
	}
	panic(b.malformed(node, "a range is not a value").
		Hint("it stands in `for i in 1..n`, in `pardo i in 1..n` or in a slice, `A[1..n]`"))
}

func (b *body) all(nodes []syntax.Expr) []value {
	values := make([]value, len(nodes))
	for i, node := range nodes {
		values[i] = b.expr(node)
	}
	return values
}

func (b *body) exprOf(node syntax.Expr, t ir.Type, what string) value {
	return b.want(b.expr(node), t, what)
}

func (b *body) integer(e *syntax.Int) value {
	if e.Value > math.MaxInt64 {
		panic(syntax.TooLarge(b.at(e)))
	}
	return constant(b.at(e), ir.Int, int64(e.Value))
}

func (b *body) name(e *syntax.Name) value {
	at := b.at(e)
	switch sym := b.resolve(e.Name, at); sym.role {
	case typeRole:
		panic(b.errorf(at, "`%s` is a type, not a value", e.Name).Hint("`var zero: %s` declares a value of that type", e.Name))
	case procRole:
		panic(b.errorf(at, "`%s` is %s, not a value", e.Name, sym.function.describe()).
			Hint("call it, as in `%s(...)`, or pass it as an argument to a proc", e.Name))
	case constantRole:
		return b.builtinConstant(sym.function.builtin, at)
	default:
		return b.use(sym, at)
	}
}

// use reads a variable. Data that is used from another region must live in a cell.
func (b *body) use(sym *symbol, at diag.Span) value {
	v := sym.variable
	read := b.read(v, at)
	if sym.region != b.region {
		read.expr.(*ir.Name).Outer = true
		if !v.Shared {
			read.kind.when(func() { b.raise(v, &v.Shared) })
		}
	}
	return read
}

func (b *body) tuple(e *syntax.Tuple) value {
	if len(e.Items) > maxFields {
		panic(b.tooManyFields(e, len(e.Items)))
	}
	fields := b.all(e.Items)
	if anyUnknown(fields...) {
		return placeholder(b.at(e), unknown)
	}
	var t ir.Type
	for _, field := range fields {
		if field.typ().IsArray() || field.typ().IsTuple() {
			panic(b.misuse(field, "a tuple holds only scalars"))
		}
		t.Fields += field.typ().Fields
	}
	return value{&ir.Tuple{Typed: typed(b.at(e), t), Fields: exprs(fields)}, b.usesData(fields...)}
}

func (b *body) tooManyFields(node syntax.Node, fields int) *diag.Error {
	return b.errorf(b.at(node), "a tuple has at most %d fields, but this one has %d", maxFields, fields).Hint("use an array")
}

func (b *body) field(e *syntax.Field) value {
	tuple := b.expr(e.Tuple)
	t := tuple.typ()
	switch {
	case t == unknown:
		return placeholder(b.at(e), unknown)
	case !t.IsTuple():
		panic(b.misuse(tuple, "only a tuple has fields"))
	case e.Index >= uint64(len(t.Fields)):
		panic(b.errorf(b.at(e), "%s has no field %d", describe(t), e.Index).
			Hint("its fields run from `.0` to `.%d`", len(t.Fields)-1))
	}
	return value{&ir.Field{Typed: typed(b.at(e), fieldType(t, int(e.Index))), Tuple: tuple.expr, Index: int(e.Index)}, tuple.kind}
}

func fieldType(t ir.Type, index int) ir.Type {
	if t == unknown {
		return unknown
	}
	return ir.Type{Fields: t.Fields[index : index+1]}
}

func (b *body) conditional(e *syntax.Cond) value {
	return b.choose(b.at(e), b.exprOf(e.If, ir.Bool, "a condition"),
		func() value { return b.expr(e.Then) },
		func() value { return b.expr(e.Else) })
}

// logical lowers `and` and `or`.
func (b *body) logical(e *syntax.Binary) value {
	what := fmt.Sprintf("an operand of `%s`", e.Op)
	left := b.exprOf(e.Left, ir.Bool, what)
	right := func() value { return b.exprOf(e.Right, ir.Bool, what) }
	if e.Op == "and" {
		return b.choose(b.at(e), left, right, func() value { return constant(b.at(e), ir.Bool, 0) })
	}
	return b.choose(b.at(e), left, func() value { return constant(b.at(e), ir.Bool, 1) }, right)
}

// choose evaluates one of two arms. If either holds a call, the test takes a step of its own and
// leaves its outcome in a temporary; what remains of the arms is read in the statement's last step.
func (b *body) choose(at diag.Span, test value, then, otherwise func() value) value {
	var yes, no value
	calls := b.calls
	before := [2]ir.Block{b.capture(func() { yes = then() }), b.capture(func() { no = otherwise() })}
	if b.calls == calls {
		b.out = append(append(b.out, before[0]...), before[1]...)
	} else {
		outcome, pos := b.temporary(test.at(), ir.Bool, test.kind), ir.Pos{At: test.at()}
		record := func(word int64) ir.Stmt {
			return &ir.Let{Pos: pos, Vars: []*ir.Var{outcome}, Values: []ir.Expr{constant(pos.At, ir.Bool, word).expr}}
		}
		b.emit(&ir.Choose{Pos: pos, Cond: test.expr, Then: append(before[0], record(1)), Else: append(before[1], record(0)), Result: outcome})
		test = b.read(outcome, test.at())
	}
	widen(yes, no.typ())
	widen(no, yes.typ())
	t, ok := unify(yes.typ(), no.typ())
	if !ok {
		panic(b.errorf(no.at(), "the arms of `? :` must have one type, but this is %s", describe(no.typ())).
			Also(yes.at(), "this is %s", describe(yes.typ())))
	}
	return b.cond(at, t, test, convert(yes, t), convert(no, t))
}

func (u *unit) cond(at diag.Span, t ir.Type, test, yes, no value) value {
	return value{&ir.Cond{Typed: typed(at, t), If: test.expr, Then: yes.expr, Else: no.expr}, u.usesData(test, yes, no)}
}
