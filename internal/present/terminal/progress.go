package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"pram/lang/diag"
)

const (
	patience      = 500 * time.Millisecond // a quicker job shows nothing
	refresh       = 100 * time.Millisecond
	progressWidth = 76 // a line that wrapped could not be erased
)

// Progress is a status line that rewrites itself. Any goroutine may use it.
type Progress struct {
	w       io.Writer
	enabled bool

	mutex sync.Mutex
	due   time.Time
	width int // of the line on show
}

// NewProgress makes a status line, which stays silent unless w is a terminal.
func NewProgress(w io.Writer) *Progress {
	return &Progress{w: w, enabled: Is(w), due: time.Now().Add(patience)}
}

// Update shows a new status, unless the last one is still fresh.
func (p *Progress) Update(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.enabled || time.Now().Before(p.due) {
		return
	}
	status := diag.Shorten(diag.Sanitize(fmt.Sprintf(format, args...)), progressWidth)
	p.width = max(p.width, utf8.RuneCountInString(status))
	p.due = time.Now().Add(refresh)
	fmt.Fprintf(p.w, "\r%-*s", p.width, status)
}

// Clear erases the line, and whatever Ctrl-C echoed after it.
func (p *Progress) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.width > 0 {
		fmt.Fprintf(p.w, "\r%s\r", strings.Repeat(" ", p.width+len("^C")))
		p.width = 0
	}
}

// Above returns a writer that erases the status line before it writes to w.
func (p *Progress) Above(w io.Writer) io.Writer { return above{p, w} }

type above struct {
	status *Progress
	w      io.Writer
}

func (a above) Write(text []byte) (int, error) {
	a.status.Clear()
	return a.w.Write(text)
}
