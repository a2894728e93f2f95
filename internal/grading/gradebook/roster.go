package gradebook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"pram/internal/grading/submission"
)

// A key is something that a row can be looked up by.
type key struct{ kind, text string }

// index lists each row under its id, its group, its logins and each order of its name.
func (b *Book) index() {
	b.rows = map[key][]*Row{}
	for _, r := range b.Rows {
		keys := []key{{"id", r.ID}, {"group", squashed(r.group)}}
		for _, login := range r.logins {
			keys = append(keys, key{"login", strings.ToLower(asID(login))})
		}
		for _, name := range r.names() {
			keys = append(keys, key{"name", squashed(name)})
		}
		for _, k := range keys {
			if k.text != "" && !slices.Contains(b.rows[k], r) {
				b.rows[k] = append(b.rows[k], r)
			}
		}
	}
}

// names lets the family name come first or last.
func (r *Row) names() (names []string) {
	words := strings.Fields(strings.ReplaceAll(r.Name, ",", " "))
	for k := range words {
		names = append(names, strings.Join(slices.Concat(words[k:], words[:k]), " "))
	}
	return names
}

// InGroup reports whether a name is that of the row's group.
func (r *Row) InGroup(name string) bool { return r.group != "" && squashed(name) == squashed(r.group) }

// Find gives the row that a platform's file name surely means, or all rows of a group. Otherwise it says why it cannot.
func (b *Book) Find(a submission.Author) (_ []*Row, doubt string) {
	switch {
	case a.Anonymous:
		return nil, "an anonymous name cannot be matched to a row; download the submissions again once the names are shown"
	case a.Platform != b.Platform:
		return nil, fmt.Sprintf("its name is %s's, and the gradebook is %s's", a.Platform, b.Platform)
	}
	students := b.agreeing(a.Student, a.ID)
	for end := len(a.Student) - 1; end >= 0 && a.Platform == submission.Canvas && a.ID == ""; end-- { // a quiz joins the two
		students = append(students, b.agreeing(a.Student[:end], a.Student[end:])...)
	}
	members, sameID := b.rows[key{"group", squashed(a.Student)}], b.rows[key{"id", a.ID}]
	if a.Platform == submission.Canvas && (sameID == nil || !slices.Contains(members, sameID[0])) { // it gives a group the id of a member
		members = nil
	}
	switch {
	case members != nil && (students == nil || slices.Contains(members, students[0])):
		if slices.ContainsFunc(members, func(r *Row) bool { return r.group != members[0].group }) {
			return nil, "several groups have such a name"
		}
		return members, ""
	case len(students) == 1 && members == nil:
		return students, ""
	case students != nil:
		return nil, "several rows have this name and id"
	case sameID != nil && a.Platform == submission.Canvas && sameID[0].group == "":
		return nil, fmt.Sprintf("the row with the id %s has another name, %s; if this is a group's work, pass --groups", a.ID, sameID[0].Name)
	case sameID != nil:
		return nil, fmt.Sprintf("the row with the id %s has another name, %s", a.ID, sameID[0].Name)
	}
	return nil, "no row has this name and id"
}

// agreeing gives the rows with an id whose name agrees too. A platform or a spreadsheet may have
// dropped the name's accents, or all its letters beyond ASCII.
func (b *Book) agreeing(name, id string) (rows []*Row) {
	agrees := func(own string) bool {
		somethingLeft := inASCII(name) != "" || squashed(name) == ""
		return squashed(own) == squashed(name) || somethingLeft && inASCII(own) == inASCII(name)
	}
	for _, r := range b.rows[key{"id", id}] {
		// Before Moodle 4, each member of a group has a folder, named after both.
		if slices.Contains(b.Called(name), r) || slices.ContainsFunc(append(r.names(), r.group+r.Name, cmp.Or(r.blindName, r.Name)), agrees) {
			rows = append(rows, r)
		}
	}
	return rows
}

// Called gives the rows that have a text as their login, email address or student number, or else as their whole name.
func (b *Book) Called(text string) []*Row {
	if rows := b.rows[key{"login", strings.ToLower(text)}]; rows != nil {
		return rows
	}
	return b.rows[key{"name", squashed(text)}]
}

// squashed keeps a name's letters and digits, in lower case and without accents.
func squashed(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(name))
}

// inASCII is what is left of a squashed name if its other letters are dropped.
func inASCII(name string) string {
	return squashed(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, norm.NFC.String(name)))
}
