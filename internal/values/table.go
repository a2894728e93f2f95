package values

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pram/internal/present/prose"
	"pram/lang/diag"
)

// table reads a file whose columns have headings, or are picked by number. One mark parts all its cells.
type table struct {
	*dataFile
	between  mark
	headings []cell
	suspect  int // where the last line starts that could be the headings instead, or 0

	roles  []role // per column
	chosen []int  // the columns of data, in the order of the value's fields or columns
}

// role is what a column is to the value.
type role uint8

const (
	data      role = iota
	ignored        // it was not picked
	label          // its heading says that it names the rows
	wordLabel      // it names the rows if every cell is a word
	blank          // it must stay empty
)

func (t *table) read() error {
	for more := true; more && !t.done(); {
		more = t.skipAside(&preamble{})
	}
	first, _ := t.rowAt(t.at, t.between)
	if len(first) == 0 {
		return t.noNumbers()
	}
	if err := t.chooseColumns(first); err != nil {
		return err
	}
	t.reserve(len(t.chosen))
	var row []cell
	rows, empty := int64(0), gap{}
	for !t.done() {
		from, comments := t.at, t.comments
		if row = t.cells(row, t.between, mostColumns+1); filled(row) == 0 && (len(row) != 1 || !row[0].quoted()) {
			if t.comments == comments {
				empty.widen(from)
			}
			continue
		}
		if err := t.add(row, first); err != nil {
			return t.excuse(err)
		}
		t.close(&empty)
		rows++
	}
	if err := t.refuseGap(); err != nil && filled(first) == 1 && filled(t.headings) <= 1 {
		return err
	}
	return t.shape(rows, int64(len(t.chosen)))
}

// excuse adds to the fault of an early line that it may be no data at all.
func (t *table) excuse(err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Span.File != nil && t.suspect > 0 && fault.Span.From <= t.suspect+len(fault.Span.Text()) {
		fault.Hint("if this line holds the headings, put an empty line above it, or start the title with #")
	}
	return err
}

func (t *table) add(row, first []cell) error {
	if len(row) < len(t.roles) && slices.ContainsFunc(t.roles[len(row):], func(r role) bool { return r == data }) ||
		len(row) < len(t.roles) && t.between == bySpaces ||
		len(row) > len(t.roles) && filled(row[len(t.roles):]) > 0 {
		return t.blame(row[0].from, row[len(row)-1].to, diag.Misuse("this row has %d cells, but the table has %d columns", len(row), len(t.roles)))
	}
	for k, role := range t.roles[:min(len(row), len(t.roles))] {
		switch {
		case role == blank && row[k].text != "":
			return t.blame(row[k].from, row[k].to, diag.Misuse("this cell stands in a column that has no heading and starts empty"))
		case role == wordLabel && isNumber(row[k].text):
			return t.blame(first[k].from, first[k].to, misfit(first[k].text, "is not a number, though others in its column are"))
		}
	}
	for k, column := range t.chosen {
		field := min(k, len(t.value.Fields)-1)
		w, err := t.number(row[column], t.value.Type.Kind(field))
		if err != nil {
			return t.suggestPicking(err, row[column], first, column)
		}
		if err := t.store(&t.value, field, w); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) suggestPicking(err error, c cell, first []cell, column int) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Help == "" && t.pick == "" && len(t.chosen) > 1 &&
		column < len(first) && c == first[column] && !holdsNumber(c) && !startsAsNumber(c.text) {
		fault.Hint("to leave this column out, name the others, as in %s", t.picking(slices.DeleteFunc(slices.Clone(t.chosen), func(k int) bool { return k == column })))
	}
	return err
}

// chooseColumns decides what each column is, from its heading and its first cell.
func (t *table) chooseColumns(first []cell) error {
	t.roles = make([]role, max(len(t.headings), len(first)))
	if t.pick == "" && t.v.Type.Record != nil && t.headings != nil {
		return t.matchFields()
	}
	if t.pick != "" {
		if err := t.pickColumns(); err != nil {
			return err
		}
	} else {
		t.takeColumns(first)
	}
	switch fields, unheaded := len(t.value.Fields), slices.IndexFunc(t.chosen, func(k int) bool { return t.heading(k) == "" }); {
	case unheaded >= 0 && t.pick == "":
		return diag.Misuse("column %d of %s has no heading, so it may be data or row labels", t.chosen[unheaded]+1, t.source).
			Hint("pick the columns of data by heading or by number, as in %s", t.picking(t.chosen))
	case len(t.chosen) == 0:
		return diag.Misuse("%s has no column of numbers", t.source)
	case !t.hasRows() && len(t.chosen) > 1, fields > 1 && len(t.chosen) != fields:
		return t.wrongColumns(fields, first)
	}
	return nil
}

// takeColumns takes all but the empty ones, and those on the left that label the rows.
func (t *table) takeColumns(first []cell) {
	for k := range t.roles {
		heading, top := t.heading(k), ""
		if k < len(first) {
			top = first[k].text
		}
		switch leads := len(t.chosen) == 0 && k < len(t.roles)-1; {
		case heading == "" && top == "":
			t.roles[k] = blank
		case leads && (heading == "" || heading == "Unnamed: 0"): // the second is pandas' name for the first
			t.roles[k] = label
		case leads && top != "" && !holdsNumber(first[k]) && !slices.Contains(t.roles, wordLabel):
			t.roles[k] = wordLabel
		default:
			t.chosen = append(t.chosen, k)
		}
	}
	t.skip("the headings")
	if slices.Contains(t.roles, label) || slices.Contains(t.roles, wordLabel) {
		t.skip("the row labels")
	}
}

func (t *table) heading(column int) string {
	if column < len(t.headings) {
		return t.headings[column].text
	}
	return ""
}

// pickColumns takes those that the user named, by heading or by number from 1.
func (t *table) pickColumns() error {
	names := strings.Split(t.pick, ",")
	if len(t.matches(t.pick)) > 0 {
		names = []string{t.pick}
	}
	for k := range t.roles {
		t.roles[k] = ignored
	}
	for _, name := range names {
		found := t.matches(name)
		if len(found) > 1 {
			return diag.Misuse("%s has %d columns headed %s", t.source, len(found), quote(name)).Hint("pick one by its number, such as %d", found[0]+1)
		}
		if len(found) == 0 {
			all := t.names(nil)
			return diag.Misuse("%s has no column %s", t.source, quote(name)).Note("its columns are %s", quoteAll(all)).Suggest(name, all)
		}
		t.chosen, t.roles[found[0]] = append(t.chosen, found[0]), data
	}
	if t.headings != nil {
		t.skip("the headings")
	}
	if others := len(t.roles) - len(t.chosen); others > 0 {
		t.skip("%s", prose.Count(others, "other column"))
	}
	return nil
}

// matches lists the columns with a heading. Failing that it tries any letter case, and then a number.
func (t *table) matches(name string) (columns []int) {
	name = strings.TrimSpace(name)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for k, heading := range t.headings {
			if name != "" && same(norm.NFC.String(heading.text), norm.NFC.String(name)) {
				columns = append(columns, k)
			}
		}
		if columns != nil {
			return columns
		}
	}
	if k, err := strconv.Atoi(name); err == nil && 1 <= k && k <= len(t.roles) {
		return []int{k - 1}
	}
	return nil
}

// names are what picks some columns, or all of them for nil.
func (t *table) names(columns []int) (names []string) {
	for k := range t.roles {
		if columns == nil || slices.Contains(columns, k) {
			names = append(names, cmp.Or(t.heading(k), strconv.Itoa(k+1)))
		}
	}
	return names
}

func quoteAll(names []string) string {
	const most = 20
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, quote(name))
	}
	if len(names) > most {
		shown = append(shown, strconv.Itoa(len(names)-most)+" more")
	}
	return prose.List(shown)
}

// picking shows how to pick some columns.
func (t *table) picking(columns []int) string {
	const most = 8
	return fmt.Sprintf("'%s=@%s:%s'", t.v.Name, t.source, strings.Join(t.names(columns[:min(len(columns), most):min(len(columns), most)]), ","))
}

func (t *table) wrongColumns(wanted int, first []cell) error {
	fault := diag.Misuse("%s gives %s of data, but `%s` takes %d", t.source, prose.Count(len(t.chosen), "column"), t.v.Name, wanted).
		Note("its columns are %s", quoteAll(t.names(nil)))
	numeric := slices.DeleteFunc(slices.Clone(t.chosen), func(k int) bool { return k >= len(first) || !isNumber(first[k].text) })
	if len(t.chosen) > wanted && len(numeric) >= wanted {
		fault.Hint("pick by heading or by number, as in %s", t.picking(numeric[len(numeric)-wanted:]))
	}
	return fault
}
