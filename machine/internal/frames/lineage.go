package frames

import (
	"cmp"
	"slices"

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

// parent also gives the position among its children. A frame from which everybody descends needs none.
func (p person) parent() (up person, position int64, ok bool) {
	if c := p.context; c != nil {
		return person{p.page, p.row, c.Up}, c.Arm, true
	}
	frame, ok := Processor{Page: p.page, Row: p.row}.Parent()
	if !ok || p.page.Body.Alone {
		return up, 0, false
	}
	if p.page.Body.Index != nil {
		position = p.page.Word(code.Position, p.row)
	}
	return frame.person(), position, true
}

// relative is a person in a family tree.
type relative struct {
	person
	position       int64
	child, sibling int32 // the first and the next, in no order, or -1
}

// Sort puts in processor order some numbers, each of which stands for an active processor.
func (s *Store) Sort(numbers []int32, who func(int) Processor) {
	family, eldest := s.familyOf(numbers, who)
	const effortPerRelative = 100
	s.options.Meter.Add(effortPerRelative * int64(len(family)))
	leaves, sorted := slices.Clone(numbers), numbers[:0]
	for waiting := []int32{eldest}; len(waiting) > 0; {
		last := len(waiting) - 1
		next := waiting[last]
		if waiting = waiting[:last]; int(next) < len(leaves) {
			sorted = append(sorted, leaves[next])
		}
		for child := family[next].child; child >= 0; child = family[child].sibling {
			waiting = append(waiting, child)
		}
		slices.SortFunc(waiting[last:], func(a, b int32) int { return cmp.Compare(family[b].position, family[a].position) })
	}
}

// Before reports whether p comes first in processor order. Unlike Sort, it may be asked on any core.
func (p Processor) Before(other Processor) bool { return slices.Compare(p.path(), other.path()) < 0 }

// path lists the positions of a processor's ancestors, outermost first, and then its own.
func (p Processor) path() (path []int64) {
	for up, position, ok := p.person().parent(); ok; up, position, ok = up.parent() {
		path = append(path, position)
	}
	slices.Reverse(path)
	return path
}

// familyOf lists some processors, and then their ancestors. All climb at one pace, until only one still does.
func (s *Store) familyOf(numbers []int32, who func(int) Processor) (family []relative, eldest int32) {
	family = s.family[:0]
	for _, number := range numbers {
		family = append(family, relative{person: who(int(number)).person(), child: -1})
	}
	met, climbing, k := map[person]int32{}, len(family), int32(0)
	for eldest = -1; climbing > 1; k++ {
		up, position, ok := family[k].parent()
		if !ok {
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
	if s.family = family; eldest < 0 {
		eldest = k
	}
	return family, eldest
}
