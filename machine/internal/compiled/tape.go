package compiled

import (
	"math/bits"

	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// Records pay where many children go the same way. When a few children each make calls of their own, as
// in a search, there would be a record for every call. So each of those keeps a tape instead: a bit for
// each test, and a word for each count of cells, in the order in which the replay will ask for them.
// The replay then has a set of children, as the bits of a word, wherever it would have had a number.
//
// Bits gather in a word below a leading 1, until that reaches the top. The word's place on the tape is
// set aside when it is begun, which is when the replay will fetch it.

// mostTaped is the size of the largest team that keeps tapes.
const mostTaped = 64

// A child's tape is a list, like that of a loop's records, and then two offsets in it.
const (
	usedOf    = 8  // the end of the words
	begunOf   = 12 // the place of the bits
	tapeBytes = 16
)

// keepsTapes reports whether the children of a phase make calls, and start no teams.
func keepsTapes(body *code.Body, block code.Block) bool {
	calls, forks := false, false
	for _, s := range block {
		Reach(body, s, func(_ *code.Body, s *code.Stmt, _ *code.Processor) {
			calls, forks = calls || s.Kind == code.Call, forks || s.Kind == code.Fork
		})
	}
	return calls && !forks
}

// writeSpool writes the routine that adds a word to the tape, and returns its offset.
func (u *unit) writeSpool(f *wasm.Func) {
	tape := f.Pin(u.globals.tape.Value)
	used := f.Let(tape.Plus(usedOf).Half())
	f.If(used.Less(tape.Plus(4).Half()).Not(), func() { f.Call(u.routines.grow, u.globals.tape.Value, used.Add(wasm.Int(8))) })
	f.Store(tape.Half().Add(used).At(0), f.Param(0).Value)
	f.StoreHalf(tape.Plus(usedOf), used.Add(wasm.Int(8)))
	f.Return(used)
}

// writeTurnOver writes the routine that puts the bits in their place, and begins others.
func (u *unit) writeTurnOver(f *wasm.Func) {
	g := &u.globals
	tape := f.Pin(g.tape.Value)
	f.Store(tape.Half().Add(tape.Plus(begunOf).Half()).At(0), g.bits.Shl(g.bits.LeadingZeros()))
	u.beginBits(f)
}

func (u *unit) beginBits(f *wasm.Func) {
	f.StoreHalf(u.globals.tape.At(begunOf), f.Call(u.routines.spool, wasm.Int(0))[0])
	f.Set(u.globals.bits, wasm.Int(1))
}

// taping writes a child's part in a phase. The tapes lie in the block of the parent's core.
func (fn *function) taping(child func()) {
	f, u := fn.f, fn.unit
	core := wasm.Int(coresAt)
	if fn.arm != nil {
		core = u.globals.core.Value
	}
	f.Set(u.globals.tape, fn.get(code.Position).Mul(wasm.Int(tapeBytes)).Add(core).Add(wasm.Int(tapesAt)))
	f.StoreHalf(u.globals.tape.At(usedOf), wasm.Int(0))
	f.Store(fixed(probingAt), wasm.Int(1)) // until the next poll, since children read together mostly where they begin
	u.beginBits(f)
	child()
	f.Call(u.routines.turnOver)
}

func (fn *function) tapeBit(bit int64) {
	gathered := fn.unit.globals.bits
	fn.f.Set(gathered, gathered.Shl(wasm.Int(1)).Add(wasm.Int(bit)))
	fn.f.If(gathered.IsNegative(), func() { fn.f.Call(fn.unit.routines.turnOver) })
}

// tapes reads those of a team.
type tapes struct {
	memory memory
	heads  [mostTaped]struct {
		at   int
		bits uint64 // the next at the top, and a 1 after the last
	}
}

// rewind returns the set of all the children.
func (t *tapes) rewind(m memory, core int, children int64) (all int64) {
	t.memory = m
	for child := range children {
		t.heads[child].at = int(*m.half(core + tapesAt + tapeBytes*int(child)))
		t.heads[child].bits = t.word(int(child))<<1 | 1
	}
	return int64(uint64(1)<<children - 1)
}

func (t *tapes) word(child int) uint64 {
	t.heads[child].at += 8
	return uint64(*t.memory.word(t.heads[child].at - 8))
}

// those returns the children of a set whose next bit is 1.
func (t *tapes) those(set int64) (some int64) {
	for ; set != 0; set &= set - 1 {
		child := bits.TrailingZeros64(uint64(set)) % mostTaped
		head := &t.heads[child]
		some |= int64(head.bits>>63) << child
		if head.bits <<= 1; head.bits<<1 == 0 {
			head.bits = t.word(child)<<1 | 1
		}
	}
	return some
}

// sum adds up the next word of each child of a set.
func (t *tapes) sum(set int64) (total int64) {
	for ; set != 0; set &= set - 1 {
		total += int64(t.word(bits.TrailingZeros64(uint64(set))))
	}
	return total
}
