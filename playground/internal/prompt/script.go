package prompt

import (
	"io"

	"pram/internal/interactive/repl"
	"pram/playground/internal/worker"
)

// reader goes through a script.
type reader struct {
	screen
	entries []string // that are left
}

type scriptRequest struct {
	Entries []string
	Width   int
}

// script runs some entries in a session of their own. What each prints follows a "begin" event, which has its prompt.
func script(c worker.Call, request scriptRequest) (_ any, err error) {
	r := &reader{screen: screen{call: c, width: request.Width}, entries: request.Entries}
	for session := r.open(r); !r.ended() && err == nil; {
		err = session.Run()
	}
	return nil, err
}

func (r *reader) ended() bool {
	return r.pending.Len() == 0 && len(r.entries) == 0 || r.call.Err() != nil
}

func (r *reader) Line(prompt string) (string, error) {
	if r.ended() || r.pending.Len() == 0 && prompt == repl.MorePrompt { // an open brace does not swallow the next entry
		if prompt != repl.MorePrompt {
			r.console.Out = io.Discard // of leaving the stepper, which nobody asked for
		}
		return "", io.EOF
	}
	if r.pending.Len() == 0 {
		r.pending.WriteString(r.entries[0] + "\n")
		r.entries = r.entries[1:]
		r.call.Emit("begin", prompt)
	}
	return r.nextLine(), nil
}
