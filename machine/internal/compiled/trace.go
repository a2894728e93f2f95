package compiled

import (
	"slices"

	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// A network must hear of every step. So in a run that has one, the code writes a trace of its steps and their
// accesses, processor after processor, and retell.go goes through that in the order of the steps.
//
// That needs each child to know the time, and each cell to lie in a loan. So only a lone processor and its arms are
// traced, and only if they declare no cells. Those are the narrow programs, on which lock-step is slowest.

// An entry of a trace has four bytes. The lowest says what it is, and the others hold a number.
const (
	stepEntry   = iota
	armsEntry   // with how many follow; each starts with the count of its entries
	accessEntry // and the following ones, by the number of the access, with the address of its cell

	entryKinds = 1 << 8
	traceReach = 8 << 24 // the bytes that an entry can address
)

// Traceable reports whether a statement can be compiled for a network.
func Traceable(body *code.Body, root *code.Stmt) bool {
	traceable := true
	Reach(body, root, func(_ *code.Body, s *code.Stmt, _ *code.Processor) {
		code.WalkOps(s.Ops, func(op *code.Op) { traceable = traceable && op.Kind != code.Declare && op.Kind != code.Free })
		traceable = traceable && s.Kind != code.Fork
	})
	return traceable
}

func (u *unit) traces() bool { return u.options.Network != nil }

// trace adds an entry, and returns its place.
func (fn *function) trace(kind int, number wasm.Value) wasm.Place {
	f, end := fn.f, fixed(traceEndAt)
	at := f.Let(end.Word())
	f.TrapIf(at.Less(fn.unit.globals.logLimit.Value).Not())
	f.Store(end, at.Add(wasm.Int(4)))
	f.StoreHalf(at.At(0), number.Mul(wasm.Int(entryKinds)).Add(wasm.Int(kind)))
	return at.At(0)
}

func (fn *function) traceStep() {
	if fn.unit.traces() {
		fn.handOverTrace()
		fn.trace(stepEntry, wasm.Int(0))
	}
}

// traceAccess leaves out a write to a cell that the statement writes again, as lock-step does.
func (fn *function) traceAccess(op *code.Op) {
	u := fn.unit
	if !u.traces() {
		return
	}
	if !slices.Contains(u.traced, op.Access) {
		u.traced = append(u.traced, op.Access)
	}
	kind := accessEntry + slices.Index(u.traced, op.Access)
	u.refused = u.refused || kind >= entryKinds
	fn.f.Block(func(end wasm.Label) {
		for _, later := range op.Access.Later {
			fn.f.GoIf(fn.byteOf(op.In[0]).Equal(fn.byteOf(later.Address)), end)
		}
		fn.trace(kind, fn.get(op.In[0]))
	})
}

// traceArms returns what writes each of some arms.
func (fn *function) traceArms(s *code.Stmt) func(arm func()) {
	if !fn.unit.traces() {
		return func(arm func()) { arm() }
	}
	fn.handOverTrace()
	fn.trace(armsEntry, wasm.Int(len(s.Blocks)))
	return func(arm func()) {
		count := fn.trace(0, wasm.Int(0))
		arm()
		fn.f.StoreHalf(count, fixed(traceEndAt).Word().Sub(count.Address()).UnsignedShr(wasm.Int(2)))
	}
}

// handOverTrace has a long trace retold. The lone processor does so between its steps, when the trace holds only whole ones.
func (fn *function) handOverTrace() {
	const long = 256 << 10
	if fn.arm == nil {
		fn.f.If(wasm.Int(logsAt+long).Less(fixed(traceEndAt).Word()), func() { fn.unit.ask(fn.f, retellTrace) })
	}
}
