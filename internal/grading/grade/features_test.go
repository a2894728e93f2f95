package grade

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
)

// stored is an exercise from testdata, in whose exercise.toml some texts may be replaced.
func stored(t *testing.T, name string, replacements ...string) *exercise.Exercise {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
	require.NoError(t, err)
	contents := fstest.MapFS{}
	for _, file := range archive.Files {
		contents[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	contents[exercise.SpecFile].Data = []byte(strings.NewReplacer(replacements...).Replace(string(contents[exercise.SpecFile].Data)))
	e, err := exercise.Read(contents, name, name)
	require.NoError(t, err)
	return e
}

func sampleOf(t *testing.T, e *exercise.Exercise, seed uint64, name string) Result {
	t.Helper()
	suite, err := Prepare(t.Context(), e, seed)
	require.NoError(t, err)
	file, err := e.File(name)
	require.NoError(t, err)
	return gradeOne(t, suite, file.Text)
}

// Each of these exercises holds its samples to what they say that they fail.
func TestExercisesOfOtherKindsVerify(t *testing.T) {
	for name, suggestions := range map[string]string{
		"all_true":        "log n, n",
		"brent":           "n / p + log p",
		"bsp_primes":      "n, 1, 1",
		"independent_set": "log n, n log n",
		"ring_maximum":    "p, p",
		"two_outputs":     "1, n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			verification, err := Verify(t.Context(), stored(t, name), 1)
			require.NoError(t, err)
			assert.True(t, verification.OK(), verification.Report())
			var growths []string
			for _, s := range verification.Suggestions {
				growths = append(growths, s.Growth.String())
			}
			assert.Equal(t, suggestions, strings.Join(growths, ", "), verification.Report())
		})
	}
}

func TestAProgramThatBeatsALowerBoundIsHeld(t *testing.T) {
	result := sampleOf(t, stored(t, "all_true"), 1, "wrong/timed_join.pram")
	assert.Equal(t, "your number of steps grows more slowly than log n, which is a proven lower bound", result.Held)
	assert.Equal(t, 0.8, result.Score)

	result = sampleOf(t, stored(t, "all_true", `lower_bound = "log n"`, ""), 1, "wrong/timed_join.pram")
	assert.Contains(t, result.Held, "writes are exclusive")
	assert.Empty(t, sampleOf(t, stored(t, "all_true", `lower_bound = "log n"`, `lower_bound = "1"`), 1, "wrong/timed_join.pram").Held)

	_, err := Prepare(t.Context(), stored(t, "all_true", `lower_bound = "log n"`, `lower_bound = "n"`), 1)
	require.ErrorContains(t, err, "exercise.toml:9:3: fault in the exercise: the reference solution does not earn full marks")
}

func TestARandomisedProgramGetsOneScoreWhateverTheSeed(t *testing.T) {
	t.Parallel()
	// Without the growth test, since only hidden inputs depend on the seed.
	small := []string{"growth = true", "", "16, 32, 64, 128, 256, 512", "4"}
	for seed := range uint64(8) {
		assert.Equal(t, 1.0, sampleOf(t, stored(t, "independent_set", small...), seed, "right/coin_tosses.pram").Score)
	}
	tight := stored(t, "independent_set", append(small, "20 * log2(n) + 40", "6 * log2(n) + 14")...)
	assert.Contains(t, sampleOf(t, tight, 1, "right/coin_tosses.pram").Reason, "your expected number of steps")
}

// Twelve rounds are so nearly enough that the inputs of some seeds show no cap.
func TestARegradeHoldsTheSameStudents(t *testing.T) {
	t.Parallel()
	e, err := exercise.LoadShipped("independent_set")
	require.NoError(t, err)
	for _, seed := range []uint64{FirstSeed, 8, 10} {
		suite, err := Prepare(t.Context(), e, seed)
		require.NoError(t, err)
		result := gradeOne(t, suite, suite.Declarations()+`
			var open: bool[n] = true
			for round in 0..<12 {
				let draw = [(random(0, 1000000), v) for v in 0..<n]
				var wins = open
				pardo (u, v) in E { if open[u] and open[v] { wins[draw[u] < draw[v] ? u : v] = false } }
				pardo (u, v) in E { if wins[u] or wins[v] { (open[u], open[v]) = (false, false) } }
				var more = false
				pardo v in 0..<n { if wins[v] { (member[v], open[v]) = (true, false) } else if open[v] { more = true } }
				if not more { break }
			}`)
		assert.Contains(t, result.Reason, "the 12 on line")
	}
}

func TestABoundInNAndPSaysWhereItBreaks(t *testing.T) {
	for name, reason := range map[string]string{
		"wrong/one_by_one.pram": "at n / p = 32, your time grows like p; this exercise asks for n / p + log p",
		"wrong/doubling.pram":   "at p = 128, your time grows like n log n; this exercise asks for n / p + log p",
	} {
		assert.Equal(t, reason, sampleOf(t, stored(t, "brent"), 1, name).Reason)
	}
}

func TestEachOutputEarnsItsWeight(t *testing.T) {
	result := sampleOf(t, stored(t, "two_outputs"), 1, "wrong/no_count.pram")
	assert.Equal(t, "failed 0.75", fmt.Sprint(result.Parts[0].Status, " ", result.Parts[0].Points))
}

func TestPartialCreditRanksSensibly(t *testing.T) {
	var scores []string
	for _, result := range gradeAll(t, shipped(t, "prefix_sums"),
		honest+"assert n > 1", honest+"assert popcount(n) == 1", declarations+sequential, declarations+"S = A") {
		scores = append(scores, Percent(result.Score))
	}
	assert.Equal(t, []string{"78%", "71%", "50%", "0%"}, scores)
}

func TestAFixedOrLuckyAnswerEarnsNothing(t *testing.T) {
	assert.Zero(t, gradeOne(t, shipped(t, "duplicate"), "input A: int[n]\noutput pair = (0, 1)").Score)
	for _, fixed := range []string{": bool", " = true", " = n < 4; print(A)"} {
		assert.Zero(t, gradeOne(t, shipped(t, "is_sorted"), "input A: int[n]\noutput sorted"+fixed).Score, fixed)
	}
}

func TestWhatTheReferenceDoesIsHeldAgainstNobody(t *testing.T) {
	e := edited(t, "maximum", "var beaten", "for h in 0..<12 { pardo i in 0..<n { A[i] = max(A[i], A[(i + 2^h) % n]) } }\nlargest = A[0]\nvar beaten",
		"if not beaten[i]", "if false")
	assert.Equal(t, 1.0, sampleOf(t, e, 1, exercise.ReferenceFile).Score)
	verification, err := Verify(t.Context(), e, 1)
	require.NoError(t, err)
	assert.Contains(t, verification.Report(), "FAIL  reference.pram")
}

func TestACapHoldsUnlessTheProblemPromisesSmallInputs(t *testing.T) {
	const text = "input parent: int[n]\noutput root = parent\nfor round in 0..<14 { root = [root[r] for r in root] }"
	for promise, want := range map[string]string{
		"":                  "the 14 on line 3 seems too small for large inputs, from about n = 16,385 on",
		"largest_n = 16385": "the 14 on line 3 seems too small for large inputs, from about n = 16,385 on",
		"largest_n = 16384": "",
	} {
		suite, err := Prepare(t.Context(), edited(t, "forest_roots", "model_points", promise+"\nmodel_points"), 1)
		require.NoError(t, err)
		result := gradeOne(t, suite, text)
		assert.Equal(t, want, result.Revealed().Held, promise)
		assert.NotContains(t, result.Report(), "16,385", "hidden tests went into the estimate")
	}
}

// A small sentinel is mistaken for a weight more often in a larger graph, so at first it seems to need to grow.
func TestASentinelIsNoCapWhateverTheSeed(t *testing.T) {
	t.Parallel()
	e, err := exercise.LoadShipped("lightest_edges")
	require.NoError(t, err)
	for seed := range uint64(8) {
		suite, _, err := prepare(t.Context(), e, seed) // which looks for caps on this seed's own inputs
		require.NoError(t, err)
		result := gradeOne(t, suite, suite.Declarations()+`
			var best: int[n] = 1000000
			pardo (u, v, w) in E { (best[u], best[v]) = (w, w) }
			lightest = best == 1000000 ? maxint : best`)
		assert.Equal(t, 1.0, result.Score, result.Revealed().Report())
	}
}

func TestTheLargeInputFollowsTheSizesOfAGrowthTest(t *testing.T) {
	for name, want := range map[string]int64{"sum": 1 << 20, "message_sum": 1 << 11, "pattern_match": 0} {
		c, err := shipped(t, name).largeCase(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, cmp.Or(c, &exercise.Case{}).Size, name)
	}
}

// Each run stays far below its limit on actions, since a remainder of floats is one action however long it takes.
func TestAllRunsOfATestShareItsEffort(t *testing.T) {
	s := shipped(t, "sum")
	program, err := exercise.Compile(diag.NewFile("slow.pram", sumDeclarations+treeSum+"var z = 1.0\nfor k in 0..<1000 { z = 1e300 % (z * 1e-308 + 3e-300) }"))
	require.NoError(t, err)
	trial := s.newTrial(program)
	trial.effort = testsEffort
	require.NoError(t, trial.runTest(t.Context(), 1))
	require.Nil(t, trial.tests[1].failure)

	trial.effort = (testsEffort - trial.effort) / 2
	require.NoError(t, trial.runTest(t.Context(), 1))
	assert.Regexp(t, "at n = [45], the run takes far too long", trial.tests[1].failure.Message)
	assert.True(t, trial.tests[1].held, "effort must not decide a score")
}

func TestAProgramCannotOutlastTheSearchForItsConstants(t *testing.T) {
	var decoys strings.Builder
	for k := range 400 {
		fmt.Fprintf(&decoys, "%d + ", 1000+3*k)
	}
	padding := "# " + strings.Repeat("x", 200_000)
	result := gradeOne(t, shipped(t, "sum"), sumDeclarations+treeSum+"let unused = "+decoys.String()+"0\n"+padding)
	assert.Equal(t, "this program takes too long to try with other constants", result.Held)
}

func TestAnExponentIsNoHiddenConstant(t *testing.T) {
	e := edited(t, "sum", "20 * log2(n) + 30", "40 * sqrt(sqrt(n)) + 30", `growth = "log n"`, `growth = "n^0.25"`)
	suite, err := Prepare(t.Context(), e, 1)
	require.NoError(t, err)
	result := gradeOne(t, suite, sumDeclarations+`let levels = 4
		let width = max(2, ceil(pow(n, 1.0 / levels)))
		var gap = 1
		while gap < n {
			pardo i in 0..<n by gap * width { for j in i + gap..<min(i + gap * width, n) by gap { A[i] += A[j] } }
			gap *= width
		}
		total = A[0]`)
	assert.Equal(t, 1.0, result.Score, result.Report())
}

func TestAFilterNeedsCompactAndNothingElse(t *testing.T) {
	const text = "import prefix\ninput A: int[n]\noutput total = reduce([x for x in A if x != 0] ++ [0], +)\n"
	for library, want := range map[string]string{`"prefix.reduce"`: "does not allow the library's `prefix.compact`", `"prefix.reduce", "prefix.compact"`: ""} {
		suite, err := Prepare(t.Context(), edited(t, "sum", "library = [] ", "library = ["+library+"]"), 1)
		require.NoError(t, err)
		result := gradeOne(t, suite, text)
		assert.Equal(t, want != "", strings.Contains(result.Reason, "does not allow"), result.Reason)
		assert.Contains(t, result.Reason, want)
	}
}

func TestRecordsAndTextInTests(t *testing.T) {
	const spec = `format = 1
title = "Labels"
model = "erew"
types = ["Point = (x: int, y: int)"]
inputs = ["P: Point[n]", "s: char[n]"]
outputs = ["Q: Point[n]", "t: char[n]"]
[[test]]
name = "fixed"
values = { P = [{ y = 2, x = 1 }, [3, 4]], s = "ab" }
[[test]]
name = "drawn"
sizes = [5]
generate = "P = [Point(i, random(0, 9)) for i in 0..<n]; s = [random('a', 'z') for i in 0..<n]"
`
	const start = "type Point = (x: int, y: int)\ninput P: Point[n]\ninput s: char[n]\noutput t = s[n - 1..0 by -1]\n"
	const reference = start + "output Q = [Point(p.y, p.x) for p in P]"
	e, err := exercise.Read(fstest.MapFS{exercise.SpecFile: {Data: []byte(spec)}, exercise.ReferenceFile: {Data: []byte(reference)}}, "labels", "labels")
	require.NoError(t, err)
	suite, err := Prepare(t.Context(), e, 1)
	require.NoError(t, err)
	assert.Equal(t, 1.0, gradeOne(t, suite, "input P: (int, int)[n]; input s: int[n]; output Q = [(y, x) for (x, y) in P]; output t = s[n - 1..0 by -1]").Score)
	wrong := gradeOne(t, suite, start+"output Q = P")
	assert.Zero(t, wrong.Score)
	assert.Contains(t, wrong.Report(), "Point(x: 2, y: 1)")
}
