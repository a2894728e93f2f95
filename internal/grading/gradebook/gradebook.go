// Package gradebook fills in the CSV that Canvas exports, or Moodle's grading worksheet.
//
// The gradebook is the roster. A file's name only claims who wrote it, and the claim counts if its id and
// its name agree with one row. Grades and comments are then spliced into the exported bytes, so that
// nothing else changes, however the file was saved.
package gradebook

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pram/internal/files"
	"pram/internal/grading/submission"
	"pram/lang/diag"
)

const maxSize = 64 << 20

// Book is a gradebook and the column that is to be filled in.
type Book struct {
	*sheet
	Platform submission.Platform
	Rows     []*Row
	// Inferred says which columns were taken for what, where their headings did not.
	Inferred []string

	rows map[key][]*Row
}

// Row is a student who can take a grade.
type Row struct {
	ID, Name  string
	DaysLate  int
	LateDoubt string // why Moodle's worksheet leaves open whether the work was late
	Locked    string // why the grade must stay as it is

	blindName string // under blind marking, every file has the word for a participant in place of a name
	group     string
	logins    []string // what a plain file may be named after
	grade     cell
	comment   *cell
	maximum   maximum
}

func (r *Row) String() string { return submission.Author{Student: r.Name, ID: r.ID}.String() }

// Columns says where things are.
type Columns struct {
	Title      string            // of the assignment
	Assignment string            // its column, as the user named it
	Moodle     map[string]string // the headings of a worksheet, by what they hold
}

// Read opens a gradebook and finds the assignment in it.
func Read(path string, columns Columns) (*Book, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, columns)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, files.Unreadable(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if err != nil || len(data) > maxSize {
		return nil, diag.Misuse("%s is no file of at most %d MiB", path, maxSize>>20)
	}
	return data, nil
}

// Parse is Read for a file that is at hand.
func Parse(name string, data []byte, columns Columns) (*Book, error) {
	s, err := newSheet(name, data)
	if err != nil {
		return nil, err
	}
	b := &Book{sheet: s}
	if s.findHeader(func(records [][]cell) bool { b.Platform = platformOf(records, columns); return b.Platform != "" }) {
		return b, b.readRows(columns)
	}
	return nil, diag.Misuse("%s has no header of a Canvas gradebook or a Moodle grading worksheet", name).
		Hint("Canvas's has the columns Student and ID; in Moodle's, name the column of participants with --columns id=HEADING")
}

func (b *Book) readRows(columns Columns) error {
	if err := b.checkWidths(); err != nil {
		return err
	}
	defer b.index()
	if b.Platform == submission.Canvas {
		return b.readCanvas(columns)
	}
	return b.readMoodle(columns)
}

// platformOf tells whose header the first record is, if it is one.
func platformOf(records [][]cell, columns Columns) submission.Platform {
	switch header := records[0]; {
	case find(header, "id") >= 0 && find(header, "student", "lastname") >= 0:
		return submission.Canvas
	case isMoodleHeader(records, columns):
		return submission.Moodle
	}
	return ""
}

var wholeNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+)[.,]0+$`) })

// asID undoes what a spreadsheet does to a number, as in 101.0.
func asID(text string) string { return wholeNumber().ReplaceAllString(text, "$1") }

// maximum is what full marks are worth, and how the gradebook writes decimals.
type maximum struct {
	points float64
	comma  bool
}

func (b *Book) maximumIn(c cell) (maximum, error) {
	if _, decimals, _ := strings.Cut(c.text, ","); len(decimals) == 3 {
		return maximum{}, b.fault(c, "the comma in the maximum grade %q may mark decimals or thousands", c.text).Hint("write it without a comma")
	}
	points, ok := number(c.text)
	if !ok || !(points > 0 && points < 1e9) {
		return maximum{}, b.fault(c, "the maximum grade %q is not a number above 0", c.text).
			Hint("give the assignment points, and export the gradebook again")
	}
	return maximum{points, strings.LastIndex(c.text, ",") > strings.LastIndex(c.text, ".")}, nil
}

// number takes the last comma or point for the decimal mark.
func number(text string) (_ float64, ok bool) {
	if mark := strings.LastIndexAny(text, ",."); mark >= 0 {
		text = strings.NewReplacer(",", "", ".", "").Replace(text[:mark]) + "." + text[mark+1:]
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

// Enter gives a student a score from 0 to 1. If that changes an earlier grade, it returns the two.
func (b *Book) Enter(r *Row, score float64) (old, entered string, changed bool) {
	entered = strconv.FormatFloat(score*r.maximum.points, 'f', 2, 64)
	before, isNumber := number(r.grade.text)
	if after, _ := number(entered); isNumber && before == after {
		return "", "", false
	}
	if r.maximum.comma {
		entered = strings.Replace(entered, ".", ",", 1)
	}
	b.edits[r.grade] = entered
	return r.grade.text, entered, !slices.Contains([]string{"", "-"}, r.grade.text)
}
