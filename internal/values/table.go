package values

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// separators is a set of the ways in which numbers on one line are kept apart.
type separators uint8

const (
	spaces separators = 1 << iota
	tabs
	bareCommas // with a number right on each side, where they might be part of one
	commas
	semicolons
)

// line is one row of a file of numbers.
type line struct {
	from, to int
	numbers  int64
	apart    separators
}

// table reads a file of numbers. For a list, line breaks are separators like any other. For a
// matrix or an array of tuples, each line is a row.
type table struct {
	*scanner
	doubts
	value machine.Value
	rows  int64
	width int64 // of every row, if rows matter
}

// file reads the text of an @file: a value in JSON, or else a table.
func (s *scanner) file(v *ir.Var) (machine.Value, error) {
	if isString(strings.TrimSpace(s.text)) {
		return s.whole(v)
	}
	headings := s.skipHeader()
	rest := strings.TrimLeftFunc(s.text[s.at:], isSpace)
	if strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "(") {
		return s.whole(v)
	}
	t := table{scanner: s, value: empty(v.Type), width: unknown, doubts: doubts{headings: headings}}
	if v.Type.Dims == 2 && len(v.Type.Fields) > 1 || v.Type.Dims > 2 {
		return t.value, diag.Misuse("%s must hold nested JSON lists to fill `%s`, of type %s", s.source, v.Name, v.Type)
	}
	err := t.read()
	return t.value, about(v.Name, t.value, err)
}

// isString reports whether a text is one JSON string, and no number in quotes.
func isString(text string) bool {
	return strings.HasPrefix(text, `"`) && json.Valid([]byte(text)) && !looksLikeData(strings.Trim(text, `"`))
}

func (t *table) hasRows() bool { return t.value.Type.Dims == 2 || len(t.value.Fields) > 1 }

func (t *table) read() error {
	if fields := len(t.value.Fields); fields > 1 {
		t.width = int64(fields)
	} else {
		t.value.Fields[0] = make([]int64, 0, min(strings.Count(t.text, "\n")+1, *t.room))
	}
	for !t.done() {
		l, err := t.line()
		if err == nil && l.numbers > 0 {
			err = t.add(l)
		}
		if fault, ok := errors.AsType[*diag.Error](err); ok {
			if t.rows == 0 && fault.Help == "" {
				fault.Hint("if this line is a title, start it with #")
			}
			return fault
		}
	}
	return t.finish()
}

func (t *table) add(l line) error {
	t.rows++
	if err := t.examine(l); err != nil {
		return err
	}
	if !t.hasRows() {
		return nil
	}
	if t.width == unknown {
		t.width = l.numbers
	}
	if l.numbers != t.width {
		return t.blame(l, diag.Misuse("this line holds %d numbers, but should hold %d", l.numbers, t.width).
			Hint("each line of the file is one row or one tuple"))
	}
	return nil
}

func (t *table) finish() error {
	if t.rows == 0 {
		return diag.Misuse("%s has no line that holds numbers alone", t.source).Hint("for an empty array, write []")
	}
	if err := t.resolve(); err != nil {
		return err
	}
	switch cells := int64(t.value.Cells()); t.value.Type.Dims {
	case 0:
		if cells > 1 {
			return diag.Misuse("%s holds %d values, but one is wanted", t.source, cells)
		}
	case 1:
		t.value.Lens[0] = cells
	default:
		t.value.Lens = []int64{t.rows, t.width}
	}
	return nil
}

// line reads numbers up to the end of a line.
func (t *table) line() (l line, err error) {
	for {
		from := t.at
		apart, marks, ended := t.gap()
		switch {
		case ended:
			return l, nil
		case l.numbers == 0 && (marks == 0 || t.hasRows()): // a table may start in any column
			l.from = t.at
		case l.numbers == 0 || marks > 1:
			return l, t.place(from, diag.Misuse("a number is missing here"))
		case apart == 0:
			return l, t.expected("a space, comma or semicolon")
		default:
			l.apart |= apart
		}
		if err := t.scalar(&t.value, int(l.numbers)%len(t.value.Fields)); err != nil {
			return l, err
		}
		l.numbers, l.to = l.numbers+1, t.at
	}
}

// gap passes over what stands between two numbers, and counts its commas and semicolons.
// If the line ends there, it passes over the line break too.
func (t *table) gap() (apart separators, marks int, ended bool) {
	from := t.at
	for {
		r, size := t.peek()
		switch {
		case r == '#' && isComment(t.text[t.at:]):
			t.nextLine()
			return 0, 0, true
		case r == '\n' || r == '\r' || size == 0:
			t.at += size
			return 0, 0, true
		case r == ',':
			apart, marks = commas, marks+1
		case r == ';':
			apart, marks = semicolons, marks+1
		case r == '\t':
			apart = max(apart, tabs)
		case isSpace(r):
			apart = max(apart, spaces)
		case apart == commas && t.at == from+1:
			return bareCommas, marks, false
		default:
			return apart, marks, false
		}
		t.at += size
	}
}

// nextLine passes over the rest of a line, and returns it without its comment.
func (s *scanner) nextLine() string {
	rest := s.text[s.at:]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end+1]
	}
	if s.at += len(rest); strings.HasSuffix(rest, "\r") && strings.HasPrefix(s.text[s.at:], "\n") {
		s.at++
	}
	if at := strings.IndexByte(rest, '#'); at >= 0 && isComment(rest[at:]) {
		return rest[:at]
	}
	return rest
}

// isComment tells what follows a # from a spreadsheet's mark for a cell that has no value.
func isComment(text string) bool {
	marks := []string{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
	return !slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) })
}

func (t *table) blame(l line, fault *diag.Error) error {
	t.at = l.to
	return t.place(l.from, fault)
}
