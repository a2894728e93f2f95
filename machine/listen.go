package machine

import (
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// Listener hears of each step once its writes have landed, and of a step that fails. Steps outside
// the model are not heard. All that it is given is borrowed until it returns. An error stops the run.
type Listener interface{ Step(*Step) error }

// Place is where a layout has put a processor. The machine only carries it.
type Place int64

// Layout deals processors out. Deal may be called from several goroutines.
type Layout interface {
	Root() Place
	// Deal places the j-th of the k children of one pardo range or `pardo { }`.
	Deal(parent Place, j, k int64) Place
}

// Step is one step. A rank is a processor's position, from 0, among its active processors in
// processor order.
type Step struct {
	Number   int64
	Active   int
	Node     int // -1 outside spmd blocks
	Fault    *diag.Error
	Clash    Clash
	Batches  []Batch
	Accesses []Access
	machine  *Machine
}

// Clash is the cell of a conflict. Array is nil if there is none.
type Clash struct {
	Array  *Array
	Offset int32
	Write  bool
}

// Spend charges the listener's own time to the effort limit. It fails past that limit, and when
// the run is interrupted.
func (s *Step) Spend(effort int64) error {
	if err := s.machine.spend(effort); err != nil {
		return err
	}
	return nil
}

// Afford fails unless the memory limit leaves room for a listener's own tables.
func (s *Step) Afford(bytes int64) error {
	if err := s.machine.memory.afford(bytes); err != nil {
		return err
	}
	return nil
}

// Batch is some of the processors at one statement.
type Batch struct {
	machine *Machine
	job     *job
}

// At is the statement.
func (b *Batch) At() diag.Span { return b.job.stmt().At }

// Len is the number of processors.
func (b *Batch) Len() int { return b.job.n }

// Ranks fills buf with each processor's rank.
func (b *Batch) Ranks(buf []int32) []int32 { return b.machine.ranksOf(b.job, &b.job.lanes, buf) }

// Places fills buf with each processor's place.
func (b *Batch) Places(buf []Place) []Place {
	j, stmt := b.job, b.job.stmt()
	buf = slices.Grow(buf[:0], j.n)[:j.n]
	if inArm(stmt.Context) {
		for k := range buf {
			buf[k] = b.machine.identity(processor{j.page, j.row(k), stmt}).place
		}
		return buf
	}
	for k := range buf {
		buf[k] = Place(j.page.word(code.Place, j.row(k)))
	}
	return buf
}

// Processor describes the k-th processor. It is slow.
func (b *Batch) Processor(k int) Processor {
	return b.machine.describeProcessor(b.job.processor(b.job.row(k)))
}

// Access is what some processors read or write through one reference, in one Array.
type Access struct {
	At        diag.Span
	Reference int // numbers, from 0, each pair of a place in the text and Write
	Write     bool
	Array     *Array
	machine   *Machine
	record    *record
}

// Len is the number of processors.
func (a *Access) Len() int { return a.record.n }

// Ranks fills buf with each processor's rank.
func (a *Access) Ranks(buf []int32) []int32 {
	return a.machine.ranksOf(a.record.job, &a.record.lanes, buf)
}

// Offsets fills buf with each processor's cell.
func (a *Access) Offsets(buf []int32) []int32 {
	buf = slices.Grow(buf[:0], a.record.n)
	return append(buf, a.record.offsets(buf)...)
}

// Value is what the k-th processor wrote or, with `+=` under sum, added.
func (a *Access) Value(k int) Value { return a.record.valueAt(a.record.values, k) }

// Old is what the cell that the k-th processor wrote held before the step. It needs Config.KeepOld.
func (a *Access) Old(k int) Value {
	if a.record.old == nil {
		return a.Array.cellValue(a.record.offset(k))
	}
	return a.record.valueAt(a.record.old, k)
}

func (m *Machine) saveOld() {
	for _, r := range m.batch.writes {
		r.old = m.workers[0].log.words.take(r.n * len(r.Fields))
		for field := range r.Fields {
			r.load(r.old[field*r.n:][:r.n], field)
		}
	}
}

func (m *Machine) tell(fault *diag.Error) error {
	t := &m.batch
	s := &t.heard
	*s = Step{m.steps, t.active, -1, fault, s.Clash, s.Batches[:0], s.Accesses[:0], m}
	if m.node != nil {
		s.Node = m.node.id
	}
	if fault != nil && fault.Kind == diag.Limit {
		return nil // some jobs have not run
	}
	m.listJobs()
	if err := m.affordRanks(0); err != nil {
		return err
	}
	for i := range t.jobs {
		j := &t.jobs[i]
		s.Batches = append(s.Batches, Batch{m, j})
		for k := range j.records {
			r := &j.records[k]
			s.Accesses = append(s.Accesses, Access{r.At, r.Reference, r.Write, r.array, m, r})
		}
	}
	return m.Listener.Step(s)
}
