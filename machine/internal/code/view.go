package code

import (
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

// view is the registers of an array. Its cells lie side by side in row-major order.
type view struct {
	address    Reg
	lows, lens []Reg
	owner      *processor
}

func (v view) value() value {
	return value{slices.Concat([]Reg{v.address}, v.lows, v.lens), v.owner}
}

func (x value) view() view {
	dims := len(x.regs) / 2
	return view{x.regs[0], x.regs[1 : 1+dims], x.regs[1+dims:], x.owner}
}

func (b *builder) view(e ir.Expr) view { return b.array(e).view() }

func (b *builder) array(e ir.Expr) value {
	switch e := e.(type) {
	case *ir.Name:
		binding := b.lookup(e.Var)
		return value{binding.Regs, binding.owner}
	case *ir.Index:
		return b.rows(e, len(e.Subscripts)).value()
	case *ir.Slice:
		return b.slice(e).value()
	case *ir.Rebase:
		v := b.view(e.Array)
		v.lows = b.scalars(e.Lows)
		return v.value()
	case *ir.Flatten:
		v := b.view(e.Array)
		v.lows, v.lens = []Reg{Zero}, []Reg{b.product(v.lens)}
		return v.value()
	case *ir.Literal:
		return b.literal(e)
	case *ir.Cond:
		return b.cond(e)
	}
	panic(fmt.Sprintf("code: unexpected array expression %T", e))
}

func subject(array ir.Expr, dim int) Subject {
	return Subject{Text: diag.Shorten(array.Span().Text(), 40), Dim: dim, Dims: array.Type().Dims}
}

// rows applies the first few subscripts.
func (b *builder) rows(e *ir.Index, subscripts int) view {
	v := b.view(e.Array)
	for dim, index := range e.Subscripts[:subscripts] {
		about := subject(e.Array, dim)
		at, low := b.subscript(index, v.lows[0], &about)
		v.address = b.opWith(e.At, Row, &about, v.address, at, low, v.lens[0], b.product(v.lens[1:]))
		v.lows, v.lens = v.lows[1:], v.lens[1:]
	}
	return v
}

// subscript evaluates an index. In `A[i + 1]` it moves the constant into the first index instead.
func (b *builder) subscript(index ir.Expr, low Reg, about *Subject) (at, shiftedLow Reg) {
	if sum, ok := index.(*ir.Apply); ok && (sum.Op == ir.Add || sum.Op == ir.Sub) && b.Constant[low] {
		if shift, ok := sum.Args[1].(*ir.Const); ok && shift.Word == int64(int32(shift.Word)) {
			if about.Shift = shift.Word; sum.Op == ir.Sub {
				about.Shift = -shift.Word
			}
			return b.scalar(sum.Args[0]), b.constant(b.Init[low] - about.Shift)
		}
	}
	return b.scalar(index), low
}

func (b *builder) slice(e *ir.Slice) view {
	v, about := b.view(e.Array), subject(e.Array, 0)
	from, to := b.scalar(e.From), b.scalar(e.To)
	count := b.opWith(e.At, SliceLen, &about, from, to, v.lows[0], v.lens[0], b.flag(e.Open))
	v.address = b.plus(v.address, b.times(b.minus(from, v.lows[0]), b.product(v.lens[1:])))
	v.lens = append([]Reg{count}, v.lens[1:]...)
	return v
}

func (b *builder) flag(set bool) Reg {
	if set {
		return b.constant(1)
	}
	return Zero
}

func (b *builder) literal(e *ir.Literal) value {
	array, size := b.lookup(e.Array), b.constant(int64(len(e.Cells)))
	for k, item := range e.Cells {
		temps := b.usedTemps
		fields := b.expr(item).regs
		about := &Access{At: item.Span(), Write: true, Privacy: Silent, Type: item.Type()}
		b.store(cell{b.opWith(e.At, Locate, about, array.Regs[0], b.constant(int64(k)), Zero, size), about}, fields, nil)
		b.usedTemps = temps
	}
	return value{array.Regs, array.owner}
}

// shape evaluates the dimensions of a declaration.
func (b *builder) shape(dims []ir.Dim) (lows, lens []Reg) {
	for _, dim := range dims {
		lows = append(lows, b.keep(b.scalar(dim.Low))...)
		length := b.scalar(dim.Len)
		b.op(dim.Len.Span(), Size, length)
		lens = append(lens, b.keep(length)...)
	}
	return lows, lens
}

func (b *builder) declare(s *ir.Declare) {
	array, isNew := b.allocation(s)
	v := view{address: array.address, owner: b.self}
	b.statement(s.Step, func() { v.lows, v.lens = b.shape(s.Dims) })
	b.statement(false, func() {
		counted := !s.Scratch && !b.outside && !b.spmd
		b.emit(Op{Code: Declare, Dst: array.address, Defines: isNew, Arg: &Declaration{s.Var, v.lows, v.lens, counted, b.outside, HashName(s.Var.Name)}})
		b.move([]Reg{array.cells}, []Reg{b.product(v.lens)}, isNew)
	})
	b.bind(s.Var, v.value())
}
