package machine

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"pram/lang/diag"
)

// touch is one processor's access.
type touch struct {
	*record
	lane int
	rank int32
}

func (t touch) cell() int32 { return t.offset(t.lane) }

func (t touch) written() Value { return t.valueAt(t.values, t.lane) }

func (r *record) valueAt(words []int64, k int) Value {
	v := Value{Type: r.Type}
	for field := range r.Fields {
		v.Fields = append(v.Fields, words[field*r.n+k:][:1])
	}
	return v
}

func (m *Machine) touches(records []*record) iter.Seq[touch] {
	return func(yield func(touch) bool) {
		var ranks []int32
		m.listJobs()
		for _, r := range records {
			ranks = m.ranksOf(r.job, &r.lanes, ranks)
			for lane, rank := range ranks {
				if !yield(touch{r, lane, rank}) {
					return
				}
			}
		}
	}
}

// contest is what is known about the accesses to one cell.
type contest uint8

const (
	assigned contest = 1 << iota
	added
	shared
	disputed // the values differ
)

// contested returns all accesses to the cell of the first one, in the text and then in processor
// order, that is at fault. They are in processor order, and the culprit is returned too.
func (m *Machine) contested(records []*record, guilty func(contest) bool) (culprit touch, all []touch) {
	contests := map[*Array][]contest{}
	for _, r := range records {
		if contests[r.array] == nil {
			contests[r.array] = make([]contest, r.array.cells)
		}
		for k, cells := 0, contests[r.array]; k < r.n; k++ {
			cells[r.offset(k)] |= r.contest(k, cells[r.offset(k)] != 0)
		}
	}
	var cells []contest
	for t := range m.touches(records) {
		if t.lane == 0 {
			cells = contests[t.array]
		}
		if guilty(cells[t.cell()]) && (culprit.record == nil || t.precedes(culprit)) {
			culprit = t
		}
	}
	for t := range m.touches(records) {
		if t.array == culprit.array && t.cell() == culprit.cell() {
			all = append(all, t)
		}
	}
	slices.SortFunc(all, func(a, b touch) int { return cmp.Compare(a.rank, b.rank) })
	return culprit, all
}

func (t touch) precedes(other touch) bool {
	if t.At == other.At {
		return t.rank < other.rank
	}
	return earlier(t.At, other.At) < 0
}

func (r *record) contest(k int, again bool) contest {
	c := assigned
	if r.Fold != 0 {
		c = added
	}
	if again {
		c |= shared
	}
	if r.Write && !r.agrees(k, r.offset(k)) {
		c |= disputed
	}
	return c
}

func isShared(c contest) bool { return c&shared != 0 }

func (m *Machine) readConflict(reads []*record) *diag.Error {
	culprit, all := m.contested(reads, isShared)
	allowed := Model{ConcurrentReads: true, Writes: m.Model.Writes}
	err := m.conflict(culprit, all, all[1], "read", allowed)
	err.Message += fmt.Sprintf(", which %s forbids", strings.ToUpper(m.Model.String()))
	err.Note("the cell holds %s", culprit.array.cellValue(culprit.cell()))
	if culprit.array.Var.Type.IsArray() {
		return err.Hint("let each processor read a cell of its own, or allow this with `model %s`", allowed)
	}
	return err.Note("`%s` depends on data, so it lives in one shared cell", culprit.array.Var.Name).
		Hint("broadcast it to an array with a copy for each processor, or allow this with `model %s`", allowed)
}

func (m *Machine) writeConflict(writes []*record) *diag.Error {
	guilty, rival, why := isShared, func(a, b touch) bool { return a != b }, fmt.Sprintf("which %s forbids", strings.ToUpper(m.Model.String()))
	differ := func(a, b touch) bool { return !sameValue(a.written(), b.written()) }
	switch m.Model.Writes {
	case Common:
		guilty, rival, why = func(c contest) bool { return c&disputed != 0 }, differ, "but the common policy needs them to agree"
	case Sum:
		guilty = func(c contest) bool { return c&assigned != 0 && c&added != 0 }
		rival, why = func(a, b touch) bool { return (a.Fold == 0) != (b.Fold == 0) }, "some with `=` and some with `+=` or `-=`"
	}
	culprit, all := m.contested(writes, guilty)
	second := all[slices.IndexFunc(all, func(t touch) bool { return rival(all[0], t) })]

	allowed := Model{ConcurrentReads: m.Model.ConcurrentReads, Writes: Common}
	advice := "give each processor a cell of its own and combine them in a tree"
	switch {
	case m.Model.Writes == Sum:
		allowed.Writes, advice = Arbitrary, "assign in one step and add in the next"
	case !slices.ContainsFunc(all, func(t touch) bool { return !t.Compound }):
		allowed.Writes = Sum
	case slices.ContainsFunc(all, func(t touch) bool { return differ(all[0], t) }):
		allowed.Writes = Arbitrary
	}
	err := m.conflict(culprit, all, second, "write", allowed)
	err.Message += ", " + why
	return err.With("values", []string{all[0].written().String(), second.written().String()}).
		Hint("%s, or allow this with `model %s`", advice, allowed)
}

// conflict describes the first processor at a cell and one that it conflicts with.
func (m *Machine) conflict(culprit touch, all []touch, second touch, access string, allowed Model) *diag.Error {
	cell := culprit.array.CellName(culprit.cell())
	count := int64(len(all))
	for _, t := range all {
		if t.lane == 0 {
			count += int64(t.omitted)
		}
	}
	err := diag.Errorf(diag.Conflict, culprit.At, "%s processors %s %s in step %d", grouped(count), access, cell, m.steps)
	m.batch.heard.Clash = Clash{culprit.array, culprit.cell(), culprit.Write}
	var names []string
	for _, t := range []touch{all[0], second} {
		name := m.name(t.processor(t.lane))
		names = append(names, name)
		if t.Write {
			err.Note("processor %s %s %s", name, map[bool]string{false: "writes", true: "adds"}[t.Fold != 0], t.written())
		}
		if t.At != culprit.At {
			err.Also(t.At, "processor %s writes it here", name)
		}
	}
	err.Labelled("by %s and by %s", names[0], names[1])
	if count > 2 {
		err.Label += fmt.Sprintf(", and %s more", grouped(count-2))
	}
	err.Calls = m.calls(culprit.processor(culprit.lane))
	if m.node != nil {
		err.With("node", m.node.id)
	}
	return err.With("access", access).With("step", m.steps).With("cell", cell).With("processors", names).With("needs", allowed)
}

func sameValue(a, b Value) bool {
	for field := range a.Fields {
		if !sameWord(a.Type.Kind(field), a.Fields[field][0], b.Fields[field][0]) {
			return false
		}
	}
	return true
}
