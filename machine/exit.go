package machine

import "pram/machine/internal/code"

// exit ends frames. Their whole team is here, so those who wait for them may go on.
func (m *Machine) exit(b *block, spans []span) {
	if b == m.root.block {
		m.done = true
		return
	}
	w := m.workers[0]
	for i := range spans {
		if i == 0 || len(b.body.Results) > 0 || m.parentsArePacked(&spans[0]) {
			l := spans[i].lanes(&w.scratch.offsets)
			w.wakeParents(&l, b.body.Results)
			w.scratch.reset()
		}
		if b.alive -= spans[i].n; b.body.Index != nil {
			m.frames.processors -= int64(spans[i].n)
		}
	}
	m.recycle(spans)
	if b.alive == 0 {
		m.release(b)
	}
}

// parentsArePacked reports whether a team's parents must be woken row by row, and not as one group.
func (m *Machine) parentsArePacked(s *span) bool {
	p, _, _ := m.follow(s.page.word(code.Link, s.rows.next(0)))
	return p.block.packed()
}

// wakeParents serves together the neighbouring lanes whose parents wait in one page at one operation.
func (w *worker) wakeParents(l *lanes, results []code.Reg) {
	links := w.read(l, code.Link)
	if links.isUniform() && len(results) == 0 {
		w.wake(l, []int64{links.base}, nil)
		return
	}
	all := w.columnOf(l, links)
	for from, to := 0, 0; from < l.n; from = to {
		for to++; to < l.n && all[to]>>rowBits == all[from]>>rowBits && all[to] >= all[to-1]; {
			to++
		}
		part := l.part(from, to)
		w.wake(&part, all[from:to], results)
	}
}

func (w *worker) wake(done *lanes, links []int64, results []code.Reg) {
	p, wait, first := w.follow(links[0])
	b := p.block
	parents := lanes{page: p, first: first, n: len(links), rows: w.scratch.offsets.take(len(links))}
	var rows mask
	for k, link := range links {
		parents.rows[k] = int32(link & (maxRows - 1))
		rows.set(int(parents.rows[k]))
	}
	if int(parents.rows[parents.n-1])-first == parents.n-1 {
		parents.rows = nil
	}
	for k, r := range results {
		to := b.body.Ops[wait-1].Arg.(*code.Spawn).Results[k]
		w.write(&parents, to, w.realign(w.read(done, r), done, &parents), false)
	}
	switch i, waiting := b.find(wait); {
	case !waiting:
	case b.packed():
		w.moveRows(b, i, &rows, wait+1)
	default:
		w.put(b, wait+1, b.take(i))
	}
	w.enqueue(b)
}
