package sweep

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"pram"
	"pram/emulate/topology"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// Progress hears how many of the runs planned so far have ended. Several goroutines may call it.
type Progress func(done, total int)

// errUnfinished is the fault of a point until its run has ended.
var errUnfinished = &diag.Error{Kind: diag.Limit, Cause: context.Canceled, Message: "the sweep was interrupted"}

// Unfinished reports whether the sweep was interrupted before the point's run ended.
func (p *Point) Unfinished() bool { return errors.Is(p.Err, errUnfinished) }

// Failed reports whether the point's run ended in a fault.
func (p *Point) Failed() bool { return p.Err != nil && !p.Unfinished() }

// Run measures every point, and then its speedup. A fault stays with its point. The only error is
// an interruption, after which the sweep is Partial, and holds all that was finished.
func (s *Sweep) Run(ctx context.Context, progress Progress) error {
	r := &runner{
		progress: progress,
		axes:     s.Axes,
		memory:   cmp.Or(s.base.Settings.Limits.Memory, machine.DefaultLimits().Memory),
		nodes:    semaphore.NewWeighted(topology.MaxNodes),
	}
	points := slices.Clone(s.Points)
	if size := s.Size(); size != nil {
		s.rising(points, size)
	}
	r.runAll(ctx, points, s.job)
	for _, own := range s.group(points, slices.DeleteFunc([]*Axis{s.Flag("program")}, func(a *Axis) bool { return a == nil })) {
		s.Sequential = append(s.Sequential, s.measureSequential(ctx, r, own))
	}
	s.predict()
	if s.Partial = int(r.done.Load()) < r.total; s.Partial {
		return errUnfinished
	}
	return nil
}

type runner struct {
	progress Progress
	axes     []*Axis
	memory   int64               // for all runs together
	nodes    *semaphore.Weighted // a network's tables stand outside that limit, so the nodes alive are bounded too
	total    int
	done     atomic.Int64
}

// runAll shares the cores and the memory limit equally. Points that need more than their share
// run again with fewer beside them, so no result depends on the number of cores.
//
// Later points tend to be larger. One worker starts with those, so that every core is busy to the end.
// The others start with the small ones, so that an interrupted sweep has something to show.
func (r *runner) runAll(ctx context.Context, points []*Point, jobOf func(*Point) (pram.Job, error)) {
	r.total += len(points)
	for workers := runtime.GOMAXPROCS(0); len(points) > 0 && ctx.Err() == nil; workers = max(1, workers/4) {
		workers = min(workers, len(points))
		var group sync.WaitGroup
		var taken, small, large atomic.Int64
		for worker := range workers {
			next := func() int { return int(small.Add(1)) - 1 }
			if worker == 1 {
				next = func() int { return len(points) - int(large.Add(1)) }
			}
			group.Go(func() {
				for int(taken.Add(1)) <= len(points) && ctx.Err() == nil {
					p := points[next()]
					err := pram.Guard(func() error { return r.runOne(ctx, p, jobOf, workers) })
					if !errors.Is(err, ctx.Err()) || err == nil {
						r.settle(p, err, workers)
					}
				}
			})
		}
		group.Wait()
		points = slices.DeleteFunc(slices.Clone(points), func(p *Point) bool { return !p.Unfinished() })
	}
}

// settle leaves a point unfinished if more memory may help it.
func (r *runner) settle(p *Point, err error, workers int) {
	if workers == 1 || pram.LimitOf(err) != "memory" {
		p.Err = err
		r.progress(int(r.done.Add(1)), r.total)
	}
}

func (r *runner) runOne(ctx context.Context, p *Point, jobOf func(*Point) (pram.Job, error), workers int) error {
	job, err := jobOf(p)
	if err != nil {
		return err
	}
	if job.Settings.Machine != "" {
		nodes := min(job.Settings.Procs, topology.MaxNodes)
		if err := r.nodes.Acquire(ctx, nodes); err != nil {
			return err
		}
		defer r.nodes.Release(nodes)
	}
	job.Cores, job.Settings.Limits.Memory = runtime.GOMAXPROCS(0)/workers, max(1, r.memory/int64(workers))
	job.Progress = func(int64, int64) { r.progress(int(r.done.Load()), r.total) }
	return p.run(ctx, job, r.axes)
}

func (p *Point) run(ctx context.Context, job pram.Job, axes []*Axis) error {
	run, err := job.Start()
	if err != nil {
		return err
	}
	result, err := run.Finish(ctx)
	if err != nil {
		return err
	}
	// Otherwise the row, and the fit, would put these costs at a size that was never run.
	for _, size := range result.Overruled {
		if slices.ContainsFunc(axes, func(a *Axis) bool { return a.Param && a.Name == size.Name && a.Varies() }) {
			return diag.Misuse("the data makes %s = %s, so %[1]s cannot vary", size.Name, size.Value).
				Hint("leave out the data, to draw it at each size; or leave out %s, and list files, as in A=@small.txt,@large.txt", size.Name)
		}
	}
	p.record(result)
	p.notes = notesOn(job.Program, *result)
	for _, v := range run.Globals() {
		if !v.Value.Type.IsArray() && slices.ContainsFunc(job.Program.Params, func(param *ir.Var) bool { return param.Name == v.Name }) {
			p.params = append(p.params, detached(v))
		}
	}
	return nil
}
