package machine

import (
	"unsafe"

	"pram/machine/internal/code"
)

// page holds the frames of up to maxRows processors of one body, a row each.
type page struct {
	block    *block
	id       int
	order    int // among the pages of its block
	rows     int
	capacity int
	base     []int64 // by register; in a page for one row, simply the registers
	slots    []slot  // by register; nil in a page for one row
}

// slot is one register of all rows: a column, or else base + step*row.
type slot struct {
	col  []int64
	step int64
	set  bool
}

// frameTable finds pages by their ids, and keeps those that are done for another use.
type frameTable struct {
	pages      []*page
	spare      [][]*page // by body
	spans      [][]span
	processors int64 // alive, below the first
}

func (p *page) word(r code.Reg, row int) int64 {
	if p.slots == nil {
		return p.base[r]
	}
	if s := &p.slots[r]; s.col == nil {
		return p.base[r] + s.step*int64(row)
	}
	return p.slots[r].col[row]
}

// reader reads the registers of one row.
func (p *page) reader(row int) func(code.Reg) int64 {
	return func(r code.Reg) int64 { return p.word(r, row) }
}

// read returns a register of some lanes. It may borrow the page's column.
func (w *worker) read(l *lanes, r code.Reg) vec {
	if l.n == 1 {
		return uniform(l.page.word(r, l.first))
	}
	s := &l.page.slots[r]
	switch {
	case s.col == nil:
		return vec{base: l.page.base[r], step: s.step}
	case l.rows == nil:
		return vec{col: s.col[l.first : l.first+l.n]}
	}
	col := w.scratch.words.take(l.n)
	gather(col, s.col, l.rows)
	return vec{col: col}
}

// write sets a register of some lanes. If only they matter, the page's other rows may change too.
func (w *worker) write(l *lanes, r code.Reg, v vec, only bool) {
	p := l.page
	if p.slots == nil {
		p.base[r] = v.at(l, 0)
		return
	}
	s := &p.slots[r]
	only = only || l.n == p.rows || !s.set
	if v.col == nil && !w.tuning.plain {
		if only {
			w.unset(s)
			p.base[r], s.step, s.set = v.base, v.step, true
		}
		if s.col == nil && p.base[r] == v.base && s.step == v.step {
			return
		}
	}
	if s.col == nil {
		s.col, s.set = w.memory.words.take(p.capacity), true
		if !only {
			vec{base: p.base[r], step: s.step}.writeTo(s.col[:p.rows], &lanes{})
		}
	}
	if l.rows == nil {
		v.writeTo(s.col[l.first:l.first+l.n], l)
	} else {
		scatter(s.col, w.columnOf(l, v), l.rows)
	}
}

func (m *Machine) unset(s *slot) {
	if s.col != nil {
		m.memory.words.give(s.col)
	}
	*s = slot{}
}

// newPage adds an empty page to a block.
func (m *Machine) newPage(b *block, capacity int) *page {
	var p *page
	if spare := m.frames.spare[b.body.ID]; len(spare) > 0 {
		p, m.frames.spare[b.body.ID] = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		p = &page{id: len(m.frames.pages), base: make([]int64, len(b.body.Init))}
		m.frames.pages = append(m.frames.pages, p)
		m.memory.used.Add(int64(unsafe.Sizeof(*p)+unsafe.Sizeof(*b)+unsafe.Sizeof(span{})) + bytesOf(p.base))
	}
	if capacity == 1 && p.slots != nil {
		m.memory.used.Add(-bytesOf(p.slots))
		p.slots = nil
	} else if capacity > 1 && p.slots == nil {
		p.slots = make([]slot, len(p.base))
		m.memory.used.Add(bytesOf(p.slots))
	}
	p.block, p.order, p.rows, p.capacity = b, len(b.pages), 0, capacity
	b.pages = append(b.pages, p)
	copy(p.base, b.body.Init)
	for _, global := range b.body.Globals {
		p.base[global.To] = m.main.root.base[global.From]
	}
	return p
}

// release recycles the pages of a block whose frames are all done.
func (m *Machine) release(b *block) {
	for _, p := range b.pages {
		for r := 0; r < len(p.slots); r++ {
			if !b.body.Temp[r] && !b.body.Constant[r] {
				m.unset(&p.slots[r])
			}
		}
	}
	m.frames.spare[b.body.ID] = append(m.frames.spare[b.body.ID], b.pages...)
	if m.open[b.body] == b {
		delete(m.open, b.body)
	}
}
