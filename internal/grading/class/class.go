// Package class turns what students handed in into one grade each.
//
// New sorts the files by student, with the gradebook as the roster if there is one. Grade then runs every
// program once, on all cores, and picks each student's attempts by the assignment's policy. Lateness and
// the instructor's overrides come last. Nothing is guessed on the way: a file whose author is in doubt
// gets no row, a student whose program is in doubt is held for review, and both are named.
package class

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pram/internal/grading/assignment"
	"pram/internal/grading/gradebook"
	"pram/internal/grading/submission"
	"pram/lang/diag"
)

// Class is the students who handed something in for an assignment.
type Class struct {
	*assignment.Assignment
	Book     *gradebook.Book // nil if there is none
	Students []*Student
	Grades   []Grade  // of the students who were graded, in their order
	Notes    []string // what the instructor should know, a line each
}

// Student is a person, or else the files that seem to be one person's.
type Student struct {
	submission.Author
	Row      *gradebook.Row // nil if there is no gradebook, or no sure match
	Doubt    string         // why the gradebook has no row for them
	Files    []*submission.File
	DaysLate int // 0 if they were on time, or if only Late is known

	label     string // of plain files
	lateDoubt string // why the worksheet leaves open whether they were late
	programs  []*assignment.Program
	overrides []override
}

func (s *Student) String() string { return cmp.Or(s.Author.String(), s.label) }

// New sorts files by student. A platform that grades one student at a time has only that student's, whatever they are called.
func New(a *assignment.Assignment, files []*submission.File, book *gradebook.Book, oneStudent bool) (*Class, error) {
	c := &Class{Assignment: a, Book: book}
	programs := map[*submission.File]*assignment.Program{}
	for _, file := range files {
		programs[file] = a.Recognise(file)
	}
	if oneStudent {
		c.Students = []*Student{{Files: files, label: "submission"}}
		if len(files) == 1 {
			c.Students[0].label = files[0].Path
		}
	} else {
		c.dropDoubtfulClaims(files, programs)
		c.sort(files, programs)
	}
	for _, s := range c.Students {
		for _, file := range s.Files {
			if programs[file] != nil {
				s.programs = append(s.programs, programs[file])
			}
		}
	}
	if len(c.Students) == 0 {
		return nil, diag.Misuse("there is no .pram file, nor any other program, in what was given")
	}
	return c, nil
}

// noteUnknownLateness says so if late work loses points, and nothing tells of some students whether theirs was late.
func (c *Class) noteUnknownLateness() {
	var names []string
	for _, s := range c.Students {
		told := s.Row != nil && c.Book.Platform == submission.Moodle || slices.ContainsFunc(s.overrides, func(o override) bool { return o.DaysLate != nil }) ||
			!slices.ContainsFunc(s.Files, func(f *submission.File) bool { return !f.TellsLateness() })
		if !told && (s.Row != nil || s.Platform != "") {
			names = append(names, s.String())
		}
	}
	if names != nil && c.Penalty(1) > 0 {
		c.Note("no penalty for lateness, since neither a file's name nor a worksheet tells of it: %s", Some(names))
	}
}

// Note adds to the Notes.
func (c *Class) Note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// An identity is what the files of one student share.
type identity struct {
	row    *gradebook.Row
	author submission.Author
	label  string
}

// dropDoubtfulClaims keeps hw_1_5002_sum.pram and hw_1_5003_sum.pram, whose names only look like Canvas's, from merging into
// one student's attempts. Unless a row confirms their author, two programs for a problem are one student's only if
// other students' names stand beside them, and their own names differ, as those in one submission do.
func (c *Class) dropDoubtfulClaims(files []*submission.File, programs map[*submission.File]*assignment.Program) {
	type slot struct {
		author       submission.Author
		folder, name string
		problem      *assignment.Problem
	}
	names, uploads, doubtful := map[string]bool{}, map[slot]string{}, map[submission.Author]bool{}
	for _, file := range files {
		if file.Platform == submission.Canvas {
			names[file.Student] = true
		}
	}
	for _, file := range files {
		program := programs[file]
		if rows, _ := c.rowsOf(file, program, false); rows != nil || program == nil || !file.MayBePlain() {
			continue
		}
		at := slot{file.Author, filepath.Dir(file.Upload.Path), file.Upload.Name, program.Problems[0]}
		if len(names) == 1 {
			at.name = ""
		}
		if uploads[at] = cmp.Or(uploads[at], file.Upload.Path); uploads[at] != file.Upload.Path && !doubtful[file.Author] {
			doubtful[file.Author] = true
			c.Note("graded apart, since no gradebook confirms that they are one student's: %s_%s_*", file.Student, file.ID)
		}
	}
	for _, file := range files {
		if doubtful[file.Author] {
			file.DropClaim()
		}
	}
}

func (c *Class) sort(files []*submission.File, programs map[*submission.File]*assignment.Program) {
	students, labels, common := map[identity]*Student{}, c.plainLabels(files, programs), c.commonlyNamed(programs)
	add := func(who identity, file *submission.File, doubt string) {
		if students[who] == nil {
			students[who] = newStudent(who, file, doubt)
			c.Students = append(c.Students, students[who])
		}
		s := students[who]
		s.Files, s.Late = append(s.Files, file), s.Late || file.Late
	}
	var skipped []string
	for _, file := range files {
		rows, doubt := c.rowsOf(file, programs[file], common[file])
		for _, row := range rows {
			add(identity{row: row}, file, "")
		}
		switch author := file.Author; {
		case rows != nil:
		case author.Platform != "":
			author.Late = false
			add(identity{author: author}, file, doubt)
		case programs[file] != nil:
			add(identity{label: labels[file]}, file, doubt)
		default:
			skipped = append(skipped, file.Path)
		}
	}
	if skipped != nil {
		c.Note("no program, and no student's name: %s", Some(skipped))
	}
}

// newStudent goes by the platform's name for them if that is their own, and otherwise by the gradebook's.
func newStudent(who identity, file *submission.File, doubt string) *Student {
	s := &Student{Author: file.Author, Row: who.row, Doubt: doubt, label: who.label}
	if row := who.row; row != nil {
		if s.ID != row.ID || s.Platform != submission.Canvas || row.InGroup(s.Student) {
			s.Student, s.ID = row.Name, row.ID
		}
		s.DaysLate, s.Late, s.lateDoubt = row.DaysLate, row.DaysLate > 0, row.LateDoubt
	}
	return s
}

// rowsOf finds a file's author in the gradebook. A plain file may be named after a student, or lie
// in a folder that is, as long as it names no second one.
func (c *Class) rowsOf(file *submission.File, program *assignment.Program, common bool) (rows []*gradebook.Row, doubt string) {
	if c.Book == nil {
		return nil, ""
	}
	if file.Platform != "" {
		return c.Book.Find(file.Author)
	}
	names := append([]string{file.Stem()}, file.Folders...)
	if program != nil {
		names = append(names, c.Owner(program))
	}
	if common {
		names = file.Folders
	}
	for _, name := range names {
		for _, row := range c.Book.Called(name) {
			if !slices.Contains(rows, row) {
				rows = append(rows, row)
			}
		}
	}
	switch {
	case rows == nil && common:
		return nil, "other files have its name, and no row has the login " + filepath.Base(filepath.Dir(file.Path))
	case rows == nil:
		return nil, "no row has the login " + file.Stem()
	case len(rows) > 1:
		return nil, fmt.Sprintf("its name and folders fit both %s and %s", rows[0], rows[1])
	}
	return rows, ""
}

// commonlyNamed finds the programs that share a name with another for the same problem. Such a name is the
// problem's, even if it is a login too, unless some folder has it beside the name of a second student.
func (c *Class) commonlyNamed(programs map[*submission.File]*assignment.Program) map[*submission.File]bool {
	type key struct {
		name    string
		problem *assignment.Problem
	}
	namesakes, logins := map[key][]*submission.File{}, map[key]int{}
	for file, program := range programs {
		if program != nil && c.Book != nil && c.Book.Called(c.Owner(program)) != nil {
			at := key{c.Owner(program), program.Problems[0]}
			namesakes[at] = append(namesakes[at], file)
			logins[key{filepath.Dir(file.Path), at.problem}]++
		}
	}
	common := map[*submission.File]bool{}
	for at, files := range namesakes {
		amongLogins := slices.ContainsFunc(files, func(f *submission.File) bool { return logins[key{filepath.Dir(f.Path), at.problem}] > 1 })
		for _, file := range files {
			common[file] = !amongLogins && slices.ContainsFunc(files, func(f *submission.File) bool { return f != file && submission.ByAge(f, file) == 0 })
		}
	}
	return common
}

// plainLabels names the owner of each program, for where nothing else does. The programs in a folder are
// one student's, unless two are for the same problem. Then their names tell the students apart.
func (c *Class) plainLabels(files []*submission.File, programs map[*submission.File]*assignment.Program) map[*submission.File]string {
	type slot struct {
		folder  string
		problem *assignment.Problem
	}
	taken, crowded := map[slot]bool{}, map[string]bool{}
	for _, program := range programs {
		if program != nil && len(program.Problems) == 1 {
			at := slot{program.Home(), program.Problems[0]}
			crowded[at.folder], taken[at] = crowded[at.folder] || taken[at], true
		}
	}
	labels := map[*submission.File]string{}
	for _, file := range files {
		switch program := programs[file]; {
		case c.Single || program == nil:
			labels[file] = file.Path
		case crowded[program.Home()]:
			labels[file] = filepath.Join(program.Home(), c.Owner(program))
		default:
			labels[file] = program.Home()
		}
	}
	return labels
}

// Paths lists the students' files, which no output may replace.
func (c *Class) Paths() []string {
	paths := map[string]bool{}
	for _, s := range c.Students {
		for _, file := range s.Files {
			paths[file.Path] = paths[file.Path] || s.Row != nil || s.Platform != ""
		}
		for _, program := range s.programs {
			paths[program.Path] = true
		}
	}
	maps.DeleteFunc(paths, func(_ string, owned bool) bool { return !owned })
	return slices.Collect(maps.Keys(paths))
}

// Absent lists the gradebook's students who handed nothing in.
func (c *Class) Absent() (names []string) {
	if c.Book == nil {
		return nil
	}
	present := map[*gradebook.Row]bool{}
	for _, s := range c.Students {
		present[s.Row] = true
	}
	for _, row := range c.Book.Rows {
		if !present[row] {
			names = append(names, row.String())
		}
	}
	return names
}

// Some lists the first few of some names.
func Some(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Enter fills in the gradebook, and notes each grade that it changes and each student who gets none.
// It fails if no submission has a row, which means that the gradebook is another class's.
func (c *Class) Enter() error {
	entered, matched := 0, 0
	for _, g := range c.Grades {
		row := g.Student.Row
		if row == nil {
			c.Note("not entered: %s: %s", g.Student, g.Student.Doubt)
			continue
		}
		switch matched++; {
		case row.Locked != "":
			c.Note("not entered: %s %s", g.Student, row.Locked)
		case g.Held != "":
			c.Note("not entered: %s is held for review: %s", g.Student, g.Held)
		default:
			entered++
			c.Book.Comment(row, g.StudentReport(), g.Student.Files)
			if old, now, changed := c.Book.Enter(row, g.Points/g.MaxPoints); changed {
				c.Note("changed: %s from %s to %s", row, old, now)
			}
		}
	}
	if matched == 0 {
		return diag.Misuse("no submission has a place in the gradebook, so it was not filled in").
			Hint("grade the zip that %s gives for this assignment, or name each file after its student's login", c.Book.Platform)
	}
	if absent := c.Absent(); absent != nil {
		c.Note("found no submission of %s", Some(absent))
	}
	if c.Book.Inferred != nil {
		c.Note("the columns were taken by their places: %s; --columns names these, and group, status and comments", strings.Join(c.Book.Inferred, ", "))
	}
	c.Note("gradebook: %d entered, %d left as before", entered, len(c.Book.Rows)-entered)
	return nil
}
