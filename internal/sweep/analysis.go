package sweep

import (
	"cmp"
	"fmt"
	"slices"

	"pram/internal/growth"
)

// Trend is how a metric grows along an axis.
type Trend struct {
	Along  *Axis
	At     *Point // any point of the series
	Metric Metric
	growth.Result
}

// Fit names the growth of a metric over a series.
func (s *Sweep) Fit(series []*Point, along *Axis, m Metric) growth.Result {
	var counts []growth.Point
	for _, p := range series {
		if p.Has(m) {
			counts = append(counts, growth.Point{Size: s.Choice(p, along).Number, Count: p.Metrics[m]})
		}
	}
	var expected []growth.Class
	if m == Slowdown && along.is("procs") { // the orders of a network's diameter and congestion
		expected = []growth.Class{{}, {Logs: 1}, {Power: 0.5}, {Power: 1}}
	}
	key := fmt.Sprint(counts, expected)
	if _, known := s.fits[key]; !known {
		s.fits[key] = growth.Fit(counts, expected...)
	}
	return s.fits[key]
}

// Trends fits the costs over the size of the problem, or else over each param, and over p.
func (s *Sweep) Trends() (trends []Trend) {
	const fewest, mostSeries = 3, 1000
	for _, axis := range s.Axes {
		all := s.Series(axis)
		if !axis.Numeric || len(axis.Choices) < fewest || len(all) > mostSeries {
			continue
		}
		for _, series := range all {
			for _, m := range s.Growing(axis) {
				if slices.ContainsFunc(series, func(p *Point) bool { return p.Metrics[m] > 0 }) {
					trends = append(trends, Trend{axis, series[0], m, s.Fit(series, axis, m)})
				}
			}
		}
	}
	return trends
}

// Growing lists the metrics whose growth along an axis is of interest.
func (s *Sweep) Growing(axis *Axis) []Metric {
	switch size := s.Size(); {
	case axis.is("procs"):
		return []Metric{Slowdown, Messages, Words}
	case !axis.Param || size != nil && axis != size:
		return nil
	case s.Program.Spmd && size == nil:
		return nil // its params are more likely grains than sizes
	case s.Program.Spmd:
		return []Metric{Time, Work, Messages, Words}
	case s.Shared():
		return []Metric{Steps, Work, Processors, Memory, Time}
	}
	return []Metric{Steps, Work, Processors, Memory}
}

// Shared reports whether the work is shared among a chosen number of processors.
func (s *Sweep) Shared() bool {
	return s.Program.Spmd || s.Flag("procs") != nil || s.Flag("machine") != nil
}

// Scaling sums up a series over p.
type Scaling struct {
	Best *Point // the quickest, on the fewest processors
	// Basis is the first point that has a serial fraction, or nil. The predictions use it if it is from 0 to 1.
	Basis *Point
	Last  *Point // the one with the most processors
}

// Scalings has an entry for each series over p.
func (s *Sweep) Scalings() (all []Scaling) {
	for _, series := range s.overProcs() {
		all = append(all, Scaling{Best: best(series, Time, false), Basis: basisOf(series), Last: series[len(series)-1]})
	}
	return all
}

func (s *Sweep) overProcs() [][]*Point {
	if procs := s.Flag("procs"); procs != nil && procs.Varies() {
		return s.Series(procs)
	}
	return nil
}

func basisOf(series []*Point) *Point {
	at := slices.IndexFunc(series, func(p *Point) bool { return p.Has(Serial) })
	if at < 0 {
		return nil
	}
	return series[at]
}

// predict gives each point the speedups that the two laws expect from its series' first serial fraction.
func (s *Sweep) predict() {
	for _, series := range s.overProcs() {
		if basis := basisOf(series); basis != nil && 0 <= basis.Metrics[Serial] && basis.Metrics[Serial] <= 1 {
			f := basis.Metrics[Serial]
			for _, p := range series {
				nodes := p.Metrics[Nodes]
				p.set(Amdahl, 1/(f+(1-f)/nodes))
				p.set(Gustafson, nodes-f*(nodes-1))
			}
		}
	}
}

// Optimum lists the point with the least of a metric, or the most. The size of the problem and
// the prices cannot be tuned, so each has a winner of its own, unless nothing else varies.
func (s *Sweep) Optimum(m Metric, most bool) (winners []*Point) {
	by := slices.DeleteFunc(s.Varying(), func(a *Axis) bool { return a != s.Size() && !a.isPrice() })
	if len(by) == len(s.Varying()) {
		by = nil
	}
	for _, group := range s.Groups(by) {
		if winner := best(group, m, most); winner != nil {
			winners = append(winners, winner)
		}
	}
	return winners
}

// best is the first point with the least of a metric, or the most. It is nil if none has the metric.
func best(points []*Point, m Metric, most bool) *Point {
	points = slices.DeleteFunc(slices.Clone(points), func(p *Point) bool { return !p.Has(m) })
	order := func(a, b *Point) int { return cmp.Compare(a.Metrics[m], b.Metrics[m]) }
	switch {
	case len(points) == 0:
		return nil
	case most:
		return slices.MaxFunc(points, order)
	}
	return slices.MinFunc(points, order)
}
