package sweepreport

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"pram/internal/report"
	"pram/internal/sweep"
	"pram/internal/table"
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

// largest keeps the text short: it picks out the points of the largest problem that could be run.
// It returns the axes that are left to tell series apart, and words for the choice.
func (r *Report) largest(along *sweep.Axis) (axes []*sweep.Axis, picked func(*sweep.Point) bool, phrase string) {
	size := r.Size()
	if size == nil || size == along {
		return r.Varying(along), func(*sweep.Point) bool { return true }, ""
	}
	var top *sweep.Point
	for _, p := range r.Points {
		if p.Err == nil && (top == nil || r.Choice(p, size).Number > r.Choice(top, size).Number) {
			top = p
		}
	}
	picked = func(p *sweep.Point) bool { return r.Choice(p, size).Text == r.Choice(top, size).Text }
	return r.Varying(along, size), picked, ", at " + r.setting(top, []*sweep.Axis{size})
}

func (r *Report) writeTrends(w io.Writer) {
	all := r.Trends()
	for _, along := range r.Axes {
		trends := slices.DeleteFunc(slices.Clone(all), func(t sweep.Trend) bool { return t.Along != along })
		if len(trends) == 0 {
			continue
		}
		axes, picked, phrase := r.largest(along)
		trends = slices.DeleteFunc(trends, func(t sweep.Trend) bool { return !picked(t.At) })
		fmt.Fprintf(w, "\nGrowth in %s%s\n", along.Symbol(), phrase)
		t := table.Table{Left: table.Words}
		for _, m := range r.Metrics() {
			r.addTrends(&t, axes, slices.DeleteFunc(slices.Clone(trends), func(t sweep.Trend) bool { return t.Metric != m }))
		}
		t.Write(w)
	}
}

// addTrends gives a metric one row if it grows alike in every series, and else a row for each.
func (r *Report) addTrends(t *table.Table, axes []*sweep.Axis, trends []sweep.Trend) {
	verdict := func(trend sweep.Trend) string { return trend.In(trend.Along.Symbol()) }
	alike := !slices.ContainsFunc(trends, func(trend sweep.Trend) bool { return verdict(trend) != verdict(trends[0]) })
	for k, trend := range trends {
		name := "  " + title(trend.Metric)
		if alike {
			t.AddRemark(verdict(trend), name)
			return
		}
		if k > 0 {
			name = ""
		}
		t.AddRemark(verdict(trend), name, r.setting(trend.At, axes))
	}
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

func (r *Report) writeScaling(w io.Writer) {
	scalings := r.Scalings()
	if len(scalings) == 0 {
		return
	}
	axes, picked, phrase := r.largest(r.Flag("procs"))
	fmt.Fprintf(w, "\nScaling%s\n", phrase)
	t := r.keyed(axes, "best p", "time", "serial fraction", "top p", "speedup", "Amdahl", "Gustafson")
	lawless := false
	for _, s := range scalings {
		if !picked(s.Last) || s.Best == nil {
			continue
		}
		serial := "-"
		if s.Basis != nil {
			serial = figure(s.Basis, sweep.Serial) + " at p = " + figure(s.Basis, sweep.Nodes)
			lawless = lawless || !s.Basis.Has(sweep.Amdahl)
		}
		t.Add(append(r.cells(s.Last, axes), figure(s.Best, sweep.Nodes), figure(s.Best, sweep.Time), serial,
			figure(s.Last, sweep.Nodes), figure(s.Last, sweep.Speedup), figure(s.Last, sweep.Amdahl), figure(s.Last, sweep.Gustafson))...)
	}
	t.Indent = "  "
	t.Write(w)
	if lawless {
		fmt.Fprintln(w, "  The laws need a fraction from 0 to 1. Above it, the run is slower than sequential; below, superlinear.")
	}
}

func (r *Report) writeIsoefficiency(w io.Writer) {
	all := r.Isoefficiencies(r.efficiency)
	if len(all) == 0 {
		return
	}
	size, procs := r.Size(), r.Flag("procs")
	var counts []float64
	for _, iso := range all {
		for _, crossing := range iso.Sizes {
			counts = append(counts, crossing.Procs)
		}
	}
	counts = slices.Compact(slices.Sorted(slices.Values(counts)))
	headings := []string{"efficiency"}
	for _, count := range counts {
		headings = append(headings, "p = "+table.Number(count))
	}
	fmt.Fprintf(w, "\nIsoefficiency: the %s that holds the efficiency level\n", size.Name)
	axes := r.Varying(size, procs)
	t := r.keyed(axes, headings...)
	for _, iso := range all {
		cells := append(r.cells(iso.At, axes), table.Number(iso.Efficiency))
		for _, count := range counts {
			cells = append(cells, sizeAt(iso, count))
		}
		t.AddRemark("growth: "+iso.Growth.In("p"), cells...)
	}
	t.Indent = "  "
	t.Write(w)
}

func sizeAt(iso sweep.Isoefficiency, procs float64) string {
	at := slices.IndexFunc(iso.Sizes, func(c sweep.Crossing) bool { return c.Procs == procs })
	if at < 0 {
		return "-"
	}
	return map[string]string{sweep.AtMost: "≤ ", sweep.Above: "> "}[iso.Sizes[at].Bound] + table.Number(iso.Sizes[at].Size)
}

func (r *Report) writeOptimum(w io.Writer) {
	if r.goal == "" {
		return
	}
	fmt.Fprintf(w, "\n%s %s\n", map[bool]string{false: "Least", true: "Most"}[r.most], title(r.goal))
	winners, t := r.Optimum(r.goal, r.most), table.Table{Indent: "  "}
	t.Left = func(int) bool { return false }
	if len(winners) == 0 {
		fmt.Fprintln(w, "  no point has this metric")
	}
	for _, p := range winners {
		t.AddRemark("at "+cmp.Or(r.setting(p, r.Varying()), "the only point"), figure(p, r.goal))
	}
	t.Write(w)
}
