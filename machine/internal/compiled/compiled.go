// Package compiled runs a statement as machine code, by way of WebAssembly.
//
// Lock-step is slow where few processors are at each statement: in sequential code, in recursion, and
// in loops of uneven length. So this package runs processors one after another, each for as long as
// it can, as a programmer would have written it for one core. It works out afterwards which steps
// they would have shared, and checks as it goes that none of them could have noticed the difference.
//
// It never reports an error. On a fault, a conflict, a limit, or any doubt, the attempt traps, and
// since it has worked on copies, lock-step can take the same statement from the start. So the checks
// here may be too careful, but never too bold.
//
// A unit is one loop, call or pardo of a lone processor. The files arms.go and plan.go say how it keeps
// processors apart, read.go and company.go how it judges reads, and shape.go, tape.go and timeline.go how it
// counts. Others are about procs (call.go), children that must take turns (unfold.go), arms that swap cells (swap.go),
// shared sums and flags (tally.go), what must keep the order of the steps (errand.go, inbox.go and print.go),
// processors that wait for others (wait.go), profiles (profile.go) and networks (trace.go and retell.go).
package compiled

import (
	"math"
	"sync/atomic"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/cores"
	"pram/machine/internal/eval"
	"pram/machine/internal/heap"
	"pram/machine/internal/judge"
	"pram/machine/internal/wasm"
)

// Options are what all the units of a run have in common.
type Options struct {
	Model  judge.Model
	Limits budget.Limits
	Procs  int64
	Lines  []code.Line // if the run has a profile
	Heap   *heap.Heap
	Judge  *judge.Judge
	Crew   *cores.Crew

	Network Network // or nil; with one, each statement must be Traceable

	// Declare makes an array for the lone processor, given its first indices and then its lengths.
	Declare func(d *code.Declaration, bounds []int64) *heap.Array
	// Line appends what a print writes to the unit's earlier lines, at some effort, and reports whether all are within the limit.
	Line func(text []byte, items []code.Item, value func(code.Operand) ir.Value) (longer []byte, effort int64, fits bool)
	// Look is told how far an attempt has come, and fails if the run is interrupted. Other cores ask Interrupted.
	Look        func(steps, work int64) *diag.Error
	Interrupted func() bool

	farFuel int64
}

func (o *Options) cores() int { return min(o.Crew.Size(), maxCores) }

// Engine compiles and runs the units of one program.
type Engine struct {
	options Options
	program *code.Program
	runtime *wasm.Runtime
	broken  bool
	units   map[variant]*unit // nil for one that cannot be compiled
	tangled map[tangle]bool
	knotted map[*code.Stmt]bool // the pardos to unfold
	tallied map[*code.Stmt]bool // the units that keep tallies, and as false those that have tried in vain

	attempt  *attempt
	arena    arena
	desks    []*desk      // by instance
	timeline *timeline    // the first one's
	booked   atomic.Int64 // the bytes of all timelines
	latest   *unit
	serial   int64
	traced   int64 // the bytes of the longest trace
	shadowed bool  // some unit has used marks or stamps
}

// desk is what the host keeps for one instance.
type desk struct {
	timeline timeline
	replay   replay
	tapes    tapes
}

// New returns an engine, which takes nothing from the system until it runs a unit.
func New(program *code.Program, o Options) *Engine {
	e := &Engine{options: o, program: program, units: map[variant]*unit{}, tangled: map[tangle]bool{}, knotted: map[*code.Stmt]bool{}, tallied: map[*code.Stmt]bool{}}
	for range 1 + o.cores() {
		e.desks = append(e.desks, &desk{timeline: newTimeline(&e.booked)})
	}
	e.timeline = &e.desks[0].timeline
	return e
}

// Close gives back what the engine has taken. It may be used again.
func (e *Engine) Close() {
	if e.runtime != nil {
		e.runtime.Close(e.used()...)
	}
	e.runtime, e.serial, e.arena.most, e.traced = nil, 0, 0, 0
	clear(e.units)
}

// Request is a statement that a lone processor has reached.
type Request struct {
	Body        *code.Body
	Stmt        *code.Stmt // a Loop at the start of a pass, or a Call, a Fork or an Arms
	Frame, Main []int64
	Node, Nodes int
	Clock       int64
	Place       heap.Place
	Compute     *float64          // of a node
	Counts      []eval.LineCounts // of the profile

	Steps, Work, Effort int64 // that it may take
	Waste               int64 // the effort that it may risk, where lock-step might have to take it after all
}

// Verdict is how a request ended.
type Verdict uint8

// The verdicts. Unless it is Done, the frame and the heap are as they were.
const (
	Done    Verdict = iota
	Refused         // the statement cannot be compiled
	Failed          // lock-step must take it
	Endless         // it passes a limit, and would in lock-step too
)

// Outcome is what became of a request.
type Outcome struct {
	Verdict Verdict
	Next    int // the statement at which the frame goes on; that may be a later pass of the same loop
	Costs   Costs
	Shared  []Shared
	Printed []byte
	Stuck   bool // the pass that it has stopped at is one that failed
	Doubted bool // the last failure was for reads that may have been concurrent

	Effort           int64 // of the attempt that was kept
	Wasted           int64 // on other attempts
	Useful, Overhead int64 // the parts of Effort that went into running, and into starting and copying
	Err              *diag.Error
}

// Run carries out a request.
func (e *Engine) Run(r *Request) (o Outcome) {
	first := variant{body: r.Body, stmt: r.Stmt, mindsReads: e.options.Judge.MindsReads(r.Node >= 0), onNode: r.Node >= 0, keepsTallies: e.tallied[r.Stmt]}
	next := &approach{first: first, variant: first, passes: math.MaxInt64}
	for o.Verdict == Done {
		v := next.variant
		u := e.unit(v, &o)
		if u == nil {
			o = Outcome{Verdict: Refused, Wasted: o.Wasted + o.Effort}
			break
		}
		a := &attempt{engine: e, unit: u, request: r, memory: e.runtime.Memory, passes: next.passes, probing: next.probing, allowed: r.Effort}
		if u.speculates {
			a.allowed = min(r.Effort, r.Waste-o.Wasted)
		}
		rewind := func() {}
		if network := e.options.Network; network != nil {
			rewind, a.retelling = network.Mark(), &retelling{attempt: a}
		}
		if a.run(&o) {
			needs := &e.options.Judge.Needs
			needs.ConcurrentReads = needs.ConcurrentReads || (!v.mindsReads || a.readTogether) && r.Node < 0
			o.Effort += a.effort()
			break
		}
		rewind()
		o.Wasted += a.effort() + e.footprint() // the system takes about a nanosecond to hand out each byte
		o.Err, o.Verdict = a.err, next.learn(a)
		o.Stuck, o.Doubted = next.stuck, *a.memory.word(doubtAt) != 0
		e.tidy(e.options.Heap.Memory.Room() / 2) // the next attempt may need far less, and must not be taken to have used it
	}
	const some, much = 4 << 20, 48 << 20
	if o.Verdict == Done {
		e.tidy(much)
	} else {
		e.tidy(some) // since lock-step is about to need its own
	}
	return o
}

// approach is how a request is tried next.
type approach struct {
	first, variant variant
	passes         int64
	probing        bool
	stuck          bool // it is to stop before the pass that failed
}

// learn changes the approach after a failure, and returns Done if that may help.
func (next *approach) learn(a *attempt) Verdict {
	e, r, found := a.engine, a.request, func(at int) bool { return *a.memory.word(at) != 0 }
	keepTallies := func(keep bool) {
		e.tallied[r.Stmt], next.first.keepsTallies, next.variant.keepsTallies = keep, keep, keep
	}
	_, triedTallies := e.tallied[r.Stmt]
	mayStop := r.Stmt.Kind == code.Loop && !next.stuck && a.safePasses > 0 && r.Effort > 2*a.effort() && next.variant == next.first
	switch {
	case !a.unit.speculates && (a.tired || a.overLimit && 2*a.effort() >= r.Effort): // too late to go there again
		return Endless
	case a.err != nil || a.tired:
		return Failed
	case a.retelling != nil && a.retelling.tooWide:
		return Refused
	case a.unit.mayTally() && !triedTallies && !found(witnessAt) && (found(tangledAt) || found(overlapAt) || found(suspectAt)):
		keepTallies(true)
	case a.unproved:
		keepTallies(false)
	case found(tangledAt):
		next.untangle(a, tangledAt)
	case found(witnessAt) && !next.stuck:
		next.variant.mindsReads = false
	case found(doubtAt) && !next.probing && !next.stuck && !mayStop:
		next.probing = true // the witness may have come before the doubt
	case found(suspectAt) && !a.overLimit:
		e.knotted[a.unit.numbered[*a.memory.word(suspectAt)-1]] = true
		clear(e.units)
		next.variant = next.first // a witness from a wrong order proves nothing
	case found(overlapAt) && !a.overLimit && !next.stuck && len(a.unit.procs) > 0:
		next.untangle(a, overlapAt)
	case mayStop:
		next.passes, next.stuck = a.safePasses, true
	default:
		return Failed
	}
	return Done
}

// untangle gives marks to the statement whose number is at some address. A witness still holds, since
// marks do not change the order.
func (next *approach) untangle(a *attempt, numberAt int) {
	e, at := a.engine, a.unit.numbered[*a.memory.word(numberAt)-1].At
	e.tangled[tangle{at, next.variant.mindsReads}], e.tangled[tangle{at, true}] = true, true
	delete(e.units, next.variant)
}

func (e *Engine) unit(v variant, o *Outcome) *unit {
	u, known := e.units[v]
	if !known && !e.broken {
		u = e.compile(v)
		if e.units[v] = u; u != nil {
			o.Effort += u.module.Effort()
		}
	}
	for k := 0; u != nil && k < len(u.instances); k++ {
		if e.broken = e.broken || u.instances[k].Open() != nil; e.broken {
			return nil
		}
	}
	return u
}

func (e *Engine) compile(v variant) *unit {
	if e.runtime == nil {
		runtime, err := wasm.NewRuntime()
		if e.broken = err != nil; e.broken {
			return nil
		}
		e.runtime = runtime
	}
	e.options.farFuel = farFuel(e.options.Heap.Memory.Used())
	u := newUnit(&e.options, e.program.Main, v, e.tangled, e.knotted)
	if u == nil || u.module.Effort() > mostToCompile {
		return nil
	}
	machineCode, err := e.runtime.Compile(u.module, e.options.Crew.Size())
	if err != nil {
		panic(err) // the module is not valid
	}
	for k := range 1 + e.options.cores()*min(len(u.kernels), 1) {
		u.instances = append(u.instances, machineCode.Instance(func(in [wasm.HostArgs]int64) int64 { return e.attempt.answer(k, in) }))
	}
	return u
}

// mostToCompile keeps compiling, which cannot be interrupted, within about a quarter of a second.
const mostToCompile = 250_000_000

// farFuel is what it costs to reach a cell that may lie anywhere among some bytes.
func farFuel(bytes int64) int64 {
	const cached, mostEffort = 8 << 20, 24
	return fuelPerEffort * min(bytes/cached, mostEffort)
}

// footprint is about how much memory the arena and the trace have taken.
func (e *Engine) footprint() int64 {
	if e.arena.most == 0 {
		return e.traced
	}
	return e.traced + int64(e.latest.withShadow(e.arena.most-arenaAt))
}

// used is the arena's cells and marks, as far as they may have been touched.
func (e *Engine) used() [][]byte {
	if e.arena.most == 0 || e.broken {
		return nil
	}
	planes := [][]byte{e.runtime.Memory[arenaAt:e.arena.most], e.runtime.Memory[shadow+arenaAt/2 : shadow+e.arena.most]}
	return planes[:1+arith.Truth(e.shadowed)]
}

// tidy gives the memory back if more than some bytes are in use, or if its marks can no longer be trusted.
func (e *Engine) tidy(bytes int64) {
	if e.booked.Load() > 1<<20 {
		e.booked.Store(0)
		for _, d := range e.desks {
			d.timeline = newTimeline(&e.booked)
		}
	}
	if e.attempt = nil; !e.broken && (e.footprint() > bytes || e.serial > maxSerial/2) {
		e.broken, e.serial, e.arena.most, e.traced = e.runtime.Wipe(e.used()...) != nil, 0, 0, 0
	}
}

// run makes the attempt, and reports whether it succeeded.
func (a *attempt) run(o *Outcome) bool {
	e, u, r, m := a.engine, a.unit, a.request, a.memory
	room := e.options.Heap.Memory.Room()
	logBytes := room / 4
	if u.traces() { // it makes no arrays
		logBytes = room / 2
	}
	logBytes = min(logBytes, wasm.MemoryBytes-logsAt)
	a.bookRoom, a.errands = room/3, make([]batches, len(u.instances))
	e.attempt, e.shadowed = a, e.shadowed || u.shadowed()
	e.arena.reset((room - logBytes) * 2 / int64(u.withShadow(2)))
	e.timeline.begin(r.Clock, e.options.Procs)
	if clear(m[:inputsAt]); e.latest != u {
		clear(m[lightAt:][:8*len(u.kernels)])
		e.latest = u
	}
	for core := range u.cores() {
		block := m[coresAt+core*coreBytes:]
		clear(block[:probesAt+8*probes*min(u.probed, 1)])
		clear(block[shapesAt:][:u.shapeBytes])
	}
	*m.word(clockAt), *m.word(depthAt), *m.word(nodeAt), *m.word(logBytesAt) = r.Clock, r.Frame[code.Depth], int64(r.Node), logBytes
	*m.word(probingAt), *m.word(traceEndAt) = arith.Truth(a.probing), logsAt
	needs := e.options.Judge.Needs.Writes // a tally needs no witness for what is known already, nor on a node
	*m.word(differedAt), *m.word(metAt) = arith.Truth(r.Node >= 0 || needs == judge.Sum), arith.Truth(r.Node >= 0 || needs != judge.Exclusive)
	if *m.word(serialAt) = e.serial + 1; r.Node >= 0 {
		*m.word(computeAt) = arith.Word(*r.Compute)
	}
	if !a.lend() || u.traces() && e.arena.top > traceReach {
		return false
	}
	*m.word(loansEndAt) = int64(e.arena.top)
	const startEffort = 1000
	a.fuel.Add(startEffort * fuelPerEffort)
	before := a.effort()
	next, ok := u.instances[0].Call(u.entry, a.passes)
	e.traced = max(e.traced, a.traceBytes())
	if e.serial = *m.word(serialAt); !ok {
		if u.shadowed() {
			e.serial = maxSerial // nobody knows how far it got
		}
		if left, _ := u.instances[0].Call(u.passing); !a.overLimit {
			a.safePasses = a.passes - left - 1
		}
		return false
	}
	printed, ok := a.runErrands()
	a.unproved = ok && u.writesTallies() && *m.word(e.options.tallyWitnessAt()) == 0
	ok = ok && !a.unproved && *m.word(doubtAt) == 0 && (a.retelling == nil || a.retelling.retell())
	if o.Useful = a.effort() - before; !ok || !a.repay(e.timeline.costs) {
		a.safePasses = 0
		return false
	}
	if r.Node < 0 {
		e.options.Judge.Met(*m.word(differedAt) != 0, *m.word(metAt) != 0)
	} else {
		*r.Compute = arith.Float(*m.word(computeAt))
	}
	o.Next, o.Costs, o.Shared, o.Printed, o.Overhead = int(next), e.timeline.costs, a.profile(r.Counts), printed, a.effort()-o.Useful
	return true
}
