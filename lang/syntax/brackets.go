package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// This file makes up for brackets that are never closed, so that one missing bracket is one error.

func closer(opener string) string {
	switch opener {
	case "(":
		return ")"
	case "[":
		return "]"
	case "{":
		return "}"
	}
	return ""
}

func closesBlock(token lexer.Token) bool { return token.Value == "}" || token.Type == closeToken }

func closesBracket(text string) bool { return text == ")" || text == "]" || text == "}" }

// unclosedBrackets lists the openers that nothing closes, outermost last. A brace closes over any
// other bracket, and those close over one of the other kind.
func unclosedBrackets(tokens []lexer.Token) (unclosed []lexer.Token) {
	var open []lexer.Token
	isTop := func(depth int, text string) bool { return len(open) > depth && open[len(open)-1-depth].Value == text }
	abandon := func() { unclosed, open = append(unclosed, open[len(open)-1]), open[:len(open)-1] }
	for _, token := range tokens {
		var opener string
		switch {
		case closer(token.Value) != "":
			open = append(open, token)
			continue
		case closesBlock(token):
			for opener = "{"; len(open) > 0 && !isTop(0, opener); {
				abandon()
			}
		case token.Value == ")":
			opener = "("
		case token.Value == "]":
			opener = "["
		default:
			continue
		}
		if !isTop(0, opener) && !isTop(0, "{") && isTop(1, opener) {
			abandon()
		}
		if isTop(0, opener) {
			open = open[:len(open)-1]
		}
	}
	for len(open) > 0 {
		abandon()
	}
	return unclosed
}

// openBrace is a `{`, with what the layout of the text says about where its block ends.
type openBrace struct {
	lexer.Token
	indent  int  // of the statement that it belongs to
	trusted bool // something in its block is indented, or stands beside it
}

// braceCloser puts a closeToken where indentation suggests that a missing `}` belongs.
type braceCloser struct {
	missing  int
	open     []openBrace
	out      []lexer.Token
	last     lexer.Token // that is neither a comment nor a line break
	unclosed []lexer.Token
}

// closeBraces returns tokens in which every `{` is closed, and those for which it had to do so.
func closeBraces(file *diag.File, tokens []lexer.Token) (closed, unclosed []lexer.Token) {
	c := &braceCloser{}
	for _, token := range tokens {
		if token.Value == "{" {
			c.missing++
		} else if token.Value == "}" && c.missing > 0 {
			c.missing--
		}
	}
	if c.missing == 0 {
		return tokens, nil
	}
	indent, startsLine := 0, true
	for _, token := range tokens {
		if !isCode(token) {
			c.out, startsLine = append(c.out, token), !continues(c.last.Value)
			continue
		}
		if startsLine {
			indent = indentation(spanOf(file, token))
			c.closeBefore(token, indent)
		}
		c.accept(token, indent, startsLine)
		startsLine = false
	}
	for len(c.open) > 0 {
		c.close()
	}
	return c.out, c.unclosed
}

// closeBefore closes the blocks that a line has evidently left.
func (c *braceCloser) closeBefore(first lexer.Token, indent int) {
	for c.missing > 0 && len(c.open) > 0 {
		inner := c.open[len(c.open)-1]
		outside := indent < inner.indent || indent == inner.indent && first.Value != "}"
		if !outside || !inner.trusted && !is(first, "proc", "input", "output", "spmd") {
			return
		}
		c.close()
	}
}

func (c *braceCloser) accept(token lexer.Token, indent int, startsLine bool) {
	top := len(c.open) - 1
	if top >= 0 && c.last == c.open[top].Token {
		c.open[top].trusted = !startsLine || indent > c.open[top].indent
	}
	if token.Value == "{" {
		c.open = append(c.open, openBrace{Token: token, indent: indent})
	} else if token.Value == "}" && top >= 0 {
		c.open = c.open[:top]
	}
	c.out, c.last = append(c.out, token), token
}

func (c *braceCloser) close() {
	top := len(c.open) - 1
	c.unclosed, c.open = append(c.unclosed, c.open[top].Token), c.open[:top]
	c.out = append(c.out, lexer.Token{Type: closeToken, Pos: lexer.Position{Offset: endOf(c.last)}})
	c.missing--
}

func indentation(at diag.Span) int {
	line := at.File.Line(at.Line())
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
