package view

import (
	_ "embed"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram"
	"pram/examples"
	"pram/internal/browsertest"
	"pram/lang"
	"pram/machine"
)

type browser = browsertest.Browser

// TestPage runs its parts one after another, in each browser.
func TestPage(t *testing.T) {
	browsertest.Each(t, func(t *testing.T, b *browser) {
		for name, test := range map[string]func(*testing.T, *browser){
			"follows the engine": followsTheEngine, "plays": plays, "keeps the keys": keepsTheKeys, "keeps its address": keepsItsAddress,
			"tells about a click": tellsAboutAClick, "tells a true history": tellsATrueHistory, "rounds": rounds,
			"shades by value": shadesByValue, "colours the source": coloursTheSource,
			"stacks a tree": stacksATree, "keeps a matrix": keepsAMatrix, "draws pointers": drawsPointers, "draws calls": drawsCalls,
			"opens at a conflict": opensAtAConflict, "moves packets": movesPackets, "opens at the jam": opensAtTheJam,
			"draws a timeline": drawsATimeline, "zooms and drags": zoomsAndDrags, "opens at a deadlock": opensAtADeadlock,
			"keeps text as text": keepsTextAsText, "says what it left out": saysWhatItLeftOut, "saves a picture": savesAPicture,
			"suits a phone": suitsAPhone, "is legible": isLegible, "mounts in a host": mountsInAHost, "opens from a file": opensFromAFile,
		} {
			t.Run(name, func(t *testing.T) { test(t, b) })
		}
	})
}

func open(t *testing.T, b *browser, job pram.Job, link string) *browsertest.Page {
	t.Helper()
	return openOn(t, b, record(t, job, Window{}), link, browsertest.Desktop())
}

func openOn(t *testing.T, b *browser, r *Recording, link string, screen browsertest.Screen) *browsertest.Page {
	t.Helper()
	p := b.Open(t, browsertest.HTML(pageText(t, r)), "/#"+link, screen)
	p.Wait(`$("#position")`)
	return p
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
func followsTheEngine(t *testing.T, b *browser) {
	job := example(t, "list_ranking", "next=[5,-1,6,1,0,7,3,2]")
	page := open(t, b, job, "")
	job.Profile = true
	engine, err := job.Start()
	require.NoError(t, err)
	_, err = engine.RunTo(t.Context(), 0)
	require.NoError(t, err)
	var seen []string
	for done := false; !done; {
		before, costs := cellsOf(engine.Machine), engine.Report()
		done, err = engine.Step(t.Context())
		require.NoError(t, err)

		assert.Contains(t, page.Text("#position"), fmt.Sprintf("Step %d of ", engine.Report().Steps))
		ran := slices.DeleteFunc(engine.Report().Lines, func(line machine.Cost) bool { return slices.Contains(costs.Lines, line) })
		require.Len(t, ran, 1)
		assert.Equal(t, strconv.Itoa(ran[0].Line), browsertest.Eval[string](page, `$(".lit").dataset.line`))
		assert.Len(t, page.Texts(".processor"), int(engine.Report().Work-costs.Work))
		assert.NotEmpty(t, page.Texts(".reads .cell"))
		assert.Subset(t, before, page.Texts(".reads title, .resting title"))
		after := cellsOf(engine.Machine)
		assert.Subset(t, after, page.Texts(".writes title"))
		changed := slices.DeleteFunc(after, func(cell string) bool { return slices.Contains(before, cell) })
		assert.Subset(t, page.Texts(".writes .write title"), changed)
		seen = append(seen, page.Text("#stage"))
		page.Press(browsertest.Right)
	}
	assert.Subset(t, page.Texts(".resting title"), cellsOf(engine.Machine))
	for _, want := range slices.Backward(seen) {
		page.Press(browsertest.Left)
		assert.Equal(t, want, page.Text("#stage"))
	}
}

func sweepUp(t *testing.T) pram.Job {
	text := "input A: int[8]\nfor h in 1..3 {\n  pardo i in 2^h - 1..<8 by 2^h { A[i] += A[i - 2^(h - 1)] }\n}"
	return source(t, text, "A=[3,1,4,1,5,9,2,6]")
}

func plays(t *testing.T, b *browser) {
	page := open(t, b, sweepUp(t), "step=3")
	assert.Equal(t, "Step 3 of 3", page.Text("#position"))
	page.Press(browsertest.Home)
	assert.Equal(t, "Step 1 of 3", page.Text("#position"))
	page.Click("#forward")
	assert.Equal(t, "Step 2 of 3", page.Text("#position"))
	page.Press(" ")
	page.Wait(`$("#position").textContent === "The end"`)
	page.Click("input[type=range]")
	assert.Contains(t, []string{"Step 2 of 3", "Step 3 of 3"}, page.Text("#position"))

	const background = `getComputedStyle($("#viewer")).backgroundColor`
	before := browsertest.Eval[string](page, background)
	page.Press("t")
	assert.NotEqual(t, before, browsertest.Eval[string](page, background))

	// A click that lasts for many steps of play still lands.
	page = open(t, b, source(t, counting), "")
	for range 3 {
		page.Click("#speed")
	}
	page.Press(" ")
	x, y := page.Box(".writes .cell").Middle()
	page.Drag(x, y, 0, 0, 300*time.Millisecond)
	assert.Contains(t, page.Text("#inspector h2"), "History of A[0]")
}

// keepsTheKeys uses every control of every tab. None may move, or take the keys from the player.
func keepsTheKeys(t *testing.T, b *browser) {
	page := open(t, b, on("mesh", 16, example(t, "list_ranking")), "")
	const places = `$$("#controls button, #player button").map((each) => each.getBoundingClientRect().x + each.title)`
	for _, tab := range []string{"stack", "pointers", "network"} {
		page.Click("#tab-" + tab)
		want := browsertest.Eval[[]string](page, places)
		controls := []string{"#tab-" + tab, "#speed", "#first", "input", ".figure [role=button]"}
		for k := range page.Texts("#controls button") {
			controls = append(controls, fmt.Sprintf("#controls button:nth-of-type(%d)", k+1))
		}
		for _, control := range controls {
			page.Click(control)
			page.Press(browsertest.Home)
			first, pressed := page.Text("#position"), page.Text("#controls [aria-pressed=true], #speed")
			page.Press(browsertest.Right)
			require.NotEqual(t, first, page.Text("#position"), control)
			page.Press(browsertest.Left + "  ")
			require.NotEqual(t, first, page.Text("#position"), control)
			assert.Equal(t, pressed, page.Text("#controls [aria-pressed=true], #speed"), "Space pressed %s", control)
			assert.Equal(t, want, browsertest.Eval[[]string](page, places), control)
		}
	}
}

func keepsItsAddress(t *testing.T, b *browser) {
	for link, job := range map[string]pram.Job{
		"view=stack&step=3":                  sweepUp(t),
		"view=network&step=1&trip=1&cycle=3": on("ring", 16, sweepUp(t)),
		"view=timeline&time=2":               on("ring", 2, source(t, "spmd { compute(id + 1); sync }")),
	} {
		view, _, _ := strings.Cut(link, "&")
		page := open(t, b, job, view)
		page.Press(browsertest.Home + browsertest.Right + browsertest.Right)
		page.Wait("location.hash === args[0]", "#"+link)
		position := page.Text("#position")
		page.Reload()
		page.Wait(`$("#position")?.textContent === args[0]`, position)
	}
}

func tellsAboutAClick(t *testing.T, b *browser) {
	page := open(t, b, sweepUp(t), "step=3")
	page.Click(".processor")
	assert.Subset(t, page.Texts("#inspector tr"), []string{"readsA[3] = 9", "readsA[7] = 22", "writesA[7] = 31", "h3", "i7"})
	assert.Equal(t, []string{"9", "22", "31"}, page.Texts(".followed text"))
	page.Click(".writes .write")
	assert.Equal(t, []string{"6", "8", "22", "31"}, page.Texts("#inspector td:last-child"))
	page.Click("#inspector .event")
	assert.Equal(t, "Step 1 of 3", page.Text("#position"))
	page.Press(browsertest.Escape)
	assert.Empty(t, page.Text("#inspector"))

	// The present step is at the top, and stays out of view.
	page = open(t, b, example(t, "odd_even_sort"), "view=stack&step=2")
	page.Do(`$("#stage").scrollTop = 1e6`)
	scrolled := browsertest.Eval[float64](page, `$("#stage").scrollTop`)
	require.Positive(t, scrolled)
	page.ClickAt(browsertest.Eval[browsertest.Box](page, `$$(".cell").at(-1).getBoundingClientRect().toJSON()`).Middle())
	assert.Contains(t, page.Text("#inspector h2"), "History of")
	assert.Equal(t, scrolled, browsertest.Eval[float64](page, `$("#stage").scrollTop`))
}

func tellsATrueHistory(t *testing.T, b *browser) {
	job := source(t, `model crcw-priority
var A: int[1]
A[0] = 4
pardo i in 0..<9 { let x = A[0] }
pardo i in 0..1 { A[0] = 7 + i }
pardo i in 0..1 { A[0] = 5; A[0] = 9 / (1 - i) }`)
	page := openOn(t, b, record(t, job, Window{From: 2}), "step=2", browsertest.Desktop())
	page.Click(".reads .cell")
	assert.Equal(t, []string{
		"Before step 2" + "4",
		"Step 2" + "read by i=0; i=1; i=2; i=3; i=4; i=5" + "and 3 more reads" + "4",
		"Step 3" + "i=0 writes 7" + "i=1 loses with 8" + "7",
		"Step 4" + "i=0 writes 5" + "i=1 writes 5" + "5",
	}, page.Texts(".event"))
}

func rounds(t *testing.T, b *browser) {
	text := "var F = [1.0 / 3e9, 2.0 / 3, 1234.5678, 1e30 / 7, 0.99999]\nvar A = [2786, -123456789012]"
	page := open(t, b, source(t, text), "step=end")
	assert.Equal(t, []string{"3.333e-10", "0.6667", "1234.6", "1.429e29", "1.0", "2786", "-123456789012"}, page.Texts(".value"))
}

func shadesByValue(t *testing.T, b *browser) {
	for declaration, values := range map[string]string{"char": `"\n 'Aaé"`, "float": "[-inf, 1, 2, 3, 4, 5]", "(float, int)": "[(x, 0) for x in [1, 2, 3, 4, 5, 6.0]]"} {
		page := open(t, b, source(t, "var A: "+declaration+"[200]\nA[0..5] = "+values+"\npardo i in 6..199 { A[i] = A[3] }"), "step=end")
		shades := browsertest.Eval[[]float64](page, `$$(".cell.shaded > rect").slice(0, 6).map((box) => Number(box.getAttribute("fill-opacity")))`)
		require.Len(t, shades, 6, declaration)
		assert.IsNonDecreasing(t, shades, declaration)
		assert.Equal(t, []float64{0.18, 0.9}, []float64{shades[0], shades[5]}, declaration)
	}
	page := open(t, b, source(t, "var A: float[200] = 1\nA[0] = inf\nA[1] = 0"), "step=end")
	assert.Equal(t, "0.9", browsertest.Eval[string](page, `$(".cell.shaded > rect").getAttribute("fill-opacity")`))
}

func coloursTheSource(t *testing.T, b *browser) {
	page := open(t, b, source(t, `let (a, b) = ('#', '"') # "so"`), "step=end")
	assert.Equal(t, []string{`'#'`, `'"'`}, page.Texts(".string"))
	assert.Equal(t, []string{`# "so"`}, page.Texts(".comment"))
}

func TestTheSourceKnowsEveryKeyword(t *testing.T) {
	text, err := fs.ReadFile(Modules(), "source.js")
	require.NoError(t, err)
	coloured := regexp.MustCompile(`\(\?:(model[a-z|]+)\)`).FindStringSubmatch(string(text))
	assert.ElementsMatch(t, append(lang.Keywords(), "type"), strings.Split(coloured[1], "|"))
}

func stacksATree(t *testing.T, b *browser) {
	page := open(t, b, sweepUp(t), "view=stack")
	assert.Equal(t, []string{"4", "5", "14", "8", "9", "22", "31"}, page.Texts(".write text"))
	assert.Len(t, page.Texts(".arrow"), 14)
	page.Click("#tab-cost")
	assert.Equal(t, "Step 1: 4 processors | Step 2: 2 processors | Step 3: 1 processor", page.Text(".column title"))
	assert.Equal(t, []string{"3", "7", "14", "7"}, page.Texts(".measure"))

	page = open(t, b, source(t, throughALet), "view=stack")
	assert.Equal(t, []string{"A", "C", "B"}, page.Texts(".margin .name"))
	assert.Len(t, page.Texts(".arrow"), 8)
}

func keepsAMatrix(t *testing.T, b *browser) {
	page := open(t, b, source(t, "var M: int[1..2, 5..7]\npardo i in 1..2, j in 5..7 { M[i, j] = i }"), "")
	for _, tab := range []string{"step", "stack"} {
		page.Click("#tab-" + tab)
		rows := browsertest.Eval[int](page, `new Set($$(".cell.write").map((cell) => cell.getBoundingClientRect().y)).size`)
		assert.Equal(t, 2, rows, tab)
		assert.Equal(t, []string{"5", "6", "7", "1", "2"}, page.Texts(".figure > .index"), tab)
	}
	page.Click("#tab-heat")
	assert.Subset(t, page.Texts("figure:first-of-type .index"), []string{"↓ row, → column", "5", "6", "1", "2"})
}

func drawsPointers(t *testing.T, b *browser) {
	job := example(t, "list_ranking", "next=[2,-1,3,1]")
	page := open(t, b, job, "view=pointers")
	assert.Equal(t, []string{"0", "2", "3", "1"}, page.Texts(".state:first-of-type .node text"))
	assert.Len(t, page.Texts(".state:first-of-type .arrow"), 3)
	engine, err := job.Start()
	require.NoError(t, err)
	for done := false; !done; page.Press(browsertest.Right) {
		done, err = engine.Step(t.Context())
		require.NoError(t, err)
		ranks := page.Texts(".state.current .cell title")
		assert.Len(t, ranks, 4)
		assert.Subset(t, cellsOf(engine.Machine), ranks)
	}
	counts := "var C: int[4]\nfor k in 1..3 { pardo i in 0..<4 { C[i] = (i + k) % 4 } }"
	assert.Empty(t, open(t, b, source(t, counts), "").Texts("#tab-pointers"))
}

func drawsCalls(t *testing.T, b *browser) {
	page := open(t, b, example(t, "merge_sort", "A=[5,2,8]"), "view=calls")
	calls := []string{"the program", "sort #1([5, 2, 8])", "sort #2([5])", "sort #3([2, 8])", "sort #4([2])", "sort #5([8])"}
	assert.Equal(t, calls, page.Texts(".call text"))
	assert.Equal(t, []string{calls[0], calls[1], calls[3], calls[4]}, page.Texts(".onPath text"))
	page.Click(".handle")
	assert.Equal(t, calls[:2], page.Texts(".call text"))
	page.Click("#tab-stack")
	assert.Subset(t, page.Texts(".name"), []string{"L of sort #1", "R of sort #1", "L of sort #3", "R of sort #3"})
}

func opensAtAConflict(t *testing.T, b *browser) {
	job := source(t, "var A: int[4]\nA[0] = 7\npardo i in 0..<5 { A[i / 2] = i }")
	_, fault := job.Run(t.Context())
	page := open(t, b, job, "")
	assert.Equal(t, "Step 2 fails", page.Text("#position"))
	assert.Contains(t, fault.Error(), page.Text("#fault h2 span"))
	assert.Equal(t, "i=0 | i=1 | i=2 | i=3", page.Text(".processor.clash text"))
	assert.Equal(t, "A[0] = 0|1 | A[1] = 2|3", page.Text(".cell.clash title"))
	page.Click(".cell.clash")
	assert.Equal(t, "Step 2 fails"+"i=0 would write 0"+"i=1 would write 1"+"7", page.Text(".event.current"))
	page.Press(browsertest.Left)
	assert.Empty(t, page.Texts("#fault, .cell.clash"))
}

func movesPackets(t *testing.T, b *browser) {
	job := on("mesh", 16, source(t, "var A: int[16]\npardo i in 0..<16 { A[15 - i] = i }"))
	job.Settings.Layout = "cyclic"
	r := record(t, job, Window{})
	page := openOn(t, b, r, "view=network&step=1", browsertest.Desktop())
	assert.Len(t, page.Texts(".node"), 16)
	cycles, hops := int64(r.Result.Network.Steps)-r.Result.Network.Turns, 0
	for cycle := range cycles {
		assert.Equal(t, fmt.Sprintf("Step 1, write: cycle %d of %d", cycle+1, cycles), page.Text("#position"))
		hops += len(page.Texts(".packet.moving"))
		page.Press(browsertest.Right)
	}
	assert.EqualValues(t, r.Result.Network.Hops, hops)
}

func opensAtTheJam(t *testing.T, b *browser) {
	job := on("hypercube", 64, example(t, "bit_reversal"))
	job.Settings.Layout = "cyclic"
	r := record(t, job, Window{})
	page := openOn(t, b, r, "view=network", browsertest.Desktop())
	assert.Equal(t, []string{"This trip", "17", "17", "6", "6"}, page.Texts(".figures tbody tr:first-child td"))
	report := r.Result.Network
	assert.Equal(t, []string{fmt.Sprint(report.Steps), fmt.Sprint(report.Textbook), fmt.Sprint(report.Unloaded)}, page.Texts(".figures tr:last-child td")[2:])
	assert.Equal(t, report.Why, page.Texts(".why"))
	assert.NotEmpty(t, page.Texts(".queue"))

	r = record(t, on("bus", 16, example(t, "list_ranking")), Window{})
	page = openOn(t, b, r, "view=network", browsertest.Desktop())
	page.Click("#controls [aria-pressed]")
	assert.Contains(t, page.Text(".side"), fmt.Sprintf("In the run, the busiest link is the bus, with %d packets.", r.Result.Network.Hops))
}

const exchange = `spmd {
  var X: int[15]
  compute(3)
  if id == 0 { send 5 to 1 } else { recv X[0] from 0 }
  for k in 0..<15 { put k into X[k] at 1 - id }
  sync
}`

func drawsATimeline(t *testing.T, b *browser) {
	page := open(t, b, on("ring", 2, source(t, exchange)), "")
	assert.Len(t, page.Texts(".barrier"), 1)
	assert.Contains(t, page.Text(".figure"), "w = 16, h = 15")
	assert.Contains(t, page.Texts(".interval text"), "waits for node 0")
	page.Click(".interval.computing")
	assert.Equal(t, []string{"line 3compute(3)3", "line 4if id == 0 { send 5 to 1 } else { recv X[0] from 0 }1"}, page.Texts(".parts tr"))
	page.Click(".interval.sending")
	assert.Contains(t, page.Text("#inspector"), "4 to 15")
	assert.Equal(t, "node 0 sending · node 1 waiting", page.Text(".lit small"))

	box := page.Box(".transfer")
	x, y := box.Middle()
	page.ClickAt(x+3, y-3) // beside the line
	assert.Equal(t, "1 send, 1 word from node 0 to node 1", page.Text(".transfer[aria-pressed=true] title"))
	page.Do(`$(".transfer").focus()`)
	page.Press(browsertest.Tab + browsertest.Enter)
	assert.Equal(t, "15 puts, 15 words from node 0 to node 1", page.Text("#inspector h2 span"))
	assert.Subset(t, page.Texts("#inspector tr"), []string{"asked15", "exchangedfrom 16", "landed41"})
	page.Press(browsertest.End)
	assert.Equal(t, "Time 41 of 41", page.Text("#position"))
}

func zoomsAndDrags(t *testing.T, b *browser) {
	job := on("ring", 2, source(t, exchange))
	page := open(t, b, job, "")
	endsNowhere := func() {
		assert.Empty(t, page.Texts(".barrier"), "the superstep ends beyond the view")
		heads := browsertest.Eval[int](page, `$$(".message polygon").filter((head) => head.getBBox().width > 0).length`)
		assert.Equal(t, []int{3, 1}, []int{len(page.Texts(".transfer")), heads}, "the puts land beyond the view")
	}
	page.Click("#controls button")
	endsNowhere()
	x, y := page.Box(".interval.sending").Middle()
	page.Drag(x, y, -500, 0, 0)
	page.Drag(x, y, -500, 0, 0)
	assert.Contains(t, page.Text(".caption"), "from 20.5 to 41")
	assert.Len(t, page.Texts(".barrier"), 1)
	assert.Empty(t, page.Text("#inspector"), "a drag is no click")

	page = openOn(t, b, record(t, job, Window{To: 20}), "", browsertest.Desktop())
	endsNowhere()
}

func opensAtADeadlock(t *testing.T, b *browser) {
	page := open(t, b, on("ring", 3, source(t, "spmd {\n  var x = id\n  recv x from any\n}")), "")
	assert.Contains(t, page.Text("#fault"), "deadlock")
	assert.Len(t, page.Texts(".stuck"), 3)
	assert.Equal(t, "recv x from any", page.Text(".faulty mark"))
}

func keepsTextAsText(t *testing.T, b *browser) {
	const markup = "</script><!-- embedded --><script>console.error(1)</script><img src=x onerror=console.error(2)>&amp; 😀 %s"
	job := source(t, "# "+markup+"\nassert false, \""+markup+"\"")
	job.Program.File.Name = "<img src=x>.pram"
	page := open(t, b, job, "")
	assert.Equal(t, "# "+markup, page.Texts("#source code")[0])
	assert.Contains(t, page.Text("#fault"), markup)
	assert.Equal(t, "<img src=x>.pram", page.Text("h1"))
	assert.Empty(t, page.Texts("img"))
}

func saysWhatItLeftOut(t *testing.T, b *browser) {
	page := openOn(t, b, record(t, example(t, "prefix_sums", "n=2^14"), Window{3, 5}), "", browsertest.Desktop())
	for _, words := range []string{"Steps 3 to 5 of 28", "in blocks"} {
		assert.Contains(t, page.Text("#omitted"), words)
	}
	assert.Contains(t, page.Text(".caption"), "4,096 active processors, of which 64 are drawn")
	assert.Equal(t, "Step 3 of 28", page.Text("#position"))
	page.Click("#tab-heat")
	assert.Len(t, page.Texts(".heat"), 4)
	assert.Empty(t, page.Texts("#omitted"))

	page = open(t, b, on("hypercube", 256, source(t, "spmd { compute(5) }")), "")
	assert.Equal(t, "128 of the first 128 nodes computing", page.Text(".lit small"))
}

func savesAPicture(t *testing.T, b *browser) {
	page := open(t, b, sweepUp(t), "view=stack")
	page.Do(`(URL.createObjectURL = (blob) => ((window.saved = blob), "#")), (HTMLAnchorElement.prototype.click = () => {})`)
	page.Click(".save")
	saved := browsertest.Eval[string](page, "saved.text()")
	assert.NotRegexp(t, `class=|var\(|light-dark|oklab`, saved)
	var texts []string
	for decoder := xml.NewDecoder(strings.NewReader(saved)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	assert.Equal(t, page.Texts(".figure text"), texts)
	assert.Contains(t, saved, `fill="rgb(`)
}

//go:embed testdata/audit.js
var audit string

func suitsAPhone(t *testing.T, b *browser) {
	page := openOn(t, b, record(t, example(t, "prefix_sums"), Window{}), "view=stack&step=3", browsertest.Phone())
	assert.Empty(t, browsertest.Eval[[]string](page, audit))
	assert.Equal(t, 144, browsertest.Eval[int](page, `$$(".cell").filter((cell) => cell.ariaLabel.endsWith(" = " + cell.lastChild.textContent)).length`))

	page.Click(".cell.now")
	cell, panel := page.Box(".cell.now"), page.Box("#inspector")
	assert.Greater(t, panel.Height, 200.0)
	assert.True(t, cell.Y >= panel.Y+panel.Height || cell.Y+cell.Height <= panel.Y, "the panel hides the cell")

	// The audit does see a value that is cut off.
	page.Do(`$(".value").textContent = "123456789"`)
	assert.Contains(t, browsertest.Eval[[]string](page, audit), "wider than its box: 123456789")
}

// isLegible audits every tab of every example, and of some odd runs, on two screens.
func isLegible(t *testing.T, b *browser) {
	jobs := map[string]pram.Job{
		"no steps":       source(t, "var E: int[0]"),
		"tuples":         source(t, "var M: (int, float)[1..2, 2, 3]\npardo i in 1..2 { M[i, 0, i] = (i, -inf) }"),
		"forms":          source(t, forms),
		"large matrix":   source(t, "var M: int[300, 70]\npardo i in 0..<300, j in 0..<70 { M[i, j] = i * j }"),
		"out of range":   source(t, "var A: int[4]\npardo i in 0..4 { A[i] = i }"),
		"deep":           source(t, "proc f(k) { if k > 0 { f(k - 1) } }\nf(500)"),
		"one node":       on("ring", 1, example(t, "sum", "n=2")),
		"switches":       on("omega", 8, example(t, "sum", "n=8")),
		"all tabs":       on("ring", 4, example(t, "tree_depths")),
		"huge network":   on("hypercube", 2048, example(t, "sum")),
		"bsp":            on("bsp", 4, example(t, "sum")),
		"no time":        on("ring", 2, source(t, "spmd { }")),
		"node conflict":  on("ring", 2, source(t, "spmd { var A: int[1]; pardo i in 0..1 { A[0] = i } }")),
		"too many nodes": on("hypercube", 256, source(t, "spmd { compute(id) }")),
	}
	recordings := map[string]*Recording{}
	for _, name := range examples.Names() {
		jobs[name] = example(t, name)
	}
	for name, job := range jobs {
		recordings[name] = record(t, job, Window{})
	}
	const everyTab = `$$("#tabs button").flatMap((tab) => {
		tab.click();
		$("input").value = Math.round(args[0] * $("input").max);
		$("input").dispatchEvent(new Event("input"));
		return AUDIT.map((fault) => tab.id + ", " + $("#position").textContent + ", " + fault);
	})`
	for _, screen := range []browsertest.Screen{browsertest.Desktop(), browsertest.Phone()} {
		page := b.Open(t, hostOf(recordings, "#first { height: 100vh }"), "/", screen)
		page.Wait("window.show")
		for name := range recordings {
			page.Do(`(window.shown?.unmount(), show("first", args[0]).then((viewer) => (window.shown = viewer)))`, name)
			positions := []float64{0.6, 0, 1}
			if _, isExample := examples.Lookup(name); isExample {
				positions = positions[:1]
			}
			for _, part := range positions {
				faults := browsertest.Eval[[]string](page, strings.Replace(everyTab, "AUDIT", "("+audit+")", 1), part)
				assert.Empty(t, faults, "%s, %d wide", name, screen.Width)
			}
		}
	}
}

// hostOf is a page of another kind, with a strict policy and styles of its own, that can show some recordings.
func hostOf(recordings map[string]*Recording, styles string) http.Handler {
	const host = `<!doctype html><meta http-equiv="Content-Security-Policy" content="style-src 'self'">
<link rel="stylesheet" href="host.css"><div id="first"></div><div id="second"></div><button id="outside">Run</button>
<script type="module">
import { mount } from "./viewer/viewer.js";
window.show = async (id, name, options) => mount(document.getElementById(id), await (await fetch("runs/" + name)).json(), options);
</script>`
	site := http.NewServeMux()
	site.Handle("/", browsertest.HTML([]byte(host)))
	site.Handle("/viewer/", http.StripPrefix("/viewer/", http.FileServerFS(Modules())))
	site.HandleFunc("/runs/{name...}", func(w http.ResponseWriter, r *http.Request) { _ = recordings[r.PathValue("name")].WriteJSON(w) })
	site.HandleFunc("/host.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css")
		fmt.Fprint(w, "html { font: italic 40px serif; overflow: hidden } body { margin: 0 } button { color: red } ", styles)
	})
	return site
}

func mountsInAHost(t *testing.T, b *browser) {
	site := hostOf(map[string]*Recording{"sums": record(t, sweepUp(t), Window{})}, "#first, #second { height: 350px } #second { color-scheme: dark }")
	page := b.Open(t, site, "/#host", browsertest.Desktop())
	page.Wait("window.show")
	const looks = `(({color, borderRadius}) => color + borderRadius)(getComputedStyle($("#outside")))`
	outside := browsertest.Eval[string](page, looks)

	page.Do(`Promise.all([show("first", "sums", {moved: (...news) => (window.news = news)}), show("second", "sums", {link: "step=2", source: false})])
		.then((all) => (window.viewers = all))`)
	assert.Equal(t, outside, browsertest.Eval[string](page, looks))
	assert.Equal(t, []string{"normal 15px rgb(255, 255, 255)", "normal 15px rgb(20, 23, 28)"}, browsertest.Eval[[]string](page,
		`$$("#viewer").map((each) => getComputedStyle(each)).map((s) => [s.fontStyle, s.fontSize, s.backgroundColor].join(" "))`))
	page.Click("#outside")
	page.Press(browsertest.Right)
	assert.Equal(t, "Step 1 of 3 | Step 2 of 3", page.Text("#position"))
	page.Click(".processor")
	page.Press(browsertest.Right + browsertest.Right)
	assert.Equal(t, "Step 3 of 3 | Step 2 of 3", page.Text("#position"))
	assert.Equal(t, "#host view=step&step=3 3", browsertest.Eval[string](page, `[location.hash, news[0], news[1][0].line].join(" ")`))

	page.Press(" ")
	page.Do(`(viewers.forEach((viewer) => viewer.unmount()), show("first", "sums"))`)
	assert.Equal(t, "Step 1 of 3", page.Text("#position"))
}

func opensFromAFile(t *testing.T, b *browser) {
	path := filepath.Join(t.TempDir(), "run.html")
	require.NoError(t, os.WriteFile(path, pageText(t, record(t, sweepUp(t), Window{})), 0o600))
	page := b.OpenFile(t, "file:///"+strings.TrimPrefix(filepath.ToSlash(path), "/")+"#step=2")
	page.Wait(`location.hash === "#view=step&step=2"`)
}
