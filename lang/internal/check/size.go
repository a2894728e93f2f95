package check

import (
	"fmt"
	"math"
	"strings"

	"pram/lang/ir"
	"pram/lang/syntax"
)

// linear is scale*name + offset. A constant has no name, and scale 0.
type linear struct {
	name          string
	scale, offset int64
}

// linearOf recognises a size that is linear in at most one name. Its numbers stay so small that
// one more sum or product cannot overflow.
func linearOf(node syntax.Expr) (linear, bool) {
	switch e := syntax.Unparen(node).(type) {
	case *syntax.Name:
		return linear{name: e.Name, scale: 1}, true
	case *syntax.Int:
		return linear{offset: int64(e.Value)}, e.Value <= math.MaxInt32
	case *syntax.Unary:
		if operand, ok := linearOf(e.Operand); ok && e.Op == "-" {
			return linear{}.combine("-", operand)
		}
	case *syntax.Binary:
		left, leftOK := linearOf(e.Left)
		if right, ok := linearOf(e.Right); ok && leftOK {
			return left.combine(e.Op, right)
		}
	}
	return linear{}, false
}

func (a linear) combine(op string, b linear) (linear, bool) {
	c := linear{name: max(a.name, b.name)}
	constants := a.name == "" || b.name == ""
	switch {
	case op == "+" && (constants || a.name == b.name):
		c.scale, c.offset = a.scale+b.scale, a.offset+b.offset
	case op == "-" && (constants || a.name == b.name):
		c.scale, c.offset = a.scale-b.scale, a.offset-b.offset
	case op == "*" && constants:
		c.scale, c.offset = a.scale*b.offset+b.scale*a.offset, a.offset*b.offset
	default:
		return c, false
	}
	if c.scale == 0 {
		c.name = ""
	}
	return c, max(c.scale, -c.scale, c.offset, -c.offset) <= math.MaxInt32
}

// linearLength recognises the length of a dimension, which is a size or a range.
func linearLength(dim syntax.Expr) (linear, bool) {
	r, isRange := syntax.Unparen(dim).(*syntax.Range)
	if !isRange {
		return linearOf(dim)
	}
	from, fromOK := linearOf(r.From)
	to, toOK := linearOf(r.To)
	if !r.Open {
		to.offset++
	}
	length, ok := to.combine("-", from)
	return length, fromOK && toOK && ok
}

// sizeNames lists the names that sizes use as values.
func sizeNames(nodes ...syntax.Expr) (names []*syntax.Name) {
	var visit func(...syntax.Expr)
	visit = func(nodes ...syntax.Expr) {
		for _, node := range nodes {
			switch e := syntax.Unparen(node).(type) {
			case *syntax.Name:
				names = append(names, e)
			case *syntax.Unary:
				visit(e.Operand)
			case *syntax.Binary:
				visit(e.Left, e.Right)
			case *syntax.Range:
				visit(e.From, e.To)
			case *syntax.Cond:
				visit(e.If, e.Then, e.Else)
			case *syntax.Call:
				visit(e.Args...)
			}
		}
	}
	visit(nodes...)
	return names
}

// size is what a parameter's type claims about one measure of its argument.
type size struct {
	array, noun string
	node        syntax.Expr
	actual      value
}

// bindSizes declares the new names in the parameters' sizes, and checks the other claims.
func (b *body) bindSizes(sizes []size) {
	var claims []size
	for _, s := range sizes {
		form, ok := linearOf(s.node)
		if !ok || form.name == "" || b.locals[form.name] != nil {
			claims = append(claims, s)
			continue
		}
		solved := b.plus(s.actual, -form.offset)
		if form.scale != 1 {
			solved = b.apply(solved.at(), ir.Div, ir.Int, solved, constant(solved.at(), ir.Int, form.scale))
			claims = append(claims, s)
		}
		v := b.declare(form.name, b.at(s.node), sizeRole, ir.Int, nil)
		b.emit(&ir.Let{Pos: b.pos(s.node), Vars: []*ir.Var{v}, Values: []ir.Expr{solved.expr}})
	}
	for _, s := range claims {
		b.agree(s)
	}
}

func (b *body) agree(s size) {
	for _, name := range sizeNames(s.node) {
		if b.locals[name.Name] == nil {
			panic(b.errorf(b.at(name), "`%s` cannot be worked out from this size", name.Name).
				Note("a name in a parameter's type is a new name, which the argument sets").
				Hint("write a plain name, as in `%s: T[m]`, and work out the rest in the body", s.array))
		}
	}
	calls := b.calls
	stated := b.exprOf(s.node, ir.Int, "a size")
	plain := b.calls == calls
	ir.Inspect(stated.expr, func(node ir.Node) bool {
		apply, _ := node.(*ir.Apply)
		plain = plain && !ir.IsReference(node) && (apply == nil || apply.Op != ir.RandomInt && apply.Op != ir.RandomFloat)
		if name, ok := node.(*ir.Name); ok && name.Outer {
			plain = false
		}
		return plain
	})
	if !plain {
		panic(b.errorf(b.at(s.node), "the size of a parameter may use only numbers and the other parameters"))
	}
	claim := "%d"
	if _, fixed := stated.expr.(*ir.Const); !fixed {
		claim = "`" + strings.ReplaceAll(b.quote(s.node), "%", "%%") + "`, which is %d"
	}
	b.emit(&ir.Agree{
		Pos: b.pos(s.node), Left: s.actual.expr, Right: stated.expr,
		Format: fmt.Sprintf("the %s of `%s` is %%d, but its type asks for %s", s.noun, s.array, claim),
		Help:   "pass arrays that fit the parameters of `" + b.instance.Name + "`",
	})
}
