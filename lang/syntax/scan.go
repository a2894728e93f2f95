package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// scan cuts a text into tokens, comments and line breaks. It never fails: what matches no rule is
// an illegal token, which the parser reports in its turn.
// It writes over the tokens that it is given, if any.
func scan(text diag.Span, reused []lexer.Token) []lexer.Token {
	tokens := slices.Grow(reused[:0], (text.To-text.From)/2) // about as dense as code gets
	for previous := ""; text.From < text.To; {
		rest := text.Text()
		kind, length := measure(rest, previous)
		if kind != blankToken {
			previous = rest[:length]
			tokens = append(tokens, lexer.Token{Type: kind, Value: previous, Pos: lexer.Position{Offset: text.From}})
		}
		text.From += length
	}
	return tokens
}

// measure finds the kind and length of the first token.
func measure(text, previous string) (lexer.TokenType, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.HasPrefix(text, "\r\n"):
		return breakToken, 2
	case isBreak(r):
		return breakToken, size
	case isBlank(r):
		return blankToken, size
	case r == '#':
		return commentToken, prefix(text, func(r rune) bool { return !isBreak(r) })
	case isDigit(r) && previous == ".":
		return numberToken, prefix(text, isDigit)
	case isDigit(r):
		return numberToken, numberLength(text)
	case r == '"' || r == '\'':
		return measureQuoted(text)
	case r == '_' || unicode.IsLetter(r):
		length := prefix(text, inName)
		if isKeyword(text[:length]) {
			return keywordToken, length
		}
		return nameToken, length
	case strings.HasPrefix(text, "/*"): // one fault, however many lines it has
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return illegalToken, end + len("/**/")
		}
		return illegalToken, len(text)
	case previous == "," && strings.HasPrefix(text, "...") && strings.HasPrefix(strings.TrimLeft(text[3:], " \t"), "]"):
		return symbolToken, len("...")
	}
	return measureSymbol(text, size)
}

// prefix is the length of the longest start of text whose characters all pass.
func prefix(text string, pass func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, pass))
}

func isBreak(r rune) bool { return r == '\n' || r == '\r' }

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || '₀' <= r && r <= '₉'
}

func numberLength(text string) int {
	if hasBase(text) {
		return prefix(text, inName)
	}
	length := 0
	// digitsAfter takes in a part that consists of a mark and digits.
	digitsAfter := func(marks ...string) {
		for _, mark := range marks {
			if rest, ok := strings.CutPrefix(text[length:], mark); ok && rest != "" && isDigit(rune(rest[0])) {
				length += len(mark) + prefix(rest, func(r rune) bool { return isDigit(r) || r == '_' })
				return
			}
		}
	}
	digitsAfter("")
	digitsAfter(".")
	digitsAfter("e", "e-", "e+", "E", "E-", "E+")
	return length
}

func hasBase(number string) bool {
	return strings.HasPrefix(number, "0x") || strings.HasPrefix(number, "0b")
}

// measureQuoted makes the rest of the line illegal if the quote is not closed.
func measureQuoted(text string) (lexer.TokenType, int) {
	at := 1
	for escaped := false; at < len(text) && text[at] != '\n' && text[at] != '\r'; at++ {
		if text[at] == text[0] && !escaped {
			if text[0] == '\'' {
				return charToken, at + 1
			}
			return stringToken, at + 1
		}
		escaped = text[at] == '\\' && !escaped
	}
	return illegalToken, at
}

func measureSymbol(text string, first int) (lexer.TokenType, int) {
	for length := min(3, len(text)); length > 0; length-- {
		symbol := text[:length]
		switch {
		case symbol == "--" && !endsHere(text[length:]): // a - -b
		case isSymbol(symbol):
			return symbolToken, length
		case foreignSymbol(symbol).hint != "":
			return illegalToken, length
		}
	}
	return illegalToken, first
}

func endsHere(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return text == "" || strings.ContainsAny(text[:1], "\r\n;#})]")
}

func spanOf(file *diag.File, token lexer.Token) diag.Span {
	return diag.Span{File: file, From: token.Pos.Offset, To: endOf(token)}
}

func endOf(token lexer.Token) int {
	if token.Type == impliedToken {
		return token.Pos.Offset
	}
	return token.Pos.Offset + len(token.Value)
}
