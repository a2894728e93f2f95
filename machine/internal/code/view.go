package code

import (
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// view is the registers of an array.
type view struct {
	address             Reg
	lows, lens, strides []Reg
}

// dense gives a view the strides of cells that lie side by side, in row-major order.
func (b *builder) dense(v view) view {
	v.strides = make([]Reg, len(v.lens))
	for dim := range v.lens {
		v.strides[dim] = b.product(v.lens[dim+1:])
	}
	return v
}

func (b *builder) isDense(v view) bool {
	return !b.compiler.survey.strided || slices.Equal(v.strides, b.dense(v).strides)
}

func (b *builder) regsOf(v view) []Reg {
	regs := slices.Concat([]Reg{v.address}, v.lows, v.lens)
	if b.compiler.survey.strided {
		regs = append(regs, v.strides...)
	}
	return regs
}

func (b *builder) viewOf(regs []Reg, dims int) view {
	regs = slices.Clone(regs)
	v := view{regs[0], regs[1:][:dims:dims], regs[1+dims:][:dims:dims], regs[1+2*dims:]}
	if len(v.strides) == 0 {
		return b.dense(v)
	}
	return v
}

func (b *builder) view(e ir.Expr) view {
	switch e := e.(type) {
	case *ir.Name:
		return b.viewOf(b.lookup(e.Var).Regs, e.T.Dims)
	case *ir.Index:
		return b.subscripted(e, len(e.Subscripts))
	case *ir.Slice:
		return b.slice(e)
	case *ir.Rebase:
		v := b.view(e.Array)
		v.lows = each(e.Lows, b.scalar)
		return v
	case *ir.Literal:
		return b.literal(e)
	case *ir.Cond:
		return b.viewOf(b.cond(e), e.T.Dims)
	}
	panic(fmt.Sprintf("code: unexpected array expression %T", e))
}

func (b *builder) measure(e *ir.Measure) Reg {
	flat, isFlat := e.Array.(*ir.Flatten)
	switch {
	case isFlat && e.Low:
		return Zero
	case isFlat:
		return b.product(b.view(flat.Array).lens)
	case e.Low:
		return b.view(e.Array).lows[e.Dim]
	}
	return b.view(e.Array).lens[e.Dim]
}

// subscripted applies the first few subscripts.
func (b *builder) subscripted(e *ir.Index, subscripts int) view {
	v := b.view(e.Array)
	for k := range subscripts {
		v.address = b.row(Op{}, e, k, v)
		without := func(regs []Reg) []Reg { return slices.Delete(regs, e.Dim, e.Dim+1) }
		v.lows, v.lens, v.strides = without(v.lows), without(v.lens), without(v.strides)
	}
	return v
}

// row finds the address of one subscript's index. In `A[i + 1]` it moves the constant into the first index.
func (b *builder) row(op Op, e *ir.Index, k int, v view) Reg {
	index, low, about := e.Subscripts[k], v.lows[e.Dim], subjectOf(e.Array, e.Dim+k)
	if sum, ok := index.(*ir.Apply); ok && (sum.Op == ir.Add || sum.Op == ir.Sub) && b.reg(low).Class == Constant {
		if shift, ok := sum.Args[1].(*ir.Const); ok && shift.Word == int64(int32(shift.Word)) {
			if about.shift = shift.Word; sum.Op == ir.Sub {
				about.shift = -shift.Word
			}
			index, low = sum.Args[0], b.constant(b.reg(low).Word-about.shift)
		}
	}
	op.Fn, op.At, op.Dim, op.Explain = arith.Row, e.At, uint8(about.dim), about.badIndex
	return b.compute(op, v.address, b.scalar(index), low, v.lens[e.Dim], v.strides[e.Dim])
}

// flatCell finds a cell by its place in row-major order.
func (b *builder) flatCell(op Op, flat *ir.Flatten, e *ir.Index) Reg {
	v := b.view(flat.Array)
	op.Fn, op.Explain = arith.Row, subjectOf(flat, 0).badIndex
	if last := len(b.subscripts) - 1; last > 0 && last == len(v.lens)-1 && isOwnCell(e, b.pardo) {
		for dim, subscript := range b.subscripts[:last] {
			v.address = b.compute(Op{Fn: op.Fn, Explain: op.Explain}, v.address, subscript, Zero, v.lens[dim], v.strides[dim])
		}
		return b.compute(op, v.address, b.subscripts[last], Zero, v.lens[last], v.strides[last])
	}
	place := b.scalar(e.Subscripts[0])
	if b.isDense(v) {
		return b.compute(op, v.address, place, Zero, b.product(v.lens), b.one())
	}
	for dim := len(v.lens) - 1; dim > 0; dim-- {
		v.address = b.plus(v.address, b.times(b.op(b.at, arith.Mod, place, v.lens[dim]), v.strides[dim]))
		place = b.op(b.at, arith.Div, place, v.lens[dim])
	}
	return b.compute(op, v.address, place, Zero, v.lens[0], v.strides[0])
}

func (b *builder) slice(e *ir.Slice) view {
	v, about := b.view(e.Array), subjectOf(e.Array, e.Dim)
	from, count, by := b.span(e)
	explain := func(at diag.Span, in arith.Operands) *diag.Error {
		return about.OutOfRange(at, SliceText(in[0], in[1], in[2], e.Open), in[3], in[4])
	}
	start := b.compute(Op{Fn: arith.Cut, At: e.At, Explain: explain}, from, count, by, v.lows[e.Dim], v.lens[e.Dim])
	v.address = b.plus(v.address, b.times(start, v.strides[e.Dim]))
	v.lens[e.Dim], v.strides[e.Dim] = count, b.times(v.strides[e.Dim], by)
	return v
}

// span evaluates the range of a slice.
func (b *builder) span(e *ir.Slice) (from, count, by Reg) {
	from, to, by := b.scalar(e.From), b.scalar(e.To), b.one()
	if e.By != nil {
		by = b.scalar(e.By)
	}
	return from, b.op(e.At, arith.Count, from, to, by, b.flag(e.Open)), by
}

// SliceText writes a slice that is not empty.
func SliceText(from, count, by int64, open bool) string {
	switch last := from + (count-1)*by; {
	case by != 1:
		return fmt.Sprintf("slice %d..%d by %d", from, last, by)
	case open:
		return fmt.Sprintf("slice %d..<%d", from, last+1)
	default:
		return fmt.Sprintf("slice %d..%d", from, last)
	}
}

func (b *builder) literal(e *ir.Literal) view {
	array, size := b.lookup(e.Array).Regs, b.constant(int64(len(e.Cells)))
	for k, item := range e.Cells {
		temps := b.temps
		fields := b.expr(item)
		about := &Access{At: item.Span(), Write: true, Privacy: Silent, Type: item.Type()}
		b.store(cell{b.locateAt(Op{}, array[0], b.constant(int64(k)), size), about}, 0, fields, nil)
		clear(b.known) // so that a long literal needs no more temporaries than a short one
		b.temps = temps
	}
	return b.viewOf(array, e.T.Dims)
}

// Subject is the dimension that an index is for.
type Subject struct {
	Text      string
	dim, dims int
	shift     int64 // to add to the operation's index and first index
}

func subjectOf(array ir.Expr, dim int) Subject {
	return Subject{Text: diag.Shorten(array.Span().Text(), 40), dim: dim, dims: array.Type().Dims}
}

func (s Subject) badIndex(at diag.Span, in arith.Operands) *diag.Error {
	index, fault := arith.Add.Word(in[1], s.shift)
	if fault < 0 {
		return arith.Add.Explain(at, arith.Operands{in[1], s.shift})
	}
	return s.OutOfRange(at, fmt.Sprint("index ", index), in[2]+s.shift, in[3])
}

// OutOfRange is the error of an index or slice that leaves its array.
func (s Subject) OutOfRange(at diag.Span, what string, low, length int64) *diag.Error {
	where := "`" + s.Text + "`"
	if s.dims > 1 {
		where = fmt.Sprintf("dimension %d of %s", s.dim, where)
	}
	err := diag.Errorf(diag.Runtime, at, "%s is out of range", what)
	if length == 0 {
		return err.Labelled("%s is empty", where).Hint("test the length first")
	}
	err.Labelled("%s runs from %d to %d", where, low, low+length-1)
	if low == 0 && what == fmt.Sprint("index ", length) {
		return err.Hint("`int[n]` has the indices `0..<n`; declare it as `int[1..n]` to count from 1")
	}
	return err.Hint("narrow the range, or guard the access with an `if`")
}
