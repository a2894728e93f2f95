package values

import (
	"slices"
	"strconv"
	"strings"
)

// The preamble of a table is the titles, comments and headings above its data.

const (
	mostPreambleLines = 1000
	mostColumns       = 1 << 16 // of a table with headings
)

// textLine is a line of the preamble, other than a comment or an empty row.
type textLine struct {
	from     int
	between  mark
	cells    int
	comments int // in the file, up to its end
	words    int
	numbers  int  // and what stands in for them
	gapBelow bool // an empty row follows
}

type preamble struct {
	lines   []textLine
	comment int // where the text of a comment right above the data starts, or 0
}

// preamble stops at the first row of data. A line with both words and numbers, such as `Lab 3` or
// `about 3`, is a row unless something shows it to be a title. A row's fault is then found in its turn.
func (f *dataFile) preamble() (top preamble) {
	titles, dataFrom, comments := 0, f.at, f.comments // as they are after the last line that is surely no data
	settle := func() { titles, dataFrom, comments = len(top.lines), f.at, f.comments }
	for len(top.lines) < mostPreambleLines && !f.done() && !f.startsValue() {
		sure := titles == len(top.lines)
		if f.skipAside(&top) {
			if sure || len(top.lines) == 1 && top.lines[0].gapBelow && top.lines[0].words > 0 {
				settle()
			}
			continue
		}
		line := f.countLine()
		headed := slices.ContainsFunc(top.lines[:titles], func(above textLine) bool {
			return above.between != bySpaces && above.between == line.between && above.words > 1 && above.cells == line.cells
		})
		if line.numbers > line.words || line.numbers > 0 && headed {
			break
		}
		top.lines, top.comment = append(top.lines, line), 0
		if line.numbers == 0 || len(top.lines) == 1 && line.between == bySpaces && line.words > line.numbers {
			settle()
		}
	}
	top.lines, f.at, f.comments = top.lines[:titles], dataFrom, comments
	return top
}

// skipAside passes over a line that is a comment, is empty, or tells a spreadsheet the separator.
func (f *dataFile) skipAside(top *preamble) bool {
	from := f.at
	switch f.skipBlanks(bySpaces); {
	case f.atComment():
		top.comment = f.at + 1
		f.skipComment()
	case strings.HasPrefix(f.text[f.at:], "sep="):
		f.skipComment()
	case f.atEmptyRow():
		if f.skipLine(); len(top.lines) > 0 {
			top.lines[len(top.lines)-1].gapBelow = true
		}
	default:
		f.at = from
		return false
	}
	return true
}

// atEmptyRow takes a lone "" for a missing value, unless words follow it.
func (f *dataFile) atEmptyRow() bool {
	line := f.restOfLine()
	if line != `""` {
		return strings.TrimFunc(line, func(r rune) bool { return isSpace(r) || r == ',' || r == ';' || r == '"' }) == ""
	}
	at, comments := f.at, f.comments
	f.skipLine()
	below := f.countLine()
	f.at, f.comments = at, comments
	return below.numbers == 0 && below.words > 0
}

// countLine reads a line, and counts its words and its would-be values.
func (f *dataFile) countLine() textLine {
	const enough = 1 << 10
	line := textLine{from: f.at, between: f.markOfLine()}
	cells := f.cells(nil, line.between, enough)
	doubtful := 0
	for _, c := range cells {
		switch {
		case c.text == "" && (!c.quoted() || len(cells) > 1):
		case c.text == "" || isNumber(c.text) || isMissing(c.text) || couldBeOne(c.text):
			line.numbers++
		case startsAsNumber(c.text):
			doubtful++
		default:
			line.words++
		}
	}
	if line.cells, line.comments = len(cells), f.comments; line.words > 0 && line.between != bySpaces {
		line.words += doubtful // a heading such as `95th percentile`, or a date
	} else {
		line.numbers += doubtful
	}
	return line
}

// markOfLine is the strongest separator outside quotes and comments.
func (f *dataFile) markOfLine() mark {
	s, found := *f.scanner, ""
	for s.text = s.text[:min(len(s.text), s.at+1<<16)]; !s.atLineEnd() || !s.done() && s.text[s.at] == '#' && s.at > f.at && !isSpace(rune(s.text[s.at-1])); {
		if _, ok := s.inQuotes(); ok {
			continue
		}
		if c := s.text[s.at]; (c == ';' || c == ',' || c == '\t' && !strings.HasSuffix(s.text[:s.at], ",")) && strings.IndexByte(found, c) < 0 {
			found += string(c)
		}
		s.at++
	}
	for _, c := range []byte(";\t,") {
		if strings.IndexByte(found, c) >= 0 {
			return mark(c)
		}
	}
	return bySpaces
}

// rowAt reads a line without moving on.
func (f *dataFile) rowAt(from int, between mark) (row []cell, next int) {
	at, comments := f.at, f.comments
	f.at = from
	row, next = f.cells(nil, between, mostColumns), f.at
	f.at, f.comments = at, comments
	for len(row) > 0 && row[len(row)-1].text == "" {
		row = row[:len(row)-1]
	}
	return row, next
}

// readRows finds the headings, if there are any, and reads what is below them.
func (f *dataFile) readRows(top preamble) error {
	t := &table{dataFile: f, between: f.markOfLine()}
	if last := len(top.lines) - 1; last >= 0 && t.between == '\t' && top.lines[last].between == bySpaces {
		t.between = bySpaces // the tabs only line the numbers up
	}
	titles := t.findHeadings(top)
	f.skipTitles(titles)
	if err := t.findNumbering(); err != nil {
		return err
	}
	if len(t.headings) > 1 || f.pick != "" {
		return t.read()
	}
	if len(t.headings) == 1 {
		f.skip("the heading %s", quote(t.headings[0].text))
	}
	l := &numberLines{dataFile: f, width: unknown}
	if err := l.read(); err != nil {
		return t.excuse(err)
	}
	return l.checkTitle(titles, t.between)
}

// findHeadings leaves the scanner at the line below them, and returns the titles above them.
// Of several lines in a row that fit, the first is the headings, since the others may be data that is missing.
func (t *table) findHeadings(top preamble) (titles []textLine) {
	first, next := t.rowAt(t.at, t.between)
	if len(first) == 0 || len(first) == mostColumns { // too wide for a table
		return top.lines
	}
	second, _ := t.rowAt(next, t.between)
	if t.isPrintedFrame(first, second) {
		t.headings, t.at = slices.Insert(first, 0, cell{}), next
		return top.lines
	}
	if (areNumberedHeadings(first, second) || t.isNamedIn(first)) && !t.hasWordsAbove(top, first) {
		t.headings, t.at = first, next
		return top.lines
	}
	block := len(top.lines) - 1
	for block > 0 && !top.lines[block-1].gapBelow {
		block--
	}
	for k := max(block, 0); k < len(top.lines); k++ {
		if headings, next := t.headingsOn(top.lines[k], first, k == len(top.lines)-1); headings != nil {
			for _, line := range top.lines[k+1:] {
				t.suspect = max(t.suspect, line.from)
			}
			t.headings, t.at, t.comments = headings, next, top.lines[k].comments
			return top.lines[:k]
		}
	}
	if top.comment > 0 && len(first) > 1 { // as numpy.savetxt writes them
		headings, _ := t.rowAt(top.comment, t.between)
		if len(headings) == len(first) && !slices.ContainsFunc(headings, holdsNumber) && (t.between != bySpaces || t.needsHeadings(headings, next)) {
			t.headings, t.comments = headings, t.comments-1
		}
	}
	return top.lines
}

// needsHeadings reports whether it matters that a comment's words, which may be a sentence, fit the
// columns: one is to be picked, they would merge into one list, or the words are a record's fields.
func (t *table) needsHeadings(words []cell, secondRow int) bool {
	if t.v.Type.Record != nil && t.pick == "" {
		return !slices.ContainsFunc(scalarNames(t.v.Type.Cell(), ""), func(field string) bool {
			return !slices.ContainsFunc(words, func(c cell) bool { return strings.EqualFold(c.text, field) })
		})
	}
	second, _ := t.rowAt(secondRow, t.between)
	return t.pick != "" || !t.hasRows() && len(second) == len(words)
}

// headingsOn returns a line's cells if they can head the first row of data.
func (t *table) headingsOn(line textLine, first []cell, last bool) (headings []cell, next int) {
	headings, next = t.rowAt(line.from, t.between)
	if len(first) == 1 && t.between == bySpaces && (line.between == bySpaces || !last || line.gapBelow) {
		at := &scanner{text: t.text, at: line.from}
		if len(headings) > 1 { // one heading of several words
			headings = []cell{{strings.TrimSpace(at.restOfLine()), line.from, line.from}}
		}
		return headings, next
	}
	if len(first) == 1 && t.between == bySpaces { // the first row is cut short, or the one heading holds a mark
		if second, _ := t.rowAt(t.lineBelow(), line.between); len(second) > 1 {
			t.between = line.between
			return t.rowAt(line.from, line.between)
		}
		return headings[:1], next
	}
	switch filled := filled(headings); {
	case t.between == bySpaces && (line.numbers > 0 || line.gapBelow && strings.TrimSpace(t.text[t.lineBelow():]) == "" && t.pick == ""):
		return nil, 0 // a sentence that happens to have a word for each number
	case len(headings) == len(first) && (filled > 1 || headings[0].text == "" || len(first) == 1):
		return headings, next
	case len(headings) > len(first) && (filled > 1 || headings[0].text == "") && t.between != bySpaces && !line.gapBelow:
		return headings, next
	case line.cells == len(first) && filled > 1 && line.between == t.between: // its last headings are empty
		return headings, next
	case len(headings) == len(first)-1 && last && t.isLabelled(line, first): // as R's write.table and a printed data frame have it
		return slices.Insert(headings, 0, cell{}), next
	}
	return nil, 0
}

// isNamedIn reports whether the user picked a cell of a row by its text. That shows a row such as
// `Country,2019,2020` to be the headings.
func (t *table) isNamedIn(row []cell) bool {
	return slices.ContainsFunc(append(strings.Split(t.pick, ","), t.pick), func(name string) bool {
		k, err := strconv.Atoi(name)
		return name != "" && (err != nil || k < 1 || k > len(row)) && slices.ContainsFunc(row, func(c cell) bool { return strings.EqualFold(c.text, name) })
	})
}

func (t *table) hasWordsAbove(top preamble, first []cell) bool {
	return slices.ContainsFunc(top.lines, func(line textLine) bool {
		row, _ := t.rowAt(line.from, t.between)
		return len(row) == len(first) && !slices.ContainsFunc(row, holdsNumber)
	})
}

func (t *table) lineBelow() int {
	_, next := t.rowAt(t.at, t.between)
	return next
}

// isLabelled reports whether a row that is one cell longer than the line above it starts with a label.
func (t *table) isLabelled(above textLine, row []cell) bool {
	indented := t.between == bySpaces && t.text[above.from] == ' ' && t.text[t.at] != ' '
	return row[0].quoted() && !row[1].quoted() || indented && row[0].text == "0" || !holdsNumber(row[0]) && !startsAsNumber(row[0].text) && len(row) > 2
}

func holdsNumber(c cell) bool { return isNumber(c.text) || isMissing(c.text) || couldBeOne(c.text) }

func (f *dataFile) skipTitles(titles []textLine) {
	switch {
	case len(titles) == 1:
		f.skip("the title %s", quote(strings.Trim((&scanner{text: f.text, at: titles[0].from}).restOfLine(), `",; `+"\t")))
	case len(titles) > 1:
		f.skip("%d lines of titles", len(titles))
	}
}
