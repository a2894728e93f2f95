package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pram/internal/files"
	"pram/internal/grading/assignment"
	"pram/internal/grading/class"
	"pram/internal/grading/grade"
	"pram/internal/grading/gradebook"
	"pram/internal/grading/platform"
	"pram/internal/grading/submission"
	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/lang/diag"
)

type gradeCmd struct {
	exerciseArg
	Submissions []string `arg:"" predictor:"file" name:"submission" help:"Files, folders, or zips from Canvas or Moodle."`

	JSON      bool   `help:"Write the report, or the error, as one JSON object."`
	Details   bool   `help:"Print each submission's whole report, not one line."`
	Staff     bool   `help:"Show the hidden tests' data in the output, the CSV and the JUnit file."`
	Seed      count  `default:"1" placeholder:"S" help:"Draw other hidden inputs from the same secret. Default: 1."`
	Overrides string `placeholder:"FILE" predictor:"file" help:"Your own points and comments. Default: overrides.toml in the exercise's folder."`

	Gradebook string            `and:"gradebook" placeholder:"FILE" predictor:"file" help:"A gradebook exported from Canvas, or Moodle's grading worksheet."`
	Column    string            `placeholder:"NAME" help:"Its column for the grade, if that is not named as the exercise's title."`
	Columns   map[string]string `placeholder:"PART=HEADING;..." help:"The headings of a worksheet in another language: id, name, status, group, grade, maximum, changeable and comments. Give its word for yes as yes=WORD."`
	Groups    string            `placeholder:"FILE" predictor:"file" help:"The roster of a Canvas group set, so that every member gets the grade."`

	Files gradeFiles `embed:"" group:"Files to write"`
}

// gradeFiles are the fields of platform.Targets.
type gradeFiles struct {
	CSV          string `placeholder:"FILE" predictor:"file" help:"A row of points per submission."`
	JUnit        string `name:"junit" placeholder:"FILE" predictor:"file" help:"JUnit XML, for any CI."`
	HTML         string `placeholder:"FILE" predictor:"file" help:"One page for the staff, with hidden data."`
	Feedback     string `placeholder:"FOLDER" predictor:"file" help:"A report for each student."`
	Overwrite    bool   `help:"Replace those reports even if someone has edited them."`
	Gradescope   string `placeholder:"FILE" predictor:"file" help:"Gradescope's results.json, for one student."`
	PrairieLearn string `name:"prairielearn" placeholder:"FILE" predictor:"file" help:"PrairieLearn's results.json, for one student."`
	Filled       string `and:"gradebook" placeholder:"FILE" predictor:"file" help:"The gradebook with the grades filled in."`
}

func (*gradeCmd) Help() string {
	return `The exit status is 0 whenever grading worked, whatever the scores.

Examples:

	pram grade prefix_sums mine.pram
	pram grade hw1 submissions.zip --html class.html --feedback feedback
	pram grade hw1 submissions.zip --gradebook exported.csv --filled import.csv`
}

func (c *gradeCmd) Run(ctx context.Context, s *streams) error {
	students, err := c.gather()
	if err != nil {
		return err
	}
	export, err := platform.NewExport(platform.Targets(c.Files), students, append(c.Submissions, c.Gradebook, c.Groups, c.Overrides))
	if err != nil {
		return err
	}
	collectLessOften()
	status := terminal.NewProgress(s.err)
	failure := students.Grade(ctx, uint64(c.Seed), func(done, all int) { status.Update("graded %d of %d", done, all) })
	if status.Clear(); len(students.Grades) == 0 {
		if errors.Is(failure, context.Canceled) { // and no place in the exercise is to blame
			return &diag.Error{Kind: diag.Limit, Message: "grading was interrupted before any student was finished", Cause: context.Canceled}
		}
		return failure
	}
	if students.Book != nil && failure == nil {
		failure = students.Enter()
	}
	if failure != nil {
		export.Filled = ""
	}
	shown := slices.Clone(students.Grades)
	for k := range shown {
		if c.Staff {
			shown[k] = shown[k].Revealed()
		}
	}
	err = export.Write(shown)
	for _, note := range students.Notes {
		fmt.Fprintln(s.err, grade.OneLine(note))
	}
	if err != nil {
		return err
	}
	return cmp.Or(c.print(s.out, students, shown), c.fail(s.err, failure))
}

// gather reads all that grading needs, and sorts it by student.
func (c *gradeCmd) gather() (*class.Class, error) {
	a, err := assignment.Load(c.Exercise)
	if err != nil {
		return nil, err
	}
	oneStudent := platform.Targets(c.Files).OneStudent()
	if oneStudent && (len(c.Submissions) > 1 || c.Gradebook != "") {
		return nil, diag.Misuse("Gradescope and PrairieLearn take one student's results at a time").
			Hint("give one file or one student's folder; for a class use --csv, --junit or --gradebook")
	}
	found, err := submission.Collect(c.Submissions)
	if err != nil {
		return nil, err
	}
	book, err := c.book(a.Title)
	if err != nil {
		return nil, err
	}
	students, err := class.New(a, found, book, oneStudent)
	if err == nil && c.Files.Gradescope != "" && a.Penalty(1) > 0 {
		students.Students[0].DaysLate, err = platform.DaysLateInGradescope(c.Submissions[0])
	}
	if err != nil {
		return nil, err
	}
	return students, c.override(students)
}

// book is nil if there is none.
func (c *gradeCmd) book(title string) (*gradebook.Book, error) {
	switch {
	case c.Gradebook == "" && c.Groups != "":
		return nil, diag.Misuse("--groups needs --gradebook")
	case c.Gradebook == "":
		return nil, nil
	}
	book, err := gradebook.Read(c.Gradebook, gradebook.Columns{Title: title, Assignment: c.Column, Moodle: c.Columns})
	if err == nil && c.Groups != "" {
		err = book.ReadGroups(c.Groups)
	}
	return book, err
}

func (c *gradeCmd) override(students *class.Class) error {
	const maxSize = 1 << 20
	path := cmp.Or(c.Overrides, filepath.Join(students.Folder, class.OverridesFile))
	text, err := files.ReadText(path, maxSize)
	if errors.Is(err, os.ErrNotExist) && c.Overrides == "" {
		return nil
	}
	if err != nil {
		return err
	}
	c.Overrides = path
	return students.Override(diag.NewFile(path, text))
}

func (c *gradeCmd) print(w io.Writer, students *class.Class, grades []class.Grade) error {
	if c.JSON {
		object := map[string]any{"format": report.Format, "exercise": students.Name, "seed": c.Seed, "submissions": grades}
		if students.Partial() {
			object["partial"] = true
		}
		return report.Encode(w, object)
	}
	var reports []string
	if len(students.Students) > 1 && !c.Details {
		reports = []string{students.Table(grades)}
	} else {
		for _, g := range grades {
			reports = append(reports, g.Report())
		}
	}
	_, err := fmt.Fprint(w, strings.Join(reports, "\n"))
	return err
}

// fail reports what kept the gradebook from being filled in. The grades are on standard output already.
func (c *gradeCmd) fail(w io.Writer, failure error) error {
	switch {
	case failure == nil:
		return nil
	case !errors.Is(failure, context.Canceled):
		report.Error(w, terminal.StyleFor(w), failure)
	case c.Gradebook != "":
		fmt.Fprintln(w, "interrupted: these results are partial, so the gradebook was not filled in")
	default:
		fmt.Fprintln(w, "interrupted: these results are partial")
	}
	return exitStatus(statusOf(failure))
}
