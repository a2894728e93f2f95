package examples_test

import (
	"encoding/json"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram"
	"pram/examples"
	"pram/internal/values"
	"pram/lang/diag"
)

// run takes the example's name and data as a command line would, and applies change to the settings.
func run(t *testing.T, call string, change func(*pram.Settings)) (*pram.Result, error) {
	t.Helper()
	words := strings.Fields(call)
	program, err := new(pram.Loader).Load(words[0])
	require.NoError(t, err)
	job := pram.Job{Program: program, Settings: pram.Defaults()}
	given, err := values.Read(program, "", words[1:])
	job.Values = given.Values
	require.NoError(t, err)
	if change != nil {
		change(&job.Settings)
	}
	return job.Run(t.Context())
}

func under(model string) func(*pram.Settings) { return func(s *pram.Settings) { s.Model = model } }

func TestEveryExampleGivesItsKnownAnswerAndRunsAtAnySize(t *testing.T) {
	known := map[string][2]string{
		"any_true":          {"bit=[false,true,true]", `{"found":true}`},
		"bit_reversal":      {"A=[0,1,2,3,4,5,6,7]", `{"B":[0,4,2,6,1,5,3,7]}`},
		"brent":             {"A=[3,1,4,1,5,9,2] p=3", `{"total":25}`},
		"broadcast":         {"n=5 doubling=true", `{"A":[7,7,7,7,7]}`},
		"carry_lookahead":   {"A=[1,1,1,0,1] B=[1,0,0,0,1]", `{"sum":[0,0,0,1,0,1]}`},
		"components":        {"n=3 E=[[0,0]]", `{"leader":[0,1,2]}`},
		"histogram":         {"A=[3,1,3,3,0]", `{"count":[1,1,0,3]}`},
		"jacobi":            {"n=3 rounds=2", `{"U":[[100,100,100],[0,25,0],[0,0,0]]}`},
		"shearsort":         {"A=[[5,9,1],[7,3,8],[2,6,4]]", `{"A":[[1,2,3],[6,5,4],[7,8,9]]}`},
		"leader":            {"candidate=[false,false,true]", `{"leader":2}`},
		"leftmost":          {"A=[3,1,3,1,0]", `{"first":[4,1,-1,0]}`},
		"list_ranking":      {"next=[2,-1,3,1]", `{"rank":[3,0,2,1]}`},
		"matrix_product":    {"A=[[1,2],[3,4]] B=[[0,1],[1,0]]", `{"C":[[2,1],[4,3]]}`},
		"maximum":           {"A=[3,9,4,9,5]", `{"largest":9}`},
		"merge_sort":        {"A=[5,2,8,2,7,5,-1]", `{"A":[-1,2,2,5,5,7,8]}`},
		"odd_even_sort":     {"A=[5,4,4,2,1]", `{"A":[1,2,4,4,5]}`},
		"polynomials":       {"P=[1,2,-1] Q=[3,1,2]", `{"R":[3,7,1,3,-2]}`},
		"prefix_sums":       {"A=[3,1,4,1,5,9,2,6,5,3,5,8,9]", `{"S":[3,4,8,9,14,23,25,31,36,39,44,52,61]}`},
		"quickhull":         {"P=[[0,0],[4,0],[2,1],[4,4],[2,4],[0,4],[4,4],[5,2]]", `{"hull":[{"x":0,"y":0},{"x":0,"y":4},{"x":4,"y":4},{"x":5,"y":2},{"x":4,"y":0}]}`},
		"quicksort":         {"A=[5,3,8,1,9,3,-2]", `{"B":[-2,1,3,3,5,8,9]}`},
		"sparse_product":    {"start=[0,1,1,3] E=[[2,5],[0,1],[1,2]] x=[1,2,3]", `{"y":[15,0,5]}`},
		"strassen":          {"A=[[1,2],[3,4]] B=[[5,6],[7,8]]", `{"C":[[19,22],[43,50]]}`},
		"simulate_priority": {"address=[2,0,2,0] value=[10,20,30,40]", `{"M":[20,0,10,0]}`},
		"simulate_reads":    {"M=[10,20,30] address=[2,0,2,2,1]", `{"got":[30,10,30,30,20]}`},
		"stencil":           {"n=4 rounds=2", `{"heat":[100,50,25,0]}`},
		"sum":               {"A=[3,1,4,1,5]", `{"total":14}`},
		"tree_depths":       {"parent=[-1,0,0,1,3]", `{"depth":[0,1,1,2,3]}`},
	}
	for _, example := range examples.All() {
		if strings.HasPrefix(example.Name, "spmd/") { // tested with their formulas, beside the simulator
			continue
		}
		t.Run(example.Name, func(t *testing.T) {
			require.Contains(t, known, example.Name)
			result, err := run(t, example.Name+" "+known[example.Name][0], nil)
			require.NoError(t, err)
			outputs, err := json.Marshal(values.Object(result.Outputs))
			require.NoError(t, err)
			assert.JSONEq(t, known[example.Name][1], string(outputs))
			for _, size := range []string{"", " n=1", " n=2", " n=13", " n=32"} {
				_, err = run(t, example.Name+size, nil)
				assert.Equal(t, example.Name+size == "bit_reversal n=13", err != nil, "%s: %v", size, err)
			}
			assert.Regexp(t, `^\S.{10,86}\.$`, example.Summary())
		})
	}
}

func TestStrassenAgreesWithThePlainProduct(t *testing.T) {
	for _, size := range []string{" n=8", " n=12"} {
		program, err := new(pram.Loader).Load("strassen")
		require.NoError(t, err)
		given, err := values.Read(program, "", strings.Fields(size))
		require.NoError(t, err)
		plain, err := pram.Compile(diag.NewFile("plain", "import matrix; input A: int[n, n]; input B: int[n, n]; output C = product(A, B)"))
		require.NoError(t, err)
		want, err := pram.Job{Program: plain, Settings: pram.Defaults(), Values: given.Values}.Run(t.Context())
		require.NoError(t, err)
		got, err := run(t, "strassen"+size, nil) // an input is drawn by its name, so both have the same
		require.NoError(t, err)
		assert.Equal(t, want.Outputs[0].Value.Fields, got.Outputs[0].Value.Fields)
	}
}

func TestQuicksortTakesLinearithmicWork(t *testing.T) {
	for _, levels := range []int{8, 13} {
		n := 1 << levels
		keys, err := json.Marshal(rand.New(rand.NewPCG(1, 1)).Perm(n))
		require.NoError(t, err)
		result, err := run(t, "quicksort A="+string(keys), nil)
		require.NoError(t, err)
		assert.Len(t, result.Outputs[0].Value.Fields[0], n)
		assert.IsIncreasing(t, result.Outputs[0].Value.Fields[0])
		assert.Less(t, result.Work, int64(30*n*levels))
	}
}

func TestComponentsShareALeader(t *testing.T) {
	result, err := run(t, "components n=6 E=[[0,3],[3,4],[1,2],[4,0]]", nil)
	require.NoError(t, err)
	leader := result.Outputs[0].Value.Fields[0]
	assert.Equal(t, []int64{leader[0], leader[1], leader[1], leader[0], leader[0], 5}, leader)
	assert.NotEqual(t, leader[0], leader[1])
}

func TestExamplesSeparateNeighbouringModels(t *testing.T) {
	for _, c := range [][3]string{
		{"broadcast", "erew", "crew"},
		{"any_true", "erew", "ercw-common"},
		{"any_true", "crew", "crcw-common"},
		{"maximum", "ercw-common", "crcw-common"},
		{"leader", "crcw-common", "crcw-arbitrary"},
		{"leftmost", "crcw-arbitrary", "crcw-priority"},
	} {
		_, err := run(t, c[0], under(c[1]))
		assert.Error(t, err, c)
		_, err = run(t, c[0], under(c[2]))
		assert.NoError(t, err, c)
	}
	result, err := run(t, "histogram A=[3,1,3]", under("crcw-priority"))
	require.NoError(t, err)
	assert.Equal(t, "[0, 1, 0, 1]", result.Outputs[0].Value.String())
}

func TestLayoutsMatterAsTheExamplesSay(t *testing.T) {
	steps := func(call, network string, procs int64, layout string) float64 {
		result, err := run(t, call, func(s *pram.Settings) { s.Machine, s.Procs, s.Layout = network, procs, layout })
		require.NoError(t, err)
		return result.Network.Steps
	}
	assert.Less(t, 10*steps("stencil", "ring", 64, "block"), steps("stencil", "ring", 64, "hash"))
	assert.Greater(t, steps("bit_reversal n=4096", "hypercube", 4096, "cyclic"), steps("bit_reversal n=4096", "hypercube", 4096, "hash"))
	assert.Less(t, 10*steps("jacobi n=64", "mesh", 256, "tiles"), steps("jacobi n=64", "mesh", 256, "block"))
	assert.Equal(t, steps("jacobi n=32", "mesh", 64, "tiles"), steps("jacobi n=128", "mesh", 1024, "tiles"), "a round's time follows the tile's size alone")
}

func TestShearsortSortsAMeshInNLogNSteps(t *testing.T) {
	for _, n := range []int{2, 5, 8, 16, 32} {
		for _, keys := range []int{2, 1000} {
			r := rand.New(rand.NewPCG(uint64(n), 1))
			cells := make([]int64, n*n)
			for k := range cells {
				cells[k] = int64(r.IntN(keys))
			}
			given, err := json.Marshal(slices.Collect(slices.Chunk(cells, n)))
			require.NoError(t, err)
			result, err := run(t, "shearsort A="+string(given), func(s *pram.Settings) { s.Machine, s.Procs, s.Layout = "mesh", int64(n*n), "tiles" })
			require.NoError(t, err)
			slices.Sort(cells)
			for row := 1; row < n; row += 2 {
				slices.Reverse(cells[row*n:][:n])
			}
			assert.Equal(t, cells, result.Outputs[0].Value.Fields[0])
			// A phase is a call and n rounds. A round takes 3 steps to compare, and 4 more if any pair swaps.
			phases := float64(2*bits.Len(uint(n-1)) + 1)
			assert.LessOrEqual(t, result.Network.Steps, phases*float64(1+7*n))
			assert.GreaterOrEqual(t, result.Network.Steps, phases*float64(3*(n-1)))
		}
	}
}

func TestLookupTakesAnyUsualSpelling(t *testing.T) {
	for _, name := range []string{"sum", "sum.pram", "examples/sum.pram"} {
		example, found := examples.Lookup(name)
		assert.True(t, found)
		assert.Equal(t, "sum.pram", example.Path())
	}
	_, found := examples.Lookup("examples.go")
	assert.False(t, found)
}
