package syntax

import (
	"errors"
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// maxErrors is how many errors of one text are explained.
const maxErrors = 100

// Parser parses one text at a time.
type Parser struct {
	// Mends makes it guess at each statement that does not parse. A name or value that is missing
	// becomes the empty name. The errors are still those of the text as it stands.
	Mends bool

	grammar    *participle.Parser[statement]
	maxNesting int
	source     *source
	errors     diag.List
	scanned    []lexer.Token // its room is used again, as is that of the source's tokens; a tree has a copy
}

// NewParser builds the grammar. Text that nests more than maxNesting deep will be refused.
func NewParser(maxNesting int) *Parser {
	p := &Parser{maxNesting: maxNesting, source: &source{}}
	p.grammar = participle.MustBuild[statement](
		participle.Lexer(definition{}),
		participle.UseLookahead(0), // the grammar is LL(1), and backtracking would be exponential
		participle.Union(statements()...),
		participle.ParseTypeWith(p.inBlock),
		participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (Expr, error) {
			return (&climber{PeekingLexer: tokens, source: p.source}).parse()
		}),
	)
	return p
}

// Parse returns the tree of a file, or of whole statements within one, with its errors.
func (p *Parser) Parse(text diag.Span) *File { return p.ParseAfter("", text) }

// ParseAfter is Parse for a text that leaves out its first keyword, as `A: int[n]` may leave out `input`.
func (p *Parser) ParseAfter(keyword string, text diag.Span) *File {
	p.scanned = scan(text, p.scanned)
	tree, scanned := &File{Text: text}, p.scanned
	if keyword != "" {
		if !slices.ContainsFunc(scanned, isCode) {
			tree.Errors = diag.List{diag.Errorf(diag.Syntax, text, "expected what follows `%s`, found nothing", keyword)}
			return tree
		}
		scanned = slices.Insert(scanned, 0, lexer.Token{Type: impliedToken, Value: keyword, Pos: lexer.Position{Offset: text.From}})
	}
	if p.prepare(tree, scanned) {
		tree.Stmts = p.statements()
	}
	slices.SortStableFunc(p.errors, func(a, b *diag.Error) int { return a.Span.Line() - b.Span.Line() })
	tree.Errors = slices.CompactFunc(p.errors, func(a, b *diag.Error) bool { return a.Span.Line() == b.Span.Line() })
	if p.errors = nil; p.Mends && len(tree.Errors) > 0 && len(tree.Stmts) > 0 {
		p.mend(tree)
	}
	return tree
}

// prepare lays out a text. It fails if that nests too deeply.
func (p *Parser) prepare(tree *File, scanned []lexer.Token) bool {
	p.source, p.errors = &source{file: tree.Text.File, tokens: p.source.tokens[:0], unclosed: map[int]bool{}, maxNesting: p.maxNesting}, nil
	scanned, braces := closeBraces(p.source.file, scanned)
	for _, opener := range unclosedBrackets(scanned) {
		p.source.unclosed[opener.Pos.Offset] = true
	}
	layout := &layout{source: p.source}
	if tooDeep := layout.run(scanned); tooDeep != nil {
		p.errors = diag.List{tooDeep}
		return false
	}
	for _, brace := range braces[:min(len(braces), maxErrors)] {
		if !p.swallowsBrace(brace) {
			p.errors = append(p.errors, p.source.neverClosed(brace))
		}
	}
	tree.Comments = layout.comments
	return true
}

// statements parses all the tokens that are laid out. Participle copies them into a list that it
// grows bit by bit, so it is given a few statements at a time.
func (p *Parser) statements() (stmts []Stmt) {
	s := p.source
	for s.parsed = 0; !s.tokens[s.parsed].EOF(); {
		batch := firstStatements(s.tokens[s.parsed:])
		tokens, _ := lexer.Upgrade(new(queue(batch))) // a queue never fails
		for !tokens.Peek().EOF() {
			stmts = append(stmts, p.statement(tokens))
		}
		s.parsed += len(batch)
	}
	return stmts
}

// firstStatements cuts some tokens short after a top-level statement, or else before the end of the file.
func firstStatements(tokens []lexer.Token) []lexer.Token {
	const enough = 200
	depth := 0
	for i, token := range tokens {
		switch {
		case token.Value == "{":
			depth++
		case closesBlock(token):
			depth = max(depth-1, 0)
		case token.Type == endToken && depth == 0 && i >= enough:
			return tokens[:i+1]
		}
	}
	return tokens[:len(tokens)-1]
}

// swallowsBrace reports whether the line of a `{` goes on to an illegal token, such as a quote that
// is never closed. That is then the fault to report.
func (p *Parser) swallowsBrace(brace lexer.Token) bool {
	at := spanOf(p.source.file, brace)
	return slices.ContainsFunc(p.source.tokens, func(t lexer.Token) bool {
		return t.Type == illegalToken && t.Pos.Offset > at.From && spanOf(at.File, t).Line() == at.Line()
	})
}

// inBlock parses a statement between braces. It never fails, so neither does the block.
func (p *Parser) inBlock(tokens *lexer.PeekingLexer) (Stmt, error) {
	if next := tokens.Peek(); closesBlock(*next) || next.EOF() {
		return nil, participle.NextMatch
	}
	return p.statement(tokens), nil
}

// statement parses a statement and its end.
func (p *Parser) statement(tokens *lexer.PeekingLexer) Stmt {
	start := tokens.RawCursor()
	parsed, err := p.grammar.ParseFromLexer(tokens, participle.AllowTrailing(true))
	if err == nil && parsed.Stmt != nil {
		return parsed.Stmt
	}
	if len(p.errors) < maxErrors {
		p.errors = append(p.errors, p.explain(err, tokens))
	}
	return p.skip(start, tokens)
}

func (p *Parser) explain(err error, tokens *lexer.PeekingLexer) *diag.Error {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault
	}
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return p.source.unexpected(p.source.parsed+tokens.Cursor(), expectation(unexpected.Message()))
	}
	// All that is left is participle's cap on repetition.
	return diag.Errorf(diag.Limit, spanOf(p.source.file, *tokens.Peek()), "a block or list must have fewer than %d items", participle.MaxIterations)
}

// skip passes over the rest of a statement that does not parse, but for its blocks.
func (p *Parser) skip(start lexer.RawCursor, tokens *lexer.PeekingLexer) *Bad {
	bad := &Bad{}
	bad.note(tokens.Range(start, tokens.RawCursor()))
	for next := tokens.Peek(); !next.EOF() && (next.Type != endToken || tokens.RawCursor() == start); next = tokens.Peek() {
		from := tokens.RawCursor()
		if tokens.Next(); next.Value != "{" {
			bad.note(tokens.Range(from, from+1))
			continue
		}
		block := &Block{}
		for stmt, _ := p.inBlock(tokens); stmt != nil; stmt, _ = p.inBlock(tokens) {
			block.Stmts = append(block.Stmts, stmt)
		}
		tokens.Next()
		block.Tokens = tokens.Range(from, tokens.RawCursor())
		bad.Blocks = append(bad.Blocks, block)
	}
	bad.Tokens = tokens.Range(start, tokens.RawCursor())
	tokens.Next()
	return bad
}

// note keeps the names among some tokens, but for those in braces.
func (b *Bad) note(tokens []lexer.Token) {
	depth := 0
	for i, token := range tokens {
		switch {
		case token.Value == "{":
			depth++
		case closesBlock(token):
			depth--
		case token.Type == nameToken && depth == 0:
			b.Names = append(b.Names, &Ident{Place{tokens[i : i+1]}, token.Value})
		}
	}
}

// Incomplete reports whether more lines could finish a text: it leaves a bracket open, or ends in
// an operator or comma, and has no fault before that.
func (p *Parser) Incomplete(text string) bool {
	tokens := slices.DeleteFunc(scan(diag.NewFile("", text).Whole(), nil), func(t lexer.Token) bool { return !isCode(t) })
	open := unclosedBrackets(tokens)
	if len(tokens) == 0 || len(open) == 0 && !continues(tokens[len(tokens)-1].Value) {
		return false
	}
	closed := []byte(text + "\n")
	for _, opener := range open {
		closed = append(closed, closer(opener.Value)...)
	}
	faults := p.Parse(diag.NewFile("", string(closed)).Whole()).Errors
	return len(faults) == 0 || faults[0].Kind == diag.Syntax && faults[0].Span.From >= endOf(tokens[len(tokens)-1])
}
