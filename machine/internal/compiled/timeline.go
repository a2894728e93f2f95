package compiled

import "math"

// Costs are what some steps add to a report.
type Costs struct {
	Steps, Work, Processors, Time int64
	Cells                         int64 // the most that were alive in a step, beyond those at the start
}

// timeline adds up the steps of processors that ran one after another, as if they had run side by
// side. It is told of each change in how many processors are active and how many cells are alive,
// in any order. A change at time t holds from step t + 1 on.
type timeline struct {
	costs Costs
	procs int64

	start, settled int64 // the costs are those of the steps up to settled
	levels         [2]int64
	pages          [2][]*page // by the time since first
	first          int64
	spare          []*page
	none           *page // of no changes

	lastBirth int64
	unsure    bool // an array may have died before any step, which only lock-step can count
}

// The two things that change.
const (
	processors = iota
	cells
)

const pageSteps = 1024

type page [pageSteps]int32

func (l *timeline) begin(now, procs int64) {
	*l = timeline{
		costs: Costs{Cells: math.MinInt64}, procs: procs, start: now, settled: now, first: now, lastBirth: now,
		levels: [2]int64{processors: 1}, spare: l.spare, none: l.none,
	}
}

// hear takes the changes that compiled code has left: twice the time, plus what changes, and then by how much.
func (l *timeline) hear(events []int64) {
	var last *page // most changes fall on the same page as the one before
	var first int64
	for ; len(events) >= 2; events = events[2:] {
		what, t, by := int(events[0]&1), events[0]>>1, events[1]
		if at := uint64(t - first); what == processors && at < pageSteps && last != nil {
			if sum := int64(last[at]) + by; sum == int64(int32(sum)) {
				last[at] = int32(sum)
				continue
			}
		}
		if l.change(what, t, by); what == processors {
			last, first = l.pages[what][(t-l.first)/pageSteps], t-(t-l.first)%pageSteps
		}
	}
}

func (l *timeline) change(what int, t, by int64) {
	if what == cells && by > 0 {
		l.lastBirth = t
	}
	l.unsure = l.unsure || what == cells && by < 0 && t == l.lastBirth
	pages, number := l.pages[what], int(uint64(t-l.first)/pageSteps)
	if number >= len(pages) || pages[number] == nil {
		pages = l.extend(what, number)
	}
	entry := &pages[number][uint64(t-l.first)%pageSteps]
	sum := int64(*entry) + by
	*entry, l.unsure = int32(sum), l.unsure || sum != int64(int32(sum))
}

func (l *timeline) extend(what, number int) []*page {
	pages := l.pages[what]
	pages = append(pages, make([]*page, max(number+1-len(pages), 0))...)
	if last := len(l.spare) - 1; last >= 0 {
		pages[number], l.spare = l.spare[last], l.spare[:last]
	} else {
		pages[number] = new(page)
	}
	l.pages[what] = pages
	return pages
}

// settle counts the steps up to some time, before which nothing will change any more.
func (l *timeline) settle(until int64) {
	for l.settled < until {
		if len(l.pages[processors])+len(l.pages[cells]) == 0 {
			l.count(until)
			l.first = until
			return
		}
		heads := [2]*page{l.none, l.none}
		for what, pages := range l.pages {
			if len(pages) > 0 && pages[0] != nil {
				heads[what] = pages[0]
			}
		}
		end := min(until, l.first+pageSteps)
		for at, last := uint64(l.settled-l.first), uint64(end-l.first); at < last && at < pageSteps && (heads[processors] != l.none || heads[cells] != l.none); at++ {
			if p, c := &heads[processors][at], &heads[cells][at]; *p|*c != 0 {
				l.count(l.first + int64(at))
				l.levels[processors], l.levels[cells], *p, *c = l.levels[processors]+int64(*p), l.levels[cells]+int64(*c), 0, 0
			}
		}
		if l.count(end); end == l.first+pageSteps {
			l.turnPage()
		}
	}
}

func (l *timeline) turnPage() {
	l.first += pageSteps
	for what, pages := range l.pages {
		if len(pages) > 0 {
			if l.pages[what] = pages[1:]; pages[0] != nil {
				l.spare = append(l.spare, pages[0])
			}
		}
	}
}

// count adds the steps up to some time, in all of which the levels are the present ones.
func (l *timeline) count(until int64) {
	steps, active, c := until-l.settled, l.levels[processors], &l.costs
	if l.settled = until; steps == 0 {
		return
	}
	c.Steps, c.Work, c.Processors, c.Cells = c.Steps+steps, c.Work+steps*active, max(c.Processors, active), max(c.Cells, l.levels[cells])
	if l.procs > 0 {
		c.Time += steps * ((active-1)/l.procs + 1)
	}
}
