package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
	"pram/lang/syntax"
)

const halfWritten = `import numbers
import "shapes.pram"
input A: int[n]
# Scales.
proc scale(X: T[m], k) {
  let by_k = x => x * k
  return [by_k(x) for x in X]
}
let p = Point(x: A[0], y: twice(1))
let B = scale(A, p.x)
let C = scale([0.5], 2)
let broken = (1 +
print(n)
`

func analyzeHalfWritten() (*lang.Analysis, *diag.File) {
	file := diag.NewFile("main.pram", halfWritten)
	return lang.Analyze(file, options(map[string]string{"shapes.pram": "# A place.\ntype Point = (x: int, y: int)"})), file
}

func TestSymbolsOfABrokenFile(t *testing.T) {
	a, file := analyzeHalfWritten()
	require.Len(t, a.Errors, 1)
	require.Len(t, a.Trees, 2)
	assert.Nil(t, a.Program())
	for before, want := range map[string]string{
		"print(n":       "param n main.pram:3:14 [main.pram:13:7] [{int false false}]",
		"x => x * k":    "parameter k main.pram:5:21 [main.pram:6:23] [{int false false} {int true false}]",
		"[by_k(x":       "element x main.pram:7:23 [main.pram:7:16] [{float true false} {int true false}]",
		"x => x":        "parameter x main.pram:6:14 [main.pram:6:19] [{float true false} {int true false}]",
		"X: T":          "type T main.pram:5:15 [] [{float false false} {int false false}]",
		"let B":         "let B main.pram:10:5 [] [{int[] false false}]",
		"p.x":           "field x shapes.pram:2:15 [main.pram:9:15 main.pram:10:20] [{int false false}]",
		"= Point":       "type Point shapes.pram:2:6 [main.pram:9:9] [{Point false false}] Point(x: int, y: int) A place.",
		"let C = scale": "proc scale main.pram:5:6 [main.pram:10:9 main.pram:11:9] [] scale(X: T[m], k) Scales.",
		"y: twice":      "proc twice numbers.pram:7:6 [main.pram:9:27] [] twice(x) Doubles a number.\nIt takes one step.",
	} {
		s, at := a.SymbolAt(file, strings.Index(halfWritten, before)+len(before))
		require.NotNil(t, s, before)
		assert.Equal(t, s.Name, at.Text())
		assert.Equal(t, want, strings.TrimSpace(fmt.Sprintln(s.Role, s.Name, s.At, s.Uses, s.Variants, s.Signature, s.Doc)))
	}
}

func TestNamesInScope(t *testing.T) {
	a, _ := analyzeHalfWritten()
	declared := func(before string) (names []string) {
		for _, s := range a.InScope(strings.Index(halfWritten, before) + len(before)) {
			if s.At.File != nil {
				names = append(names, s.Name)
			}
		}
		return names
	}
	assert.Equal(t, []string{"A", "Point", "T", "X", "by_k", "k", "m", "n", "plus", "scale", "twice", "x"}, declared("return ["))
	assert.Equal(t, []string{"A", "Point", "n", "p", "plus", "scale", "twice"}, declared("twice(1))\n"))
}

func TestTypeOfAnExpression(t *testing.T) {
	a, file := analyzeHalfWritten()
	var types []string
	a.Trees[0].Inspect(func(node syntax.Node) bool {
		if e, ok := node.(*syntax.Comprehension); ok {
			types = append(types, fmt.Sprint(e.In(file).Text(), a.TypeOf(e)))
		}
		return true
	})
	assert.Equal(t, []string{"[by_k(x) for x in X][int[] float[]]"}, types)
}

func TestFixesPutTheProgramRight(t *testing.T) {
	for text, want := range map[string]string{
		"var x = 1; x := 2":                     "var x = 1; x = 2",
		"var x = 1; x <- 2":                     "var x = 1; x = 2",
		"var x = 1; x++":                        "var x = 1; x += 1",
		"print(true&&false)":                    "print(true and false)",
		"print(!true)":                          "print(not true)",
		"print(7 mod 2)":                        "print(7 % 2)",
		"if 1 = 2 { }":                          "if 1 == 2 { }",
		"if true { } elif false { }":            "if true { } else if false { }",
		"whle false { }":                        "while false { }",
		"let total = 1; print(totl)":            "let total = 1; print(total)",
		"var A: int[2]; print(A(1))":            "var A: int[2]; print(A[1])",
		"var x: double":                         "var x: float",
		"print(0.5 * (1 / 3))":                  "print(0.5 * (1.0 / 3))",
		"# Top.\nmodel erew\nprint(twice(1))":   "# Top.\nmodel erew\nimport numbers\nprint(twice(1))",
		"# Of f.\nproc f() { print(twice(1)) }": "import numbers\n# Of f.\nproc f() { print(twice(1)) }",
	} {
		a := lang.Analyze(diag.NewFile("main.pram", text), options(nil))
		fix := append(a.Errors, a.Warnings...)[0].Fix
		require.NotNil(t, fix, text)
		assert.Equal(t, want, text[:fix.Span.From]+fix.Text+text[fix.Span.To:])
		assert.Empty(t, compile(t, want).Warnings)
	}
}
