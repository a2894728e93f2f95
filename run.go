package pram

import (
	"context"

	"pram/emulate"
	"pram/emulate/spmd"
	"pram/emulate/topology"
	"pram/lang/ir"
	"pram/machine"
)

// Run is a job under way. The machine's own methods step it and keep or undo its writes.
type Run struct {
	*machine.Machine
	Network  *topology.Network // nil on the bare PRAM
	Lowering *emulate.Lowering // nil unless the steps are emulated on the network
	Cluster  *spmd.Cluster     // nil unless the program has spmd blocks

	job Job
}

// Result is what a run gave and what it cost.
type Result struct {
	machine.Report
	Actions int64 // as Limits.Actions counts them
	Effort  int64 // as Limits.Effort counts it
	Seed    uint64
	Notes   []string           // the job's, and on its prices
	Outputs []machine.Variable // nil unless the run finished
	Network *emulate.Report
	Spmd    *spmd.Report

	Profiled bool
	Traffic  []emulate.Traffic // of a profiled run on a network, by account
}

// Finish runs to the end or to a fault, and returns a result either way.
func (r *Run) Finish(ctx context.Context) (*Result, error) {
	err := r.Run(ctx)
	result := r.Summary()
	if err == nil {
		result.Outputs = r.Outputs()
	}
	return result, err
}

// Summary returns the costs so far.
func (r *Run) Summary() *Result {
	result := &Result{Report: r.Report(), Actions: r.Actions(), Effort: r.Effort(), Seed: r.job.Settings.Seed, Notes: r.job.Notes, Profiled: r.job.Profile}
	if r.Lowering != nil {
		result.Network = new(r.Lowering.Report())
		if r.job.Profile {
			result.Traffic = r.Lowering.Traffic()
		}
	}
	if r.Cluster != nil {
		result.Spmd = new(r.Cluster.Report())
	}
	return result
}

// Present returns top-level variables as the run has left them so far, those of earlier entries too.
func (r *Run) Present(vars []*ir.Var) (found []machine.Variable) {
	for _, v := range vars {
		if used := r.Variables([]*ir.Var{v}); len(used) > 0 {
			found = append(found, used[0])
		} else if r.job.State == nil {
			continue
		} else if value, ok := r.job.State.Value(v); ok {
			found = append(found, machine.Variable{Name: v.Name, Value: value})
		}
	}
	return found
}
