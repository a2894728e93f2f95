package view

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram"
)

const counting = "var A: int[4]\nfor k in 1..5000 { A[k % 4] = k }\n"

const throughALet = `input A: int[4] = [1, 2, 3, 4]
var B: int[4]
var C: int[4]
pardo i in 0..<4 {
  let x = A[3 - i]
  B[i] = x + C[i]
}`

const forms = `type Point = (x: float, y: float)
var P = [Point(i / 3.0, 2) for i in 0..<4]
P[1].x += 1
var s: char[4] = "text"
let Back = s[3..0 by -1]
s[0] = Back[1]
var F: int[] = [5, 3, 8, 1]
let pivot = F[0]
F = [e for e in F if e < pivot] ++ [9]
proc apply(X, f) { X = [f(x) for x in X] }
apply(F, x => x + pivot)`

// arrows spells out where each written value came from, with a dot before a cell that only gave an index.
func arrows(t *testing.T, text string) (all []string) {
	page := record(t, source(t, text), Window{}).page
	for _, f := range decode[frame](t, page.Frames) {
		for _, p := range f.Processors {
			for _, touch := range slices.DeleteFunc(p.Touches, func(each *touch) bool { return !each.Write }) {
				arrow := fmt.Appendf(nil, "%d: %s <-", f.Step, touch.Cell)
				for _, s := range touch.Sources {
					arrow = fmt.Appendf(arrow, " %s%s%d@%d", strings.Repeat(".", s[3]), page.Variables[s[1]].Name, s[2], s[0]+1)
				}
				all = append(all, string(arrow))
			}
		}
	}
	return all
}

func TestArrowsComeFromTheCellsThatGaveTheValue(t *testing.T) {
	const arrays = "input A: int[2] = [1, 0]\nvar B: int[2]\nvar C: int[2]\n"
	for text, want := range map[string][]string{
		"pardo i in 0..1 { if A[i] > 9 { B[i] = 1 } }\npardo i in 0..1 { B[i] = 7 }": {"2: B[0] <-", "2: B[1] <-"},
		"pardo i in 0..0 { let x = A[1]; let y = C[0]; B[i] = x }":                   {"3: B[0] <- A1@1"},
		"pardo i in 0..1 { let (x, y) = (A[i], C[i]); B[i] = i == 0 ? x : y }":       {"2: B[0] <- A0@1", "2: B[1] <- C1@1"},
		"(B[0], B[1]) = (A[1], A[0])":                                                {"1: B[0] <- A1@1", "1: B[1] <- A0@1"},
		"B[A[0]] = C[A[1]]":                                                          {"1: B[1] <- C0@1 .A1@1 .A0@1"},
		"for i in 0..1 { var s: int; for j in 0..0 { s += A[i] }; B[i] = s }":        {"2: B[0] <- A0@1", "4: B[1] <- A1@3"},
		"proc f(x, k) { return k == 0 ? x : f(x, k - 1) }\nB[0] = f(A[1], 1)":        {"7: B[0] <- A1@1"},
		"proc last(X: int[m]) { B[m] = X[m - 1] }\nlast(C[0..<A[0]])":                {"2: B[1] <- C0@2"},
		"let x = A[0]\nlet y = x\nB[0] = y":                                          {"1: x <- A0@1", "2: y <- x0@2", "3: B[0] <- y0@3"},
	} {
		assert.Equal(t, want, arrows(t, arrays+text), text)
	}
}

func TestTopLevelScalarsAreNeverStale(t *testing.T) {
	page := record(t, source(t, `input A: int[n] = [3, 1, 4, 1]
output total = A[0]
pardo i in 0..<n { A[i] += total }
for i in 0..<n { total += A[i] }`), Window{}).page
	var totals []string
	for _, f := range decode[frame](t, page.Frames) {
		for _, u := range f.Uses {
			if page.Variables[u.Variable].Name == "total" && u.Writes != nil {
				totals = append(totals, u.After[0])
			}
		}
	}
	assert.Equal(t, []string{"3", "9", "13", "20", "24"}, totals)
}

func TestNewFormsGoByWhatWasWritten(t *testing.T) {
	page := record(t, source(t, forms), Window{}).page
	final, shown := replay(t, page), map[string]string{}
	for _, id := range final.frame.Resting {
		shown[page.Variables[id].Name+page.Variables[id].Fields] = strings.Join(final.values[id], " ")
	}
	assert.Equal(t, map[string]string{
		"P(x, y)": "(0.0, 2.0) (1.3333333333333333, 2.0) (0.6666666666666666, 2.0) (1.0, 2.0)",
		"s":       "'x' 'e' 'x' 't'", "Back": "'t' 'x' 'e' 'x'", "F": "8 6 14", "pivot": "5",
	}, shown)
	var procs []string
	for _, c := range page.Calls[1:] {
		procs = append(procs, fmt.Sprint(c.Proc, " ", c.Count))
	}
	assert.Equal(t, []string{"apply 1", "x => x + pivot 3"}, procs)
}

func TestHeatMapsCoverNodesAndSayWhatTheyDrop(t *testing.T) {
	r := record(t, on("", 256, example(t, "spmd/heat", "n=1025")), Window{})
	totals := map[string][2]int64{}
	for _, m := range r.page.Heat {
		totals[fmt.Sprint(m.Name, " ", m.OnNodes)] = [2]int64{m.When.Reads.Total, m.When.Writes.Total}
	}
	assert.Equal(t, map[string][2]int64{"U false": {0, 1024}, "U true": {1024, 1024}, "V true": {61 * 1024, 21 * 1024}}, totals)

	var many strings.Builder
	for k := range 100 {
		fmt.Fprintf(&many, "{ var A%d: int[2]; A%[1]d[0] = 1 }\n", k)
	}
	page := record(t, source(t, many.String()), Window{}).page
	assert.Len(t, page.Heat, mostHeatMaps)
	assert.Contains(t, omitted(page), "68 more have no map")
}

func omitted(page *recording) string {
	var sentences []string
	for _, o := range page.Omitted {
		sentences = append(sentences, o.Text)
	}
	return strings.Join(sentences, " ")
}

func TestReadsShowValuesFromBeforeTheStep(t *testing.T) {
	for _, n := range []int{8, 5000} {
		text := "param n = 8\nvar A: int[n]\npardo i in 0..<n { A[i] = i }\npardo i in 1..<n { A[i] = A[i-1] }"
		shift := decode[frame](t, record(t, source(t, text, fmt.Sprint("n=", n)), Window{}).page.Frames)[1]
		require.NotEmpty(t, shift.Processors)
		for _, p := range shift.Processors {
			assert.Equal(t, "A["+p.Touches[0].Value+"]", p.Touches[0].Cell)
			assert.Equal(t, p.Touches[0].Value, p.Touches[1].Value)
		}
		assert.Empty(t, shift.Uses[0].Before, "nothing changed between the steps")
	}
}

func TestWindowStartsFromTheMemoryOfItsFirstStep(t *testing.T) {
	page := record(t, source(t, counting), Window{4001, 4002}).page
	frames := decode[frame](t, page.Frames)
	require.Len(t, frames, 3)
	assert.Equal(t, map[int]string{0: "4000", 1: "3997", 2: "3998", 3: "3999"}, frames[0].Uses[0].Before)
	assert.Equal(t, map[int]string{1: "4001"}, frames[0].Uses[0].After)
	assert.Equal(t, "5000", frames[2].Uses[0].Before[0])
	assert.Equal(t, "Steps 4,001 to 4,002 of 5,000 are shown in detail: choose others with --window FROM..TO.", omitted(page))
}

func TestFailingStepIsKeptPastTheWindow(t *testing.T) {
	frames := decode[frame](t, record(t, source(t, counting+"pardo i in 0..1 { A[0] = i }"), Window{}).page.Frames)
	require.Len(t, frames, mostFrames+1)
	last := frames[mostFrames]
	assert.True(t, last.Failed)
	assert.EqualValues(t, 5001, last.Step)
	assert.Equal(t, "5000", last.Uses[0].Before[0])
	assert.Empty(t, last.Uses[0].After)
}

func TestConflictInAWideStepDrawsItsProcessors(t *testing.T) {
	for text, want := range map[string][]string{
		"model erew\nvar A: int[50000]\npardo i in 0..<50000 { let x = A[i == 777 ? 31337 : i] }": {"i=777", "i=31337"},
		"model crcw\nvar A: int[1]\npardo i in 0..<50000 { A[0] = i == 31337 ? 1 : 0 }":           {"i=0", "i=31337"},
	} {
		var clashing []string
		for _, p := range decode[frame](t, record(t, source(t, text), Window{}).page.Frames)[0].Processors {
			if p.Touches[0].Clash {
				clashing = append(clashing, p.Name)
			}
		}
		assert.Subset(t, clashing, want)
	}
}

func TestSummariesCoverTheWholeRun(t *testing.T) {
	for _, job := range []pram.Job{source(t, counting), example(t, "merge_sort", "n=300"), example(t, "prefix_sums", "n=5000")} {
		r := record(t, job, Window{2, 3})
		assert.Equal(t, r.Result.Steps, r.page.Activity.Steps)
		assert.Equal(t, r.Result.Work, total(r.page.Activity.Work))
		assert.Equal(t, r.Result.Processors, slices.Max(r.page.Activity.Peak))
		assert.LessOrEqual(t, len(r.page.Activity.Work), activityBars)
	}
	heat := record(t, source(t, counting), Window{}).page.Heat[0].When
	assert.EqualValues(t, 5000, heat.Writes.Total)
	assert.Zero(t, heat.Reads.Total)
}

func TestLongRunsAreOnlyCountedOutsideTheWindow(t *testing.T) {
	text := "var A: int[4]\nfor k in 1..2000000 { A[k % 4] = k }\npardo i in 0..<4 { A[i] = i }"
	job := source(t, text)
	job.Settings.Limits.Effort = 400_000_000 // too little to hear every step
	r := record(t, job, Window{1_500_001, 1_500_002})
	require.Nil(t, r.page.Fault)
	first := decode[frame](t, r.page.Frames)[0]
	assert.EqualValues(t, 1_500_001, first.Step)
	assert.Equal(t, "1500000", first.Uses[0].Before[0])
	assert.EqualValues(t, 2_000_001, r.page.Activity.Steps)
	assert.EqualValues(t, 2_000_004, total(r.page.Activity.Work))
	assert.Equal(t, r.page.Activity.Stride, r.page.Activity.Work[400])
	assert.Contains(t, omitted(r.page), "the heat maps end at step 50")
}

func TestLongTripsShowSomeOfTheirPackets(t *testing.T) {
	r := record(t, on("ring", 512, source(t, "var A: int[512]\npardo i in 0..<512 { A[i] = i }")), Window{})
	only := decode[trip](t, r.page.Network.Trips)[0]
	assert.Equal(t, 512, only.Sent)
	assert.Len(t, only.Packets, 64)
	assert.EqualValues(t, r.Result.Network.Steps, 1+only.Cycles)
}

func total(numbers []int64) (sum int64) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}

func TestRecordingChangesNoResult(t *testing.T) {
	for _, job := range []pram.Job{example(t, "merge_sort"), on("mesh", 16, example(t, "list_ranking")), example(t, "knapsack")} {
		want, err := job.Run(t.Context())
		require.NoError(t, err)
		got := record(t, job, Window{}).Result
		got.Lines, got.ProcCosts, got.Traffic = nil, nil, nil
		got.Effort = want.Effort // recording counts towards it
		assert.Equal(t, want, got)
	}
}

func TestAFatTreesBundleIsManyLinks(t *testing.T) {
	job := on("fattree", 16, source(t, "var A: int[16]\npardo i in 0..<16 { A[15 - i] = i }"))
	job.Settings.Layout = "cyclic"
	n := record(t, job, Window{}).page.Network
	top := slices.IndexFunc(n.Loads, func(l load) bool { return n.Wires[l[0]].Links == 8 })
	assert.Equal(t, []int64{16, 1}, n.Loads[top][1:])
}

func TestTheWorstJamIsKeptPastTheWindow(t *testing.T) {
	job := on("mesh", 16, source(t, "var A: int[256]\npardo i in 0..<16 { A[i] = i }\npardo i in 0..<16 { A[16 * i] = i }"))
	job.Settings.Layout = "cyclic"
	n := record(t, job, Window{1, 1}).page.Network
	assert.EqualValues(t, 2, decode[trip](t, n.Trips)[n.Jam].Step)
}

func TestALargeTreeOfCallsKeepsItsTop(t *testing.T) {
	page := record(t, source(t, "proc fib(k) { return k < 2 ? k : fib(k - 1) + fib(k - 2) }\nlet x = fib(19)"), Window{}).page
	calls := int64(0)
	for _, c := range page.Calls[1:] {
		calls += c.Count + c.Hidden
	}
	assert.EqualValues(t, 13529, calls)
	assert.Less(t, len(page.Calls), 2000)
	top := slices.DeleteFunc(page.Calls, func(c call) bool { return c.Parent != 1 })
	assert.Equal(t, []string{"18", "17"}, []string{top[0].Arguments[0].Value, top[1].Arguments[0].Value})
}

func TestPagesStaySmall(t *testing.T) {
	fat := "var A: (float, float, float, float)[1024]\nfor k in 1..60 { pardo i in 0..<1024 { A[i] = (random(), random(), random(), random()) } }\n"
	for name, job := range map[string]pram.Job{
		"long values":   on("hypercube", 1024, source(t, fat+strings.Repeat("# "+strings.Repeat("<", 300)+"\n", 2000))),
		"many messages": on("ring", 200, source(t, "spmd { var x = 0; for k in 1..200 { send x to (id + 1) % nodes; recv x from any } }")),
	} {
		r := record(t, job, Window{})
		assert.Less(t, len(pageText(t, r)), 10_000_000, name)
		assert.Contains(t, omitted(r.page), "--window", name)
	}
}

func TestWindowText(t *testing.T) {
	for text, want := range map[string]Window{"3..9": {3, 9}, "3": {3, 0}, "3..": {3, 0}, "..9": {0, 9}, "1.5..2^10": {1.5, 1024}} {
		var got Window
		require.NoError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, want, got)
	}
	var open Window
	require.NoError(t, open.UnmarshalText([]byte("3..<9")))
	assert.True(t, open.holds(8))
	assert.False(t, open.holds(9))
	for _, text := range []string{"9..3", "3-9", "-1..2", "0..0", "3..<3", "nan", "1..inf", "first"} {
		assert.Error(t, new(Window).UnmarshalText([]byte(text)), text)
	}
}

func traceOf(t *testing.T, job pram.Job, window Window) ([]event, *pram.Result) {
	t.Helper()
	r, err := Record(t.Context(), job, Options{Trace: true, Window: window})
	require.NoError(t, err)
	var text bytes.Buffer
	require.NoError(t, r.WriteTrace(&text))
	var file struct{ TraceEvents []event }
	require.NoError(t, json.Unmarshal(text.Bytes(), &file))
	return file.TraceEvents, r.Result
}

// Perfetto needs slices that do not overlap, and a slice around each end of a flow.
func TestTraceOfMessages(t *testing.T) {
	events, result := traceOf(t, on("ring", 8, example(t, "knapsack")), Window{})
	clocks, flows := make([]float64, 8), map[int]string{}
	for k, e := range events {
		switch {
		case e.Category == "node":
			require.Equal(t, clocks[e.Thread-firstThread], e.Time)
			clocks[e.Thread-firstThread] += *e.Duration
		case e.Phase == flowStart || e.Phase == flowEnd:
			flows[e.ID] += e.Phase
			around := events[k-1]
			assert.Equal(t, []any{slice, e.Thread, e.Time}, []any{around.Phase, around.Thread, around.Time})
		}
	}
	assert.Equal(t, result.Spmd.Clocks, clocks)
	assert.Len(t, flows, int(result.Spmd.Messages))
	for _, phases := range flows {
		assert.Equal(t, flowStart+flowEnd, phases)
	}
}

func TestTraceOfSteps(t *testing.T) {
	events, _ := traceOf(t, source(t, counting), Window{7, 8})
	steps := slices.DeleteFunc(events, func(e event) bool { return e.Phase != slice })
	require.Len(t, steps, 2)
	assert.Equal(t, "A[k % 4] = k", steps[0].Name)
	assert.Equal(t, 7.0, steps[0].Time)
}
