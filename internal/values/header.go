package values

import (
	"slices"
	"strings"
	"unicode"

	"pram/lang/ir"
)

// skipHeader passes over the titles and headings above the data, and counts the last line of
// them in words. A line that may be data with a typing error is left for the reader to refuse.
func (s *scanner) skipHeader() (headings int) {
	const mostWithNumbers = 3 // more such lines are labelled data, not titles
	for withNumbers := 0; !s.done(); {
		from := s.at
		words, numbers, titled := census(s.nextLine())
		if numbers > 0 {
			withNumbers++
		}
		if numbers > words || numbers == words && numbers > 0 && !titled || withNumbers > mostWithNumbers {
			s.at = from
			break
		}
		if words > 0 {
			headings = words + numbers
		}
	}
	return headings
}

// census counts a line's words and its would-be values, and says if it starts as "Lab 3" does.
func census(line string) (words, numbers int, titled bool) {
	const enough = 1 << 12
	line = strings.TrimLeftFunc(line[:min(len(line), enough)], isSpace)
	if strings.HasPrefix(line, "[") || strings.HasPrefix(line, "{") {
		return 0, 1, false
	}
	for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return isSpace(r) || strings.ContainsRune(`,;"()`, r) }) {
		if looksLikeData(field) {
			numbers++
			continue
		}
		if words++; words+numbers == 1 {
			titled = len(field) > 1 && !strings.ContainsFunc(field, unicode.IsDigit)
		}
	}
	return words, numbers, titled
}

func looksLikeData(field string) bool {
	missing := []string{"na", "n/a", "#n/a", "null", "none", "?", "-"}
	if slices.Contains(missing, strings.ToLower(field)) {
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
