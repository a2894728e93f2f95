package values

import (
	"slices"
	"strings"
	"unicode"

	"pram/lang/diag"
	"pram/lang/ir"
)

// cell is a part of a line, without the quotes and spaces around it.
type cell struct {
	text     string
	from, to int // with its quotes
}

func (c cell) quoted() bool { return c.to-c.from > len(c.text) }

// filled counts the cells that are not empty.
func filled(row []cell) (count int) {
	for _, c := range row {
		if c.text != "" {
			count++
		}
	}
	return count
}

// A mark is the character between a table's cells.
type mark byte

const bySpaces mark = ' '

// cells reads the cells of a line into a buffer, up to some number, and passes over its comment and its end.
func (f *dataFile) cells(row []cell, between mark, most int) []cell {
	for row = row[:0]; len(row) < most; {
		f.skipBlanks(between)
		if f.atLineEnd() && (len(row) == 0 || between == bySpaces) {
			break
		}
		row = append(row, f.cell(between))
		if between != bySpaces {
			if f.done() || f.text[f.at] != byte(between) {
				break
			}
			f.at++
		}
	}
	if f.atComment() {
		f.comments++
	}
	f.skipLine()
	return row
}

// cell stops at a mark, a comment or the end of the line. In quotes, it may hold all of those.
func (f *dataFile) cell(between mark) cell {
	from, to := f.at, f.pastDigits()
	if to > from && (to == len(f.text) || f.text[to] == byte(between) || f.text[to] == '\n') {
		f.at = to
		return cell{f.text[from:to], from, to}
	}
	if inside, ok := f.inQuotes(); ok {
		c := cell{strings.ReplaceAll(strings.TrimSpace(inside), `""`, `"`), from, f.at}
		if f.skipBlanks(between); between == bySpaces || f.atLineEnd() || f.text[f.at] == byte(between) {
			return c
		}
		f.at = from
	}
	for f.at = to; !f.done(); {
		r, size := f.peek()
		// In a heading such as `# of rows`, or a label such as `C#`, a # starts no comment.
		comment := r == '#' && (to == from || isNumber(f.text[from:to])) && f.atComment() && !f.marksFollow(between)
		if r == '\n' || r == '\r' || r == rune(between) || comment || between == bySpaces && isSpace(r) {
			break
		}
		if f.at += size; !isSpace(r) {
			to = f.at
		}
	}
	return cell{f.text[from:to], from, to}
}

// marksFollow reports whether a # stands right after a mark, and so starts a cell.
func (f *dataFile) marksFollow(between mark) bool {
	return between != bySpaces && f.at > 0 && f.text[f.at-1] == byte(between)
}

// inQuotes passes over a text in quotes, in which two quotes stand for one.
func (s *scanner) inQuotes() (inside string, ok bool) {
	const longest = 1 << 16
	if s.done() || s.text[s.at] != '"' {
		return "", false
	}
	for end := s.at + 1; end < min(len(s.text), s.at+longest); end++ {
		if strings.HasPrefix(s.text[end:], `""`) {
			end++
		} else if s.text[end] == '"' {
			inside, s.at = s.text[s.at+1:end], end+1
			return inside, true
		}
	}
	return "", false
}

// skipBlanks passes over space within a line, but not over a mark.
func (s *scanner) skipBlanks(between mark) {
	for r, size := s.peek(); isSpace(r) && r != '\n' && r != '\r' && (r != '\t' || between != '\t'); r, size = s.peek() {
		s.at += size
	}
}

func (s *scanner) atLineEnd() bool {
	return s.done() || s.text[s.at] == '\n' || s.text[s.at] == '\r' || s.atComment()
}

// restOfLine is without the line break.
func (s *scanner) restOfLine() string {
	const stride = 512 // a search for one of the two breaks must not run on through a file that has only the other
	for at := s.at; at < len(s.text); at += stride {
		part := s.text[at:min(at+stride, len(s.text))]
		line, _, _ := strings.Cut(part, "\n")
		if line, _, _ = strings.Cut(line, "\r"); len(line) < len(part) {
			return s.text[s.at : at+len(line)]
		}
	}
	return s.text[s.at:]
}

// skipLine passes over the rest of a line, and its break. Python's csv module may double the return in that.
func (s *scanner) skipLine() {
	if !s.done() && s.text[s.at] != '\n' {
		s.at += len(s.restOfLine())
		if rest := s.text[s.at:]; strings.HasPrefix(rest, "\r\n") || strings.HasPrefix(rest, "\r\r\n") {
			s.at += strings.IndexByte(rest, '\n')
		}
	}
	s.at = min(s.at+1, len(s.text))
}

func (f *dataFile) skipComment() {
	f.comments++
	f.skipLine()
}

// atComment reports whether a comment starts here: with a #, or with a % at the start of a line.
func (s *scanner) atComment() bool {
	switch {
	case s.done():
		return false
	case s.text[s.at] == '%':
		return s.at == 0 || s.text[s.at-1] == '\n' || s.text[s.at-1] == '\r'
	}
	return s.text[s.at] == '#' && !isSpreadsheetError(s.text[s.at:min(len(s.text), s.at+100)])
}

// isSpreadsheetError reports whether a text starts with a spreadsheet's mark for a cell without a
// value. In every language that is a # and one word in capitals, such as #N/A, #WERT! or #NV.
func isSpreadsheetError(text string) bool {
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "\r", "\n"), "\n")
	word, rest := text, ""
	if end := strings.IndexAny(text, ",; \t"); end >= 0 {
		word, rest = text[:end], text[end:]
	}
	if !strings.HasPrefix(word, "#") || strings.ContainsFunc(word, unicode.IsLower) || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	// Without a sign of its own, the word may start a comment such as `#X Y`.
	rest, _, _ = strings.Cut(rest, "#")
	return strings.ContainsAny(word, "!?/") || len(word) > len("#A") && !strings.Contains(word, ":") && !strings.ContainsFunc(rest, unicode.IsLetter)
}

func isNumber(text string) bool {
	_, notFloat := Float(text)
	if notFloat == nil {
		return true
	}
	_, notBool := word(ir.BoolKind, text)
	return notBool == nil
}

// isMissing knows the usual ways to write that a cell has no value.
func isMissing(text string) bool {
	return slices.Contains([]string{"na", "n/a", "<na>", "null", "none", "?", "-"}, strings.ToLower(text)) || isSpreadsheetError(text)
}

// startsAsNumber is true of a number that is mistyped, has a unit, or is a date.
func startsAsNumber(text string) bool {
	digit, letter := strings.IndexFunc(text, unicode.IsDigit), strings.IndexFunc(text, unicode.IsLetter)
	return digit >= 0 && (letter < 0 || digit < letter)
}

// number reads a cell as a value of some kind.
func (s *scanner) number(c cell, kind ir.Kind) (int64, error) {
	w, err := word(kind, c.text)
	if err == nil {
		return w, nil
	}
	switch {
	case c.text == "":
		err = emptyCell()
	case isSpreadsheetError(c.text):
		err = misfit(c.text, "is not a number, and looks like a spreadsheet's error").Hint("repair the cell; if this is a comment, put a space after the #")
	case couldBeOne(c.text):
		err = ambiguous(c.text)
	case c.text == "...":
		err = diag.Misuse("`...` stands for numbers that were left out when the array was printed").Hint("save it with numpy.savetxt")
	}
	return 0, s.blame(c.from, c.to, err)
}

func emptyCell() *diag.Error {
	return diag.Misuse("this cell is empty").Hint("fill in the missing number, or remove its row")
}
