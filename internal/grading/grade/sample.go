package grade

import (
	"context"
	"math"
	"slices"

	"pram/internal/grading/exercise"
	"pram/internal/growth"
	"pram/lang/ir"
)

// A randomised program runs again until its expected costs are known well enough.
const (
	fewestSeeds                   = 4
	growthActions, ceilingActions = 2_000_000, 40_000_000 // the most that is spent on one input, for each purpose
	clearErrors                   = 4                     // standard errors between a mean and its ceiling
	growthError                   = 0.03                  // the standard error that growth is judged with, over the mean
	seedGap                       = 1000                  // keeps these seeds apart from those of other inputs
)

// A seeding says how many seeds to run with on one input: usually, if they are cheap, and at the most.
type seeding struct{ usual, most int }

var (
	seedsForCosts = seeding{usual: 12, most: 1000}
	seedsForCaps  = seeding{usual: 64, most: 64} // a cap shows in the unluckiest run, which varies more than the mean
)

// A sample has, for each ceiling, the counts of the runs on one input.
type sample [][]float64

// costs are the samples of the cases that a program got right.
type costs map[*exercise.Case]sample

func (s sample) mean(ceiling int) float64 {
	mean, _ := growth.Spread(s[ceiling])
	return mean
}

func (c costs) cover(cases []*exercise.Case) bool {
	return !slices.ContainsFunc(cases, func(one *exercise.Case) bool { return c[one] == nil })
}

// sample runs a program on a case: once, or with as many seeds as its luck calls for. It also
// returns the last attempt, which is the first that went wrong if any did.
func (t *trial) sample(ctx context.Context, c *exercise.Case, program *ir.Program, run runner) (sample, attempt, error) {
	s, next, spent := make(sample, len(t.metrics)), attempt{Case: c, job: c.Job(program)}, int64(0)
	// Further seeds leave most of the effort to the other inputs.
	reserve := t.effort - t.effort/int64(max(len(c.Test.Sizes), 1)*max(len(c.Test.Procs), 1)*max(c.Test.Repeat, 1)+1)
	for seeds := 1; ; seeds++ {
		a, err := run(ctx, next)
		if err != nil || !a.right() {
			return nil, a, err
		}
		for k, metric := range t.metrics {
			s[k] = append(s[k], metric.Of(a.run))
		}
		spent += a.actions
		if !t.random || seeds == t.seeds.most || t.effort < reserve || s.settles(c, spent, t.seeds.usual) {
			return s, a, nil
		}
		next.job.Settings.Seed += seedGap
	}
}

// settles reports whether further seeds are unlikely to change a verdict, or not worth their cost.
func (s sample) settles(c *exercise.Case, spent int64, usualSeeds int) bool {
	for k, counts := range s {
		mean, deviation := growth.Spread(counts)
		doubt := deviation / math.Sqrt(float64(len(counts)))
		switch nearCeiling := k < len(c.Ceilings) && math.Abs(mean-c.Ceilings[k]) < clearErrors*doubt; {
		case len(counts) < fewestSeeds, nearCeiling && spent < ceilingActions:
			return false
		case (len(counts) < usualSeeds || c.Test.Growth && doubt > growthError*mean) && spent < growthActions:
			return false
		}
	}
	return true
}
