package repl

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"pram/internal/interactive/console"
	"pram/internal/report"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/syntax"
)

// Prompt asks for an entry, and MorePrompt for a further line of it.
const (
	Prompt     = "pram> "
	MorePrompt = " ...> "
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
		last := ""
		for _, last = range wordsOf(line) {
			braces += map[string]int{"{": 1, "}": -1}[last]
		}
		if braces <= 0 && last != "," && !r.goesOn(text.String()) {
			return text.String(), nil
		}
		if line, err = r.console.Line(MorePrompt); errors.Is(err, io.EOF) {
			return text.String(), nil // its error will say what is missing
		} else if err != nil {
			return "", err
		}
	}
}

// wordsOf lists the tokens of a text, without its comments.
func wordsOf(text string) (words []string) {
	for _, token := range syntax.Tokens(diag.NewFile("", text).Whole()) {
		if token.Kind != syntax.CommentToken {
			words = append(words, token.At.Text())
		}
	}
	return words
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
		line, err := r.console.Line(Prompt)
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
	return r.parser.Incomplete(text) || r.elseFollows(text) || r.definitionFollows(text)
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

func linesOf(text []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// firstWord skips blank lines and comments.
func firstWord(text []byte) string {
	for line := range linesOf(text) {
		if words := wordsOf(string(line)); words != nil {
			return words[0]
		}
	}
	return ""
}

// definitionFollows looks ahead in a paste or a pipe, since a proc or a record may be used above
// its definition.
func (r *REPL) definitionFollows(text string) bool {
	ahead := r.console.Ahead()
	if !strings.ContainsAny(text, "(:") || !bytes.Contains(ahead, []byte("proc ")) && !bytes.Contains(ahead, []byte("type ")) {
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
	for line := range linesOf(ahead) {
		if line[0] == ':' {
			break // a command ends a program
		}
		words := wordsOf(string(line))
		if k := slices.Index(words, at.Text()); k > 0 && (words[k-1] == "proc" || words[k-1] == "type") {
			return true
		}
	}
	return false
}
