package frames

import (
	"cmp"
	"slices"

	"pram/machine/internal/code"
)

// Labels run out some sixty pardos deep. Processors with one label are put in order by their family tree, which takes
// time for each of their ancestors once, however many share it.

// person is a frame, or an arm or a call within it.
type person struct {
	page    *Page
	row     int
	context *code.Context
}

// parent also gives the position among its children. The first processor has none.
func (p person) parent() (up person, position int64, ok bool) {
	if c := p.context; c != nil {
		return person{p.page, p.row, c.Up}, c.Arm, true
	}
	frame, ok := Processor{Page: p.page, Row: p.row}.Parent()
	if !ok {
		return up, 0, false
	}
	if p.page.Body.Index != nil {
		position = p.page.Word(code.Position, p.row)
	}
	return person{frame.Page, frame.Row, frame.Stmt.Context}, position, true
}

// relative is a person in a family tree.
type relative struct {
	person
	position       int64
	child, sibling int32 // the first and the next, in no order, or -1
}

// sortByLineage puts some positions among the parties' lanes in processor order.
func (r *Roster) sortByLineage(positions []int32) {
	family, eldest := r.familyOf(positions)
	const effortPerRelative = 100
	r.store.options.Meter.Add(effortPerRelative * int64(len(family)))
	leaves, sorted := slices.Clone(positions), positions[:0]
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

// familyOf lists some processors, and then their ancestors. All climb at one pace, until only one still does.
func (r *Roster) familyOf(positions []int32) (family []relative, eldest int32) {
	family = r.family[:0]
	for _, position := range positions {
		p := r.at(int(position))
		family = append(family, relative{person: person{p.Page, p.Row, p.Stmt.Context}, child: -1})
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
	if r.family = family; eldest < 0 {
		eldest = k
	}
	return family, eldest
}
