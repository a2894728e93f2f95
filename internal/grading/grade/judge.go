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
	program *ir.Program
	breach  *Finding     // the first sign that it needs a stronger model
	wrong   []*Finding   // per test: its smallest failing case, or nil
	costs   [][]measured // per test: its cases up to the first that failed
}

// measured is a right run's count for each ceiling.
type measured struct {
	*exercise.Case
	counts []float64
}

func (s *Suite) judge(ctx context.Context, program *ir.Program) (Result, error) {
	if err := admit(s.Exercise, program); err != nil {
		return s.refuse(err), nil
	}
	t, err := s.try(ctx, program)
	if err != nil {
		return Result{}, err
	}
	return t.result(), nil
}

func (s *Suite) try(ctx context.Context, program *ir.Program) (*trial, error) {
	t := &trial{Suite: s, program: program, wrong: make([]*Finding, len(s.Tests)), costs: make([][]measured, len(s.Tests))}
	for _, k := range s.visibleFirst() {
		if err := t.runTest(ctx, k); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// visibleFirst orders the tests so that feedback comes from a visible one whenever it can.
func (s *Suite) visibleFirst() (order []int) {
	for _, hidden := range []bool{false, true} {
		for k, test := range s.Tests {
			if test.Hidden == hidden {
				order = append(order, k)
			}
		}
	}
	return order
}

func (t *trial) runTest(ctx context.Context, k int) error {
	hidden := t.Tests[k].Hidden
	for _, c := range t.cases[k] {
		a, err := t.runCase(ctx, c, hidden)
		if err != nil {
			return err
		}
		if !a.right() {
			t.wrong[k] = new(t.explain(ctx, a).veiled(hidden, a.inGeneral()))
			return nil
		}
		m := measured{Case: c}
		for _, ceiling := range t.Ceilings {
			m.counts = append(m.counts, ceiling.On.Of(a.run))
		}
		t.costs[k] = append(t.costs[k], m)
	}
	return nil
}

// runCase keeps the model's credit apart from that for answers: once a program has broken the
// model, it goes on under a lenient one.
func (t *trial) runCase(ctx context.Context, c *exercise.Case, hidden bool) (attempt, error) {
	relaxed := c.Job(t.program)
	relaxed.Settings.Model = lenient(t.Model).String()
	if t.breach != nil {
		return t.attempt(ctx, c, relaxed)
	}
	a, err := t.strict(ctx, c, c.Job(t.program))
	conflict := a.fault != nil && a.fault.Kind == diag.Conflict
	if err != nil || a.right() || !conflict && t.Model.Writes != machine.Arbitrary {
		return a, err
	}
	retry, err := t.attempt(ctx, c, relaxed)
	if err == nil && (conflict || retry.right()) {
		f := t.explain(ctx, a)
		if !conflict {
			f.Message = "the result depends on who wins a concurrent write: " + f.Message
		}
		t.breach = new(f.veiled(hidden, "a hidden test needs a stronger model than "+t.Model.String()))
	}
	return retry, err
}

// blankParts lists the exercise's credit, all skipped: the tests, the model, then the ceilings.
func (s *Suite) blankParts() (parts []Part) {
	for _, test := range s.Tests {
		parts = append(parts, Part{Kind: Test, Name: diag.Sanitize(test.Name), Hidden: test.Hidden, Status: Skipped, MaxPoints: test.Worth()})
	}
	parts = append(parts, Part{Kind: Model, Name: string(Model), Status: Skipped, MaxPoints: s.ModelPoints})
	for _, ceiling := range s.Ceilings {
		parts = append(parts, Part{Kind: Ceiling, Name: string(ceiling.On), Status: Skipped, MaxPoints: ceiling.Worth()})
	}
	return parts
}

func (s *Suite) refuse(err error) Result {
	result := Result{Refusal: new(aboutText(err)), Parts: s.blankParts()}
	result.total()
	return result
}

// result gives the model and the ceilings their points in proportion to the right answers,
// since a program that does nothing is both exclusive and fast.
func (t *trial) result() Result {
	parts := t.blankParts()
	var earned, most float64
	for k, test := range t.Tests {
		parts[k].settle(t.wrong[k], 1)
		earned, most = earned+parts[k].Points, most+test.Worth()
	}
	share, rest := earned/most, parts[len(t.Tests):]
	rest[0].Message = t.Model.String()
	rest[0].settle(t.modelFinding(), share)
	for k := range t.Ceilings {
		t.settleCeiling(&rest[1+k], k, share)
	}
	result := Result{Parts: parts}
	result.total()
	return result
}

func (p *Part) settle(failure *Finding, share float64) {
	if failure != nil {
		p.Status, p.Finding = Failed, *failure
		return
	}
	if share == 0 {
		p.Message = "not judged until a test passes"
		return
	}
	p.Status, p.Points = Passed, p.MaxPoints*share
	if share < 1 {
		p.Message += ", scaled by the share of tests passed"
	}
}

func (t *trial) modelFinding() *Finding {
	if t.breach == nil && t.ForbidDataInRanges {
		if breach := dataInRange(t.program); breach != nil {
			return new(aboutText(breach))
		}
	}
	return t.breach
}

func (t *trial) settleCeiling(part *Part, ceiling int, share float64) {
	failure := t.ceilingFinding(ceiling)
	measurable := slices.ContainsFunc(t.costs, func(runs []measured) bool { return len(runs) > 0 })
	for k, test := range t.Tests {
		measurable = measurable && (!test.Growth || t.wrong[k] == nil)
	}
	if failure == nil && !measurable {
		part.Message = "not judged until the growth tests pass"
		return
	}
	part.Message = "within " + diag.Sanitize(t.Ceilings[ceiling].AtMost)
	part.settle(failure, share)
}
