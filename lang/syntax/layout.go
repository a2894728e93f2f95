package syntax

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// layout turns scanned tokens into those that the grammar reads. It sets the comments aside, and
// decides where statements end: each is followed by exactly one endToken.
type layout struct {
	*source
	comments []Comment
	open     []bracket
	depth    int  // open brackets, and the `else if`s that led to them
	elseIfs  int  // in the chain that is being read
	inHeader bool // a keyword waits for its `{`, which may stand on the next line
	hanging  bool // a line has ended outside all brackets, perhaps in an operator
	bare     bool // the statement has had neither a keyword nor an assignment
}

type bracket struct {
	lexer.Token
	elseIfs int
}

// run fails only on nesting, which must be capped here because participle recurses without limit.
func (l *layout) run(scanned []lexer.Token) *diag.Error {
	l.tokens = slices.Grow(l.tokens, len(scanned)+len(scanned)/4+2)
	for i, token := range scanned {
		switch token.Type {
		case commentToken:
			l.comments = append(l.comments, Comment{spanOf(l.file, token), i == 0 || scanned[i-1].Type == breakToken})
		case breakToken:
			if l.hanging = !l.inBrackets(); l.hanging && !continues(l.last().Value) {
				l.endStatement(l.afterLast())
			}
		default:
			if l.hanging && cannotContinue(token) {
				l.endStatement(l.afterLast()) // the line above was left unfinished, and this one is not to blame
			}
			l.hanging = false
			l.accept(l.classify(token, scanned[i+1:]))
		}
		if l.depth > l.maxNesting {
			return TooDeep(spanOf(l.file, token), l.maxNesting)
		}
	}
	l.endStatement(l.afterLast())
	l.tokens = append(l.tokens, lexer.EOFToken(l.afterLast().Pos))
	return nil
}

// cannotContinue recognises what may start a line, but never follows an operator.
func cannotContinue(token lexer.Token) bool {
	return token.Value == "}" || token.Type == keywordToken && !continues(token.Value) && token.Value != "pardo"
}

// classify settles the two tokens whose kind depends on the statement around them.
func (l *layout) classify(token lexer.Token, rest []lexer.Token) lexer.Token {
	startsStatement := l.last().Type == endToken || l.last().Value == "{"
	if startsStatement {
		l.bare = true
	}
	switch {
	case token.Value == "type" && startsStatement && len(rest) > 0 && rest[0].Type == nameToken:
		token.Type = keywordToken // elsewhere it is a name like any other
	case token.Value == "++" && l.bare && (startsStatement || !l.inBrackets() && endOf(l.last()) == token.Pos.Offset && endsHere(l.file.Text[endOf(token):])):
		token.Type = illegalToken // `i++`, which must not take in the next line
	}
	l.bare = l.bare && token.Type != keywordToken && !assigns(token.Value)
	return token
}

func (l *layout) accept(token lexer.Token) {
	switch {
	case token.Value == ";" && !l.inBrackets():
		l.inHeader, token.Type = false, endToken
		l.endStatement(token)
		return
	case token.Value == "else", token.Value == "{" && l.inHeader:
		l.resumeStatement()
	case closesBlock(token):
		l.endStatement(lexer.Token{Type: endToken, Pos: token.Pos})
	}
	l.track(token)
	l.tokens = append(l.tokens, token)
	if closesBlock(token) && !l.inBrackets() || token.Value == "++" && token.Type == illegalToken && endsHere(l.file.Text[endOf(token):]) {
		l.endStatement(l.afterLast())
	}
}

// inBrackets reports whether a `(` or `[` is open that will be closed. One that never is does not
// hold its statement open, or it would swallow the rest of the block.
func (l *layout) inBrackets() bool {
	for i := len(l.open) - 1; i >= 0 && l.open[i].Value != "{"; i-- {
		if !l.unclosed[l.open[i].Pos.Offset] {
			return true
		}
	}
	return false
}

func (l *layout) last() lexer.Token {
	if len(l.tokens) == 0 {
		return lexer.Token{Type: endToken}
	}
	return l.tokens[len(l.tokens)-1]
}

// afterLast is an end of statement that has no text of its own.
func (l *layout) afterLast() lexer.Token {
	return lexer.Token{Type: endToken, Pos: lexer.Position{Offset: endOf(l.last())}}
}

func (l *layout) endStatement(end lexer.Token) {
	l.dropUnclosed()
	if last := l.last(); last.Type != endToken && last.Value != "{" {
		l.tokens = append(l.tokens, end)
	}
}

// resumeStatement takes back the last end of statement.
func (l *layout) resumeStatement() {
	if len(l.tokens) > 0 && l.last().Type == endToken {
		l.tokens = l.tokens[:len(l.tokens)-1]
	}
}

// track follows the nesting.
func (l *layout) track(token lexer.Token) {
	if l.last().Type == endToken {
		l.inHeader, l.elseIfs = false, 0
	}
	switch {
	case token.Type == keywordToken && is(token, "if", "else", "while", "for", "pardo", "proc", "spmd") && !l.inBrackets():
		if l.inHeader = true; token.Value == "if" {
			l.elseIfs++
		}
	case closer(token.Value) != "":
		l.inHeader = l.inHeader && token.Value != "{"
		l.open = append(l.open, bracket{token, l.elseIfs})
		l.depth += max(l.elseIfs, 1)
		l.elseIfs = 0
	case closesBracket(token.Value) || token.Type == closeToken:
		l.dropUnclosed()
		if n := len(l.open); n > 0 && (token.Type == closeToken || closer(l.open[n-1].Value) == token.Value) {
			l.pop()
		}
	}
}

func (l *layout) dropUnclosed() {
	for len(l.open) > 0 && l.unclosed[l.open[len(l.open)-1].Pos.Offset] {
		l.pop()
	}
}

func (l *layout) pop() {
	top := len(l.open) - 1
	l.elseIfs, l.open = l.open[top].elseIfs, l.open[:top]
	l.depth -= max(l.elseIfs, 1)
}
