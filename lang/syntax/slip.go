package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// slip is a statement that does not parse.
type slip struct {
	file            *diag.File
	statement       []lexer.Token // up to its end or its block
	before          []lexer.Token // the part of it that parsed
	previous, found lexer.Token
	expected        string
}

func newSlip(file *diag.File, tokens []lexer.Token, index int, expected string) slip {
	boundary := func(t lexer.Token) bool { return t.Type == endToken || t.EOF() || t.Value == "{" }
	from := index
	for from > 0 && !boundary(tokens[from-1]) {
		from--
	}
	to := index + slices.IndexFunc(tokens[index:], boundary)
	s := slip{file: file, statement: tokens[from : to+1], before: tokens[from:index], found: tokens[index], expected: expected}
	if index > from {
		s.previous = tokens[index-1]
	}
	return s
}

// hint guesses what was meant, or returns "".
func (s slip) hint() string {
	return cmp.Or(s.loopHeader(), s.firstWord(), s.reservedWord(), s.missingTimes(), s.arrayForm(), s.strayPunctuation(), s.strayToken(), s.form())
}

// replacement is one token, and what would put the statement right if it stood there instead.
func (s slip) replacement() (wrong lexer.Token, right string) {
	switch first, found := s.statement[0], strings.ToLower(s.found.Value); {
	case is(first, "elif", "elsif", "elseif"):
		return first, "else if"
	case s.misspeltKeyword() != "":
		return first, s.misspeltKeyword()
	case found != s.found.Value && isKeyword(found):
		return s.found, found
	default:
		return s.found, map[string]string{"=": "==", "mod": "%", "div": "/", "step": "by"}[found]
	}
}

func is(token lexer.Token, words ...string) bool { return slices.Contains(words, token.Value) }

func find(tokens []lexer.Token, words ...string) int {
	return slices.IndexFunc(tokens, func(t lexer.Token) bool { return is(t, words...) })
}

// loopHeader rewrites `for i = 1 to n pardo` and its kin.
func (s slip) loopHeader() string {
	keyword, tokens := s.statement[0].Value, s.statement
	if keyword != "for" && keyword != "pardo" {
		return ""
	}
	parallel := find(tokens[1:], "pardo", "parallel", "all") >= 0
	if parallel {
		keyword = "pardo"
	}
	start, to := find(tokens, "=", ":=", "←", "from", "in"), find(tokens, "to")
	if start > 1 && to > start+1 {
		last := tokens[to+1 : len(tokens)-1]
		if end := find(last, "do", "pardo", "in", "parallel", ":", "step"); end >= 0 {
			last = last[:end]
		}
		if len(last) > 0 {
			return fmt.Sprintf("write `%s %s in %s..%s { ... }`",
				keyword, tokens[start-1].Value, s.quote(tokens[start+1:to]), s.quote(last))
		}
	}
	switch {
	case parallel:
		return pardoForm
	case keyword == "for" && s.found.Value == ",":
		return "only `pardo` takes several ranges; put one `for` inside another"
	}
	return ""
}

func (s slip) quote(tokens []lexer.Token) string { return Quote(Place{tokens}.In(s.file)) }

// firstWord catches a statement that starts with a foreign or misspelt keyword.
func (s slip) firstWord() string {
	first := s.statement[0]
	if first.Type != nameToken || assigns(s.statement[1].Value) || is(s.statement[1], "[", ",", ".") {
		return ""
	}
	if hint := ForeignStatement(first.Value); hint != "" {
		return hint
	}
	if near := s.misspeltKeyword(); near != "" {
		return "did you mean `" + near + "`?"
	}
	return ""
}

func (s slip) misspeltKeyword() string {
	if first := s.statement[0]; first.Type == nameToken && (s.previous == first || s.found.Value == "{") {
		return diag.Suggest(first.Value, append(Keywords(), "type"))
	}
	return ""
}

// reservedWord catches a keyword that is used as a name.
func (s slip) reservedWord() string {
	first, word := s.statement[0], s.found
	switch {
	case s.previous == first && (assigns(s.found.Value) || s.found.Value == "[") && !is(first, "var", "let"):
		word = first
	case s.expected == aName, s.expected == aField, first.Value == "proc" && is(s.previous, "(", ","):
	case s.expected != aValue || is(word, "for", "pardo", "if", "else") || continues(word.Value):
		return ""
	}
	if word.Type != keywordToken {
		return ""
	}
	return "`" + word.Value + "` is a reserved word, so it cannot be a name"
}

// missingTimes catches `2i` and `2(i + 1)`.
func (s slip) missingTimes() string {
	touching := s.previous.Pos.Offset+len(s.previous.Value) == s.found.Pos.Offset
	switch {
	case !touching || s.previous.Type != numberToken && s.previous.Value != ")":
		return ""
	case s.found.Value == "(" || s.found.Type == nameToken && s.previous.Value == ")":
		return "a product needs its `*`, as in `2*(i + 1)`"
	case s.found.Type == nameToken:
		return fmt.Sprintf("a product needs its `*`: `%s*%s`", s.previous.Value, s.found.Value)
	}
	return ""
}

// arrayForm catches comprehensions, lambdas and parallel results as other languages write them.
func (s slip) arrayForm() string {
	switch found := s.found.Value; {
	case found == "for" && s.expected == "`]`":
		return "a comma parts the ranges: `[e for i in 0..<n, j in 0..<m]`"
	case found == "for" && strings.HasPrefix(s.expected, "`,` or"):
		return "a comprehension stands alone in square brackets: `[e for x in A]`"
	case found == "pardo" && s.expected == aValue:
		return "`pardo { }` gives values only to a declaration: `let (a, b) = pardo { f(L); f(R) }`"
	case found == "++" && s.expected != aValue:
		return foreignSymbol(found).hint
	case s.previous.Value == "lambda":
		return "a lambda is `x => x + 1` or `(a, b) => a + b`"
	case found == "{" && s.previous.Value == "=>":
		return "a lambda's body is one expression; for statements, write a `proc`"
	case found == "(" && len(s.before) > 1 && s.before[len(s.before)-2].Value == ".":
		return "a proc is called by its name alone: `" + s.previous.Value + "(...)`"
	}
	return ""
}

func (s slip) strayPunctuation() string {
	first, inBrackets := s.statement[0].Value, strings.HasPrefix(s.expected, "`,` or")
	switch found := s.found.Value; {
	case found == "=" && (inBrackets || find(s.statement, "if", "while", "assert", "return", "?") >= 0):
		return "`=` assigns; to compare, write `==`"
	case found == "=" && s.expected == anEnd:
		return "to compare, write `==`; to assign several variables, write `(a, b) = (1, 2)`"
	case found == ":" && (s.expected == "`,` or `]`" || s.previous.Value == "["), found == "]" && strings.HasPrefix(s.previous.Value, ".."):
		return "a slice names both its ends: `A[lo..<hi]`"
	case found == ":" && first == "proc":
		return "a proc's result type is inferred, and its body stands in braces"
	case found == ":" && s.expected == aBlock:
		return bracesHint
	case found == ":" && s.expected == anEnd:
		return "a declaration starts with `var`: `var A: int[n]`"
	case found == "," && s.expected == anEnd && first != "import":
		return "several values or names stand in parentheses, as in `(a, b) = (b, a)`; otherwise give each its own statement"
	}
	return ""
}

func (s slip) strayToken() string {
	switch found := s.found.Value; {
	case found == "else" && s.expected != aValue:
		return "`else` must follow the `}` of an `if`"
	case found == "if" && s.expected != aBlock:
		return "to choose between two values, write `c ? a : b`"
	case found == "not":
		return "`not` binds loosely, so put it in parentheses: `a == (not b)`; unequal is `!=`"
	case found == "}" && s.expected == aStatement, is(s.found, ")", "]") && (s.expected == anEnd || s.expected == aBlock):
		return "this `" + found + "` closes nothing"
	case s.statement[0].Value == "proc" && is(s.previous, "int", "float", "bool") && s.found.Type == nameToken:
		return fmt.Sprintf("a type follows its name: `%s: %s`", found, s.previous.Value)
	case found == "{" && is(s.previous, "=", "(", "++", "return"):
		return "an array is written `[1, 2, 3]`, or `[e for x in A if c]`"
	case found == "." && s.expected == aValue, s.previous.Value == ".":
		return "a float has digits on both sides of its point, as in `0.5` and `1.0`"
	case s.expected == aStatement && level(found) > 0:
		return "to continue a statement, put the operator at the end of the line above"
	}
	return foreignWord(s.found.Value)
}

// form shows how the statement is written.
func (s slip) form() string {
	if s.expected == aValue && !is(s.previous, "[", "if", "while", "in") || strings.HasPrefix(s.expected, "`,` or") {
		return ""
	}
	switch s.statement[0].Value {
	case "if", "while", "}":
		return bracesHint
	case "for":
		return forForm
	case "pardo":
		return pardoForm
	case "proc":
		return ForeignStatement("procedure")
	case "type":
		return recordForm
	case "import":
		return ForeignStatement("include")
	case "model":
		return "write `model erew`, `model crew` or `model crcw-common`"
	case "print":
		return "write `print(a, \"text\")`"
	case "var", "input", "output":
		if s.expected != anEnd || s.found.Value == "[" {
			return fmt.Sprintf("write `%[1]s x: int` or `%[1]s A: int[n]`, with `= value` after it if you like", s.statement[0].Value)
		}
	case "send":
		return "write `send value to node`, and perhaps `tag t`"
	case "recv":
		return "write `recv target from node` or `from any`, and perhaps `tag t`, `as s` and `size k`, in that order"
	case "put":
		return "write `put value into target at node`, or `put value onto Q at node` to append"
	case "get":
		return "write `get source at node into target`"
	case "sync":
		return "write `sync` on its own"
	}
	return ""
}
