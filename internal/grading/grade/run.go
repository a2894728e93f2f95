package grade

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"pram/internal/driver"
	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/machine"
)

// The limits on one run. They count what the engine does, never seconds, so every computer gives
// the same score. They leave room for a right answer that is far too slow to meet a ceiling.
const (
	baseEffort       = 50_000_000
	effortPerLabour  = 600 // for each unit of the reference's work
	effortPerAllowed = 100 // for each unit of work that a ceiling allows
	memoryLimit      = 256 << 20
	sharedMemory     = 384 << 20 // for all runs at one time
	manyCells        = 1 << 23
)

// An attempt is one run of a program on a case, and what was wrong with it.
type attempt struct {
	*exercise.Case
	job     driver.Job
	run     *driver.Result // nil after a fault
	fault   *diag.Error
	mistake string // how the outputs are wrong
}

func (a attempt) right() bool { return a.fault == nil && a.mistake == "" }

func (s *Suite) attempt(ctx context.Context, c *exercise.Case, job driver.Job) (attempt, error) {
	job.Cores, job.Settings.Limits = s.cores, machine.Limits{Effort: s.effortFor(c)}
	a := attempt{Case: c, job: job}
	run, err := s.withinMemory(ctx, job)
	if driver.IsProgramFault(err) {
		a.fault, _ = errors.AsType[*diag.Error](err)
		return a, nil
	}
	if err != nil {
		return a, err
	}
	a.run = run
	a.mistake, err = s.Mistake(ctx, c, run.Outputs)
	return a, err
}

func (s *Suite) effortFor(c *exercise.Case) int64 {
	effort := float64(effortPerLabour * c.Labour)
	if at := slices.IndexFunc(s.Ceilings, func(c exercise.Ceiling) bool { return c.On == exercise.Work }); at >= 0 && c.Ceilings[at] > 0 {
		effort = max(effort, effortPerAllowed*c.Ceilings[at])
	}
	return int64(min(baseEffort+effort, float64(machine.DefaultLimits().Effort)))
}

// withinMemory tries a run in one core's share of memory, then in ever more up to the limit, waiting
// until that much is free. So the process stays small, and the score does not depend on the cores.
func (s *Suite) withinMemory(ctx context.Context, job driver.Job) (*driver.Result, error) {
	for memory := s.share; ; memory = min(4*memory, memoryLimit) {
		if err := s.memory.Acquire(ctx, memory); err != nil {
			return nil, err
		}
		job.Settings.Limits.Memory = memory
		run, err := job.Run(ctx)
		short := driver.LimitOf(err) == "memory"
		if short || run != nil && run.Memory > manyCells {
			runtime.GC() // or the next run would start on top of this one's garbage
		}
		s.memory.Release(memory)
		if !short || memory == memoryLimit {
			return run, err
		}
	}
}

// strict runs a case under the exercise's model. Where the model leaves the winner of a write open
// and that matters, it tries other winners too, and returns the first attempt that goes wrong.
func (s *Suite) strict(ctx context.Context, c *exercise.Case, job driver.Job) (attempt, error) {
	first, err := s.attempt(ctx, c, job)
	if err != nil || !first.right() || first.run.Needs.Writes != machine.Arbitrary {
		return first, err
	}
	for _, winner := range []machine.Winner{machine.FirstWriter, machine.LastWriter, machine.BySeed, machine.BySeed} {
		if job.Winner = winner; winner == machine.BySeed {
			job.Settings.Seed++
		}
		if other, err := s.attempt(ctx, c, job); err != nil || !other.right() {
			return other, err
		}
	}
	return first, nil
}

// lenient is the model under which a program that breaks the exercise's still earns its other credit.
func lenient(model machine.Model) machine.Model {
	if model.Writes <= machine.Arbitrary {
		model.Writes = machine.Priority
	}
	model.ConcurrentReads = true
	return model
}
