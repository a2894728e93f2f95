// Package prompt gives the REPL a screen in the page.
//
// The REPL asks for lines, and the page hands them over when the user has typed some. So the session
// runs in a goroutine, and a call lasts from one of its waits to the next. A script, as in the tutorial,
// has all its lines beforehand.
package prompt

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"path"
	"strings"

	"pram/internal/interactive/console"
	"pram/internal/interactive/repl"
	"pram/internal/view"
	"pram/lang/diag"
	"pram/playground/internal/worker"
)

// Methods are this package's.
func Methods() worker.Methods {
	s := new(session)
	return worker.Methods{"enter": worker.Decoded(s.enter), "complete": worker.Decoded(s.complete), "script": worker.Decoded(script)}
}

// screen is the part of console.Screen that a session and a script share.
type screen struct {
	call    worker.Call // the present one
	width   int
	pending bytes.Buffer
	console *console.Console
	cutOff  bool // whether the last entry ran into a limit
}

func (s *screen) Ahead() []byte   { return s.pending.Bytes() }
func (s *screen) Width() int      { return s.width }
func (s *screen) Remember(string) {}
func (s *screen) Close()          {}

func (s *screen) Write(text []byte) (int, error) { return s.call.Print.Write(text) }

func (s *screen) nextLine() string {
	line, _ := s.pending.ReadString('\n') // every line has its ending
	return strings.TrimRight(line, "\r\n")
}

func (s *screen) showError(err error) {
	fault := worker.Explain(err)
	s.cutOff = fault.Kind == diag.Limit
	s.console.Printf("%s", fault.Text)
}

func (s *screen) openFile(name string) (io.ReadCloser, error) {
	s.call.Emit("read", path.Clean(name))
	return s.call.Open(name)
}

func (s *screen) open(whole console.Screen) *repl.REPL {
	s.console = console.Attach(whole, s, s.showError, func() context.Context { return s.call })
	r := repl.New(s.console, worker.Loader(s.openFile), worker.Settings())
	r.Save = func(name, text string) { s.call.Emit("save", map[string]string{"name": name, "text": text}) }
	r.Show = func(recording *view.Recording) error {
		var text bytes.Buffer
		err := recording.WriteJSON(&text)
		if err == nil {
			s.call.Emit("show", json.RawMessage(text.Bytes()))
		}
		return err
	}
	return r
}

// session is the prompt's. It sends all that a terminal would show as "print" events, and each entry that ran
// to its end as an "entry" event, after a "read" for each of its files. Those restore the session in a new worker.
type session struct {
	screen
	typed     chan typing
	waiting   chan string // has the prompt, whenever the REPL needs more
	entry     []string
	inStepper bool // whether that is one of its commands
}

type typing struct {
	Text      string
	Width     int
	Interrupt bool // Ctrl-C
}

// enter returns the next prompt.
func (s *session) enter(c worker.Call, t typing) (string, error) {
	if s.call, s.width = c, t.Width; s.typed == nil {
		s.typed, s.waiting = make(chan typing), make(chan string)
		go s.run(s.open(s))
		<-s.waiting
	}
	s.typed <- t
	return <-s.waiting, nil
}

func (s *session) run(r *repl.REPL) {
	for {
		s.console.Report(r.Run())
		s.console.Printf("A page has no prompt to leave. `:reset` forgets the session.\n")
	}
}

func (s *session) Line(prompt string) (string, error) {
	select {
	case <-s.call.Done(): // Stop also drops the rest of a paste
		s.pending.Reset()
		s.entry = nil
	default:
	}
	if prompt != repl.MorePrompt && s.entry != nil {
		if !s.cutOff || s.inStepper { // such an entry has changed nothing, and would take long again
			s.call.Emit("entry", strings.Join(s.entry, "\n"))
		}
		s.entry = nil
	}
	s.cutOff = false
	if s.pending.Len() == 0 {
		s.waiting <- prompt
		t := <-s.typed
		if t.Interrupt {
			s.entry = nil
			return "", console.ErrInterrupt
		}
		s.pending.WriteString(t.Text + "\n")
	}
	if s.entry == nil {
		s.inStepper = prompt != repl.Prompt
	}
	line := s.nextLine()
	s.entry = append(s.entry, line)
	s.call.Emit("echo", [2]string{prompt, diag.Sanitize(line)})
	return line, nil
}

type completion struct {
	Word       string   `json:"word"`
	Candidates []string `json:"candidates"`
}

func (s *session) complete(c worker.Call, before string) (found completion, err error) {
	if s.typed == nil {
		_, err = s.enter(c, typing{Interrupt: true})
	}
	found.Word, found.Candidates = s.console.Candidates(before)
	return found, err
}
