package compiled

import (
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// This file writes how a child says where it goes, in the records of shape.go or on its tape.

// pass is the pass of a loop that a child is in. Its methods do nothing outside a team, where it is nil.
type pass struct {
	outer          *pass
	turn           *turn
	list           wasm.Value // where the address and the size of the loop's records are kept
	records, bytes wasm.Var
	offset         wasm.Var // of this pass's record
}

func (fn *function) beginLoop(s *code.Stmt) *pass {
	if fn.team == nil {
		return nil
	}
	f := fn.f
	p := &pass{outer: fn.team.pass, turn: fn.team.shaper.turns[s], records: f.Local(false), bytes: f.Local(false), offset: f.Var(wasm.Int(0))}
	if !fn.team.taped {
		p.list = f.Let(fn.record().Add(wasm.Int(p.turn.counter)))
		p.open(f)
	}
	fn.team.pass = p
	return p
}

func (p *pass) open(f *wasm.Func) {
	list := f.Pin(p.list)
	f.Set(p.bytes, list.Plus(4).Half())
	f.Set(p.records, list.Half())
}

func (p *pass) advance(fn *function) {
	if p != nil {
		fn.countIf(0, false)
		fn.f.Increase(p.offset, wasm.Int(p.turn.bytes))
	}
}

// finish counts a child that fails the loop's own test.
func (p *pass) finish(fn *function) {
	if p != nil {
		fn.countIf(0, true)
	}
}

func (p *pass) end(fn *function) {
	if p != nil {
		fn.team.pass = p.outer
	}
}

// record is the address of the record for where the child is. A pass gets one when it first needs it.
func (fn *function) record() wasm.Value {
	p, f := fn.team.pass, fn.f
	if p == nil {
		return fn.team.root
	}
	f.If(p.offset.Less(p.bytes.Value).Not(), func() {
		f.Call(fn.unit.routines.grow, p.list, p.offset.Add(wasm.Int(p.turn.bytes)))
		p.open(f)
	})
	return p.records.Add(p.offset.Value)
}

func (fn *function) addToRecord(counter int, by wasm.Value) {
	count := fn.f.Pin(fn.record()).Plus(counter)
	fn.f.StoreHalf(count, count.Half().Add(by))
}

// countIf says whether a child is one of those that a counter counts.
func (fn *function) countIf(counter int, counts bool) {
	if fn.team.taped {
		fn.tapeBit(arith.Truth(counts))
	} else if counts {
		fn.addToRecord(counter, wasm.Int(1))
	}
}

// count says whether a child takes the first arm of an `if`, or leaves a region, if anybody needs to know.
func (fn *function) count(s *code.Stmt, does bool) {
	if fn.team == nil {
		return
	}
	if t := fn.team.shaper.turns[s]; t != nil && t.counter >= 0 {
		fn.countIf(t.counter, does)
	}
}

func (fn *function) countChildren(fork *code.Stmt, children wasm.Value) {
	if fn.team != nil {
		fn.addToRecord(fn.team.shaper.turns[fork].counter, children)
	}
}

// countCells says how many cells an operation makes or frees.
func (fn *function) countCells(op *code.Op, total wasm.Value, sign int64) {
	switch {
	case fn.team != nil && fn.team.taped:
		fn.f.Call(fn.unit.routines.spool, total)
	case fn.team != nil:
		fn.ifSet(total, func() { fn.addToRecord(fn.team.shaper.counters[op], total) })
	default:
		fn.ifSet(total, func() { fn.report(change{cells, fn.now(), total.Mul(wasm.Int(sign))}) })
	}
}

// calleeRecord is the address of the record for a call. The first child to make that call makes it.
func (fn *function) calleeRecord(s *code.Stmt) wasm.Value {
	if fn.team.taped {
		return wasm.Int(0)
	}
	f, t := fn.f, fn.team.shaper.turns[s]
	link := f.Pin(fn.record()).Plus(t.counter)
	f.If(link.Half().IsSet().Not(), func() { f.StoreHalf(link, f.Call(fn.unit.routines.take, wasm.Int(max(t.callee.bytes, 4)))[0]) })
	return link.Half()
}
