package sweep

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"pram/internal/driver"
	"pram/internal/values"
	"pram/lang/ir"
	"pram/machine"
)

// Basis is what stands for the sequential time in a speedup.
type Basis string

// The bases.
const (
	OwnWork       Basis = "work"      // the program's work, which is its time on one processor
	OneNode       Basis = "one-node"  // an spmd program's time on one node
	NodesComputed Basis = "computing" // its nodes' computing time, if it cannot run on one
	GivenBaseline Basis = "baseline"  // another program's time on one processor
)

// Sequential says what the speedups are measured against.
type Sequential struct {
	Basis   Basis
	Program *ir.Program
	Missing []string // the varying params that the baseline lacks
	Err     error    // the first fault of a sequential run
}

func (s *Sweep) measureSequential(ctx context.Context, r *runner) error {
	s.Sequential = Sequential{Basis: OwnWork, Program: s.Program}
	timeOf := func(p *Point) (float64, bool) { return p.Metrics[Work], true }
	if s.baseline != nil || s.Program.Spmd {
		twins, err := s.runTwins(ctx, r)
		if err != nil {
			return err
		}
		timeOf = func(p *Point) (float64, bool) { return s.sequentialTime(p, twins[p]), twins[p].Err == nil }
	}
	if s.Sequential.Basis == OneNode && s.Sequential.Err != nil {
		s.Sequential.Basis = NodesComputed
		timeOf = func(p *Point) (float64, bool) { return p.computing, true }
	}
	for _, p := range s.Points {
		if p.Err == nil {
			p.compare(timeOf(p))
		}
	}
	return nil
}

// runTwins runs the sequential counterpart of each point. Points that differ only in their machine share one.
func (s *Sweep) runTwins(ctx context.Context, r *runner) (map[*Point]*Point, error) {
	s.Sequential.Basis = OneNode
	if s.baseline != nil {
		s.Sequential.Basis, s.Sequential.Program = GivenBaseline, s.baseline
	}
	for _, axis := range s.Varying() {
		if axis.Param && !s.matters(axis) {
			s.Sequential.Missing = append(s.Sequential.Missing, axis.Name)
		}
	}
	twins, originals := map[*Point]*Point{}, map[*Point]*Point{}
	var pending []*Point
	byKey := map[string]*Point{}
	for _, p := range s.Points {
		if p.Err != nil {
			continue
		}
		key := s.twinKey(p)
		if byKey[key] == nil {
			byKey[key] = &Point{}
			pending, originals[byKey[key]] = append(pending, byKey[key]), p
		}
		twins[p] = byKey[key]
	}
	err := r.runAll(ctx, pending, func(twin *Point) driver.Job { return s.twinJob(originals[twin]) })
	if at := slices.IndexFunc(pending, func(twin *Point) bool { return twin.Err != nil }); at >= 0 {
		s.Sequential.Err = pending[at].Err
	}
	return twins, err
}

// matters reports whether an axis can change the sequential time.
func (s *Sweep) matters(axis *Axis) bool {
	if axis.Param {
		return takes(s.Sequential.Program, axis.Name)
	}
	return axis.is("seed") || s.Sequential.Program.Spmd && (axis.is("tc") || axis.is("l") || axis.is("model"))
}

func takes(program *ir.Program, name string) bool {
	_, err := values.Lookup(program, name)
	return err == nil
}

func (s *Sweep) twinKey(p *Point) (key string) {
	for a, axis := range s.Axes {
		if s.matters(axis) {
			key += fmt.Sprint(p.Choices[a], " ")
		}
	}
	return key + fmt.Sprint(s.sharedParams(p))
}

// sharedParams gives a baseline the params that the point ran with, even those left at a default of its own.
func (s *Sweep) sharedParams(p *Point) map[string]machine.Value {
	shared := map[string]machine.Value{}
	for _, v := range p.params {
		if twin, err := values.Lookup(s.Sequential.Program, v.Name); err == nil && twin.Type == v.Value.Type {
			shared[v.Name] = v.Value
		}
	}
	return shared
}

func (s *Sweep) twinJob(p *Point) driver.Job {
	job := s.job(p)
	job.Program = s.Sequential.Program
	job.Settings.Machine, job.Settings.Layout, job.Settings.Fail, job.Settings.Procs = "", "", nil, 1
	if s.baseline != nil {
		job.Settings.Model = ""
	}
	maps.Copy(job.Values, s.sharedParams(p))
	maps.DeleteFunc(job.Values, func(name string, _ machine.Value) bool { return !takes(job.Program, name) })
	return job
}

// sequentialTime is in the units of the point's own time: in spmd blocks, a unit of work costs tc.
func (s *Sweep) sequentialTime(p, twin *Point) float64 {
	if s.Program.Spmd && !s.Sequential.Program.Spmd {
		return twin.Metrics[Time] * s.job(p).Settings.Prices.Tc
	}
	return twin.Metrics[Time]
}

func (p *Point) compare(sequential float64, known bool) {
	if !known || sequential == 0 || p.Metrics[Time] == 0 {
		return
	}
	nodes, speedup := p.Metrics[Nodes], sequential/p.Metrics[Time]
	p.set(Baseline, sequential)
	p.set(Speedup, speedup)
	p.set(Efficiency, speedup/nodes)
	p.set(Serial, (nodes/speedup-1)/(nodes-1)) // Karp and Flatt's
}
