package compiled

import (
	"sync"

	"pram/lang/ir"
	"pram/machine/internal/code"
	"pram/machine/internal/heap"
	"pram/machine/internal/wasm"
)

// An arm has the host word a line at once, and leaves an errand to show it.
//
// A print takes no step. Between two steps, all who are at a print write their lines, and then those who
// have come to another. So the time of an errand is counted in such rounds as well.

// mostPrinted is the cells of an array above which lock-step prints it, since that needs no copy.
const mostPrinted = 1 << 20

// print traps outside arms, and in a unit that is a loop. Lock-step then takes little more than the print, and shows the line at once.
func (fn *function) print(op *code.Op) {
	f, u, round := fn.f, fn.unit, fn.unit.globals.round
	if fn.arm == nil || !u.prints || !fn.mayLeaveErrand() || fn.marking != unmarked && len(op.Arrays()) > 0 {
		f.Trap()
		return
	}
	for _, view := range op.Arrays() {
		f.TrapIf(wasm.Int(mostPrinted).Less(fn.claimView(view)))
	}
	var words []wasm.Value
	op.Uses(func(r code.Reg) { words = append(words, fn.get(r)) })
	at := u.reserve(8 * len(words))
	for k, word := range words {
		f.Store(u.globals.core.At(at+8*k), word)
	}
	time := f.Let(f.Let(fn.firstRound()).Max(round.Value))
	f.Set(round, time.Add(wasm.Int(1)))
	f.TrapIf(round.And(wasm.Int(1<<roundBits - 1)).IsSet().Not())
	fn.leaveErrand(errandSite{op: op}, time, u.ask(f, wordLine, wasm.Int(len(u.errands)), u.globals.core.Add(wasm.Int(at))))
}

// sideBySide returns what writes each of some arms, so that all start in one round, and their parent goes on after the last.
func (fn *function) sideBySide() func(arm func()) {
	if !fn.unit.prints {
		return func(arm func()) { arm() }
	}
	f, round := fn.f, fn.unit.globals.round
	first, last := f.Let(round.Value), f.Var(round.Value)
	return func(arm func()) {
		f.Set(round, first)
		arm()
		f.Set(last, last.Max(round.Value))
		f.Set(round, last.Value)
	}
}

// lines are those of an attempt, in the order in which its cores have worded them.
type lines struct {
	lock sync.Mutex
	text []byte
	ends []int
}

func (l *lines) line(number int64) []byte {
	if number == 0 {
		return l.text[:l.ends[0]]
	}
	return l.text[l.ends[number-1]:l.ends[number]]
}

// wordLine takes the words of a print's items from some address, and returns the number of the line.
func (a *attempt) wordLine(op *code.Op, at int) (number, fault int64) {
	l := &a.lines
	l.lock.Lock()
	defer l.lock.Unlock()
	text, effort, fits := a.engine.options.Line(l.text, op.Items, func(x code.Operand) ir.Value {
		words := a.memory.words(at, len(x.Regs))
		if at += 8 * len(words); x.Type.IsArray() {
			return a.memory.copyOf(heap.ShapeOf(x.Type, words), words[0])
		}
		return a.engine.options.Heap.Value(x.Type, words)
	})
	a.fuel.Add(effort * fuelPerEffort)
	if l.text, l.ends = text, append(l.ends, len(text)); !fits || int64(len(text)) > a.bookRoom || a.effort() > a.allowed || a.mustGiveUp() {
		return 0, failed
	}
	return int64(len(l.ends) - 1), 0
}

// copyOf gathers the cells of a view that starts at some address.
func (m memory) copyOf(view heap.View, first int64) ir.Value {
	value, fields := view.Value(), len(view.Type.Fields)
	for k := range int64(view.Cells()) {
		address := first
		for dim := view.Type.Dims - 1; dim >= 0; dim-- {
			address, k = address+k%view.Lens[dim]*view.Strides[dim], k/view.Lens[dim]
		}
		for field, word := range m.words(8*fields*int(address), fields) {
			value.Fields[field] = append(value.Fields[field], word)
		}
	}
	return value
}
