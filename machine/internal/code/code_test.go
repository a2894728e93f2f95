package code_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
)

func compile(t *testing.T, source string, plain bool) *code.Program {
	t.Helper()
	program, err := lang.Compile(diag.NewFile("test.pram", "param n = 8\nvar A: int[n]\n"+source), lang.Options{})
	require.NoError(t, err)
	compiled, fault := code.Compile(program, code.Options{Plain: plain, MaxDepth: 100, Given: func(*ir.Var) ([]int64, bool) { return nil, false }})
	require.Nil(t, fault)
	return compiled
}

func TestAPardoBecomesABodyWithAJoin(t *testing.T) {
	assert.Equal(t, `body 0
  0 eval
      s8 = declare 0
      s9 = move 8
  1 fork body 1
  2 wait
  3 exit
body 1
  0 if step to 1 or else 2
      t0 = locate s9 s8 0 8 1
      t1 = fetch t0
      unless lt 0 t1
  1 eval step
      t0 = locate s9 s8 0 8 1
      t1 = locate s9 s8 1 8 1
      t2 = fetch t1
      t3 = add! t2 16
      store t0 t3
  2 join from 0
  3 exit
`, compile(t, "pardo i in 1..<n { if A[i] > 0 { A[i] = A[i - 1] + n * 2 } }", false).String())
}

func TestWhatTheOptimiserRemovesAndKeeps(t *testing.T) {
	for name, c := range map[string]struct {
		source, word     string
		plain, optimised int
	}{
		"a constant is folded":                {"A[0] = n * 2", "mul", 1, 0},
		"a constant that overflows is not":    {"A[0] = n * maxint", "mul!", 1, 1},
		"a subexpression is shared":           {"let x = A[0]\nA[1] = x * x + x * x", "mul!", 2, 1},
		"a subscript in range needs no check": {"pardo i in 1..<n { A[i - 1] = 0 }", "locate!", 1, 0},
		"one that may miss keeps it":          {"pardo i in 1..<n { A[i + 1] = 0 }", "locate!", 1, 1},
		"a value that is not used may fail":   {"let x = 1 / A[0]", "div!", 1, 1},
		"a halving is a shift":                {"A[1] = A[0] / 2", "shr", 0, 1},
		"so is a division by 2^k":             {"A[1] = A[0] / 2^A[2] + A[0] % 2^A[3]", "div!", 1, 0},
		"a square is a product":               {"A[1] = int((A[0] + 0.5)^2)", "pow", 1, 0},
		"a small proc is inlined":             {"proc f(k) { return k + 1 }\nA[1] = f(A[0])", "call", 1, 0},
		"a recursive one is not":              {"proc f(k) { if k > 0 { f(k - 1) } }\nf(A[0])", "call", 2, 2},
		"inlining keeps every step":           {"proc f(k) { return k + 1 }\nA[1] = f(A[0])", "step", 3, 3},
	} {
		assert.Equal(t, c.plain, strings.Count(compile(t, c.source, true).String(), c.word), name)
		assert.Equal(t, c.optimised, strings.Count(compile(t, c.source, false).String(), c.word), name)
	}
}

func TestParamsAliasOnlyIfSomeCallsMayPassOneArray(t *testing.T) {
	for calls, may := range map[string]bool{
		"f(A, B)":                  false,
		"f(A, B); f(A + 1, B + 1)": false,
		"g(A, B, 3)":               false,
		"f(A[0..<4], A[4..<8])":    true,
		"f(A, B); g(B, B, 3)":      true,
		"f(A, A[0] > 0 ? A : B)":   true,
		"f(A, same(A))":            true,
		"pardo i in 0..1 { h(A) }": true,
		"pardo i in 0..1 { h(B) }": false,
	} {
		bodies := compile(t, `var B: int[n]
			proc f(X, Y) { X[0] = Y[0] }
			proc g(X, Y, d) { if d > 0 { g(X, Y, d - 1) } else { f(X, Y) } }
			proc h(Y) { f(A, Y) }
			proc same(X) { return X }
			`+calls, true).Bodies
		f := bodies[slices.IndexFunc(bodies, func(b *code.Body) bool { return b.Proc == "f" })]
		assert.Equal(t, may, f.Regs[f.Params[0]].Origin.MayAlias(f.Regs[f.Params[len(f.Params)/2]].Origin), calls)
	}
}
