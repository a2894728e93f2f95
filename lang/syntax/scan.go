package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// scanner cuts a text into tokens, and decides where statements end: every statement is followed
// by exactly one endToken.
type scanner struct {
	rest       diag.Span // not yet scanned
	maxNesting int
	tokens     []lexer.Token // scanned, but not yet handed out
	open       []bracket
	depth      int  // open brackets, and the `else if`s that led to them
	elseIfs    int  // in the chain that is being read
	inHeader   bool // a keyword waits for its `{`, which may stand on the next line
}

type bracket struct {
	text    string
	elseIfs int
}

func newScanner(text diag.Span, maxNesting int) *scanner {
	return &scanner{rest: text, maxNesting: maxNesting}
}

// Next implements lexer.Lexer. It fails only on nesting, which must be capped here because
// participle recurses without limit.
func (s *scanner) Next() (lexer.Token, error) {
	const heldBack = 2 // an end of statement, which may be taken back, and what precedes it
	for len(s.tokens) <= heldBack && !s.last().EOF() {
		s.advance()
		if s.depth > s.maxNesting {
			opener := s.last()
			return opener, TooDeep(spanOf(s.rest.File, opener), s.maxNesting)
		}
	}
	next := s.tokens[0]
	if !next.EOF() {
		s.tokens = slices.Delete(s.tokens, 0, 1)
	}
	return next, nil
}

func (s *scanner) advance() {
	text := s.rest.Text()
	if text == "" {
		s.endStatement(s.afterLast())
		s.tokens = append(s.tokens, lexer.EOFToken(s.afterLast().Pos))
		return
	}
	kind, length := s.measure(text)
	if kind != 0 {
		s.accept(lexer.Token{Type: kind, Value: text[:length], Pos: lexer.Position{Offset: s.rest.From}})
	}
	s.rest.From += length
}

// measure finds the kind and length of the first token. Blanks and comments have kind 0.
func (s *scanner) measure(text string) (lexer.TokenType, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '\n' || r == '\r' || r == ';':
		return endToken, size
	case unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b':
		return 0, size
	case r == '#':
		return 0, prefix(text, func(r rune) bool { return r != '\n' && r != '\r' })
	case isDigit(r) && s.last().Value == ".":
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
	}
	return measureSymbol(text, size)
}

// prefix is the length of the longest start of text whose characters all pass.
func prefix(text string, pass func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, pass))
}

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
		case foreignSymbol(symbol) != "":
			return illegalToken, length
		}
	}
	return illegalToken, first
}

func endsHere(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return text == "" || strings.ContainsAny(text[:1], "\r\n;#})]")
}

func (s *scanner) last() lexer.Token {
	if len(s.tokens) == 0 {
		return lexer.Token{Type: endToken}
	}
	return s.tokens[len(s.tokens)-1]
}

// afterLast is an end of statement that has no text of its own.
func (s *scanner) afterLast() lexer.Token {
	last := s.last()
	return lexer.Token{Type: endToken, Pos: lexer.Position{Offset: last.Pos.Offset + len(last.Value)}}
}

func (s *scanner) endStatement(end lexer.Token) {
	if last := s.last(); last.Type != endToken && last.Value != "{" {
		s.tokens = append(s.tokens, end)
	}
}

// resumeStatement takes back the last end of statement.
func (s *scanner) resumeStatement() {
	if len(s.tokens) > 0 && s.last().Type == endToken {
		s.tokens = s.tokens[:len(s.tokens)-1]
	}
}

func (s *scanner) accept(token lexer.Token) {
	switch token.Value {
	case "\n", "\r":
		if inBraces := len(s.open) == 0 || s.open[len(s.open)-1].text == "{"; inBraces && !continues(s.last().Value) {
			s.endStatement(s.afterLast())
		}
		return
	case ";":
		s.inHeader = false
		s.endStatement(token)
		return
	case "else":
		s.resumeStatement()
	case "{":
		if s.inHeader {
			s.resumeStatement()
		}
	case "}":
		s.endStatement(lexer.Token{Type: endToken, Pos: token.Pos})
	}
	s.track(token)
	s.tokens = append(s.tokens, token)
	if token.Value == "}" {
		s.endStatement(s.afterLast())
	}
}

// track follows the nesting.
func (s *scanner) track(token lexer.Token) {
	if s.last().Type == endToken {
		s.inHeader, s.elseIfs = false, 0
	}
	switch token.Value {
	case "if":
		s.inHeader = true
		s.elseIfs++
	case "else", "while", "for", "pardo", "proc", "spmd":
		s.inHeader = true
	case "(", "[", "{":
		s.inHeader = s.inHeader && token.Value != "{"
		s.open = append(s.open, bracket{token.Value, s.elseIfs})
		s.depth += max(s.elseIfs, 1)
		s.elseIfs = 0
	case ")", "]", "}":
		if len(s.open) > 0 {
			s.elseIfs = s.open[len(s.open)-1].elseIfs
			s.depth -= max(s.elseIfs, 1)
			s.open = s.open[:len(s.open)-1]
		}
	}
}

// TooDeep is the error for nesting past the limit.
func TooDeep(at diag.Span, limit int) *diag.Error {
	return diag.Errorf(diag.Limit, at, "the program nests more than %d levels deep", limit).
		Note("each bracket, block, `else if` and prefix operator is a level").
		Hint("split it up with variables or procs, or raise --max-nesting")
}

func spanOf(file *diag.File, token lexer.Token) diag.Span {
	return diag.Span{File: file, From: token.Pos.Offset, To: token.Pos.Offset + len(token.Value)}
}
