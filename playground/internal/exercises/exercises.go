// Package exercises shows a student an exercise, and grades their program as `pram grade` does.
package exercises

import (
	"encoding/json"
	"strconv"

	"pram"
	"pram/emulate/spmd"
	"pram/internal/grading/assignment"
	"pram/internal/grading/exercise"
	"pram/internal/grading/grade"
	"pram/internal/grading/submission"
	"pram/internal/values"
	"pram/lang/diag"
	"pram/playground/internal/worker"
)

// Methods are this package's.
func Methods() worker.Methods {
	d := new(desk)
	return worker.Methods{"exercise": worker.Decoded(d.describe), "grade": worker.Decoded(d.grade)}
}

// desk keeps the last assignment, and the last suite, whose answers take a while to work out.
type desk struct {
	source     source
	assignment *assignment.Assignment
	suite      *grade.Suite
}

func (d *desk) open(c worker.Call, s source) (*assignment.Assignment, error) {
	if d.assignment == nil || s != d.source {
		a, err := s.open(c)
		if err != nil {
			return nil, err
		}
		*d = desk{source: s, assignment: a}
	}
	return d.assignment, nil
}

type description struct {
	Title    string    `json:"title"`
	Problems []problem `json:"problems"`
}

type problem struct {
	Name         string   `json:"name"`
	Title        string   `json:"title"`
	Statement    string   `json:"statement"`
	Declarations string   `json:"declarations"`
	Rules        []string `json:"rules"`
	Starter      string   `json:"starter"`
	File         string   `json:"file"` // what to call the solution
	Handout      bool     `json:"handout"`
	// The controls, as they run one of the visible tests.
	Settings map[string]string `json:"settings"`
	Values   map[string]string `json:"values"`
}

func (d *desk) describe(c worker.Call, s source) (*description, error) {
	a, err := d.open(c, s)
	if err != nil {
		return nil, err
	}
	all := &description{Title: a.Title}
	for _, p := range a.Problems {
		one := problem{
			Name: p.Name, Title: p.Title, Statement: p.Statement, Declarations: p.Declarations(), Rules: p.Rules(),
			Starter: p.Declarations() + "\n", File: a.FileFor(p), Handout: p.IsHandout(),
		}
		if starter, err := p.File(exercise.StarterFile); err == nil {
			one.Starter = starter.Text
		}
		sample, err := p.Sample(c)
		if err != nil {
			return nil, err
		}
		one.Settings, one.Values = controls(sample)
		all.Problems = append(all.Problems, one)
	}
	return all, nil
}

// controls leaves data that is too long to edit to be drawn at random.
func controls(sample *exercise.Case) (settings, data map[string]string) {
	const longest = 4000
	settings, data = map[string]string{}, map[string]string{}
	if sample == nil {
		return settings, data
	}
	s := sample.Settings
	settings["model"], settings["machine"], settings["layout"] = s.Model, s.Machine, s.Layout
	if s.Procs > 0 {
		settings["procs"] = strconv.FormatInt(s.Procs, 10)
	}
	for _, name := range pram.PriceNames() {
		if s.Gave(name) && s.PriceText(name) != spmd.Cut.String() {
			settings[name] = s.PriceText(name)
		}
	}
	for name, value := range sample.Values {
		if text, err := json.Marshal(values.JSON(value)); err == nil && len(text) <= longest {
			data[name] = string(text)
		} else {
			data[exercise.SizeParam] = strconv.FormatInt(sample.Size, 10)
		}
	}
	return settings, data
}

type gradeRequest struct {
	Source        source
	Problem, Text string
}

type graded struct {
	Result  grade.Result `json:"result"` // as in the JSON report
	Percent string       `json:"percent"`
	Points  string       `json:"points"`
	Rows    []row        `json:"rows"`
	Lessons string       `json:"lessons"`
}

type row struct {
	Title   string       `json:"title"`
	Status  grade.Status `json:"status"`
	Points  string       `json:"points"`
	Message string       `json:"message"`
}

func (d *desk) grade(c worker.Call, r gradeRequest) (*graded, error) {
	a, err := d.open(c, r.Source)
	if err != nil {
		return nil, err
	}
	p := a.Problem(r.Problem)
	if p == nil {
		return nil, diag.Misuse("%s has no problem %q", a.Title, r.Problem)
	}
	if len(r.Text) > submission.MaxSize {
		return nil, diag.Errorf(diag.Limit, diag.Span{}, "a solution may have at most %d bytes", submission.MaxSize)
	}
	if d.suite == nil || d.suite.Exercise != p.Exercise {
		c.Emit("progress", "working out the tests")
		if d.suite, err = grade.Prepare(c, p.Exercise, grade.FirstSeed); err != nil {
			return nil, err
		}
	}
	c.Emit("progress", "running your program")
	result, err := d.suite.Grade(c, diag.NewFile(a.FileFor(p), r.Text))
	if err != nil {
		return nil, err
	}
	g := &graded{Result: result, Percent: grade.Percent(result.Score), Points: outOf(result.Points, " of ", result.MaxPoints), Lessons: result.Lessons()}
	for _, part := range result.Parts {
		g.Rows = append(g.Rows, row{part.Title(), part.Status, outOf(part.Points, "/", part.MaxPoints), part.Message})
	}
	return g, nil
}

func outOf(points float64, between string, most float64) string {
	return grade.Points(points) + between + grade.Points(most)
}
