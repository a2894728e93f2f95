package syntax

import (
	"cmp"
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

// source is the file that is being parsed.
type source struct {
	file   *diag.File
	tokens *lexer.PeekingLexer
}

func (s source) errorf(at lexer.Token, format string, args ...any) *diag.Error {
	return diag.Errorf(diag.Syntax, spanOf(s.file, at), format, args...)
}

// all returns every token, the last of which is the end of the file.
func (s source) all() []lexer.Token {
	rest := *s.tokens
	for !rest.Peek().EOF() {
		rest.Next()
	}
	return rest.Range(0, rest.RawCursor()+1)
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
	case "Ident", "<name>", "Loop", "Param":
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
func (s source) unexpected(index int, expected string) *diag.Error {
	tokens := s.all()
	found := tokens[index]
	slip := newSlip(s.file, tokens, index, expected)
	if found.Type == illegalToken {
		err := s.illegal(found)
		err.Help = cmp.Or(slip.loopHeader(), err.Help)
		return err
	}
	err := s.errorf(found, "expected %s, found %s", expected, s.describe(tokens[index:]))
	err.Help = slip.hint()
	if opener, ok := unclosed(tokens, index); ok {
		return s.blameBracket(err, opener, tokens)
	}
	return err
}

func (s source) describe(rest []lexer.Token) string {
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

func (s source) illegal(token lexer.Token) *diag.Error {
	r, size := utf8.DecodeRuneInString(token.Value)
	switch hint := foreignSymbol(token.Value); {
	case hint != "":
		return s.errorf(token, "pram has no `%s`", token.Value).Hint("%s", hint)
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
