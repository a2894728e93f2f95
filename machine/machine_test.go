package machine

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
)

func runOn(t *testing.T, model, source string) outcome {
	t.Helper()
	return observe(t, compile(t, source), Config{Model: model, Seed: 1})
}

func TestFaultsOfOneStepComeInTheDocumentedOrder(t *testing.T) {
	const arms = "var A: int[4]\nvar z: int\npardo {\npardo i in 0..1 { A[0] = i }\npardo i in 0..1 { let x = A[1] }\n%s\n}"
	for _, c := range []struct{ source, model, message string }{
		{fmt.Sprintf(arms, "pardo i in 0..1 { let x = 1 / i }"), "erew", "6:27: division by zero"},
		{fmt.Sprintf(arms, "z = 1"), "erew", "5:27: 2 processors read A[1] in step 1"},
		{fmt.Sprintf(arms, "z = 1"), "crew", "4:19: 2 processors write A[0] in step 1"},
		{"var A: int[4]\npardo i in 0..<4 { A[i + 1] = 1 / i }", "erew", "2:20: index 4 is out of range"},
		{"var A: int[4]\npardo i in 9..0 by -1 { A[i] = 1 }", "erew", "2:25: index 9 is out of range"},
		{"var c = maxint\npardo i in 0..1 { c += 1 }", "crcw-sum", "2:19: int overflow"},
	} {
		assert.ErrorContains(t, runOn(t, c.model, c.source).fault, c.message, c.source)
	}
}

func TestConflictTellsWhoWroteWhatThroughWhichCalls(t *testing.T) {
	fault := runOn(t, "crcw", `
proc mark(M, v, depth) { if depth > 0 { mark(M, v, depth - 1) } else { M[2, 1] = v } }
var G: int[1..2, 3]
pardo i in 0..<3000 { mark(G, i / 2500, 1) }`).fault
	assert.Equal(t, "3,000 processors write G[2, 1] in step 5, but the common policy needs them to agree", fault.Message)
	assert.Equal(t, []string{"i=0", "i=2500"}, fault.Details["processors"])
	assert.Equal(t, []string{"0", "1"}, fault.Details["values"])
	assert.Equal(t, Model{ConcurrentReads: true, Writes: Arbitrary}, fault.Details["needs"])
	require.Len(t, fault.Calls, 2)
	assert.Equal(t, []int{2, 4}, []int{fault.Calls[0].Span.Line(), fault.Calls[1].Span.Line()})
}

func TestArbitraryDiffersByCellAndSeed(t *testing.T) {
	p := compile(t, "output W: int[40]\npardo c in 0..<40, i in 0..<3 { W[c] = i }")
	winners := func(seed uint64, winner Winner) string {
		return observe(t, p, Config{Model: "crcw-arbitrary", Seed: seed, Winner: winner}).Outputs
	}
	for _, value := range []string{" 0,", " 1,", " 2,"} {
		assert.Contains(t, winners(1, BySeed), value)
	}
	assert.NotEqual(t, winners(1, BySeed), winners(2, BySeed))
	assert.Equal(t, 40, strings.Count(winners(1, FirstWriter), "0"))
	assert.Equal(t, 40, strings.Count(winners(1, LastWriter), "2"))
}

func TestDrawsDependOnNobodyElse(t *testing.T) {
	const source = "var R: int[9]\n%s\npardo i in 0..<9 { if i < %d { R[i] = random(0, 10^9) } }\noutput x = (R[0], R[2])"
	alone := runOn(t, "erew", fmt.Sprintf(source, "", 3)).Outputs
	assert.Equal(t, alone, runOn(t, "erew", fmt.Sprintf(source, "assert random() < 1", 9)).Outputs)
	assert.NotContains(t, alone, "(0, 0)")
}

func TestLinesComeInProcessorOrder(t *testing.T) {
	got := runOn(t, "erew", `pardo i in 0..<3 { if i == 1 { print("odd", i) } else { print([i, i], (i, 0.5)) } }`)
	assert.Equal(t, "[0, 0] (0, 0.5)\nodd 1\n[2, 2] (2, 0.5)\n", got.Printed)
	assert.Equal(t, "1\n2\n", runOn(t, "erew", "proc f(k) { return k }\npardo { print(f(1)); print(2) }").Printed)
}

func TestEachLimitStopsARunAndNamesItself(t *testing.T) {
	for _, c := range []struct {
		name, source string
		limits       Limits
	}{
		{"steps", "while true { }", Limits{Steps: 1000}},
		{"steps", "pardo i in 0..9 { while true { } }", Limits{Steps: 1000}},
		{"work", "pardo i in 0..9 { while true { } }", Limits{Work: 1000}},
		{"effort", "for i in 0..maxint { }", Limits{Effort: 1e6}},
		{"effort", "pardo i in 0..1 { for k in 0..maxint { assert true } }", Limits{Effort: 1e6}},
		{"effort", "for i in 0..maxint { var T: int[2^16] }", Limits{Effort: 1e6}},
		{"processors", "pardo i in 0..<2^40 { }", Limits{}},
		{"processors", "pardo i in 0..9, j in 0..maxint { }", Limits{}},
		{"memory", "var A: int[2^40]", Limits{}},
		{"memory", "var A: int[2^32, 2^32]", Limits{}},
		{"memory", "var x: int\npardo i in 0..<2^20 { x = i }", Limits{Memory: 4 << 20}},
		{"memory", "proc f() { pardo { f(); f() } }\nf()", Limits{Memory: 4 << 20}},
		{"depth", "proc f(k) { f(k + 1) }\nf(0)", Limits{}},
		{"depth", "proc f(k) { f(k + 1) }\npardo i in 0..1 { f(0) }", Limits{Depth: 100}},
		{"print", "while true { print(1) }", Limits{Print: 1000}},
		{"print", "var A: int[2^20, 0]\nprint(A)", Limits{Print: 1000}},
	} {
		fault := observe(t, compile(t, c.source), Config{Limits: c.limits}).fault
		require.NotNil(t, fault, c.source)
		assert.Equal(t, "max-"+c.name, fault.Setting, c.source)
		assert.Equal(t, diag.Limit, fault.Kind)
		assert.NotNil(t, fault.Span.File, c.source)
	}
}

func TestAnEndlessArmStaysWithinTheMemoryLimit(t *testing.T) {
	const memory = 16 << 20
	for source, profile := range map[string]bool{
		"var A: int[4]\npardo { while true { pardo i in 0..<2 { A[i] = 1 } }; A[3] = 1 }": false,
		"proc f() { while true { } }\npardo { f(); f() }":                                 true,
	} {
		var before, now runtime.MemStats
		var most int64
		runtime.GC()
		runtime.ReadMemStats(&before)
		m, err := New(compile(t, source), Config{Limits: Limits{Effort: 5e8, Memory: memory}, Profile: profile, Progress: func(_, _ int64) {
			runtime.ReadMemStats(&now)
			most = max(most, int64(now.HeapAlloc-before.HeapAlloc))
		}})
		require.NoError(t, err)
		assert.Equal(t, "max-effort", asDiag(m.Run(t.Context())).Setting)
		assert.Less(t, most, int64(2*memory), source)
	}
}

func TestInterruptionSaysWhere(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, err := New(compile(t, "var x = 0\nwhile true { }"), Config{Progress: func(steps, _ int64) {
		if steps > 1000 {
			cancel()
		}
	}})
	require.NoError(t, err)
	err = m.Run(ctx)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 2, asDiag(err).Span.Line())
}

func TestSteppingEndsLikeRunning(t *testing.T) {
	for seed := range uint64(40) {
		p, c := compile(t, generate(seed, true)), Config{Model: "crcw-priority"}
		want := observe(t, p, c)
		m, err := New(p, c)
		for stride, done := int64(seed%4+1), false; !done; {
			before := m.Report().Steps
			done, err = m.RunTo(t.Context(), before+stride)
			require.True(t, done || m.Report().Steps == before+stride, seed)
		}
		require.Equal(t, want.fault == nil, err == nil, seed)
		if err == nil {
			assert.Equal(t, want.Report, m.Report(), seed)
			assert.Equal(t, want.Outputs, fmt.Sprint(m.Outputs()), seed)
		}
	}
}

func TestDiscardedEntryChangesNothing(t *testing.T) {
	session, state := lang.NewSession(lang.Options{}), NewState()
	enter := func(text string) string {
		p, err := session.Check(diag.NewFile("entry", text))
		require.NoError(t, err)
		m, err := New(p, Config{State: state})
		require.NoError(t, err)
		if err := m.Run(t.Context()); err != nil {
			m.Discard()
			session.Rollback()
			return "failed"
		}
		m.Keep()
		session.Commit()
		result, _ := m.Result()
		return fmt.Sprint(result.Fields)
	}
	enter("var A: int[5000] = 1\nvar x = 7")
	assert.Equal(t, "failed", enter("x = 8; A[4999] = 2; pardo i in 0..<2000 { A[2 * i] = 3 }; pardo i in 0..1 { x = i }"))
	assert.Equal(t, "[[7] [1] [1]]", enter("(x, A[0], A[4999])"))
	enter("pardo i in 0..0 { x += 1 }")
	assert.Equal(t, "[[8]]", enter("x"))
}

func TestFieldsThatAProcessorWritesInOneStepMakeOneWrite(t *testing.T) {
	const source = "output P: (int, int)[2]\npardo i in 0..1 { (P[i * i - i].0, P[i - i].1) = (%s) }"
	assert.Equal(t, "[{P [(1, 4), (0, 0)]}]", runOn(t, "crcw-max", fmt.Sprintf(source, "i, 5 - i")).Outputs)
	assert.ErrorContains(t, runOn(t, "crcw-common", fmt.Sprintf(source, "i, 5")).fault, "needs them to agree")
}

func TestAnArmGoesOnWhileAnotherIsInAFreeLoop(t *testing.T) {
	got := runOn(t, "erew", "pardo i in 0..0 { pardo { { let a = 1; for k in 0..<3 { }; let b = 2 }; { if i > 0 { let c = 3 }; let d = 4 } } }")
	assert.Equal(t, int64(2), got.Report.Steps)
}

func TestLabelsThatRunOutStillOrderProcessors(t *testing.T) {
	got := runOn(t, "crcw-priority", `
output x: int
proc dive(depth, v) {
  if depth > 0 { pardo { {}; dive(depth - 1, v) } } else { pardo i in 5..0 by -1 { if i % 2 == 0 { x = i } else { x = v + i } } }
}
pardo k in 1..2 { dive(100, 10 * k) }`)
	assert.Equal(t, "[{x 15}]", got.Outputs)
}

// Wide steps take the paths that small generated programs cannot: many pages, on several cores.
func TestWideRunsAgreeOnAnyNumberOfCores(t *testing.T) {
	for seed := range uint64(12) {
		source := generate(seed, true)
		p := compile(t, source)
		c := Config{Model: modelFor(seed).String(), Values: map[string]Value{"n": Int(5000)}, Limits: Limits{Work: 2e6}, Cores: 1}
		want := observe(t, p, c)
		c.Cores, c.tuning = 4, tuning{pageRows: 1948, longRun: 10, bigTeam: 100, grain: 100}
		require.Equal(t, want.visible(), observe(t, p, c).visible(), source)
	}
}
