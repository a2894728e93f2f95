package machine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// narrow returns a program of a lone processor and its arms, which declare no cells.
func narrow(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 23))}
	act := func() string {
		forms := []string{
			"S[I] += S[J]", "S[I] = K[J % 3] + 1", "(S[I], S[J]) = (S[J], S[I])", "(S[I], T[J], S[J]) = (1, S[I], 2)", "if I > 1 and S[I] < T[J] { T[I] = 0 }",
			"S[I] = S[J] % 2 == 0 ? T[I] : 7", "P[I].0 = P[J].1 > 0.5 ? 1 : 0", "(P[I].0, P[J].1) = (3, 0.75)", "(P[I], P[J].0) = (P[J], 4)", "S[I] = S[I] % 5 + S[I]",
			"for k in 0..<m { T[k] = (S[k] + T[k]) % 9 }", "var k = 0; while k < m and S[k] % 3 != 1 { k += 1 }", "for k in 0..<m { if T[k] > 5 { break } }",
			"T[I] = walk(S, J)", "T[I] = twice(k => S[k], I, J)", "S[I] = random(0, 9)", "assert S[I] > -99", "pardo { S[I] += 1 }", "pardo { { }; T[I] = 2; { } }",
			"pardo { S[I] = T[I]; T[I] = S[I] }", "pardo { for k in 0..<I { S[k] += 1 }; { T[I] += 1; T[J] += 1 } }", "let unused = S[I]", "",
		}
		if g.IntN(12) == 0 {
			forms = []string{"x = I", "x += 1", "print(S[I])", "S[I] = x", "S[I] = 9 / S[J]", "K[I % 3] = 1", "pardo k in 0..<m { S[k] = k }", "var W: int[2]; W[1] = S[I]"}
		}
		index := func() string { return pick(g, "0", "(m - 1)", "(m / 2)", "(abs(S[0]) % m)") }
		return "{ " + strings.NewReplacer("I", index(), "J", index()).Replace(pick(g, forms...)) + " }"
	}
	g.line("param n = %d\noutput A = [i * 7 %% 11 for i in 0..<n]\noutput B: int[n]\noutput Q: (int, float)[n]\noutput x = 0\nlet K = [3, 1, 2]", pick(g, 2, 5, 21, 70))
	g.line("proc walk(S: int[m], k) { if k == 0 { return S[0] }; return (S[k] + walk(S, k - 1)) %% 7 }\nproc twice(f, i, j) { return f(i) + f(j) }")
	g.line("proc down(S: int[m], T: int[m], P: (int, float)[m]) {\n%s\nif m == 1 { %s; return }", act(), act())
	g.line("let h = %s\n%s", pick(g, "m / 2", "1", "1 + abs(S[0]) % (m - 1)"), act())
	side := func(part string) string {
		return strings.ReplaceAll(pick(g, "down(S[R], T[R], P[R])", "down(T[R], S[R], P[R])"), "R", part)
	}
	g.line(pick(g, "pardo { %s; %s }", "pardo { %s; let idle = h; %s }", "%s; %s"), side("0..<h"), side("h..<m"))
	g.line("%s\n}", act())
	g.line("%s", strings.ReplaceAll(pick(g, "D", "for round in 0..<3 { D }", "pardo { { var W: int[1] }; { let wait = 1; let more = 2; assert x >= 0; pardo { D; x = 1 } } }", "pardo q in 0..2 { if q == 1 { D } }"), "D", "down(A, B, Q)"))
	return g.text.String()
}

// hear returns what a network has heard of a run.
func hear(t testing.TB, source string, c Config, when compileWhen) (outcome, digest) {
	network := &digest{forgets: true}
	c.Network, c.tuning = network, defaultTuning()
	c.tuning.compile = when
	return observe(t, compile(t, source), c).visible(), *network
}

// checkTrace reports whether the network heard from compiled code.
func checkTrace(t testing.TB, source string, seed uint64) bool {
	c := Config{Model: modelFor(seed).String(), Seed: seed, Limits: Limits{Work: mostWork}}
	want, inLockStep := hear(t, source, c, never)
	got, compiled := hear(t, source, c, always)
	context := fmt.Sprintf("seed %d, %s\n%s", seed, c.Model, source)
	require.Equal(t, want, got, context)
	require.Equal(t, inLockStep.sum, compiled.sum, context)
	return compiled.retold > 0
}

func TestShortcutsChangeNothingThatANetworkHears(t *testing.T) {
	t.Parallel()
	traced := 0
	for seed := range uint64(generated) {
		if checkTrace(t, narrow(seed), seed) {
			traced++
		}
	}
	require.Greater(t, traced, generated/2, "too few programs are compiled")
}

func TestOnlyNarrowRunsAreRetold(t *testing.T) {
	const split = "var A: int[2^15]\nproc f(S: int[m]) { if m > 1 { %s; pardo { f(S[0..<m / 2]); f(S[m / 2..<m]) } } }\n%s"
	for source, retold := range map[string]bool{
		fmt.Sprintf(split, "for k in 0..<m / 8 { S[k] += k }", "f(A)"):                                                true,
		fmt.Sprintf(split, "S[0] += 1", "for r in 0..<3 { f(A) }"):                                                    false,
		"var A: int[9]\nfor r in 0..<30000 { A[r % 9] += r; if r == 25000 { print(r) } }":                             true,
		"model crcw-max\nvar A: int[9]\nvar x = 0\nfor r in 0..<30000 { (x, A[0]) = (r, 1); pardo { x = r; x = 2 } }": true,
		"var A: int[9]\nfor r in 0..<30000 { A[r % 9] += 1 / (29000 - r) }":                                           true,
		"var A: int[2]\nfor r in 0..<9 { pardo { for k in 0..<9999 { A[0] += k }; A[1] = A[0] + r } }":                false,
	} {
		want, inLockStep := hear(t, source, Config{}, never)
		got, compiled := hear(t, source, Config{}, whenWorthIt)
		require.Equal(t, want, got, source)
		require.Equal(t, inLockStep.sum, compiled.sum, source)
		require.Equal(t, retold, compiled.retold > 0, source)
	}
}

// A trace needs no labels, so it shows the right order where they have run out.
func TestProcessorsKeepTheirOrderCheaplyAtAnyDepth(t *testing.T) {
	for _, source := range []string{
		"var A: int[301]\nproc f(k) { if k > 0 { pardo { f(k - 1); for i in 0..<k { if i % 3 == k % 3 { A[k] += i } } } } }\nf(300)",
		"proc f(k) { if k > 0 { pardo { f(k - 1); for i in 0..<k / 2 { let idle = i; print(k) } } } }\nf(300)",
		"var A: int[1]\nproc f(k) { if k > 60 { pardo { let idle = A[0]; f(k - 1) } } else if k > 0 { pardo { f(k - 9); let idle = k; f(k / 3) } } }\nf(130)",
	} {
		c := Config{Limits: Limits{Effort: 2e8}}
		want, retold := hear(t, source, c, always)
		got, inLockStep := hear(t, source, c, never)
		require.Empty(t, got.Error)
		require.Equal(t, want, got)
		require.Positive(t, retold.retold)
		require.Equal(t, retold.sum, inLockStep.sum)
	}
}

func TestOrderingManyDeepProcessorsLooksAtTheLimits(t *testing.T) {
	p := compile(t, `var A: int[2]
		proc f(k) { if k > 0 { pardo { f(k - 1); { } } } else { pardo { pardo i in 0..<2^16 { let x = A[0] }; pardo i in 0..<2^16 { let x = A[1] } } } }
		f(70)`)
	var m *Machine
	var last, longest int64
	m, err := New(p, Config{Network: &digest{}, Progress: func(_, _ int64) { last, longest = m.Effort(), max(longest, m.Effort()-last) }})
	require.NoError(t, err)
	require.NoError(t, m.Run(t.Context()))
	require.Less(t, longest, m.Effort()/10)
}
