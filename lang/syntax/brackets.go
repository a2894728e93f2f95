package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// unclosed finds the innermost bracket that is open at an index, if nothing later closes it.
func unclosed(tokens []lexer.Token, index int) (lexer.Token, bool) {
	var open []int
	for i, token := range tokens {
		if i == index {
			if len(open) == 0 {
				break
			}
			open = open[len(open)-1:]
		}
		if closer(token.Value) != "" {
			open = append(open, i)
		} else if last := len(open) - 1; last >= 0 && token.Value == closer(tokens[open[last]].Value) {
			if open = open[:last]; last == 0 && i >= index {
				break
			}
		}
	}
	if len(open) == 0 {
		return lexer.Token{}, false
	}
	opener := tokens[open[0]]
	return opener, opener.Value != "{" || tokens[index].EOF()
}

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

// blameBracket adds to an error the bracket that may have caused it. If that is on an earlier
// line, where the user will not look, the error moves there.
func (s source) blameBracket(err *diag.Error, opener lexer.Token, tokens []lexer.Token) *diag.Error {
	at := spanOf(s.file, opener)
	if opener.Value == "{" {
		at = s.leakingBrace(tokens, at)
	}
	help := "add the missing `" + closer(opener.Value) + "`"
	switch {
	case opener.Value == "{" || err.Span.Text() == "":
		return diag.Errorf(diag.Syntax, at, "this `%s` is never closed", opener.Value).Hint("%s", help)
	case at.Line() < err.Span.Line():
		return diag.Errorf(diag.Syntax, at, "this `%s` is never closed", opener.Value).Hint("%s", help).
			Also(err.Span, "it is still open here")
	case err.Help == "":
		return err.Also(at, "this `%s` is never closed", opener.Value).Hint("%s", help)
	}
	return err
}

// leakingBrace looks, inside a brace that is never closed, for one that took a `}` which by its
// indentation was meant for another. That is the likelier culprit.
func (s source) leakingBrace(tokens []lexer.Token, outer diag.Span) diag.Span {
	var open []diag.Span
	for _, token := range tokens {
		switch at, last := spanOf(s.file, token), len(open)-1; {
		case at.From <= outer.From:
		case token.Value == "{":
			open = append(open, at)
		case token.Value == "}" && last >= 0:
			if at.Line() != open[last].Line() && indentation(at) < indentation(open[last]) {
				return open[last]
			}
			open = open[:last]
		}
	}
	return outer
}

func indentation(at diag.Span) int {
	line := at.File.Line(at.Line())
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
