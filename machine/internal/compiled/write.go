package compiled

import (
	"math/bits"
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/judge"
	"pram/machine/internal/wasm"
)

// write is a Store that is about to land.
type write struct {
	op     *code.Op
	site   *site
	origin *code.Origin
	cell   wasm.Place
	values []wasm.Value // by field
}

// fields calls visit for each field that is written, the last first.
func (w *write) fields(visit func(cell wasm.Place, kind ir.Kind, value wasm.Value)) {
	for field, r := range slices.Backward(w.op.Access.Fields) {
		if r != code.None {
			visit(w.cell.Plus(8*field), w.op.Access.Type.Kind(field), w.values[field])
		}
	}
}

// land stores a write. If it is stamped, it combines with an earlier one of the same step.
func (fn *function) land(w write) {
	f, serial := fn.f, fn.unit.globals.serial.Value
	stamp, isMarked := wasm.Value{}, fn.markingOf(w.op, w.origin) != unmarked
	if ph := w.site.stamp; ph != nil {
		serial, stamp = ph.serial.Value, fn.restamp(w, isMarked)
	}
	if isMarked {
		fn.markWrite(w.cell, serial)
	}
	first := func() {
		w.fields(func(cell wasm.Place, kind ir.Kind, value wasm.Value) {
			if w.op.Access.Fold != 0 {
				value = fn.merged(judge.Merge(judge.Sum, w.op.Access, kind), f.Let(cell.Load(kind == ir.FloatKind)), value)
			}
			f.Store(cell, value)
		})
	}
	if w.site.stamp == nil {
		first()
		return
	}
	f.IfElse(stamp.Differs(serial), first, func() { fn.combine(w) })
}

// restamp returns a cell's stamp, and gives it that of the phase, unless its mark will.
func (fn *function) restamp(w write, isMarked bool) (old wasm.Value) {
	f, ph := fn.f, w.site.stamp
	if own, ok := ph.ownStamps[w.site]; ok {
		old = f.Let(own.Value)
		f.Set(own, ph.serial.Value)
		return old
	}
	at := fn.unit.shadowOf(w.cell)
	if old, fn.unit.stamped = f.Let(at.Half()), true; !isMarked {
		f.StoreHalf(at, ph.serial.Value)
	}
	return old
}

func (fn *function) merged(op *arith.Op, old, value wasm.Value) wasm.Value {
	return fn.f.Let(fn.apply(op, arith.Operand{Value: old, Range: arith.Any}, arith.Operand{Value: value, Range: arith.Any}))
}

// combine applies the policy to a write whose cell an earlier processor has written. An arbitrary
// choice, or what would be an error or a warning, is left to lock-step.
func (fn *function) combine(w write) {
	f, policy, isTimed := fn.f, fn.unit.options.Model.Writes, w.site.stmt.Timing == code.Timed
	if w.site.strict || isTimed && policy == judge.Exclusive {
		f.Trap()
		return
	}
	const compareEffort, mergeEffort = 1, 3 // of a field; each merge waits for the one before it
	fn.spend(compareEffort * int64(bits.OnesCount16(w.op.Access.Mask)))
	keepsFirst := policy == judge.Priority || !isTimed && policy <= judge.Common
	differs := f.Var(wasm.Int(arith.Truth(w.op.Access.Fold != 0)))
	var wins wasm.Value // of a tuple under max or min
	if (policy == judge.Max || policy == judge.Min) && bits.OnesCount16(w.op.Access.Mask) > 1 {
		wins = fn.beatsCell(w, policy)
	}
	w.fields(func(cell wasm.Place, kind ir.Kind, value wasm.Value) {
		old := f.Let(cell.Load(kind == ir.FloatKind))
		result := old
		switch merge := judge.Merge(policy, w.op.Access, kind); {
		case merge != nil:
			fn.spend(mergeEffort)
			if result = fn.merged(merge, old, value); kind == ir.FloatKind && policy != judge.Sum {
				f.If(old.FEqual(value).Not(), func() { f.Store(cell, result) }) // of two zeros, the first stays
			} else {
				f.Store(cell, result)
			}
		case wins != wasm.Value{}:
			fn.spend(mergeEffort)
			f.If(wins.IsSet(), func() { f.Store(cell, value) })
		case !keepsFirst:
			f.TrapIf(old.Differs(value))
			return
		}
		if w.op.Access.Fold == 0 {
			f.Set(differs, differs.Or(different(kind, old, value).Or(different(kind, result, value)).Value()))
		}
	})
	if isTimed {
		f.Store(differs.Mul(wasm.Int(differedAt-metAt)).At(metAt), wasm.Int(1))
	}
}

// beatsCell compares a tuple with its cell by the first field in which they differ.
func (fn *function) beatsCell(w write, policy judge.Policy) wasm.Value {
	wins := fn.f.Var(wasm.Int(0))
	w.fields(func(cell wasm.Place, kind ir.Kind, value wasm.Value) {
		old := fn.f.Let(cell.Load(kind == ir.FloatKind))
		if kind == ir.FloatKind {
			fn.f.TrapIf(old.FEqual(old).And(value.FEqual(value)).Not()) // a NaN is left to lock-step
		}
		larger := fn.merged(arith.For(ir.Lt, kind), old, value)
		fn.f.Set(wins, different(kind, old, value).Select(larger.Xor(wasm.Int(arith.Truth(policy == judge.Min))), wins.Value))
	})
	return wins.Value
}

// different is the opposite of judge.SameWord.
func different(kind ir.Kind, a, b wasm.Value) wasm.Test {
	if kind == ir.FloatKind {
		return a.FEqual(b).Not().And(a.FEqual(a).Or(b.FEqual(b)))
	}
	return a.Differs(b)
}

// mostLogged is how many sites a log can tell apart.
const mostLogged = 16

// An entry of a log has four bytes for twice the address of a cell plus the number of the site, and then the values.
func entryBytes(s *site) int { return 4 + 8*bits.OnesCount16(s.op.Access.Mask) }

func (fn *function) log(w write) {
	f, end := fn.f, fn.team.logEnd
	entry, at := f.Pin(end.Value), entryBytes(w.site)
	w.fields(func(_ wasm.Place, _ ir.Kind, value wasm.Value) {
		at -= 8
		f.Store(entry.Plus(at), value)
	})
	f.StoreHalf(entry, fn.byteOf(w.op.In[0]).Mul(wasm.Int(2)).Add(wasm.Int(slices.Index(w.site.log.logged, w.site))))
	f.Increase(end, wasm.Int(entryBytes(w.site)))
}

// commit lands the writes of a phase that lie in part of a log.
func (fn *function) commit(ph *phase, from, to wasm.Value) {
	f := fn.f
	next := f.Var(from)
	f.Loop(func(again wasm.Label) {
		f.If(next.Less(to), func() {
			entry := f.Pin(next.Value)
			head := f.Let(entry.Half())
			for k, s := range ph.logged {
				landOne := func() {
					w, at := write{s.op, s, s.origin, f.Pin(head.UnsignedShr(wasm.Int(1)).Sub(wasm.Int(k / 2))), make([]wasm.Value, len(s.op.Access.Fields))}, entryBytes(s)
					for field, r := range slices.Backward(s.op.Access.Fields) {
						if r != code.None {
							at -= 8
							w.values[field] = f.Let(entry.Plus(at).Load(s.op.Access.Type.Kind(field) == ir.FloatKind))
						}
					}
					fn.land(w)
					f.Increase(next, wasm.Int(entryBytes(s)))
					f.Go(again)
				}
				if k < len(ph.logged)-1 {
					f.If(head.And(wasm.Int(mostLogged-1)).Equal(wasm.Int(k)), landOne)
				} else {
					landOne()
				}
			}
		})
	})
}
