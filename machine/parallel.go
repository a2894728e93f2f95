package machine

import (
	"runtime"
	"sync/atomic"
)

// shift is some tasks for several cores. Each core starts on its own share, whose data it is likely
// to have in its cache from the last step, and then helps with the others'.
type shift struct {
	run          func(w *worker, task int)
	cores, tasks int
	claimed      []atomic.Int64 // of each share
	finished     atomic.Int64
	crash        atomic.Pointer[any]
}

// share runs tasks on up to the given number of cores. The caller takes part, and never waits for
// a helper that has not begun, so a busy computer costs little.
func (m *Machine) share(cores, tasks int, run func(w *worker, task int)) {
	s := &shift{run: run, cores: min(cores, tasks), tasks: tasks}
	s.claimed = make([]atomic.Int64, s.cores)
	for len(m.workers) < s.cores {
		m.workers = append(m.workers, m.newWorker())
	}
	m.shift.Store(s)
	for core := 1; core < s.cores; core++ {
		if w := m.workers[core]; !w.onDuty.Swap(true) {
			go w.help(core)
		}
	}
	s.serve(m.workers[0], 0)
	for s.finished.Load() < int64(tasks) && s.crash.Load() == nil {
		runtime.Gosched()
	}
	if cause := s.crash.Load(); cause != nil {
		panic(*cause) // a bug, which only the caller's goroutine can report
	}
}

// patience is how often a helper looks for another shift before it leaves. Waking one takes
// longer than a step of some thousand processors.
const patience = 2000

func (w *worker) help(core int) {
	defer w.onDuty.Store(false)
	var served *shift
	for idle := 0; idle < patience; idle++ {
		if s := w.shift.Load(); s != served && core < s.cores {
			s.serve(w, core)
			served, idle = s, 0
		}
		runtime.Gosched()
	}
}

func (s *shift) serve(w *worker, core int) {
	defer func() {
		if cause := recover(); cause != nil {
			s.crash.Store(&cause)
		}
	}()
	for i := range s.cores {
		share := (core + i) % s.cores
		first, end := share*s.tasks/s.cores, (share+1)*s.tasks/s.cores
		for task := first + int(s.claimed[share].Add(1)) - 1; task < end; task = first + int(s.claimed[share].Add(1)) - 1 {
			s.run(w, task)
			s.finished.Add(1)
		}
	}
}

// coresFor is how many cores are worth using for some effort.
func (m *Machine) coresFor(effort int64) int {
	return int(min(int64(m.Cores), effort/int64(m.tuning.grain)))
}

// tasksPerCore evens out tasks of unequal cost.
const tasksPerCore = 16

// shareRange splits 0..<n into pieces, and runs them on as many cores as their effort is worth.
func (m *Machine) shareRange(n int, effort int64, run func(w *worker, from, to int)) {
	cores := min(m.coresFor(effort), n)
	if cores <= 1 {
		run(m.workers[0], 0, n)
		return
	}
	tasks := min(n, cores*tasksPerCore)
	m.share(cores, tasks, func(w *worker, task int) { run(w, task*n/tasks, (task+1)*n/tasks) })
}
