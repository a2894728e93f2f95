package gradebook

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"pram/lang/diag"
)

// english has the heading of each column that a user may name.
var english = map[string]string{
	"id": "Identifier", "name": "Full name", "group": "Group", "grade": "Grade", "maximum": "Maximum grade", "comments": "Feedback comments",
	"status": "Status", "changeable": "Grade can be changed",
}

// yesWords are how languages say that a grade can be changed. Any other word is taken for a lock.
var yesWords = strings.Fields("yes ja oui sí si sì sim da да так tak ano áno igen kyllä jah jā taip já bai ie evet ναι כן نعم بله ya có ใช่ はい 예 네 是")

// participant matches an identifier in any language: a word, and then the number.
var participant = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\D+?) ?(\d+)$`) })

// isMoodleHeader knows a header by its heading, or else by the participants below its first column.
func isMoodleHeader(records [][]cell, columns Columns) bool {
	if find(records[0], cmp.Or(columns.Moodle["id"], english["id"])) >= 0 {
		return len(records[0]) > 1
	}
	const fewestColumns = 5
	if columns.Moodle["id"] != "" || len(records) < 2 || len(records[0]) < fewestColumns || participant().MatchString(records[0][0].text) {
		return false
	}
	word := participant().FindStringSubmatch(records[1][0].text)
	return word != nil && !slices.ContainsFunc(records[1:], func(record []cell) bool {
		other := participant().FindStringSubmatch(record[0].text)
		return other == nil || other[1] != word[1]
	})
}

// readMoodle reads a worksheet, which is for one assignment and has a row per participant.
func (b *Book) readMoodle(columns Columns) error {
	at, err := b.moodleColumns(columns)
	if err != nil {
		return err
	}
	yes, locked := b.lockWords(at["changeable"], columns.Moodle["yes"])
	for _, record := range b.records[1:] {
		identifier := participant().FindStringSubmatch(record[at["id"]].text)
		if identifier == nil {
			return b.fault(record[0], "%q is no participant's identifier", record[at["id"]].text).Hint("download the worksheet again")
		}
		r := &Row{ID: identifier[2], Name: identifier[1], blindName: identifier[1], grade: record[at["grade"]],
			logins: []string{b.under(record, "id number"), b.under(record, "username")}}
		if r.maximum, err = b.maximumIn(record[at["maximum"]]); err != nil {
			return err
		}
		r.readOptional(record, at)
		if lock := at["changeable"]; lock >= 0 && record[lock].text != "" && !strings.EqualFold(record[lock].text, yes) {
			r.Locked = locked
		}
		b.Rows = append(b.Rows, r)
	}
	return nil
}

func (r *Row) readOptional(record []cell, at map[string]int) {
	if at["name"] >= 0 {
		r.Name = record[at["name"]].text
	}
	if at["group"] >= 0 {
		r.group = record[at["group"]].text
	}
	if r.LateDoubt = "the worksheet has no column Status; name it with --columns status=HEADING"; at["status"] >= 0 {
		r.DaysLate, r.LateDoubt = daysLate(record[at["status"]].text)
	}
	if at["comments"] >= 0 {
		r.comment = &record[at["comments"]]
	}
	for _, c := range record[:at["grade"]] {
		if login, _, isEmail := strings.Cut(c.text, "@"); isEmail && !strings.Contains(c.text, " ") {
			r.logins = append(r.logins, c.text, login)
			break
		}
	}
}

// moodleColumns finds each column by the heading that the user gave, or else by its English one. -1 is none.
func (b *Book) moodleColumns(columns Columns) (map[string]int, error) {
	header, at := b.records[0], map[string]int{}
	given := map[string]string{"grade": columns.Assignment}
	maps.Copy(given, columns.Moodle)
	delete(given, "yes") // a word in the cells, and no heading
	for _, part := range slices.Sorted(maps.Keys(given)) {
		if english[part] == "" {
			return nil, diag.Misuse("--columns has no part %q", part).Hint("it has %s and yes", strings.Join(slices.Sorted(maps.Keys(english)), ", "))
		}
		if given[part] != "" && find(header, given[part]) < 0 {
			return nil, b.fault(header[0], "there is no column %q", given[part])
		}
	}
	for part, heading := range english {
		at[part] = find(header, given[part], heading)
	}
	if at["id"] < 0 || at["grade"] < 0 || at["maximum"] < 0 || at["name"] < 0 && find(header, english["id"]) < 0 {
		b.inferColumns(at)
	}
	if at["grade"] < 0 || at["maximum"] < 0 {
		return nil, b.fault(header[0], "cannot tell which columns hold the grade and the maximum grade").
			Hint("grade the assignment by points, not by a scale, or name them with --columns 'grade=HEADING;maximum=HEADING'")
	}
	if at["changeable"] < 0 && at["maximum"] != find(header, english["maximum"]) {
		b.inferLock(at)
	}
	return at, nil
}

// inferColumns relies on Moodle's fixed order, in any language: the identifier comes first, then the
// name, and the grade stands just before the maximum, the one number that all rows share.
func (b *Book) inferColumns(at map[string]int) {
	isNumber := func(text string) bool { _, ok := number(text); return ok }
	var maxima []int
	for column := 3; column < len(b.records[0]); column++ {
		if b.inAllRows(column, func(text string) bool { return isNumber(text) && text == b.records[1][column].text }) &&
			b.inAllRows(column-1, func(text string) bool { return text == "" || isNumber(text) }) {
			maxima = append(maxima, column)
		}
	}
	inferred := map[string]int{"id": 0, "name": max(at["id"], 0) + 1}
	if last := len(maxima) - 1; last == 0 || last == 1 && maxima[0] == maxima[1]-1 { // all may have the same grade too
		inferred["grade"], inferred["maximum"] = maxima[last]-1, maxima[last]
	}
	for _, part := range slices.Sorted(maps.Keys(inferred)) {
		if at[part] < 0 && inferred[part] < len(b.records[0]) {
			b.infer(at, part, inferred[part])
		}
	}
}

// inferLock finds the column of yes and no. It follows the maximum, with at most the marking workflow's state between them.
func (b *Book) inferLock(at map[string]int) {
	isWord := func(text string) bool {
		return strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsFunc(text, unicode.IsDigit)
	}
	lock := at["maximum"]
	for next := lock + 1; next <= at["maximum"]+2 && next < len(b.records[0]) && next != at["comments"] && b.inAllRows(next, isWord); next++ {
		if lock = next; b.wordIn(lock, yesWords) != "" {
			break
		}
	}
	if lock > at["maximum"] {
		b.infer(at, "changeable", lock)
	}
}

func (b *Book) infer(at map[string]int, part string, column int) {
	at[part], b.Inferred = column, append(b.Inferred, part+"="+b.records[0][column].text)
}

func (b *Book) inAllRows(column int, holds func(text string) bool) bool {
	return len(b.records) > 1 && !slices.ContainsFunc(b.records[1:], func(record []cell) bool { return !holds(record[column].text) })
}

// wordIn is one of some words that a column has, or is empty.
func (b *Book) wordIn(column int, words []string) string {
	for _, record := range b.records[1:] {
		if find(record[column:column+1], words...) >= 0 {
			return record[column].text
		}
	}
	return ""
}

// lockWords finds the word with which a column says that a grade can be changed, and what to say of the other grades.
func (b *Book) lockWords(column int, givenYes string) (yes, locked string) {
	if column >= 0 {
		yes = b.wordIn(column, append([]string{givenYes}, yesWords...))
	}
	if column >= 0 && yes == "" && b.wordIn(column, []string{"no"}) == "" {
		return "", fmt.Sprintf("may have a locked grade, since no cell under %q has a known word for yes; give it with --columns yes=WORD", b.records[0][column].text)
	}
	return yes, "has a locked grade"
}

var lateness = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(\d+) years? )?(?:(\d+) days? )?((?:\d+ \w+ )*)late\b`)
})

// daysLate reads a status such as "Submitted for grading - 2 days 3 hours late". A day begun counts.
// In any language, the status of late work has a number in it.
func daysLate(status string) (days int, doubt string) {
	lower := strings.ToLower(status)
	if late := lateness().FindStringSubmatch(lower); late != nil && late[0] != "late" {
		years, _ := strconv.Atoi(late[1])
		if days, _ = strconv.Atoi(late[2]); late[3] != "" {
			days++
		}
		return 365*years + days, ""
	}
	isEnglish := slices.ContainsFunc([]string{"extension granted", "overdue", " early"}, func(words string) bool { return strings.Contains(lower, words) })
	if isEnglish || !strings.ContainsFunc(status, unicode.IsDigit) {
		return 0, ""
	}
	return 0, fmt.Sprintf("the status is %q; give `days_late` in the overrides, or export the worksheet in English", strings.Trim(status, " -"))
}
