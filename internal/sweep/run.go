package sweep

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"pram/emulate/topology"
	"pram/internal/driver"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// Progress hears how many of the runs planned so far have ended. Several goroutines may call it.
type Progress func(done, total int)

// Run measures every point, and then its speedup. A fault stays with its point;
// the only error is an interruption.
func (s *Sweep) Run(ctx context.Context, progress Progress) error {
	r := &runner{
		progress: progress,
		memory:   cmp.Or(s.base.Settings.Limits.Memory, machine.DefaultLimits().Memory),
		nodes:    semaphore.NewWeighted(topology.MaxNodes),
	}
	if err := r.runAll(ctx, s.Points, s.job); err != nil {
		return err
	}
	if err := s.measureSequential(ctx, r); err != nil {
		return err
	}
	s.predict()
	return nil
}

type runner struct {
	progress Progress
	memory   int64               // for all runs together
	nodes    *semaphore.Weighted // a network's tables stand outside that limit, so the nodes alive are bounded too
	total    int
	done     atomic.Int64
}

// runAll shares the cores and the memory limit equally. Points that need more than their share
// run again with fewer beside them, so no result depends on the number of cores.
func (r *runner) runAll(ctx context.Context, points []*Point, jobOf func(*Point) driver.Job) error {
	r.total += len(points)
	for workers := runtime.GOMAXPROCS(0); len(points) > 0; workers = max(1, workers/4) {
		workers = min(workers, len(points))
		var group sync.WaitGroup
		var taken atomic.Int64
		// Later points tend to be larger. Starting with them keeps every core busy to the end.
		next := func() int { return len(points) - int(taken.Add(1)) }
		for range workers {
			group.Go(func() {
				for k := next(); k >= 0 && ctx.Err() == nil; k = next() {
					r.runOne(ctx, points[k], jobOf(points[k]), workers)
				}
			})
		}
		if group.Wait(); ctx.Err() != nil {
			return &diag.Error{Kind: diag.Limit, Cause: ctx.Err(), Message: "the sweep was interrupted"}
		}
		points = slices.DeleteFunc(slices.Clone(points), func(p *Point) bool { return workers == 1 || !outOfMemory(p) })
	}
	return nil
}

func (r *runner) runOne(ctx context.Context, p *Point, job driver.Job, workers int) {
	if job.Settings.Machine != "" {
		nodes := min(job.Settings.Procs, topology.MaxNodes)
		if p.Err = r.nodes.Acquire(ctx, nodes); p.Err != nil {
			return
		}
		defer r.nodes.Release(nodes)
	}
	job.Cores, job.Settings.Limits.Memory = runtime.GOMAXPROCS(0)/workers, max(1, r.memory/int64(workers))
	job.Progress = func(int64, int64) { r.progress(int(r.done.Load()), r.total) }
	if p.Err = driver.Guard(func() error { return p.run(ctx, job) }); workers == 1 || !outOfMemory(p) {
		r.progress(int(r.done.Add(1)), r.total)
	}
}

func outOfMemory(p *Point) bool { return driver.LimitOf(p.Err) == "memory" }

func (p *Point) run(ctx context.Context, job driver.Job) error {
	run, err := job.Start()
	if err != nil {
		return err
	}
	result, err := run.Finish(ctx)
	if err != nil {
		return err
	}
	p.record(result)
	for _, v := range run.Globals() {
		if !v.Value.Type.IsArray() && slices.ContainsFunc(job.Program.Params, func(param *ir.Var) bool { return param.Name == v.Name }) {
			p.params = append(p.params, detached(v))
		}
	}
	return nil
}
