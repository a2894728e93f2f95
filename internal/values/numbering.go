package values

import (
	"slices"
	"strconv"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
)

// pandas heads columns that have no names with 0, 1, 2 and so on, which look like data.

// areNumberedHeadings knows headings that are numbers by the empty corner above the row labels, and
// by one more sign: quotes, labels that are words, or counting up from 0, or from 1 as the rows do.
func areNumberedHeadings(row, below []cell) bool {
	if len(row) < 2 || len(below) == 0 || row[0].text != "" || below[0].text == "" {
		return false
	}
	return row[len(row)-1].quoted() && !below[len(below)-1].quoted() || !holdsNumber(below[0]) ||
		countsFrom(0, row[1:]) || countsFrom(1, row[1:]) && below[0].text == "1"
}

func countsFrom(first int, row []cell) bool {
	for k, c := range row {
		if c.text != strconv.Itoa(first+k) {
			return false
		}
	}
	return true
}

// isPrintedFrame knows such headings by how pandas prints them: flush right, above a row whose label is flush left.
func (t *table) isPrintedFrame(row, below []cell) bool {
	if t.between != bySpaces || len(below) != len(row)+1 || t.text[below[0].from-1] != '\n' || !countsFrom(0, row) {
		return false
	}
	return row[0].from-t.at > 1 && row[len(row)-1].to-t.at == below[len(row)].to-below[0].from
}

// findNumbering decides about a file whose first line is 0,1,2, as pandas writes it without the row labels.
// Many a matrix and edge list starts so too, so the line is data unless something speaks against that.
func (t *table) findNumbering() error {
	first, next := t.rowAt(t.at, t.between)
	hasMarks := t.between == ',' || t.isSheet() && (t.between != bySpaces || len(first) == 1)
	if t.at > 0 || t.headings != nil || !hasMarks || len(first) == 0 || !countsFrom(0, first) || strings.Contains(t.text[:next], " ") {
		return nil
	}
	const enough = 100
	rows, alike := 0, false
	for at := next; at < len(t.text) && rows <= max(len(first), enough); {
		var row []cell
		if row, at = t.rowAt(at, t.between); len(row) > 0 {
			rows, alike = rows+1, alike || slices.ContainsFunc(row, isPlainWholeNumber)
		}
	}
	switch square := t.square && t.pick == ""; {
	case rows == 0, square && rows == len(first)-1:
	case square && rows == len(first), t.pick == "" && strings.Contains(t.v.Type.Fields, ir.Bool.Fields) && !alike: // as data, it would not fit
		t.headings, t.at = first, next
	case rows > 1 && !alike:
		return t.blame(0, first[len(first)-1].to, diag.Misuse("this line may be data, or the headings that pandas gives to columns without names").
			Note("the numbers below it are written in another way").
			Hint("to skip the line, put a # before it; to keep it, start it with 0.0"))
	default:
		t.remark("The first line of %s was read as data of `%s`. If it is the header that pandas writes, put a # before it.", t.source, t.v.Name)
	}
	return nil
}

func isPlainWholeNumber(c cell) bool {
	_, err := strconv.ParseInt(c.text, 10, 64)
	return err == nil
}
