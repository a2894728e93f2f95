// Package grade scores programs against an exercise: their answers, their model and their costs.
package grade

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"pram/internal/driver"
	"pram/internal/files"
	"pram/internal/grading/exercise"
	"pram/internal/grading/submission"
	"pram/internal/growth"
	"pram/lang/diag"
)

// Suite is an exercise with its inputs and answers worked out, once for a whole class.
type Suite struct {
	*exercise.Exercise
	cases   [][]*exercise.Case // per test
	allowed [][]*growth.Class  // per test and ceiling: the growth to judge by, or nil

	cores  int                 // for each run; 0 is all
	share  int64               // the memory that each run gets at first
	memory *semaphore.Weighted // in bytes
}

// Prepare works an exercise out, and fails unless its reference earns full marks.
func Prepare(ctx context.Context, e *exercise.Exercise, seed uint64) (*Suite, error) {
	s, err := prepare(ctx, e, seed)
	if err != nil || e.Reference == nil {
		return s, err
	}
	result, err := s.judge(ctx, e.Reference)
	if err != nil {
		return nil, err
	}
	if result = result.Revealed(); result.Reason != "" {
		fault := diag.Misuse("the reference solution does not earn full marks: %s", result.Reason)
		return nil, exercise.Blame(fault.Hint("`pram exercise verify %s` says more", e.Folder))
	}
	return s, nil
}

func prepare(ctx context.Context, e *exercise.Exercise, seed uint64) (*Suite, error) {
	cases, err := e.Cases(ctx, seed)
	if err != nil {
		return nil, err
	}
	s := &Suite{Exercise: e, cases: cases, share: memoryLimit, memory: semaphore.NewWeighted(sharedMemory)}
	for k := range e.Tests {
		s.allowed = append(s.allowed, s.allowedGrowth(k))
	}
	return s, s.tryChecker(ctx)
}

// tryChecker gives the checker the reference's answers, which grading accepts without asking it.
func (s *Suite) tryChecker(ctx context.Context) error {
	if s.Checker == nil {
		return nil
	}
	for k, test := range s.Tests {
		for _, c := range s.cases[k] {
			if mistake, err := s.Check(ctx, c, c.Answer); err != nil {
				return err
			} else if mistake != "" {
				return exercise.Blame(diag.Misuse("the checker rejects the reference's answer in test %q, at n = %d: %s", test.Name, c.Size, mistake))
			}
		}
	}
	return nil
}

// Handout is the students' copy of the exercise.
func (s *Suite) Handout() (files.Folder, error) { return s.Exercise.Handout(s.cases) }

// Class grades submissions on all cores, and calls progress with the number done. The results
// are in the submissions' order. An error is never a student's fault.
func (s *Suite) Class(ctx context.Context, all []submission.Submission, progress func(done int)) ([]Result, error) {
	workers := max(min(runtime.GOMAXPROCS(0), len(all)), 1)
	s.cores, s.share = runtime.GOMAXPROCS(0)/workers, min(memoryLimit, sharedMemory/int64(workers))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	results := make([]Result, len(all))
	var done atomic.Int64
	for k, one := range all {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			err := driver.Guard(func() (err error) {
				results[k], err = s.grade(ctx, one)
				return err
			})
			if fault, ok := errors.AsType[*diag.Error](err); ok {
				fault.Note("this was while grading %s; no scores were given", one.File)
			}
			progress(int(done.Add(1)))
			return err
		})
	}
	return results, group.Wait()
}

func (s *Suite) grade(ctx context.Context, one submission.Submission) (result Result, err error) {
	defer func() { result.File, result.Author = one.File, one.Author }()
	file, err := one.Read()
	if err != nil {
		return s.refuse(err), nil
	}
	program, err := exercise.Compile(file)
	if driver.IsProgramFault(err) {
		return s.refuse(err), nil
	}
	if err != nil {
		return Result{}, err
	}
	return s.judge(ctx, program)
}
