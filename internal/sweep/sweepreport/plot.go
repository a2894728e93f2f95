package sweepreport

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"pram/internal/present/chart"
	"pram/internal/sweep"
	"pram/lang/diag"
)

const mostLines = 12

// CanPlot refuses a sweep that has nothing to put on the x axis.
func (r *Report) CanPlot() error {
	if len(r.Varying()) == 0 {
		return diag.Misuse("a plot needs something that varies").Hint("give a range, as in n=2^4..2^16")
	}
	return nil
}

// WritePlot draws the sweep.
func (r *Report) WritePlot(w io.Writer, format chart.Format) error {
	c, err := r.chart()
	if err != nil {
		return err
	}
	return c.Write(w, format)
}

// chart plots the chosen metrics along the chosen axis, with a line for each setting of the others.
func (r *Report) chart() (chart.Chart, error) {
	x := r.xAxis()
	ys := r.yMetrics(x)
	if err := r.unmeasured(ys...); err != nil {
		return chart.Chart{}, err
	}
	all, apart := r.legible(x, ys)
	var titles []string
	for _, m := range ys {
		titles = append(titles, title(m))
	}
	c := chart.Chart{XLabel: x.Name, YLabel: strings.Join(titles, ", ")}
	if x == r.Flag("procs") {
		c.XLabel = "processors p"
	}
	c.Title = diag.Sanitize(strings.TrimSuffix(filepath.Base(r.Program.File.Name), ".pram")) + ": " + strings.Join(titles, " and ")
	c.Subtitle = r.setting(all[0][0], slices.DeleteFunc(r.named(), func(a *sweep.Axis) bool { return a == x || slices.Contains(apart, a) }))
	for _, m := range ys {
		for _, series := range all {
			if line := r.line(series, x, m, apart, len(ys) > 1); len(line.Points) > 0 {
				line.Colour, line.Shape = len(c.Series), len(c.Series)
				if len(apart) == 2 && len(ys) == 1 {
					line.Colour, line.Shape = r.index(series[0], apart[0]), r.index(series[0], apart[1])
				}
				c.Series = append(c.Series, line)
			}
		}
	}
	if x.Numeric {
		c.Series = append(c.Series, r.guides(all, x, ys)...)
		return c, nil
	}
	for _, choice := range x.Choices {
		c.Categories = append(c.Categories, diag.Shorten(diag.Sanitize(choice.Text), 20))
	}
	return c, nil
}

func (r *Report) index(p *sweep.Point, axis *sweep.Axis) int {
	return p.Choices[slices.Index(r.Axes, axis)]
}

// xAxis is the one asked for, or else the numeric one with the most values.
func (r *Report) xAxis() *sweep.Axis {
	if r.x != nil {
		return r.x
	}
	rank := func(a *sweep.Axis) int {
		if a.Numeric {
			return sweep.MaxPoints + len(a.Choices)
		}
		return len(a.Choices)
	}
	return slices.MaxFunc(r.Varying(), func(a, b *sweep.Axis) int { return rank(a) - rank(b) })
}

func (r *Report) yMetrics(x *sweep.Axis) []sweep.Metric {
	switch overProcs := x == r.Flag("procs"); {
	case r.y != nil:
		return r.y
	case r.goal != "":
		return []sweep.Metric{r.goal}
	case overProcs && r.Measured(sweep.Slowdown):
		return []sweep.Metric{sweep.Slowdown}
	case overProcs && r.Measured(sweep.Speedup):
		return []sweep.Metric{sweep.Speedup}
	case r.Shared():
		return []sweep.Metric{sweep.Time}
	}
	return []sweep.Metric{sweep.Steps, sweep.Work}
}

// legible lists the series to draw, and the axes that tell them apart. While the lines are
// too many to read, the axis with the most values is held at its last.
func (r *Report) legible(x *sweep.Axis, ys []sweep.Metric) (all [][]*sweep.Point, apart []*sweep.Axis) {
	all = slices.DeleteFunc(r.Series(x), func(series []*sweep.Point) bool {
		return !slices.ContainsFunc(series, func(p *sweep.Point) bool { return slices.ContainsFunc(ys, p.Has) })
	})
	for apart = r.Varying(x); len(all)*len(ys) > mostLines && len(apart) > 0; {
		held := slices.MaxFunc(apart, func(a, b *sweep.Axis) int { return len(a.Choices) - len(b.Choices) })
		last := r.index(all[len(all)-1][0], held)
		all = slices.DeleteFunc(all, func(series []*sweep.Point) bool { return r.index(series[0], held) != last })
		apart = slices.DeleteFunc(apart, func(a *sweep.Axis) bool { return a == held })
	}
	return all, apart
}

func (r *Report) line(series []*sweep.Point, x *sweep.Axis, m sweep.Metric, apart []*sweep.Axis, named bool) chart.Series {
	var names []string
	if named || len(apart) == 0 {
		names = append(names, title(m))
	}
	if len(apart) > 0 {
		names = append(names, r.setting(series[0], apart))
	}
	name := strings.Join(names, ", ")
	if slices.Contains(r.Growing(x), m) {
		if class, sure := r.Fit(series, x, m).Class(); sure {
			name += ": Θ(" + class.In(x.Symbol()) + ")"
		}
	}
	return chart.Series{Name: name, Points: r.curve(series, x, m)}
}

func (r *Report) curve(series []*sweep.Point, x *sweep.Axis, m sweep.Metric) (points plotter.XYs) {
	for _, p := range series {
		at := float64(r.index(p, x))
		if x.Numeric {
			at = r.Choice(p, x).Number
		}
		if p.Has(m) {
			points = append(points, plotter.XY{X: at, Y: p.Metrics[m]})
		}
	}
	return points
}

// guides draws what theory expects beside what was measured.
func (r *Report) guides(all [][]*sweep.Point, x *sweep.Axis, ys []sweep.Metric) (guides []chart.Series) {
	add := func(name string, colour int, points plotter.XYs) {
		if len(points) > 0 {
			guides = append(guides, chart.Series{Name: name, Points: points, Colour: colour, Guide: true})
		}
	}
	if len(ys) > 1 || x != r.Flag("procs") {
		return nil
	}
	if ys[0] == sweep.Speedup {
		add("ideal", chart.Grey, r.curve(slices.MaxFunc(all, func(a, b []*sweep.Point) int { return len(a) - len(b) }), x, sweep.Nodes))
		if len(all) == 1 {
			add("Amdahl", 1, r.curve(all[0], x, sweep.Amdahl))
			add("Gustafson", 2, r.curve(all[0], x, sweep.Gustafson))
		}
	}
	if ys[0] == sweep.Slowdown && len(all) <= 4 {
		name := "textbook bound"
		for _, series := range all {
			var bound plotter.XYs
			for _, p := range series {
				if p.Has(sweep.Textbook) && p.Has(sweep.Slowdown) {
					bound = append(bound, plotter.XY{X: p.Metrics[sweep.Nodes], Y: p.Metrics[sweep.Textbook] / p.Metrics[sweep.Turns]})
				}
			}
			if add(name, chart.Grey, bound); len(guides) > 0 {
				name = ""
			}
		}
	}
	return guides
}
