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

// errand is a write with its value, or a line with its number.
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

// mayLeaveErrand is false in a team, whose children do not know the time.
func (fn *function) mayLeaveErrand() bool {
	return fn.team == nil && len(fn.unit.errands) < 1<<numberBits
}

func (fn *function) leaveErrand(site errandSite, time, word wasm.Value) {
	const errandEffort = 64
	fn.spend(errandEffort)
	fn.report(change{errands, time.Shl(wasm.Int(numberBits)).Add(wasm.Int(len(fn.unit.errands))), word})
	fn.unit.errands = append(fn.unit.errands, site)
}

// runErrands fills the inboxes, and returns the lines in order. It fails if a write needs lock-step.
func (a *attempt) runErrands() (text []byte, ok bool) {
	deliveries := a.deliveries()
	for _, e := range inOrder(slices.Concat(a.errands[0]...)) {
		if d := deliveries[e.number()]; d.inbox == nil {
			text = append(text, a.lines.line(e.word)...)
		} else if !a.deliver(d, e) {
			return nil, false
		}
	}
	return text, true
}

// inOrder sorts by time, a byte at a time. That is stable, and takes linear time.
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
