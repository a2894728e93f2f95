// Package judge applies a model to the accesses of one step. It ends in a conflict, or in storing
// the step's writes.
//
// The accesses come as records: the cells that some neighbouring processors read or wrote through
// one place in the text. The writes of a step, and its reads through one reference, must each touch
// different cells to be exclusive. Most records are ordered and lie apart, which takes no time per
// processor to see. The rest are stamped cell by cell.
//
// Where writes do meet and the model allows it, the policy combines them. Only where it does not
// is the slow search made for who met whom, to tell the user and to advise them.
package judge

import (
	"cmp"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/cores"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
)

// Winner says whose value a cell receives under the arbitrary policy.
type Winner uint8

// The winners.
const (
	BySeed Winner = iota
	FirstWriter
	LastWriter
)

// Rules are what a run is judged by.
type Rules struct {
	Model  Model
	Winner Winner
	Seed   uint64
	SetBy  string // what the user writes to choose a model, if not a model line
}

// OrderMatters reports whether what a cell receives can depend on the order of the processors.
func (r Rules) OrderMatters() bool { return r.orderMattersTo(r.Model.Writes) }

func (r Rules) orderMattersTo(policy Policy) bool {
	return policy == Priority || policy == Sum || policy == Arbitrary && r.Winner != BySeed
}

// Judge judges the steps of one run.
type Judge struct {
	Needs      Model // the weakest model that allows the steps so far
	LostUpdate LostUpdate

	rules    Rules
	program  *ir.Program
	updates  map[diag.Span]ir.Update
	presumed map[diag.Span]bool // among the updates
	heap     *heap.Heap
	meter    *budget.Meter
	crew     *cores.Crew

	step           *Step
	markers        []*marker // by core
	trials         []trial
	byReference    [][]*Record
	pieces         []piece
	offsets, lanes [column.MaxRows]int32
}

// New prepares for a program whose references are numbered below some number.
func New(rules Rules, program *ir.Program, references int, h *heap.Heap, meter *budget.Meter, crew *cores.Crew) *Judge {
	return &Judge{
		rules: rules, program: program, heap: h, meter: meter, crew: crew,
		markers: make([]*marker, crew.Size()), byReference: make([][]*Record, references),
	}
}

// Step is what is judged.
type Step struct {
	Number        int64 // on its processors' clock
	Clock         int64 // counted over a whole session
	Node          int   // -1 outside spmd blocks
	Roster        *frames.Roster
	Reads, Writes []*Record

	Clashes []Clash // of a conflict; the first is the one that the error names
}

// Clash is a cell of a conflict.
type Clash struct {
	Array  *heap.Array
	Offset int32
	Write  bool
}

func (s *Step) timed() bool { return s.Roster.Phase.Timing == code.Timed }

// MindsReads reports whether a concurrent read could still be an error, or change what the run needs.
func (j *Judge) MindsReads(onNode bool) bool {
	return !j.rules.Model.ConcurrentReads || !j.Needs.ConcurrentReads && !onNode
}

// Fault is an error, and the processor that met it if that is not yet part of the error.
type Fault struct {
	Err *diag.Error
	Who frames.Processor
}

// Rule judges a step, and stores its writes.
func (j *Judge) Rule(s *Step) Fault {
	if j.step = s; s.Roster.Active == 1 {
		return j.commit(false)
	}
	trials := j.sort()
	j.try(trials)
	var conflict *diag.Error
	if reads := firstCollision(trials[1:]); reads != nil && !j.rules.Model.ConcurrentReads {
		if conflict = j.readConflict(reads, trials[0].collided); j.rules.Model.Writes != Sum {
			return Fault{Err: conflict}
		}
	} else if reads != nil {
		j.Needs.ConcurrentReads = true
	}
	// A sum may overflow, and that comes before any conflict.
	clashes := s.Clashes
	fault := j.commit(trials[0].collided)
	if conflict != nil && (fault.Err == nil || fault.Err.Kind == diag.Conflict) {
		fault, s.Clashes = Fault{Err: conflict}, clashes
	}
	return fault
}

// trial is a set of accesses that must touch different cells to be exclusive.
type trial struct {
	records   []*Record
	reference int
	collided  bool
}

// sort puts the step's records into trials, with the writes first.
func (j *Judge) sort() []trial {
	j.trials = append(j.trials[:0], trial{records: j.step.Writes})
	if !j.step.timed() || !j.MindsReads(j.step.Node >= 0) {
		return j.trials
	}
	for _, r := range j.step.Reads {
		same := &j.byReference[r.Access.Reference]
		if len(*same) == 0 {
			j.trials = append(j.trials, trial{reference: r.Access.Reference})
		}
		*same = append(*same, r)
	}
	for i := 1; i < len(j.trials); i++ {
		same := &j.byReference[j.trials[i].reference]
		j.trials[i].records, *same = *same, (*same)[:0]
	}
	return j.trials
}

// maxMarkers bounds the cores that judge one step, since each needs a mark for every cell.
const maxMarkers = 4

func (j *Judge) try(trials []trial) {
	listed := int64(0)
	for _, trial := range trials {
		if len(trial.records) > 0 && !trial.records[0].Cells.Ordered {
			listed += int64(j.step.Roster.Active)
		}
	}
	if cores := min(j.crew.Worth(listed), maxMarkers); cores > 1 {
		j.crew.Share(cores, len(trials), func(core, i int) { trials[i].collided = j.marker(core).collide(trials[i].records) })
		return
	}
	for i := range trials {
		trials[i].collided = j.marker(0).collide(trials[i].records)
	}
}

func (j *Judge) marker(core int) *marker {
	if j.markers[core] == nil {
		j.markers[core] = &marker{}
	}
	return j.markers[core]
}

// firstCollision returns the reads of the earliest reference in the text whose reads collided.
func firstCollision(reads []trial) (first []*Record) {
	for _, trial := range reads {
		if trial.collided && (first == nil || Earlier(trial.records[0].Access.At, first[0].Access.At) < 0) {
			first = trial.records
		}
	}
	return first
}

// Earlier orders places as a reader meets them. Of two that nest, the inner one comes first,
// as it does when they are evaluated.
func Earlier(a, b diag.Span) int {
	return cmp.Or(diag.Span{File: a.File, From: a.To}.Compare(diag.Span{File: b.File, From: b.To}), b.From-a.From)
}

// commit stores the step's writes.
func (j *Judge) commit(collided bool) Fault {
	s, policy := j.step, j.rules.Model.Writes
	switch {
	case !s.timed() && (policy == Exclusive || policy == Common):
		policy = Priority
	case collided && s.timed() && j.marker(0).mixed(s.Writes):
		return Fault{Err: j.mixedConflict()}
	case collided && policy == Exclusive:
		return Fault{Err: j.writeConflict()}
	}
	combines := collided
	for _, r := range s.Writes {
		if err := j.heap.Save(&r.Cells); err != nil {
			return Fault{err, r.Processor(0)}
		}
		combines = combines || r.adds()
	}
	if combines {
		return j.combine(policy, collided)
	}
	if j.crew.Worth(int64(s.Roster.Active)) == 1 {
		storeAll(s.Writes)
	} else {
		j.crew.Split(len(s.Writes), int64(s.Roster.Active), func(_, from, to int) { storeAll(s.Writes[from:to]) })
	}
	return Fault{}
}

func storeAll(writes []*Record) {
	for _, r := range writes {
		for field, words := range r.Fields() {
			r.Cells.Store(words, field)
		}
	}
}

// Forget lets go of the records of the last step.
func (j *Judge) Forget() {
	j.trials, j.pieces = nil, nil
	clear(j.byReference)
}
