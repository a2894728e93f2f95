package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// Kind is the class of a token.
type Kind lexer.TokenType

// The kinds of token.
const (
	NameToken    = Kind(nameToken)
	KeywordToken = Kind(keywordToken)
	NumberToken  = Kind(numberToken)
	CharToken    = Kind(charToken)
	StringToken  = Kind(stringToken)
	SymbolToken  = Kind(symbolToken)
	IllegalToken = Kind(illegalToken)
	CommentToken = Kind(commentToken)
)

// A token's value is its text in the source.
const (
	blankToken lexer.TokenType = iota
	nameToken
	keywordToken
	numberToken
	charToken
	stringToken
	symbolToken
	illegalToken
	commentToken
	breakToken   // of a line
	endToken     // of a statement; it has no text unless it is a `;`
	closeToken   // stands for a `}` that is missing, and has no text
	impliedToken // a keyword that the text leaves out, and that takes no room in it
)

func isCode(token lexer.Token) bool { return token.Type != breakToken && token.Type != commentToken }

// Token is one word, number, symbol or comment of a text.
type Token struct {
	Kind Kind
	At   diag.Span
}

// Tokens cuts up any text, whether it parses or not.
func Tokens(text diag.Span) []Token {
	scanned := scan(text, nil)
	tokens := make([]Token, 0, len(scanned))
	for _, token := range scanned {
		if token.Type != breakToken {
			tokens = append(tokens, Token{Kind(token.Type), spanOf(text.File, token)})
		}
	}
	return tokens
}

// NameAround returns the characters around an offset that a name may have.
func NameAround(file *diag.File, offset int) diag.Span {
	return diag.Span{File: file, From: len(strings.TrimRightFunc(file.Text[:offset], inName)), To: offset + prefix(file.Text[offset:], inName)}
}

var keywords = [...]string{
	"and", "assert", "break", "by", "continue", "else", "for", "get", "if", "import", "in", "input", "let",
	"model", "not", "or", "output", "param", "pardo", "print", "proc", "put", "recv", "return", "send",
	"spmd", "sync", "var", "while", "xor",
}

// Keywords lists the reserved words, in order.
func Keywords() []string { return slices.Clone(keywords[:]) }

func isKeyword(word string) bool {
	_, found := slices.BinarySearch(keywords[:], word)
	return found
}

// How tightly operators bind, loosest first.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	compareLevel
	joinLevel
	bitOrLevel
	xorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	signLevel
	powerLevel
)

// level is how tightly a binary operator binds, and 0 for any other token.
func level(op string) int {
	switch op {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=":
		return compareLevel
	case "++":
		return joinLevel
	case "|":
		return bitOrLevel
	case "xor":
		return xorLevel
	case "&":
		return bitAndLevel
	case "<<", ">>":
		return shiftLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	case "^":
		return powerLevel
	}
	return 0
}

func isSymbol(text string) bool {
	switch text {
	case "(", ")", "[", "]", "{", "}", ";", ".":
		return true
	}
	return continues(text)
}

// Continues reports whether a statement goes on when its line ends in this token.
func (t Token) Continues() bool { return continues(t.At.Text()) }

func continues(text string) bool {
	switch text {
	case ",", "?", ":", "..", "..<", "=>", "~", "not", "by", "in":
		return true
	}
	return level(text) > 0 || assigns(text)
}

func assigns(text string) bool {
	switch text {
	case "=", "+=", "-=", "*=", "/=", "%=":
		return true
	}
	return false
}

// definition names the kinds of token for the grammar, which is only ever given tokens.
type definition struct{ lexer.Definition }

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": nameToken, "String": stringToken, "End": endToken, "Close": closeToken}
}

// queue hands out some tokens, and then the end of the file.
type queue []lexer.Token

func (q *queue) Next() (lexer.Token, error) {
	if len(*q) == 0 {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	next := (*q)[0]
	*q = (*q)[1:]
	return next, nil
}
