package values

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"pram/internal/files"
	"pram/internal/present/prose"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// dataFile is one file on its way into one variable.
type dataFile struct {
	*scanner
	v        *ir.Var
	square   bool   // the variable is declared with as many rows as columns
	pick     string // the columns that the user named, if any
	value    machine.Value
	vertices int64 // of a graph; unknown for anything else

	skipped             []string // phrases, for the note
	comments, emptyRows int
	firstGap            int      // where the first empty row inside the data starts, or 0
	remarks             []string // sentences
}

func (r *Reader) file(v *ir.Var, reference string) (Data, error) {
	s, pick, err := r.find(reference)
	if err != nil {
		return Data{}, err
	}
	f := &dataFile{scanner: s, v: v, square: r.isSquare(v), pick: pick, value: empty(v.Type), vertices: unknown}
	if err := f.read(); err != nil {
		return Data{}, about(v.Name, f.value, err)
	}
	data := Data{Values: map[string]machine.Value{v.Name: f.value}, Notes: f.notes(), Files: []string{s.source}}
	if f.vertices != unknown {
		data.graphs = []graphSize{{s.source, f.vertices}}
	}
	return data, nil
}

func (r *Reader) isSquare(v *ir.Var) bool {
	return r.Program != nil && slices.ContainsFunc(r.Program.Inputs, func(input *ir.Input) bool {
		return input.Var == v && len(input.Sizes) == 2 && input.Sizes[0].Param == input.Sizes[1].Param
	})
}

// find tells a file's name from the columns after it. Either may hold a colon, so the longest name that opens wins.
func (r *Reader) find(reference string) (s *scanner, pick string, err error) {
	for end := len(reference); ; {
		s, err = r.open(reference[:end])
		colon := strings.LastIndexByte(reference[:end], ':')
		if s != nil || colon <= 0 || colon == 1 && strings.ContainsAny(reference[2:min(3, end)], `\/`) { // C:\ is a drive
			return s, strings.TrimPrefix(reference[end:], ":"), err
		}
		end = colon
	}
}

// open returns no scanner if there is no such file to read.
func (r *Reader) open(path string) (*scanner, error) {
	open := r.Open
	if open == nil {
		open = files.Open
	}
	file, err := open(path)
	if err != nil {
		return nil, files.Unreadable(path, err)
	}
	defer file.Close()
	s := &scanner{source: path, numbers: &r.numbers}
	if s.text, err = files.Decode(path, file, MaxFileBytes); err == nil && strings.HasPrefix(s.text, "\x1f\x8b") {
		unpacked, err := gzip.NewReader(strings.NewReader(s.text))
		if err != nil {
			return s, files.Unreadable(path, err)
		}
		if s.text, err = files.Decode(path, unpacked, MaxFileBytes); err != nil {
			return s, err
		}
	}
	if start := s.text[:min(len(s.text), 512)]; strings.Contains(start, "\x00") || strings.HasPrefix(start, "BZh") {
		return s, diag.Misuse("%s is not a text file", path).Hint("unpack an archive other than .gz, and save a spreadsheet or a binary array as CSV")
	}
	return s, err
}

// read lets the content choose the format.
func (f *dataFile) read() error {
	f.printed = true
	if f.v.Type.Char {
		return f.readText()
	}
	if isString(strings.TrimSpace(f.text)) {
		return f.readLiteral()
	}
	if read := f.graphFormat(); read != nil {
		return f.readGraph(read)
	}
	top := f.preamble()
	if f.startsValue() {
		f.skipTitles(top.lines)
		return f.readLiteral()
	}
	if t := f.v.Type; t.Dims == 2 && len(t.Fields) > 1 || t.Dims > 2 {
		return diag.Misuse("%s must hold nested JSON lists to fill `%s`, of type %s", f.source, f.v.Name, t)
	}
	if f.done() {
		return f.noNumbers()
	}
	return f.readRows(top)
}

// isString reports whether a text is one JSON string, and no number in quotes.
func isString(text string) bool {
	inside := strings.Trim(text, `"`)
	return strings.HasPrefix(text, `"`) && json.Valid([]byte(text)) && !isNumber(inside) && !couldBeOne(inside)
}

func (f *dataFile) readLiteral() (err error) {
	if f.pick != "" {
		return f.noColumns()
	}
	wrapped := f.takeCall()
	if f.value, err = f.literal(f.v); err != nil {
		return err
	}
	if end := strings.LastIndexByte(f.text, ')'); wrapped && end >= f.at && !strings.Contains(f.text[f.at:end], "[") {
		f.at = end + 1 // past the likes of `, dtype=int32)`
	}
	for f.skipSpace(); f.atComment(); f.skipSpace() {
		f.skipComment()
	}
	return f.end()
}

func (f *dataFile) noNumbers() error {
	return diag.Misuse("%s has no line that holds numbers", f.source).Hint("for an empty array, write []")
}

func (f *dataFile) noColumns() error {
	return diag.Misuse("%s is no table, so it has no column %s", f.source, quote(f.pick))
}

// hasRows reports whether each line is a row or a tuple. In a list, line breaks mean nothing.
func (f *dataFile) hasRows() bool { return f.v.Type.Dims == 2 || len(f.v.Type.Fields) > 1 }

// reserve makes room for so many numbers a line, since growing by steps would leave several copies behind.
func (f *dataFile) reserve(perLine int) {
	rest := f.text[f.at:]
	numbers := min((strings.Count(rest, "\n")+1)*perLine, len(rest)/2+1, MaxNumbers)
	for field := range f.value.Fields {
		f.value.Fields[field] = make([]int64, 0, numbers/len(f.value.Fields))
	}
}

// shape sets the value's lengths, once all its rows are read.
func (f *dataFile) shape(rows, width int64) error {
	switch cells := int64(len(f.value.Fields[0])); f.v.Type.Dims {
	case 0:
		if cells != 1 {
			return diag.Misuse("%s holds %d values, but one is wanted", f.source, cells)
		}
	case 1:
		f.value.Lens[0] = cells
	default:
		f.value.Lens = []int64{rows, width}
	}
	return nil
}

// isNamed reports whether the file's name has one of some endings, packed or not.
func (f *dataFile) isNamed(endings ...string) bool {
	return slices.Contains(endings, path.Ext(strings.TrimSuffix(strings.ToLower(f.source), ".gz")))
}

func (f *dataFile) isSheet() bool { return f.isNamed(".csv", ".tsv") }

// A gap is the empty rows since the last row of data. They count once another such row follows.
type gap struct{ rows, from int }

func (g *gap) widen(from int) {
	if g.rows++; g.rows == 1 {
		g.from = from
	}
}

func (f *dataFile) close(g *gap) {
	if g.rows > 0 {
		f.emptyRows, f.firstGap, g.rows = f.emptyRows+g.rows, cmp.Or(f.firstGap, g.from), 0
	}
}

// refuseGap is for data of one column, where a spreadsheet saves an empty cell as an empty row.
func (f *dataFile) refuseGap() error {
	if f.firstGap == 0 || !f.isSheet() {
		return nil
	}
	return f.blame(f.firstGap, f.firstGap, emptyCell())
}

func (f *dataFile) skip(format string, args ...any) {
	f.skipped = append(f.skipped, fmt.Sprintf(format, args...))
}

func (f *dataFile) remark(format string, args ...any) {
	f.remarks = append(f.remarks, fmt.Sprintf(format, args...))
}

func (f *dataFile) notes() []string {
	if f.comments > 0 {
		f.skip("%s", prose.Count(f.comments, "comment"))
	}
	if f.emptyRows > 0 {
		f.skip("%s", prose.Count(f.emptyRows, "empty row"))
	}
	if len(f.skipped) > 0 {
		f.remark("Reading `%s` from %s skipped %s.", f.v.Name, f.source, prose.List(f.skipped))
	}
	for k, remark := range f.remarks {
		f.remarks[k] = diag.Sanitize(remark)
	}
	return f.remarks
}
