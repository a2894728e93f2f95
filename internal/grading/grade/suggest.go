package grade

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"pram/internal/grading/exercise"
	"pram/internal/growth"
)

// headroom is how many times the reference's cost a suggested ceiling allows. Honest solutions
// differ by such a factor, and growth is judged apart.
const headroom = 4

const largeSize = 64

// Suggestion is a ceiling drawn from the reference's costs.
type Suggestion struct {
	On     exercise.Metric
	AtMost string
	Growth growth.Sum
}

// suggest covers the metrics that have ceilings, and the machine's main ones.
func (s *Suite) suggest(ctx context.Context) (suggestions []Suggestion, _ error) {
	t := s.newTrial(s.Reference)
	main := []exercise.Metric{exercise.Steps, exercise.Work}
	if s.Spmd() {
		main = []exercise.Metric{exercise.Time}
	}
	t.metrics = append(t.metrics, slices.DeleteFunc(main, func(m exercise.Metric) bool { return slices.Contains(t.metrics, m) })...)
	for _, c := range slices.Concat(s.cases...) {
		t.effort = effortFor(testsEffort, []*exercise.Case{c})
		sample, a, err := t.sample(ctx, c, s.Reference, t.run)
		if err != nil || !a.right() { // the check of the reference says why
			return nil, err
		}
		t.costs[c] = sample
	}
	for k, metric := range t.metrics {
		if shape := t.shapeOf(k); shape != nil {
			text, err := t.envelope(ctx, shape, k)
			if err != nil {
				return nil, exercise.Blame(err)
			}
			suggestions = append(suggestions, Suggestion{metric, text, shape})
		}
	}
	return suggestions, nil
}

// shapeOf is the growth of the reference's cost, or nil. In doubt it is the ceiling's own, or else the fastest that
// is likely, since a slower one would fail honest programs. A growth in n and p cannot be fitted, so there the stated one stands.
func (t *trial) shapeOf(metric int) growth.Sum {
	along := series{variable: exercise.SizeParam, cases: slices.MaxFunc(t.cases, func(a, b []*exercise.Case) int { return len(a) - len(b) })}
	if len(t.series) > 0 {
		along = t.series[0]
	}
	if metric < len(t.Ceilings) && slices.ContainsFunc(t.Ceilings[metric].Growth.Sum, func(p growth.Product) bool { return p.P != growth.Class{} }) {
		return t.Ceilings[metric].Growth.Sum
	}
	fit := fitOf(along.readings(t.costs, metric))
	class := fastest(fit)
	if metric < len(along.allowed) && along.allowed[metric] != nil {
		own := along.allowed[metric]
		if slices.Contains(fit.Likely, *own) || class != nil && class.Compare(*own) > 0 && !fit.Exceeds(*own) {
			class = own
		}
	}
	switch varied := slices.ContainsFunc(t.series, func(s series) bool { return s.variable != along.variable }); {
	case class == nil || varied:
		return nil
	case along.variable == exercise.ProcsParam:
		return growth.Sum{{P: *class}}
	}
	return growth.Sum{{N: *class}}
}

// envelope is `a * shape + b`, with a from the large sizes, and b enough for the small ones.
func (t *trial) envelope(ctx context.Context, shape growth.Sum, metric int) (string, error) {
	unit := formulaOf(shape)
	formula, err := t.Formula(unit)
	if err != nil {
		return "", err
	}
	cases := slices.DeleteFunc(t.rightCases(), func(c *exercise.Case) bool { return c.Size < 1 })
	units, factor, constant := make([]float64, len(cases)), 0.0, 0.0
	for k, c := range cases {
		if units[k], err = formula.At(ctx, c); err != nil {
			return "", err
		}
		if unit != "1" && units[k] > 0 && c.Size >= min(cases[len(cases)-1].Size, largeSize) {
			factor = max(factor, math.Ceil(headroom*t.costs[c].mean(metric)/units[k]))
		}
	}
	for k, c := range cases {
		constant = max(constant, math.Ceil(headroom*t.costs[c].mean(metric)-factor*units[k]))
	}
	if len(shape) > 1 {
		unit = "(" + unit + ")"
	}
	text := strings.TrimSuffix(fmt.Sprintf("%.0f * %s + %.0f", factor, unit, constant), " + 0")
	if factor == 0 {
		text = fmt.Sprintf("%.0f", constant)
	}
	return strings.TrimPrefix(text, "1 * "), nil
}

// formulaOf writes a growth as a formula that is defined for every n and p from 1.
func formulaOf(shape growth.Sum) string {
	var terms []string
	for _, term := range shape {
		terms = append(terms, strings.TrimPrefix("1"+factors(term.N, exercise.SizeParam)+factors(term.P, exercise.ProcsParam), "1 * "))
	}
	return strings.Join(terms, " + ")
}

// factors writes a class as the rest of a product. No formula can hold log* n, which is at most 5, so the
// headroom stands for it.
func factors(c growth.Class, variable string) (text string) {
	log := "log2(" + variable + ")"
	for _, factor := range []struct {
		base     string
		exponent float64
	}{{variable, c.Power}, {log, float64(c.Logs)}, {"log2(" + log + " + 1)", float64(c.LogLogs)}} {
		power := fmt.Sprintf("%s^%.3g", factor.base, math.Abs(factor.exponent))
		switch math.Abs(factor.exponent) {
		case 0:
			continue
		case 0.5:
			power = "sqrt(" + factor.base + ")"
		case 1:
			power = factor.base
		}
		switch {
		case factor.exponent > 0:
			text += " * " + power
		case factor.base == variable:
			text += " / " + power
		default:
			text += " / max(" + power + ", 1)"
		}
	}
	return text
}
