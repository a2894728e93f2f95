package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang/diag"
)

const testNesting = 100

func parse(t *testing.T, text string) *File {
	t.Helper()
	tree := parseAny(text)
	require.Empty(t, tree.Errors, text)
	return tree
}

func parseAny(text string) *File {
	return NewParser(testNesting).Parse(diag.NewFile("test", text).Whole())
}

// show writes an expression with all its parentheses.
func show(expr Expr) string {
	list := func(items []Expr) string {
		shown := make([]string, len(items))
		for i, item := range items {
			shown[i] = show(item)
		}
		return strings.Join(shown, ", ")
	}
	switch e := Unparen(expr).(type) {
	case *Name:
		return e.Name
	case *Operator:
		return e.Op
	case *Int:
		return fmt.Sprint(e.Value)
	case *Float:
		return fmt.Sprintf("%gf", e.Value)
	case *String:
		return fmt.Sprintf("%q", e.Value)
	case *Unary:
		return fmt.Sprintf("(%s %s)", e.Op, show(e.Operand))
	case *Binary:
		return fmt.Sprintf("(%s %s %s)", show(e.Left), e.Op, show(e.Right))
	case *Cond:
		return fmt.Sprintf("(%s ? %s : %s)", show(e.If), show(e.Then), show(e.Else))
	case *Call:
		return fmt.Sprintf("%s(%s)", e.Callee.Name, list(e.Args))
	case *Index:
		return fmt.Sprintf("%s[%s]", show(e.Array), list(e.Subscripts))
	case *Lambda:
		return fmt.Sprintf("(%d => %s)", len(e.Params), show(e.Body))
	case *Named:
		return e.Name.Name + ": " + show(e.Value)
	case *Comprehension:
		return fmt.Sprintf("[%s for %d in %s if %s]", show(e.Item), len(e.Loops), show(e.Loops[0].Over), show(e.Filter))
	case *Field:
		if e.Name != nil {
			return show(e.Tuple) + "." + e.Name.Name
		}
		return fmt.Sprintf("%s.%d", show(e.Tuple), e.Index)
	case *Tuple:
		return "<" + list(e.Items) + ">"
	case *Array:
		return "[" + list(e.Items) + "]"
	case *Range:
		return fmt.Sprintf("{%s, open %t}", list([]Expr{e.From, e.To, e.By}), e.Open)
	}
	return "-"
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a ? b : c ? d : e":                            "(a ? b : (c ? d : e))",
		"a or b and not c == d":                        "(a or (b and (not (c == d))))",
		"not a and not not b":                          "((not a) and (not (not b)))",
		"a == b | c xor d & e << f":                    "(a == (b | (c xor (d & (e << f)))))",
		"id & 2^d != 0":                                "((id & (2 ^ d)) != 0)",
		"a << b + c * d % e":                           "(a << (b + ((c * d) % e)))",
		"A + 1 ++ B | C ++ D < E":                      "((((A + 1) ++ (B | C)) ++ D) < E)",
		"f(x => x ? a : b, (a, b) => c => a, () => 1)": "f((1 => (x ? a : b)), (2 => (1 => a)), (0 => 1))",
		"P(x: c ? a : b, y: p.from.x)":                 "P(x: (c ? a : b), y: p.from.x)",
		"[c ? a : b for (a, b) in E if a < b]":         "[(c ? a : b) for 1 in E if (a < b)]",
		"[i for i in 0..n by 2, j in A]":               "[i for 2 in {0, n, 2, open false} if -]",
		"a - b - c":                                    "((a - b) - c)",
		"-a^2 * ~b":                                    "((- (a ^ 2)) * (~ b))",
		"2^-h * 2^3^4":                                 "((2 ^ (- h)) * (2 ^ (3 ^ 4)))",
		"a--b":                                         "(a - (- b))",
		"(a < b) == c":                                 "((a < b) == c)",
		"1..n":                                         "{1, n, -, open false}",
		"a ? b : c..<n - 1 by -2":                      "{(a ? b : c), (n - 1), (- 2), open true}",
		"E[e].1..t.0":                                  "{E[e].1, t.0, -, open false}",
		"f(A, +, -, -1, xor)[i][j]":                    "f(A, +, -, (- 1), xor)[i][j]",
		"[(1, 2), (3, 4),]":                            "[<1, 2>, <3, 4>]",
		"[010, 1_000, 0xff, 0b11]":                     "[10, 1000, 255, 3]",
		"[1.5, 1e3, 2.5E-1, 010.0]":                    "[1.5f, 1000f, 0.25f, 10f]",
		`['a', '\n', '\'', 'é', '"']`:                  "[97, 10, 39, 233, 34]",
		`"a#\"\\ '\t"`:                                 `"a#\"\\ '\t"`,
		"größe + 数 + x₁":                               "((größe + 数) + x₁)",
	} {
		assert.Equal(t, want, show(parse(t, text).Stmts[0].(*Simple).Left), text)
	}
}

func TestWhereStatementsEnd(t *testing.T) {
	for text, want := range map[string]int{
		"":                             0,
		"\n;; # nothing\n":             0,
		"a = 1; b = 2\nc = 3":          3,
		"a = 1 +\n  2 # why\n":         1,
		"a =\n\n  b and # why\n c":     1,
		"a = f(1\n, [2\n])":            1,
		"a = b\n(c, d) = e":            2,
		"return\na":                    2,
		"if a { }\n# why\nelse { }":    1,
		"if a\n{ b = 1 }\nelse\n{ }":   1,
		"f()\n{ }":                     2,
		"if a { }\n{ }":                2,
		"a = [x for x in A if x]\n{ }": 2,
		"a = L ++\n  R":                1,
		"type = 1; type(2); type P = (a: int,\n b: int,\n)": 3,
		"pardo at in at at at[at] { }":                      1,
		"{ } { } a = 1":                                     3,
		"pardo i in 1..2,\n j in 1..\n 2 {}":                1,
	} {
		assert.Len(t, parse(t, text).Stmts, want, text)
	}
}

// values lists the tokens that the grammar is given.
func values(text string) (list []string) {
	parser := NewParser(testNesting)
	parser.Parse(diag.NewFile("test", text).Whole())
	for _, token := range parser.source.tokens {
		list = append(list, token.Value)
	}
	return list
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const clean = "model erew # café\nif a {\n  b = 1\n}\nelse { }\n"
	for _, variant := range []string{
		"\ufeff" + clean,
		strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "\n", " \n\n"),
		strings.ReplaceAll(clean, " ", "\t"),
		strings.ReplaceAll(clean, " ", "\u00a0"),
		strings.ReplaceAll(clean, " ", "\u202f\u200b"),
		strings.ReplaceAll(clean, "é", "\xe9"),
	} {
		assert.Equal(t, values(clean), values(variant), "%q", variant)
	}
}

func TestBytesThatAreNotText(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfea\x00": "not UTF-8", "caf\xe9 = 1": "not UTF-8", "print(\"\xe9\")": "not valid UTF-8", "a = \x1b[2J": "U+001B",
	} {
		assert.Contains(t, parseAny(text).Errors[0].Message, want)
	}
}

func TestKeywordsAreSorted(t *testing.T) { assert.IsIncreasing(t, Keywords()) }

func TestOutlineCutsWholeStatementsWithTheirComments(t *testing.T) {
	var got []string
	for _, section := range Outline(diag.NewFile("m", "# m\n\nimport a\n# f\n#pram:yields\nproc f (x) {\n  procs = 1\n}\n  proc g() { }")) {
		name := ""
		if section.Proc.File != nil {
			name = section.Proc.Text()
		}
		got = append(got, fmt.Sprint(name, "|", section.Yields, "|", section.Text.Text()))
	}
	assert.Equal(t, []string{"|false|# m\n\n", "|false|import a\n", "f|true|# f\n#pram:yields\nproc f (x) {\n  procs = 1\n}\n", "g|false|  proc g() { }"}, got)
}

// outlineOf writes the statements of a tree, and the blocks inside them.
func outlineOf(node Node) string {
	var parts []string
	for _, part := range Parts(node) {
		if _, isBlock := node.(*Block); isBlock {
			parts = append(parts, strings.TrimPrefix(fmt.Sprintf("%T", part), "*syntax.")+outlineOf(part))
		} else if _, isBlock := part.(*Block); isBlock {
			parts = append(parts, "{"+outlineOf(part)+"}")
		}
	}
	return strings.Join(parts, " ")
}

func TestBrokenTextStillGivesATree(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\nb := 2\nc = 3":                             "Simple Bad Simple",
		"proc f() {\n  a = )\n  return 1\n}\nf()":          "Proc{Bad Return} Simple",
		"for i = 1 to n {\n  a = i\n}\nb = 1":              "Bad{Simple} Simple",
		"for (i = 0; i < n; i++) { a = i }":                "Bad{Simple}",
		"a = f(1\nb = g(2)\nif a { }":                      "Bad Simple If{}",
		"proc f() {\n  if a {\n    b = 1\n}\nproc g() { }": "Proc{If{Simple}} Proc{}",
		"proc f() {\nproc g() { }":                         "Proc{} Proc{}",
		"i++\nj = 1":                                       "Bad Simple",
		"/* a\n b */\nc = 1":                               "Bad Simple",
		"if a { print(\"b) }\nc = 1":                       "If{Bad} Simple",
	} {
		tree := parseAny(text)
		assert.Equal(t, want, outlineOf(&Block{Stmts: tree.Stmts}), text)
		assert.Len(t, tree.Errors, 1, text)
	}
}

func TestALongTextIsParsedAsItsPiecesAre(t *testing.T) {
	const piece = "if a { b = f(+, x: 1); c = ) }\nproc g() {\n  d = [1, 2\n}\n}\n"
	one, all := parseAny(piece), parseAny(strings.Repeat(piece, 20))
	require.Len(t, all.Errors, 20*len(one.Errors))
	assert.Len(t, all.Stmts, 20*len(one.Stmts))
	for k, err := range all.Errors {
		assert.Equal(t, one.Errors[k%len(one.Errors)].Message, err.Message, k)
	}
}

func TestIncomplete(t *testing.T) {
	for _, text := range []string{"proc f() {", "if x {\n  y = 1\n", "f(1,", "[1, 2", "x = 1 +", "x = # later", "if a { } else {", "{ (1"} {
		assert.True(t, NewParser(testNesting).Incomplete(text), text)
	}
	for _, text := range []string{"", "x = 1", "if x { }", "# {", `print("{")`, "x = )", "{ x := 1", `f("a`, "if x", "}", "1 2 +"} {
		assert.False(t, NewParser(testNesting).Incomplete(text), text)
	}
}
