package machine

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// tallying returns a program whose processors add to cells that they share, or else set them, in one step or never so, and
// now and then do something else to them.
func tallying(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 13))}
	add := func(index string) string {
		if sets := modelFor(seed).Writes != Sum; sets && g.IntN(8) > 0 {
			return fmt.Sprintf(pick(g, "count = 2%.0s", "count = 2%.0s", "H[%s %% 4] = 1", "G[%s] = 2", "if %s == 1 { count = 2 }", "pardo z in 0..<%s %% 3 { H[z] = 1 }", "(G[%s], G[%[1]s / 2]) = (2, 2)", "total = 0.5%.0s"), index)
		}
		if g.IntN(12) == 0 {
			return pick(g, "count = 1", "H[0] = count", "bump(H)", "assert count < maxint", "A[0] = H[1]", "total += 0.1", "count += maxint / 4", "count -= maxint / 4")
		}
		return fmt.Sprintf(pick(g, "count += %s", "count -= %s", "H[%s %% 4] += 1", "G[%s] += 2", "if %s == 1 { count += 1 }", "pardo z in 0..<%s %% 3 { H[z] -= 1 }", "%.0s"), index)
	}
	g.line("param n = %d\noutput A = [i * 7 %% 11 for i in 0..<n]\noutput H: int[4]\noutput G: int[n]\noutput total = 0.0", pick(g, 2, 3, 8, 21, 70))
	g.line("output count = %s\nproc bump(V: int[m]) { V[0] += 1 }", pick(g, "0", "0", "0", "maxint - 40"))
	g.line("proc down(lo, hi) {\n%s\nif hi - lo == 1 {\n%s\nreturn A[lo]\n}", pick(g, "", add("lo")), add("lo"))
	g.line("var t = 0\nlet mid = %s\n%s", pick(g, "(lo + hi) / 2", "lo + 1"), pick(g, "", "for k in lo..<hi { A[k] += 1; "+add("k")+" }"))
	g.line("%s", pick(g, "pardo { t = down(lo, mid); down(mid, hi) }", "pardo { t += down(lo, mid); t -= down(mid, hi) }", "pardo { t += down(lo, mid); down(mid, hi) }", "pardo { t += down(lo, mid); t = down(mid, hi) }",
		"pardo c in 0..1 { t += c == 0 ? down(lo, mid) : down(mid, hi) }", "pardo c in 0..1 { if c == 0 { t += down(lo, mid) } else { t += down(mid, hi) } }"))
	g.line("%s\nreturn t %% 50\n}", pick(g, "", add("lo")))
	g.line("%s", pick(g, "down(0, n)", "for round in 0..<3 { A[0] = down(0, n) + count % 2 }", "pardo { down(0, n / 2); down(n / 2, n) }",
		"pardo b in 0..<3 { for k in b * n / 3..<(b + 1) * n / 3 { "+add("k")+"; "+add("A[k] % n")+" } }",
		"pardo b in 0..<n { for k in 0..b { if k == b { "+add("k")+" } } }"))
	return g.text.String()
}

// sumSeed is one for which modelFor picks the sum policy.
const sumSeed = 7

func TestAnArmPrintsSharedSumsAsTheyAreInItsStep(t *testing.T) {
	checkShortcuts(t, `var H: int[2]
		pardo { for i in 0..9 { H[i % 2] += 1 }; for i in 0..9 { H[i % 2] += 2 }; { let pause = 1; print(H) } }`, sumSeed)
}

func TestShortcutsChangeNoSharedSumOrFlag(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2 * generated) {
		if modelFor(seed).Writes == Sum || seed < generated/2 {
			checkShortcuts(t, tallying(seed), seed)
		}
	}
}
