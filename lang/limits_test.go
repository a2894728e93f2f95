package lang_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
	"pram/stdlib"
)

// numbered repeats a format, which is given a counter and the counter plus one.
func numbered(format string, times int) string {
	var text strings.Builder
	for i := range times {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func TestHostileTextIsRefused(t *testing.T) {
	const many = 50_000
	repeat := strings.Repeat
	rotating := fmt.Sprintf("proc f(%[1]sz) { f(z, %[1]s); f(%[1]s0.5) }\nf(%[2]s1)", numbered("a%[1]d, ", 20), repeat("1, ", 20))
	for name, test := range map[string]struct{ text, want string }{
		"parentheses":  {"let x = " + repeat("(", many), "raise the limit"},
		"braces":       {repeat("{", many), "raise the limit"},
		"else if":      {"if true { }" + repeat("\nelse if true { }", many), "raise the limit"},
		"signs":        {"let x = " + repeat("- ", many) + "1", "raise the limit"},
		"conditionals": {"let x = " + repeat("true ? 1 : ", many) + "1", "raise the limit"},
		"powers":       {"let x = " + repeat("2^", many) + "1", "raise the limit"},
		"sum":          {"let x = 1" + repeat("+1", many), "raise the limit"},
		"slices":       {"let x = A" + repeat("[0..1]", many), "raise the limit"},
		"ranges":       {"pardo " + numbered("i%[1]d in 0..1, ", 2000) + "j in 0..1 { }", "raise the limit"},
		"size":         {repeat("#", lang.DefaultMaxSource+1), "bytes of source"},
		"lambdas":      {"proc g() { let f0 = x => x; let g0 = f0\n" + numbered("let f%[2]d = x => f%[1]d(g%[1]d(x)); let g%[2]d = f%[2]d\n", 99) + "}", "too large to check"},
		"filters":      {repeat("print([i for i in 0..1 if true])\n", 3000), "too large to check"},
		"instances":    {rotating, "different sets of argument types"},
	} {
		_, err := compileWith(test.text, options(nil))
		report := fault(t, err).Render(false)
		assert.Equal(t, diag.Limit, fault(t, err).Kind, name)
		assert.Contains(t, report, test.want, name)
		assert.Less(t, len(report), 1000, name)
	}
}

func TestEndlessImportsAreRefused(t *testing.T) {
	deeper := func(path string) (*diag.File, error) { return diag.NewFile(path, `import "a/a.pram"`), nil }
	_, err := compileWith(`import "a.pram"`, lang.Options{Load: deeper})
	assert.Equal(t, diag.Limit, fault(t, err).Kind)
	_, err = compileWith(`import "a.pram"`, lang.Options{Load: deeper, MaxSource: 50})
	assert.Equal(t, "max-source", fault(t, err).Setting)
}

func TestNestingLimitIsExact(t *testing.T) {
	const text = "if true { } else if true { { print((1)) } }"
	_, err := compileWith(text, lang.Options{MaxNesting: 5})
	require.NoError(t, err)
	_, err = compileWith(text, lang.Options{MaxNesting: 4})
	assert.Equal(t, diag.Limit, fault(t, err).Kind)
}

// The checker's effort is bounded by the size of the text, so these fail unless it is linear.
func TestLongChainsAreAccepted(t *testing.T) {
	const n = 3000
	compile(t, "let x = 1"+strings.Repeat(" + 1", n))
	compile(t, numbered("proc f%[1]d(a) { return a > 0 ? f%[1]d(a - 1) : f%[2]d(a) }\n", n/3)+
		fmt.Sprintf("proc f%d(a) { return a }\nf0(1)", n/3))
	compile(t, numbered("proc f%[1]d(a) { return a > 0 ? f%[2]d(a) + f%[1]d(a) + f0(a) : 1 }\n", n/3)+
		fmt.Sprintf("proc f%d(a) { return 0.5 }\nf0(1)", n/3))
	compile(t, "var F: int[]\n"+strings.Repeat("if true { F = F + 1 } else { print(F + 1) }\n", n))
	backwards := compile(t, "proc same(a) { return a }\n"+numbered("var x%[1]d = 0\n", n+1)+
		numbered("x%d = same(x%d)\n", n)+fmt.Sprintf("x%d = random(1, 2)", n))
	assert.True(t, backwards.Globals[0].Data)
}

func BenchmarkCheck(b *testing.B) {
	for name, line := range map[string]string{
		"pardos":  "pardo i in 0..<n { A[i] = A[i] * %d + %d }\n",
		"filters": "let R%d = [e for e in A if e < %d]\n",
		"lambdas": "let s%d = reduce(A, (a, b) => a + b + %d)\n",
		"sorts":   "sort_by(A, x => x * %d + %d)\n",
		"errors":  "let R%d = [e for e in Missing%d]\n",
	} {
		file := diag.NewFile(name, "import prefix; import sort; input A: int[n]\n"+numbered(line, 999))
		b.Run("1000 lines of "+name, func(b *testing.B) {
			for b.Loop() {
				require.Equal(b, name == "errors", len(lang.Analyze(file, lang.Options{Library: stdlib.FS}).Errors) > 0)
			}
		})
	}
}

// A proc of the library is checked once for functions that give the same, and each must still count for itself.
func TestFunctionsThatShareALibraryProcStayApart(t *testing.T) {
	const start = "import prefix\ninput A: int[4]\ninput k: int\nprint(fold(A, (a, b) => a + b, 0))\n"
	for line, want := range map[string]string{
		"print(fold(A, (a, b) => a + k, 0))":                                      "",
		"print(fold(A, (a, b) => a * b, 0))":                                      "`k` is never read",
		"print(fold(A, (a, b) => a < k, 0))":                                      "but this is a bool",
		"print(fold(A, (a, b) => a + k + id, 0))":                                 "only in an `spmd` block",
		"output B: int[4]\nscan(A, (a, b) => a + k)\nscan(B, (a, b) => b)":        "",
		"var F: int[]\nlet V = F\nF = [k]\nprint(fold(A, (a, b) => a * b, 0))":    "",
		"var F: int[]\nlet V = F\nF = [k]\nprint(fold(A, (a, b) => a * V[0], 0))": "`V` is a view",
	} {
		a := lang.Analyze(diag.NewFile("", start+line), lang.Options{Library: stdlib.FS})
		if found := slices.Concat(a.Errors, a.Warnings); want == "" {
			assert.Empty(t, found, line)
		} else {
			assert.ErrorContains(t, found.Err(), want, line)
		}
	}
}
