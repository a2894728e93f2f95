package sweepreport

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"pram/internal/present/table"
	"pram/internal/report"
	"pram/internal/sweep"
	"pram/lang/diag"
)

// WriteText writes the table of points, and then what they show.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	r.writePoints(out)
	for _, section := range []func(io.Writer){r.writeBasis, r.writeTrends, r.writeScaling, r.writeIsoefficiency, r.writeOptimum} {
		section(out)
	}
	return out.Flush()
}

// keyed makes a table whose first columns are some axes.
func (r *Report) keyed(axes []*sweep.Axis, headings ...string) *table.Table {
	t := &table.Table{Left: func(column int) bool { return column < len(axes) && !axes[column].Numeric }}
	t.Add(append(r.headings(axes), headings...)...)
	return t
}

func (r *Report) tableColumns() []sweep.Metric {
	var columns []sweep.Metric
	switch {
	case r.columns != nil:
		return r.columns
	case !r.Shared():
		columns = []sweep.Metric{sweep.Steps, sweep.Work, sweep.Processors, sweep.Memory}
	case r.Program.Spmd:
		columns = []sweep.Metric{sweep.Time, sweep.Messages, sweep.Words, sweep.Supersteps, sweep.H}
		if !slices.ContainsFunc(r.Points, func(p *sweep.Point) bool { return p.Metrics[sweep.Messages] > 0 }) {
			columns = []sweep.Metric{sweep.Time, sweep.Supersteps, sweep.H}
		}
	case r.Measured(sweep.Turns):
		columns = []sweep.Metric{sweep.Turns, sweep.Time, sweep.Textbook, sweep.Slowdown}
	default:
		columns = []sweep.Metric{sweep.Steps, sweep.Work, sweep.Time}
	}
	if r.Shared() && r.Flag("procs") == nil {
		columns = slices.Insert(columns, 0, sweep.Nodes)
	}
	columns = append(columns, sweep.Speedup, sweep.Efficiency, sweep.Cost)
	if r.Shared() && !r.Measured(sweep.Turns) {
		columns = append(columns, sweep.Serial)
	}
	if r.goal != "" && !slices.Contains(columns, r.goal) {
		columns = append(columns, r.goal)
	}
	return slices.DeleteFunc(columns, func(m sweep.Metric) bool { return !r.Measured(m) })
}

func (r *Report) writePoints(w io.Writer) {
	axes, columns := r.Varying(), r.tableColumns()
	var headings []string
	for _, m := range columns {
		headings = append(headings, string(m))
	}
	t, failed := r.keyed(axes, headings...), 0
	for _, p := range r.Points {
		cells := r.cells(p, axes)
		if p.Err != nil {
			t.AddRemark("failed: "+fault(p.Err), cells...)
			failed++
			continue
		}
		for _, m := range columns {
			cells = append(cells, figure(p, m))
		}
		t.Add(cells...)
	}
	t.Write(w)
	if failed > 0 {
		fmt.Fprintf(w, "\n%d of %d points failed. `pram run` with the same settings tells more.\n", failed, len(r.Points))
	}
}

func fault(err error) string { return diag.Sanitize(report.Fault(err).Error()) }

func (r *Report) writeBasis(w io.Writer) {
	if !r.Measured(sweep.Steps) {
		return
	}
	sequential := r.Sequential
	fmt.Fprintf(w, "\nSpeedup is against %s.\n", r.basis())
	if !r.Shared() {
		fmt.Fprintln(w, "Without --procs, p is the most processors that any step used.")
	}
	if len(sequential.Missing) > 0 {
		fmt.Fprintf(w, "The baseline does not take %s.\n", strings.Join(sequential.Missing, " or "))
	}
	if sequential.Err != nil {
		fmt.Fprintf(w, "The sequential run failed: %s\n", fault(sequential.Err))
	}
}

func (r *Report) basis() string {
	switch r.Sequential.Basis {
	case sweep.GivenBaseline:
		return "the baseline " + diag.Sanitize(r.Sequential.Program.File.Name) + " on one processor"
	case sweep.OneNode:
		return "this program on one node"
	case sweep.NodesComputed:
		return "the time that all nodes spent computing"
	}
	return "this program's own work, which is its time on one processor"
}

func title(m sweep.Metric) string {
	switch m {
	case sweep.Slowdown:
		return "slowdown per turn"
	case sweep.Serial:
		return "serial fraction"
	}
	return string(m)
}
