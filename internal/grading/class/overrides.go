package class

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"pram/internal/grading/assignment"
	"pram/internal/grading/grade"
	"pram/internal/grading/submission"
	"pram/internal/grading/tomlfile"
	"pram/lang/diag"
)

// OverridesFile is where, in the folder of an exercise or an assignment, an instructor's own decisions are kept.
const OverridesFile = "overrides.toml"

// An override is the instructor's word on one student, for the whole assignment or for one problem.
type override struct {
	Student  any      `toml:"student"` // an id may be written without quotes
	Problem  string   `toml:"problem"`
	Points   *float64 `toml:"points"` // in place of the grader's
	Adjust   float64  `toml:"adjust"` // added to them
	Comment  string   `toml:"comment"`
	DaysLate *int     `toml:"days_late"`

	problem *assignment.Problem
}

// Override reads the instructor's decisions. Call it before Grade.
func (c *Class) Override(file *diag.File) error {
	source, err := tomlfile.Parse(file)
	if err != nil {
		return err
	}
	var all struct {
		Overrides []override `toml:"override"`
	}
	if err := source.Decode(&all); err != nil {
		return err
	}
	for k, o := range all.Overrides {
		o.problem = c.Problem(o.Problem)
		if key, problem := c.problemWith(o); problem != "" {
			return source.Fault(tomlfile.Path("override", k, key), "%s", problem)
		}
		if err := c.assign(o); err != nil {
			return source.Place(err, tomlfile.Path("override", k, "student"))
		}
	}
	return nil
}

func (c *Class) problemWith(o override) (key, problem string) {
	most := c.MaxPoints()
	if o.problem != nil {
		most = o.problem.Weight
	}
	switch {
	case o.Student == nil:
		return "", "an override needs a `student`: an id, a login, a name or a file's name"
	case o.Problem != "" && o.problem == nil:
		return "problem", fmt.Sprintf("there is no problem %q", o.Problem)
	case o.Points != nil && !(*o.Points >= 0 && *o.Points <= most):
		return "points", fmt.Sprintf("the points here are from 0 to %s; give a bonus with `adjust`", grade.Points(most))
	case !(math.Abs(o.Adjust) <= most):
		return "adjust", fmt.Sprintf("an adjustment here is at most %s points, either way", grade.Points(most))
	case o.DaysLate != nil && (*o.DaysLate < 0 || o.problem != nil):
		return "days_late", "`days_late` is 0 or more, and holds for all problems"
	}
	return "", ""
}

// assign gives an override to its student, or to all members of its group. Points may also go to a
// student of the gradebook who handed nothing in.
func (c *Class) assign(o override) error {
	name := fmt.Sprint(o.Student)
	var students []*Student
	for _, s := range c.Students {
		if c.goesBy(s, name) {
			students = append(students, s)
		}
	}
	if students == nil {
		absent, err := c.absentStudent(name, o.Points != nil)
		if absent == nil {
			return err
		}
		students, c.Students = []*Student{absent}, append(c.Students, absent)
	}
	for _, s := range students {
		if !slices.Equal(s.Files, students[0].Files) {
			return diag.Misuse("%q fits both %s and %s", name, students[0], s).Hint("use the student's id")
		}
		if s.overrides = append(s.overrides, o); o.DaysLate != nil {
			s.DaysLate, s.Late, s.lateDoubt = *o.DaysLate, *o.DaysLate > 0, ""
		}
	}
	return nil
}

// goesBy believes a file's name only if there is no gradebook, or if that confirms it.
func (c *Class) goesBy(s *Student, name string) bool {
	if s.Doubt != "" {
		return false
	}
	names := []string{s.ID, s.Student, s.label, filepath.Base(s.label)}
	for _, file := range s.Files {
		if names = append(names, file.Student, file.Path); s.Row == nil && file.Platform == "" {
			names = append(names, file.Stem(), filepath.Base(filepath.Dir(file.Path)))
		}
	}
	return name != "" && slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, name) }) ||
		s.Row != nil && slices.Contains(c.Book.Called(name), s.Row)
}

// absentStudent is nil if the override has nothing to do. Only a gradebook can show that its name is wrong.
func (c *Class) absentStudent(name string, hasPoints bool) (*Student, error) {
	if c.Book == nil {
		c.Note("override not used: no submission goes by %q", name)
		return nil, nil
	}
	rows := slices.Clone(c.Book.Called(name))
	for _, row := range c.Book.Rows {
		if row.ID == name && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	switch {
	case len(rows) != 1:
		return nil, diag.Misuse("%q fits %d rows of the gradebook", name, len(rows)).Hint("use the student's id")
	case !hasPoints:
		c.Note("override not used: %s handed nothing in, and it gives no points", rows[0])
		return nil, nil
	}
	return &Student{Author: submission.Author{Student: rows[0].Name, ID: rows[0].ID}, Row: rows[0]}, nil
}

func setsTheTotal(o override) bool { return o.problem == nil && o.Points != nil }

func (o override) apply(points *float64, remarks *[]string) {
	if o.Points != nil {
		*points = *o.Points
		*remarks = append(*remarks, byTheStaff+" to "+grade.Points(*o.Points))
	}
	if o.Adjust != 0 {
		*points = max(*points+o.Adjust, 0)
		*remarks = append(*remarks, fmt.Sprintf("the staff changed the points by %+g", o.Adjust))
	}
	if comment := strings.TrimSpace(o.Comment); comment != "" {
		*remarks = append(*remarks, "from the staff: "+comment)
	}
}
