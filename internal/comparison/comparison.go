// Package comparison tries one job on every model and on every network, for the prompt's `:compare`
// and for the playground.
//
// The caller supplies the way to run a job, a Try, since the prompt must undo each run and the
// playground need not. A run that fails is a row like any other, with its fault as the outcome.
// The caller's table is filled in as the runs end, so an interruption loses no row.
package comparison

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pram"
	"pram/emulate"
	"pram/internal/present/prose"
	"pram/internal/report"
	"pram/lang/diag"
	"pram/machine"
)

// mostShown is how many cells of an array an outcome shows.
const mostShown = 8

// Try runs a job so that it leaves no trace, and says in one line what it gave.
type Try func(context.Context, pram.Job) (result *pram.Result, outcome string, err error)

// Table has a row for each model or network. The first heading is that of the names.
type Table struct {
	Headings []string
	Rows     []Row
}

// Row is one run. After a fault it has no figures, and the fault is its outcome.
type Row struct {
	Name    string
	Figures []string
	Cost    float64 // the headline figure: steps or time
	Outcome string
}

// Outcome writes some values in one line.
func Outcome(variables []machine.Variable) string {
	var parts []string
	for _, v := range variables {
		parts = append(parts, strings.TrimPrefix(v.Name+" = "+v.Value.Shortened(mostShown), " = "))
	}
	return strings.Join(parts, ", ")
}

// Models also returns one that allows the job: its own if it can, or else the weakest. It fails if none does.
func Models(ctx context.Context, job pram.Job, try Try, table *Table) (allowed string, err error) {
	own, err := job.Settings.ModelOf(job.Program)
	if err != nil {
		return "", err
	}
	if !job.Program.Spmd {
		job.Settings.Machine = ""
	}
	table.Headings = []string{"model", "steps", "work"}
	for _, model := range machine.Models() {
		job.Settings.Model = model.String()
		row := Row{Name: job.Settings.Model}
		var result *pram.Result
		result, row.Outcome, err = try(ctx, job)
		switch {
		case ctx.Err() != nil, err != nil && report.Fault(err).Kind == diag.Limit && allowed == "":
			return "", cmp.Or(err, ctx.Err()) // too slow to sit through once for each model
		case err != nil:
			row.Outcome = inBrief(report.Fault(err))
		default:
			row.Figures, row.Cost = []string{prose.Number(result.Steps), prose.Number(allWork(result))}, float64(result.Steps)
			if allowed == "" || model == own {
				allowed = row.Name
			}
		}
		table.Rows = append(table.Rows, row)
	}
	if allowed == "" {
		return "", err
	}
	return allowed, nil
}

func inBrief(fault *diag.Error) string {
	if step, ok := fault.Details["step"]; ok && fault.Kind == diag.Conflict {
		return fmt.Sprintf("%v conflict on %v in step %v", fault.Details["access"], fault.Details["cell"], step)
	}
	return diag.Sanitize(fault.Message)
}

func allWork(result *pram.Result) int64 {
	if result.Spmd != nil {
		return result.Work + result.Spmd.Work
	}
	return result.Work
}

// Networks gives an outcome only to the rows that fail.
func Networks(ctx context.Context, job pram.Job, try Try, table *Table) error {
	settings := job.Settings
	table.Headings = []string{"network", "nodes", "steps", "textbook"}
	if job.Program.Spmd {
		table.Headings = []string{"network", "nodes", "time", "blocked"}
	}
	for _, name := range pram.Machines() {
		if name == emulate.LogP && !job.Program.Spmd {
			continue
		}
		job.Settings = OnMachine(settings, name)
		result, _, err := try(ctx, job)
		if ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		table.Rows = append(table.Rows, networkRow(name, result, err))
	}
	return nil
}

// OnMachine moves settings to a network, which takes its own default size if it has none of the present one.
func OnMachine(s pram.Settings, name string) pram.Settings {
	s.Machine, s.Fail = pram.MachineNamed(name), nil
	if s.Validate() != nil {
		s.Procs = 0
	}
	return s
}

func networkRow(name string, r *pram.Result, err error) Row {
	row := func(cost float64, beside string) Row {
		return Row{Name: name, Figures: []string{prose.Number(r.Procs), prose.Decimal(cost), beside}, Cost: cost}
	}
	switch {
	case err != nil:
		return Row{Name: name, Outcome: inBrief(report.Fault(err))}
	case r.Spmd != nil:
		return row(r.Spmd.Time, prose.Decimal(r.Spmd.Blocked))
	case r.Network.BSP:
		return row(r.Network.Steps, "-")
	}
	return row(r.Network.Steps, prose.Number(r.Network.Textbook))
}
