package machine

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
	"pram/machine/internal/judge"
	"pram/machine/internal/trail"
)

// Listener hears of each step once its writes have landed, and of a step that fails, whose writes have not. Steps outside
// the model are not heard. All that it is given is borrowed until it returns, and is for its own
// goroutine only. An error stops the run.
type Listener interface{ Step(*Step) error }

// Network is the listener that lowers the steps onto some nodes. It hears each step first.
type Network interface {
	Listener
	Nodes() int
	// Layout is nil if processors have no fixed place.
	Layout() Layout
	// Mark returns what makes it forget the steps that it hears from now on, or nil. One that can forget may hear
	// steps that compiled code has taken, and of those it can ask only for Len, Ranks, Places, Offsets and Accounts.
	Mark() (rewind func())
}

// Place is where a layout has put a processor. The machine only carries it.
type Place = heap.Place

// Layout places processors. It may be asked from several goroutines.
type Layout interface {
	Root() Place
	// Deal places the j-th of the k children of one pardo range or `pardo { }`.
	Deal(parent Place, j, k int64) Place
	// Home places a processor at a cell.
	Home(array *Array, offset int32) Place
	// Tile may move a child of the first processor that was dealt to some place, and that stands for
	// row i of n and column j of m.
	Tile(dealt Place, i, n, j, m int64) Place
}

// Array is the storage that one declaration, of Var, made for some processors: an Instance for each,
// side by side. Its Serial counts the arrays of a run.
type Array = heap.Array

// Instance is the cells of an Array that one processor declared: the First, how many Cells, the
// place of their Owner, and an ID that hashes the name, the step and the processor.
type Instance = heap.Instance

// Clash is a cell of a conflict: its Array and Offset, and whether the conflict is a Write.
type Clash = judge.Clash

// audience is who listens.
type audience struct {
	present   bool // from the start, so that the code leaves no reference out
	network   Network
	rewind    func() // to the start of the run, if the network is all that listens and can forget
	layout    Layout
	listeners []Listener
	follower  *trail.Follower // or nil

	step    Step
	old     []int64 // what the step's writes replaced, write after write and field after field
	keepOld bool
}

func newAudience(c *Config) audience {
	a := audience{network: c.Network, present: c.Network != nil || len(c.Listeners) > 0}
	if c.Network != nil {
		if a.layout = c.Network.Layout(); len(c.Listeners) == 0 {
			a.rewind = c.Network.Mark()
		}
	}
	a.seat(c.Listeners)
	return a
}

func (a *audience) seat(listeners []Listener) {
	if a.listeners, a.keepOld = listeners, len(listeners) > 0; a.network != nil {
		a.listeners = append([]Listener{a.network}, listeners...)
	}
}

// Listen replaces the listeners between two steps. The machine must have been made with some.
func (m *Machine) Listen(listeners ...Listener) { m.audience.seat(listeners) }

// home is the first processor's place.
func (a *audience) home() Place {
	if a.layout == nil {
		return 0
	}
	return a.layout.Root()
}

func (a *audience) saveOld(writes []*judge.Record) {
	size := 0
	for i := 0; i < len(writes) && a.keepOld; i++ {
		size += writes[i].Cells.N * len(writes[i].Access.Fields)
	}
	a.old = slices.Grow(a.old[:0], size)[:size]
	for rest := a.old; len(rest) > 0; writes = writes[1:] {
		cells := &writes[0].Cells
		for field := range writes[0].Access.Fields {
			cells.Load(rest[:cells.N], field)
			rest = rest[cells.N:]
		}
	}
}

// tell lets the listeners hear the roster's step.
func (m *Machine) tell(fault *diag.Error) *diag.Error {
	if fault != nil && fault.Kind == diag.Limit {
		return nil // some parties have not run
	}
	if err := m.roster.AffordRanks(0); err != nil {
		return err
	}
	s, old := &m.audience.step, m.audience.old
	if len(m.step.Writes) == 0 {
		old = nil // the step failed before it was judged
	}
	*s = Step{m.thread.steps, m.roster.Active, m.scene.Node, fault, m.step.Clashes, s.Batches[:0], s.Accesses[:0], m, false, 0}
	for i := range m.roster.Parties {
		party := &m.roster.Parties[i]
		s.Batches = append(s.Batches, Batch{machine: m, party: party, accounts: m.profile.accounts(party.Stmt)})
	}
	for _, r := range m.evaluator.Records {
		access := Access{At: r.Access.At, Reference: r.Access.Reference, Write: r.Access.Write, Array: r.Cells.Array, machine: m, record: r, accounts: m.profile.accounts(r.Party.Stmt)}
		if size := r.Cells.N * len(r.Access.Fields); access.Write && len(old) > 0 {
			access.old, old = old[:size], old[size:]
			for field := 0; fault != nil && field < len(r.Access.Fields); field++ {
				r.Cells.Store(access.old[field*r.Cells.N:][:r.Cells.N], field) // the judge may have begun to store
			}
		}
		s.Accesses = append(s.Accesses, access)
	}
	for _, listener := range m.audience.listeners {
		if err := listener.Step(s); err != nil {
			return asDiag(err)
		}
	}
	return nil
}

// Step is one step. A rank is a processor's position, from 0, among its active processors in
// processor order.
type Step struct {
	Number   int64
	Active   int
	Node     int // -1 outside spmd blocks
	Fault    *diag.Error
	Clashes  []Clash // the cells of a conflict, up to some thousands; the first is the one that Fault names
	Batches  []Batch
	Accesses []Access
	machine  *Machine
	retold   bool  // by compiled code
	effort   int64 // that a retold step has cost the network
}

// Spend charges the listener's own time to the effort limit. It fails past that limit, and when
// the run is interrupted; compiled code looks at both itself.
func (s *Step) Spend(effort int64) error {
	if s.retold {
		s.effort += effort
		return nil
	}
	return orNil(s.machine.meter.Spend(effort))
}

// Afford fails unless the memory limit leaves room for a listener's own tables.
func (s *Step) Afford(bytes int64) error { return orNil(s.machine.heap.Memory.Afford(bytes)) }

// Share runs some tasks of the listener's on at most so many of the machine's cores, which count from 0.
// The tasks may ask for Ranks and Offsets.
func (s *Step) Share(cores, tasks int, run func(core, task int)) {
	if !s.retold {
		s.machine.roster.Rank()
	}
	s.machine.crew.Share(cores, tasks, run)
}

// Batch is some of the processors at one statement.
type Batch struct {
	machine  *Machine
	party    *frames.Party // nil in a retold step, whose one batch has all processors
	places   []Place
	accounts []int
}

// At is the statement.
func (b *Batch) At() diag.Span { return b.party.Stmt.At }

// Accounts lists the costs of the profile that the statement counts towards. It is nil without a profile.
func (b *Batch) Accounts() []int { return b.accounts }

// Len is the number of processors.
func (b *Batch) Len() int {
	if b.party == nil {
		return len(b.places)
	}
	return b.party.Span.N
}

// Ranks fills buf with each processor's rank.
func (b *Batch) Ranks(buf []int32) []int32 {
	if b.party != nil {
		return b.machine.roster.Ranks(b.party, b.machine.roster.Lanes(b.party), buf)
	}
	for buf = buf[:0]; len(buf) < len(b.places); {
		buf = append(buf, int32(len(buf)))
	}
	return buf
}

// Places fills buf with each processor's place.
func (b *Batch) Places(buf []Place) []Place {
	if b.party == nil {
		return append(buf[:0], b.places...)
	}
	return b.machine.roster.Places(b.party, buf)
}

// Processor describes the k-th processor. It is slow.
func (b *Batch) Processor(k int) Processor { return b.Who(k).Describe() }

// Who is the k-th processor.
func (b *Batch) Who(k int) Who {
	return Who{b.machine, b.party.Processor(b.machine.roster.Lanes(b.party).Row(k))}
}

// Who is one of the processors of a step.
type Who struct {
	machine *Machine
	at      frames.Processor
}

// Describe gives its variables as the step has left them. It is slow.
func (w Who) Describe() Processor {
	return w.machine.describe(w.at, w.machine.scene.Node, w.machine.audience.step.Fault == nil)
}

// Locals gives those of its variables that have one of some names. A top-level variable counts only in
// the step that declares it.
func (w Who) Locals(names []string) (found []Variable) {
	after := w.machine.audience.step.Fault == nil
	add := func(binding *code.Binding, frame frames.Processor) {
		if slices.Contains(names, binding.Var.Name) {
			found = append(found, Variable{binding.Var.Name, w.machine.valueOf(binding.Operand, frame.Word)})
		}
	}
	for binding, frame := range locals(w.at, after) {
		add(binding, frame)
	}
	for k := range w.at.Stmt.Declares {
		if binding := &w.at.Stmt.Declares[k]; after && binding.Var.Global {
			add(binding, w.at)
		}
	}
	return found
}

// Access is what some processors read or write through one reference, in one Array.
type Access struct {
	At        diag.Span
	Reference int // numbers, from 0, each pair of a place in the text and Write
	Write     bool
	Array     *Array
	machine   *Machine
	record    *judge.Record
	use       *compiled.Use // in its place, in a retold step
	old       []int64
	accounts  []int
}

// Accounts are those of its statement.
func (a *Access) Accounts() []int { return a.accounts }

// Fold is ir.Add or ir.Sub for a `+=` or `-=` under the sum policy, which does not read the cell, and otherwise 0.
func (a *Access) Fold() ir.Op { return a.record.Access.Fold }

// Len is the number of processors.
func (a *Access) Len() int {
	if a.use != nil {
		return len(a.use.Ranks)
	}
	return a.record.Cells.N
}

// Ranks fills buf with each processor's rank.
func (a *Access) Ranks(buf []int32) []int32 {
	if a.use != nil {
		return append(buf[:0], a.use.Ranks...)
	}
	return a.machine.roster.Ranks(a.record.Party, &a.record.Lanes, buf)
}

// Who is the k-th processor.
func (a *Access) Who(k int) Who { return Who{a.machine, a.record.Processor(k)} }

// Offsets fills buf with each processor's cell.
func (a *Access) Offsets(buf []int32) []int32 {
	if a.use != nil {
		return append(buf[:0], a.use.Offsets...)
	}
	buf = slices.Grow(buf[:0], a.Len())
	return append(buf, a.record.Cells.Offsets(0, a.Len(), buf)...)
}

// Value is what the k-th processor wrote or, with `+=` under sum, added.
func (a *Access) Value(k int) Value { return a.record.Written(k) }

// Old is what the cell that the k-th processor wrote held before the step. A Network cannot ask.
func (a *Access) Old(k int) Value {
	v := a.Array.Cell(a.record.Cells.Offset(k))
	for field := 0; field < len(v.Fields) && a.old != nil; field++ {
		v.Fields[field] = a.old[field*a.Len()+k:][:1]
	}
	return v
}
