package emulate_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate"
	"pram/emulate/router"
	"pram/emulate/topology"
	"pram/lang"
	"pram/lang/diag"
	"pram/machine"
)

// run lowers a program. If listen is not nil, the machine reports to what it returns.
func run(tb testing.TB, source string, c emulate.Config, limits machine.Limits, listen func(*emulate.Lowering) machine.Listener) (*emulate.Lowering, error) {
	tb.Helper()
	program, err := lang.Compile(diag.NewFile("a.pram", source), lang.Options{})
	require.NoError(tb, err)
	l, err := emulate.New(c)
	require.NoError(tb, err)
	config := machine.Config{Model: "crcw-sum", Seed: 1, Limits: limits, Network: l}
	if listen != nil {
		config.Network = overheard{l, listen(l)}
	}
	m, err := machine.New(program, config)
	require.NoError(tb, err)
	return l, m.Run(tb.Context())
}

// anywhere are the layouts that suit any network.
var anywhere = []emulate.Layout{emulate.Hash, emulate.Cyclic, emulate.Block}

// overheard is a lowering whose steps go to another listener.
type overheard struct {
	*emulate.Lowering
	listener machine.Listener
}

func (o overheard) Step(s *machine.Step) error { return o.listener.Step(s) }

func lower(t *testing.T, source string, c emulate.Config) *emulate.Lowering {
	t.Helper()
	l, err := run(t, source, c, machine.Limits{}, nil)
	require.NoError(t, err)
	return l
}

func on(network string, layout emulate.Layout) emulate.Config {
	return emulate.Config{Machine: network, Layout: layout, Seed: 1}
}

const (
	shift = `var A: int[8]; var B: int[8]
		pardo i in 0..<8 { B[i] = A[(i + 1) % 8] }`
	firstQuarter = `var A: int[16]
		pardo i in 0..<16 { if i < 4 { A[i] = 1 } }`
	twoArms = `var A: int[4]; var B: int[4]
		pardo i in 0..<4 { if i < 2 { B[i] = A[i] } else { B[i] = 1 } }`
	sharedScalar = `input x: int = 1; var B: int[9]
		pardo i in 0..<9 { B[i] = 2 * x }`
	everyOther = `var B: int[10]
		pardo i in 0..<5 { B[2 * i] = i }`
	halves = `proc fill(A: int[m]) {
			if m == 1 { var T: int[2]; T[1] = 7; A[0] = T[1] } else { pardo { fill(A[0..<m / 2]); fill(A[m / 2..<m]) } }
		}
		var X: int[8]
		fill(X)`
	bitReversal = `var A: int[1024]; var B: int[1024]
		pardo i in 0..<1024 {
			var r = 0
			for b in 0..<10 { r = 2 * r + (i >> b & 1) }
			B[i] = A[r]
		}`
	// uneven has private arrays, arms and loops of different lengths, and concurrent reads and writes.
	uneven = `var A: int[1500]; var count: int[7]
		proc peek(B: int[n], at: int) { var T: int[2]; T[at % 2] = B[at]; return T[0] }
		pardo i in 0..<1500 { A[i] = random(0, 1499) }
		pardo i in 0..<30, j in 0..<50 {
			var at = 50 * i + j
			while at % 3 != 0 { if at % 2 == 0 { at = peek(A, at) % at } else { count[at % 7] += 1; at -= 1 } }
		}`
	// unevenAndWide ends in a step that is wide enough for several cores on any network.
	unevenAndWide = uneven + `
		pardo i in 0..<10000 { count[i % 7] += A[i % 1500] }`
)

// pointerJumping ranks a list that visits the cells in a scrambled order. Its length is a power of two.
func pointerJumping(cells int) string {
	return fmt.Sprintf(`param n = %d
		var next: int[n]; var rank: int[n]
		pardo i in 0..<n { (next[i], rank[i]) = (i == 0 ? 0 : (1664525 * i + 1013904223) %% n, min(i, 1)) }
		for round in 1..log2(n) {
			pardo i in 0..<n { (rank[i], next[i]) = (rank[i] + rank[next[i]], next[next[i]]) }
		}`, cells)
}

func TestKnownCosts(t *testing.T) {
	for _, c := range []struct {
		source, network string
		layout          emulate.Layout
		want            [4]int64 // turns, trips, textbook, unloaded
	}{
		{shift, "ring:4", emulate.Cyclic, [4]int64{2, 6, 14, 6}},
		{shift, "ring:4", emulate.Block, [4]int64{2, 6, 14, 4}},
		{shift, "mesh:4", emulate.Cyclic, [4]int64{2, 6, 14, 10}},
		{shift, "hypercube:4", emulate.Block, [4]int64{2, 6, 14, 6}},
		{shift, "omega:1", emulate.Hash, [4]int64{8, 24, 8, 8}},
		{firstQuarter, "ring:4", emulate.Block, [4]int64{8, 4, 16, 8}},
		{firstQuarter, "ring:4", emulate.Cyclic, [4]int64{5, 1, 7, 5}},
		{twoArms, "hypercube:2", emulate.Cyclic, [4]int64{4, 4, 8, 4}},
		{twoArms, "hypercube:2", emulate.Block, [4]int64{4, 8, 12, 4}},
		{sharedScalar, "mesh:9", emulate.Cyclic, [4]int64{1, 3, 13, 9}},
		{sharedScalar, "hypercube:8", emulate.Cyclic, [4]int64{2, 6, 20, 8}},
		{everyOther, "ring:4", emulate.Block, [4]int64{2, 2, 6, 2}},
		{everyOther, "ring:4", emulate.Cyclic, [4]int64{2, 2, 6, 4}},
		{halves, "ring:8", emulate.Block, [4]int64{10, 4, 26, 10}},
		{halves, "hypercube:8", emulate.Cyclic, [4]int64{10, 4, 22, 19}},
	} {
		r := lower(t, c.source, on(c.network, c.layout)).Report()
		assert.Equal(t, c.want, [4]int64{r.Turns, r.Trips, r.Textbook, r.Unloaded}, "%s %s\n%s", c.network, c.layout, c.source)
	}
}

func TestHashedPointerJumpingFollowsTheTextbook(t *testing.T) {
	for _, network := range []string{"ring", "mesh", "hypercube"} {
		for nodes := 16; nodes <= 4096; nodes *= 4 {
			r := lower(t, pointerJumping(4*nodes), emulate.Config{Machine: network, Procs: nodes, Seed: 1}).Report()
			ratio := r.Steps / float64(r.Textbook)
			assert.True(t, 0.5 <= ratio && ratio <= 1.25, "%s of %d nodes: %.2f", network, nodes, ratio)
			t.Logf("%s of %d nodes: %.2f", network, nodes, ratio)
		}
	}
}

func TestBitReversalTakesLongerThanTheTextbookSays(t *testing.T) {
	r := lower(t, bitReversal, on("hypercube:1024", emulate.Cyclic)).Report()
	assert.Greater(t, r.Steps, float64(r.Textbook))
	assert.Equal(t, []string{
		"Packets queue for links, which adds 22 steps that the textbook figure ignores.",
		"Reading A[r] at a.pram:5 accounts for 22 of them: in step 12, one trip takes 21 cycles where the diameter is 10.",
		"The packets form a bit reversal, whose routes crowd onto a few links: 16 packets need the link from 16 to 0. The hash layout would scatter them.",
	}, r.Why)
}

func TestReasons(t *testing.T) {
	gather := func(index string) string {
		return "var A: int[65536]; var B: int[256]\npardo i in 0..<256 { B[i] = A[" + index + "] }"
	}
	for _, c := range []struct {
		source, network string
		layout          emulate.Layout
		want            string
	}{
		{gather("i"), "mesh:256", emulate.Cyclic, "Locality is perfect"},
		{gather("256 * max(i - 1, 0)"), "line:256", emulate.Block, "33% of the packets never leave their node"},
		{gather("256 * i + 3"), "mesh:256", emulate.Cyclic, "Node 3 is a hot node: it owns 255 of the cells"},
		{gather("i % 16 * 16 + i / 16"), "omega:256", emulate.Cyclic, "The packets form a transpose"},
		{gather("i"), "bus:256", emulate.Hash, "A bus carries one packet per cycle"},
		{gather("i"), "tree:256", emulate.Hash, "Their routes overlap"},
		{"var A: int[99]\nfor i in 0..<99 { A[i] = i }", "ring:64", emulate.Hash, "Trips carry few packets"},
		{firstQuarter, "ring:4", emulate.Block, "takes 8 turns where 5 could do: under the block layout processors stay on their nodes, and in step 2 node 0 runs 4 of the 4"},
	} {
		assert.Contains(t, strings.Join(lower(t, c.source, on(c.network, c.layout)).Report().Why, " "), c.want)
	}
	assert.Empty(t, lower(t, gather("i"), on("ring:256", emulate.Hash)).Report().Why)
}

func TestReportsDependOnNeitherCoresNorWatchers(t *testing.T) {
	for _, family := range append(topology.Families(), emulate.BSP) {
		for _, layout := range anywhere {
			c := emulate.Config{Machine: family, Procs: 64, Layout: layout, Cores: 1}
			switch family {
			case "kautz":
				c.Procs = 36
			case "torus":
				c.Fail = []string{"0-1,9-17"}
			}
			alone := lower(t, unevenAndWide, c)
			c.Cores = 4
			shared := lower(t, unevenAndWide, c)
			assert.Equal(t, alone.Report(), shared.Report())

			var hops int64
			c.Watch = func(trip *emulate.Trip) {
				trip.Replay(func(m router.Move) {
					if m.Joins == router.Alone {
						hops++
					}
				})
			}
			assert.Equal(t, alone.Report(), lower(t, unevenAndWide, c).Report())
			assert.Equal(t, alone.Report().Hops, hops, "%s %s", family, layout)
		}
	}
}

func TestWatchSeesTripsInOrder(t *testing.T) {
	var seen []string
	c := on("ring:4", emulate.Block)
	c.Watch = func(trip *emulate.Trip) {
		first := trip.Replay(nil)[0]
		seen = append(seen, fmt.Sprintf("%d.%d %s %s: %s on %d", trip.Step, trip.Turn, trip.Kind, trip.At.Text(), trip.CellName(first), first.To))
	}
	lower(t, shift, c)
	assert.Equal(t, []string{
		"1.1 request A[(i + 1) % 8]: A[1] on 0", "1.1 reply A[(i + 1) % 8]: A[1] on 0", "1.1 write B[i]: B[0] on 0",
		"1.2 request A[(i + 1) % 8]: A[2] on 1", "1.2 reply A[(i + 1) % 8]: A[2] on 1", "1.2 write B[i]: B[1] on 0",
	}, seen)
}

func TestJSON(t *testing.T) {
	const rotate = `var A: int[16]
		pardo i in 0..<16 { A[i] = i }
		pardo i in 0..<16 { A[i] = A[(i + 1) % 16] + A[0] }`
	for _, c := range []struct {
		config emulate.Config
		want   string
	}{
		{emulate.Config{Machine: "bsp", Procs: 4, Layout: emulate.Cyclic, G: 1, L: 10},
			`{"name": "bsp", "layout": "cyclic", "nodes": 4, "turns": 8, "supersteps": 4, "h": 12, "g": 1, "l": 10, "steps": 60}`},
		{emulate.Config{Machine: "BSP", Procs: 4, Layout: emulate.Block, G: 0.25, L: 20},
			`{"name": "bsp", "layout": "block", "nodes": 4, "turns": 8, "supersteps": 4, "h": 6, "g": 0.25, "l": 20, "steps": 89.5}`},
		{emulate.Config{Machine: "complete", Procs: 4, Layout: emulate.Cyclic},
			`{"name": "complete", "layout": "cyclic", "nodes": 4, "diameter": 1, "turns": 8, "trips": 24, "textbook": 32,
			  "unloaded": 24, "steps": 24, "packets": 96, "hops": 56, "combined": 0, "waits": 0}`},
	} {
		text, err := json.Marshal(lower(t, rotate, c.config).Report())
		require.NoError(t, err)
		assert.JSONEq(t, c.want, string(text))
	}
}

func TestFailedLinksLengthenTrips(t *testing.T) {
	c := on("ring:8", emulate.Cyclic)
	c.Fail = []string{"7-0"}
	r := lower(t, shift, c).Report()
	assert.Equal(t, 7, r.Diameter)
	assert.Equal(t, 1, r.Failed)
	assert.EqualValues(t, 1+7+7, r.Steps)
}

func TestADiameterThatIsOnlyABoundIsCalledOne(t *testing.T) {
	for machine, bound := range map[string]bool{"hypercube:64": false, "hypercube:4096": true} {
		c := on(machine, emulate.Hash)
		c.Fail = []string{"0-1"}
		why := lower(t, shift, c).Report().Why
		assert.Equal(t, bound, strings.Contains(strings.Join(why, " "), "The diameter is at least 12"), machine)
	}
}

func TestVeryWideSteps(t *testing.T) {
	// Each reference is tabulated by itself, and its rounds take several waves.
	r := lower(t, "var A: int[2^21]\npardo i in 0..<2^21 { A[i] = A[(i + 1) % 2^21] + A[(i + 3) % 2^21] }", on("ring:256", emulate.Cyclic)).Report()
	assert.EqualValues(t, 8192*(1+2*1+2*3), r.Steps)
	assert.EqualValues(t, 1<<21*(2*1+2*3), r.Hops)

	_, err := run(t, "var x = 0\npardo i in 0..2^25 { x += 1 }", on("ring", emulate.Hash), machine.Limits{}, nil)
	assert.Contains(t, help(t, err, diag.Limit), "too many to lower")
}

func TestLimitsEndAnEndlessLoop(t *testing.T) {
	const endless = "var A: int[4096]\nwhile true { pardo i in 0..<4096 { A[i] = A[4095 - i] } }"
	c := on("mesh:1024", emulate.Hash)
	_, err := run(t, endless, c, machine.Limits{Effort: 1e7, Steps: 100}, nil)
	assert.Contains(t, help(t, err, diag.Limit), "units of effort")
	c.MaxHops = 1e6
	_, err = run(t, endless, c, machine.Limits{}, nil)
	assert.Contains(t, help(t, err, diag.Limit), "more than 1000000 hops")
}

func help(t *testing.T, err error, kind diag.Kind) string {
	t.Helper()
	var fault *diag.Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, kind, fault.Kind)
	return fault.Render(false)
}

func TestBadMachines(t *testing.T) {
	for want, c := range map[string]emulate.Config{
		"also the machines bsp": {Machine: "bps"},
		"no links":              {Machine: "bsp", Fail: []string{"0-1"}},
		"not negative":          {Machine: "bsp", G: -1},
		"must be finite":        {Machine: "bsp", L: math.NaN()},
		"from 1 to 1048576":     {Machine: "bsp", Procs: 1 << 21},
		"split the network":     {Machine: "line", Fail: []string{"0-1"}},
	} {
		_, err := emulate.New(c)
		assert.Contains(t, help(t, err, diag.Input), want)
	}
	_, err := emulate.ParseLayout("blocks")
	assert.Contains(t, help(t, err, diag.Input), "hash, cyclic, block")
}

// A run whose trips are watched stays in lock-step.
func TestCompiledCodeIsLoweredAsLockStepIs(t *testing.T) {
	const source = `proc both(f, i, j) { return f(i) + f(j) }
		proc sort(A: int[m]) {
			if m <= 1 { return }
			var below = 0
			for k in 0..<m - 1 { if A[k] < A[m - 1] { (A[k], A[below], below) = (A[below], A[k], below + 1) } }
			(A[m - 1], A[below]) = (A[below], A[m - 1])
			let ends = both(k => A[k], 0, m - 1)
			pardo { sort(A[0..<below]); sort(A[below + 1..<m]) }
		}
		sort([i * i % 10007 for i in 0..<2000])`
	outcome := func(c emulate.Config) []any {
		l, err := run(t, source, c, machine.Limits{}, nil)
		return []any{l.Report(), fmt.Sprint(err)}
	}
	short := on("mesh:16", emulate.Hash)
	short.MaxHops = 200_000
	for _, c := range []emulate.Config{on("bus:64", emulate.Hash), on("mesh:16", emulate.Block), on("omega:8", emulate.Cyclic), on("bsp", emulate.Cyclic), short} {
		compiled := outcome(c)
		c.Watch = func(*emulate.Trip) {}
		assert.Equal(t, outcome(c), compiled, c.Machine)
	}
	assert.Contains(t, outcome(short)[1], "hops")
}
