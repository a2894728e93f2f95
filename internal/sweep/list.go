package sweep

import (
	"cmp"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"pram/internal/values"
	"pram/lang/diag"
)

// split cuts a list at the commas that stand outside brackets and quotes.
func split(list string) (items []string) {
	depth, start, quoted := 0, 0, false
	for at := 0; at < len(list); at++ {
		switch c := list[at]; {
		case quoted && c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(list[start:at])), at+1
		}
	}
	return append(items, strings.TrimSpace(list[start:]))
}

// expand spells out a list of values and ranges, such as "1,3,2^4..2^8".
func expand(list string) ([]string, error) {
	// Without this, 1,000 would silently be two points.
	if regexp.MustCompile(`\d,0\d\d\b`).MatchString(list) {
		return nil, diag.Misuse("`%s` is ambiguous: a comma separates values", list).Hint("write large numbers with digits alone, or as 10^6")
	}
	var all []string
	for _, item := range split(list) {
		if !strings.Contains(item, "..") || strings.HasPrefix(item, "@") {
			all = append(all, item)
			continue
		}
		r, err := parseRange(item)
		if err != nil {
			return nil, err
		}
		before := len(all)
		for x := r.first; x.Cmp(r.last) < 0 || x.Cmp(r.last) == 0 && !r.open; x = r.next(x) {
			if all = append(all, spell(x)); len(all) > MaxPoints {
				return nil, tooMany("`" + list + "` alone")
			}
		}
		if len(all) == before {
			return nil, diag.Misuse("the range `%s` is empty", item).Hint("put the smaller end first")
		}
	}
	return all, nil
}

// span is a range of exact numbers, so that 0..1:0.1 ends on 1.
type span struct {
	first, last, step *big.Rat
	open, geometric   bool
}

func (s span) next(x *big.Rat) *big.Rat {
	if s.geometric {
		return new(big.Rat).Mul(x, s.step)
	}
	return new(big.Rat).Add(x, s.step)
}

func parseRange(text string) (span, error) {
	const help = "write a range as 1..8, 0..100:10, 2^4..2^16 or 16..4096:x4"
	parts := regexp.MustCompile(`^([^\s:]+?)\s*\.\.(<?)\s*([^\s:]+?)(?:\s*(?::|by)\s*([x*×]?)(\S+))?$`).FindStringSubmatch(text)
	if parts == nil {
		return span{}, diag.Misuse("`%s` is not a range", text).Hint(help)
	}
	first, last, step := parts[1], parts[3], cmp.Or(parts[5], "1")
	s := span{open: parts[2] != "", geometric: parts[4] != ""}
	// Between two powers of one base, it is the exponent that counts up.
	if base, _, ok := strings.Cut(first, "^"); ok && strings.HasPrefix(last, base+"^") && !s.geometric {
		s.geometric, step = true, base+"^"+step
	}
	var badFirst, badLast, badStep error
	s.first, badFirst = exactly(first)
	s.last, badLast = exactly(last)
	s.step, badStep = exactly(step)
	switch err := cmp.Or(badFirst, badLast, badStep); {
	case err != nil:
		return span{}, diag.Misuse("in the range `%s`, %v", text, err).Hint(help)
	case s.step.Sign() <= 0:
		return span{}, diag.Misuse("the step of `%s` is not above 0", text)
	case s.geometric && (s.first.Sign() <= 0 || !s.step.IsInt() || s.step.Cmp(big.NewRat(2, 1)) < 0):
		return span{}, diag.Misuse("`%s` multiplies, so it must start above 0, with a whole factor of 2 or more", text)
	}
	return s, nil
}

func exactly(text string) (*big.Rat, error) {
	if n, err := values.Int(text); err == nil {
		return big.NewRat(n, 1), nil
	}
	x, err := values.Float(text)
	if err != nil {
		return nil, err
	}
	if !finite(x) {
		return nil, diag.Misuse("`%s` is not finite", text)
	}
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	return exact, nil
}

func spell(x *big.Rat) string {
	if x.IsInt() {
		return x.RatString()
	}
	nearest, _ := x.Float64()
	return strconv.FormatFloat(nearest, 'g', -1, 64)
}

func tooMany(what string) *diag.Error {
	return diag.Errorf(diag.Limit, diag.Span{}, "a sweep may have %d points, and %s has more", MaxPoints, what).
		Hint("step through powers, as in 2^4..2^20, or take a longer step, as in 0..1000:100")
}
