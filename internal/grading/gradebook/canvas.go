package gradebook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// findCanvasStudents reads a gradebook that has a column per assignment, titled `Name (id)`, and
// a row of Points Possible above the students.
func (b *Book) findCanvasStudents(assignment Assignment) (err error) {
	points := slices.IndexFunc(b.rows, func(row []string) bool { return find(row, "points possible") >= 0 })
	if points < 0 {
		return b.fault(0, "there is no row of Points Possible below this header").Hint("export the gradebook again")
	}
	if b.column, err = b.canvasColumn(assignment, b.rows[points]); err != nil {
		return err
	}
	full, err := b.maximumAt(points, b.column)
	for _, row := range b.rows[points+1:] {
		s := student{row: row, id: b.cell(row, "id"), maximum: full,
			logins: []string{b.cell(row, "sis login id"), b.cell(row, "sis user id")}}
		if plain(row[b.column]) == "ex" {
			s.locked = "is excused"
		}
		b.students = append(b.students, s)
	}
	return err
}

// canvasColumn never guesses, because a wrong guess would replace another assignment's grades.
func (b *Book) canvasColumn(assignment Assignment, points []string) (int, error) {
	wanted := cmp.Or(assignment.Column, assignment.Title)
	titled := regexp.MustCompile(`^(.*?) ?\((\d+)\)$`)
	var titles []string
	var matches []int
	for column, title := range b.rows[0] {
		forms := titled.FindStringSubmatch(plain(title)) // the whole title, its name and its id
		if forms == nil || plain(points[column]) == "(read only)" {
			continue
		}
		titles = append(titles, strings.TrimSpace(title))
		if slices.Contains(forms, plain(wanted)) {
			matches = append(matches, column)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	fault := b.fault(0, "%d assignments are named %q", len(matches), wanted)
	if len(titles) == 0 {
		return 0, fault.Hint("create the assignment in Canvas, and export the gradebook again")
	}
	return 0, fault.Hint("name one with --column: %s", strings.Join(titles, "; "))
}
