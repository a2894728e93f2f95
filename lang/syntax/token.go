package syntax

import (
	"io"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// The kinds of token. A token's value is its text in the source.
const (
	nameToken lexer.TokenType = iota + 1
	keywordToken
	numberToken
	charToken
	stringToken
	symbolToken
	endToken     // of a statement; it may have no text
	illegalToken // matches no rule, so that the parser reports it in its turn
)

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

// continues reports whether a statement goes on when its line ends in this token.
func continues(text string) bool {
	switch text {
	case ",", "=", "+=", "-=", "*=", "?", ":", "..", "..<", "~", "not", "by", "in":
		return true
	}
	return level(text) > 0
}

// definition names the kinds of token for the grammar.
type definition struct{ maxNesting int }

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": nameToken, "String": stringToken, "End": endToken}
}

func (d definition) Lex(name string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return newScanner(diag.NewFile(name, string(text)).Whole(), d.maxNesting), nil
}
