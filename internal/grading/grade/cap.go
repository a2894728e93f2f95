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

// isDoubtable is false for a program that has lost points already, and so needs no review.
func (t *trial) isDoubtable() bool {
	doubtable := !t.doubted && len(t.wrong) == 0 && t.breach == nil
	for k := range t.Ceilings {
		doubtable = doubtable && t.ceilingFinding(k) == nil
	}
	return doubtable
}

// raiseDoubts looks for signs that the program is wrong beyond the tests.
func (s *search) raiseDoubts(ctx context.Context, literals []literal) error {
	if !s.isDoubtable() {
		return nil
	}
	if s.first != nil {
		if settled, err := s.doubtAsAtFirst(ctx); settled || err != nil {
			return err
		}
	}
	constants, left := s.unsettled(literals), s.effort
	if s.program != s.Reference {
		if err := s.tryLargeCase(ctx); err != nil {
			return err
		}
	}
	// A cap is judged by answers alone, and beside the other constants as they were written.
	s.made, s.effort, s.seeds = nil, left, seedsForCaps
	for _, c := range constants {
		for _, along := range s.variables() {
			if f, err := s.findCap(ctx, c, along); f != nil || err != nil {
				s.doubt = f
				return err
			}
		}
	}
	if s.doubt == nil && s.effort <= 0 {
		s.doubt = new(finding("this program takes too long to try with other constants",
			"The grader reruns a program with smaller numbers in it, to see what they hide. It could not finish, so the staff will look."))
	}
	return nil
}

// doubtAsAtFirst goes by the inputs of the first seed. Some constant is always only just enough, and luck would
// then decide anew at each regrade whether its student is held.
func (t *trial) doubtAsAtFirst(ctx context.Context) (settled bool, err error) {
	first := t.first.newTrial(t.program)
	first.resources = t.resources
	if err := first.conduct(ctx); err != nil {
		return false, err
	}
	if t.doubt = first.doubt; len(first.wrong) > 0 {
		t.doubt = new(finding("your program goes wrong on other inputs of the same tests", ""))
	}
	return t.doubt != nil || first.isDoubtable(), nil
}

// unsettled lists each reading of each constant, but for those that shrank to next to nothing.
func (s *search) unsettled(literals []literal) (all []constant) {
	for meanings := largestConstant(literals); meanings != nil && s.effort > 0; meanings = largestConstant(literals) {
		literals = slices.DeleteFunc(literals, func(l literal) bool { return l.value == meanings[0].value })
		all = append(all, meanings...)
	}
	return slices.DeleteFunc(all, func(c constant) bool {
		return slices.ContainsFunc(s.made, func(r replacement) bool {
			return r.least && !slices.ContainsFunc(c.places, func(l literal) bool { return !slices.Contains(r.places, l) })
		})
	})
}

// tryLargeCase finds the caps that no one number shows, as far as a cheap run can.
func (s *search) tryLargeCase(ctx context.Context) error {
	c, err := s.largeCase(ctx)
	if c == nil {
		return err
	}
	s.effort = largeEffort
	a, err := s.run(ctx, attempt{Case: c, job: c.Job(s.program)})
	switch {
	case err != nil:
	case a.right():
		s.beyond, s.actions[c] = c, a.actions
	case a.mistake != "" || a.fault != nil && a.fault.Kind != diag.Limit:
		f := s.explain(ctx, a)
		f.Cause = "goes wrong on an input far larger than those of the tests"
		s.doubt = new(f.hiddenIf(true, "your program "+f.Cause))
	}
	return err
}

// findCap is nil unless a constant gives out at a size that could be run.
func (s *search) findCap(ctx context.Context, c constant, along series) (*Finding, error) {
	needs, err := s.needsOf(ctx, c, along, nil, slices.SortedStableFunc(slices.Values(s.cases), along.compare)...)
	// Luck sways the needs of small inputs too much for a forecast to rest on them alone.
	if err == nil && s.random && s.beyond != nil && s.foretell(c, along, needs) != 0 {
		needs, err = s.needsOf(ctx, c, along, needs, s.beyond)
	}
	if err != nil || s.effort <= 0 {
		return nil, err
	}
	wrongFrom := s.foretell(c, along, needs)
	if wrongFrom == 0 {
		return nil, nil
	}
	isRight := func(value int64, cases ...*exercise.Case) bool {
		measured, failure := s.rerun(ctx, c.fixedAt(value), cases...)
		err = cmp.Or(err, failure)
		return measured != nil
	}
	// A number that must match another, as a factor does its divisor, may look like a cap. But a larger one is as wrong.
	isCap := slices.ContainsFunc(c.places, func(l literal) bool { return l.unwritten != nil }) ||
		isRight(c.value+max(c.value/16, 1), s.cases...) || isRight(2*c.value, s.cases...)
	// The largest input disproves the forecast if a value does for it that should be far too small, and not because any would.
	largest := cmp.Or(s.beyond, slices.MaxFunc(s.cases, along.compare))
	disproves := func(value, smaller int64) bool {
		return extend(needs)(int64(along.x(largest))/2) > float64(value)+0.5 && isRight(value, largest) && !isRight(smaller, largest)
	}
	last, before := needs[len(needs)-1].value, needs[len(needs)-2].value
	if !isCap || disproves(c.value, last) || disproves(last, before) {
		return nil, err
	}
	return s.capFinding(c, along, needs, wrongFrom), err
}

// needsOf climbs on from the needs so far through ever larger cases, and stops once nothing less than the real value will do.
func (s *search) needsOf(ctx context.Context, c constant, along series, needs []need, cases ...*exercise.Case) (_ []need, err error) {
	var ladder []int64 // of the values left to try, in steps that widen with them
	for value := uint64(1); value < uint64(c.value); value += max(value/16, 1) {
		if len(needs) == 0 || int64(value) >= needs[len(needs)-1].value {
			ladder = append(ladder, int64(value))
		}
	}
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

// foretell gives the size from which the needs exceed a constant. It is 0 if they had stopped rising before the largest
// inputs, if a test has shown the constant to do well beyond that size, or if pram could not run such an input.
func (s *search) foretell(c constant, along series, needs []need) int64 {
	const fewestNeeds, widestGap = 3, 16
	if len(needs) < fewestNeeds {
		return 0
	}
	possible, needAt := int64(topology.MaxNodes), extend(needs)
	if along.variable == exercise.SizeParam {
		limits := machine.DefaultLimits()
		possible = s.LargestSize(s.Suite.cases, exercise.Room{Words: limits.Memory / 8, Labour: limits.Work, Procs: topology.MaxNodes})
	}
	wrongFrom := int64(sort.Search(int(possible)+1, func(x int) bool { return needAt(int64(x)) > float64(c.value)+0.5 }))
	last := needs[len(needs)-1]
	alike := slices.DeleteFunc(slices.Clone(s.cases), func(one *exercise.Case) bool { return one.Test != last.Test })
	largest := func(cases []*exercise.Case) int64 { return int64(along.x(slices.MaxFunc(cases, along.compare))) }
	if widestGap*last.x < largest(s.cases) || 2*wrongFrom < largest(alike) || wrongFrom > possible {
		return 0
	}
	return max(wrongFrom, largest(alike)+1)
}

func (s *search) capFinding(c constant, along series, needs []need, wrongFrom int64) *Finding {
	rows := table.Table{Left: table.Numbers}
	rows.Add(along.variable, "needs")
	for _, n := range needs {
		rows.Add(prose.Number(n.x), prose.Number(n.value))
	}
	message := fmt.Sprintf("the %s seems too small for large inputs", c)
	f := finding(fmt.Sprintf("%s, from about %s = %s on", message, along.variable, prose.Number(wrongFrom)),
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
	const slightMiss, clearlyLess, mostLogs = 0.05, 0.7, 4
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
			guess, value := curve(n.x), float64(n.value)
			miss = max(miss, (math.Abs(guess-value)-1)/min(guess, value)) // rounding explains 1
		}
		// Needs so few that they could be a multiple of log n are taken for one.
		if leastMiss > slightMiss && miss < clearlyLess*leastMiss && (best == nil || last.value > mostLogs*log2(last.x)) {
			best, leastMiss = curve, miss
		}
	}
	return best
}
