// Package grade scores a program against an exercise: its answers, its model and its costs.
//
// A Suite is an exercise with its inputs and answers worked out. It first holds a program's text to the
// exercise's rules, and then runs it on every input, which is called a trial. The costs of the runs that
// were right are judged three ways: against each ceiling's formula, by how they grow along each series of
// inputs, and by how they would grow if the program's constants were no larger than they must be.
// A constant that must grow with the input is followed to the size at which it no longer suffices.
// Where the grader cannot be sure, it gives no verdict, and holds the points for a person to award.
//
// A score depends on the program, the exercise and the seed alone. Nothing here touches a file or a clock.
package grade

import (
	"context"
	"errors"
	"slices"
	"sync"

	"pram"
	"pram/internal/files"
	"pram/internal/grading/exercise"
	"pram/internal/grading/tomlfile"
	"pram/lang/diag"
	"pram/lang/ir"
)

// Suite is an exercise with its inputs and answers worked out, once for a whole class.
type Suite struct {
	*exercise.Exercise
	Resources Resources

	cases  [][]*exercise.Case // per test
	seed   uint64
	first  *Suite   // of FirstSeed, if that has other inputs: see trial.doubtAsAtFirst
	series []series // the visible tests' first
	large  struct {
		sync.Mutex
		made bool
		c    *exercise.Case
	}
	// What the reference does itself is held against nobody. The lists have an entry per ceiling.
	hidesGrowth, takesConstantTime []bool
	doubted                        bool
}

// FirstSeed draws the hidden inputs unless another is asked for.
const FirstSeed = 1

// Prepare works an exercise out, and fails unless its reference earns full marks.
func Prepare(ctx context.Context, e *exercise.Exercise, seed uint64) (*Suite, error) {
	s, reference, err := prepare(ctx, e, seed)
	if err != nil {
		return nil, err
	}
	if reference.Reason == "" {
		if seed != FirstSeed && slices.ContainsFunc(e.Tests, func(t exercise.Test) bool { return t.Hidden }) {
			s.first, _ = Prepare(ctx, e, FirstSeed) // an exercise that is faulty there has only this seed to go by
		}
		return s, ctx.Err()
	}
	at := ""
	for k, part := range reference.Parts[len(e.Tests)+1:] {
		if at == "" && part.Message == reference.Reason {
			at = tomlfile.Path("ceiling", k)
		}
	}
	return nil, e.Fault(at, "the reference solution does not earn full marks: %s", reference.Reason).
		Hint("`pram exercise verify %s` says more", e.Folder)
}

// prepare also returns the staff's view of the reference's result, which is zero for a handout.
func prepare(ctx context.Context, e *exercise.Exercise, seed uint64) (*Suite, Result, error) {
	cases, err := e.Cases(ctx, seed)
	if err != nil {
		return nil, Result{}, err
	}
	s := &Suite{Exercise: e, Resources: SharedBy(1), cases: cases, seed: seed,
		hidesGrowth: make([]bool, len(e.Ceilings)), takesConstantTime: make([]bool, len(e.Ceilings))}
	for _, k := range s.visibleFirst() {
		s.series = append(s.series, s.seriesOf(k)...)
	}
	if e.IsHandout() {
		return s, Result{}, nil
	}
	if err := admit(e, e.Reference); err != nil {
		return s, s.Refuse(err), nil
	}
	t, err := s.try(ctx, e.Reference)
	if err != nil {
		return nil, Result{}, err
	}
	for k := range e.Ceilings {
		s.hidesGrowth[k], s.takesConstantTime[k] = t.hidden[k] != nil, t.isConstantTime(k)
		t.hidden[k] = nil
	}
	s.doubted, t.doubt = t.doubt != nil || slices.Contains(s.hidesGrowth, true), nil
	return s, t.result().Revealed(), nil
}

// largeCase is made when a program first needs it. It is nil if the exercise has none.
func (s *Suite) largeCase(ctx context.Context) (*exercise.Case, error) {
	s.large.Lock()
	defer s.large.Unlock()
	if !s.large.made {
		s.large.c = s.LargeCase(ctx, s.cases, s.seed)
		s.large.made = ctx.Err() == nil
	}
	return s.large.c, ctx.Err()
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

// Handout is the students' copy of the exercise.
func (s *Suite) Handout() (files.Folder, error) { return s.Exercise.Handout(s.cases) }

// Grade scores one program. It fails only if the context ends: whatever else goes wrong is in the
// result, so that no submission can keep a class from being graded.
func (s *Suite) Grade(ctx context.Context, file *diag.File) (result Result, _ error) {
	err := pram.Guard(func() error {
		program, err := exercise.Compile(file)
		if err == nil {
			result, err = s.judge(ctx, program)
		} else if pram.IsProgramFault(err) {
			result, err = s.Refuse(err), nil
		}
		return err
	})
	if fault, ok := errors.AsType[*diag.Error](err); ok && ctx.Err() == nil {
		result, err = s.Hold("pram failed while grading this program", "pram failed while grading this program.\n"+rendered(fault)), nil
	}
	result.File = file.Name
	return result, err
}

func (s *Suite) judge(ctx context.Context, program *ir.Program) (Result, error) {
	if err := admit(s.Exercise, program); err != nil {
		return s.Refuse(err), nil
	}
	t, err := s.try(ctx, program)
	if err != nil {
		return Result{}, err
	}
	return t.result(), nil
}
