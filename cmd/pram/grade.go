package main

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"pram/internal/exercise"
	"pram/internal/grade"
	"pram/internal/report"
	"pram/internal/submission"
	"pram/internal/terminal"
	"pram/lang/diag"
)

type gradeCmd struct {
	Exercise    string   `arg:"" predictor:"file" help:"An exercise's folder, or the name of a shipped exercise."`
	Submissions []string `arg:"" predictor:"file" name:"submission" help:"Files, folders, or zips from Canvas or Moodle."`

	JSON    bool  `help:"Print one JSON object."`
	Details bool  `help:"Print each submission's whole report, not one line."`
	Staff   bool  `help:"Show the hidden tests' data in the output, the CSV and the JUnit file."`
	Seed    count `default:"1" placeholder:"S" help:"Draw other hidden inputs from the same secret."`

	Files gradeFiles `embed:"" group:"Files to write"`
}

func (*gradeCmd) Help() string {
	return `The exit status is 0 whenever grading worked, whatever the scores.

Examples:

	pram grade prefix_sums mine.pram
	pram grade hw1 submissions.zip --csv scores.csv --feedback feedback
	pram grade hw1 submissions.zip --gradebook exported.csv --filled import.csv`
}

func (c *gradeCmd) Run(ctx context.Context, s *streams) error {
	e, err := exercise.Load(c.Exercise)
	if err != nil {
		return err
	}
	class, err := submission.Collect(c.Submissions)
	if err != nil {
		return err
	}
	defer class.Close()
	all, err := c.choose(class.Submissions)
	if err != nil {
		return err
	}
	inputs := slices.Concat(e.Paths(), c.Submissions)
	for _, one := range class.Submissions {
		inputs = append(inputs, one.File)
	}
	if err := c.Files.prepare(e, inputs); err != nil {
		return err
	}
	results, err := c.grade(ctx, s, e, all)
	if err != nil {
		return err
	}
	shown := slices.Clone(results)
	for k := range shown {
		if c.Staff {
			shown[k] = shown[k].Revealed()
		}
	}
	if err := c.Files.write(s, e, results, shown); err != nil {
		return err
	}
	return c.print(s.out, e, shown)
}

// choose keeps every submission of a class, or the one program in a platform's folder.
func (c *gradeCmd) choose(found []submission.Submission) ([]submission.Submission, error) {
	single := c.Files.Gradescope != "" || c.Files.PrairieLearn != ""
	otherStudent := func(s submission.Submission) bool { return s.ID != "" && found[0].ID != "" && s.ID != found[0].ID }
	switch {
	case single && (len(c.Submissions) > 1 || slices.ContainsFunc(found, otherStudent)):
		return nil, diag.Errorf(diag.Input, diag.Span{}, "Gradescope and PrairieLearn take one student's results at a time").
			Hint("give one file or one student's folder; for a class use --csv, --junit or --gradebook")
	case single:
		return []submission.Submission{submission.Only(found, exercise.SolutionFile)}, nil
	case len(found) == 0:
		return nil, diag.Errorf(diag.Input, diag.Span{}, "there is no .pram file in %s", strings.Join(c.Submissions, " or "))
	}
	return found, nil
}

func (c *gradeCmd) grade(ctx context.Context, s *streams, e *exercise.Exercise, all []submission.Submission) ([]grade.Result, error) {
	suite, err := grade.Prepare(ctx, e, uint64(c.Seed))
	if err != nil {
		return nil, err
	}
	debug.SetGCPercent(300) // runs make much garbage and keep little; the heap's limit still holds
	status := terminal.NewProgress(s.err)
	defer status.Clear()
	return suite.Class(ctx, all, func(done int) { status.Update("graded %d of %d", done, len(all)) })
}

func (c *gradeCmd) print(w io.Writer, e *exercise.Exercise, results []grade.Result) error {
	if c.JSON {
		return report.Encode(w, map[string]any{"format": report.Format, "exercise": e.Name, "seed": c.Seed, "submissions": results})
	}
	if len(results) > 1 && !c.Details {
		return grade.WriteTable(w, results)
	}
	var reports []string
	for _, result := range results {
		reports = append(reports, result.Report())
	}
	_, err := fmt.Fprint(w, strings.Join(reports, "\n"))
	return err
}
