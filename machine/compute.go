package machine

import (
	"math/bits"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// apply is an operation on the words of one processor, for those that change nothing.
func (m *Machine) apply(op *code.Op, a, b, c, d, e int64) (result, fault int64) {
	switch op.Code {
	case code.Locate, code.Load:
		return arith.Row(a, b, c, d, 1)
	case code.Own:
		return 0, failUnless(m.node.owns(m.cell(a)))
	case code.Guard:
		return 0, failUnless(m.arrays[a>>offsetBits].outside)
	case code.NodeID:
		return int64(m.node.id), 0
	}
	return arith.Apply(op.Code, a, b, c, d, e)
}

func failUnless(ok bool) int64 {
	if ok {
		return 0
	}
	return -1
}

// compute is apply for all lanes.
func (w *worker) compute(op *code.Op) (vec, bool) {
	switch {
	case arith.Lookup(op.Code).Words != nil:
		return w.binary(op.Code, w.get(op.A), w.get(op.B))
	case op.Code == code.Row && !w.tuning.plain:
		return w.row(op, w.get(op.E))
	}
	return w.lanewise(op)
}

func (w *worker) lanewise(op *code.Op) (vec, bool) {
	a, b, c, d, e := w.get(op.A), w.get(op.B), w.get(op.C), w.get(op.D), w.get(op.E)
	if a.isUniform() && b.isUniform() && c.isUniform() && d.isUniform() && e.isUniform() {
		result, fault := w.apply(op, a.base, b.base, c.base, d.base, e.base)
		return uniform(result), fault >= 0
	}
	as, bs, cs, ds, es := w.column(a), w.column(b), w.column(c), w.column(d), w.column(e)
	col, faults, differ := w.newColumn(), int64(0), int64(0)
	for k := range col {
		result, fault := w.apply(op, as[k], bs[k], cs[k], ds[k], es[k])
		col[k] = result
		faults, differ = faults|fault, differ|(result^col[0])
	}
	if differ == 0 {
		return uniform(col[0]), faults >= 0
	}
	return column(col), faults >= 0
}

func (w *worker) binary(op code.Opcode, a, b vec) (vec, bool) {
	operator := arith.Lookup(op)
	if a.isUniform() && b.isUniform() {
		result, fault := operator.Words(a.base, b.base)
		return uniform(result), fault >= 0
	}
	if result, ok := w.shortcut(op, a, b); ok {
		return result, true
	}
	if a.isUniform() && (op == code.Mul || op == code.Add) {
		a, b = b, a
	}
	as, col := w.column(a), w.newColumn()
	if b.isUniform() && !w.tuning.plain && arith.ByWord(op, col, as, b.base) {
		return column(col), true
	}
	bs := w.column(b)
	if op == code.Mul && !b.isUniform() && !w.tuning.plain && arith.MulSmall(col, as, bs) {
		return column(col), true
	}
	return column(col), operator.Columns(col, as, bs) >= 0
}

// shortcut applies an operator to two formulas, where the result is a formula again.
func (w *worker) shortcut(op code.Opcode, a, b vec) (result vec, ok bool) {
	if w.tuning.plain || !a.isTame() || !b.isTame() {
		return vec{}, false
	}
	switch op {
	case code.Add, code.WrapAdd:
		return vec{base: a.base + b.base, step: a.step + b.step}, true
	case code.Sub:
		return vec{base: a.base - b.base, step: a.step - b.step}, true
	case code.Neg:
		return vec{base: -a.base, step: -a.step}, true
	case code.Mul, code.WrapMul:
		if a.step == 0 {
			a, b = b, a
		}
		return scaled(a, b)
	case code.Shl:
		return scaled(a, vec{base: 1 << (b.base & 63), step: b.step | b.base&^31})
	case code.Eq, code.Ne, code.Lt, code.Le, code.Min, code.Max:
		return w.ordered(op, a, b)
	case code.Div, code.Mod, code.Shr, code.And, code.Or, code.Xor:
		if b.step == 0 && b.base > 0 {
			return w.withinBlock(op, a, b.base)
		}
	}
	return vec{}, false
}

func scaled(a, factor vec) (vec, bool) {
	base, inBase := arith.Mul(a.base, factor.base)
	step, inStep := arith.Mul(a.step, factor.base)
	result := vec{base: base, step: step}
	return result, factor.step == 0 && inBase|inStep >= 0 && result.isTame()
}

// ordered compares two formulas whose difference has the same sign in all lanes.
func (w *worker) ordered(op code.Opcode, a, b vec) (vec, bool) {
	first, last := vec{base: a.base - b.base, step: a.step - b.step}.ends(&w.lanes)
	operator := arith.Lookup(op).Words
	atFirst, _ := operator(first, 0)
	atLast, _ := operator(last, 0)
	switch {
	case (first < 0) != (last < 0) && first != 0 && last != 0:
		return vec{}, false
	case op != code.Min && op != code.Max:
		return uniform(atFirst), atFirst == atLast
	case (first < 0 || last < 0) == (op == code.Min):
		return a, true
	}
	return b, true
}

// withinBlock applies an operator to a formula and a positive word, where all lanes agree on the
// quotient, or on the bits that the word touches.
func (w *worker) withinBlock(op code.Opcode, a vec, b int64) (vec, bool) {
	first, last := a.ends(&w.lanes)
	operator := arith.Lookup(op).Words
	result, _ := operator(first, b)
	moved := vec{base: a.base + result - first, step: a.step}
	low := bits.TrailingZeros64(uint64(b))
	if op == code.And && b&(b+1) == 0 {
		return w.withinBlock(code.Mod, a, b+1)
	}
	switch atLast, _ := operator(last, b); op {
	case code.Div, code.Shr:
		return uniform(result), result == atLast
	case code.Mod:
		if a.step%b == 0 {
			return uniform(result), true
		}
		return moved, last-atLast == first-result
	case code.And:
		return uniform(result), first>>low == last>>low
	}
	return moved, first>>low == last>>low
}

// row checks an index, and returns the address of its row.
func (w *worker) row(op *code.Op, stride vec) (vec, bool) {
	base, index, low, length := w.get(op.A), w.get(op.B), w.get(op.C), w.get(op.D)
	if base.isFormula() && index.isTame() && low.isUniform() && length.isUniform() && stride.isUniform() {
		first, last := index.ends(&w.lanes)
		address := vec{base: base.base + (index.base-low.base)*stride.base, step: base.step + index.step*stride.base}
		return address, max(uint64(first-low.base), uint64(last-low.base)) < uint64(length.base)
	}
	index = w.affine(index, low, uniform(-1))
	if !w.allBelow(index, length) {
		return vec{}, false
	}
	if stride != uniform(1) {
		index, _ = w.binary(code.WrapMul, index, stride)
	}
	return w.binary(code.WrapAdd, base, index)
}

// affine returns first + k*stride, unchecked. It may return an operand.
func (w *worker) affine(first, k, stride vec) vec {
	if stride != uniform(1) {
		k, _ = w.binary(code.WrapMul, k, stride)
	}
	switch uniform(0) {
	case k:
		return first
	case first:
		return k
	}
	sum, _ := w.binary(code.WrapAdd, first, k)
	return sum
}

// allBelow reports whether each lane's index is from 0 and below its length.
func (w *worker) allBelow(index, length vec) bool {
	indices, outside := w.column(index), int64(0)
	for k, n := range w.column(length)[:len(indices)] {
		outside |= indices[k] | (n - 1 - indices[k])
	}
	return outside >= 0
}
