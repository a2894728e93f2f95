package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// What a parser can be waiting for, besides one given token.
const (
	aValue     = "a value"
	aName      = "a name"
	aType      = "a type"
	aField     = "the name or number of a field"
	aBlock     = "`{`"
	aStatement = "a statement"
	anEnd      = "the end of the statement"
)

const (
	quoteLength = 40
	saveAsUTF8  = "save the file as UTF-8"
)

// Quote returns a piece of source on one line, and short enough for a message.
func Quote(at diag.Span) string {
	return strings.Join(strings.Fields(diag.Shorten(at.Text(), quoteLength)), " ")
}

// source is the text that is being parsed.
type source struct {
	file       *diag.File
	tokens     []lexer.Token // the last is the end of the file
	parsed     int           // how many of them came before those that participle has now
	unclosed   map[int]bool  // the offsets of each `(` and `[` that is never closed
	maxNesting int
	gaps       []gap
	mending    bool // some of the tokens are guesses, so no error is worth explaining
}

func (s *source) errorf(at lexer.Token, format string, args ...any) *diag.Error {
	return diag.Errorf(diag.Syntax, spanOf(s.file, at), format, args...)
}

// expectation rewords what participle wanted, which it states as the rest of a rule.
func expectation(message string) string {
	at := strings.LastIndex(message, `" (expected `)
	if at < 0 {
		return aStatement
	}
	rule := strings.TrimLeft(message[at+len(`" (expected `):len(message)-1], "(")
	switch first, _, _ := strings.Cut(rule, " "); first {
	case "Expr":
		return aValue
	case "Ident", "<name>", "Loop", "Param", "Member":
		return aName
	case "Type":
		return aType
	case "Block", "If":
		return aBlock
	case "<end>":
		return anEnd
	case `"}"`:
		return aStatement
	default:
		return "`" + strings.Trim(first, `"`) + "`"
	}
}

// unexpected explains why the token at an index cannot stand there.
func (s *source) unexpected(index int, expected string) *diag.Error {
	found := s.tokens[index]
	if index > 0 && s.tokens[index-1].Value == "import" && expected == aStatement {
		expected = aName // participle does not say what it wanted after a lookahead
	}
	if s.gaps = append(s.gaps, gap{index, expected}); s.mending {
		return s.errorf(found, "expected %s", expected)
	}
	slip := newSlip(s.file, s.tokens, index, expected)
	if found.Type == illegalToken {
		err := s.illegal(found)
		if header := slip.loopHeader(); header != "" {
			err.Help, err.Fix = header, nil
		}
		return err
	}
	err := s.errorf(found, "expected %s, found %s", expected, s.describe(s.tokens[index:]))
	err.Help = slip.hint()
	if wrong, right := slip.replacement(); right != "" && strings.Contains(err.Help, right) {
		err.Replace(spanOf(s.file, wrong), right)
	}
	for _, token := range slices.Backward(slip.before) {
		if s.unclosed[token.Pos.Offset] && closer(token.Value) != "" {
			return s.blameBracket(err, token)
		}
	}
	return err
}

// blameBracket adds to an error the bracket that may have caused it. If that is on an earlier
// line, where the user will not look, the error moves there.
func (s *source) blameBracket(err *diag.Error, opener lexer.Token) *diag.Error {
	blame := s.neverClosed(opener)
	switch {
	case err.Span.Text() == "":
		return blame
	case blame.Span.Line() < err.Span.Line():
		return blame.Also(err.Span, "it is still open here")
	case err.Help == "":
		return err.Also(blame.Span, "%s", blame.Message).Hint("%s", blame.Help)
	}
	return err
}

func (s *source) neverClosed(opener lexer.Token) *diag.Error {
	return s.errorf(opener, "this `%s` is never closed", opener.Value).Hint("add the missing `%s`", closer(opener.Value))
}

// TooDeep is the error for nesting past the limit.
func TooDeep(at diag.Span, limit int) *diag.Error {
	return diag.Errorf(diag.Limit, at, "the program nests more than %d levels deep", limit).
		Note("each bracket, block, `else if` and prefix operator is a level").
		Hint("split it up with variables or procs, or raise the limit").About("max-nesting")
}

func (s *source) describe(rest []lexer.Token) string {
	switch found := rest[0]; {
	case found.EOF() || found.Value == "" && rest[1].EOF() && !strings.ContainsAny(s.file.Text[found.Pos.Offset:], "\r\n"):
		return "the end of the text"
	case found.Value == "" && rest[1].Value == "}" && rest[1].Pos == found.Pos:
		return "`}`"
	case found.Value == "":
		return "the end of the line"
	default:
		return "`" + Quote(spanOf(s.file, found)) + "`"
	}
}

func (s *source) illegal(token lexer.Token) *diag.Error {
	r, size := utf8.DecodeRuneInString(token.Value)
	if strings.HasPrefix(token.Value, "/*") {
		token.Value = "/*"
	}
	switch hint := foreignSymbol(token.Value).hint; {
	case token.Value == "++":
		return s.errorf(token, "`++` joins two arrays, and does not count up").Hint("%s", hint).Replace(spanOf(s.file, token), " += 1")
	case hint != "":
		err := s.errorf(token, "pram has no `%s`", token.Value).Hint("%s", hint)
		if ours := foreignSymbol(token.Value).replacement; ours != "" {
			err.Replace(spanOf(s.file, token), s.spaced(token, ours))
		}
		return err
	case r == '"' && strings.ContainsAny(token.Value, "“”"):
		return s.errorf(token, "this quote is never closed").Hint("end the text with a straight quote, `\"`")
	case r == '"' || r == '\'':
		return s.errorf(token, "this quote is never closed").Hint("end the text with %c on the same line", r)
	case r == 0 || r == utf8.RuneError && size == 1:
		return s.errorf(token, "this file is not UTF-8 text").Hint(saveAsUTF8)
	case !unicode.IsGraphic(r):
		return s.errorf(token, "unexpected invisible character %U", r).Hint("delete it, or type the line again")
	}
	return s.errorf(token, "unexpected character `%s`", token.Value)
}

// spaced keeps a word that replaces a symbol from running into its neighbours.
func (s *source) spaced(symbol lexer.Token, word string) string {
	if !inName(rune(word[0])) {
		return word
	}
	if before, _ := utf8.DecodeLastRuneInString(s.file.Text[:symbol.Pos.Offset]); inName(before) || closesBracket(string(before)) {
		word = " " + word
	}
	if after, _ := utf8.DecodeRuneInString(s.file.Text[endOf(symbol):]); inName(after) || after == '(' {
		word += " "
	}
	return word
}
