// Package gradebook fills in the CSV that Canvas exports, or Moodle's grading worksheet.
package gradebook

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pram/internal/files"
	"pram/internal/grading/submission"
	"pram/internal/present/table"
	"pram/lang/diag"
)

const maxSize = 64 << 20

// Book is a gradebook and the column that is to be filled in.
type Book struct {
	name     string
	platform submission.Platform
	rows     [][]string // the header first
	lines    []int      // where each row stood in the file
	students []student
	column   int // for the grade
	comments int // for feedback, or -1
}

// student is a row that can take a grade.
type student struct {
	row     []string
	id      string
	logins  []string // what a plain file may be named after
	maximum maximum
	locked  string // why the grade must stay as it is
}

// Assignment says which column to fill in.
type Assignment struct {
	Column string // as the user named it; empty to go by Title
	Title  string
}

// Read opens a gradebook and finds the assignment in it.
func Read(path string, assignment Assignment) (*Book, error) {
	text, err := files.ReadText(path, maxSize)
	if err != nil {
		return nil, err
	}
	return parse(path, text, assignment)
}

func parse(name, text string, assignment Assignment) (*Book, error) {
	if !utf8.ValidString(text) {
		return nil, diag.Misuse("%s is not in UTF-8, so the names in it could be garbled", name).
			Hint("use the file as it was exported, or save it as CSV UTF-8")
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	// A spreadsheet saves with the separator of its locale; the header shows which it was.
	for _, separator := range ",;\t|" {
		b := &Book{name: name, comments: -1}
		switch err := b.readRows(text, separator); {
		case b.platform == "":
		case err != nil:
			return nil, err
		case b.platform == submission.Canvas:
			return b, b.findCanvasStudents(assignment)
		default:
			return b, b.findMoodleStudents()
		}
	}
	return nil, diag.Misuse("%s has no header of a Canvas gradebook or a Moodle grading worksheet", name).
		Hint("Canvas's has the columns Student and ID, and Moodle's has Identifier and Grade; export it in English")
}

// readRows keeps the header and the rows below it that are not empty.
func (b *Book) readRows(text string, separator rune) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	for {
		row, err := reader.Read()
		switch {
		case err == io.EOF:
			return nil
		case err != nil && b.platform != "":
			return diag.Misuse("%s: %v", b.name, err).Hint("export the gradebook again")
		case err != nil:
			continue
		case b.platform == "":
			b.platform = platformOf(row)
		}
		if b.platform == "" || plain(strings.Join(row, "")) == "" {
			continue
		}
		line, _ := reader.FieldPos(0)
		b.rows, b.lines = append(b.rows, row), append(b.lines, line)
		if len(row) != len(b.rows[0]) {
			return b.fault(len(b.rows)-1, "this row has %d cells, and the header has %d", len(row), len(b.rows[0]))
		}
	}
}

func platformOf(header []string) submission.Platform {
	switch {
	case find(header, "id") >= 0 && max(find(header, "student"), find(header, "lastname")) >= 0:
		return submission.Canvas
	case find(header, "identifier") >= 0 && find(header, "grade") >= 0:
		return submission.Moodle
	}
	return ""
}

func (b *Book) fault(row int, format string, args ...any) *diag.Error {
	return diag.Misuse("%s:%d: "+format, append([]any{b.name, b.lines[row]}, args...)...)
}

// cell is a row's text under a title, or empty if there is no such column.
func (b *Book) cell(row []string, title string) string {
	if column := find(b.rows[0], title); column >= 0 {
		return plain(row[column])
	}
	return ""
}

func find(cells []string, title string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return plain(cell) == title })
}

// plain drops the differences of letter case and spacing.
func plain(cell string) string { return strings.ToLower(strings.Join(strings.Fields(cell), " ")) }

// Write writes the gradebook as both platforms import it: in UTF-8, with commas.
func (b *Book) Write(w io.Writer) error {
	for _, title := range []string{"student", "lastname", "firstname", "full name"} {
		if column := find(b.rows[0], title); column >= 0 {
			for _, s := range b.students {
				s.row[column] = table.Inert(s.row[column])
			}
		}
	}
	return csv.NewWriter(w).WriteAll(b.rows)
}

// maximum is what full marks are worth, and how the gradebook writes decimals.
type maximum struct {
	points float64
	comma  bool
}

func (b *Book) maximumAt(row, column int) (maximum, error) {
	text := plain(b.rows[row][column])
	whole, decimals, comma := strings.Cut(text, ",")
	if comma && len(decimals) == 3 {
		return maximum{}, b.fault(row, "the comma in the maximum grade %q may mark decimals or thousands", text).
			Hint("write it without a comma")
	}
	number := text
	if comma && strings.Contains(decimals, ".") {
		number, comma = whole+decimals, false
	}
	points, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
	if err != nil || !(points > 0 && points < 1e9) {
		return maximum{}, b.fault(row, "the maximum grade %q is not a number above 0", text).
			Hint("give the assignment points, and export the gradebook again")
	}
	return maximum{points, comma}, nil
}

func (m maximum) times(score float64) string {
	text := strconv.FormatFloat(score*m.points, 'f', 2, 64)
	if m.comma {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}
