package code

import (
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

// value is the registers of an expression.
type value struct {
	regs  []Reg
	owner *processor // of an array that no other processor can reach
}

func word(r Reg) value { return value{regs: []Reg{r}} }

// words is how many registers a type takes.
func words(t ir.Type) int {
	if t.IsArray() {
		return 1 + 2*t.Dims
	}
	return len(t.Fields)
}

func (b *builder) scalar(e ir.Expr) Reg { return b.expr(e).regs[0] }

func (b *builder) scalars(list []ir.Expr) []Reg {
	regs := make([]Reg, len(list))
	for i, e := range list {
		regs[i] = b.scalar(e)
	}
	return regs
}

func (b *builder) expr(e ir.Expr) value {
	if e.Type().IsArray() {
		return b.array(e)
	}
	switch e := e.(type) {
	case *ir.Const:
		return word(b.constant(e.Word))
	case *ir.Name:
		return b.variable(e)
	case *ir.Index:
		return value{regs: b.element(e, allFields)}
	case *ir.Measure:
		view := b.view(e.Array)
		if e.Low {
			return word(view.lows[e.Dim])
		}
		return word(view.lens[e.Dim])
	case *ir.Tuple:
		return value{regs: b.scalars(e.Fields)}
	case *ir.Field:
		if index, ok := e.Tuple.(*ir.Index); ok {
			return word(b.element(index, e.Index)[e.Index])
		}
		return word(b.expr(e.Tuple).regs[e.Index])
	case *ir.Convert:
		return value{regs: b.convert(b.expr(e.Value).regs, e.Value.Type(), e.T)}
	case *ir.Cond:
		return b.cond(e)
	case *ir.Apply:
		return b.apply(e)
	}
	panic(fmt.Sprintf("code: unexpected expression %T", e))
}

func (b *builder) variable(name *ir.Name) value {
	switch binding := b.lookup(name.Var); {
	case !binding.InCell:
		return value{regs: binding.Regs}
	case binding.copied != nil && !name.Outer:
		return value{regs: binding.copied}
	}
	return value{regs: b.fetch(b.locate(name, false), allFields)}
}

func (b *builder) convert(regs []Reg, from, to ir.Type) []Reg {
	regs = slices.Clone(regs)
	for field, r := range regs {
		if from.Kind(field) != to.Kind(field) {
			regs[field] = b.op(b.at, ToFloat, r)
		}
	}
	return regs
}

func (b *builder) cond(e *ir.Cond) value {
	arm := func(e ir.Expr) func() []Reg { return func() []Reg { return b.expr(e).regs } }
	return value{regs: b.either(b.scalar(e.If), words(e.T), arm(e.Then), arm(e.Else))}
}

// either evaluates one of two arms. An arm may use an earlier temporary only if it cannot fail.
func (b *builder) either(test Reg, size int, then, otherwise func() []Reg) []Reg {
	results := several(size, b.temp)
	about := &Conditional{Results: results}
	when := b.emit(Op{Code: When, A: test, Arg: about})
	b.here()
	b.move(results, then(), false)
	skip := b.emit(Op{Code: Else})
	b.land(when)
	b.move(results, otherwise(), false)
	b.land(skip)
	about.Pure = !slices.ContainsFunc(b.Ops[when:], func(op Op) bool {
		return effort(op.Code) > effort(Div) || !op.Code.IsPure() && !slices.Contains([]Opcode{Move, When, Else}, op.Code)
	})
	return results
}

// opcodes gives the operation on ints or bools, then the one on floats.
func opcodes(op ir.Op) [2]Opcode {
	return [...][2]Opcode{
		ir.Add: {Add, FAdd}, ir.Sub: {Sub, FSub}, ir.Mul: {Mul, FMul}, ir.Div: {Div, FDiv},
		ir.Mod: {Mod, FMod}, ir.Pow: {Pow, FPow}, ir.Min: {Min, FMin}, ir.Max: {Max, FMax},
		ir.Eq: {Eq, FEq}, ir.Ne: {Ne, FNe}, ir.Lt: {Lt, FLt}, ir.Le: {Le, FLe},
		ir.And: {And}, ir.Or: {Or}, ir.Xor: {Xor}, ir.Shl: {Shl}, ir.Shr: {Shr}, ir.CeilDiv: {CeilDiv},
		ir.Neg: {Neg, FNeg}, ir.Abs: {Abs, FAbs}, ir.Popcount: {Popcount}, ir.Log2: {Log2}, ir.Isqrt: {Isqrt},
		ir.Sqrt: {1: Sqrt}, ir.Exp: {1: Exp}, ir.Ln: {1: Ln}, ir.Sin: {1: Sin}, ir.Cos: {1: Cos},
		ir.Floor: {1: Floor}, ir.Ceil: {1: Ceil}, ir.Trunc: {1: Trunc},
	}[op]
}

// OpcodeFor is the operation that carries out an operator on one kind of scalar.
func OpcodeFor(op ir.Op, kind ir.Kind) Opcode {
	if kind == ir.FloatKind {
		return opcodes(op)[1]
	}
	return opcodes(op)[0]
}

func (b *builder) apply(e *ir.Apply) value {
	if len(e.Args) == 2 && e.Op >= ir.Eq && e.Op <= ir.Max {
		x, y := b.expr(e.Args[0]).regs, b.expr(e.Args[1]).regs
		return value{regs: b.order(e.At, e.Op, e.Args[0].Type(), x, y)}
	}
	args := b.scalars(e.Args)
	switch e.Op {
	case ir.Not:
		return word(b.op(e.At, Eq, args[0], Zero))
	case ir.Complement:
		return word(b.op(e.At, Xor, args[0], b.constant(-1)))
	case ir.RandomInt:
		return word(b.op(e.At, RandomInt, args[0], args[1], b.draw()))
	case ir.RandomFloat:
		return word(b.op(e.At, RandomUnit, b.draw()))
	case ir.Nodes:
		return word(b.constant(b.Nodes))
	case ir.NodeID:
		return word(b.op(e.At, NodeID))
	case ir.Share:
		id, nodes := b.op(e.At, NodeID), b.constant(b.Nodes)
		return value{regs: []Reg{
			b.op(e.At, FirstRow, args[0], id, nodes),
			b.op(e.At, FirstRow, args[0], b.plus(id, b.constant(1)), nodes),
		}}
	case ir.Pow:
		if e.T == ir.Int && args[1] == b.constant(2) {
			return word(b.op(e.At, Mul, args[0], args[0]))
		}
	}
	return word(b.op(e.At, OpcodeFor(e.Op, e.Args[0].Type().Kind(0)), args...))
}

// order compares scalars or tuples, or picks the smaller or larger.
func (b *builder) order(at diag.Span, op ir.Op, t ir.Type, x, y []Reg) []Reg {
	field := func(op ir.Op, i int) Reg { return b.op(at, OpcodeFor(op, t.Kind(i)), x[i], y[i]) }
	switch {
	case op == ir.Gt:
		return b.order(at, ir.Lt, t, y, x)
	case op == ir.Ge:
		return b.order(at, ir.Le, t, y, x)
	case t.IsTuple() && (op == ir.Min || op == ir.Max):
		better := ir.Lt
		if op == ir.Max {
			better = ir.Gt
		}
		return b.either(b.order(at, better, t, y, x)[0], len(x), func() []Reg { return y }, func() []Reg { return x })
	}
	result := field(op, len(x)-1)
	for i := len(x) - 2; i >= 0; i-- {
		switch op {
		case ir.Eq:
			result = b.op(at, And, field(ir.Eq, i), result)
		case ir.Ne:
			result = b.op(at, Or, field(ir.Ne, i), result)
		default:
			result = b.op(at, Or, field(ir.Lt, i), b.op(at, And, field(ir.Eq, i), result))
		}
	}
	return []Reg{result}
}

// draw returns random bits. Each draw of a statement gets its own.
func (b *builder) draw() Reg {
	if !b.stmt.Draws {
		b.stmt.Draws, b.draws = true, 0
	}
	b.draws++
	return b.op(b.at, Mix, b.opWith(b.at, Entropy, b.outside), b.constant(b.draws))
}
