package gradebook

import "strings"

// findMoodleStudents reads a worksheet, which is for one assignment and has a row per `Participant id`.
func (b *Book) findMoodleStudents() error {
	header := b.rows[0]
	b.column, b.comments = find(header, "grade"), find(header, "feedback comments")
	maxima := find(header, "maximum grade")
	if maxima < 0 {
		return b.fault(0, "there is no column Maximum Grade").Hint("grade the assignment by points, not by a scale")
	}
	for k, row := range b.rows[1:] {
		full, err := b.maximumAt(k+1, maxima)
		if err != nil {
			return err
		}
		email := b.cell(row, "email address")
		login, _, _ := strings.Cut(email, "@")
		s := student{row: row, maximum: full, logins: []string{email, login, b.cell(row, "id number")},
			id: strings.TrimSpace(strings.TrimPrefix(b.cell(row, "identifier"), "participant"))}
		if b.cell(row, "grade can be changed") == "no" {
			s.locked = "has a locked grade"
		}
		b.students = append(b.students, s)
	}
	return nil
}
