package compiled

import (
	"pram/machine/internal/arith"
	"pram/machine/internal/wasm"
)

// routines are the functions that every unit has.
type routines struct {
	poll    *wasm.Func // takes the time; hands the host its changes, and gets more fuel
	take    *wasm.Func // takes a size in bytes, and returns a block of zeros
	cut     *wasm.Func // does what take cannot do quickly; a function that asks the host saves many registers
	give    *wasm.Func // takes a block and its size
	grow    *wasm.Func // takes a loop's list, and how many bytes of records it needs
	isRival *wasm.Func // takes a mark

	spool, turnOver *wasm.Func // of tapes
}

func (u *unit) declareRoutines() {
	routine := func(params, results int) *wasm.Func {
		return u.module.Func(make([]bool, params), make([]bool, results))
	}
	u.routines = routines{routine(1, 0), routine(1, 1), routine(1, 1), routine(2, 0), routine(2, 0), routine(1, 1), routine(1, 1), routine(0, 0)}
}

// writeRoutines comes last, when it is known whether cells have stamps.
func (u *unit) writeRoutines() {
	u.writePoll(u.routines.poll)
	u.writeTake(u.routines.take)
	u.writeCut(u.routines.cut)
	u.writeGive(u.routines.give)
	u.writeGrow(u.routines.grow)
	u.writeIsRival(u.routines.isRival)
	u.writeSpool(u.routines.spool)
	u.writeTurnOver(u.routines.turnOver)
}

// ask calls the host, and traps if that fails.
func (u *unit) ask(f *wasm.Func, s service, args ...wasm.Value) wasm.Value {
	args = append([]wasm.Value{wasm.Int(s)}, args...)
	for len(args) < wasm.HostArgs {
		args = append(args, wasm.Int(0))
	}
	result := f.Call(u.module.Host, args...)[0]
	f.TrapIf(result.Equal(wasm.Int(wasm.Refusal)))
	return result
}

func (u *unit) writePoll(f *wasm.Func) {
	g := &u.globals
	f.TrapIf(wasm.Int(maxSerial).Less(g.serial.Value))
	u.ask(f, poll, wasm.Int(fuelAtOnce).Sub(g.fuel.Value), f.Param(0).Value, g.calm.Value, g.events.Value, g.passes.Value)
	f.Set(g.fuel, wasm.Int(fuelAtOnce))
	u.forgetEvents(f)
	f.Increase(g.polls, wasm.Int(1))
}

func (u *unit) forgetEvents(f *wasm.Func) {
	f.Set(u.globals.events, u.globals.core.Add(wasm.Int(eventsAt)))
}

// maxSerial leaves room in a mark for all the serials that can be taken between two polls.
const maxSerial = 1 << 31

// freeList returns the head of the list for small blocks of some size, and the size of those.
func (u *unit) freeList(f *wasm.Func, bytes wasm.Value) (head wasm.Place, size wasm.Value) {
	class := f.Let(wasm.Int(64).Sub(bytes.Sub(wasm.Int(1)).Or(wasm.Int(31)).LeadingZeros()))
	return f.Pin(u.globals.core.Add(class.Mul(wasm.Int(8)))).Plus(freeListsAt), wasm.Int(1).Shl(class)
}

// writeTake finds a little block on its free list.
func (u *unit) writeTake(f *wasm.Func) {
	const little = 256
	g, bytes := &u.globals, f.Param(0).Value
	f.Increase(g.births, wasm.Int(1))
	f.Set(g.fuel, g.fuel.Sub(bytes.UnsignedShr(wasm.Int(2))))
	f.If(bytes.Less(wasm.Int(little+1)), func() {
		head, _ := u.freeList(f, bytes)
		block := f.Let(head.Word())
		f.If(block.IsSet(), func() {
			f.Store(head, block.At(0).Word())
			next := f.Var(block)
			f.Loop(func(again wasm.Label) { // every size of block is a multiple of 32
				at := f.Pin(next.Value)
				for offset := 24; offset >= 0; offset -= 8 {
					if u.marked || u.stamped && offset < 16 {
						f.Store(u.shadowOf(at).Plus(offset), wasm.Int(0))
					}
					f.Store(at.Plus(offset), wasm.Int(0))
				}
				f.Increase(next, wasm.Int(32))
				f.GoIf(next.Less(block.Add(bytes)), again)
			})
			f.Return(block)
		})
	})
	f.Return(f.Call(u.routines.cut, bytes)...)
}

func (u *unit) writeCut(f *wasm.Func) {
	bytes := f.Param(0).Value
	f.If(wasm.Int(smallBytes).Less(bytes), func() { f.Return(u.ask(f, takeBlock, bytes)) })
	head, size := u.freeList(f, bytes)
	block := f.Var(head.Word())
	f.IfElse(block.IsSet(), func() { f.Store(head, block.At(0).Word()) }, func() {
		bump := u.globals.core.At(bumpAt)
		f.Set(block, bump.Word())
		f.If(bump.Plus(8).Word().Less(block.Add(size)), func() {
			f.Set(block, u.ask(f, takeBlock, wasm.Int(bumpBytes)))
			f.Store(bump.Plus(8), block.Add(wasm.Int(bumpBytes)))
		})
		f.Store(bump, block.Add(size))
	})
	if f.Clear(block.Value, bytes); u.shadowed() {
		f.Clear(u.shadowOf(block.At(0)).Address(), bytes.UnsignedShr(wasm.Int(1-arith.Truth(u.marked))))
	}
	f.Return(block.Value)
}

func (u *unit) writeGive(f *wasm.Func) {
	block, bytes := f.Param(0).Value, f.Param(1).Value
	f.IfElse(bytes.Sub(wasm.Int(1)).Below(wasm.Int(smallBytes)), func() {
		head, _ := u.freeList(f, bytes)
		f.Store(block.At(0), head.Word())
		f.Store(head, block)
	}, func() { u.ask(f, giveBlock, block, bytes) })
}

func (u *unit) writeGrow(f *wasm.Func) {
	list, bytes := f.Pin(f.Param(0).Value), f.Let(f.Param(1).Mul(wasm.Int(2)))
	records, old := f.Call(u.routines.take, bytes)[0], f.Let(list.Plus(4).Half())
	f.If(old.IsSet(), func() {
		f.Copy(records, list.Half(), old)
		f.Call(u.routines.give, list.Half(), old)
	})
	f.StoreHalf(list, records)
	f.StoreHalf(list.Plus(4), bytes)
}
