package class

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pram/internal/grading/assignment"
	"pram/internal/grading/grade"
	"pram/internal/grading/submission"
	"pram/internal/present/prose"
	"pram/lang/diag"
)

// Grade is what a student earned. Its Result is that of the whole assignment, with the parts of all
// problems scaled to their weights.
type Grade struct {
	grade.Result
	Student *Student
	Marks   []Mark   // one per problem
	Remarks []string // the instructor's, on the whole

	title string // of the assignment, if it is more than an exercise
}

// Mark is what a student earned on one problem.
type Mark struct {
	*assignment.Problem
	Program *submission.File // nil if there is none
	Result  grade.Result     // as the exercise scores it
	Points  float64          // of the problem's weight, after lateness and overrides
	Held    string
	Remarks []string // on attempts, lateness and overrides

	decided bool // the staff have set the points
}

func (c *Class) gradeOf(s *Student, attempts []*attempt, suites map[*assignment.Problem]*grade.Suite) Grade {
	g := Grade{Student: s}
	if !c.Single {
		g.title = c.Title
	}
	for _, p := range c.Problems {
		m := Mark{Problem: p}
		if own := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return a.problem != p }); len(own) > 0 {
			c.choose(&m, s, own)
			tried := slices.ContainsFunc(c.Attempts(p, s.programs), func(one *assignment.Program) bool { return one.Tries(p) })
			if others := s.unaccounted(p, attempts); !tried && others != nil {
				m.Held = fmt.Sprintf("%s does not try the problem, and the work may be in %s", m.Program.Name, Some(others))
			}
		} else {
			m.Result = c.withoutProgram(suites[p], p, s, attempts)
			m.Held = m.Result.Held
		}
		for _, o := range s.overrides {
			if o.problem == p {
				o.apply(&m.Points, &m.Remarks)
			}
			if o.Points != nil && cmp.Or(o.problem, p) == p { // that is the review which a hold asks for
				m.Held, m.decided = "", true
			}
		}
		g.Marks = append(g.Marks, m)
	}
	return g.combined()
}

// choose picks the attempt that counts.
func (c *Class) choose(m *Mark, s *Student, attempts []*attempt) {
	worth := func(a *attempt) float64 {
		return a.result.Points / a.result.MaxPoints * (1 - c.Penalty(s.daysLate(a.file)))
	}
	before := map[assignment.Attempt]func(a, b *attempt) int{
		assignment.Best: func(a, b *attempt) int {
			return cmp.Or(cmp.Compare(worth(b), worth(a)), submission.ByAge(b.file, a.file))
		},
		assignment.First: func(a, b *attempt) int { return submission.ByAge(a.file, b.file) },
		assignment.Last:  func(a, b *attempt) int { return submission.ByAge(b.file, a.file) },
	}[c.Attempt]
	slices.SortStableFunc(attempts, before)
	chosen := attempts[0]
	m.Program, m.Result, m.Points, m.Held = chosen.file, chosen.result, worth(chosen)*m.Weight, chosen.result.Held
	for _, other := range attempts[1:] {
		m.Remarks = append(m.Remarks, fmt.Sprintf("%s scored %s, and is not counted: the %s attempt is",
			other.file.Name, grade.Percent(other.result.Score), c.Attempt))
		switch {
		case before(chosen, other) == 0 && worth(other) != worth(chosen):
			m.Held = fmt.Sprintf("cannot tell which of %s and %s came %s", chosen.file.Name, other.file.Name, c.Attempt)
		case c.Attempt == assignment.Best && worth(chosen) < 1:
			m.Held = cmp.Or(m.Held, other.result.Held) // it may yet turn out the better one
		}
	}
	switch days := s.daysLate(chosen.file); {
	case s.lateDoubt != "" && c.Penalty(1) > 0:
		m.Held = cmp.Or(m.Held, "cannot tell whether it was late: "+s.lateDoubt)
	case c.Penalty(days) == 0:
	case s.DaysLate > 0:
		m.Remarks = append(m.Remarks, fmt.Sprintf("%s late, which costs %s of the points", prose.Count(days, "day"), grade.Percent(c.Penalty(days))))
	case c.LatePenaltyPerDay > 0:
		m.Held = cmp.Or(m.Held, "late, but the platform does not say by how many days")
	default:
		m.Remarks = append(m.Remarks, fmt.Sprintf("late, which costs %s of the points", grade.Percent(c.Penalty(days))))
	}
}

// daysLate is at least 1 for a file whose name says that it is late, unless the instructor has said otherwise.
func (s *Student) daysLate(file *submission.File) int {
	if s.Late && file.Late {
		return max(s.DaysLate, 1)
	}
	return s.DaysLate
}

// withoutProgram gives 0 for a problem that was plainly left out. If the student handed in anything that
// is not accounted for, the program may be in that, so a person must look.
func (c *Class) withoutProgram(suite *grade.Suite, p *assignment.Problem, s *Student, graded []*attempt) grade.Result {
	others, advice := s.unaccounted(p, graded), "hand it in as a text file named "+c.FileFor(p)
	if others == nil && s.Row != nil && s.Platform == "" && c.hasStray(p) {
		const reason = "found no program, but one that has no row in the gradebook may be theirs"
		return suite.Hold(reason, reason)
	}
	if others == nil {
		return suite.Refuse(diag.Misuse("no program was handed in").Hint("%s", advice))
	}
	reason := "found no program that is clearly for this problem"
	if c.Single {
		reason = "found no program"
	}
	result := suite.Hold(reason, fmt.Sprintf("%s among %s\n  = help: %s", reason, Some(others), advice))
	result.File = s.Files[0].Path
	return result
}

// hasStray reports whether a plain file holds a program for a problem, and names nobody of the gradebook.
func (c *Class) hasStray(p *assignment.Problem) bool {
	return slices.ContainsFunc(c.Students, func(s *Student) bool {
		return s.Row == nil && s.Platform == "" && slices.ContainsFunc(s.programs, func(one *assignment.Program) bool { return slices.Contains(one.Problems, p) })
	})
}

// unaccounted names the files that were not graded, and may hold the program for a problem.
func (s *Student) unaccounted(p *assignment.Problem, graded []*attempt) (names []string) {
	for _, file := range s.Files {
		if !slices.ContainsFunc(graded, func(a *attempt) bool { return a.file == file }) && s.mayHold(file, p) {
			names = append(names, strings.TrimSuffix(file.Name+" ("+file.Fault+")", " ()"))
		}
	}
	return names
}

// mayHold reports whether a file that was not graded could have the program for a problem in it.
func (s *Student) mayHold(file *submission.File, p *assignment.Problem) bool {
	if at := slices.IndexFunc(s.programs, func(one *assignment.Program) bool { return one.File == file }); at >= 0 {
		return len(s.programs[at].Problems) != 1 || s.programs[at].Problems[0] == p
	}
	return s.programs == nil || file.Fault != "" || strings.Contains(file.Text, "output")
}

// combined sets the Result from the marks, and applies the overrides for the whole.
func (g Grade) combined() Grade {
	total := grade.Result{File: g.Student.label, Refusal: g.Marks[0].Result.Refusal}
	for _, m := range g.Marks {
		name := m.Name + ": "
		if g.title == "" {
			name, total.File = "", m.Result.File
		}
		total.File = cmp.Or(total.File, m.Result.File)
		total.Points, total.MaxPoints = total.Points+m.Points, total.MaxPoints+m.Weight
		if reason := m.reason(); reason != "" {
			total.Reason = cmp.Or(total.Reason, name+reason)
		}
		if m.Held != "" {
			total.Held = cmp.Or(total.Held, name+m.Held)
		}
		if m.Result.Refusal == nil {
			total.Refusal = nil
		}
		total.Parts = append(total.Parts, m.parts(g.title != "")...)
	}
	for _, o := range g.Student.overrides {
		if o.problem == nil {
			o.apply(&total.Points, &g.Remarks)
		}
	}
	if total.Reason = cmp.Or(total.Held, total.Reason); slices.ContainsFunc(g.Student.overrides, setsTheTotal) {
		total.Reason = byTheStaff
	}
	total.Score, total.Points = grade.Floor(total.Points/total.MaxPoints), grade.Floor(total.Points)
	g.Result = total
	return g
}

const byTheStaff = "the staff set the points"

// reason is why the mark is not full, in one line.
func (m Mark) reason() string {
	switch {
	case m.Points >= m.Weight:
		return ""
	case m.decided:
		return byTheStaff
	case m.Result.Reason == "" && m.Remarks != nil:
		return m.Remarks[len(m.Remarks)-1]
	}
	return m.Result.Reason
}

// parts are the problem's, as an assignment counts them. There they must also say why it was never run.
func (m Mark) parts(inAssignment bool) []grade.Part {
	parts := slices.Clone(m.Result.Parts)
	if !inAssignment {
		return parts
	}
	scale := m.Weight / m.Result.MaxPoints
	for k := range parts {
		p := &parts[k]
		p.Problem, p.Points, p.MaxPoints = m.Name, grade.Floor(p.Points*scale), grade.Floor(p.MaxPoints*scale)
	}
	if refusal := m.Result.Refusal; refusal != nil {
		parts[0].Status, parts[0].Finding = grade.Failed, *refusal
	}
	return parts
}

// Revealed is the staff's view, which shows the hidden tests' inputs and what happened on them.
func (g Grade) Revealed() Grade {
	g.Marks, g.Remarks = slices.Clone(g.Marks), nil
	for k := range g.Marks {
		m := &g.Marks[k]
		revealed := m.Result.Revealed()
		if m.Held != "" && m.Held == m.Result.Held {
			m.Held = revealed.Held
		}
		m.Result = revealed
	}
	return g.combined()
}
