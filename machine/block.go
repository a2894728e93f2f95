package machine

import (
	"slices"

	"pram/machine/internal/code"
)

// A team is the processors that started a body together, and so wait for one another. It needs no
// record: at most one part of it can be at any operation, so a part may leave a statement as soon
// as no row of the team is still inside it.
//
// block is either one team, in as many pages as it needs, or many small teams packed in one page.
type block struct {
	body   *code.Body
	pages  []*page
	groups []group // by rising pc
	starts *mask   // the first row of each team; nil if there is one team
	alive  int
	queued bool
	awake  bool
}

// group is the rows of a block that are at one operation.
type group struct {
	pc    int
	spans []span // in the order of their pages
}

// span is some rows of a page, at least one.
type span struct {
	page *page
	n    int
	job  int // while its group is being evaluated
	rows mask
}

func (b *block) packed() bool { return b.starts != nil }

func (g *group) size() (n int) {
	for i := range g.spans {
		n += g.spans[i].n
	}
	return n
}

// lanes lists a span's rows.
func (s *span) lanes(from *arena[int32]) lanes {
	l := lanes{page: s.page, first: s.rows.next(0), n: s.n}
	if s.n > 1 && s.n < s.page.rows && s.rows.last()-l.first >= s.n {
		l.rows = from.take(s.n)
		s.rows.list(l.rows)
	}
	return l
}

// find returns the index of the first group at or after pc, and whether it is at pc.
func (b *block) find(pc int) (int, bool) {
	i := 0
	for i < len(b.groups) && b.groups[i].pc < pc {
		i++
	}
	return i, i < len(b.groups) && b.groups[i].pc == pc
}

// take removes a group.
func (b *block) take(i int) []span {
	spans := b.groups[i].spans
	b.groups = slices.Delete(b.groups, i, i+1)
	return spans
}

// put moves spans to an operation, where they join any rows that are there.
func (m *Machine) put(b *block, pc int, spans []span) {
	switch i, found := b.find(pc); {
	case len(spans) == 0:
		m.recycle(spans)
	case found:
		b.groups[i].spans = m.merge(b.groups[i].spans, spans)
	default:
		b.groups = slices.Insert(b.groups, i, group{pc, spans})
	}
}

// merge adds the rows of few to many. It works from the back, so that it costs little when few is short.
func (m *Machine) merge(many, few []span) []span {
	defer m.recycle(few)
	i, added := 0, few[:0]
	for k := range few {
		ahead, found := slices.BinarySearchFunc(many[i:min(i+2, len(many))], few[k].page.order, byOrder)
		if !found {
			ahead, found = slices.BinarySearchFunc(many[i:], few[k].page.order, byOrder)
		}
		if i += ahead; found {
			many[i].rows.add(&few[k].rows)
			many[i].n = many[i].rows.count()
		} else {
			added = append(added, few[k])
		}
	}
	i = len(many) - 1
	many = append(many, added...)
	for k, to := len(added)-1, len(many)-1; k >= 0; to-- {
		if i >= 0 && many[i].page.order > added[k].page.order {
			many[to], i = many[i], i-1
		} else {
			many[to], k = added[k], k-1
		}
	}
	return many
}

func byOrder(s span, order int) int { return s.page.order - order }

func (m *Machine) newSpans() []span {
	last := len(m.frames.spans) - 1
	if last < 0 {
		return nil
	}
	spans := m.frames.spans[last]
	m.frames.spans = m.frames.spans[:last]
	return spans
}

func (m *Machine) recycle(spans []span) {
	const few = 16
	if cap(spans) > 0 && len(m.frames.spans) < few {
		m.frames.spans = append(m.frames.spans, spans[:0])
	}
}

// moveRows moves some rows of a packed block's group to another operation.
func (m *Machine) moveRows(b *block, i int, rows *mask, pc int) {
	from := &b.groups[i].spans[0]
	moved := span{page: from.page, rows: from.rows}
	from.rows.remove(rows)
	moved.rows.remove(&from.rows)
	moved.n = moved.rows.count()
	if from.n -= moved.n; from.n == 0 {
		m.recycle(b.take(i))
	}
	if moved.n > 0 {
		m.put(b, pc, append(m.newSpans(), moved))
	}
}

// admit starts n new rows of a page at the first operation.
func (m *Machine) admit(p *page, n int) {
	s := span{page: p, n: n}
	s.rows.setRange(p.rows, p.rows+n)
	p.rows += n
	p.block.alive += n
	if groups := p.block.groups; len(groups) > 0 && groups[0].pc == 0 && p.rows == n {
		groups[0].spans = append(groups[0].spans, s)
	} else {
		m.put(p.block, 0, append(m.newSpans(), s))
	}
}
