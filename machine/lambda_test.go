package machine

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// lending returns a program in which lambdas give a proc's variables second names, while other processors use the first.
func lending(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 19))}
	lambda := func() string {
		return "z => " + pick(g, "s", "s + z", "t", "x", "V[z % m]", "W[z % 3]", "V[s % m] + t", "z", "z > 1 ? s : x", "deep(y => y + t, z % 2)", "len([c for c in V if c > s])", "p.0")
	}
	write := func(index string) string {
		return strings.ReplaceAll(pick(g, "s += 1", "s += I", "s = 2", "t = I", "t = max(t, I)", "t = min(t, I)", "x += 1", "x = I", "V[I % m] += 1", "W[I % 3] = I", "p.0 += 1", "p = (I, 0.5)"), "I", index)
	}
	use := func(result string) string {
		return "R[" + result + "] = " + pick(g, "deep", "deep", "spread", "wide", "once") + "(" + lambda() + ", " + pick(g, "1", "2", "4") + ") % 50"
	}
	part := func(result string) string {
		return "{ " + pick(g, use(result), use(result), write(result), "for k in 0..<5 { "+write("k")+" }", "for k in 0..<3 { "+use(result)+" }", "let pad = 1; "+write("1"), "let pad = 1; "+use(result)) + " }"
	}
	g.line("output A = [i * 7 %% 11 for i in 0..<%d]\noutput R: int[4]\noutput x = 1", pick(g, 2, 5, 16))
	g.line("proc deep(f, k) { if k == 0 { return f(0) }; return deep(f, k - 1) + f(k) }\nproc once(f, k) { return f(k) }")
	g.line("proc spread(f, k) { if k <= 1 { return f(k) }; let (a, b) = pardo { spread(f, k / 2); spread(f, k - 1) }; return a + b }")
	g.line("proc wide(f, k) { if k == 0 { return 0 }; var B: int[k]; pardo i in 0..<k { B[i] = f(i) }; return B[k - 1] + wide(f, k - 1) }")
	g.line("proc host(V: int[m], d) {\nvar s = d\nvar t = 3\nvar p = (1, 0.5)\nvar W: int[3]")
	for range 1 + g.IntN(2) {
		g.line(pick(g, "pardo { %s; %s; %s }", "pardo { %s; %s }%.0s", "for round in 0..1 { pardo { %s; %s }; %s }", "pardo c in 0..2 { if c < 1 %s else if c < 2 %s else %s }"), part("0"), part("1"), part("2"))
	}
	g.line("%s\nreturn s + t + p.0 + W[0]\n}", pick(g, "", "pardo c in 0..3 "+part("c"), "if d > 0 { t += host(V[0..<m - m / 2], d - 1) }"))
	g.line("output result = host(A, 2)")
	return g.text.String()
}

func TestShortcutsChangeNothingThatALambdaSees(t *testing.T) {
	t.Parallel()
	for seed := range uint64(generated / 3) {
		checkShortcuts(t, lending(seed), seed)
	}
}

func TestALambdaSeesASharedSumAsItIsInEachStep(t *testing.T) {
	checkShortcuts(t, `proc apply(f, k) { if k == 0 { return 0 }; return apply(f, k - 1) + f(k) }
		output count = 0
		output seen = 0
		proc both(f, k) { if k > 0 { both(f, k - 1) } else { pardo { for i in 0..9 { count += 1 }; for i in 0..9 { count += 1 }; seen = f(0) } } }
		proc own() { var sum = 0; pardo { for i in 0..9 { sum += 1 }; for i in 0..9 { sum += 1 }; seen += apply(x => sum, 2) } }
		both(x => count, 1)
		own()`, sumSeed)
}
