package view

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/driver"
	"pram/machine"
)

// TestPage runs its parts one after another, in one browser.
func TestPage(t *testing.T) {
	browser := startBrowser(t)
	for name, test := range map[string]func(context.Context, *testing.T){
		"follows the engine":    followsTheEngine,
		"plays":                 plays,
		"tells about a click":   tellsAboutAClick,
		"stacks a tree":         stacksATree,
		"draws pointers":        drawsPointers,
		"opens at a conflict":   opensAtAConflict,
		"moves packets":         movesPackets,
		"draws a timeline":      drawsATimeline,
		"opens at a deadlock":   opensAtADeadlock,
		"keeps text as text":    keepsTextAsText,
		"draws every odd run":   drawsEveryOddRun,
		"says what it left out": saysWhatItLeftOut,
	} {
		t.Run(name, func(t *testing.T) { test(browser, t) })
	}
}

// cellsOf spells a machine's arrays as the page's tooltips do. They must run from 0.
func cellsOf(m *machine.Machine) (cells []string) {
	for _, v := range m.Globals() {
		for k := 0; v.Value.Type.Dims == 1 && k < v.Value.Cells(); k++ {
			cells = append(cells, fmt.Sprintf("%s[%d] = %s", v.Name, k, v.Value.Cell(k)))
		}
	}
	return cells
}

// followsTheEngine compares each step on the page with a second machine that nobody listens to.
func followsTheEngine(browser context.Context, t *testing.T) {
	job := example(t, "list_ranking", "next=[5,-1,6,1,0,7,3,2]")
	r := record(t, job, Window{})
	page := open(browser, t, r, "")
	engine, err := job.Start()
	require.NoError(t, err)
	_, err = engine.RunTo(t.Context(), 0)
	require.NoError(t, err)
	var seen []string
	for step := range r.Result.Steps {
		before, next := cellsOf(engine.Machine), engine.Next()[0]
		_, err := engine.Step(t.Context())
		require.NoError(t, err)

		assert.Equal(t, fmt.Sprintf("Step %d of %d", step+1, r.Result.Steps), page.text("#position"))
		assert.Equal(t, strconv.Itoa(next.At.Line()), evaluate[string](page, `document.querySelector(".lit").dataset.line`))
		assert.Len(t, page.texts(".processor"), int(next.Processors))
		assert.NotEmpty(t, page.texts(".before .cell"))
		assert.Subset(t, before, page.texts(".before title, .resting title"))
		after := cellsOf(engine.Machine)
		assert.Subset(t, after, page.texts(".after title"))
		changed := slices.DeleteFunc(after, func(cell string) bool { return slices.Contains(before, cell) })
		assert.Subset(t, page.texts(".after .write title"), changed)
		seen = append(seen, page.text("#stage"))
		page.press(kb.ArrowRight)
	}
	assert.Subset(t, page.texts(".final title"), cellsOf(engine.Machine))
	for _, want := range slices.Backward(seen) {
		page.press(kb.ArrowLeft)
		assert.Equal(t, want, page.text("#stage"))
	}
}

func prefixSums(t *testing.T) *Recording {
	text := "input A: int[8]\nfor h in 1..3 {\n  pardo i in 2^h - 1..<8 by 2^h { A[i] += A[i - 2^(h - 1)] }\n}"
	return record(t, source(t, text, "A=[3,1,4,1,5,9,2,6]"), Window{})
}

func plays(browser context.Context, t *testing.T) {
	page := open(browser, t, prefixSums(t), "step=3")
	assert.Equal(t, "Step 3 of 3", page.text("#position"))
	page.press(kb.Home)
	assert.Equal(t, "Step 1 of 3", page.text("#position"))
	page.click("#forward")
	assert.Equal(t, "Step 2 of 3", page.text("#position"))
	page.click("#stage .caption")
	page.press(" ")
	page.do(chromedp.Poll[chromedp.Void](`document.querySelector("#position").textContent === "The end"`))
	page.click("input[type=range]")
	assert.Contains(t, []string{"Step 2 of 3", "Step 3 of 3"}, page.text("#position"))

	background := `getComputedStyle(document.body).backgroundColor`
	before := evaluate[string](page, background)
	page.press("t")
	assert.NotEqual(t, before, evaluate[string](page, background))
}

func tellsAboutAClick(browser context.Context, t *testing.T) {
	page := open(browser, t, prefixSums(t), "step=3")
	page.click(".processor")
	assert.Subset(t, page.texts("#inspector tr"), []string{"readsA[3] = 9", "readsA[7] = 22", "writesA[7] = 31", "h3", "i7"})
	assert.Equal(t, []string{"9", "22", "31"}, page.texts(".followed text"))
	page.click(".after .write")
	assert.Equal(t, []string{"6", "8", "22", "31", "31"}, page.texts("#inspector td:last-child"))
	page.click("#inspector .event")
	assert.Equal(t, "Step 1 of 3", page.text("#position"))
	page.press(kb.Escape)
	assert.Empty(t, page.text("#inspector"))
}

func stacksATree(browser context.Context, t *testing.T) {
	page := open(browser, t, prefixSums(t), "view=stack")
	assert.Equal(t, []string{"4", "5", "14", "8", "9", "22", "31"}, page.texts(".write text"))
	assert.Len(t, page.texts(".arrow"), 14)
	page.click("#tab-cost")
	assert.Equal(t, "Step 1: 4 processors | Step 2: 2 processors | Step 3: 1 processor", page.text(".column title"))
	assert.Equal(t, []string{"3", "7", "14", "7"}, page.texts("#lines .measure"))
}

func drawsPointers(browser context.Context, t *testing.T) {
	page := open(browser, t, record(t, example(t, "list_ranking", "next=[2,-1,3,1]"), Window{}), "view=pointers")
	assert.Equal(t, []string{"0", "2", "3", "1"}, page.texts(".figure:first-of-type .node text"))
	assert.Len(t, page.texts(".figure:first-of-type .arrow"), 3)
	assert.Len(t, page.texts(".figure:nth-of-type(2) .arrow"), 2)
}

func opensAtAConflict(browser context.Context, t *testing.T) {
	job := source(t, "var A: int[4]\nA[0] = 7\npardo i in 0..<4 { A[i == 3 ? 1 : i] = i }")
	_, fault := job.Run(t.Context())
	page := open(browser, t, record(t, job, Window{}), "")
	assert.Equal(t, "Step 2 fails", page.text("#position"))
	assert.Contains(t, fault.Error(), page.text("#fault:not([hidden]) h2 span"))
	assert.Equal(t, "i=1 | i=3", page.text(".processor.clash text"))
	assert.Equal(t, "A[1] = 1|3", page.text(".cell.clash title"))
	assert.Len(t, page.texts(".arrow.clash"), 2)
	page.press(kb.ArrowLeft)
	assert.Empty(t, page.texts("#fault:not([hidden]), .cell.clash"))
}

func movesPackets(browser context.Context, t *testing.T) {
	job := on("mesh", 16, source(t, "var A: int[16]\npardo i in 0..<16 { A[15 - i] = i }"))
	job.Settings.Layout = "cyclic"
	r := record(t, job, Window{})
	page := open(browser, t, r, "view=network")
	assert.Len(t, page.texts(".node"), 16)
	cycles, hops := int64(r.Result.Network.Steps)-r.Result.Network.Turns, 0
	for cycle := range cycles {
		assert.Equal(t, fmt.Sprintf("Step 1, write: cycle %d of %d", cycle+1, cycles), page.text("#position"))
		hops += len(page.texts(".packet.moving"))
		page.press(kb.ArrowRight)
	}
	assert.EqualValues(t, r.Result.Network.Hops, hops)
}

func drawsATimeline(browser context.Context, t *testing.T) {
	text := "spmd {\n  var x: int\n  if id == 0 { send 5 to 1 } else { recv x from 0 }\n  put x into x at 1 - id\n  sync\n}"
	r := record(t, on("ring", 2, source(t, text)), Window{})
	page := open(browser, t, r, "")
	assert.Len(t, page.texts(".arrow.message"), 3)
	assert.Len(t, page.texts(".barrier"), 1)
	assert.Contains(t, page.text(".figure"), fmt.Sprintf("w = %v, h = 1", r.Result.Spmd.Supersteps[0].W))
	page.click(".interval.sending")
	assert.Contains(t, page.text("#inspector"), "1 to 12")
	assert.Equal(t, "node 0 sending · node 1 waiting", page.text(".lit small"))
	page.press(kb.End)
	assert.Equal(t, fmt.Sprintf("Time %v of %[1]v", r.Result.Spmd.Time), page.text("#position"))
}

func opensAtADeadlock(browser context.Context, t *testing.T) {
	page := open(browser, t, record(t, on("ring", 3, source(t, "spmd {\n  var x = id\n  recv x from any\n}")), Window{}), "")
	assert.Contains(t, page.text("#fault:not([hidden])"), "deadlock")
	assert.Len(t, page.texts(".stuck"), 3)
	assert.Equal(t, "recv x from any", page.text(".faulty mark"))
}

func keepsTextAsText(browser context.Context, t *testing.T) {
	const markup = "</script><!-- embedded --><script>console.log(1)</script><img src=x onerror=console.log(2)>&amp; 😀 %s"
	job := source(t, "# "+markup+"\nassert false, \""+markup+"\"")
	job.Program.File.Name = "<img src=x>.pram"
	page := open(browser, t, record(t, job, Window{}), "")
	assert.Equal(t, "# "+markup, page.texts("#source code")[0])
	assert.Contains(t, page.text("#fault"), markup)
	assert.Equal(t, "<img src=x>.pram", page.text("h1"))
	assert.Empty(t, page.texts("img"))
}

func saysWhatItLeftOut(browser context.Context, t *testing.T) {
	page := open(browser, t, record(t, example(t, "prefix_sums", "n=2^14"), Window{3, 5}), "")
	for _, words := range []string{"Steps 3 to 5 of 28", "64 of their processors", "in bands"} {
		assert.Contains(t, page.text("#omitted"), words)
	}
	assert.Equal(t, "Step 3 of 28", page.text("#position"))
	page.click("#tab-heat")
	assert.Len(t, page.texts(".heat"), 4)
}

// drawsEveryOddRun looks at both ends of every view. Open reports what the page throws or logs.
func drawsEveryOddRun(browser context.Context, t *testing.T) {
	for name, job := range map[string]driver.Job{
		"no steps":       source(t, "var E: int[0]"),
		"tuples":         source(t, "var M: (int, float)[1..2, 2, 3]\npardo i in 1..2 { M[i, 0, i] = (i, -inf) }"),
		"out of range":   source(t, "var A: int[4]\npardo i in 0..4 { A[i] = i }"),
		"recursion":      example(t, "merge_sort", "n=8"),
		"one node":       on("ring", 1, example(t, "sum", "n=2")),
		"switches":       on("omega", 8, example(t, "sum", "n=8")),
		"bsp":            on("bsp", 4, example(t, "sum")),
		"no time":        on("ring", 2, source(t, "spmd { }")),
		"node conflict":  on("ring", 2, source(t, "spmd { var A: int[1]; pardo i in 0..1 { A[0] = i } }")),
		"too many nodes": on("hypercube", 256, source(t, "spmd { compute(id) }")),
	} {
		t.Run(name, func(t *testing.T) {
			page := open(browser, t, record(t, job, Window{}), "")
			views := page.texts("nav button")
			require.NotEmpty(t, views)
			for k, view := range views {
				for _, key := range []string{kb.Home, kb.End} {
					page.press(strconv.Itoa(k+1) + key)
					shown := evaluate[string](page, `document.querySelector("main").innerHTML + document.querySelector("#position").textContent`)
					assert.False(t, strings.Contains(shown, "NaN") || strings.Contains(shown, "undefined"), view)
				}
				assert.Equal(t, view, page.text("[aria-selected=true]"))
			}
		})
	}
}
