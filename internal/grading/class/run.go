package class

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"pram/internal/grading/assignment"
	"pram/internal/grading/grade"
	"pram/internal/grading/submission"
)

// A task is one program to grade. The members of a group share theirs.
type task struct {
	file    *submission.File
	problem *assignment.Problem
}

// An attempt is a task's outcome.
type attempt struct {
	task
	result grade.Result
	done   bool
}

// Grade sets the grades, and calls progress as programs are done. If the context ends, it
// returns that error, and the grades are those of the students who were finished.
func (c *Class) Grade(ctx context.Context, seed uint64, progress func(done, all int)) error {
	c.noteUnknownLateness()
	queue, attempts := c.plan()
	workers := max(min(runtime.GOMAXPROCS(0), len(queue)), 1)
	suites, resources := map[*assignment.Problem]*grade.Suite{}, grade.SharedBy(workers)
	for _, p := range c.Problems {
		suite, err := grade.Prepare(ctx, p.Exercise, seed)
		if err != nil {
			return err
		}
		suite.Resources, suites[p] = resources, suite
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	var done atomic.Int64
	for _, a := range queue {
		group.Go(func() (err error) {
			if err = running.Err(); err == nil {
				a.result, err = suites[a.problem].Grade(running, a.file.Source())
			}
			if a.result.File, a.done = a.file.Path, err == nil; a.done {
				progress(int(done.Add(1)), len(queue))
			}
			return err
		})
	}
	err := group.Wait()
	for _, s := range c.Students {
		if !slices.ContainsFunc(attempts[s], func(a *attempt) bool { return !a.done }) {
			c.Grades = append(c.Grades, c.gradeOf(s, attempts[s], suites))
		}
	}
	return err
}

// Partial reports whether grading stopped before every student had a grade.
func (c *Class) Partial() bool { return len(c.Grades) < len(c.Students) }

// plan lists the programs to grade, student by student, so that an interrupt leaves whole grades.
func (c *Class) plan() (queue []*attempt, byStudent map[*Student][]*attempt) {
	byStudent, planned := map[*Student][]*attempt{}, map[task]*attempt{}
	for _, s := range c.Students {
		for _, p := range c.Problems {
			for _, program := range c.Attempts(p, s.programs) {
				t := task{program.File, p}
				if planned[t] == nil {
					planned[t] = &attempt{task: t}
					queue = append(queue, planned[t])
				}
				byStudent[s] = append(byStudent[s], planned[t])
			}
		}
	}
	return queue, byStudent
}
