package report

import (
	"bytes"
	"fmt"
	"strconv"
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
