package compiled

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// Some things must happen in the order of the steps, though no processor can see them: printing a line, and
// writing to an inbox. An arm leaves these as errands, with the time. When the unit has ended, the host sorts them and
// carries them out. Arms run in processor order, so a stable sort gives that order within each step.
//
// A print takes no step. Between two steps, all who are at a print write their lines, and then those who
// have come to another. So a time is counted in such rounds as well.

// errand is a word of a write, or one of those of a line.
type errand struct {
	key  int64 // the steps since the unit began, the round, and the number of the operation
	word int64
}

// batches are errands in the order in which they were left. One long list would be copied each time it grew.
type batches [][]errand

// errandSite is an operation that leaves errands, with its inbox unless it prints.
type errandSite struct {
	op     *code.Op
	origin *code.Origin
}

// The bits of a key.
const (
	numberBits = 8
	roundBits  = 16
	stepBits   = 63 - kindBits - roundBits - numberBits
)

// mostErrands keeps sorting, which cannot be interrupted, within about a tenth of a second.
const mostErrands = 1 << 22

func (e errand) number() int { return int(e.key % (1 << numberBits)) }

func (e errand) step() int64 { return e.key >> (numberBits + roundBits) }

// firstRound is the time of the present step.
func (fn *function) firstRound() wasm.Value {
	steps := fn.f.Let(fn.now().Sub(fixed(clockAt).Word()))
	fn.f.TrapIf(steps.UnsignedShr(wasm.Int(stepBits)).IsSet())
	return steps.Shl(wasm.Int(roundBits))
}

// leaveErrands traps in a team, whose children do not know the time.
func (fn *function) leaveErrands(site errandSite, time wasm.Value, words []wasm.Value) {
	u := fn.unit
	if fn.team != nil || len(u.errands) == 1<<numberBits {
		fn.f.Trap()
		return
	}
	const errandEffort = 64
	fn.spend(errandEffort * int64(len(words)))
	key := fn.f.Let(time.Shl(wasm.Int(numberBits)).Add(wasm.Int(len(u.errands))))
	for _, word := range words {
		fn.report(change{errands, key, word})
	}
	u.errands = append(u.errands, site)
}

// printed lists the registers of a line. It starts with one that no item needs, so that each line has an errand.
func printed(op *code.Op) []code.Reg {
	regs := []code.Reg{code.Zero}
	for _, item := range op.Items {
		regs = append(regs, item.Value.Regs...)
	}
	return regs
}

// print traps where lock-step would lose little, since that shows a line at once: outside arms, and in a loop that it
// can hand back after the pass. It also traps for an array, whose cells may change.
func (fn *function) print(op *code.Op) {
	f, round := fn.f, fn.unit.globals.round
	if fn.arm == nil || !fn.unit.prints || slices.ContainsFunc(op.Items, func(item code.Item) bool { return item.Value.Type.IsArray() }) {
		f.Trap()
		return
	}
	time := f.Let(f.Let(fn.firstRound()).Max(round.Value))
	f.Set(round, time.Add(wasm.Int(1)))
	f.TrapIf(round.And(wasm.Int(1<<roundBits - 1)).IsSet().Not())
	fn.leaveErrands(errandSite{op: op}, time, fn.getAll(printed(op)))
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

// runErrands fills the inboxes and words the lines. It fails where lock-step would have something to say.
func (a *attempt) runErrands() (text []byte, ok bool) {
	o, deliveries := &a.engine.options, a.deliveries()
	for left := inOrder(slices.Concat(a.errands[0]...)); len(left) > 0; {
		op := a.unit.errands[left[0].number()].op
		if op.Kind == code.Store {
			if !a.deliver(deliveries[left[0].number()], left[0]) {
				return nil, false
			}
			left = left[1:]
			continue
		}
		regs := printed(op)
		text, ok = o.Line(text, op.Items, func(r code.Reg) int64 { return left[slices.Index(regs, r)].word })
		if left = left[len(regs):]; !ok || o.Interrupted() {
			return nil, false
		}
	}
	return text, true
}

// inOrder sorts by time, a byte at a time. That is stable, and ten times as fast as the library's stable sort.
func inOrder(list []errand) []errand {
	differences := int64(0)
	for _, e := range list {
		differences |= e.key ^ list[0].key
	}
	sorted := make([]errand, len(list)*int(arith.Truth(differences>>numberBits != 0)))
	for shift := numberBits; differences>>shift != 0; shift += 8 {
		if byte(differences>>shift) == 0 {
			continue
		}
		var next [257]int
		for _, e := range list {
			next[1+int(byte(e.key>>shift))]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, e := range list {
			sorted[next[byte(e.key>>shift)]] = e
			next[byte(e.key>>shift)]++
		}
		list, sorted = sorted, list
	}
	return list
}
