package grade

import (
	"context"
	"slices"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// A trial is one program on its way through the tests.
type trial struct {
	*Suite
	resources Resources
	program   *ir.Program
	size      int64             // of the program
	effort    int64             // that is left for the present test, or for the search
	random    bool              // the program draws random numbers
	seeds     seeding           // with which it then runs on one input
	metrics   []exercise.Metric // what it measures: the ceilings' costs first
	breach    *Finding          // the first sign that it needs a stronger model
	tests     []outcome
	costs     costs                    // of the cases that it got right
	actions   map[*exercise.Case]int64 // of one run on each of those
	wrong     []*exercise.Case         // those that it got wrong

	hidden []*Finding // per ceiling: how a constant hides that it is outgrown
	needed costs      // the costs once the constants are no larger than they must be
	doubt  *Finding   // that it is right at every size, though it has lost no point
}

// An outcome is how a program did on one test.
type outcome struct {
	failure      *Finding // on the smallest case that failed
	held         bool     // that failure is the checker's
	varied       bool     // its right answers were not all the same
	wrongOutputs map[string]bool
}

func (s *Suite) newTrial(program *ir.Program) *trial {
	return &trial{Suite: s, resources: s.Resources, program: program, size: sizeOf(program), seeds: seedsForCosts,
		random: drawsRandomNumbers(program), metrics: s.metrics(),
		tests: make([]outcome, len(s.Tests)), costs: costs{}, actions: map[*exercise.Case]int64{}}
}

func (s *Suite) try(ctx context.Context, program *ir.Program) (*trial, error) {
	t := s.newTrial(program)
	return t, t.conduct(ctx)
}

func (t *trial) conduct(ctx context.Context) error {
	var unspent int64
	for _, k := range t.visibleFirst() {
		t.effort = effortFor(testsEffort/int64(len(t.Tests)), t.cases[k])
		if err := t.runTest(ctx, k); err != nil {
			return err
		}
		unspent += t.effort
	}
	t.effort = unspent
	return t.shrinkConstants(ctx)
}

func (s *Suite) metrics() (metrics []exercise.Metric) {
	for _, ceiling := range s.Ceilings {
		metrics = append(metrics, ceiling.On)
	}
	return metrics
}

// runTest goes on after a wrong answer, since the costs at other sizes still count. It stops at a
// limit, which each further case would take as long to reach.
func (t *trial) runTest(ctx context.Context, k int) error {
	test := &t.tests[k]
	test.wrongOutputs = map[string]bool{}
	var last []machine.Variable
	for _, c := range t.cases[k] {
		sample, a, err := t.sample(ctx, c, t.program, t.runCase)
		if err != nil {
			return err
		}
		if a.right() {
			answer := t.AnswerOf(a.run.Outputs)
			test.varied = test.varied || last != nil && !slices.EqualFunc(last, answer, sameCells)
			t.costs[c], t.actions[c], last = sample, a.actions, answer
			continue
		}
		if t.wrong = append(t.wrong, c); test.failure == nil {
			test.failure, test.held = new(t.explain(ctx, a).hiddenIf(c.Test.Hidden, a.inGeneral())), a.undecided()
		}
		for at, output := range c.Answer {
			if a.fault != nil || t.OutputWeights == nil || !t.RightOutputs(c, a.run.Outputs)[at] {
				test.wrongOutputs[output.Name] = true
			}
		}
		if a.checkerFault != nil || a.fault != nil && a.fault.Kind == diag.Limit {
			break
		}
	}
	return nil
}

// runCase keeps the model's credit apart from that for answers: once a program has broken the
// model, it goes on under a lenient one.
func (t *trial) runCase(ctx context.Context, a attempt) (attempt, error) {
	if t.breach != nil {
		return t.leniently(ctx, a)
	}
	strict, err := t.strictly(ctx, a)
	conflict := strict.fault != nil && strict.fault.Kind == diag.Conflict
	if err != nil || strict.right() || strict.checkerFault != nil || !conflict && t.Model.Writes != machine.Arbitrary {
		return strict, err
	}
	retry, err := t.leniently(ctx, a)
	if err == nil && (conflict || retry.right()) {
		f := t.explain(ctx, strict)
		if !conflict {
			f.Message = "the result depends on who wins a concurrent write: " + f.Message
		}
		f.Cause = "needs a stronger model than " + t.Model.String()
		t.breach = new(f.hiddenIf(a.Test.Hidden, "a hidden test "+f.Cause))
	}
	return retry, err
}

// rightCases lists the cases that the program got right, from the smallest up.
func (t *trial) rightCases() []*exercise.Case {
	cases := slices.DeleteFunc(slices.Concat(t.cases...), func(c *exercise.Case) bool { return t.costs[c] == nil })
	slices.SortStableFunc(cases, bySize)
	return cases
}
