package repl

import (
	"cmp"
	"context"
	"slices"

	"pram"
	"pram/internal/comparison"
	"pram/lang/diag"
)

// compare runs a statement on every model and network, and undoes each run.
func (r *REPL) compare(ctx context.Context, text string) error {
	s, err := r.sourceOf(text)
	if err != nil {
		return err
	}
	return r.attempt(s, func(job pram.Job) (*pram.Run, error) {
		var models, networks comparison.Table
		allowed, err := comparison.Models(ctx, job, r.try, &models)
		if err == nil || ctx.Err() != nil && models.Rows != nil {
			models.Headings = append(models.Headings, "outcome")
			r.showComparison(models)
		}
		if err != nil {
			return nil, err
		}
		job.Settings.Model = allowed
		if err = comparison.Networks(ctx, job, r.try, &networks); networks.Rows != nil {
			r.console.Printf("\nUnder %s:\n", allowed)
			r.showComparison(networks)
		}
		return nil, err
	})
}

func (r *REPL) try(ctx context.Context, job pram.Job) (*pram.Result, string, error) {
	run, err := finish(ctx, job)
	if err != nil {
		return nil, "", err
	}
	defer run.Discard()
	return run.Summary(), comparison.Outcome(r.effects(job.Program, run)), nil
}

// showComparison puts an outcome in the last column, wherever no figure stands there.
func (r *REPL) showComparison(table comparison.Table) {
	const otherColumns, least = 32, 40
	rows := [][]string{table.Headings}
	for _, row := range table.Rows {
		cells := append([]string{row.Name}, row.Figures...)
		if row.Figures == nil {
			cells = append(cells, slices.Repeat([]string{"-"}, len(table.Headings)-2)...)
		}
		if len(cells) < len(table.Headings) {
			cells = append(cells, diag.Shorten(cmp.Or(row.Outcome, "runs"), max(r.console.Width()-otherColumns, least)))
		}
		rows = append(rows, cells)
	}
	r.table(rows)
}
