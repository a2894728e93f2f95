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

// Parse returns the tree of a file, or its first fault.
func (p *Parser) Parse(file *diag.File) (*File, *diag.Error) {
	s := scan(file, p.maxNesting)
	if s.tooDeep != nil {
		return nil, s.tooDeep
	}
	tokens, _ := lexer.Upgrade((*stream)(&s.tokens)) // a stream never fails
	s.tokens = nil
	p.source = source{file, tokens}
	tree, err := p.grammar.ParseFromLexer(tokens)
	if err == nil {
		return tree, nil
	}
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return nil, fault
	}
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return nil, p.source.unexpected(tokens.Cursor(), expectation(unexpected))
	}
	return nil, p.source.unexpected(tokens.Cursor(), "")
}

// Incomplete reports whether more lines could finish a text: it leaves a bracket open, or ends in
// an operator or comma, and has no fault before that.
func (p *Parser) Incomplete(text string) bool {
	file := diag.NewFile("", text)
	s := scan(file, p.maxNesting)
	if !s.unfinished || s.tooDeep != nil {
		return false
	}
	_, fault := p.Parse(file)
	rest := s.tokens[min(p.source.tokens.Cursor(), len(s.tokens)):]
	return fault != nil && !slices.ContainsFunc(rest, func(t lexer.Token) bool { return t.Value != "" })
}
