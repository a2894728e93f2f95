package syntax

import (
	"errors"
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// Parser parses one file at a time.
type Parser struct {
	grammar    *participle.Parser[File]
	maxNesting int
	source     source
}

// NewParser builds the grammar. Text that nests more than maxNesting deep will be refused.
func NewParser(maxNesting int) *Parser {
	p := &Parser{maxNesting: maxNesting}
	p.grammar = participle.MustBuild[File](
		participle.Lexer(definition{maxNesting}),
		participle.UseLookahead(0), // the grammar is LL(1), and backtracking would be exponential
		participle.Union(statements()...),
		participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (Expr, error) {
			return (&climber{PeekingLexer: tokens, source: p.source, maxNesting: maxNesting}).parse()
		}),
	)
	return p
}

// Parse returns the tree of a file, or of whole statements within one, or else the first fault.
func (p *Parser) Parse(text diag.Span) (*File, *diag.Error) {
	var tree *File
	tokens, err := lexer.Upgrade(newScanner(text, p.maxNesting))
	p.source = source{text.File, tokens}
	if err == nil {
		tree, err = p.grammar.ParseFromLexer(tokens)
	}
	if err == nil {
		return tree, nil
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return nil, fault
	}
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return nil, p.source.unexpected(tokens.Cursor(), expectation(unexpected.Message()))
	}
	// All that is left is participle's cap on repetition.
	return nil, diag.Errorf(diag.Limit, spanOf(text.File, *tokens.Peek()), "a block or list must have fewer than %d items", participle.MaxIterations)
}

// Incomplete reports whether more lines could finish a text: it leaves a bracket open, or ends in
// an operator or comma, and has no fault before that.
func (p *Parser) Incomplete(text string) bool {
	if _, fault := p.Parse(diag.NewFile("", text).Whole()); fault == nil || fault.Kind != diag.Syntax {
		return false
	}
	tokens, stop := p.source.all(), p.source.tokens.Cursor()
	if slices.ContainsFunc(tokens[stop:], func(t lexer.Token) bool { return t.Value != "" }) {
		return false
	}
	_, open := unclosed(tokens, len(tokens)-1)
	return open || stop > 0 && continues(tokens[stop-1].Value)
}
