package values

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"pram/lang/diag"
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

	holes    int    // empty cells before its last number
	layout   uint64 // a hash of where those are
	hole     int    // the place of the last that opens a run of them
	trailing int64  // empty cells after its last number
}

// numberLines reads numbers without headings, which any mixture of separators may part. For a list,
// line breaks are separators like any other. For a matrix or an array of tuples, each line is a row.
type numberLines struct {
	*dataFile
	doubts
	rows  int64
	width int64 // of every row, if rows matter

	first  line
	short  line // the first with fewer numbers than another, and an empty cell after them
	ragged bool // the lines have different numbers of cells
	uneven bool // or of numbers
}

func (t *numberLines) read() error {
	if fields := len(t.value.Fields); fields > 1 {
		t.width = int64(fields)
	}
	t.reserve(len(t.value.Fields))
	for empty := (gap{}); !t.done(); {
		from, comments := t.at, t.comments
		var l line
		err := t.line(&l)
		if err == nil && l.numbers > 0 {
			t.close(&empty)
			err = t.add(&l)
		} else if t.comments == comments && t.rows > 0 {
			empty.widen(from)
		}
		if err != nil {
			if fault, ok := errors.AsType[*diag.Error](err); ok && t.rows == 0 && len(t.skipped) == 0 && fault.Help == "" {
				fault.Hint("if this line is a title, start it with #")
			}
			return err
		}
	}
	return t.finish()
}

func (t *numberLines) add(l *line) error {
	if t.rows++; t.rows == 1 {
		t.first = *l
	}
	if err := t.compare(l); err != nil {
		return err
	}
	if err := t.examine(l); err != nil || !t.hasRows() {
		return err
	}
	if t.width == unknown {
		t.width = l.numbers
	}
	switch {
	case l.numbers == t.width:
		return nil
	case t.short.numbers > 0 && !t.ragged:
		return t.blame(t.short.to+1, t.short.to+1, emptyCell())
	}
	return t.blame(l.from, l.to, diag.Misuse("this line holds %d numbers, but should hold %d", l.numbers, t.width).
		Hint("each line of the file is one row or one tuple"))
}

// compare finds a cell that is empty in one line but not in another. A column that is empty in all is only spacing.
func (t *numberLines) compare(l *line) error {
	if l.layout != t.first.layout && (l.apart|t.first.apart) > spaces {
		holey := &t.first
		if l.holes > t.first.holes || holey.holes == 0 {
			holey = l
		}
		return t.blame(holey.hole, holey.hole, emptyCell())
	}
	if l.numbers != t.first.numbers && !t.uneven {
		if t.uneven, t.short = true, t.first; l.numbers < t.first.numbers {
			t.short = *l
		}
	}
	t.ragged = t.ragged || l.numbers+l.trailing != t.first.numbers+t.first.trailing
	return nil
}

func (t *numberLines) finish() error {
	switch {
	case t.rows == 0:
		return t.noNumbers()
	case t.rows == 1 && t.first.holes > 0 && (t.first.hole > t.first.from || t.first.apart > tabs):
		return t.blame(t.first.hole, t.first.hole, emptyCell())
	case t.uneven && !t.ragged:
		return t.blame(t.short.to+1, t.short.to+1, emptyCell())
	}
	if err := t.resolve(); err != nil {
		return err
	}
	if err := t.refuseGap(); err != nil && !t.uneven && t.first.numbers == 1 {
		return err
	}
	return t.shape(t.rows, t.width)
}

// line reads numbers up to the end of a line.
func (t *numberLines) line(l *line) error {
	for field := 0; ; {
		from := t.at
		apart, marks, ended := t.space()
		switch {
		case ended:
			l.trailing = int64(marks)
			return t.refuseOverflow(from, l)
		case l.numbers == 0:
			l.from, marks = t.at, marks+1
		case apart == 0:
			return t.expected("a space, comma or semicolon")
		default:
			l.apart |= apart
			from++
		}
		if marks > 1 {
			l.holes, l.hole, l.layout = l.holes+marks-1, from, 31*l.layout+uint64(l.numbers)<<16+uint64(marks)
		}
		if err := t.scalar(&t.value, field); err != nil {
			return err
		}
		if l.numbers, l.to, field = l.numbers+1, t.at, field+1; field == len(t.value.Fields) {
			field = 0
		}
	}
}

// refuseOverflow finds a line of only # among the data, which is how a spreadsheet shows a number too wide for its cell.
func (t *numberLines) refuseOverflow(from int, l *line) error {
	if l.numbers > 0 || t.rows == 0 || t.first.numbers > 1 {
		return nil
	}
	if text := strings.TrimSpace(t.text[from:t.at]); len(text) > 2 && strings.Trim(text, "#") == "" && strings.TrimSpace(t.text[t.at:]) != "" {
		return t.blame(from, from+len(text), misfit(text, "may stand for a number that was too wide for its cell").
			Hint("widen the column; if this is a comment, put a space in it"))
	}
	return nil
}

// space passes over what stands between two numbers, and counts its commas and semicolons, or else its tabs.
// If the line ends there, it passes over the line break too.
func (t *numberLines) space() (apart separators, marks int, ended bool) {
	from, tabsSeen := t.at, 0
	for {
		r, size := t.peek()
		switch {
		case r > ';' && r < utf8.RuneSelf, '-' <= r && r <= '9':
		case r == '\n' || r == '\r' || size == 0:
			t.skipLine()
			ended = true
		case r == ',':
			apart, marks, t.at = commas, marks+1, t.at+1
			continue
		case r == ';':
			apart, marks, t.at = semicolons, marks+1, t.at+1
			continue
		case r == '\t':
			apart, tabsSeen, t.at = max(apart, tabs), tabsSeen+1, t.at+1
			continue
		case isSpace(r):
			apart, t.at = max(apart, spaces), t.at+size
			continue
		case t.atComment():
			t.skipComment()
			ended, tabsSeen = true, 0
		}
		if apart == commas && t.at == from+1 {
			apart = bareCommas
		}
		return apart, cmp.Or(marks, tabsSeen), ended
	}
}

// checkTitle refuses a table whose last title could as well be its headings, where that would change the value.
func (t *numberLines) checkTitle(titles []textLine, between mark) error {
	if len(titles) == 0 || t.rows < 2 || t.uneven || t.first.numbers < 2 || len(t.value.Fields) > 1 {
		return nil
	}
	title := titles[len(titles)-1]
	words, _ := t.rowAt(title.from, between)
	fault := diag.Misuse("this line may be a title, or the headings of the columns below it")
	switch width := t.first.numbers; {
	case int64(len(words)) == width-1 && t.countsRows():
		fault.Note("as headings, they would leave the first column to label the rows").
			Hint("start a title with #, or pick the columns by number, as in '%s=@%s:2'", t.v.Name, t.source)
	case !t.hasRows() && !title.gapBelow && int64(max(title.cells, len(words))) >= width:
		fault.Hint("start a title with #, or pick a column by number, as in '%s=@%s:2'", t.v.Name, t.source)
	default:
		return nil
	}
	return t.blame(title.from, words[len(words)-1].to, fault)
}

// countsRows reports whether the first numbers of the lines count up from 0 or from 1.
func (t *numberLines) countsRows() bool {
	at := func(row int64) float64 { return FloatAt(t.value, 0, int(row*t.first.numbers)) }
	for row := range t.rows {
		if at(0) != 0 && at(0) != 1 || at(row) != at(0)+float64(row) {
			return false
		}
	}
	return true
}
