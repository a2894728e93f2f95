package compiled

import (
	"math"
	"sync/atomic"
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

func newTimeline(bytes *atomic.Int64) timeline {
	return timeline{changes: [2]book[int32]{{bytes: bytes}, {bytes: bytes}}, active: book[uint64]{bytes: bytes}}
}

func (l *timeline) begin(now, procs int64) {
	l.changes[processors].chapters, l.changes[cells].chapters, l.active.chapters = nil, nil, nil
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
	entry := l.changes[what].find(t - l.first)
	if entry == nil {
		entry = l.changes[what].entry(t - l.first)
	}
	sum := int64(*entry) + by
	if *entry = int32(sum); sum != int64(int32(sum)) || what == cells && by < 0 && t == l.lastBirth {
		l.unsure = true
	}
}

// settle counts the steps up to some time, before which nothing will change any more.
func (l *timeline) settle(until int64) {
	for l.settled < until {
		if len(l.changes[processors].chapters)+len(l.changes[cells].chapters)+len(l.active.chapters) == 0 {
			l.count(until)
			l.first = until
			return
		}
		end := min(until, l.first+chapterSteps)
		l.read(end)
		if l.count(end); end == l.first+chapterSteps {
			l.first += chapterSteps
			l.changes[processors].turn()
			l.changes[cells].turn()
			l.active.turn()
		}
	}
}

// read takes in the entries of the first chapters, up to some time, and rubs them out.
func (l *timeline) read(until int64) {
	if !l.changes[processors].isBegun() && !l.changes[cells].isBegun() && !l.active.isBegun() {
		return
	}
	for from, to := uint64(l.settled-l.first), uint64(until-l.first); from < to; from = (from/pageSteps + 1) * pageSteps {
		l.readPage(from/pageSteps, from%pageSteps, to-from+from%pageSteps)
	}
}

func (l *timeline) readPage(number, from, to uint64) {
	p, anyProcessors := l.changes[processors].page(number)
	c, anyCells := l.changes[cells].page(number)
	a, anyAccounts := l.active.page(number)
	if !anyProcessors && !anyCells && !anyAccounts {
		return
	}
	for at := from; at < min(to, pageSteps); at++ {
		if p[at]|c[at] != 0 {
			l.count(l.first + int64(number*pageSteps+at))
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
