package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// This file finishes half-written statements, so that an editor can tell what their names mean.
//
// Wherever the grammar stops, it is given what it asks for, or rid of what it cannot use, and the
// text is parsed again. A token that is added takes no room, so every node keeps its true place.

// maxRounds bounds the repairs to one statement, since each round parses the whole text.
const maxRounds = 12

// gap is a place where the grammar stopped.
type gap struct {
	index    int // of the token that it found
	expected string
}

// mend puts a guess in the place of each statement of the tree that did not parse.
func (p *Parser) mend(tree *File) {
	p.source.stretchBlocks(tree.Text.To)
	for round := 0; round == 0 || round < maxRounds && len(p.source.gaps) > 0; round++ {
		p.source.repair()
		p.source.mending, p.errors = true, nil
		tree.Stmts = p.statements()
	}
}

// stretchBlocks lets a block whose `}` is missing reach to the code after it, since the blank
// lines before that are where its author is typing.
func (s *source) stretchBlocks(end int) {
	for i, token := range slices.Backward(s.tokens) {
		if token.Type == closeToken {
			s.tokens[i].Pos.Offset = end
		} else if token.Value != "" {
			end = token.Pos.Offset
		}
	}
}

// repair changes the tokens at each gap.
func (s *source) repair() {
	slices.SortStableFunc(s.gaps, func(a, b gap) int { return a.index - b.index })
	repaired, done := make([]lexer.Token, 0, len(s.tokens)+3*len(s.gaps)), 0
	for _, g := range s.gaps {
		if g.index < done || s.tokens[g.index].EOF() {
			continue
		}
		repaired = append(repaired, s.tokens[done:g.index]...)
		added, dropped := patch(s.tokens[g.index:], g.expected)
		after := s.file.Text[s.tokens[g.index].Pos.Offset:]
		for _, token := range added {
			token.Pos.Offset = len(s.file.Text) - len(strings.TrimLeft(after, " \t"))
			repaired = append(repaired, token)
		}
		done = g.index + dropped
	}
	s.tokens, s.gaps = append(repaired, s.tokens[done:]...), nil
}

// patch says what to put before some tokens, and how many of them to drop.
func patch(rest []lexer.Token, expected string) (added []lexer.Token, dropped int) {
	found, end := rest[0], lexer.Token{Type: endToken}
	startsStatement := found.Type == keywordToken && !continues(found.Value) && found.Value != "else"
	switch {
	case found.Type == illegalToken && continues(foreignSymbol(found.Value).replacement):
		return implied(foreignSymbol(found.Value).replacement), 1
	case found.Type == illegalToken, expected == aStatement:
		return nil, 1
	case expected == anEnd && (startsStatement || startsExpr(&found) || found.Value == "{"):
		return []lexer.Token{end}, 0
	case expected == anEnd:
		return []lexer.Token{end}, 1
	case expected == aBlock && found.Value == "=":
		return implied("=="), 1
	case expected == aBlock && (startsStatement || found.Type == endToken):
		return implied("{", "}"), 0
	case expected == aBlock:
		return nil, slices.IndexFunc(rest, func(t lexer.Token) bool { return t.Value == "{" || t.Type == endToken || t.EOF() })
	case !strings.HasPrefix(expected, "`"):
		return []lexer.Token{{Type: nameToken}}, 0
	}
	choices := strings.Split(strings.Trim(expected, "`"), "` or `") // one token, or a comma and a closing bracket
	if startsExpr(&found) {
		return implied(choices[0]), 0
	}
	return implied(choices[len(choices)-1]), 0
}

func implied(texts ...string) (tokens []lexer.Token) {
	for _, text := range texts {
		tokens = append(tokens, lexer.Token{Type: impliedToken, Value: text})
	}
	return tokens
}
