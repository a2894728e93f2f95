package eval

import (
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
)

// compute applies an operation to all lanes, and reports whether all have a result.
func (w *worker) compute(op *code.Op) (column.Vec, bool) {
	switch {
	case op.Fn.Word != nil:
		result, ok := w.binary(op.Fn, w.get(op.In[0]), w.get(op.In[1]))
		if result.IsLine() {
			w.refund(op)
		}
		return result, ok
	case w.scene.Plain:
	case op.Fn == arith.Row:
		return w.row(op)
	case op.Fn == arith.Select:
		if test := w.get(op.In[0]); test.IsUniform() {
			return w.unchanging(op.In[2-test.Word()]), true
		}
		return w.blend(w.list(w.get(op.In[0])), w.get(op.In[1]), w.get(op.In[2])), true
	}
	return w.laneByLane(op)
}

// refund is for an operation that was done once for all lanes, and not for each as the roster expected.
func (w *worker) refund(op *code.Op) { w.effort -= op.ColumnEffort(w.lanes.N - 1) }

func (w *worker) laneByLane(op *code.Op) (column.Vec, bool) {
	words := op.Fn.Words
	a, b, c, d, e := w.get(op.In[0]), w.get(op.In[1]), w.get(op.In[2]), w.get(op.In[3]), w.get(op.In[4])
	if a.IsUniform() && b.IsUniform() && c.IsUniform() && d.IsUniform() && e.IsUniform() {
		result, fault := words(a.Word(), b.Word(), c.Word(), d.Word(), e.Word())
		return column.Uniform(result), fault >= 0
	}
	as, bs, cs, ds, es := w.list(a), w.list(b), w.list(c), w.list(d), w.list(e)
	list, faults, differ := w.newList(), int64(0), int64(0)
	for k := range list {
		result, fault := words(as[k], bs[k], cs[k], ds[k], es[k])
		list[k] = result
		faults, differ = faults|fault, differ|(result^list[0])
	}
	if differ == 0 {
		return column.Uniform(list[0]), faults >= 0
	}
	return column.Listed(list), faults >= 0
}

// onLines applies an operation in no time per lane, and reports whether it could.
func (w *worker) onLines(fn *arith.Op, a, b column.Vec) (result column.Vec, fault int64, done bool) {
	if a.IsUniform() && b.IsUniform() {
		word, fault := fn.Word(a.Word(), b.Word())
		return column.Uniform(word), fault, true
	}
	if fn.Line == nil || !a.IsTame() || !b.IsTame() || w.scene.Plain {
		return result, 0, false
	}
	line, done := fn.Line(fn, a.Line(), b.Line(), w.lanes.Ends())
	return column.Linear(line.Base, line.Step), 0, done
}

func (w *worker) binary(fn *arith.Op, a, b column.Vec) (column.Vec, bool) {
	if result, fault, done := w.onLines(fn, a, b); done {
		return result, fault >= 0
	}
	if a.IsUniform() && fn.Commutes {
		a, b = b, a
	}
	as, list := w.list(a), w.newList()
	if b.IsUniform() && fn.ByWord != nil && !w.scene.Plain && fn.ByWord(list, as, b.Word()) {
		return column.Listed(list), true
	}
	return column.Listed(list), fn.Columns(list, as, w.list(b)) >= 0
}

// row checks an index, and returns the address of its row.
func (w *worker) row(op *code.Op) (column.Vec, bool) {
	base, index, low, length, stride := w.get(op.In[0]), w.get(op.In[1]), w.get(op.In[2]), w.get(op.In[3]), w.get(op.In[4])
	if base.IsLine() && index.IsTame() && low.IsUniform() && length.IsUniform() && stride.IsUniform() {
		w.refund(op)
		at, from := index.Line(), base.Line()
		first, last := at.Ends(w.lanes.Ends())
		address := column.Linear(from.Base+(at.Base-low.Word())*stride.Word(), from.Step+at.Step*stride.Word())
		return address, max(uint64(first-low.Word()), uint64(last-low.Word())) < uint64(length.Word())
	}
	if low != column.Uniform(0) {
		index, _ = w.binary(arith.WrapSub, index, low)
	}
	if op.Fails && !w.allBelow(index, length) {
		return column.Vec{}, false
	}
	if stride != column.Uniform(1) {
		index, _ = w.binary(arith.WrapMul, index, stride)
	}
	return w.binary(arith.WrapAdd, base, index)
}

// allBelow reports whether each lane's index is from 0 and below its length.
func (w *worker) allBelow(index, length column.Vec) bool {
	indices, outside := w.list(index), int64(0)
	for k, n := range w.list(length)[:len(indices)] {
		outside |= indices[k] | (n - 1 - indices[k])
	}
	return outside >= 0
}
