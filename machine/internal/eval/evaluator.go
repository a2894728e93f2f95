package eval

import (
	"pram/lang/diag"
	"pram/machine/internal/budget"
	"pram/machine/internal/cores"
	"pram/machine/internal/frames"
	"pram/machine/internal/judge"
)

// Logging says which accesses become records, besides the writes that other processors could see.
type Logging struct {
	Reads bool // that other processors could make too
	All   bool // for a listener
	// Echoes lets two records stand for any number of writes of one value to one cell.
	Echoes bool
	// AtOnce says that no processor could see another's write, so that none needs a record.
	AtOnce bool
}

// Evaluator evaluates rosters.
type Evaluator struct {
	Records []*judge.Record // of the last roster, party by party

	scene       *Scene
	memory      *budget.Memory
	crew        *cores.Crew
	host        Host
	interrupted func() *diag.Error
	workers     []*worker        // by core
	byParty     [][]judge.Record // of the last roster
}

// New returns an evaluator. Any core may call interrupted, to see whether it should stop.
func New(scene *Scene, host Host, crew *cores.Crew, interrupted func() *diag.Error) *Evaluator {
	return &Evaluator{scene: scene, memory: scene.Heap.Memory, crew: crew, host: host, interrupted: interrupted, workers: make([]*worker, crew.Size())}
}

// Evaluate runs the statements of a roster. It returns the first failure, and the effort that it
// took beyond the roster's own estimate.
func (e *Evaluator) Evaluate(r *frames.Roster, logging Logging) (failure *Failure, effort int64) {
	e.Records = e.Records[:0]
	if e.byParty = e.byParty[:0]; len(r.Parties) > cap(e.byParty) {
		e.byParty = make([][]judge.Record, 0, len(r.Parties))
	}
	e.byParty = e.byParty[:len(r.Parties)]
	clear(e.byParty)
	for _, w := range e.workers {
		if w != nil {
			w.begin()
		}
	}
	if r.Serial || e.crew.Worth(r.Effort) == 1 {
		e.runPages(e.worker(0), r, logging, e.host, 0, len(r.Parties))
	} else {
		e.crew.Split(len(r.Parties), r.Effort, func(core, from, to int) { e.runPages(e.worker(core), r, logging, nil, from, to) })
	}
	for _, w := range e.workers {
		if w != nil {
			failure, effort = first(failure, w.failure), effort+w.effort
		}
	}
	for _, records := range e.byParty {
		for k := range records {
			e.Records = append(e.Records, &records[k])
		}
	}
	return failure, effort
}

func (e *Evaluator) worker(core int) *worker {
	if e.workers[core] == nil {
		e.workers[core] = &worker{scene: e.scene, scratch: e.memory.NewScratch(), log: e.memory.NewScratch(), unfinished: map[rowAndCell]*judge.Record{}}
	}
	return e.workers[core]
}

// runPages runs the parties of the pages whose first parties are among from..<to.
func (e *Evaluator) runPages(w *worker, r *frames.Roster, logging Logging, host Host, from, to int) {
	pageStart := func(i int) int {
		for i > 0 && i < len(r.Parties) && r.Parties[i].Span.Page == r.Parties[i-1].Span.Page {
			i++
		}
		return i
	}
	w.logging, w.host = logging, host
	const lookEvery = 16
	for i, end := pageStart(from), pageStart(to); i < end; i++ {
		party := &r.Parties[i]
		e.byParty[i] = w.evaluate(party)
		err := e.memory.Check()
		if err == nil && i%lookEvery == lookEvery-1 {
			err = e.interrupted()
		}
		if err != nil {
			w.failure = first(w.failure, &Failure{Who: party.Processor(party.Span.Rows.Next(0)), err: err})
			return
		}
	}
}

// Forget lets go of the last roster's records, and of all cells that the workers have borrowed.
func (e *Evaluator) Forget() {
	e.Records, e.byParty = nil, nil
	for _, w := range e.workers {
		if w != nil {
			w.begin()
			clear(w.regs)
			w.records, w.runs = nil, nil
		}
	}
}
