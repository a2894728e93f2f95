package grade

import (
	"cmp"
	"maps"
	"slices"

	"pram/internal/grading/exercise"
	"pram/internal/growth"
	"pram/internal/present/prose"
)

// A series is cases of a growth test along which one variable rises. A test with several p has many:
// n rises while p stands, p rises while n stands, and both rise together. A bound in n and p is thereby
// judged as bounds in one variable.
type series struct {
	variable string // "n" or "p"
	setting  string // what stays the same, as in "at p = 4, "
	cases    []*exercise.Case
	allowed  []*growth.Class // per ceiling; nil if it has no clear growth here
	least    []*growth.Class // per ceiling; nil if no lower bound is stated
}

func bySize(c, d *exercise.Case) int {
	return cmp.Or(cmp.Compare(c.Size, d.Size), cmp.Compare(c.Procs, d.Procs))
}

func (s *Suite) seriesOf(test int) []series {
	all := []series{{variable: exercise.SizeParam, cases: s.cases[test]}}
	switch {
	case !s.Tests[test].Growth:
		return nil
	case s.Tests[test].Procs != nil:
		all = slices.Concat(
			split(s.cases[test], exercise.SizeParam, "p", func(c *exercise.Case) int64 { return c.Procs }),
			split(s.cases[test], exercise.ProcsParam, "n", func(c *exercise.Case) int64 { return c.Size }),
			split(s.cases[test], exercise.ProcsParam, "n / p", func(c *exercise.Case) int64 { return c.Size / c.Procs }))
	}
	for k := range all {
		one := &all[k]
		for at, ceiling := range s.Ceilings {
			allowed := one.classOf(ceiling.Growth.Sum)
			if allowed == nil {
				allowed = one.fit(func(c *exercise.Case) float64 { return c.Ceilings[at] })
			}
			one.allowed, one.least = append(one.allowed, allowed), append(one.least, one.classOf(ceiling.LowerBound.Sum))
		}
	}
	return all
}

// split groups cases by what stays the same, and keeps the groups in which the variable moves.
// Those at the largest values come first, since they say the most.
func split(cases []*exercise.Case, variable, fixed string, value func(*exercise.Case) int64) (all []series) {
	groups := map[int64][]*exercise.Case{}
	for _, c := range cases {
		groups[value(c)] = append(groups[value(c)], c)
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(groups))) {
		s := series{variable: variable, setting: "at " + fixed + " = " + prose.Number(key) + ", ", cases: groups[key]}
		slices.SortStableFunc(s.cases, bySize)
		if first, last := s.cases[0], s.cases[len(s.cases)-1]; s.x(first) < s.x(last) && key > 0 {
			all = append(all, s)
		}
	}
	return all
}

func (s series) x(c *exercise.Case) float64 {
	if s.variable == exercise.ProcsParam {
		return float64(c.Procs)
	}
	return float64(c.Size)
}

func (s series) compare(a, b *exercise.Case) int { return cmp.Compare(s.x(a), s.x(b)) }

func (s series) hidden() bool { return s.cases[0].Test.Hidden }

// classOf is what a growth in n and p comes to along the series: its fastest term, and at least a constant.
func (s series) classOf(g growth.Sum) *growth.Class {
	if g == nil {
		return nil
	}
	leader := growth.Class{}
	for _, term := range g {
		class := &term.N
		if term.P != (growth.Class{}) || s.variable != exercise.SizeParam {
			class = s.fit(func(c *exercise.Case) float64 {
				return term.At(float64(max(c.Size, 2)), float64(max(c.Procs, 2)))
			})
		}
		if class == nil {
			return nil
		}
		leader = slices.MaxFunc([]growth.Class{leader, *class}, growth.Class.Compare)
	}
	return &leader
}

// fit is the growth of a formula's values, or nil if that is unclear. A cost that should fall may always stand still.
func (s series) fit(value func(*exercise.Case) float64) *growth.Class {
	var points []growth.Point
	for _, c := range s.cases {
		points = append(points, growth.Point{Size: s.x(c), Count: value(c)})
	}
	if slices.IsSortedFunc(points, func(a, b growth.Point) int { return cmp.Compare(b.Count, a.Count) }) {
		return &growth.Class{}
	}
	return fastest(growth.Fit(points))
}

// fastest is the likely class that favours the student most, or nil if none is likely.
func fastest(fit growth.Result) *growth.Class {
	if len(fit.Likely) == 0 {
		return nil
	}
	return new(slices.MaxFunc(fit.Likely, growth.Class.Compare))
}

// A reading is the dearest input at one value of a series' variable.
type reading struct {
	*exercise.Case
	x, mean float64
	counts  []float64 // of each seed
}

// readings leaves out the cases that were wrong, and x = 1, where logarithms are 0.
func (s series) readings(measured costs, ceiling int) (all []reading) {
	for _, c := range s.cases {
		if measured[c] == nil || s.x(c) < 2 {
			continue
		}
		r, last := reading{c, s.x(c), measured[c].mean(ceiling), measured[c][ceiling]}, len(all)-1
		if last < 0 || all[last].x != r.x {
			all = append(all, r)
		} else if r.mean > all[last].mean {
			all[last] = r
		}
	}
	return all
}

// separates reports whether the right cases can tell some ceiling's growth from the next worse one.
func (s series) separates(measured costs) bool {
	for k, allowed := range s.allowed {
		if allowed != nil && growth.Separates(sizesOf(s.readings(measured, k)), *allowed) {
			return true
		}
	}
	return false
}

func sizesOf(readings []reading) (sizes []float64) {
	for _, r := range readings {
		sizes = append(sizes, r.x)
	}
	return sizes
}

// fitOf gives the fit every seed's count, so that it knows how much is noise.
func fitOf(readings []reading) growth.Result {
	var points []growth.Point
	for _, r := range readings {
		for _, count := range r.counts {
			points = append(points, growth.Point{Size: r.x, Count: count})
		}
	}
	return growth.Fit(points)
}
