package values

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pram/lang/ir"
)

const maxHeaderLines = 1000

// skipHeader passes over the titles and headings above the data, and counts the words of the last.
// A line such as "Lab 3" or "about 3" may be data with a typing error, so it counts as a title only
// if an empty line or plain words follow. Otherwise it is left for the reader to refuse.
func (s *scanner) skipHeader() (headings int) {
	start := s.at
	for lines := 0; lines < maxHeaderLines && !s.done(); lines++ {
		words, numbers := census(s.nextLine())
		if numbers > words {
			break
		}
		if numbers == 0 || words > numbers && headings == 0 {
			start, headings = s.at, cmp.Or(words+numbers, headings)
		}
	}
	s.at = start
	return headings
}

// census counts a line's words and its would-be values.
func census(line string) (words, numbers int) {
	const enough = 1 << 12
	line = strings.TrimLeftFunc(line, isSpace)
	if strings.HasPrefix(line, "[") || strings.HasPrefix(line, "{") {
		return 0, 1
	}
	apart := func(r rune) bool { return isSpace(r) || strings.ContainsRune(`,;"()`, r) }
	for field := range strings.FieldsFuncSeq(line[:min(len(line), enough)], apart) {
		if looksLikeData(field) {
			numbers++
		} else {
			words++
		}
	}
	return words, numbers
}

func looksLikeData(field string) bool {
	missing := []string{"na", "n/a", "null", "none", "?", "-"}
	if slices.Contains(missing, strings.ToLower(field)) || strings.HasPrefix(field, "#") {
		return true
	}
	for _, kind := range []ir.Kind{ir.FloatKind, ir.BoolKind} {
		if _, err := word(kind, field); err == nil {
			return true
		}
	}
	digit, letter := strings.IndexFunc(field, unicode.IsDigit), strings.IndexFunc(field, unicode.IsLetter)
	return digit >= 0 && (letter < 0 || digit < letter)
}
