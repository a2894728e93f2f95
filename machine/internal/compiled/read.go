package compiled

import (
	"math"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// Hulls and marks can show that reads are exclusive, but not that they are concurrent: two processors
// may read one cell in different steps. Where the model forbids concurrent reads, any doubt goes to
// lock-step. Where it only matters for the report, the code goes on and looks for a witness, by
// noting each read with its time in a small table. One witness settles the matter for the whole run.

func (fn *function) doubt() {
	if fn.unit.options.Model.ConcurrentReads {
		fn.f.Store(fixed(doubtAt), wasm.Int(1))
		fn.f.Store(fixed(probingAt), wasm.Int(1))
	} else {
		fn.f.Trap()
	}
}

// probe notes a read, and stops the unit if the same has been noted before. It rests until there is a doubt.
func (fn *function) probe(op *code.Op) {
	if f := fn.f; fn.unit.options.Model.ConcurrentReads {
		f.If(fixed(probingAt).Word().IsSet(), func() {
			fn.note(op, op.Access.Reference, func() {
				f.Store(fixed(witnessAt), wasm.Int(1))
				f.Trap()
			})
		})
	}
}

// note runs some code if an access of the same kind to the same cell has been noted for this step.
func (fn *function) note(op *code.Op, kind int, again func()) {
	f, u, g := fn.f, fn.unit, &fn.unit.globals
	u.probed++
	now, known := fn.timeOf(op)
	if !known {
		now = fn.whereabouts()
	}
	births := wasm.Int(0)
	if origin := fn.originOf(op.In[0]); u.declared[origin] || origin.Unknown && len(u.declared) > 0 {
		// Or it might be another array in the same place. Nothing takes that of a loan.
		births = fn.byteOf(op.In[0]).Less(fixed(loansEndAt).Word()).Select(births, g.births.Value)
	}
	note := f.Let(blend(0, wasm.Int(kind), births, now, fn.byteOf(op.In[0])))
	// Each shelf of the table gets a quarter as many notes as the one before, and so keeps them longer.
	shelf := note.Or(wasm.Int(1 << (64 - 2*shelves))).LeadingZeros().UnsignedShr(wasm.Int(1))
	slot := shelf.Mul(wasm.Int(probes / shelves)).Add(note.UnsignedShr(wasm.Int(36)).And(wasm.Int(probes/shelves - 1)))
	entry := f.Pin(g.core.Add(slot.Mul(wasm.Int(8)))).Plus(probesAt)
	f.If(entry.Word().Equal(note), again)
	f.Store(entry, note)
}

// takesNotes reports whether the code may need its whereabouts.
func (v variant) takesNotes() bool { return v.mindsReads || v.keepsTallies }

// whereabouts is the same for two children only if they are at this point of the code in the same step.
func (fn *function) whereabouts() wasm.Value {
	fn.unit.probed++
	parts := []wasm.Value{wasm.Int(fn.unit.probed), fn.now(), fn.unit.globals.teams.Value, fn.team.path}
	for p := fn.team.pass; p != nil; p = p.outer {
		parts = append(parts, p.offset.Value)
	}
	return blend(1, parts...)
}

// blend is a sum of some parts, each times a number that looks random.
func blend(salt int64, parts ...wasm.Value) wasm.Value {
	sum := wasm.Int(arith.Hash(salt, -1))
	for k, part := range parts {
		sum = sum.Add(part.Mul(wasm.Int(arith.Hash(salt, int64(k)) | 1)))
	}
	return sum
}

// touch takes the cell of an access into its hulls.
func (fn *function) touch(op *code.Op) {
	s, cell := fn.unit.plan.sites[op], fn.get(op.In[0])
	if !fn.hoisted[op] {
		fn.widen(s, cell, cell)
	}
	if s.probed {
		fn.probe(op)
	}
}

func (fn *function) widen(s *site, low, high wasm.Value) {
	for _, h := range s.hulls {
		unit := wasm.Int(1)
		if h.overlap == doubtful {
			unit = wasm.Int(cellBytes(s.origin)) // one reference may read arrays of several types
		}
		fn.f.Set(h.low, h.low.Min(fn.f.Let(low.Mul(unit))))
		fn.f.Set(h.high, h.high.Max(fn.f.Let(high.Mul(unit))))
	}
}

func (h *hull) begin(f *wasm.Func) {
	h.low, h.high, h.allLow, h.allHigh = f.Local(false), f.Local(false), f.Var(wasm.Int(math.MaxInt32)), f.Var(wasm.Int(-1))
}

func (h *hull) beginChild(f *wasm.Func) {
	f.Set(h.low, wasm.Int(math.MaxInt32))
	f.Set(h.high, wasm.Int(-1))
}

// endChild compares the child's hull with that of all before it.
func (fn *function) endChild(h *hull) {
	f := fn.f
	overlaps := h.allHigh.Less(h.low.Value).Or(h.high.Less(h.allLow.Value)).Not()
	switch h.overlap {
	case fatal:
		fn.ifOverlaps(h, overlaps, f.Trap)
	case doubtful:
		fn.ifOverlaps(h, overlaps, fn.doubt)
	}
	f.Set(h.allLow, h.allLow.Min(h.low.Value))
	f.Set(h.allHigh, h.allHigh.Max(h.high.Value))
}

func (fn *function) endTeam(h *hull) {
	for _, other := range h.apart {
		fn.ifOverlaps(h, h.allHigh.Less(other.allLow.Value).Or(other.allHigh.Less(h.allLow.Value)).Not(), fn.f.Trap)
	}
}

// ifOverlaps notes the team, so that it can be tried with tallies or marks. Where there are no calls, lock-step does as well as marks.
func (fn *function) ifOverlaps(h *hull, test wasm.Test, then func()) {
	fn.f.If(test, func() {
		if u := fn.unit; len(u.procs) > 0 || u.mayTally() {
			fn.f.Store(fixed(overlapAt), wasm.Int(fn.unit.number(h.fork)))
		}
		then()
	})
}
