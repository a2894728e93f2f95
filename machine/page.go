package machine

import (
	"slices"
	"unsafe"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// page holds the frames of up to maxRows processors of one body, a row each.
type page struct {
	block    *block
	id       int
	order    int // among the pages of its block
	rows     int
	capacity int
	regs     []int64 // all registers, in a page for one row
	slots    []slot  // otherwise the stored ones, in the order of the body's Stored
	slotOf   []int32
}

// slot is one register of all rows.
type slot struct {
	vec
	set bool
}

// frameTable finds pages by their ids, and keeps those that are done for another use.
type frameTable struct {
	pages      []*page
	spare      [][2][]*page // by body: pages for several rows, and for one
	spans      [][]span
	processors int64 // alive, below the first
}

func (p *page) word(r code.Reg, row int) int64 {
	switch {
	case p.regs != nil:
		return p.regs[r]
	case p.slotOf[r] < 0:
		return p.block.body.Init[r]
	}
	v := p.slots[p.slotOf[r]].vec
	if v.isFormula() {
		return v.base + v.step*int64(row)
	}
	return v.col()[row]
}

// reader reads the registers of one row.
func (p *page) reader(row int) func(code.Reg) int64 {
	return func(r code.Reg) int64 { return p.word(r, row) }
}

// read returns a register of some lanes. It may borrow the page's column.
func (w *worker) read(l *lanes, r code.Reg) vec {
	p := l.page
	if l.n == 1 || p.slotOf[r] < 0 {
		return uniform(p.word(r, l.first))
	}
	switch v := p.slots[p.slotOf[r]].vec; {
	case v.isFormula():
		return v
	case l.rows == nil:
		return column(v.col()[l.first : l.first+l.n])
	default:
		col := w.scratch.words.take(l.n)
		gather(col, v.col(), l.rows)
		return column(col)
	}
}

// write sets a register of some lanes. If only they matter, the page's other rows may change too.
func (w *worker) write(l *lanes, r code.Reg, v vec, only bool) {
	p := l.page
	if p.regs != nil {
		p.regs[r] = v.at(l, 0)
		return
	}
	s := &p.slots[p.slotOf[r]]
	only = only || l.n == p.rows || !s.set
	if v.isFormula() && (only || s.vec == v) && !w.tuning.plain {
		w.unset(s)
		*s = slot{v, true}
		return
	}
	if s.isFormula() {
		col := w.memory.words.take(p.capacity)
		if !only {
			s.writeTo(col[:p.rows], &lanes{})
		}
		*s = slot{column(col), true}
	}
	if l.rows == nil {
		v.writeTo(s.col()[l.first:l.first+l.n], l)
	} else {
		scatter(s.col(), w.columnOf(l, v), l.rows)
	}
}

func (m *Machine) unset(s *slot) {
	if !s.isFormula() {
		m.memory.words.give(s.col())
	}
	*s = slot{}
}

// forget frees the column of a register that no row of a page needs any more.
func (m *Machine) forget(p *page, r code.Reg) {
	if p.regs == nil {
		m.unset(&p.slots[p.slotOf[r]])
	}
}

func (t *frameTable) spares(body *code.Body, capacity int) *[]*page {
	return &t.spare[body.ID][arith.Truth(capacity == 1)]
}

// newPage adds an empty page to a block.
func (m *Machine) newPage(b *block, capacity int) *page {
	var p *page
	if spare := m.frames.spares(b.body, capacity); len(*spare) > 0 {
		p, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
	} else {
		p = m.makePage(b.body, capacity)
	}
	p.block, p.order, p.rows, p.capacity = b, len(b.pages), 0, capacity
	b.pages = append(b.pages, p)
	copy(p.regs, b.body.Init)
	for _, global := range b.body.Globals {
		if word := m.main.root.regs[global.From]; p.regs != nil {
			p.regs[global.To] = word
		} else {
			p.slots[p.slotOf[global.To]] = slot{uniform(word), true}
		}
	}
	return p
}

// pageBytes is what the scheduler needs for a page, apart from its registers.
const pageBytes = int64(unsafe.Sizeof(page{}) + unsafe.Sizeof(block{}) + 2*unsafe.Sizeof(span{}))

func (m *Machine) makePage(body *code.Body, capacity int) *page {
	p := &page{id: len(m.frames.pages), slotOf: body.SlotOf}
	if capacity == 1 {
		p.regs = make([]int64, len(body.Init))
	} else {
		p.slots = make([]slot, len(body.Stored))
		m.memory.used.Add(int64(unsafe.Sizeof(job{}) + 4*unsafe.Sizeof(record{})))
	}
	m.frames.pages = append(m.frames.pages, p)
	m.memory.used.Add(pageBytes + bytesOf(p.regs) + bytesOf(p.slots))
	return p
}

// release recycles the pages of a block whose frames are all done.
func (m *Machine) release(b *block) {
	for _, p := range slices.Backward(b.pages) {
		for i := range p.slots {
			if p.slots[i].set {
				m.unset(&p.slots[i])
			}
		}
		spare := m.frames.spares(b.body, p.capacity)
		*spare = append(*spare, p)
	}
	if b.packed() && m.open[b.body] == b {
		delete(m.open, b.body)
	}
}
