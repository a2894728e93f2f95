package report

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"pram/lang/diag"
)

// Number writes a count in groups of three digits.
func Number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// escapeControls escapes the control characters that encoding/json lets through: those past ASCII's own.
func escapeControls(text []byte) []byte {
	unsafe := func(r rune) bool { return r >= unicode.MaxASCII && diag.Sanitize(string(r)) != string(r) }
	if !bytes.ContainsFunc(text, unsafe) {
		return text
	}
	var safe bytes.Buffer
	for _, r := range string(text) {
		if unsafe(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.Bytes()
}

// Count writes a number with its noun, such as "1 node" or "1,024 nodes".
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Decimal writes a simulated time as Number does, with such decimals as it has.
func Decimal(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) <= 1<<53 {
		return Number(int64(x))
	}
	text := strconv.FormatFloat(x, 'g', 12, 64) // fewer digits than a float has, to hide the rounding in sums
	whole, _, _ := strings.Cut(text, ".")
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil && n != 0 {
		return Number(n) + text[len(whole):]
	}
	return text
}
