package check

import (
	"math"
	"slices"
	"strings"

	"pram/lang/syntax"
)

// value checks an expression that gives one value which can be named, passed and returned.
func (b *body) value(node syntax.Expr) *Operand { return b.single(b.values(node)) }

func (b *body) valueOf(node syntax.Expr, t Type, what string) *Operand {
	return b.want(b.value(node), t, what)
}

// values is value for where several results may stand: after `return`, or for a pattern.
func (b *body) values(node syntax.Expr) *Operand {
	x := b.given(node)
	if x.Form == Flat {
		b.refuseFlat(x)
		return b.spoiled(x)
	}
	return x
}

func (b *body) refuseFlat(x *Operand) {
	b.errorf(x.at, "`flat` gives a view that cannot be named, passed or sliced").
		Hint("index it in place, as in `%[1]s[i]`, or copy it with `var B = %[1]s`", x.quote())
}

// cells is value for an array that is only read cell by cell, so that it may be `flat(A)`.
func (b *body) cells(node syntax.Expr) *Operand { return b.single(b.given(node)) }

func (b *body) operands(nodes ...syntax.Expr) []*Operand {
	operands := make([]*Operand, len(nodes))
	for i, node := range nodes {
		operands[i] = b.cells(node)
	}
	return operands
}

// spoiled stands in for an operand whose error has been reported.
func (b *body) spoiled(x *Operand) *Operand { return b.operand(x.node, unknown, nil) }

func (b *body) single(x *Operand) *Operand {
	if x.Form != Several {
		return x
	}
	if _, isList := x.node.(*syntax.Tuple); isList {
		item := x.Items[slices.IndexFunc(x.Items, func(item *Operand) bool { return item.Type.IsArray() || item.Type.IsTuple() })]
		if err := b.misuse(item, "a tuple holds only scalars"); item.Type.Record != nil {
			err.Hint(nestingHint)
		}
	} else {
		names := make([]string, len(x.Items))
		for i := range names {
			names[i] = string(rune('a' + i%26))
		}
		b.errorf(x.at, "this gives %s, which no cell can hold", x.describe()).Hint("take them apart, as in `let (%s) = %s`", strings.Join(names, ", "), x.quote())
	}
	return b.spoiled(x)
}

// given checks an expression that must give something.
func (b *body) given(node syntax.Expr) *Operand {
	x := b.expr(node)
	if x.Type == (Type{}) {
		b.errorf(x.at, "`%s` returns no value", x.node.(*syntax.Call).Callee.Name).Hint("call it as a statement of its own, or make it `return` one")
		return b.spoiled(x)
	}
	return x
}

// expr checks any expression.
func (b *body) expr(node syntax.Expr) *Operand {
	b.enter(node)
	defer b.leave()
	switch e := node.(type) {
	case *syntax.Name:
		return b.name(e)
	case *syntax.Int:
		if e.Value > math.MaxInt64 {
			b.keep(syntax.TooLarge(b.at(e)))
		}
		return b.integer(e, int64(e.Value))
	case *syntax.Float:
		return b.operand(e, floatType, nil)
	case *syntax.Paren:
		b.in.Exprs[e] = b.expr(e.Inner)
		return b.in.Exprs[e]
	case *syntax.Unary:
		return b.unary(e)
	case *syntax.Binary:
		return b.binary(e)
	case *syntax.Cond:
		return b.conditional(e)
	case *syntax.Call:
		return b.call(e)
	case *syntax.Index:
		return b.index(e)
	case *syntax.Field:
		return b.field(e, b.value(e.Tuple))
	case *syntax.Tuple:
		return b.tuple(e)
	case *syntax.Array, *syntax.String:
		return b.literal(e)
	case *syntax.Comprehension:
		return b.comprehension(e)
	}
	b.notAValue(node)
	return b.operand(node, unknown, nil)
}

func (b *body) notAValue(node syntax.Expr) {
	switch e := node.(type) {
	case *syntax.Operator:
		b.errorf(b.at(e), "only a proc can take an operator as an argument")
	case *syntax.Named:
		b.errorf(b.at(e.Name), "only the fields of a record are given by name").Hint("leave out `%s:`", e.Name.Name)
	case *syntax.Lambda:
		err := b.errorf(b.at(e), "a lambda is not a value").Hint("pass it to a proc, or name it with `let`; it cannot be stored or returned")
		if len(e.Params) == 1 && b.lookup(e.Params[0].Name, b.at(e)) != nil {
			err.Note("to compare, write `>=`")
		}
	default:
		b.malformed(node, "a range is not a value").
			Hint("it stands in a loop or a slice; for an array of its numbers, write `[i for i in %s]`", b.quote(node))
	}
}

func (b *body) integer(node syntax.Expr, value int64) *Operand {
	x := b.operand(node, intType, nil)
	x.constant = &value
	return x
}

func (b *body) name(e *syntax.Name) *Operand {
	switch obj := b.resolve(e); {
	case obj.Var != nil:
		return b.use(e, obj)
	case obj.Role == ConstantRole:
		return b.builtinConstant(e, obj.Func.Builtin)
	case obj.Role == TypeRole:
		b.errorf(b.at(e), "`%s` is a type, not a value", e.Name).Hint("`var zero: %s` declares a value of that type", e.Name)
	default:
		b.errorf(b.at(e), "`%s` is %s, not a value", e.Name, obj.Func.describe()).
			Hint("call it, as in `%s(...)`, or pass it as an argument to a proc", e.Name)
	}
	return b.operand(e, unknown, nil)
}

// use reads a variable.
func (b *body) use(e *syntax.Name, obj *Object) *Operand {
	if obj.region != b.where.region {
		b.shares(obj.Var)
	}
	return b.operand(e, obj.Type, b.kind(obj.Var))
}

// tuple checks a list in parentheses, which is several values unless they are all scalars.
func (b *body) tuple(e *syntax.Tuple) *Operand {
	items, types := make([]*Operand, len(e.Items)), make([]Type, len(e.Items))
	for i, item := range e.Items {
		items[i] = b.value(item)
		types[i] = items[i].Type
	}
	if !b.limitFields(e, len(items)) {
		return b.operand(e, unknown, nil)
	}
	if slices.ContainsFunc(types, func(t Type) bool { return t.IsArray() || t.IsTuple() }) {
		return b.several(e, items)
	}
	t, _ := tupleOf(types)
	return b.operand(e, t, b.usesData(items...))
}

// conditional checks `c ? a : b`. Between two arrays a bool picks one, and an array of bools picks
// cell by cell.
func (b *body) conditional(e *syntax.Cond) *Operand {
	test, arms := b.cells(e.If), b.operands(e.Then, e.Else)
	b.wantCells(test, boolType, "a condition")
	all := append([]*Operand{test}, arms...)
	picksArray := !test.Type.IsArray() && !slices.ContainsFunc(arms, func(x *Operand) bool { return x.Type != unknown && !x.Type.IsArray() })
	if !picksArray || arms[0].Form == Flat || arms[1].Form == Flat {
		t, odd := jointCells(arms)
		if odd != nil {
			return b.unlikeArms(e, arms)
		}
		b.convertCells(arms[0], t)
		b.convertCells(arms[1], t)
		return b.cellwise(e, t, all...)
	}
	t, odd := joint(arms, unknown)
	if odd != nil {
		return b.unlikeArms(e, arms)
	}
	b.convert(arms[0], t)
	b.convert(arms[1], t)
	return b.operand(e, t, b.usesData(all...))
}

func (b *body) unlikeArms(e *syntax.Cond, arms []*Operand) *Operand {
	b.errorf(arms[1].at, "the arms of `? :` must have one type, but this is %s", arms[1].describe()).Also(arms[0].at, "this is %s", arms[0].describe())
	return b.operand(e, unknown, nil)
}
