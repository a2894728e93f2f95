package values

import (
	"math/bits"
	"regexp"
	"strings"

	"pram/lang/diag"
)

// oneNumber matches what would be a single number where decimals follow a comma or digits come
// in groups, such as 1,5 or 1 500 or 1.500,25.
const oneNumber = `^[-+−]?(\d+,\d+([eE][-+]?\d+)?|\d{1,3}([,\p{Zs}]\d{3})+([.,]\d+)?|\d{1,3}(\.\d{3})+,\d+)$`

// doubts gathers the signs that a table's separators may not be separators.
type doubts struct {
	pattern  *regexp.Regexp // oneNumber, compiled when first needed
	suspect  line           // the first line that could be one number
	cleared  separators     // those seen on a line that can only be several numbers
	headings int            // words on the line above the data
	columns  int64          // lines with a number per heading
}

func (d *doubts) couldBeOne(text string) bool {
	if d.pattern == nil {
		d.pattern = regexp.MustCompile(oneNumber)
	}
	return d.pattern.MatchString(strings.TrimSpace(text))
}

func (d *doubts) isCleared(l line) bool { return l.apart&^d.cleared == 0 }

// examine refuses a line that is ambiguous by itself, and weighs it for resolve.
func (t *table) examine(l line) error {
	if l.numbers == 1 {
		return nil
	}
	if l.numbers == int64(t.headings) {
		t.columns++
	}
	text := t.text[l.from:l.to]
	switch {
	case bits.OnesCount8(uint8(l.apart)) > 1 && !t.couldBeOne(text):
		return t.examineMixed(l, text)
	case t.isCleared(l):
	case !t.couldBeOne(text):
		t.cleared |= l.apart
	case t.isCleared(t.suspect):
		t.suspect = l
	}
	return nil
}

// examineMixed splits a line at its strongest separator, and looks at the pieces.
func (t *table) examineMixed(l line, text string) error {
	strongest := " "
	switch {
	case l.apart&semicolons != 0:
		strongest = ";"
	case l.apart&commas != 0:
		strongest = ", "
	case l.apart&tabs != 0:
		strongest = "\t"
	}
	from := l.from
	for piece := range strings.SplitSeq(text, strongest) {
		if t.couldBeOne(piece) {
			return t.blame(line{from: from, to: from + len(piece)}, ambiguous(piece))
		}
		from += len(piece) + len(strongest)
	}
	if t.hasRows() && l.apart&semicolons != 0 {
		return t.blame(l, diag.Misuse("this line is ambiguous: its semicolons may end rows").Hint("put each row on a line of its own"))
	}
	return nil
}

// resolve refuses a list that the whole file leaves ambiguous. Where rows are wanted, lines of
// several numbers are no surprise.
func (t *table) resolve() error {
	if t.hasRows() {
		return nil
	}
	if text := t.text[t.suspect.from:t.suspect.to]; !t.isCleared(t.suspect) && !t.isPlainList(text) {
		return t.blame(t.suspect, ambiguous(text))
	}
	if t.rows > 1 && t.columns == t.rows {
		return diag.Misuse("%s is a table of %d columns, but one list of numbers is wanted", t.source, t.headings).
			Hint("keep only the column that you mean, or remove the header to read the table row by row")
	}
	return nil
}

// isPlainList accepts a file of the one line 100,200,300 or 100 200 for an array.
func (t *table) isPlainList(text string) bool {
	padded := strings.Contains(text, ",0") || strings.Contains(text, " 0")
	return t.rows == 1 && t.value.Type.IsArray() && strings.Count(text, ",") != 1 && !padded
}

func ambiguous(text string) *diag.Error {
	reading := "its comma may separate two numbers, decimals or thousands"
	if !strings.Contains(text, ",") {
		reading = "its space may separate two numbers, or thousands"
	}
	return misfit(strings.TrimSpace(text), "is ambiguous: "+reading).
		Hint("write one number as 1.5 or 1500, and put a comma and a space between two: 1, 5")
}
