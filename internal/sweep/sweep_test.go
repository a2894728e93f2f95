package sweep_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram"
	"pram/internal/sweep"
	"pram/lang/diag"
	"pram/lang/ir"
)

// amdahl has 100 serial steps, and then one step of n processors.
const amdahl = `param n = 900
var A: int[n]
for k in 0..<100 { A[0] = k }
pardo i in 0..<n { A[i] = i }`

const tree = `param n = 16
var A: int[n]
for h in 1..log2(n) {
  pardo i in 0..<n / 2^h { A[i] = A[2*i] + A[2*i + 1] }
}`

func compile(t testing.TB, text string) *ir.Program {
	program, err := pram.Compile(diag.NewFile("test.pram", text))
	require.NoError(t, err)
	return program
}

// request reads arguments such as "n=1..4" and "--procs=2,4".
func request(t testing.TB, text string, args ...string) sweep.Request {
	r := sweep.Request{Programs: []*ir.Program{compile(t, text)}, Settings: pram.Defaults()}
	for _, arg := range args {
		if flag, ok := strings.CutPrefix(arg, "--"); ok {
			name, list, _ := strings.Cut(flag, "=")
			r.Flags = append(r.Flags, sweep.Flag{Name: name, Lists: []string{list}})
		} else {
			r.Assignments = append(r.Assignments, arg)
		}
	}
	return r
}

func run(t testing.TB, r sweep.Request) *sweep.Sweep {
	s, err := sweep.New(r)
	require.NoError(t, err)
	require.NoError(t, s.Run(t.Context(), func(int, int) {}))
	return s
}

func column(points []*sweep.Point, m sweep.Metric) (all []float64) {
	for _, p := range points {
		all = append(all, p.Metrics[m])
	}
	return all
}

func verdicts(s *sweep.Sweep, m sweep.Metric) (all []string) {
	for _, trend := range s.Trends() {
		if trend.Metric == m {
			all = append(all, s.Fit(trend).String())
		}
	}
	return all
}

func TestFindsTheThreeEmulationBounds(t *testing.T) {
	for _, procs := range []string{"16..1024:x4", "4..1024:x4"} {
		s := run(t, request(t, tree, "n=2^14", "--machine=ring,mesh,hypercube", "--procs="+procs))
		assert.Equal(t, []string{"p", "√p", "log p"}, verdicts(s, sweep.Slowdown), procs)
	}
}

func TestNamesGrowthInN(t *testing.T) {
	s := run(t, request(t, tree, "n=2^4..2^10"))
	assert.Equal(t, []string{"log n"}, verdicts(s, sweep.Steps))
	assert.Equal(t, []string{"n"}, verdicts(s, sweep.Work))
}

func TestAProgramThatObeysAmdahl(t *testing.T) {
	s := run(t, request(t, amdahl, "--procs=1,2,9,900,1800"))
	assert.Equal(t, []float64{1000, 550, 200, 101, 101}, column(s.Points, sweep.Time))
	assert.Equal(t, []float64{1000, 1100, 1800, 90900, 181800}, column(s.Points, sweep.Cost))
	assert.False(t, s.Points[0].Has(sweep.Serial), "one processor has no serial fraction")
	assert.InDeltaSlice(t, []float64{0.1, 0.1, 0.1}, column(s.Points[1:4], sweep.Serial), 1e-12)
	assert.InDeltaSlice(t, column(s.Points[:4], sweep.Speedup), column(s.Points[:4], sweep.Amdahl), 1e-9)
	assert.InDelta(t, 8.2, s.Points[2].Metrics[sweep.Gustafson], 1e-9)
	assert.InDelta(t, 5.0/9, s.Points[2].Metrics[sweep.Efficiency], 1e-9)
	assert.Equal(t, 900.0, s.Scalings()[0].Best.Metrics[sweep.Nodes], "the fewest that are as quick")
}

// Efficiency is (100 + n) / (100p + n), which is one half at n = 100(p − 2).
func TestIsoefficiency(t *testing.T) {
	iso := run(t, request(t, amdahl, "n=2^8..2^14", "--procs=2^2..2^8")).Isoefficiencies(0.5)[0]
	assert.Equal(t, sweep.Crossing{Procs: 4, Size: 256, Bound: sweep.AtMost}, iso.Sizes[0])
	assert.Equal(t, sweep.Crossing{Procs: 256, Size: 16384, Bound: sweep.Above}, iso.Sizes[6])
	for _, c := range iso.Sizes[1:6] {
		assert.InEpsilon(t, 100*(c.Procs-2), c.Size, 0.02)
	}
	assert.Equal(t, "p", iso.Growth.String())
}

func TestBaselineSolvesTheSameProblem(t *testing.T) {
	r := request(t, amdahl, "--procs=1,9")
	r.Baseline = compile(t, "param n = 5\nvar A: int[n]\nfor i in 0..<n { A[i] = i }")
	s := run(t, r)
	assert.Equal(t, sweep.GivenBaseline, s.Sequential[0].Basis)
	assert.Equal(t, []float64{0.9, 4.5}, column(s.Points, sweep.Speedup), "its n is 900, not its own default")
}

func TestMessagePassing(t *testing.T) {
	const relay = `spmd {
  compute(120 / nodes)
  var x = 0
  if id > 0 { recv x from id - 1 }
  if id < nodes - 1 { send x to id + 1 }
}`
	s := run(t, request(t, relay, "--tc=0", "--th=0", "--tw=0", "--ts=0,10", "--procs=1..6"))
	assert.Equal(t, sweep.OneNode, s.Sequential[0].Basis)
	assert.Equal(t, []float64{120, 60, 40, 30, 24, 20, 120, 70, 60, 60, 64, 70}, column(s.Points, sweep.Time))
	assert.Equal(t, 3.0, s.Scalings()[1].Best.Metrics[sweep.Nodes])
	assert.Equal(t, []float64{6, 3}, column(s.Optimum(sweep.Speedup, true), sweep.Nodes))

	s = run(t, request(t, "spmd { compute(10); assert nodes > 1 }", "--procs=2,4"))
	assert.Equal(t, sweep.NodesComputed, s.Sequential[0].Basis)
	assert.Equal(t, []float64{2, 4}, column(s.Points, sweep.Speedup))
}

func TestAPointMayUseAllTheMemoryWhateverTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	r := request(t, "param n = 1\nvar A: int[n]\nA[0] = 1", "n=2^15..2^20")
	r.Settings.Limits.Memory = 7 << 20
	for k, p := range run(t, r).Points {
		assert.Equal(t, k == 5, p.Err != nil, "point %d: %v", k, p.Err)
	}
}

func TestAnInterruptedSweepKeepsWhatIsFinished(t *testing.T) {
	for _, cores := range []int{1, 2, 8} {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		s, err := sweep.New(request(t, "param n = 1\nvar x = n\nwhile n > 4 { }", "n=1..6", "--seed=1,2"))
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		require.ErrorIs(t, s.Run(ctx, func(done, _ int) {
			if done == 8 {
				cancel()
			}
		}), context.Canceled)
		cancel()
		assert.True(t, s.Partial)
		assert.Equal(t, []float64{1, 1, 1, 1, 0, 0}, column(s.Averaged().Points, sweep.Speedup))
		assert.True(t, s.Averaged().Points[4].Unfinished())
	}
}

func TestSeedsBecomeAMeanAndASpread(t *testing.T) {
	s := run(t, request(t, "param n = 1\nfor k in 0..<n * random(8, 12) { let x = k }", "n=2^3..2^10", "--seed=1..30"))
	means := s.Averaged()
	require.Len(t, means.Points, 8)
	steps, sum, squares := column(s.Points[:30], sweep.Steps), 0.0, 0.0
	for _, x := range steps {
		sum, squares = sum+x, squares+x*x
	}
	assert.InDelta(t, sum/30, means.Points[0].Metrics[sweep.Steps], 1e-9)
	spread := means.Points[0].Spreads[sweep.Steps]
	assert.InDelta(t, (squares-sum*sum/30)/29, spread.Deviation*spread.Deviation, 1e-6)
	assert.Equal(t, []float64{65, 97}, []float64{spread.Least, spread.Most})
	assert.Equal(t, []string{"n"}, verdicts(means, sweep.Steps))

	unlucky := run(t, request(t, "assert random(0, 3) > 0", "--seed=1..30")).Averaged()
	assert.True(t, unlucky.Points[0].Failed(), "the seeds that succeed are no fair sample")
}

func TestWhereOneProgramOvertakesAnother(t *testing.T) {
	race := func(first, second string, args ...string) sweep.Race {
		r := request(t, "param n = 1\nfor k in 0..<"+first+" { let x = k }", args...)
		other, err := pram.Compile(diag.NewFile("other.pram", "param n = 1\nparam c = 1\nfor k in 0..<"+second+" { let x = k }"))
		require.NoError(t, err)
		r.Programs = append(r.Programs, other)
		return run(t, r).Averaged().Races()[0]
	}
	found := race("n * n", "c * n", "n=2^1..2^8", "c=50")
	assert.Equal(t, []float64{1, 32, 64, 256 * 50}, []float64{float64(found.Changes), found.Behind, found.Ahead, found.Leader.Metrics[sweep.Steps]})
	assert.InDelta(t, 50, found.About, 1e-9)
	assert.InDelta(t, 32, race("n * n", "32 * n", "n=2^1..2^8").About, 1e-9)
	assert.Equal(t, 3, race("2", "n % 2 * 4", "n=1..4").Changes)
	assert.Zero(t, race("n", "2 * n", "n=0..4").Changes)
	assert.True(t, race("random(50, 150)", "200 - random(50, 150)", "n=1..4", "--seed=1..40").Tied)
}

func TestTimeOverProcessors(t *testing.T) {
	for body, want := range map[string]string{
		"compute(65536 / nodes + 3 * log2(nodes))": "1 / p + log p", "compute(65536 / nodes + nodes)": "1 / p + p",
		"compute(65536 / nodes)": "1 / p", "compute(5 * log2(nodes) + 1)": "log p",
	} {
		s := run(t, request(t, "spmd { "+body+" }", "--tc=0", "--procs=2^0..2^8"))
		assert.Equal(t, []string{want}, verdicts(s, sweep.Time), body)
	}
}

func TestSaysWhatWasDrawn(t *testing.T) {
	const extremes = "input A: int[n]\noutput low = maxint\noutput high = 0\nfor i in 0..<n { (low, high) = (min(low, A[i]), max(high, A[i])) }"
	s := run(t, request(t, extremes, "n=20000"))
	drawn := fmt.Sprintf("ints from %v..%v.", s.Points[0].Metrics["low"], s.Points[0].Metrics["high"])
	assert.Equal(t, []string{"No data was given for A, so it was drawn at random: " + drawn}, s.Notes())
	assert.Empty(t, run(t, request(t, extremes, "A=[1]")).Notes())
}

func BenchmarkSmallPoints(b *testing.B) {
	r := request(b, tree, "n=1..100", "--procs=1..20")
	for b.Loop() {
		s := run(b, r)
		for _, trend := range s.Trends() {
			s.Fit(trend)
		}
	}
}
