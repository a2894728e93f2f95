package machine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// posting returns a program whose arms print, and write to scalars that they mostly do not read.
func posting(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 17))}
	keep := map[Policy]string{Max: "max", Min: "min"}[modelFor(seed).Writes]
	writes := []string{"x = V", "x = 3", "y = V * 0.1", "(x, y) = (V, 0.0 * (V - 4))", "if V == 3 { x = V }", "y = (V % 3) / 0.0"}
	switch {
	case keep != "" && g.IntN(4) > 0:
		writes = []string{"x = K(x, V)", "x = K(V % 3, x, 2)", "y = K(y, V * 0.1)", "(x, y) = (K(x, V), K(y, 0.0 * (V - 4)))", "x = K(x, 20 - V)"}
	case modelFor(seed).Writes == Sum && g.IntN(4) > 0:
		writes = []string{"y += V * 0.1", "y -= 1.0 / (V + 1)", "x += V"}
	}
	act := func(value string) string {
		forms := pick(g, writes, writes, []string{"", "", "A[0] = A[0] + 0 * V", "let unused = V"},
			[]string{"print(V)", `print("a", V, (V, 0.5), V > 2); print("b")`, "print()", "print(A[V % n..0 by -2], M[0..<V % 2, 1..2], [(V, 0.5)])", "A[lo] += 1; print(A[lo..<hi])", "print(loud(V))", "for z in 0..<V % 3 { print(z) }", "pardo { print(V); { print(1); print(2) } }; print(3)"})
		if g.IntN(25) == 0 {
			forms = []string{"x = max(x, V) + 1", "x = min(x, V)", "x = V", "y = x", "print(x)", "print(A)", "A[lo] += 1; print(A[hi / 2..<hi])", "A[hi % n] = 1", "pardo z in 0..1 { x = z; print(z) }", "x += maxint / 3", "assert apply(z => x, 1) < 9"}
		}
		return "{ " + strings.NewReplacer("V", value, "K", keep).Replace(pick(g, forms...)) + " }"
	}
	g.line("param n = %d\noutput A = [i * 7 %% 11 for i in 0..<n]\noutput x = %d\noutput y = 0.25\nlet M = [3 * i + j for i in 0..1, j in 0..2]", pick(g, 2, 3, 8, 21, 70), g.IntN(9))
	g.line("proc loud(v) { if v > 0 { pardo { print(v); loud(v / 4) } }; return v }\nproc apply(f, k) { if k == 0 { return f(0) }; return apply(f, k - 1) }")
	g.line("proc down(lo, hi) {\n%s\nif hi - lo == 1 {\n%s\nreturn\n}", pick(g, "", act("lo")), act("A[lo]"))
	g.line("let mid = %s\n%s", pick(g, "(lo + hi) / 2", "lo + 1", "lo + 1 + A[lo] % (hi - lo - 1)"), pick(g, "", "for k in lo..<hi { "+act("A[k]")+" }"))
	g.line("%s", pick(g, "pardo { down(lo, mid); down(mid, hi) }", "pardo c in 0..1 { if c == 0 { down(lo, mid) } else { down(mid, hi) } }", fmt.Sprintf("pardo { down(lo, mid); %s; down(mid, hi) }", act("hi"))))
	g.line("%s\n}", pick(g, "", act("mid")))
	g.line("%s", pick(g, "down(0, n)", "for round in 0..<3 { down(0, n); A[0] = x % 9 }", "for round in 0..<3 { down(0, n) }", "pardo { down(0, n / 2); down(n / 2, n) }",
		"pardo { down(0, n / 2); down(n / 2, n) }", "pardo q in 0..1 { down(q * n / 2, (q + 1) * n / 2) }", "pardo { down(0, n); { let pause = 1; print(A) } }"))
	return g.text.String()
}

func TestShortcutsChangeNoLineAndNoSharedWrite(t *testing.T) {
	t.Parallel()
	for seed := range uint64(generated) {
		checkShortcuts(t, posting(seed), seed)
	}
}

// This is long enough to start again after it has printed, and to be shared among cores.
func TestALongRecursionPrintsEachLineOnceAndInOrder(t *testing.T) {
	p := compile(t, `model crcw-sum
		output total = 0.0
		proc f(lo, hi) {
			if hi - lo > 2000 or lo % 1000 == 7 { print(lo); print(hi) }
			if hi - lo < 9 { total += 1.0 / hi } else { let mid = lo + (hi - lo) / 3; pardo { f(lo, mid); f(mid, hi) } }
		}
		f(0, 300000)`)
	run := func(when compileWhen, limit int) outcome {
		c := Config{Cores: 4, Limits: Limits{Print: int64(limit)}, tuning: defaultTuning()}
		c.tuning.compile = when
		return observe(t, p, c)
	}
	want := run(never, 0)
	bytes := len(want.Printed)
	require.Equal(t, want, run(whenWorthIt, bytes))
	require.Equal(t, run(never, bytes-1), run(whenWorthIt, bytes-1))
	require.NotEmpty(t, run(whenWorthIt, bytes-1).Error)
}
