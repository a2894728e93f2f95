package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram"
	"pram/lang/diag"
)

func profiled(t *testing.T, text, machine string, procs int64) (r *pram.Result, lines map[int]Cost, byName map[string]Cost) {
	t.Helper()
	program, err := pram.Compile(diag.NewFile("test.pram", text))
	require.NoError(t, err)
	job := pram.Job{Program: program, Settings: pram.Defaults(), Profile: true}
	job.Settings.Machine, job.Settings.Procs = machine, procs
	r, err = job.Run(t.Context())
	require.NoError(t, err)
	lines, byName = map[int]Cost{}, map[string]Cost{}
	ofLines, ofProcs := Profile(r)
	for _, c := range ofLines {
		lines[c.Line] = c
	}
	for _, c := range ofProcs {
		byName[c.Proc] = c
	}
	return r, lines, byName
}

func TestLinesAddUpToTheMachinesSteps(t *testing.T) {
	const text = `var A: int[64]
proc spread() {
  pardo i in 0..<64 { A[i] = A[i * 7 % 64] +
    A[0] }
}
for k in 1..9 { let x = k }
spread()`
	for _, machine := range []string{"ring", "hypercube", "omega", "bsp"} {
		r, lines, procs := profiled(t, text, machine, 8)
		assert.Equal(t, r.Network.Steps, lines[3].NetworkSteps+lines[6].NetworkSteps+lines[7].NetworkSteps, machine)
		assert.Equal(t, []float64{9, 1, r.Network.Steps - 10}, []float64{lines[6].NetworkSteps, lines[7].NetworkSteps, procs["spread"].NetworkSteps}, machine)
		assert.Equal(t, r.Network.Hops, lines[3].Hops, machine)
	}
	_, lines, _ := profiled(t, text, "", 8)
	assert.Equal(t, []float64{8, 9}, []float64{*lines[3].Time, *lines[6].Time})
}

func TestNodesTimeGoesToItsLines(t *testing.T) {
	r, lines, procs := profiled(t, `proc pass(x) {
  compute(100)
  send x to 1
}
spmd {
  var x = 0
  if id == 0 { pass(x) } else {
    recv x from 0
  }
  put x into x at 1 - id
  sync
}`, "", 2)
	assert.Equal(t, meanTimes{Computing: 50}, *lines[2].meanTimes)
	assert.Equal(t, meanTimes{Communicating: 5.5}, *lines[3].meanTimes)
	assert.Equal(t, meanTimes{Waiting: 56.5}, *lines[8].meanTimes)
	assert.Equal(t, meanTimes{Communicating: 11, Waiting: 0.5}, *lines[11].meanTimes)
	assert.Equal(t, 55.5, *procs["pass"].Time)
	total := 0.0
	for _, line := range lines {
		total += *line.Time
	}
	assert.Equal(t, r.Spmd.Time, total)
}

func TestAProcPaysOnceForAllThatRunsInsideIt(t *testing.T) {
	_, _, procs := profiled(t, `proc down(k) { if k > 0 { down(k - 1) } }
proc both(k) { pardo { down(k); down(k) } }
proc twice(x) { return 2 * x }
both(3)
down(1)
let Kept = [twice(i) for i in 0..<4 if i > 0]`, "", 0)
	figures := func(name string) []int64 { return []int64{procs[name].Calls, procs[name].Steps, procs[name].Work} }
	assert.Equal(t, []int64{1, 8, 16}, figures("both"))
	assert.Equal(t, []int64{10, 10, 17}, figures("down"))
	assert.Equal(t, []int64{3, 1, 3}, figures("twice"))
	assert.Len(t, procs, 3, "a filter counts towards its line, and is no proc")
}

func TestTangledProcsAreLeftOut(t *testing.T) {
	var text strings.Builder
	const procs = 30
	for k := range procs {
		fmt.Fprintf(&text, "proc p%d(d) {\n", k)
		for other := range procs {
			fmt.Fprintf(&text, "if d == %d { p%d(-1) }\n", other, other)
		}
		text.WriteString("}\n")
	}
	r, lines, byName := profiled(t, text.String()+"p0(7)", "", 0)
	assert.Empty(t, byName)
	assert.Len(t, lines, 2*procs+1)
	assert.Contains(t, Notes(r)[0], "too many ways")
}
