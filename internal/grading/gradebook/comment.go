package gradebook

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"pram/internal/grading/submission"
)

// A report stands between two marks in plain text, because Moodle's export strips tags and line breaks.
const reportStart, reportEnd = "[pram report]", "[end of pram report]"

var markedReport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)(?:<pre>)?\[pram\s+report\].*\[end\s+of\s+pram\s+report\](?:</pre>)?|<pre class="pram">.*?</pre>`)
})

// The first release wrote no marks, so without its tags such a report is known by its words. It runs from its headline to
// the last of the lines that a report can end in. Most of those have a fixed form. An error's or a print's ends at its
// line break, which Moodle exports as three spaces, or where a sentence starts, which pram's never do with a capital.
var unmarkedReport = sync.OnceValue(func() *regexp.Regexp {
	const (
		headline = `\S+(: \d+% \([\d.]+ of [\d.]+ points\))`
		operand  = `(?:[\d.]*\d|[a-z][a-z\d_]*|\((?:[^()]|\([^()]*\))*\))+`
		formula  = operand + `(?: ?[-+*/^%] ?` + operand + `)*`
		model    = `[ec]r[ec]w(?:-[a-z]+)?`
		verdict  = `(?:within ` + formula + `|` + model + `)(?:, scaled by the share of tests passed)?` +
			`|not judged until (?:a test passes|the growth tests pass)|a hidden test needs a stronger model than ` + model +
			`|on a hidden test your [a-z ]+? (?:is above ` + formula + `|grows faster than(?: (?:1|/|√n|(?:log|n)(?:[²³]|\^[\d.]*\d|\b)))+)` +
			`|at n = [\d,]+ your [^;]+; this exercise allows ` + formula + `, which is [\d,.]*\d`
		points = `(?:passed|failed|skipped)\s+[\d.]+/[\d.]+\s+`
		part   = points + `(?:[a-z]+\s+(?:` + verdict + `)|(?:hidden )?test: (?:[^./]*?, but should be -?\d+\b|\S+))`
		rerun  = `run with(?:\s+--[a-z]+ [^\s\p{Lu}]*[a-z\d])+(?:, but with the (?:first|last) writer winning)?`
		costs  = `(?:[\d,.]+\s+){3}[\d,]+\.\d\d`
		fixed  = part + `|` + rerun + `|` + costs

		phrase = "(?: {0,2}(?:`[^`]*`|" + `[^\s\p{Lu}]|\p{Lu}{2,}\b|\p{Lu}\w*\[))*`
		fault  = `(?: = (?:help:|note:|in )| \| +[-^])` + phrase + `(?: {13}(?:(?:param|input|output) \w+)?` + phrase + `)*`
		word   = `\S\p{Lu}*[^\s\p{Lu}]*`
		prints = rerun + ` {5}printed(?:(?: {3})+ {2}\S(?: {0,2}\S)*)*(?: {3})+ {2}` + word + `(?: {1,2}` + word + `)*`
	)
	return regexp.MustCompile(`(?s)` + headline + `(?: {6}(?:.*\s(?:` + prints + `|` + fixed + `|` + fault + `)|\b` + phrase + `)|.*\s(?:` + fixed + `))?`)
})

// Comment puts a report in a student's comment cell, if there is one. It takes the place of an earlier
// report on one of their files, and all that the instructor wrote stays: a cell with only such a comment is left alone.
func (b *Book) Comment(r *Row, report string, files []*submission.File) {
	if r.comment == nil {
		return
	}
	old, at := r.comment.raw, []int{0, len(r.comment.raw)}
	if r.comment.text != "" {
		at = findReport(old, files)
	}
	if at != nil {
		b.edits[*r.comment] = old[:at[0]] + "<pre>" + reportStart + "\n" + asHTML(report) + reportEnd + "</pre>" + old[at[1]:]
	}
}

// findReport gives where a report starts and ends in a comment, or nil.
func findReport(comment string, files []*submission.File) []int {
	if at := markedReport().FindStringIndex(comment); at != nil {
		return at
	}
	at := unmarkedReport().FindStringSubmatchIndex(comment)
	for _, file := range files { // the headline starts with a file's name, which may have spaces
		for _, name := range []string{filepath.Base(file.Path), html.EscapeString(filepath.Base(file.Path))} {
			if at != nil && strings.HasSuffix(comment[:at[2]], name) {
				at[0] = min(at[0], at[2]-len(name))
			}
		}
	}
	return at
}

// asHTML writes only ASCII, which means the same in whatever encoding the file has.
func asHTML(text string) string {
	var escaped strings.Builder
	for _, r := range html.EscapeString(text) {
		if r > unicode.MaxASCII {
			fmt.Fprintf(&escaped, "&#%d;", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
