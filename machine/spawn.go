package machine

import (
	"math"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// A link names the row that waits for a frame, and the operation at which it waits.
const linkPageShift = 36

func link(p *page, pc, row int) int64 {
	return int64(p.id)<<linkPageShift | int64(pc)<<rowBits | int64(row)
}

func (m *Machine) follow(link int64) (p *page, pc, row int) {
	return m.frames.pages[link>>linkPageShift], int(link & (1<<linkPageShift - 1) >> rowBits), int(link & (maxRows - 1))
}

// nursery makes the frames that one group starts at a Fork or Call.
type nursery struct {
	*worker
	*code.Spawn
	op     *code.Op
	stmt   *code.Stmt
	wait   int // the operation at which the parents wait
	child  *block
	page   *page // the last that was filled
	unborn int64 // of the present team
	// The rows that are waiting to be added to page: their parents' rows in parent, and their positions.
	parent    *page
	parents   []int32
	positions []int64
	err       *diag.Error
}

// spawn starts the children or the calls of a group, and returns the page of the last.
func (m *Machine) spawn(b *block, i int) (*page, *diag.Error) {
	w, pc := m.workers[0], b.groups[i].pc
	op := &b.body.Ops[pc]
	n := nursery{worker: w, Spawn: op.Arg.(*code.Spawn), op: op, stmt: b.body.Stmts[pc], wait: pc + 1}
	n.parents, n.positions = w.log.offsets.take(maxRows)[:0], w.log.words.take(maxRows)[:0]
	defer w.log.reset()
	parents := b.groups[i].spans
	if b.packed() {
		n.startPacked(&parents[0], b.starts)
	} else {
		n.startTeam(parents)
	}
	if n.flush(); n.err != nil {
		return nil, n.err
	}
	n.dismiss(b, pc)
	return n.page, nil
}

// count is how many frames a row starts.
func (n *nursery) count(p *page, row int) int64 {
	if n.op.Code == code.Call {
		return 1
	}
	return p.word(n.op.A, row)
}

func (n *nursery) total(l *lanes, sum int64) int64 {
	if n.op.Code == code.Call {
		return sum + int64(l.n)
	}
	for k := range l.n {
		sum += min(n.count(l.page, l.row(k)), math.MaxInt64-sum)
	}
	return sum
}

func (n *nursery) startTeam(parents []span) {
	total := int64(0)
	for i := range parents {
		l := parents[i].lanes(&n.scratch.offsets)
		total = n.total(&l, total)
		n.scratch.reset()
	}
	// Arms and calls may multiply by recursion, so their small teams must share pages.
	n.begin(total, n.op.Code == code.Call && !n.Body.Alone || inArm(n.stmt.Context))
	for i := range parents {
		l := parents[i].lanes(&n.log.offsets)
		n.add(&l)
	}
}

func (n *nursery) startPacked(parents *span, starts *mask) {
	all := parents.lanes(&n.log.offsets)
	if n.Body.Single {
		n.startSingles(&all)
		return
	}
	for from, to := 0, 0; from < all.n; from = to {
		for end := starts.next(all.row(from) + 1); to < all.n && all.row(to) < end; {
			to++
		}
		team := all.part(from, to)
		n.begin(n.total(&team, 0), true)
		n.add(&team)
	}
}

// startSingles starts calls that are each a team of their own, a page at a time.
func (n *nursery) startSingles(callers *lanes) {
	n.parent = callers.page
	for done := 0; done < callers.n && n.err == nil; n.flush() {
		n.child = n.openBlock(n.Body, 1)
		n.page = n.child.pages[0]
		size := min(callers.n-done, n.page.capacity-n.page.rows)
		n.child.starts.setRange(n.page.rows, n.page.rows+size)
		n.parents, n.positions = n.parents[:size], n.positions[:size]
		for k := range n.parents {
			n.parents[k] = int32(callers.row(done + k))
		}
		done += size
	}
}

// begin finds the block for a new team.
func (n *nursery) begin(size int64, pack bool) {
	if n.op.Code == code.Fork && n.err == nil {
		if size > n.Limits.Processors-n.frames.processors {
			n.err = overLimit("processors", n.Limits.Processors)
		}
		n.frames.processors += size
	}
	switch n.unborn = size; {
	case size == 0 || n.err != nil:
	case !pack || size >= int64(n.tuning.bigTeam):
		n.flush()
		n.child, n.page = &block{body: n.Body}, nil
	default:
		if n.child == nil || !n.child.packed() || n.page.rows+len(n.parents)+int(size) > n.page.capacity {
			n.flush()
			n.child = n.openBlock(n.Body, int(size))
			n.page = n.child.pages[0]
		}
		n.child.starts.set(n.page.rows + len(n.parents))
	}
}

// openBlock returns a packed block with room for a team.
func (m *Machine) openBlock(body *code.Body, size int) *block {
	if b := m.open[body]; b != nil && b.pages[0].rows+size <= b.pages[0].capacity {
		return b
	}
	b := &block{body: body, starts: new(mask)}
	m.newPage(b, m.tuning.pageRows)
	if m.open == nil {
		m.open = map[*code.Body]*block{}
	}
	m.open[body] = b
	return b
}

// add starts the frames of some parents of the present team.
func (n *nursery) add(l *lanes) {
	if n.parent != l.page {
		n.flush()
		n.parent = l.page
	}
	for k := 0; k < l.n && n.err == nil; k++ {
		row := l.row(k)
		count := n.count(l.page, row)
		if count >= int64(n.tuning.longRun) && !n.child.packed() {
			n.addRun(row, count)
			continue
		}
		for done := int64(0); done < count; {
			if n.page == nil || n.page.rows+len(n.parents) == n.page.capacity {
				n.nextPage(n.unborn)
			}
			from := len(n.parents)
			to := from + int(min(count-done, int64(n.page.capacity-n.page.rows-from)))
			n.parents, n.positions = n.parents[:to], n.positions[:to]
			parents, positions := n.parents[from:], n.positions[from:to]
			for i := range parents {
				parents[i], positions[i] = int32(row), done+int64(i)
			}
			done, n.unborn = done+int64(to-from), n.unborn-int64(to-from)
		}
	}
}

func (n *nursery) nextPage(rows int64) {
	n.flush()
	n.page = n.newPage(n.child, int(min(rows, int64(n.tuning.pageRows))))
}

// addRun gives one parent's children whole pages, in which what they inherit is uniform.
func (n *nursery) addRun(row int, count int64) {
	for done := int64(0); done < count && n.err == nil; done += int64(n.page.rows) {
		n.nextPage(count - done)
		n.populate(n.page.capacity, lanes{page: n.parent, first: row, n: 1}, vec{base: done, step: 1})
	}
	n.unborn -= count
}

// flush adds the rows that are waiting.
func (n *nursery) flush() {
	size := len(n.parents)
	if size == 0 {
		return
	}
	parents := lanes{page: n.parent, first: int(n.parents[0]), n: size, rows: n.parents}
	switch last := int(n.parents[size-1]); {
	case last == parents.first:
		parents.n, parents.rows = 1, nil
	case n.op.Code == code.Call && last-parents.first == size-1:
		parents.rows = nil
	}
	positions := column(n.positions)
	if parents.n == 1 {
		positions = vec{base: n.positions[0] - int64(n.page.rows), step: 1}
	}
	n.populate(size, parents, positions)
	n.parents, n.positions = n.parents[:0], n.positions[:0]
}

// dismiss moves the parents on: to wait, or past that if they started nobody.
func (n *nursery) dismiss(b *block, pc int) {
	i, _ := b.find(pc)
	spans := b.take(i)
	waiting, childless := spans[:0], n.newSpans()
	for _, s := range spans {
		idle := span{page: s.page}
		for row := s.rows.next(0); row < maxRows && n.op.Code == code.Fork; row = s.rows.next(row + 1) {
			if n.count(s.page, row) == 0 {
				idle.rows.set(row)
				idle.n++
			}
		}
		s.rows.remove(&idle.rows)
		if s.n -= idle.n; s.n > 0 {
			waiting = append(waiting, s)
		}
		if idle.n > 0 {
			childless = append(childless, idle)
		}
		for k := 0; k < len(n.Spent) && !b.packed(); k++ {
			n.forget(s.page, n.Spent[k])
		}
	}
	n.put(b, n.wait, waiting)
	n.put(b, n.wait+1, childless)
}
