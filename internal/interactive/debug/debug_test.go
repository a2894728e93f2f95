package debug

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram"
	"pram/internal/interactive/console"
	"pram/lang/diag"
	"pram/machine"
)

// converse types commands at the stepper, and returns what it showed.
func converse(tb testing.TB, job pram.Job, commands string) string {
	tb.Helper()
	var shown strings.Builder
	c, err := console.Open(strings.NewReader(commands), &shown, &shown)
	require.NoError(tb, err)
	_, err = Run(c, job, Origin{Options: new(pram.Loader).Options(), Whole: true})
	require.NoError(tb, err)
	return shown.String()
}

// pictures is what the stepper drew for each step that it visited.
func pictures(t *testing.T, job pram.Job, commands string) []string {
	t.Helper()
	return regexp.MustCompile(`(?m)^step `).Split(converse(t, job, commands), -1)[1:]
}

func TestAStepLooksTheSameHoweverItIsReached(t *testing.T) {
	const messages = `var total = 0
spmd {
  var x = random(0, 99)
  for round in 1..3 {
    send x to (id + 1) % nodes
    recv x from any
  }
}`
	for name, settings := range map[string]pram.Settings{
		"merge_sort": {}, "components": {Seed: 3}, "list_ranking": {Machine: "mesh"}, "tree_depths": {}, "messages": {Procs: 12},
	} {
		t.Run(name, func(t *testing.T) {
			program, err := new(pram.Loader).Load(name)
			if name == "messages" {
				program, err = pram.Compile(diag.NewFile(name, messages))
			}
			require.NoError(t, err)
			const steps = 14
			job := pram.Job{Program: program, Settings: settings}
			forwards := pictures(t, job, strings.Repeat("step\n", steps-1))
			require.Len(t, forwards, steps)

			backwards := pictures(t, job, fmt.Sprintf("goto %d\n%s", steps, strings.Repeat("back\n", steps-1)))[1:]
			slices.Reverse(backwards)
			assert.Equal(t, forwards, backwards)
		})
	}
}

func TestPicturesFitTheScreen(t *testing.T) {
	program, err := pram.Compile(diag.NewFile("wide", `var M: (int, float)[300, 300]
pardo row in 0..<300, column in 0..<300 { M[row, column] = (10^9 * row, random()) }
pardo row in 0..<300, column in 0..<300 { M[column, row] = M[row, 0] }`))
	require.NoError(t, err)
	for _, picture := range pictures(t, pram.Job{Program: program}, "show M[299, 299]\nstep\nshow M[150, 0]\n") {
		lines := strings.Split(picture, "\n")
		assert.Less(t, len(lines), 24, picture)
		for _, line := range lines {
			assert.LessOrEqual(t, utf8.RuneCountInString(line), 80, picture)
		}
	}
}

func BenchmarkCondition(b *testing.B) {
	program, err := pram.Compile(diag.NewFile("loop", "input A: int[n]\nvar total = 0\nfor i in 0..<n { total += A[i] }"))
	require.NoError(b, err)
	job := pram.Job{Program: program, Values: map[string]machine.Value{"n": machine.Int(5000)}}
	for b.Loop() {
		converse(b, job, "break if A[i] < 0\ncontinue\n")
	}
}

// The probes of a wide step hold many processors each, and use large arrays in place.
func TestAConditionFindsItsProcessorInAWideStep(t *testing.T) {
	program, err := pram.Compile(diag.NewFile("wide", `var A = [3 * i for i in 0..<200000]
proc spoil(B) { let old = B[7]; B[7] = -1; return old }
pardo i in 0..<40000 {
  let x = A[i]
  if i % 2 == 0 { A[i] = 0 } else { let y = A[i] + x }
}`))
	require.NoError(t, err)
	shown := converse(t, pram.Job{Program: program}, `break if y == 6 * 33333
continue
print i if x > 3 * 39997
print spoil(A)
print A[7]
print i if 1 / (i - 20001) > 0
`)
	for _, want := range []string{
		"(y == 6 * 33333 for P33333 [i=33333])", "i = 39998\n", "holds for 2 of 40,000 processors",
		"spoil(A) = 21\nA[7] = 21\n", "evaluated for P20001 [i=20001]",
	} {
		assert.Contains(t, shown, want)
	}
}

func TestAskingLeavesTheRunAsItWas(t *testing.T) {
	program, err := new(pram.Loader).Load("quicksort")
	require.NoError(t, err)
	job := pram.Job{Program: program}
	plain := pictures(t, job, "goto 40\nstep\ncontinue\n")
	asked := pictures(t, job, "goto 40\nprint quicksort(S)\nprint random(0, 9) if len(S) > 0\nstep\nbreak if len(S) < 0\ncontinue\n")
	require.Contains(t, asked[1], "quicksort(S) = [")
	assert.Equal(t, plain[2], strings.Replace(asked[2], "`continue` stops when len(S) < 0.\n", "", 1))
}

func jobOf(t *testing.T, text string, settings pram.Settings) pram.Job {
	t.Helper()
	program, err := pram.Compile(diag.NewFile("test.pram", text))
	require.NoError(t, err)
	return pram.Job{Program: program, Settings: settings}
}

func TestAConditionMayUseIdAlone(t *testing.T) {
	job := jobOf(t, "var A: int[3]\npardo i in 0..2 { A[i] = i }\nspmd {\n  A[id] += 1\n}", pram.Settings{Procs: 3})
	for _, command := range []string{"break 4 if id == 2", "break if id == 2"} {
		assert.Contains(t, converse(t, job, command+"\ncontinue\n"), ": node 2 (id == 2)\n  4 | A[id] += 1", command)
	}
	assert.Contains(t, converse(t, jobOf(t, "var x = [1, 2]", pram.Settings{}), "print id\n"), "`id` is not in scope here")
}

func TestPicturesShowCharactersAndBriefRecords(t *testing.T) {
	shown := pictures(t, jobOf(t, `type Item = (letter: char, count: int)
var s: char[3] = "a'\n"
var R: Item[3]
pardo i in 0..1 { R[i] = Item(s[i + 1], i) }`, pram.Settings{}), "goto 99\nback\n")
	last := strings.Join(strings.Fields(shown[len(shown)-1]), " ")
	assert.Contains(t, last, `holds 'a' '\'' '\n'`)
	assert.Contains(t, last, `holds ('\'', 0) ('\n', 1) (0, 0) written by i=0 i=1 each cell is (letter, count)`)
}

func TestAWatchOfAFieldStopsWhenItChanges(t *testing.T) {
	job := jobOf(t, `type Span = (low: int, high: int)
type Run = (span: Span, count: int)
var R: Run[4]
var last = Run(Span(0, 0), 0)
R[3].span.low = 7
R[2].count = 1
pardo i in 0..<4 { R[i] = Run(R[i].span, i) }
last.count = 1
last.span.high = 2`, pram.Settings{})
	for watch, want := range map[string]string{
		"R[3].count": "| pardo i in", "R[3].2": "| pardo i in", "R.count": "| R[2].count = 1", "R[3].span": "| R[3].span.low = 7",
		"R[3].span.high": "The run has ended", "last.span.high": "last.span.high is now 2",
		"R[3].size": "there is no `R[3].size`: a cell of R is (span (low, high), count)", "R[3].3": "there is no `R[3].3`",
	} {
		assert.Contains(t, converse(t, job, "watch "+watch+"\ncontinue\nstep\n"), want, watch)
	}
}
