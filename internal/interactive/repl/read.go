package repl

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"pram/internal/interactive/console"
	"pram/internal/report"
	"pram/lang"
	"pram/lang/diag"
)

const (
	firstPrompt = "pram> "
	morePrompt  = " ...> "
	// notCode matches a comment, a string or a character.
	notCode = `#.*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'`
)

// read gathers the lines of one entry. It goes on to the closing brace even after a slip, since the
// rest of a block must not run as entries of its own.
func (r *REPL) read() (string, error) {
	line, err := r.readFirst()
	if err != nil || isCommand(line) && !r.takesStatement(line) {
		return line, err
	}
	var text strings.Builder
	for braces := 0; ; text.WriteString("\n") {
		if text.WriteString(line); text.Len() > lang.DefaultMaxSource {
			return "", diag.Errorf(diag.Limit, diag.Span{}, "an entry is longer than %d bytes", lang.DefaultMaxSource)
		}
		code := strings.TrimSpace(r.notCode.ReplaceAllString(line, "0"))
		braces += strings.Count(code, "{") - strings.Count(code, "}")
		if braces <= 0 && !strings.HasSuffix(code, ",") && !r.goesOn(text.String()) {
			return text.String(), nil
		}
		if line, err = r.console.Line(morePrompt); errors.Is(err, io.EOF) {
			return text.String(), nil // its error will say what is missing
		} else if err != nil {
			return "", err
		}
	}
}

func (r *REPL) takesStatement(line string) bool {
	name, _ := console.Cut(line)
	command, _ := r.commands().Find(name)
	return command.Argument == statement
}

// readFirst reads the first line of an entry, with the comments right above it, which may document a proc.
func (r *REPL) readFirst() (string, error) {
	var comments strings.Builder
	for {
		line, err := r.console.Line(firstPrompt)
		switch trimmed := strings.TrimSpace(line); {
		case err != nil || isCommand(line):
			return line, err
		case trimmed == "" || comments.Len() > lang.DefaultMaxSource:
			comments.Reset()
		case trimmed[0] == '#' && !strings.Contains(trimmed, "\n"):
			comments.WriteString(line + "\n")
		default:
			return comments.String() + line, nil
		}
	}
}

// goesOn reports whether the next line belongs to an entry whose braces are closed.
func (r *REPL) goesOn(text string) bool {
	if isCommand(text) {
		_, text = console.Cut(text)
	}
	return r.parser.Incomplete(text) || r.elseFollows(text) || r.procFollows(text)
}

// elseFollows looks ahead in a paste or a pipe, since `else` may start a line.
func (r *REPL) elseFollows(text string) bool {
	if !strings.Contains(text, "}") {
		return false
	}
	if firstWord([]byte(text)) == "if" {
		r.console.AwaitPipe()
	}
	return firstWord(r.console.Ahead()) == "else"
}

// firstWord skips blank lines and comments.
func firstWord(text []byte) string {
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if code := strings.TrimSpace(string(line)); code != "" && code[0] != '#' {
			return strings.TrimSuffix(code, strings.TrimLeftFunc(code, console.InName))
		}
	}
	return ""
}

// procFollows looks ahead in a paste or a pipe, since a proc may be called above its definition.
func (r *REPL) procFollows(text string) bool {
	if !strings.Contains(text, "(") || !bytes.Contains(r.console.Ahead(), []byte("proc ")) {
		return false
	}
	_, err := r.names.Check(diag.NewFile("", text))
	if r.names.Rollback(); err == nil {
		return false
	}
	at := report.Fault(err).Span
	if at.File == nil || r.defines(at.Text()) {
		return false
	}
	between, _, found := bytes.Cut(r.console.Ahead(), []byte("proc "+at.Text()+"("))
	return found && !regexp.MustCompile(`(^|[\r\n]):`).Match(between) // a command ends a program
}
