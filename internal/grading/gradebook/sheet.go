package gradebook

import (
	"encoding/csv"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"pram/lang/diag"
)

// A sheet is a CSV file in which some cells are replaced, and every other byte stays as it was.
type sheet struct {
	name      string
	text      string            // the file's bytes; those of UTF-16 as UTF-8
	encoding  encoding.Encoding // from text to the file
	legacy    bool              // the text is not UTF-8, and is read as Windows-1252
	separator rune
	records   [][]cell // the header first, and no empty one
	edits     map[cell]string
}

// A cell is a field, with its bytes in the text, quotes included.
type cell struct {
	raw            string // its value, in the text's own encoding
	text           string
	line, from, to int
}

func newSheet(name string, data []byte) (*sheet, error) {
	s := &sheet{name: name, encoding: encoding.Nop, edits: map[cell]string{}}
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if strings.HasPrefix(string(data[:min(len(data), 2)]), mark) {
			s.encoding = unicode.UTF16(order, unicode.IgnoreBOM)
		}
	}
	text, err := s.encoding.NewDecoder().Bytes(data)
	s.text, s.legacy = string(text), !utf8.Valid(text)
	return s, err
}

// findHeader splits the text, and drops the records above the header. A spreadsheet saves with the
// separator of its locale, and the header shows which it was.
func (s *sheet) findHeader(isFirstOf func(records [][]cell) bool) bool {
	for _, separator := range ",;\t|" {
		s.split(separator)
		for k := range s.records {
			if isFirstOf(s.records[k:]) {
				s.records = s.records[k:]
				return true
			}
		}
	}
	return false
}

var loneReturn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\r+\n?`) })

// split cuts the text into records.
func (s *sheet) split(separator rune) {
	s.separator, s.records = separator, nil
	// The reader knows neither a byte order mark nor a line that ends in a return alone. These keep every offset.
	text := loneReturn().ReplaceAllStringFunc(s.text, func(end string) string {
		if end == "\r\n" {
			return end
		}
		return strings.Repeat("\n", len(end))
	})
	rest, _ := strings.CutPrefix(text, "\ufeff")
	lineStarts := []int{len(text) - len(rest)}
	for line := range strings.Lines(rest) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	reader := csv.NewReader(strings.NewReader(rest))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	for fields, err := reader.Read(); err == nil; fields, err = reader.Read() {
		record := make([]cell, len(fields))
		end := len(strings.TrimRight(text[:lineStarts[0]+int(reader.InputOffset())], "\r\n"))
		for k, field := range slices.Backward(fields) {
			line, column := reader.FieldPos(k)
			record[k] = cell{field, s.decoded(field), line, lineStarts[line-1] + column - 1, end}
			end = record[k].from - 1
		}
		if strings.TrimSpace(strings.Join(fields, "")) != "" {
			s.records = append(s.records, record)
		}
	}
}

func (s *sheet) decoded(field string) string {
	if s.legacy {
		field, _ = charmap.Windows1252.NewDecoder().String(field) // every byte means something
	}
	return strings.Join(strings.Fields(field), " ")
}

// checkWidths refuses a record whose cells may have moved to other columns.
func (s *sheet) checkWidths() error {
	for _, record := range s.records {
		if len(record) != len(s.records[0]) {
			return s.fault(record[0], "this row has %d cells, and the header has %d", len(record), len(s.records[0])).
				Hint("export it again")
		}
	}
	return nil
}

func (s *sheet) fault(at cell, format string, args ...any) *diag.Error {
	return diag.Misuse("%s:%d: "+format, append([]any{s.name, at.line}, args...)...)
}

// find is the place in a record of the first of some texts that it has, or -1.
func find(record []cell, texts ...string) int {
	for _, text := range texts {
		if at := slices.IndexFunc(record, func(c cell) bool { return strings.EqualFold(c.text, text) }); at >= 0 && text != "" {
			return at
		}
	}
	return -1
}

// under is a record's text under the first of some headings that there is, or is empty.
func (s *sheet) under(record []cell, headings ...string) string {
	if column := find(s.records[0], headings...); column >= 0 {
		return record[column].text
	}
	return ""
}

// Write writes the file as it was read, but for the cells that were filled in.
func (s *sheet) Write(w io.Writer) error {
	var text strings.Builder
	done := 0
	for _, c := range slices.SortedFunc(maps.Keys(s.edits), func(a, b cell) int { return a.from - b.from }) {
		value := s.edits[c]
		if strings.ContainsAny(value, "\"\r\n"+string(s.separator)) || strings.HasPrefix(s.text[c.from:c.to], `"`) {
			value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
		text.WriteString(s.text[done:c.from] + value)
		done = c.to
	}
	data, err := s.encoding.NewEncoder().String(text.String() + s.text[done:])
	if err == nil {
		_, err = io.WriteString(w, data)
	}
	return err
}
