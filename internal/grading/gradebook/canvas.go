package gradebook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pram/internal/grading/submission"
	"pram/lang/diag"
)

// readCanvas reads a gradebook that has a column per assignment, titled `Name (id)`, and
// a row of Points Possible above the students.
func (b *Book) readCanvas(columns Columns) error {
	points := slices.IndexFunc(b.records, func(record []cell) bool { return find(record, "points possible") >= 0 })
	if points < 0 {
		return b.fault(b.records[0][0], "there is no row of Points Possible below this header").Hint("export the gradebook again")
	}
	column, err := b.canvasColumn(cmp.Or(columns.Assignment, columns.Title), b.records[points])
	if err != nil {
		return err
	}
	full, err := b.maximumIn(b.records[points][column])
	locks := map[string]string{"ex": "is excused", "n/a": "was not given this assignment"}
	for _, record := range b.records[points+1:] {
		b.Rows = append(b.Rows, &Row{
			ID:     asID(b.under(record, "id")),
			Name:   cmp.Or(b.under(record, "student"), b.under(record, "lastname")+", "+b.under(record, "firstname")),
			Locked: locks[strings.ToLower(record[column].text)],
			logins: []string{b.under(record, "sis login id"), b.under(record, "sis user id")},
			grade:  record[column], maximum: full,
		})
	}
	return err
}

// canvasColumn never guesses, because a wrong guess would replace another assignment's grades.
func (b *Book) canvasColumn(wanted string, points []cell) (int, error) {
	titled := regexp.MustCompile(`^(.*?) ?\((\d+)\)$`)
	var titles []string
	var matches []int
	for column, title := range b.records[0] {
		forms := titled.FindStringSubmatch(title.text) // the whole title, its name and its id
		if forms == nil || strings.EqualFold(points[column].text, "(read only)") {
			continue
		}
		titles = append(titles, title.text)
		if slices.ContainsFunc(forms, func(form string) bool { return strings.EqualFold(form, strings.Join(strings.Fields(wanted), " ")) }) {
			matches = append(matches, column)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	fault := b.fault(b.records[0][0], "%d assignments are named %q", len(matches), wanted)
	if len(titles) == 0 {
		return 0, fault.Hint("create the assignment in Canvas, and export the gradebook again")
	}
	return 0, fault.Hint("name one with --column: %s", strings.Join(titles, "; "))
}

// ReadGroups learns who is in which group from the roster of a Canvas group set, since the gradebook does not say.
func (b *Book) ReadGroups(path string) error {
	if b.Platform != submission.Canvas {
		return diag.Misuse("--groups is for Canvas; Moodle's worksheet lists the groups itself")
	}
	data, err := readFile(path)
	if err != nil {
		return err
	}
	s, err := newSheet(path, data)
	if err != nil {
		return err
	}
	const id, group = "canvas_user_id", "group_name"
	if !s.findHeader(func(records [][]cell) bool { return find(records[0], id) >= 0 && find(records[0], group) >= 0 }) {
		return diag.Misuse("%s has no columns %s and %s", path, id, group).Hint("download the roster from the group set's page in Canvas")
	}
	if err := s.checkWidths(); err != nil {
		return err
	}
	for _, record := range s.records[1:] {
		name := s.under(record, group)
		for _, r := range b.rows[key{"id", asID(s.under(record, id))}] {
			if r.group != "" && r.group != name {
				return s.fault(record[0], "%s is also in the group %q", r, r.group)
			}
			r.group = name
		}
	}
	b.index()
	return nil
}
