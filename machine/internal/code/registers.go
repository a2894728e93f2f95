package code

// registers hands out a body's registers. Slots and temporaries are both stacks, so that
// statements which follow one another use the same columns again.
type registers struct {
	constants map[int64]Reg
	captured  map[Reg]Reg // by the outer body's register
	mutable   map[Reg]bool
	slots     []Reg
	temps     []Reg
	usedSlots int
	peakSlots int
	usedTemps int
}

// newReg adds a register that is a temporary, a constant, or else stored in each frame.
func (b *Body) newReg(word int64, temp, constant bool) Reg {
	r, slot := Reg(len(b.Init)), int32(-1)
	if !temp && !constant {
		slot, b.Stored = int32(len(b.Stored)), append(b.Stored, r)
	}
	b.Init, b.Temp, b.Constant, b.SlotOf = append(b.Init, word), append(b.Temp, temp), append(b.Constant, constant), append(b.SlotOf, slot)
	return r
}

func (b *Body) stored(word int64) Reg { return b.newReg(word, false, false) }

func (b *builder) constant(word int64) Reg {
	r, ok := b.constants[word]
	if !ok {
		r = b.newReg(word, false, true)
		b.constants[word] = r
	}
	return r
}

func (b *builder) constantList(words []int64) []Reg {
	regs := make([]Reg, len(words))
	for i, word := range words {
		regs[i] = b.constant(word)
	}
	return regs
}

func (b *builder) temp() Reg {
	if b.usedTemps == len(b.temps) {
		b.temps = append(b.temps, b.newReg(0, true, false))
	}
	b.usedTemps++
	return b.temps[b.usedTemps-1]
}

// slot returns a register that lasts until the end of the scope.
func (b *builder) slot() Reg {
	if b.usedSlots == len(b.slots) {
		b.slots = append(b.slots, b.stored(0))
		b.Slots = append(b.Slots, b.slots[b.usedSlots])
	}
	r := b.slots[b.usedSlots]
	b.usedSlots++
	b.peakSlots = max(b.peakSlots, b.usedSlots)
	b.mutable[r] = false
	return r
}

// several calls next n times.
func several(n int, next func() Reg) []Reg {
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = next()
	}
	return regs
}

// apart keeps every slot that an arm uses from the arms after it, which run in the same steps.
func (b *builder) apart(arm func()) {
	peak := b.peakSlots
	b.peakSlots = b.usedSlots
	arm()
	b.usedSlots, b.peakSlots = b.peakSlots, max(peak, b.peakSlots)
}

// capture returns this body's copies of registers of the outer body. They cannot change while
// this body runs: a variable that could is in a cell.
func (b *builder) capture(outer []Reg) []Reg {
	regs := make([]Reg, len(outer))
	for i, from := range outer {
		r, ok := b.captured[from]
		switch {
		case ok:
		case b.outer.Constant[from]:
			r = b.constant(b.outer.Init[from])
		default:
			r = b.stored(0)
			b.captures = append(b.captures, Transfer{from, r})
		}
		regs[i], b.captured[from] = r, r
	}
	return regs
}
