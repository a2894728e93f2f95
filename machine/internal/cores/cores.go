// Package cores shares tasks among the computer's cores.
//
// A step of a few thousand processors is over before a sleeping thread has woken. So the caller
// always takes part and never waits for a helper that has not begun, and a helper keeps looking for
// more for a little while before it leaves. A panic in a task is raised again in the caller.
package cores

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Crew is the cores of one run. Core 0 is the caller.
type Crew struct {
	grain  int64
	onDuty []atomic.Bool // by core: a goroutine is helping as that core
	shift  atomic.Pointer[shift]
}

// New returns a crew that gives each further core at least some effort.
func New(cores int, grain int64) *Crew {
	return &Crew{grain: grain, onDuty: make([]atomic.Bool, cores)}
}

// Size is the number of cores.
func (c *Crew) Size() int { return len(c.onDuty) }

// Grain is the least effort that a further core is given.
func (c *Crew) Grain() int64 { return c.grain }

// Worth is how many cores are worth using for some effort.
func (c *Crew) Worth(effort int64) int { return int(max(1, min(int64(c.Size()), effort/c.grain))) }

// tasksPerCore evens out tasks of unequal cost.
const tasksPerCore = 16

// Split cuts 0..<n into pieces, and runs them on as many cores as their effort is worth.
func (c *Crew) Split(n int, effort int64, run func(core, from, to int)) {
	cores := min(c.Worth(effort), n)
	if cores <= 1 {
		run(0, 0, n)
		return
	}
	tasks := min(n, cores*tasksPerCore)
	c.Share(cores, tasks, func(core, task int) { run(core, task*n/tasks, (task+1)*n/tasks) })
}

// shift is some tasks for several cores. Each core starts on its own share, whose data it is likely
// to have in its cache from the last step, and then helps with the others'.
type shift struct {
	run          func(core, task int)
	cores, tasks int
	claimed      []atomic.Int64 // of each share
	finished     atomic.Int64
	crash        atomic.Pointer[any]
}

// Share runs tasks on up to the given number of cores.
func (c *Crew) Share(cores, tasks int, run func(core, task int)) {
	if cores = min(cores, tasks, c.Size()); cores <= 1 {
		for task := range tasks {
			run(0, task)
		}
		return
	}
	s := &shift{run: run, cores: cores, tasks: tasks, claimed: make([]atomic.Int64, cores)}
	c.shift.Store(s)
	for core := 1; core < s.cores; core++ {
		if !c.onDuty[core].Swap(true) {
			go c.help(core)
		}
	}
	s.serve(0)
	for idle := 0; s.finished.Load() < int64(tasks); idle++ {
		if runtime.Gosched(); idle > patience {
			time.Sleep(nap)
		}
	}
	if cause := s.crash.Load(); cause != nil {
		panic(*cause)
	}
}

// patience is how often a helper looks for another shift before it leaves.
const patience = 2000

// nap is how long the first core sleeps at a time, once it has waited as long for the others.
const nap = 100 * time.Microsecond

func (c *Crew) help(core int) {
	defer c.onDuty[core].Store(false)
	var served *shift
	for idle := 0; idle < patience; idle++ {
		if s := c.shift.Load(); s != served && core < s.cores {
			s.serve(core)
			served, idle = s, 0
		}
		runtime.Gosched()
	}
}

func (s *shift) serve(core int) {
	for i := range s.cores {
		share := (core + i) % s.cores
		first, end := share*s.tasks/s.cores, (share+1)*s.tasks/s.cores
		for task := first + int(s.claimed[share].Add(1)) - 1; task < end; task = first + int(s.claimed[share].Add(1)) - 1 {
			s.attempt(core, task)
		}
	}
}

func (s *shift) attempt(core, task int) {
	defer func() {
		if cause := recover(); cause != nil {
			s.crash.Store(&cause)
		}
		s.finished.Add(1)
	}()
	if s.crash.Load() == nil {
		s.run(core, task)
	}
}
