package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pram/internal/exercise"
	"pram/internal/files"
	"pram/internal/grade"
	"pram/internal/gradebook"
	"pram/internal/platform"
	"pram/lang/diag"
)

// gradeFiles are the files that `pram grade` writes besides its output.
type gradeFiles struct {
	CSV          string `placeholder:"FILE" predictor:"file" help:"A row of points per submission."`
	JUnit        string `name:"junit" placeholder:"FILE" predictor:"file" help:"JUnit XML, for any CI."`
	Feedback     string `placeholder:"FOLDER" predictor:"file" help:"A report for each student."`
	Gradescope   string `placeholder:"FILE" predictor:"file" help:"Gradescope's results.json, for one student."`
	PrairieLearn string `name:"prairielearn" placeholder:"FILE" predictor:"file" help:"PrairieLearn's results.json, for one student."`
	Gradebook    string `and:"gradebook" placeholder:"FILE" predictor:"file" help:"A gradebook exported from Canvas, or Moodle's grading worksheet."`
	Filled       string `and:"gradebook" placeholder:"FILE" predictor:"file" help:"The gradebook with the grades filled in."`
	Column       string `placeholder:"NAME" help:"The assignment in Canvas, if it is not named as the exercise's title."`

	inputs []string
	book   *gradebook.Book
}

// prepare finds what would keep a file from being written, before any time goes into grading.
func (f *gradeFiles) prepare(e *exercise.Exercise, inputs []string) (err error) {
	f.inputs = slices.Concat(inputs, []string{f.Gradebook})
	taken := map[string]bool{}
	for _, path := range []string{f.CSV, f.JUnit, f.Gradescope, f.PrairieLearn, f.Filled} {
		if path == "" {
			continue
		}
		if taken[filepath.Clean(path)] {
			return diag.Errorf(diag.Input, diag.Span{}, "two of the files to write are %s", path)
		}
		taken[filepath.Clean(path)] = true
		if path == f.PrairieLearn {
			_ = os.MkdirAll(filepath.Dir(path), 0o777) // PrairieLearn leaves that to the grader; CheckOutput reports a failure
		}
		if err := files.CheckOutput(path, f.inputs); err != nil {
			return err
		}
	}
	if f.Gradebook != "" {
		f.book, err = gradebook.Read(f.Gradebook, gradebook.Assignment{Column: f.Column, Title: e.Title})
	}
	return err
}

// write gives `results` to the files that students may see, and `shown` to the staff's.
func (f *gradeFiles) write(s *streams, e *exercise.Exercise, results, shown []grade.Result) error {
	if err := f.fillGradebook(s, results); err != nil {
		return err
	}
	for _, file := range []struct {
		path string
		fill func(io.Writer) error
	}{
		{f.CSV, func(w io.Writer) error { return platform.WriteCSV(w, shown) }},
		{f.JUnit, func(w io.Writer) error { return platform.WriteJUnit(w, e.Title, shown) }},
		{f.Gradescope, func(w io.Writer) error { return platform.WriteGradescope(w, results[0]) }},
		{f.PrairieLearn, func(w io.Writer) error { return platform.WritePrairieLearn(w, results[0]) }},
		{f.Filled, f.book.Write},
	} {
		if file.path == "" {
			continue
		}
		if err := files.Write(file.path, f.inputs, file.fill); err != nil {
			return err
		}
	}
	if f.Feedback == "" {
		return nil
	}
	return platform.WriteFeedback(f.Feedback, f.inputs, results)
}

func (f *gradeFiles) fillGradebook(s *streams, results []grade.Result) error {
	if f.book == nil {
		return nil
	}
	var marks []gradebook.Mark
	for _, r := range results {
		marks = append(marks, gradebook.Mark{File: r.File, Author: r.Author, Score: r.Score, Feedback: r.StudentReport()})
	}
	filled, err := f.book.Fill(marks)
	if err != nil {
		return err
	}
	for _, skipped := range filled.Skipped {
		fmt.Fprintln(s.err, "not entered:", diag.Sanitize(skipped))
	}
	fmt.Fprintf(s.err, "gradebook: %d entered, %d left as before\n", filled.Entered, filled.Without)
	return nil
}
