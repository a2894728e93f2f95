package grade

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/semaphore"

	"pram"
	"pram/emulate/spmd"
	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// The limits on one run. They count what the language defines, never seconds or what the engine
// does, so every computer and release gives the same score. They leave room for a right answer that
// is far too slow to meet a ceiling.
const (
	baseActions       = 20_000_000
	actionsPerLabour  = 100 // for each unit of the reference's work
	actionsPerAllowed = 20  // for each unit of work that a ceiling allows
	memoryLimit       = 256 << 20
	sharedMemory      = 384 << 20 // for all runs at one time
	manyCells         = 1 << 23
)

// An action may be dear, and a program runs many times, so all its runs share a budget of effort too. A unit is
// one to three nanoseconds, and alike on every computer. Each test has its own part, so none can starve another.
const (
	testsEffort     = 3_000_000_000 // divided among the tests
	effortPerCase   = 5_000_000     // more for a test
	effortPerLabour = 300           // likewise
	searchEffort    = 1_000_000_000 // for trying other constants, with what the tests have left
	largeEffort     = 500_000_000   // for the one input beyond the tests

	runEffort     = 200_000 // what a run costs before its first step
	startEffort   = 300     // what a run costs besides, for each statement and expression
	compileEffort = 3000    // what other constants cost, for each of those and each byte of the text
	editEffort    = 100     // what putting one in its places costs, for each byte
	checkEffort   = 50      // what the checker costs, for each unit of its work
)

// effortFor adds to a budget what some cases call for.
func effortFor(base int64, cases []*exercise.Case) int64 {
	for _, c := range cases {
		base += effortPerCase + effortPerLabour*c.Labour
	}
	return base
}

// sizeOf counts a program's statements and expressions.
func sizeOf(program *ir.Program) (nodes int64) {
	program.Inspect(func(ir.Node) bool { nodes++; return true })
	return nodes
}

// Resources are the cores and memory of some workers that grade at once. Their suites may share them.
type Resources struct {
	cores  int                 // for each run
	share  int64               // the memory that each run gets at first
	memory *semaphore.Weighted // in bytes
}

// SharedBy divides the computer among so many workers.
func SharedBy(workers int) Resources {
	return Resources{max(runtime.GOMAXPROCS(0)/workers, 1), min(memoryLimit, sharedMemory/int64(workers)), semaphore.NewWeighted(sharedMemory)}
}

// An attempt is one run of a program on a case, and what was wrong with it.
type attempt struct {
	*exercise.Case
	job          pram.Job
	run          *pram.Result // nil after a fault
	actions      int64        // also before a fault
	fault        *diag.Error
	mistake      string      // how the outputs are wrong
	checkerFault *diag.Error // the checker could not say
}

// A runner makes an attempt of which only the case and the job are set.
type runner func(context.Context, attempt) (attempt, error)

func (a attempt) right() bool { return a.fault == nil && a.mistake == "" && a.checkerFault == nil }

// undecided is also true if the effort has run out, since that moves when the engine is tuned.
func (a attempt) undecided() bool {
	return a.checkerFault != nil || a.fault != nil && a.fault.Details["limit"] == "effort"
}

// run takes its effort from what is left.
func (t *trial) run(ctx context.Context, a attempt) (attempt, error) {
	limits := &a.job.Settings.Limits
	a.job.Cores, limits.Actions = t.resources.cores, min(cmp.Or(limits.Actions, math.MaxInt64), t.actionsFor(a.Case))
	t.effort -= runEffort + startEffort*t.size
	limits.Effort = max(t.effort, 1)
	job, stray := a.job, &strayMessage{}
	if t.Spmd() && t.Machine.NeighboursOnly {
		job.Observer = stray
	}
	run, err := t.resources.run(ctx, job)
	if run != nil {
		a.actions, t.effort = run.Actions, t.effort-run.Effort
	}
	if pram.IsProgramFault(err) {
		a.fault, _ = errors.AsType[*diag.Error](err)
		return a, nil
	}
	if a.fault = stray.fault; err != nil || a.fault != nil {
		return a, err
	}
	a.run = run
	var checking int64
	a.mistake, checking, err = t.Mistake(ctx, a.Case, run.Outputs)
	if t.effort -= checkEffort * checking; pram.IsProgramFault(err) {
		a.checkerFault, _ = errors.AsType[*diag.Error](err)
		return a, nil
	}
	return a, err
}

// strayMessage watches for the first message that goes further than to a neighbour.
type strayMessage struct{ fault *diag.Error }

func (*strayMessage) Interval(spmd.Interval)   {}
func (*strayMessage) Superstep(spmd.Superstep) {}

func (s *strayMessage) Message(m spmd.Message) {
	if m.Hops > 1 && s.fault == nil {
		s.fault = diag.Errorf(diag.Runtime, m.At, "node %d sends to node %d, which is no neighbour", m.From, m.To).
			Hint("this exercise allows messages only over one link, so pass it on from node to node")
	}
}

func (s *Suite) actionsFor(c *exercise.Case) int64 {
	actions := float64(actionsPerLabour * c.Labour)
	if at := slices.IndexFunc(s.Ceilings, func(c exercise.Ceiling) bool { return c.On == exercise.Work }); at >= 0 && c.Ceilings[at] > 0 {
		actions = max(actions, actionsPerAllowed*c.Ceilings[at])
	}
	return int64(min(baseActions+actions, float64(machine.DefaultLimits().Work)))
}

// run tries a job in one core's share of memory, then in ever more up to the limit, waiting
// until that much is free. So the process stays small, and the score does not depend on the cores.
func (r Resources) run(ctx context.Context, job pram.Job) (*pram.Result, error) {
	for memory := r.share; ; memory = min(4*memory, memoryLimit) {
		if err := r.memory.Acquire(ctx, memory); err != nil {
			return nil, err
		}
		job.Settings.Limits.Memory = memory
		run, err := job.Run(ctx)
		short := pram.LimitOf(err) == "memory"
		if short || run != nil && run.Memory > manyCells {
			runtime.GC() // or the next run would start on top of this one's garbage
		}
		r.memory.Release(memory)
		if !short || memory == memoryLimit {
			return run, err
		}
	}
}

// strictly runs a case under the exercise's model. Where the model leaves the winner of a write open
// and that matters, it tries other winners too, and returns the first attempt that goes wrong.
func (t *trial) strictly(ctx context.Context, a attempt) (attempt, error) {
	first, err := t.run(ctx, a)
	if err != nil || !first.right() || first.run.Needs.Writes != machine.Arbitrary {
		return first, err
	}
	for _, winner := range []machine.Winner{machine.FirstWriter, machine.LastWriter, machine.BySeed, machine.BySeed} {
		if a.job.Winner = winner; winner == machine.BySeed {
			a.job.Settings.Seed++
		}
		if other, err := t.run(ctx, a); err != nil || !other.right() {
			return other, err
		}
	}
	return first, nil
}

// leniently runs a case under the model in which a program that breaks the exercise's still earns its other credit.
func (t *trial) leniently(ctx context.Context, a attempt) (attempt, error) {
	model := machine.Model{ConcurrentReads: true, Writes: t.Model.Writes}
	if model.Writes <= machine.Arbitrary {
		model.Writes = machine.Priority
	}
	a.job.Settings.Model = model.String()
	return t.run(ctx, a)
}
