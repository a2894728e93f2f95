package machine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// Every way gives the same report, so these tests look at which was taken, and at what it cost.

func TestOnlyLongRunsAreCompiled(t *testing.T) {
	for _, source := range []string{
		"import prefix\ninput A: int[n]\nscan(A, +)",
		"var x = 0\nfor i in 0..<10 * n { x = (3 * x + i) % 7 }",
		"proc f(k) { if k > 1 { pardo { f(k / 2); f(k - k / 2) } } }\nf(n)",
		"var A: int[n]\npardo i in 0..<n { while A[i] < i % 9 { A[i] += 1 } }",
	} {
		for n, compiles := range map[int64]bool{16: false, 1 << 20: true} {
			m, err := New(compile(t, "param n = 1\n"+source), Config{Values: map[string]Value{"n": Int(n)}})
			require.NoError(t, err)
			require.NoError(t, m.Run(t.Context()))
			require.Equal(t, compiles, m.shortcuts.engine != nil, "n = %d in %s", n, source)
		}
	}
}

func TestALongRunTakesTheCheaperWay(t *testing.T) {
	for _, c := range []struct {
		source       string
		spent, waste int64
	}{
		{"import generate; import list; let R = rank_by_contraction(random_list(2^17))", 7e7, 1e7},
		{"import matrix; var X: (float, float)[2^15]; var Y = X; pardo { fft(X); fft(Y) }", 7e7, 1e6},
		{`proc scan(A: int[m]) { if m > 1 { scan(A[0..<m / 2]); scan(A[m / 2..<m]); pardo i in m / 2..<m { A[i] += A[m / 2 - 1] } } }
			scan([i for i in 0..<2^17])`, 5e7, 1e7},
		{"var A: int[64]\nfor r in 0..<1000 {" + strings.Repeat("\nA[(A[r % 64] + 1) % 64] = (3 * A[A[1]] + r) % 64", 1000) + "\n}", 7e7, 1e6},
		{"var A: int[256]\npardo i in 0..<256 { for k in 0..<(i == 99 ? 10^6 : 9) { A[i] += random(0, 9) } }", 5e7, 1e6},
		{"var A: int[9]\nfor r in 0..<10^6 { pardo { A[0] = A[1 + r % 8]; A[1 + r % 8] = A[0] + 1 } }", 5e7, 1e6},
		{"model crcw-common\nvar found = false\nproc f(k) { if k < 9 { found = true } else { var s = 0; while s < k { s += 1 }; pardo { f(k / 9); f(k - k / 9) } } }\nf(10^5)", 5e7, 1e7},
		{"proc f(k) { if k > 1 { let h = random(1, k - 1); pardo side in 0..1 { if side == 0 { f(h) } else { f(k - h) } } } }\nf(2^18)", 5e7, 1e6},
		{"model crcw-max\nvar deepest = 0\nproc f(k, d) { if k < 9 { deepest = max(deepest, d) } else { var s = 0; while s < k { s += 1 }; pardo { f(k / 9, d + 1); f(k - k / 9, d + 1) } } }\nf(10^5, 0)", 5e7, 1e7},
		{"proc f(k) { if k > 9 { var s = 0; while s < k { s += 1 }; if k > 999 { print(k) }; pardo { f(k / 9); f(k - k / 9) } } }\nf(10^5)", 5e7, 1e7},
	} {
		m, err := New(compile(t, c.source), Config{})
		require.NoError(t, err)
		require.NoError(t, m.Run(t.Context()))
		assert.Less(t, m.Effort(), c.spent, c.source)
		assert.Less(t, m.shortcuts.wasted, c.waste, c.source)
	}
}

func TestALoopOfSharedArmsNeedsNoMoreMemoryAsItGoesOn(t *testing.T) {
	p := compile(t, `proc f(k) { if k > 1 { var s = 0; while s < k { s += 1 }; pardo { f(1); f(k - 1) } } }
		proc g(k) { for i in 0..<k { f(30) } }
		for round in 1..100 { pardo { g(200); g(201) } }`)
	m, err := New(p, Config{Cores: 2, Limits: Limits{Memory: 32 << 20}})
	require.NoError(t, err)
	require.NoError(t, m.Run(t.Context()))
	assert.Zero(t, m.shortcuts.wasted)
}

func TestChildrenThatBecomeArmsKeepTheirNamesAndActions(t *testing.T) {
	p := compile(t, `param cell = 0
		var A: int[1]
		proc f(d) { if d > 0 { pardo k in 1..2 { if k == 1 { f(d - 1) } else { A[cell * (3 - d)] = d } } } }
		f(3)`)
	actions := func(tuned tuning) int64 {
		m, err := New(p, Config{Limits: Limits{Actions: 1e6}, tuning: tuned})
		require.NoError(t, err)
		require.NoError(t, m.Run(t.Context()))
		return m.Actions()
	}
	assert.Equal(t, actions(plainTuning()), actions(defaultTuning()))
	assert.Contains(t, observe(t, p, Config{Values: map[string]Value{"cell": Int(1)}}).Error, "processor k=1, k=2")
}

func TestARunStartsAgainBeforeItHasDoneMuch(t *testing.T) {
	p := compile(t, `proc f(k) { if k > 0 { f(k - 1); f(k - 1) } }
		f(1)
		var A: int[4000]
		pardo i in 0..<4000, j in 0..<4000 { if i == j { A[i] = j } }
		for r in 0..<10^6 { A[0] += r }`)
	var reached, lost int64
	m, err := New(p, Config{Progress: func(_, work int64) { reached, lost = work, lost+max(reached-work, 0) }})
	require.NoError(t, err)
	require.NoError(t, m.Run(t.Context()))
	assert.Less(t, lost, int64(worthCompiling))
}

func TestALoopIsCompiledOnceItsReadsProveConcurrent(t *testing.T) {
	m, err := New(compile(t, "import generate; import sort; merge_sort(random_ints(2^19, 0, 2^19))"), Config{})
	require.NoError(t, err)
	require.NoError(t, m.Run(t.Context()))
	var waits []int64
	for stmt, c := range m.shortcuts.candidates {
		if stmt.Kind == code.Loop && c.tried {
			waits = append(waits, c.wait)
		}
	}
	assert.Equal(t, []int64{0}, waits)
}

func TestAProcessorThatWaitsForAnotherWastesLittle(t *testing.T) {
	for _, source := range []string{
		"pardo { { var spins = 0; while not ready { spins += 1 } }; { for i in 0..<99 { x += i }; ready = true } }",
		"pardo { while true { let seen = ready; if seen { break } }; { x = 1; x = 2; ready = true } }",
		"pardo { { var seen = false; while not seen { seen = ready } }; { x = 1; x = 2; ready = true } }",
		"pardo k in 0..<4 { var i = k; while not ready { if i == 43 { ready = true }; i += 4 } }",
		"var Done: bool[3]\npardo k in 0..<3 { if k < 2 { while not Done[2] { } } else { Done[k] = true } }",
		"pardo k in 0..<600 { pardo { while x < k / 599 { }; if k == 0 { x = 1 } } }",
	} {
		c := Config{tuning: defaultTuning()}
		c.tuning.compile = always
		m, err := New(compile(t, "var ready = false\nvar x = 0\n"+source), c)
		require.NoError(t, err)
		require.NoError(t, m.Run(t.Context()))
		require.Less(t, m.shortcuts.wasted, int64(worthCompiling), source)
	}
}

func TestAnEndlessLoopThatRunsOutOfStepsLateIsNotRunAgainInLockStep(t *testing.T) {
	p := compile(t, "var A: int[2]\nwhile true { pardo i in 0..<2 { A[i] = i } }")
	run := func(steps int64) (reached, inLockStep int64) {
		m, err := New(p, Config{Limits: Limits{Effort: 1e8, Steps: steps}, Progress: func(steps, _ int64) { reached = max(reached, steps) }})
		require.NoError(t, err)
		require.Equal(t, diag.Limit, asDiag(m.Run(t.Context())).Kind)
		return reached, m.Report().Steps
	}
	reached, before := run(0)
	_, after := run(reached * 3 / 4)
	assert.Less(t, after, 2*before)
}

func TestWritesToOwnCellsNeedNoSecondCopy(t *testing.T) {
	p := compile(t, "var A = [i * i for i in 0..<2^20]\npardo i in 0..<2^20 { A[i] += i }\noutput last = A[2^20 - 1]")
	require.Empty(t, observe(t, p, Config{Limits: Limits{Memory: 14 << 20}}).Error)
}

func TestIndirectCellsThatLieInOrderCostLittleEffort(t *testing.T) {
	c := Config{Limits: Limits{Effort: 4e8}, tuning: defaultTuning()}
	c.tuning.compile = always
	p := compile(t, `let next = [v + 1 for v in 0..<2^22]
		var seen: int[2^22 + 1]
		for round in 0..<4 { pardo v in 0..<2^22 { if seen[next[v]] == 0 { seen[next[v]] = 1 } } }`)
	require.Empty(t, observe(t, p, c).Error)
}

func TestLongRunsAreNotChargedForWhatTheyNeedNotDo(t *testing.T) {
	for name, source := range map[string]string{
		"one result for all": "var A: float[2^20]\nfor r in 1..8 { pardo i in 0..<2^20 { A[i] += exp(cos(float(r))) } }",
		"scattered writes": `let P = [i * 2654435761 % 2^22 for i in 0..<2^22]
			var A: int[2^22]
			for r in 1..2 { pardo i in 0..<2^22 { if i % 7 != r { A[P[i]] = i } } }`,
	} {
		assert.Empty(t, observe(t, compile(t, source), Config{Limits: Limits{Effort: 25e7}, tuning: defaultTuning()}).Error, name)
	}
}

func TestCellsThatLieFarApartCostMoreEffort(t *testing.T) {
	effort := func(gap int64) int64 {
		p := compile(t, "param gap = 1\nvar A: int[2^20]\nfor r in 1..200 { pardo i in 0..<2^14 { A[i * gap] = r } }")
		m, err := New(p, Config{Values: map[string]Value{"gap": Int(gap)}})
		require.NoError(t, err)
		require.NoError(t, m.Run(t.Context()))
		return m.Effort()
	}
	assert.Greater(t, effort(64), 2*effort(1))
}

func TestCompiledCodePaysForEveryArmAndEveryPass(t *testing.T) {
	effort := func(opening string, statements int) int64 {
		lines := []string{"var A: int[9]", "for r in 1..10^6 {", opening + " {"}
		for k := range statements {
			lines = append(lines, fmt.Sprintf("A[%d] = A[%[1]d] / 3", k+1))
		}
		m, err := New(compile(t, strings.Join(append(lines, "} }"), "\n")), Config{})
		require.NoError(t, err)
		require.NoError(t, m.Run(t.Context()))
		return m.Effort()
	}
	assert.Greater(t, effort("pardo", 8), 4*effort("pardo", 2))
	assert.Greater(t, effort("for once in 0..A[0]", 8), 2*effort("for once in 0..A[0]", 2))
}
