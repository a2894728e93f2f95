package frames

import (
	"cmp"
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// Not every run has labels, and they run out some sixty pardos deep. Processors are then put in order by their family
// tree, which takes time for each of their ancestors once, however many share it.

// person is a frame, or an arm or a call within it.
type person struct {
	page    *Page
	row     int
	context *code.Context
}

func (p Processor) person() person { return person{p.Page, p.Row, p.Stmt.Context} }

// parent is who started the pardo that the person belongs to, and the position is that among its children. A frame
// from which everybody descends needs none. The way up passes some calls.
func (p person) parent() (up person, position, calls int64, ok bool) {
	for ; ; calls++ {
		if c := p.context; c != nil {
			if p.context = c.Up; c.Arms > 0 {
				return p, c.Arm, calls, true
			}
			continue
		}
		frame, ok := Processor{Page: p.page, Row: p.row}.Parent()
		if !ok || p.page.Body.Alone {
			return up, 0, calls, false
		}
		if p.page.Body.Index != nil {
			return frame.person(), p.page.Word(code.Position, p.row), calls, true
		}
		p = frame.person()
	}
}

// relative is a person in a family tree.
type relative struct {
	person
	position       int64
	child, sibling int32 // the first and the next, in no order, or -1
}

// effortPerRelative is spent on the way up a family tree, and again on the way down. A large one fits no cache.
func effortPerRelative(processors int) int64 {
	const near, far, cached = 70, 300, 1 << 14
	if processors > cached {
		return far
	}
	return near
}

// Sort puts in processor order some numbers, each of which stands for an active processor. If the run must stop,
// it leaves them as they were.
func (s *Store) Sort(numbers []int32, who func(int) Processor) *diag.Error {
	family, eldest, err := s.familyOf(numbers, who)
	sorted := make([]int32, 0, len(numbers))
	for waiting := []int32{eldest}; len(waiting) > 0 && err == nil; err = s.options.Meter.Spend(effortPerRelative(len(numbers))) {
		last := len(waiting) - 1
		next := waiting[last]
		if waiting = waiting[:last]; int(next) < len(numbers) {
			sorted = append(sorted, numbers[next])
		}
		for child := family[next].child; child >= 0; child = family[child].sibling {
			waiting = append(waiting, child)
		}
		slices.SortFunc(waiting[last:], func(a, b int32) int { return cmp.Compare(family[b].position, family[a].position) })
	}
	if err == nil {
		copy(numbers, sorted)
	}
	return err
}

// Before reports whether p comes first in processor order. Unlike Sort, it may be asked on any core.
func (p Processor) Before(other Processor) bool { return slices.Compare(p.path(), other.path()) < 0 }

// path lists the positions of a processor's ancestors, outermost first, and then its own.
func (p Processor) path() (path []int64) {
	for up, position, _, ok := p.person().parent(); ok; up, position, _, ok = up.parent() {
		path = append(path, position)
	}
	slices.Reverse(path)
	return path
}

// familyOf lists some processors, and then their ancestors. All climb at one pace, until only one still does.
func (s *Store) familyOf(numbers []int32, who func(int) Processor) (family []relative, eldest int32, err *diag.Error) {
	const effortPerCall = 15
	family = make([]relative, 0, 2*len(numbers))
	for _, number := range numbers {
		family = append(family, relative{person: who(int(number)).person(), child: -1})
	}
	met, climbing, k := make(map[person]int32, len(family)/2), len(family), int32(0)
	for eldest = -1; climbing > 1 && err == nil; k++ {
		up, position, calls, ok := family[k].parent()
		if err = s.options.Meter.Spend(effortPerRelative(len(numbers)) + effortPerCall*calls); !ok {
			eldest = k
			continue
		}
		at, known := met[up]
		if known {
			climbing--
		} else {
			at = int32(len(family))
			met[up], family = at, append(family, relative{person: up, child: -1})
		}
		family[k].position, family[k].sibling, family[at].child = position, family[at].child, k
	}
	if eldest < 0 {
		eldest = k
	}
	return family, eldest, err
}
