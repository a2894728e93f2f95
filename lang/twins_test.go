package lang_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
	"pram/machine"
	"pram/stdlib"
)

// twin is some code in the short forms, and the longhand that the manual says it stands for.
type twin struct{ short, long string }

func both(text string) twin { return twin{text, text} }

// pair fills two formats, each with its own side of the parts.
func pair(short, long string, parts ...twin) twin {
	for i, part := range parts {
		hole := fmt.Sprint("$", i+1)
		short, long = strings.ReplaceAll(short, hole, part.short), strings.ReplaceAll(long, hole, part.long)
	}
	return twin{short, long}
}

// twins writes programs twice. In the longhand of an array, `i` is the number of a cell.
type twins struct {
	*rand.Rand
	before []string // what the longhand of the present statement must do first
}

func (g *twins) pick(options ...twin) twin { return options[g.IntN(len(options))] }

// view is an array of n cells that exists.
func (g *twins) view() twin {
	return g.pick(twin{"A", "A[i]"}, twin{"B", "B[i]"}, twin{"O", "O[i + 1]"}, twin{"M[k]", "M[k, i]"}, twin{"M[0..<n, k]", "M[i, k]"},
		twin{"A[n - 1..0 by -1]", "A[n - 1 - i]"}, twin{"W[1..<2 * n by 2]", "W[1 + 2 * i]"}, twin{"M[n - 1..0 by -1, 0..k][0..<n, k]", "M[n - 1 - i, k]"})
}

func (g *twins) scalar() twin {
	if g.IntN(6) > 0 {
		return g.pick(both("3"), both("k"), both("n"), both("(k + 1)"), both("x"), both("B[0]"))
	}
	once, name := g.pick(both("next(k)"), both("next(x)"), both("random(0, 9)")), fmt.Sprint("t", len(g.before))
	g.before = append(g.before, "let "+name+" = "+once.long+"\n")
	return twin{once.short, name}
}

// cells is an array expression, or at depth 0 a view.
func (g *twins) cells(depth int) twin {
	if depth == 0 {
		return g.view()
	}
	form := g.pick(both("($1 + $2)"), both("($2 - $1)"), both("max($1, $2)"), both("abs($1 - $2)"), both("($1 xor $2)"),
		both("($1 < 9 and $1 % 2 == 0 ? $2 : -1)"), both("int(not $1 > $2)"), both("floor($1 * 0.5 + $2)"))
	if strings.Index(form.short, "$2") < strings.Index(form.short, "$1") { // the calls run in the order of the text
		second := g.operand(depth - 1)
		return pair(form.short, form.long, g.cells(depth-1), second)
	}
	first := g.view()
	if strings.Count(form.short, "$1") == 1 {
		first = g.cells(depth - 1)
	}
	return pair(form.short, form.long, first, g.operand(depth-1))
}

func (g *twins) operand(depth int) twin {
	if g.IntN(2) == 0 {
		return g.scalar()
	}
	return g.cells(g.IntN(depth + 1))
}

// item is what a loop computes from `e`.
func (g *twins) item() twin {
	return g.pick(both("e"), both("e * k"), both("e + x"), both("next(e) - 1"), both("e % 2 == 0 ? next(e) : k"), both("A[e % n]"), both("e + random(0, 9)"))
}

const each = "pardo i in 0..<n { "

func (g *twins) arrayStatement() twin {
	expr := g.cells(1 + g.IntN(3))
	form := g.pick(
		pair("$1 = $2 % 50", each+"$1 = $2 % 50 }", g.view(), expr),
		pair("$1 += $2", each+"$1 += $2 }", g.view(), expr),
		pair("var R = $1; B = R", "var R: int[n]; "+each+"R[i] = $1 }; B = R", expr),
		pair("x = ends($1)", "var R: int[n]; "+each+"R[i] = $1 }; x = ends(R)", expr),
		pair("var R: int[1..n] = $1; O = R", "var R: int[1..n]; "+each+"R[i + 1] = $1 }; O = R", expr),
		pair("let R = $1; A = R", "var R: int[n]; "+each+"R[i] = $1 }; A = R", expr),
	)
	form.long, g.before = strings.Join(g.before, "")+form.long, nil
	return form
}

func (g *twins) statement() twin {
	if g.IntN(3) == 0 {
		return g.arrayStatement()
	}
	form := g.pick(
		twin{"$1 = $3", each + "$1 = $3 }"},
		twin{"$1 /= 2; x %= 7", each + "$1 = $1 / 2 }; x = x % 7"},
		twin{"M = M + N * 2", "pardo c in 0..<n * n { M[c / n, c % n] = M[c / n, c % n] + N[c / n, c % n] * 2 }"},
		twin{"N[0..k, k..<n] = M[k..0 by -1, 0..<n - k] + x", "pardo c in 0..<(k + 1) * (n - k) { N[c / (n - k), k + c % (n - k)] = M[k - c / (n - k), c % (n - k)] + x }"},
		twin{"M[0..<k, 1..<n] += M[1..k, 0..<n - 1]", "pardo i in 0..<k, j in 1..<n { M[i, j] += M[i + 1, j - 1] }"},
		twin{"W[0..<2 * k] = flat(M[0..<k, n - 1..0 by -1][0..<k, 0..<min(n, 2)])", "pardo c in 0..<2 * k { W[c] = M[c / 2, n - 1 - c % 2] }"},
		twin{"for e in $1 { x = ($2) % 50 }", "for i in 0..<n { let e = $1; x = ($2) % 50 }"},
		twin{"pardo e in $1 { B[e % n] = $2 }", each + "let e = $1; B[e % n] = $2 }"},
		twin{"pardo row in M, (u, _) in P { row[u % n] = u }", each + "let row = M[i]; pardo j in 0..<n { let (u, _) = P[j]; row[u % n] = u } }"},
		twin{"$3 = [$2 for e in $1]", each + "let e = $1; $3 = $2 }"},
		twin{"let R = [$2 for e in $1]; x = ends(R)", "var R: int[n]; " + each + "let e = $1; R[i] = $2 }; x = ends(R)"},
		twin{"x = ends([$2 for e in 2 * n..k by -3])", "var R: int[(2 * n - k) / 3 + 1]; pardo e in 2 * n..k by -3 { R[(2 * n - e) / 3] = $2 }; x = ends(R)"},
		twin{"var R = [$2 for e in 0..x % 5]; x = ends(R)", "var R: int[0..x % 5]; pardo e in 0..x % 5 { R[e] = $2 }; x = ends(R)"},
		twin{"N = [$2 + j for e in 1..n, j in 0..<n]", "pardo e in 1..n, j in 0..<n { N[e - 1, j] = $2 + j }"},
		twin{"W = $1 ++ B", "pardo i in 0..<2 * n { W[i] = i < n ? $1 : B[i - n] }"},
		twin{"x = ends($1 ++ [x, 4] ++ [])", "var R: int[n + 2]; pardo i in 0..<n + 2 { R[i] = i < n ? $1 : i == n ? x : 4 }; x = ends(R)"},
		twin{"let (own, j) = (x, k); apply(B, e => e * j + own)", "let (own, j) = (x, k); apply(B, scaled)"},
		twin{"apply(A, e => e * k + x)", "apply(A, scaled)"},
		twin{"let f = e => e * k + x; x = f(f(1)) % 50", "x = scaled(scaled(1)) % 50"},
		twin{"let (a, b) = pardo { next(x); ends(A) }; x = a + b", "var a: int; var b: int; pardo { a = next(x); b = ends(A) }; x = a + b"},
		twin{"let (R, b) = pardo { A + B; next(k) }; x = R[k] + b", "var R: int[n]; var b: int; pardo { " + each + "R[i] = A[i] + B[i] }; b = next(k) }; x = R[k] + b"},
		twin{"let (L, h) = halve(A); L[0] = h", "let L = first_half(A); L[0] = len(L)"},
		twin{each + "P[i].v = P[(i + 1) % n].u }", each + "P[i] = (P[i].0, P[(i + 1) % n].0) }"},
		twin{"P = [Pair(v: e, u: $2) for e in $1]", each + "let e = $1; P[i] = ($2, e) }"},
		twin{"var F: int[] = $1; F = F[0..<n] + 1; B = F", "var E: int[n]; " + each + "E[i] = $1 }; var F: int[n]; " + each + "F[i] = E[i] + 1 }; B = F"},
	)
	return pair(form.short, form.long, g.view(), g.item(), g.view())
}

const twinFrame = `param n = $1
let k = $2 % n
output A: int[n]; output B: int[n]; output O: int[1..n]; output W: int[2 * n]
output M: int[n, n]; output N: int[n, n]; output P: $3[n]; output x = A[0]
pardo i in 0..<n { (A[i], B[i], O[i + 1], W[2 * i + 1], P[i]) = (i * 7 % 11, n - i, i * i, 3 * i, (i, 1)) }
pardo i in 0..<n, j in 0..<n { (M[i, j], N[i, j]) = (i + 2 * j, i * j) }
proc next(v) { return v + 1 }
proc scaled(e) { return e * k + x }
proc ends(V: int[m]) { return m == 0 ? 0 : (V[0] + 2 * V[m - 1] + m) % 50 }
proc apply(V: int[m], f) { pardo i in 0..<m { V[i] = f(V[i]) } }
proc first_half(V: int[m]) { return V[0..m / 2] }
$4
`

// program puts some statements where one processor runs them, or several, or a proc.
func (g *twins) program() twin {
	procs := twin{"type Pair = (u: int, v: int)\nproc halve(V: int[m]) { return (V[0..m / 2], m / 2 + 1) }", ""}
	whole := pair(twinFrame, twinFrame, both(fmt.Sprint(1+g.IntN(9))), both(fmt.Sprint(g.IntN(9))), twin{"Pair", "(int, int)"}, procs)
	for i := range 1 + g.IntN(4) {
		place := g.pick(both("{ $1 }"), both("{ $1 }"), both("for r in 1..2 { $1 }"), both(fmt.Sprintf("proc p%d() { $1 }; p%[1]d()", i)),
			both("pardo q in 0..1 { $1 }"), both("pardo { { $1 }; next(1) }"))
		whole = pair("$1$2\n", "$1$2\n", whole, pair(place.short, place.long, g.statement()))
	}
	return whole
}

// costs is what twins must agree on.
type costs struct {
	Outputs                         [][][]int64
	Steps, Work, Processors, Memory int64
	Needs                           machine.Model
	Fault                           string
}

func costsOf(t testing.TB, text, model string) costs {
	t.Helper()
	program, err := lang.Compile(diag.NewFile("twin.pram", text), lang.Options{Library: stdlib.FS})
	require.NoError(t, err, text)
	require.Empty(t, brokenPromises(program), text)
	m, err := machine.New(program, machine.Config{Model: model, Seed: 1})
	require.NoError(t, err)
	if fault, failed := errors.AsType[*diag.Error](m.Run(t.Context())); failed {
		return costs{Fault: fmt.Sprint(fault.Kind, " ", fault.Details["access"], " in step ", fault.Details["step"])}
	}
	r := m.Report()
	c := costs{Steps: r.Steps, Work: r.Work, Processors: r.Processors, Memory: r.Memory, Needs: r.Needs}
	for _, output := range m.Outputs() {
		c.Outputs = append(c.Outputs, output.Value.Fields)
	}
	return c
}

// holdToTwin reports whether a generated program ran to its end under the strongest model.
func holdToTwin(t *testing.T, seed uint64) (finished bool) {
	t.Helper()
	program := (&twins{Rand: rand.New(rand.NewPCG(seed, 0))}).program()
	for _, model := range []string{"erew", "crew", "crcw-priority"} {
		want, got := costsOf(t, program.long, model), costsOf(t, program.short, model)
		if strings.Contains(program.short, "int[]") || strings.Contains(program.short, "(R, b)") {
			want.Memory = got.Memory // the longhand must make its arrays earlier, or keep them longer
		}
		require.Equal(t, want, got, "under %s\n%s\nis short for\n%s", model, program.short, program.long)
		finished = want.Fault == ""
	}
	return finished
}

func TestShortFormsCostWhatTheirLonghandDoes(t *testing.T) {
	finished := 0
	for seed := range uint64(150) {
		if holdToTwin(t, seed) {
			finished++
		}
	}
	assert.Greater(t, finished, 135)
}

// The engine copies a block row by row, which must not show.
func TestABlockHasOneProcessorForEachCell(t *testing.T) {
	const frame = "var C: int[3, 4, 5]; C[2, 1, 3] = 1; let Block = C[1..2, 0..2, 2..4]\n"
	m, err := machine.New(compile(t, frame+"Block = 7 / (Block - 1)"), machine.Config{})
	require.NoError(t, err)
	assert.Contains(t, fault(t, m.Run(t.Context())).Render(false), "cell 13\n")
	assert.Equal(t, int64(2+18), costsOf(t, frame+"Block = 2 * Block", "erew").Work)
	assert.Equal(t, int64(0), costsOf(t, "var M: int[2^40, 0]; M[1..<2^40, 0..<0] = 1", "erew").Work)
}

func FuzzTwins(f *testing.F) {
	f.Add(uint64(1000))
	f.Fuzz(func(t *testing.T, seed uint64) { holdToTwin(t, seed) })
}

// BenchmarkForms times each form beside its longhand, and reports the ratio of their best times.
func BenchmarkForms(b *testing.B) {
	const frame = "import prefix; type Pair = (u: int, v: int); param n = 2^18; let m = isqrt(n)\n" +
		"input A: int[n]; input B: int[n]; input M: int[m, m]; input P: Pair[n]; output C: int[n]; output N: int[m, m]\n" +
		"proc apply(V: int[k], f) { pardo i in 0..<k { V[i] = f(V[i]) } }; proc shifted(e) { return e + m }\n" +
		"proc two(V, k) { return (V, k) }; proc one(V, k) { return V }\nfor r in 1..8 { $1 }"
	for name, form := range map[string]twin{
		"operators":     {"C = A + 2 * B", each + "C[i] = A[i] + 2 * B[i] }"},
		"matrices":      {"N = M + 2 * N", "pardo i in 0..<m, j in 0..<m { N[i, j] = M[i, j] + 2 * N[i, j] }"},
		"comprehension": {"let R = [e * e for e in A]", "var R: int[n]; " + each + "let e = A[i]; R[i] = e * e }"},
		"table":         {"let R = [i * j for i in 1..m, j in 1..m]", "var R: int[m, m]; pardo i in 1..m, j in 1..m { R[i - 1, j - 1] = i * j }"},
		"filter":        {"let R = [e for e in A if e < 500]", "var K: bool[n]; " + each + "let e = A[i]; K[i] = e < 500 }; let R = compact(A, K)"},
		"elements":      {"var s = 0; for e in A { s += e }", "var s = 0; for i in 0..<n { let e = A[i]; s += e }"},
		"join":          {"let R = A ++ B", "var R: int[2 * n]; pardo i in 0..<2 * n { R[i] = i < n ? A[i] : B[i - n] }"},
		"lambda":        {"let k = m; apply(C, e => e + k)", "let k = m; apply(C, shifted)"},
		"stride":        {"C = A[n - 1..0 by -1]", each + "C[i] = A[n - 1 - i] }"},
		"block":         {"N[1..<m, 1..<m] = M[0..<m - 1, 0..<m - 1]", "pardo i in 1..<m, j in 1..<m { N[i, j] = M[i - 1, j - 1] }"},
		"flat":          {"var R = flat(M[0..<m, 1..<m])", "var R: int[m * (m - 1)]; pardo i in 0..<m, j in 0..<m - 1 { R[i * (m - 1) + j] = M[i, j + 1] }"},
		"field":         {each + "P[i].v += 1 }", each + "P[i] = (P[i].0, P[i].1 + 1) }"},
		"results":       {each + "let (V, k) = two(A, i); C[k] = V[k] }", each + "let V = one(A, i); C[i] = V[i] }"},
		"arms":          {each + "let (a, b) = pardo { A[i]; B[i] }; C[i] = a + b }", each + "var a: int; var b: int; pardo { a = A[i]; b = B[i] }; C[i] = a + b }"},
		"length":        {"var F: int[] = A; F = F + 1", "var E = A; var F: int[n]; " + each + "F[i] = E[i] + 1 }"},
	} {
		b.Run(name, func(b *testing.B) {
			program, best := pair(frame, frame, form), [2]time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				for side, text := range []string{program.short, program.long} {
					start := time.Now()
					require.Empty(b, costsOf(b, text, "crew").Fault)
					best[side] = min(best[side], time.Since(start))
				}
			}
			b.ReportMetric(float64(best[0])/float64(best[1]), "times-longhand")
		})
	}
}
