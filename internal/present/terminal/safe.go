package terminal

import (
	"io"
	"unicode/utf8"

	"pram/lang/diag"
)

// SafeWriter passes text through diag.Sanitize, so that a program's output cannot drive a terminal.
func SafeWriter(w io.Writer) io.Writer { return &safeWriter{w: w} }

type safeWriter struct {
	w       io.Writer
	pending string // the start of a character that the last write cut in two
}

func (s *safeWriter) Write(p []byte) (int, error) {
	text := s.pending + string(p)
	whole := len(text)
	for at := max(0, whole-utf8.UTFMax+1); at < whole; at++ {
		if !utf8.FullRuneInString(text[at:]) {
			whole = at
		}
	}
	s.pending = text[whole:]
	if _, err := io.WriteString(s.w, diag.Sanitize(text[:whole])); err != nil {
		return 0, err
	}
	return len(p), nil
}
