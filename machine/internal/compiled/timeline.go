package compiled

import (
	"math"
	"sync/atomic"
	"unsafe"
)

// Costs are what some steps add to a report.
type Costs struct {
	Steps, Work, Processors, Time int64
	Cells                         int64 // the most that were alive in a step, beyond those at the start
}

// timeline adds up the steps of processors that ran one after another, as if they had run side by
// side. It is told of each change in how many processors are active and how many cells are alive,
// in any order. A change at time t holds from step t + 1 on.
type timeline struct {
	costs  Costs
	procs  int64
	shared [mostAccounts]Shared

	settled int64 // the costs are those of the steps up to this one
	levels  [2]int64
	changes [2]book[int32]
	active  book[uint64] // the accounts of a profile, in the step after each time
	first   int64        // the time at which the books begin

	lastBirth int64
	unsure    bool // an array may have died before any step, which only lock-step can count
}

// What the timeline hears of.
const (
	processors = iota
	cells
	accounts
	errands // which it only passes on

	kindBits = 2
)

const pageSteps = 1024

// book has an entry for each time. Its pages exist only where one has been made.
type book[T int32 | uint64] struct {
	pages, spare []*[pageSteps]T
	blank        *[pageSteps]T
	bytes        *atomic.Int64 // of the pages that all books have made
}

func newTimeline(bytes *atomic.Int64) timeline {
	return timeline{changes: [2]book[int32]{{bytes: bytes}, {bytes: bytes}}, active: book[uint64]{bytes: bytes}}
}

func (b *book[T]) entry(at int64) *T {
	number := int(uint64(at) / pageSteps)
	if number >= len(b.pages) || b.pages[number] == nil {
		b.extend(number)
	}
	return &b.pages[number][uint64(at)%pageSteps]
}

func (b *book[T]) extend(number int) {
	b.pages = append(b.pages, make([]*[pageSteps]T, max(number+1-len(b.pages), 0))...)
	if last := len(b.spare) - 1; last >= 0 {
		b.pages[number], b.spare = b.spare[last], b.spare[:last]
	} else {
		b.pages[number] = new([pageSteps]T)
		b.bytes.Add(int64(unsafe.Sizeof(*b.pages[number])))
	}
}

// head is the first page, and whether that has been written on.
func (b *book[T]) head() (page *[pageSteps]T, written bool) {
	if len(b.pages) > 0 && b.pages[0] != nil {
		return b.pages[0], true
	}
	if b.blank == nil {
		b.blank = new([pageSteps]T)
	}
	return b.blank, false
}

// turn drops the first page, which must be blank again.
func (b *book[T]) turn() {
	if page, written := b.head(); written {
		b.spare = append(b.spare, page)
	}
	b.pages = b.pages[min(len(b.pages), 1):]
}

func (l *timeline) begin(now, procs int64) {
	l.changes[processors].pages, l.changes[cells].pages, l.active.pages = nil, nil, nil
	*l = timeline{
		costs: Costs{Cells: math.MinInt64}, procs: procs, settled: now, first: now, lastBirth: now,
		levels: [2]int64{processors: 1}, changes: l.changes, active: l.active,
	}
}

// hear takes the events that compiled code has left: a word for the time and the kind, and one for the amount.
// It returns the errands among them.
func (l *timeline) hear(events []int64) (list []errand) {
	for ; len(events) >= 2; events = events[2:] {
		switch what, t := int(events[0]&(1<<kindBits-1)), events[0]>>kindBits; what {
		case accounts:
			*l.active.entry(t - l.first) |= uint64(events[1])
		case errands:
			list = append(list, errand{t, events[1]})
		default:
			l.change(what, t, events[1])
		}
	}
	return list
}

func (l *timeline) change(what int, t, by int64) {
	if what == cells && by > 0 {
		l.lastBirth = t
	}
	entry := l.changes[what].entry(t - l.first)
	sum := int64(*entry) + by
	if *entry = int32(sum); sum != int64(int32(sum)) || what == cells && by < 0 && t == l.lastBirth {
		l.unsure = true
	}
}

// settle counts the steps up to some time, before which nothing will change any more.
func (l *timeline) settle(until int64) {
	for l.settled < until {
		if len(l.changes[processors].pages)+len(l.changes[cells].pages)+len(l.active.pages) == 0 {
			l.count(until)
			l.first = until
			return
		}
		end := min(until, l.first+pageSteps)
		l.read(end)
		if l.count(end); end == l.first+pageSteps {
			l.first += pageSteps
			l.changes[processors].turn()
			l.changes[cells].turn()
			l.active.turn()
		}
	}
}

// read takes in the entries of the first pages, up to some time, and rubs them out.
func (l *timeline) read(until int64) {
	p, anyProcessors := l.changes[processors].head()
	c, anyCells := l.changes[cells].head()
	a, anyAccounts := l.active.head()
	if !anyProcessors && !anyCells && !anyAccounts {
		return
	}
	for at, end := uint64(l.settled-l.first), min(uint64(until-l.first), pageSteps); at < end; at++ {
		if p[at]|c[at] != 0 {
			l.count(l.first + int64(at))
			l.levels[processors], l.levels[cells], p[at], c[at] = l.levels[processors]+int64(p[at]), l.levels[cells]+int64(c[at]), 0, 0
		}
		if a[at] != 0 {
			l.share(a[at])
			a[at] = 0
		}
	}
}

// count adds the steps up to some time, in all of which the levels are the present ones.
func (l *timeline) count(until int64) {
	steps, active, c := until-l.settled, l.levels[processors], &l.costs
	if l.settled = until; steps > 0 {
		c.Steps, c.Work, c.Time = c.Steps+steps, c.Work+steps*active, c.Time+steps*l.turns()
		c.Processors, c.Cells = max(c.Processors, active), max(c.Cells, l.levels[cells])
	}
}

// turns is Brent's time for one step.
func (l *timeline) turns() int64 {
	if l.procs == 0 {
		return 0
	}
	return (l.levels[processors]-1)/l.procs + 1
}

// branchOff begins the timeline of another core. It is never settled, but absorbed.
func (l *timeline) branchOff(main *timeline) {
	l.first, l.lastBirth, l.unsure = main.first, main.lastBirth, false
}

func (l *timeline) absorb(branch *timeline) {
	l.lastBirth, l.unsure = max(l.lastBirth, branch.lastBirth), l.unsure || branch.unsure
	for what := range l.changes {
		l.changes[what].absorb(&branch.changes[what], func(a, b int32) int32 {
			l.unsure = l.unsure || int64(a)+int64(b) != int64(a+b)
			return a + b
		})
	}
	l.active.absorb(&branch.active, func(a, b uint64) uint64 { return a | b })
}

// absorb empties another book into this one.
func (b *book[T]) absorb(other *book[T], add func(a, b T) T) {
	b.pages = append(b.pages, make([]*[pageSteps]T, max(len(other.pages)-len(b.pages), 0))...)
	for number, page := range other.pages {
		if mine := b.pages[number]; mine == nil {
			b.pages[number] = page
		} else if page != nil {
			for at, entry := range page {
				mine[at], page[at] = add(mine[at], entry), 0
			}
			other.spare = append(other.spare, page)
		}
	}
	other.pages = nil
}
