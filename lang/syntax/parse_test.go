package syntax

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang/diag"
)

const testNesting = 100

func parse(t *testing.T, text string) *File {
	t.Helper()
	tree, fault := NewParser(testNesting).Parse(diag.NewFile("test", text).Whole())
	require.Nil(t, fault, text)
	return tree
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
	case *Field:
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
		"a ? b : c ? d : e":           "(a ? b : (c ? d : e))",
		"a or b and not c == d":       "(a or (b and (not (c == d))))",
		"not a and not not b":         "((not a) and (not (not b)))",
		"a == b | c xor d & e << f":   "(a == (b | (c xor (d & (e << f)))))",
		"id & 2^d != 0":               "((id & (2 ^ d)) != 0)",
		"a << b + c * d % e":          "(a << (b + ((c * d) % e)))",
		"a - b - c":                   "((a - b) - c)",
		"-a^2 * ~b":                   "((- (a ^ 2)) * (~ b))",
		"2^-h * 2^3^4":                "((2 ^ (- h)) * (2 ^ (3 ^ 4)))",
		"a--b":                        "(a - (- b))",
		"(a < b) == c":                "((a < b) == c)",
		"1..n":                        "{1, n, -, open false}",
		"a ? b : c..<n - 1 by -2":     "{(a ? b : c), (n - 1), (- 2), open true}",
		"E[e].1..t.0":                 "{E[e].1, t.0, -, open false}",
		"f(A, +, -, -1, xor)[i][j]":   "f(A, +, -, (- 1), xor)[i][j]",
		"[(1, 2), (3, 4),]":           "[<1, 2>, <3, 4>]",
		"[010, 1_000, 0xff, 0b11]":    "[10, 1000, 255, 3]",
		"[1.5, 1e3, 2.5E-1, 010.0]":   "[1.5f, 1000f, 0.25f, 10f]",
		`['a', '\n', '\'', 'é', '"']`: "[97, 10, 39, 233, 34]",
		`"a#\"\\ '\t"`:                `"a#\"\\ '\t"`,
		"größe + 数 + x₁":              "((größe + 数) + x₁)",
	} {
		assert.Equal(t, want, show(parse(t, text).Stmts[0].(*Simple).Left), text)
	}
}

func TestWhereStatementsEnd(t *testing.T) {
	for text, want := range map[string]int{
		"":                                   0,
		"\n;; # nothing\n":                   0,
		"a = 1; b = 2\nc = 3":                3,
		"a = 1 +\n  2 # why\n":               1,
		"a =\n\n  b and # why\n c":           1,
		"a = f(1\n, [2\n])":                  1,
		"a = b\n(c, d) = e":                  2,
		"return\na":                          2,
		"if a { }\n# why\nelse { }":          1,
		"if a\n{ b = 1 }\nelse\n{ }":         1,
		"f()\n{ }":                           2,
		"if a { }\n{ }":                      2,
		"{ } { } a = 1":                      3,
		"pardo i in 1..2,\n j in 1..\n 2 {}": 1,
	} {
		assert.Len(t, parse(t, text).Stmts, want, text)
	}
}

func values(t testing.TB, text string) (list []string) {
	t.Helper()
	scanner, err := definition{testNesting}.Lex("test", strings.NewReader(text))
	require.NoError(t, err)
	tokens, err := lexer.ConsumeAll(scanner)
	require.NoError(t, err)
	for _, token := range tokens {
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
		assert.Equal(t, values(t, clean), values(t, variant), "%q", variant)
	}
}

func TestBytesThatAreNotText(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfea\x00": "not UTF-8", "caf\xe9 = 1": "not UTF-8", "print(\"\xe9\")": "not valid UTF-8", "a = \x1b[2J": "U+001B",
	} {
		_, fault := NewParser(testNesting).Parse(diag.NewFile("test", text).Whole())
		assert.Contains(t, fault.Message, want)
	}
}

func TestKeywordsAreSorted(t *testing.T) { assert.IsIncreasing(t, Keywords()) }

func TestOutlineCutsWholeStatements(t *testing.T) {
	var got []string
	for _, section := range Outline(diag.NewFile("m", "# m\nimport a\nproc f (x) {\n  procs = 1\n}\n  proc g() { }")) {
		got = append(got, section.Proc+"|"+section.Text.Text())
	}
	assert.Equal(t, []string{"|# m\n", "|import a\n", "f|proc f (x) {\n  procs = 1\n}\n", "g|  proc g() { }"}, got)
}
