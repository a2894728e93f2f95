package judge

import (
	"fmt"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
)

// touch is one processor's access.
type touch struct {
	record *Record
	lane   int
}

func (t touch) array() *heap.Array { return t.record.Cells.Array }

func (t touch) cell() int32 { return t.record.Cells.Offset(t.lane) }

func (t touch) who() frames.Processor { return t.record.Processor(t.lane) }

func (t touch) at() diag.Span { return t.record.Access.At }

// written is the value that the processor names: a whole cell, or some of its fields.
func (t touch) written() ir.Value {
	whole := t.record.Written(t.lane)
	if !slices.Contains(t.record.Access.Fields, code.None) {
		return whole
	}
	var part ir.Value
	for field := range t.record.Fields() {
		part.Type.Fields, part.Fields = part.Type.Fields+whole.Type.Fields[field:field+1], append(part.Fields, whole.Fields[field])
	}
	return part
}

func (t touch) differs(other touch) bool {
	a, b := t.record.Written(t.lane), other.record.Written(other.lane)
	for field := range a.Fields {
		if !SameWord(a.Type.Kind(field), a.Fields[field][0], b.Fields[field][0]) {
			return true
		}
	}
	return false
}

// firstTouch returns the first processor's among the accesses that match. Its record is nil if none does.
func firstTouch(records []*Record, matches func(touch) bool) (first touch) {
	for _, r := range records {
		for lane := range r.Cells.N {
			t := touch{r, lane}
			if !matches(t) {
				continue
			}
			if first.record == nil || t.who().Before(first.who()) {
				first = t
			}
			if !r.Party.Span.Page.Block.Packed() {
				break // its other lanes are later
			}
		}
	}
	return first
}

// contest is what is known about the accesses to one cell. Its low bits number the manner of the first.
type contest uint8

const (
	shared   contest = 0x20 << iota
	disputed         // the values differ
	mixed            // the manners differ
	manners  = shared - 1
)

func (c contest) with(t touch, manner contest) contest {
	switch {
	case c == 0:
		c = manner
	case c&manners != manner:
		c |= shared | mixed
	default:
		c |= shared
	}
	if t.record.Access.Write && !t.record.agrees(t.lane) {
		c |= disputed
	}
	return c
}

// dispute is the accesses of a trial, with those to the cell that is first at fault.
type dispute struct {
	judge    *Judge
	records  []*Record
	contests map[*heap.Array][]contest
	fault    contest
	culprit  touch // the first access to a cell that is at fault: in the text, and then in processor order
	first    touch // the first processor's at that cell
}

func (j *Judge) dispute(records []*Record, fault contest) *dispute {
	d := &dispute{judge: j, records: records, contests: map[*heap.Array][]contest{}, fault: fault}
	all, byPlace := mannersOf(records), map[diag.Span][]*Record{}
	for _, r := range records {
		array, manner := r.Cells.Array, 1+contest(slices.Index(all, r.manner()))%manners
		if byPlace[r.Access.At] = append(byPlace[r.Access.At], r); d.contests[array] == nil {
			d.contests[array] = make([]contest, array.Cells())
		}
		for k, cells := 0, d.contests[array]; k < r.Cells.N; k++ {
			cells[r.Cells.Offset(k)] = cells[r.Cells.Offset(k)].with(touch{r, k}, manner)
		}
	}
	for at, here := range byPlace {
		if t := firstTouch(here, d.atFault); t.record != nil && (d.culprit.record == nil || Earlier(at, d.culprit.at()) < 0) {
			d.culprit = t
		}
	}
	d.first = d.find(func(touch) bool { return true })
	return d
}

func (d *dispute) atFault(t touch) bool { return d.contests[t.array()][t.cell()]&d.fault != 0 }

func (d *dispute) involves(t touch) bool {
	return t.array() == d.culprit.array() && t.cell() == d.culprit.cell()
}

func (d *dispute) find(matches func(touch) bool) touch {
	return firstTouch(d.records, func(t touch) bool { return d.involves(t) && matches(t) })
}

func (d *dispute) isOther(t touch) bool { return t != d.first }

func (d *dispute) size() (n int64) {
	for _, r := range d.records {
		for lane := range r.Cells.N {
			if d.involves(touch{r, lane}) {
				n++
			}
		}
		if d.involves(touch{r, 0}) {
			n += int64(r.Omitted)
		}
	}
	return n
}

// MaxClashes bounds the cells that a step lists for a conflict.
const MaxClashes = 4096

func (d *dispute) clashes() []Clash {
	write := d.culprit.record.Access.Write
	clashes := []Clash{{d.culprit.array(), d.culprit.cell(), write}}
	seen := map[Clash]bool{clashes[0]: true}
	for _, r := range d.records {
		for k := 0; k < r.Cells.N && len(clashes) < MaxClashes; k++ {
			if clash := (Clash{r.Cells.Array, r.Cells.Offset(k), write}); d.atFault(touch{r, k}) && !seen[clash] {
				clashes, seen[clash] = append(clashes, clash), true
			}
		}
	}
	return clashes
}

func (j *Judge) forbidden() string {
	return fmt.Sprintf("which %s forbids", strings.ToUpper(j.rules.Model.String()))
}

func (j *Judge) readConflict(reads []*Record, writesMeet bool) *diag.Error {
	d := j.dispute(reads, shared)
	allowed, array := Model{ConcurrentReads: true, Writes: j.rules.Model.Writes}, d.culprit.array()
	err := d.describe(d.find(d.isOther), "read", j.forbidden()).Note("the cell holds %s", array.Cell(d.culprit.cell()))
	advice := "let each processor read a cell of its own"
	if !array.Var.Type.IsArray() {
		advice = "broadcast it to an array with a copy for each processor"
		err.Note("`%s` depends on data, so it lives in one shared cell", array.Var.Name)
	}
	if writesMeet && j.rules.Model.Writes == Exclusive {
		return j.advise(err.Note("processors also write one cell together in this step"), j.dispute(j.step.Writes, shared).remedy(), true)
	}
	return err.Hint("%s, or allow this with %s", advice, j.choosing(allowed)).With("needs", allowed)
}

func (j *Judge) writeConflict() *diag.Error {
	fault, why := shared, j.forbidden()
	if j.rules.Model.Writes == Common {
		fault, why = disputed, "but the common policy needs them to agree"
	}
	d := j.dispute(j.step.Writes, fault)
	second := d.find(d.isOther)
	if fault == disputed {
		second = d.find(d.first.differs)
	}
	return j.advise(d.describeWrites(second, why), d.remedy(), j.rules.Model.ConcurrentReads)
}

func (j *Judge) mixedConflict() *diag.Error {
	d := j.dispute(j.step.Writes, mixed)
	second := d.find(func(t touch) bool { return t.record.manner() != d.first.record.manner() })
	if second.record.Access.Mask != d.first.record.Access.Mask {
		return d.describeWrites(second, "but not the same field of it").
			Hint("a cell is written whole under every policy; write the fields in separate steps, or keep them in separate arrays")
	}
	return d.describeWrites(second, "some with `=` and some with `+=` or `-=`").Hint("assign in one step and add in the next")
}

func (d *dispute) describeWrites(second touch, why string) *diag.Error {
	return d.describe(second, "write", why).With("values", []string{d.first.written().String(), second.written().String()})
}

// describe names the first processor at the cell, and one that it conflicts with.
func (d *dispute) describe(second touch, access, why string) *diag.Error {
	step, culprit, count := d.judge.step, d.culprit, d.size()
	cell := culprit.array().CellName(culprit.cell())
	step.Clashes = d.clashes()
	err := diag.Errorf(diag.Conflict, culprit.at(), "%s processors %s %s in step %d, %s", budget.Grouped(count), access, cell, step.Number, why)
	var names []string
	for _, t := range []touch{d.first, second} {
		name := t.who().Name(step.Node)
		if names = append(names, name); t.record.adds() {
			err.Note("processor %s adds %s", name, t.written())
		} else if t.record.Access.Write {
			err.Note("processor %s writes %s", name, t.written())
		}
		if t.at() != culprit.at() {
			err.Also(t.at(), "processor %s writes it here", name)
		}
	}
	if err.Labelled("by %s and by %s", names[0], names[1]); count > 2 {
		err.Label += fmt.Sprintf(", and %s more", budget.Grouped(count-2))
	}
	if err.Calls = culprit.who().Calls(); step.Node >= 0 {
		err.With("node", step.Node)
	}
	return err.With("access", access).With("step", step.Number).With("cell", cell).With("processors", names)
}
