package compiled

import (
	"sync/atomic"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/wasm"
)

// service is something that compiled code asks of the host.
type service int64

const (
	poll service = iota
	takeBlock
	giveBlock
	replayPhase
	shareKernel
	wordLine
	retellTrace
	applyOp // and the following ones, for the operations that the unit leaves to the host
)

// attempt is one run of a unit.
type attempt struct {
	engine  *Engine
	unit    *unit
	request *Request
	memory  memory
	loans   []loan
	errands []batches // by instance
	lines   lines

	retelling *retelling // if there is a network

	passes       int64 // that the unit's loop may begin
	safePasses   int64 // that it has finished within the limits
	allowed      int64 // effort
	bookRoom     int64 // bytes, for the timelines
	undoubted    int64 // the effort before the first doubt
	fuel         atomic.Int64
	posted       atomic.Int64 // counts the errands
	stopped      atomic.Bool
	probing      bool // from the start
	overLimit    bool // of steps or work
	tired        bool
	unproved     bool // it ended with no witness that two writes to a tally came in one step
	readTogether bool // two processors read an inbox in one step, through one reference
	err          *diag.Error
}

const failed = -1

// search is the effort for which an attempt may go on looking for a witness.
const search = 2_000_000

// answer may refuse a result that is right, which only leaves the work to lock-step.
func (a *attempt) answer(instance int, in [wasm.HostArgs]int64) int64 {
	if result, fault := a.serve(instance, in); fault >= 0 {
		return result
	}
	return wasm.Refusal
}

// serve answers an instance. Only the first, which runs the entry, may settle the timeline.
func (a *attempt) serve(instance int, in [wasm.HostArgs]int64) (result, fault int64) {
	e, d, core := a.engine, a.engine.desks[instance], coresAt+max(instance-1, 0)*coreBytes
	hear := func(end int64) {
		if batch := d.timeline.hear(a.memory.words(core+eventsAt, (int(end)-core-eventsAt)/8)); batch != nil {
			a.errands[instance] = append(a.errands[instance], batch)
			a.posted.Add(int64(len(batch)))
		}
	}
	switch s := service(in[0]); s {
	case poll:
		a.fuel.Add(in[1])
		if hear(in[4]); instance == 0 {
			a.settle(in[2], in[3], in[5])
		} else if in[2]-a.request.Clock > a.request.Steps {
			return 0, failed
		}
		if a.retelling != nil && !a.retelling.look(in[2]) {
			return 0, failed
		}
		return 0, a.mustStop(instance)
	case retellTrace:
		return 0, arith.Truth(*a.memory.word(doubtAt) != 0 || a.retelling.retell()) - 1 // after a doubt it only looks for a witness
	case takeBlock:
		block := a.take(int(in[1]), true)
		return int64(block), int64(block) - 1
	case giveBlock:
		if in[2] > 0 {
			e.arena.give(int(in[1]), int(in[2]))
		} else {
			a.loans[in[1]/8].freed = true
		}
	case replayPhase:
		hear(in[5])
		return a.replay(d, core, &a.unit.shapes[in[1]], in[2], in[3], int(in[4]))
	case shareKernel:
		return a.share(a.unit.kernels[in[1]], int(in[2]))
	case wordLine:
		return a.wordLine(a.unit.errands[in[1]].op, int(in[2]))
	default:
		return a.unit.applied[s-applyOp].Apply([...]int64{in[1], in[2], in[3], in[4], in[5]})
	}
	return 0, 0
}

// replay returns the time at which a phase ends. Some cores have counted, from a given one on.
func (a *attempt) replay(d *desk, core int, root *rootShape, children, start int64, cores int) (end, fault int64) {
	r := &d.replay
	*r = replay{
		memory: a.memory, timeline: &d.timeline, records: r.records[:0], regions: r.regions,
		cores: cores, attempt: a, pending: arith.Truth(root.inArm),
	}
	if root.taped {
		r.tapes, r.cores, children = &d.tapes, 0, d.tapes.rewind(a.memory, core, children)
	}
	for k := range r.cores {
		r.records = append(r.records, core+k*coreBytes+root.at)
	}
	end = r.phase(root.shape, children, start)
	const replayFuel, blockFuel = 200, 32
	a.fuel.Add(replayFuel + blockFuel*r.blocks)
	return end, -arith.Truth(r.stopped)
}

// settle counts the steps that cannot change any more, and looks at the limits on steps and work.
func (a *attempt) settle(now, calm, passes int64) {
	timeline, r := a.engine.timeline, a.request
	if a.overLimit = now-r.Clock > r.Steps; a.overLimit {
		return
	}
	if calm < 0 {
		calm = now
	}
	timeline.settle(calm)
	if a.overLimit = timeline.costs.Work > r.Work || timeline.costs.Processors > a.engine.options.Limits.Processors; !a.overLimit {
		a.safePasses = a.passes - passes - 1
	}
}

// mustStop is negative if the attempt is over. The first core may also look for an interruption.
func (a *attempt) mustStop(instance int) (fault int64) {
	if instance <= 1 {
		costs := &a.engine.timeline.costs
		a.err, a.tired = a.engine.options.Look(costs.Steps, costs.Work), a.effort() > a.allowed
		if *a.memory.word(doubtAt) == 0 {
			a.undoubted, *a.memory.word(probingAt) = a.effort(), arith.Truth(a.probing)
		}
		if a.err != nil || a.tired || a.effort() > a.undoubted*9/8+search || a.overLimit || a.engine.timeline.unsure || a.overbooked() {
			a.stopped.Store(true)
		}
	} else if a.effort() > a.allowed || a.mustGiveUp() {
		a.stopped.Store(true)
	}
	if a.stopped.Load() {
		return failed
	}
	return 0
}

// overbooked happens in a long arm: none of its steps can be settled until the other arms have run.
func (a *attempt) overbooked() bool {
	const errandBytes = 48 // with the copies that sorting makes
	return a.engine.booked.Load()+errandBytes*a.posted.Load() > a.bookRoom || a.posted.Load() > mostErrands
}

func (a *attempt) mustGiveUp() bool { return a.overbooked() || a.engine.options.Interrupted() }

func (a *attempt) effort() int64 { return a.fuel.Load() / fuelPerEffort }

// take returns a large block, or 0. Its cells and their marks are zero if they must be.
func (a *attempt) take(bytes int, zeroed bool) int {
	if bytes >= arenaEnd {
		return 0
	}
	block, fresh := a.engine.arena.take(bytes)
	if block == 0 {
		return 0
	}
	planes := []extent{{block, bytes}}
	if a.unit.marked {
		planes = append(planes, extent{shadow + block, bytes})
	} else if a.unit.stamped {
		planes = append(planes, extent{shadow + block/2, bytes / 2})
	}
	for _, plane := range planes {
		if budget.PreferHugePages(a.memory.words(rounded(plane.at), plane.bytes/8)); zeroed && !fresh {
			clear(a.memory[plane.at:][:plane.bytes])
		}
	}
	return block
}

// share runs the tasks of a kernel. It reports whether they were too short to be worth it.
func (a *attempt) share(kernel *wasm.Func, tasks int) (light, fault int64) {
	crew, before := a.engine.options.Crew, a.fuel.Load()
	for _, d := range a.engine.desks[1:] {
		d.timeline.branchOff(a.engine.timeline)
	}
	var errandsOf [maxTasks]batches
	crew.Share(maxCores, tasks, func(core, task int) {
		if a.stopped.Load() {
			return
		}
		fuel, ok := a.unit.instances[1+core].Call(kernel, int64(task), int64(tasks), int64(coresAt+core*coreBytes))
		if !ok {
			a.stopped.Store(true)
		} else {
			a.fuel.Add(fuel)
		}
		errandsOf[task], a.errands[1+core] = a.errands[1+core], nil
	})
	for _, list := range errandsOf[:tasks] {
		a.errands[0] = append(a.errands[0], list...)
	}
	for _, d := range a.engine.desks[1:] {
		a.engine.timeline.absorb(&d.timeline)
	}
	return arith.Truth(a.fuel.Load()-before < 2*crew.Grain()*fuelPerEffort), a.mustStop(0)
}
