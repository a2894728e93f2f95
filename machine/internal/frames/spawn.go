package frames

import (
	"math"

	"pram/lang/diag"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
)

// MoveEffort is about what the scheduler spends on moving one span.
const MoveEffort = 50

// spawner makes the frames that one group starts at a Fork or a Call.
type spawner struct {
	tree    *Tree
	store   *Store
	options *Options
	stmt    *code.Stmt
	spawn   *code.Spawn

	child  *Block
	page   *Page // the last that was filled
	unborn int64 // of the present team
	// The rows that are waiting to be added to page: their parents' rows in parent, and their positions.
	parent    *Page
	parents   []int32
	positions []int64
	err       *diag.Error
}

// Spawn starts the children or the calls of a group, and moves the group on. It returns the last
// new processor.
func (t *Tree) Spawn(b *Block, i int) (Processor, *diag.Error) {
	store, g := t.store, b.Groups[i]
	s := spawner{tree: t, store: store, options: &store.options, stmt: g.Stmt, spawn: g.Stmt.Spawn}
	s.parents, s.positions = store.lists.Offsets.Take(column.MaxRows)[:0], store.lists.Words.Take(column.MaxRows)[:0]
	defer store.lists.Reset()
	if b.Packed() {
		s.startPacked(&g.Spans[0], b.starts)
	} else {
		s.startTeam(g.Spans)
	}
	if s.flush(); s.err != nil {
		return Processor{}, s.err
	}
	if s.dismiss(b); s.page == nil {
		return Processor{}, nil
	}
	return Processor{s.page, s.page.rows - 1, s.page.Body.Stmts[0]}, nil
}

func (s *spawner) isCall() bool { return s.stmt.Kind == code.Call }

// count is how many frames a row starts.
func (s *spawner) count(p *Page, row int) int64 {
	if s.isCall() {
		return 1
	}
	return p.Word(s.spawn.Count, row)
}

func (s *spawner) total(p *Page, l *column.Lanes, sum int64) int64 {
	if s.isCall() {
		return sum + int64(l.N)
	}
	const effortPerParent = 16
	s.options.Meter.Add(effortPerParent * int64(l.N))
	for k := range l.N {
		sum += min(s.count(p, l.Row(k)), math.MaxInt64-sum)
	}
	return sum
}

func (s *spawner) startTeam(parents []Span) {
	total := int64(0)
	for i := range parents {
		l := parents[i].Lanes(s.store.scratch)
		total = s.total(parents[i].Page, &l, total)
		s.store.scratch.Reset()
	}
	// Arms and calls may multiply by recursion, so their small teams must share pages.
	s.begin(total, s.isCall() && !s.spawn.Body.Alone || s.stmt.Context.InArm())
	for i := range parents {
		l := parents[i].Lanes(s.store.lists)
		s.add(parents[i].Page, &l)
	}
}

func (s *spawner) startPacked(parents *Span, starts *column.Mask) {
	all := parents.Lanes(s.store.lists)
	if s.spawn.Body.Single {
		s.startSingles(parents.Page, &all)
		return
	}
	for from, to := 0, 0; from < all.N; from = to {
		for end := starts.Next(all.Row(from) + 1); to < all.N && all.Row(to) < end; {
			to++
		}
		team := all.Part(from, to)
		s.begin(s.total(parents.Page, &team, 0), true)
		s.add(parents.Page, &team)
	}
}

// startSingles starts calls that are each a team of their own, a page at a time.
func (s *spawner) startSingles(p *Page, callers *column.Lanes) {
	s.parent = p
	for done := 0; done < callers.N && s.err == nil; s.flush() {
		s.open(1)
		size := min(callers.N-done, s.page.capacity-s.page.rows)
		s.child.starts.SetRange(s.page.rows, s.page.rows+size)
		s.parents, s.positions = s.parents[:size], s.positions[:size]
		for k := range s.parents {
			s.parents[k] = int32(callers.Row(done + k))
		}
		done += size
	}
}

// begin finds the block for a new team.
func (s *spawner) begin(size int64, pack bool) {
	if limit := s.options.Limits.Processors; !s.isCall() && s.err == nil {
		if size > limit-s.store.processors {
			s.err = budget.Exceeded("processors", limit)
		}
		s.store.processors, s.store.Started = s.store.processors+size, s.store.Started+size
	}
	switch s.unborn = size; {
	case size == 0 || s.err != nil:
	case !pack || size >= int64(s.options.BigTeam):
		s.flush()
		s.child, s.page = &Block{Body: s.spawn.Body, store: s.store}, nil
	default:
		if s.child == nil || !s.child.Packed() || s.page.rows+len(s.parents)+int(size) > s.page.capacity {
			s.flush()
			s.open(int(size))
		}
		s.child.starts.Set(s.page.rows + len(s.parents))
	}
}

// open finds a packed block with room for a team.
func (s *spawner) open(size int) {
	t, body := s.tree, s.spawn.Body
	b := t.open[body]
	if b == nil || b.pages[0].rows+size > b.pages[0].capacity {
		b = &Block{Body: body, store: s.store, starts: new(column.Mask)}
		if s.store.newPage(b, s.options.PageRows); t.open == nil {
			t.open = map[*code.Body]*Block{}
		}
		t.open[body] = b
	}
	s.child, s.page = b, b.pages[0]
}

// add starts the frames of some parents of the present team.
func (s *spawner) add(p *Page, l *column.Lanes) {
	if s.parent != p {
		s.flush()
		s.parent = p
	}
	for k := 0; k < l.N && s.err == nil; k++ {
		row := l.Row(k)
		count := s.count(p, row)
		if count >= int64(s.options.LongRun) && !s.child.Packed() {
			s.addRun(row, count)
			continue
		}
		for done := int64(0); done < count; {
			if s.page == nil || s.page.rows+len(s.parents) == s.page.capacity {
				s.nextPage(s.unborn)
			}
			from := len(s.parents)
			to := from + int(min(count-done, int64(s.page.capacity-s.page.rows-from)))
			s.parents, s.positions = s.parents[:to], s.positions[:to]
			parents, positions := s.parents[from:], s.positions[from:to]
			for i := range parents {
				parents[i], positions[i] = int32(row), done+int64(i)
			}
			done, s.unborn = done+int64(to-from), s.unborn-int64(to-from)
		}
	}
}

func (s *spawner) nextPage(rows int64) {
	s.flush()
	s.page = s.store.newPage(s.child, int(min(rows, int64(s.options.PageRows))))
}

// addRun gives one parent's children whole pages, in which what they inherit is uniform.
func (s *spawner) addRun(row int, count int64) {
	for done := int64(0); done < count && s.err == nil; done += int64(s.page.rows) {
		s.nextPage(count - done)
		s.populate(s.page.capacity, column.One(row), column.Linear(done, 1))
	}
	s.unborn -= count
}

// flush adds the rows that are waiting.
func (s *spawner) flush() {
	size := len(s.parents)
	if size == 0 {
		return
	}
	parents := column.Lanes{First: int(s.parents[0]), N: size, List: s.parents}
	positions := column.Listed(s.positions)
	switch last := int(s.parents[size-1]); {
	case last == parents.First:
		parents, positions = column.One(last), column.Linear(s.positions[0]-int64(s.page.rows), 1)
	case s.isCall() && last-parents.First == size-1:
		parents.List = nil
	}
	s.populate(size, parents, positions)
	s.parents, s.positions = s.parents[:0], s.positions[:0]
}

// dismiss moves the parents on: to wait, or past that if they started nobody.
func (s *spawner) dismiss(b *Block) {
	i, _ := b.Find(s.stmt.Index)
	spans := b.take(i)
	waiting, childless := spans[:0], s.store.newSpans()
	for _, span := range spans {
		idle := Span{Page: span.Page}
		for row := span.Rows.Next(0); row < column.MaxRows && !s.isCall(); row = span.Rows.Next(row + 1) {
			if s.count(span.Page, row) == 0 {
				idle.Rows.Set(row)
				idle.N++
			}
		}
		if idle.N > 0 {
			span.Rows.Remove(&idle.Rows)
			childless = append(childless, idle)
		}
		if span.N -= idle.N; span.N > 0 {
			waiting = append(waiting, span)
		}
		for k := 0; k < len(s.spawn.Spent) && !b.Packed(); k++ {
			span.Page.forget(s.spawn.Spent[k])
		}
	}
	b.put(s.stmt.Next, waiting)
	b.put(s.stmt.Next+1, childless)
}

// populate adds rows to the page, and gives them what they inherit. They have one parent, or one each.
func (s *spawner) populate(size int, parents column.Lanes, positions column.Vec) {
	born, scratch := column.Lanes{First: s.page.rows, N: size}, s.store.scratch
	s.page.admit(size)
	s.tree.Enqueue(s.child)
	inherited := func(r code.Reg) column.Vec {
		return realign(s.parent.Read(&parents, r, scratch), &parents, &born, scratch)
	}
	set := func(r code.Reg, v column.Vec) { s.page.Write(&born, r, v, false, scratch) }
	for _, arg := range s.spawn.Args {
		set(arg.To, inherited(arg.From))
	}
	set(code.Link, realign(column.Linear(link(s.parent, s.stmt.Next), 1), &parents, &born, scratch))
	set(code.Depth, s.deepen(inherited(code.Depth)))
	if !s.isCall() {
		set(code.Position, positions)
		if index := s.spawn.Body.Index.Regs[0]; index != code.Position {
			set(index, indices(inherited(s.spawn.First), inherited(s.spawn.Stride), positions, &born, scratch))
		}
	}
	if s.options.Labelled {
		s.label(&born, &parents, positions)
	}
	if scratch.Reset(); s.err == nil {
		s.err = s.options.Memory.Check()
	}
	if s.err == nil {
		const perColumn = 30 // starting one costs as much as this many rows
		s.err = s.options.Meter.Spend(MoveEffort + int64((parents.N+perColumn)*(len(s.spawn.Args)+4)))
	}
}

// realign turns a Vec over some lanes into one over other lanes, which take its words in order.
// The words of a single lane go to all.
func realign(v column.Vec, from, to *column.Lanes, scratch *budget.Scratch) column.Vec {
	switch line := v.Line(); {
	case from.N == 1:
		return column.Uniform(v.At(from, 0))
	case !v.IsLine() || line.Step == 0:
		return v
	case from.List == nil && to.List == nil:
		return column.Linear(line.Base+line.Step*int64(from.First-to.First), line.Step)
	}
	return column.Listed(v.Spelt(from, scratch))
}

// indices returns first + position*stride.
func indices(first, stride, positions column.Vec, l *column.Lanes, scratch *budget.Scratch) column.Vec {
	if line := positions.Line(); first.IsUniform() && stride.IsUniform() && positions.IsLine() {
		return column.Linear(first.Word()+line.Base*stride.Word(), line.Step*stride.Word())
	}
	list, firsts, strides := scratch.Words.Take(l.N), first.Spelt(l, scratch), stride.Spelt(l, scratch)
	for k, position := range positions.Spelt(l, scratch)[:len(list)] {
		list[k] = firsts[k] + position*strides[k]
	}
	return column.Listed(list)
}

func (s *spawner) deepen(depth column.Vec) column.Vec {
	deepest := depth.Word() + s.spawn.Depth
	if depth.IsLine() {
		depth = column.Uniform(deepest)
	} else {
		list := s.store.scratch.Words.Take(len(depth.List()))
		deepest = 0
		for k, d := range depth.List() {
			list[k], deepest = d+s.spawn.Depth, max(deepest, d+s.spawn.Depth)
		}
		depth = column.Listed(list)
	}
	if limit := s.options.Limits.Depth; deepest > limit && s.err == nil {
		s.err = budget.Exceeded("depth", limit)
	}
	return depth
}

// label gives new rows their places, and their labels in processor order.
func (s *spawner) label(born, parents *column.Lanes, positions column.Vec) {
	scratch, placed := s.store.scratch, s.options.Layout != nil
	places, orders, widths := scratch.Words.Take(born.N), scratch.Words.Take(born.N), scratch.Words.Take(born.N)
	const effortPerParent = 12
	s.options.Meter.Add(effortPerParent * int64(parents.N))
	var parent identity
	var count int64
	for k := 0; k < born.N && (k == 0 || parents.N > 1 || placed); k++ {
		if row := parents.Row(min(k, parents.N-1)); k == 0 || k < parents.N && row != parents.Row(k-1) {
			parent, count = Processor{s.parent, row, s.stmt}.identity(), s.count(s.parent, row)
		}
		child := parent
		if !s.isCall() {
			child = s.store.deal(parent, positions.At(born, k), count)
		}
		places[k], orders[k], widths[k] = int64(child.place), child.order, child.width
	}
	order, width := column.Listed(orders), column.Listed(widths)
	if parents.N == 1 {
		order, width = column.Linear(orders[0]-widths[0]*int64(born.First), widths[0]), column.Uniform(widths[0])
	}
	s.page.Write(born, code.Order, order, false, scratch)
	if s.page.Write(born, code.Width, width, false, scratch); placed {
		s.page.Write(born, code.Place, column.Listed(places), false, scratch)
	}
}
