package compiled

import (
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// Where the cells of some arms are tangled, they are kept apart one by one. Each arm takes the next serial
// number when it starts, and marks the cells that it reads and writes with the latest. The arms that
// ran earlier but should be running now are its rivals. Their serials form one interval for each
// tangled `pardo { }` around it, and it must meet no mark of theirs. The children of a tangled team do the same.

// marking is what the tangled arms and teams around some code need its marks for.
type marking uint8

const (
	unmarked marking = iota
	forWrites
	forReads // as well, since a rival may read in the same step
)

// rivalry is the interval of one `pardo { }`, and what it hides.
type rivalry struct{ first, end0, gapStart, gapSize wasm.Value }

// forgetRivals empties the stack of the core.
func (u *unit) forgetRivals(f *wasm.Func) {
	g := &u.globals
	f.Set(g.rivals, g.core.Sub(wasm.Int(coresAt)).Mul(wasm.Int(rivalBytes/coreBytes)).Add(wasm.Int(rivalsAt)))
	f.Set(g.rivalsEnd, wasm.Int(1))
	f.Set(g.gapSize, wasm.Int(0))
}

func (r *rivalry) begin(fn *function, arm int) {
	f, g := fn.f, &fn.unit.globals
	f.Increase(g.serial, wasm.Int(1))
	switch arm {
	case 0:
		r.first = f.Let(g.serial.Value)
		return
	case 1:
		r.end0, r.gapStart, r.gapSize = f.Let(g.rivalsEnd.Value), f.Let(g.gapStart.Value), f.Let(g.gapSize.Value)
		f.Set(g.gapStart, r.end0)
		f.Set(g.gapSize, r.first.Sub(r.end0))
		f.Increase(g.rivals, wasm.Int(8))
		f.TrapIf(g.rivals.And(wasm.Int(rivalBytes - 1)).IsSet().Not())
	}
	f.Store(g.rivals.At(0), g.serial.Shl(wasm.Int(32)).Or(r.first))
	f.Set(g.rivalsEnd, g.serial.Value)
}

func (r *rivalry) end(fn *function) {
	f, g := fn.f, &fn.unit.globals
	f.Increase(g.rivals, wasm.Int(-8))
	f.Set(g.rivalsEnd, r.end0)
	f.Set(g.gapStart, r.gapStart)
	f.Set(g.gapSize, r.gapSize)
}

// markedArm writes an arm of a tangled statement.
func (fn *function) markedArm(arm code.Block, company company) {
	defer fn.enter(arm)()
	defer func(marker *code.Processor, m marking) { fn.marker, fn.marking = marker, m }(fn.marker, fn.marking)
	outer := fn.marking
	for k, s := range arm {
		if fn.marker, fn.marking = s.Self, max(outer, forWrites); fn.unit.variant.mindsReads && company.together[s] {
			fn.marking = forReads
		}
		fn.block(arm[k : k+1])
	}
	fn.tick()
}

// writeIsRival writes the routine that looks for a mark among the intervals, from the top down.
// The bottom of the stack holds an empty one.
func (u *unit) writeIsRival(f *wasm.Func) {
	mark, at := f.Param(0), f.Var(u.globals.rivals.Value)
	f.While(mark.Less(at.At(0).Half()), func() { f.Increase(at, wasm.Int(-8)) })
	f.Set(u.globals.fuel, u.globals.fuel.Sub(u.globals.rivals.Sub(at.Value).UnsignedShr(wasm.Int(1))))
	f.Return(mark.Less(at.At(4).Half()).Value())
}

// ifRivals runs one of two paths, by whether a mark is a rival's. Most marks are the arm's own, or
// its parent's, or 0.
func (fn *function) ifRivals(mark wasm.Value, then func()) {
	f, g, one := fn.f, &fn.unit.globals, wasm.Int(1)
	f.If(mark.Sub(one).Below(g.rivalsEnd.Sub(one)), func() {
		f.If(mark.Sub(g.gapStart.Value).Below(g.gapSize.Value).Not(), func() { f.If(f.Call(fn.unit.routines.isRival, mark)[0].IsSet(), then) })
	})
}

// markingOf is what an access needs marks for.
func (fn *function) markingOf(op *code.Op, origin *code.Origin) (m marking) {
	if !origin.Owner.Under(fn.marker) && !fn.unit.isTally(origin) {
		m = fn.marking
	}
	if fn.team != nil {
		m = max(m, fn.unit.plan.sites[op].marking)
	}
	return m
}

// markWrite traps if a rival has touched a cell.
func (fn *function) markWrite(cell wasm.Place, serial wasm.Value) {
	f := fn.f
	read, written := f.Let(cell.Plus(shadow+4).Half()), f.Let(cell.Plus(shadow).Half())
	fn.ifRivals(read, f.Trap)
	fn.ifRivals(written, f.Trap)
	f.StoreHalf(cell.Plus(shadow), serial)
}

// markRead traps if a rival has written a cell. If one has read it, that mark stays, since it is
// also a rival of whoever comes later and is this arm's.
func (fn *function) markRead(op *code.Op, cell wasm.Place) {
	f, u, origin := fn.f, fn.unit, fn.originOf(op.In[0])
	m := fn.markingOf(op, origin)
	isWritten := m != unmarked && (among(origin, u.armWrites) || fn.team != nil && among(origin, u.writes))
	isJudged := m == forReads && fn.stmt.Timing == code.Timed && op.Access.Privacy == code.Public
	if !isWritten && !isJudged {
		return
	}
	read := f.Let(cell.Plus(shadow + 4).Half())
	if isWritten {
		fn.ifRivals(f.Let(cell.Plus(shadow).Half()), f.Trap)
	}
	f.StoreHalf(cell.Plus(shadow+4), u.globals.serial.Value)
	fn.ifRivals(read, func() {
		if f.StoreHalf(cell.Plus(shadow+4), read); isJudged {
			fn.doubt()
			if s := u.plan.sites[op]; fn.team == nil || !s.probed {
				fn.probe(op)
			}
		}
	})
}
