package grade

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"pram/emulate/topology"
	"pram/internal/grading/exercise"
	"pram/internal/present/prose"
	"pram/internal/present/table"
	"pram/lang/diag"
	"pram/machine"
)

// A constant may hide no growth, and yet cap the input: fourteen rounds of pointer jumping pass every test, and are
// wrong from n = 16,385 on. No test can be that large for every such number, so the number is made small instead,
// and raised whenever an answer goes wrong. How it had to rise foretells the size at which the real one gives out.
// That is an estimate, so it holds the program for review, and convicts none.

// A need is the least value of a constant that gets every case right, up to one that asks for more than those before it.
type need struct {
	*exercise.Case
	x, value int64
}

const capAdvice = "Made smaller, it gives right answers only up to some size, and that size rises with it.\n" +
	"So large inputs would get wrong answers. Work the number out from the size of the input."

// raiseDoubts looks for signs that the program is wrong beyond the tests. One that has lost points already needs no review.
func (s *search) raiseDoubts(ctx context.Context, constants []constant) (err error) {
	for k := range s.Ceilings {
		if s.doubted || len(s.wrong) > 0 || s.breach != nil || s.ceilingFinding(k) != nil {
			return nil
		}
	}
	s.made = nil // a cap is judged beside the other constants as they were written
	for _, c := range constants {
		for _, along := range s.variables() {
			if s.doubt, err = s.findCap(ctx, c, along); s.doubt != nil || err != nil {
				return err
			}
		}
	}
	if s.effort <= 0 {
		s.doubt = new(finding("this program takes too long to try with other constants",
			"The grader reruns a program with smaller numbers in it, to see what they hide. It could not finish, so the staff will look."))
	} else if s.program != s.Reference {
		s.doubt, err = s.tryLargeCase(ctx)
	}
	return err
}

// tryLargeCase finds the caps that no one number shows, as far as a cheap run can.
func (t *trial) tryLargeCase(ctx context.Context) (*Finding, error) {
	c, err := t.largeCase(ctx)
	if c == nil {
		return nil, err
	}
	t.effort = largeEffort
	a, err := t.run(ctx, attempt{Case: c, job: c.Job(t.program)})
	if err != nil || a.mistake == "" && (a.fault == nil || a.fault.Kind == diag.Limit) {
		return nil, err
	}
	f := t.explain(ctx, a)
	f.Cause = "goes wrong on an input far larger than those of the tests"
	return new(f.hiddenIf(true, "your program "+f.Cause)), nil
}

func (s *search) findCap(ctx context.Context, c constant, along series) (*Finding, error) {
	needs, err := s.needsOf(ctx, c, along)
	f := s.capFinding(c, along, needs)
	if f == nil || err != nil || slices.ContainsFunc(c.places, func(l literal) bool { return l.repeat != nil }) {
		return f, err
	}
	// A number that must match another, as a factor does its divisor, may look like a cap. But a larger one is as wrong.
	for _, larger := range []int64{c.value + max(c.value/16, 1), 2 * c.value} {
		if measured, err := s.rerun(ctx, c.fixedAt(larger), s.cases...); measured != nil || err != nil {
			return f, err
		}
	}
	return nil, nil
}

// needsOf climbs through the cases from the smallest up, and stops once nothing less than the real value will do.
func (s *search) needsOf(ctx context.Context, c constant, along series) (needs []need, err error) {
	var ladder []int64 // of the values left to try, in steps that widen with them
	for value := uint64(1); value < uint64(c.value); value += max(value/16, 1) {
		ladder = append(ladder, int64(value))
	}
	cases := slices.SortedStableFunc(slices.Values(s.cases), func(a, b *exercise.Case) int { return cmp.Compare(along.x(a), along.x(b)) })
	for _, one := range cases {
		suffices := func(rung int) bool {
			measured, failure := s.rerun(ctx, c.fixedAt(ladder[rung]), one)
			err = cmp.Or(err, failure)
			return measured != nil
		}
		if len(ladder) == 0 || err != nil {
			break
		}
		if suffices(0) {
			continue
		}
		if ladder = ladder[1:]; len(ladder) > 0 && !suffices(0) { // the next rung mostly does
			ladder = ladder[1+sort.Search(len(ladder)-1, func(rung int) bool { return suffices(rung + 1) }):]
		}
		next := need{one, int64(along.x(one)), append(ladder, c.value)[0]}
		needs = append(slices.DeleteFunc(needs, func(n need) bool { return n.x == next.x }), next)
	}
	return needs, err
}

// capFinding is nil unless the needs were still rising among the largest inputs, and pass the constant at a real size.
func (s *search) capFinding(c constant, along series, needs []need) *Finding {
	const fewestNeeds, widestGap = 3, 16
	if len(needs) < fewestNeeds || s.effort <= 0 {
		return nil
	}
	var largest, largestAlike float64
	last := needs[len(needs)-1]
	for _, one := range s.cases {
		if largest = max(largest, along.x(one)); one.Test == last.Test {
			largestAlike = max(largestAlike, along.x(one))
		}
	}
	possible, needAt := int64(topology.MaxNodes), extend(needs)
	if along.variable == exercise.SizeParam {
		limits := machine.DefaultLimits()
		possible = s.LargestSize(s.Suite.cases, exercise.Room{Words: limits.Memory / 8, Labour: limits.Work, Procs: topology.MaxNodes})
	}
	wrongFrom := int64(sort.Search(int(possible)+1, func(x int) bool { return needAt(int64(x)) > float64(c.value)+0.5 }))
	if float64(widestGap*last.x) < largest || float64(2*wrongFrom) < largestAlike || wrongFrom > possible {
		return nil
	}
	rows := table.Table{Left: table.Numbers}
	rows.Add(along.variable, "needs")
	for _, n := range needs {
		rows.Add(prose.Number(n.x), prose.Number(n.value))
	}
	message := fmt.Sprintf("the %s seems too small for large inputs", c)
	f := finding(fmt.Sprintf("%s, from about %s = %s on", message, along.variable, prose.Number(max(wrongFrom, int64(largestAlike)+1))),
		capAdvice+"\n\n"+strings.TrimSuffix(rows.String(), "\n"))
	f.Cause = "a constant seems too small for large inputs"
	if slices.ContainsFunc(s.Tests, func(t exercise.Test) bool { return t.Hidden }) {
		f = f.hiddenIf(true, message)
		f.Detail = capAdvice
	}
	return &f
}

// extend draws a curve through the first and the last need. In doubt it is the slowest, which favours the student.
func extend(needs []need) func(x int64) float64 {
	logarithm := func(power float64) func(int64) float64 {
		return func(x int64) float64 { return math.Pow(float64(log2(x)), power) }
	}
	polynomial := func(power float64) func(int64) float64 {
		return func(x int64) float64 { return math.Pow(float64(x), power) }
	}
	first, last := needs[0], needs[len(needs)-1]
	rise := float64(last.value - first.value)
	var best func(int64) float64
	leastMiss := math.Inf(1)
	for _, shape := range []func(int64) float64{logarithm(1), logarithm(2), polynomial(1.0 / 3), polynomial(0.5), polynomial(1)} {
		curve := func(x int64) float64 {
			return float64(first.value) + rise*(shape(x)-shape(first.x))/max(shape(last.x)-shape(first.x), 1)
		}
		miss := 0.0
		for _, n := range needs {
			miss = max(miss, math.Abs(curve(n.x)-float64(n.value)))
		}
		if miss < leastMiss && leastMiss > 1+rise/10 {
			best, leastMiss = curve, miss
		}
	}
	return best
}
