package machine

import (
	"runtime"
	"sync/atomic"
)

// share runs tasks on up to the given number of cores. Helpers claim tasks as they come free, and
// the caller never waits for one that has not begun, so a busy computer costs little.
func (m *Machine) share(cores, tasks int, run func(w *worker, task int)) {
	if cores = min(cores, tasks); cores <= 1 {
		for task := range tasks {
			run(m.workers[0], task)
		}
		return
	}
	for len(m.workers) < cores {
		m.workers = append(m.workers, m.newWorker())
	}
	var claimed, finished atomic.Int64
	var crash atomic.Pointer[any]
	serve := func(w *worker) {
		defer func() {
			if cause := recover(); cause != nil {
				crash.Store(&cause)
			}
		}()
		for task := claimed.Add(1) - 1; task < int64(tasks); task = claimed.Add(1) - 1 {
			run(w, int(task))
			finished.Add(1)
		}
	}
	for _, w := range m.workers[1:cores] {
		go serve(w)
	}
	serve(m.workers[0])
	for finished.Load() < int64(tasks) && crash.Load() == nil {
		runtime.Gosched()
	}
	if cause := crash.Load(); cause != nil {
		panic(*cause) // a bug, which the caller's goroutine can report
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
	cores := m.coresFor(effort)
	if cores <= 1 {
		run(m.workers[0], 0, n)
		return
	}
	tasks := min(n, cores*tasksPerCore)
	m.share(cores, tasks, func(w *worker, task int) { run(w, task*n/tasks, (task+1)*n/tasks) })
}
