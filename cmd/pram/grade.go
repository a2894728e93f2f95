package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"pram/internal/grading/exercise"
	"pram/internal/grading/grade"
	"pram/internal/grading/platform"
	"pram/internal/grading/submission"
	"pram/internal/present/terminal"
	"pram/internal/report"
)

type gradeCmd struct {
	Exercise    string   `arg:"" predictor:"file" help:"An exercise's folder, or the name of a shipped exercise."`
	Submissions []string `arg:"" predictor:"file" name:"submission" help:"Files, folders, or zips from Canvas or Moodle."`

	JSON    bool  `help:"Write the report, or the error, as one JSON object."`
	Details bool  `help:"Print each submission's whole report, not one line."`
	Staff   bool  `help:"Show the hidden tests' data in the output, the CSV and the JUnit file."`
	Seed    count `default:"1" placeholder:"S" help:"Draw other hidden inputs from the same secret. Default: 1."`

	Files gradeFiles `embed:"" group:"Files to write"`
}

// gradeFiles are the fields of platform.Targets.
type gradeFiles struct {
	CSV          string `placeholder:"FILE" predictor:"file" help:"A row of points per submission."`
	JUnit        string `name:"junit" placeholder:"FILE" predictor:"file" help:"JUnit XML, for any CI."`
	Feedback     string `placeholder:"FOLDER" predictor:"file" help:"A report for each student."`
	Gradescope   string `placeholder:"FILE" predictor:"file" help:"Gradescope's results.json, for one student."`
	PrairieLearn string `name:"prairielearn" placeholder:"FILE" predictor:"file" help:"PrairieLearn's results.json, for one student."`
	Gradebook    string `and:"gradebook" placeholder:"FILE" predictor:"file" help:"A gradebook exported from Canvas, or Moodle's grading worksheet."`
	Filled       string `and:"gradebook" placeholder:"FILE" predictor:"file" help:"The gradebook with the grades filled in."`
	Column       string `placeholder:"NAME" help:"The assignment in Canvas, if it is not named as the exercise's title."`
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
	targets := platform.Targets(c.Files)
	all, err := class.Choose(targets.OneStudent(), exercise.SolutionFile)
	if err != nil {
		return err
	}
	export, err := platform.NewExport(targets, e.Title, append(e.Paths(), class.Paths()...))
	if err != nil {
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
	if err := export.Write(s.err, results, shown); err != nil {
		return err
	}
	return c.print(s.out, e, shown)
}

func (c *gradeCmd) grade(ctx context.Context, s *streams, e *exercise.Exercise, all []submission.Submission) ([]grade.Result, error) {
	suite, err := grade.Prepare(ctx, e, uint64(c.Seed))
	if err != nil {
		return nil, err
	}
	collectLessOften()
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
