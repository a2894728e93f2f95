package grade

import (
	"cmp"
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
	Growth growth.Class
}

// suggest covers the metrics that have ceilings, and the machine's main ones.
func (s *Suite) suggest(ctx context.Context) (suggestions []Suggestion, _ error) {
	metrics := []exercise.Metric{exercise.Steps, exercise.Work}
	if s.Spmd() {
		metrics = []exercise.Metric{exercise.Time}
	}
	for _, ceiling := range s.Ceilings {
		if !slices.Contains(metrics, ceiling.On) {
			metrics = append(metrics, ceiling.On)
		}
	}
	runs, ladder, err := s.measureReference(ctx, metrics)
	if err != nil {
		return nil, err
	}
	for k, metric := range metrics {
		if fit := growth.Fit(countsOf(ladder, k)); len(fit.Likely) > 0 {
			class, _ := fit.Class()
			text, err := s.envelope(ctx, class, runs, k)
			if err != nil {
				return nil, exercise.Blame(err)
			}
			suggestions = append(suggestions, Suggestion{metric, text, class})
		}
	}
	return suggestions, nil
}

// measureReference returns every run, and those of the test with the most to say about growth.
func (s *Suite) measureReference(ctx context.Context, metrics []exercise.Metric) (all, ladder []measured, _ error) {
	best := slices.IndexFunc(s.Tests, func(t exercise.Test) bool { return t.Growth })
	for k := range s.Tests {
		var runs []measured
		for _, c := range s.cases[k] {
			run, err := c.Job(s.Reference).Run(ctx)
			if err != nil {
				return nil, nil, exercise.Blame(err)
			}
			m := measured{Case: c}
			for _, metric := range metrics {
				m.counts = append(m.counts, metric.Of(run))
			}
			runs = append(runs, m)
		}
		if all = append(all, runs...); k == best || best < 0 && len(runs) > len(ladder) {
			ladder = runs
		}
	}
	return all, ladder, nil
}

// envelope is `a * f(n) + b`, with a from the large sizes, and b enough for the small ones.
func (s *Suite) envelope(ctx context.Context, class growth.Class, runs []measured, metric int) (string, error) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(m measured) bool { return m.Size < 1 })
	largest := slices.MaxFunc(runs, func(a, b measured) int { return cmp.Compare(a.Size, b.Size) }).Size
	factor := 0.0
	for _, m := range runs {
		if m.Size >= min(largest, largeSize) {
			factor = max(factor, headroom*m.counts[metric]/class.At(float64(m.Size)))
		}
	}
	term := "0"
	if class != (growth.Class{}) {
		term = fmt.Sprintf("%.0f%s", math.Ceil(factor), factors(class))
	}
	formula, err := s.Formula(term)
	if err != nil {
		return "", err
	}
	constant := 0.0
	for _, m := range runs {
		value, err := formula.At(ctx, m.Case)
		if err != nil {
			return "", err
		}
		constant = max(constant, headroom*m.counts[metric]-value)
	}
	text := fmt.Sprintf("%s + %.0f", term, math.Ceil(constant))
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "0 + "), "1 * "), " + 0"), nil
}

// factors writes a class as the rest of a product that is defined for every n from 1.
func factors(c growth.Class) string {
	whole, half := math.Modf(c.Power)
	power := func(base string, exponent int) string {
		switch {
		case exponent < 0:
			return " / max(" + base + ", 1)"
		case exponent > 1:
			return fmt.Sprintf(" * %s^%d", base, exponent)
		}
		return strings.Repeat(" * "+base, exponent)
	}
	return power("n", int(whole)) + power("sqrt(n)", int(2*half)) + power("log2(n)", c.Logs) + power("log2(log2(n) + 1)", c.LogLogs)
}
