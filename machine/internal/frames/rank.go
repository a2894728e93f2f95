package frames

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"pram/lang/diag"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
)

// A rank is a processor's position, from 0, among a roster's processors in processor order.

// Ranks fills a buffer with those of some lanes of a party.
func (r *Roster) Ranks(p *Party, l *column.Lanes, ranks []int32) []int32 {
	all := r.Lanes(p)
	ranks = slices.Grow(ranks[:0], l.N)[:l.N]
	if l.N == all.N || all.List == nil && l.List == nil {
		for k, first := 0, p.before+l.First-all.First; k < len(ranks); k++ {
			ranks[k] = int32(first + k)
		}
	} else {
		position := l.First - all.First
		if all.List != nil {
			position, _ = slices.BinarySearch(all.List, int32(l.First))
		}
		for k := range ranks {
			for all.Row(position) < l.Row(k) {
				position++
			}
			ranks[k] = int32(p.before + position)
		}
	}
	if r.InOrder() {
		return ranks
	}
	r.Rank()
	for k, position := range ranks {
		ranks[k] = r.ranks[position]
	}
	return ranks
}

// member is the processors of a party, whatever statement they are at.
type member struct {
	page    int64
	context *code.Context
	rows    column.Mask
}

// Rank does all that Ranks leaves until it is first asked, so that several cores may then ask.
func (r *Roster) Rank() {
	if r.ranked {
		return
	}
	r.Lanes(&r.Parties[0])
	if r.ranked = true; !r.InOrder() && !r.sameMembers() {
		r.rank()
	}
}

// sameMembers reports whether the roster has the processors that were ranked last, as the passes of a loop often do.
func (r *Roster) sameMembers() bool {
	same := len(r.members) == len(r.Parties) && !r.store.options.Plain
	r.members = slices.Grow(r.members[:0], len(r.Parties))[:len(r.Parties)]
	for i := range r.Parties {
		p, m := &r.Parties[i], &r.members[i]
		if same = same && m.page == p.Span.Page.Serial && m.context == p.Stmt.Context && m.rows == p.Span.Rows; !same {
			m.page, m.context, m.rows = p.Span.Page.Serial, p.Stmt.Context, p.Span.Rows
		}
	}
	return same
}

// AffordRanks fails unless there is room to rank the roster, and for some more bytes per processor.
func (r *Roster) AffordRanks(more int64) *diag.Error {
	const few, rankBytes, sortBytes = 1 << 16, 4, 21
	if r.Active < few || r.InOrder() && more == 0 {
		return nil
	}
	if more += rankBytes; !r.rowsInOrder() && r.separateParties() == nil {
		more += sortBytes
	}
	return r.store.options.Memory.Afford(more * int64(r.Active))
}

// rowsInOrder reports whether the processors are in the order of their rows.
func (r *Roster) rowsInOrder() bool {
	for i := range r.Parties {
		if r.Parties[i].Stmt.Context.InArm() {
			return false
		}
	}
	return r.isOneTeam()
}

// separateParties returns the parties in processor order, if each one's processors follow one another.
func (r *Roster) separateParties() []*Party {
	var parties []*Party
	for i := range r.Parties {
		p := &r.Parties[i]
		if p.Span.Page.Block.Packed() && p.Span.N > 1 || !r.store.options.Labelled || r.store.options.Plain {
			return nil
		}
		parties = append(parties, p)
	}
	label := func(p *Party, k int) int64 { return p.Processor(r.Lanes(p).Row(k)).label() }
	slices.SortFunc(parties, func(a, b *Party) int { return cmp.Compare(label(a, 0), label(b, 0)) })
	for i := 1; i < len(parties); i++ {
		if label(parties[i-1], parties[i-1].Span.N-1) >= label(parties[i], 0) {
			return nil
		}
	}
	return parties
}

// rank puts the processors in order.
func (r *Roster) rank() {
	options := &r.store.options
	r.ranks = slices.Grow(r.ranks[:0], r.Active)[:r.Active]
	if options.Meter.Add(12 * int64(r.Active)); r.rowsInOrder() && !options.Plain {
		r.rankByRow()
		return
	}
	if parties := r.separateParties(); parties != nil {
		rank := int32(0)
		for _, p := range parties {
			for k := range p.Span.N {
				r.ranks[p.before+k], rank = rank, rank+1
			}
		}
		return
	}
	r.label()
	if r.rankByBits() {
		return
	}
	r.sorting = slices.Grow(r.sorting[:0], r.Active)[:r.Active]
	for position := range r.sorting {
		r.sorting[position] = int32(position)
	}
	r.sortByLabel(r.sorting, r.ranks)
	for rank, position := range r.sorting {
		r.ranks[position] = int32(rank)
	}
}

// label lists the first label of each processor, party after party.
func (r *Roster) label() {
	r.labels = slices.Grow(r.labels[:0], r.Active)[:r.Active]
	if !r.store.options.Labelled || r.store.options.Plain {
		clear(r.labels)
		return
	}
	for i := range r.Parties {
		p := &r.Parties[i]
		identify(r, p, r.labels[p.before:], code.Order, Processor.label)
	}
}

// shiftFor is how many low bits to drop, so that labels up to some distance apart fall into about so many buckets.
func shiftFor(distance int64, buckets int) int {
	return max(bits.Len64(uint64(distance))-bits.Len(uint(buckets)), 0) % 64
}

// rankByBits works if the labels are spread so evenly that each has a bucket to itself. A bucket is then one bit, so
// all of them stay in the cache, in whatever order a recursion has left its rows.
func (r *Roster) rankByBits() bool {
	low, high := slices.Min(r.labels), slices.Max(r.labels)
	shift := shiftFor(high-low, 4*r.Active)
	words := int((high-low)>>shift/64 + 1)
	r.taken, r.sorting = slices.Grow(r.taken[:0], words)[:words], slices.Grow(r.sorting[:0], words)[:words]
	taken, before := r.taken, r.sorting
	clear(taken)
	for _, label := range r.labels {
		bucket := uint64(label-low) >> shift
		if taken[bucket/64]&(1<<(bucket%64)) != 0 {
			return false
		}
		taken[bucket/64] |= 1 << (bucket % 64)
	}
	count := 0
	for i, word := range taken {
		before[i], count = int32(count), count+bits.OnesCount64(word)
	}
	for position, label := range r.labels {
		bucket := uint64(label-low) >> shift
		r.ranks[position] = before[bucket/64] + int32(bits.OnesCount64(taken[bucket/64]&(1<<(bucket%64)-1)))
	}
	return true
}

// sortByLabel deals some positions into buckets, by the leading bits in which their labels differ, and then sorts those.
func (r *Roster) sortByLabel(positions, spare []int32) {
	const effortPerPosition = 8
	if r.store.options.Meter.Spend(effortPerPosition*int64(len(positions))) != nil {
		return // the step is about to fail
	}
	labels, low, high := r.labels, int64(allLabels), int64(0)
	for _, position := range positions {
		low, high = min(low, labels[position]), max(high, labels[position])
	}
	if low == high {
		_ = r.store.Sort(positions, r.at) // likewise
		return
	}
	var counts [257]int32
	shift := shiftFor(high-low, min(2*len(positions), 255))
	next := counts[:(high-low)>>shift+2]
	for _, position := range positions {
		next[(labels[position]-low)>>shift+1]++
	}
	for bucket := range len(next) - 1 {
		next[bucket+1] += next[bucket]
	}
	for _, position := range spare[:copy(spare, positions)] {
		at := &next[(labels[position]-low)>>shift]
		positions[*at] = position
		*at++
	}
	from := int32(0)
	for _, to := range next {
		if to-from > 1 {
			r.sortByLabel(positions[from:to], spare)
		}
		from = to
	}
}

// at is the processor at some position among the parties' lanes.
func (r *Roster) at(position int) Processor {
	p := &r.Parties[sort.Search(len(r.Parties), func(i int) bool { return r.Parties[i].before > position })-1]
	return p.Processor(p.lanes.Row(position - p.before))
}

// rankByRow ranks the processors of one team, which the arms of an `if` have spread over parties.
func (r *Roster) rankByRow() {
	var rows, rankOf [column.MaxRows]int32
	for from, to := 0, 0; from < len(r.Parties); from = to {
		var active column.Mask
		for ; to < len(r.Parties) && r.Parties[to].Span.Page == r.Parties[from].Span.Page; to++ {
			active.Add(&r.Parties[to].Span.Rows)
		}
		active.List(rows[:])
		for k, row := range rows[:active.Count()] {
			rankOf[row] = int32(r.Parties[from].before + k)
		}
		for i := from; i < to; i++ {
			for p, k := &r.Parties[i], 0; k < p.lanes.N; k++ {
				r.ranks[p.before+k] = rankOf[p.lanes.Row(k)]
			}
		}
	}
}
