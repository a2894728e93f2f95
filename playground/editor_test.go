package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pram/examples"
	"pram/internal/browsertest"
)

const (
	enter       = browsertest.Enter
	control     = browsertest.Control
	endlessLoop = "var B: int[2^16]\nwhile true { pardo i in 0..<2^16 { B[i] = (B[B[i]] + i) % 99 } }\n"
	endless     = "print(\"begun\")\n" + endlessLoop
)

func TestEditor(t *testing.T) {
	play(t, map[string]scenario{
		"margin": theMarginShowsCostsAndConflicts, "server": theLanguageServerHelps, "controls": controlsChangeTheRun,
		"files": droppedFilesAreUsed, "stop": stopLosesNothing, "analyses": oneClickPlotsAndCompares, "keyboard": theKeyboardIsEnough,
		"links": linksHoldEverything, "bad links": badLinksAreExplained, "untrusted": linksAreUntrusted,
		"drafts": draftsSurvive, "crash": draftsSurviveACrash, "stopped analyses": stoppedAnalysesKeepWhatHadFinished, "full storage": fullStorageIsReported, "link during a save": aLinkOutlastsASave,
	})
}

func theMarginShowsCostsAndConflicts(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "")
	p.sees(".cost", "17")
	assert.Equal(t, "steps | work | 1 | 8 | 3 | 17", p.Text(".costs .cost span"))
	p.write("pardo i in 0..<n { S[i] = A[0] }")
	p.run()
	p.sees(".blame", "8 processors read A[0] in step 5, which EREW forbids")
	assert.Equal(t, "A[0]", strings.Join(p.Texts(".blamed"), ""))
	p.sees("#player", "Step 5 fails")
}

func theLanguageServerHelps(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, linkTo("input A: int[8]\noutput total = 0\n"))
	p.sees("#outputs", "total = 0")
	p.write("total := 7")
	p.sees("#problems", "1 error")
	p.Click("#problems")
	// The list may still be that of an earlier keystroke, whose fixes do nothing.
	p.Wait(`$(".cm-diagnosticAction")?.click() ?? $(".cm-content").textContent.endsWith("total = 7")`)
	p.write("+redu")
	// The list takes no key while it is being renewed, nor just after.
	const chosen = `$(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]")`
	p.Wait(chosen + `?.textContent.startsWith("reduce") ? performance.now() - (window.since ??= performance.now()) > 500 : (window.since = undefined)`)
	p.Press(enter + "(A, +)")
	p.Click("#format")
	p.sees(".cm-line", "total = 7 + reduce(A, +)")
	assert.Contains(t, p.program(), "import prefix")

	const f2, f12 = "\uE032", "\uE03C"
	p.write(browsertest.Up + browsertest.End + strings.Repeat(browsertest.Left, 8) + f12)
	p.sees("#dialog-title", "library/prefix.pram")
	p.Press(browsertest.Escape)
	p.write(browsertest.Up + browsertest.Home + f2)
	p.sees(".cm-panel", "New name")
	p.Press("grand" + enter)
	p.sees(".cm-line", "output grand = 0")
	p.set("set.A", "[1, 2, 3, 4, 5, 6, 7, 8]")
	p.sees("#outputs", "grand = 43")
	p.sees(".remark", "imported procs")
}

func controlsChangeTheRun(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "#example=sum")
	p.sees("#outputs", "total")
	for _, pair := range [][2]string{{"set.A", "[3, 1, 4, 1]"}, {"model", "crew"}, {"machine", "mesh"}, {"procs", "4"}, {"layout", "block"}} {
		p.set(pair[0], pair[1])
	}
	p.Click("#show-report")
	p.sees("#report", "mesh, 4 nodes, block layout")
	p.sees("#report", "total = 9")
	p.idle()
	name, report := p.download("#json")
	assert.Equal(t, "sum.json", name)
	assert.Contains(t, report, `"total":9`)

	p.Reload()
	p.sees("#figures", "mesh, 4 nodes")
	p.set("seed", "many")
	p.Wait(`$("[name=seed]").ariaInvalid`)
	p.sees("#no-replay", "many")
}

func droppedFilesAreUsed(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "#example=sum")
	p.sees("#outputs", "total")
	p.drop("marks.csv", []byte("\uFEFFmark\r\n10\r\n20\r\n12\r\n"))
	p.sees("#outputs", "total = 42")
	p.saved()
	p.Reload()
	p.sees("#outputs", "total = 42")

	p.drop("two.pram", []byte("\uFEFFinput A: int[2]\r\ninput B: int[2]\r\noutput last = B[1]\r\n"))
	p.sees("#outputs", "last")
	p.drop("b.txt", []byte("5 77"))
	p.sees("#dialog", "Which input is in b.txt?")
	p.Press(browsertest.Down + enter)
	p.sees("#outputs", "last = 77")

	p.write("import \"lib.pram\"; last = twice(last)")
	p.drop("lib.pram", []byte("proc twice(x) { return 2 * x }"))
	p.sees("#outputs", "last = 154")
}

func stopLosesNothing(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, linkTo(endless))
	p.sees("#printed", "begun")
	p.write("y := 1")
	p.sees("#problems", "1 error") // while it runs
	p.Click("#stop")
	p.sees("#no-replay .stopped", "")
	p.idle()
	assert.Equal(t, endless+"y := 1", p.program())
	assert.Equal(t, "begun\n", p.Text("#printed"))

	// A run that never hears of Stop is ended by force.
	p.deafen()
	p.follow(linkTo(endless))
	p.sees("#status", "work")
	p.Press(browsertest.Escape)
	p.sees("#no-replay .stopped", "Stopped.")
	assert.Equal(t, "begun\n", p.Text("#printed"))

	p.follow("#example=sum&set.A=[1,2]")
	p.sees("#outputs", "total = 3")
}

func oneClickPlotsAndCompares(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "#example=sum")
	p.sees("#outputs", "total")
	p.Click("#show-growth")
	p.sees("figcaption", "stepsΘ(log n)")
	p.sees("figcaption", "workΘ(n)")

	p.follow(linkTo("input A: int[8]\npardo i in 0..<8 { A[i] = A[0] }"))
	p.sees("#figures", "crew")
	p.Click("#show-compare")
	p.sees(".refused", "read conflict on A[0] in step 1")
	p.sees(".comparison", "hypercube")
	p.Do(`$$(".comparison button").find((each) => each.textContent === "ring").click()`)
	p.sees("#figures", "ring")
}

func stoppedAnalysesKeepWhatHadFinished(t *testing.T, b *browsertest.Browser) {
	// It never ends once n is 256, nor under a model that adds up the writes.
	const program = "model crcw-priority\nparam n = 4\nvar A: int[n]\nvar winner = 0\npardo i in 0..<n { A[i] = i }\n" +
		"pardo i in 1..2 { winner = i }\nif n >= 256 or winner > 1 {\n" + endlessLoop + "}\n"
	for _, byForce := range []bool{false, true} {
		p := open(t, b, linkTo(program))
		p.sees("#figures", "priority")
		if byForce {
			p.deafen()
		}
		p.Click("#show-growth")
		p.sees("#plots figcaption", "steps")
		p.sees("#status", "6 runs")
		p.Click("#stop")
		p.idle()
		assert.Equal(t, "4 | 8 | 16 | 32 | 64 | 128", p.Text("#plots td:first-child"))
		p.sees("#plots", map[bool]string{false: "workΘ(n)", true: "Stopped."}[byForce])

		p.Click("#show-compare")
		p.sees("#compare .refused", "write conflict on winner")
		p.Click("#stop")
		p.sees("#compare .stopped", "")
		assert.Contains(t, p.Text("#compare tbody th"), "erew | crew")
	}
}

func theKeyboardIsEnough(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "")
	p.sees("#outputs", "S = ")
	tabTo := func(id string) {
		for range 40 {
			if p.Press(browsertest.Tab); browsertest.Eval[string](p.Page, "document.activeElement.id") == id {
				return
			}
		}
		t.Fatal("Tab does not lead to", id)
	}
	tabTo("examples")
	p.Press(enter)
	assert.Len(t, p.Texts(".choice"), len(examples.All())+1)
	p.Press("quicksort" + enter)
	p.Wait(`$("#name").value === "quicksort"`)
	tabTo("code")
	tabTo("show-report") // the editor is no trap
	p.Press(enter)
	p.sees("#report", "PRAM, model")
}

func linksHoldEverything(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "#example=sum&machine=ring&procs=4")
	p.sees("#outputs", "total")
	p.write("# größer ≥ 𝑛")
	p.drop("a.txt", []byte("1 2 3 4"))
	p.sees("#outputs", "total = 10")
	p.Click("#share")
	p.sees("#link", "")
	_, fragment, _ := strings.Cut(browsertest.Eval[string](p.Page, `$("#link").value`), "#")
	assert.Contains(t, browsertest.Eval[string](p.Page, `$("#embedding").value`), "/course/pram/#embed&amp;")
	text := p.program()

	p = open(t, b, "#embed&"+fragment)
	p.sees("#outputs", "total = 10")
	p.sees("#figures", "ring, 4 nodes")
	assert.Equal(t, text, p.program())
	assert.Zero(t, p.Box("#masthead").Height)
}

func aLinkOutlastsASave(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "")
	p.sees("#outputs", "S = ")
	p.Do(`((location.hash = "#example=sum"), $("#name").dispatchEvent(new Event("change")))`)
	p.sees("#outputs", "total")
}

func badLinksAreExplained(t *testing.T, b *browsertest.Browser) {
	whole := linkTo("output x = 1 + 2 + 3")
	p := open(t, b, whole[:len(whole)-4])
	p.sees("#toast", "This link is damaged")
	p.sees("#outputs", "S = ")
	for fragment, message := range map[string]string{
		linkTo(strings.Repeat("#", 2<<20)): "more than 1 MB", "#example=nothing": "no example nothing",
		"#draft=abc": "use Share", "#exercise=summ": "no exercise",
	} {
		p.follow(fragment)
		p.sees("#toast", message)
		assert.Contains(t, p.program(), "doubling")
	}
}

func linksAreUntrusted(t *testing.T, b *browsertest.Browser) {
	const markup = "<marquee id=markup>"
	program := "# ```\n# " + markup + " [link](markup)\nproc f() { }\nprint(\"" + markup + "\")\nassert false, \"" + markup + "\"\n"
	p := open(t, b, linkTo(program)+"&name=%3Cmarquee%3E&set.%3Cmarquee%3E=%3Cmarquee%3E")
	p.sees("#no-replay", "<marquee>")
	p.sees(".unused", "<marquee> (not in the program")
	assert.Empty(t, p.Texts("marquee"))
	p.set("set.<marquee>", "")
	p.sees("#printed", markup)
	p.sees(".blame", markup)
	p.write("f")
	p.sees("#problems", "error")
	p.Press("(")
	p.sees(".cm-lsp-signature-tooltip", markup)
	assert.Empty(t, p.Texts("marquee, .cm-tooltip a"))

	p.follow(linkTo("var A: int[10^8]"))
	p.sees("#result", "memory")
	p.follow(linkTo("proc f(n) { f(n + 1) }\nf(0)"))
	p.sees("#result", "50,000")
}

func draftsSurvive(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, linkTo("output x = 1"))
	p.sees("#outputs", "x = 1")
	p.write("1")
	p.saved()
	draft := browsertest.Eval[string](p.Page, "location.hash")

	// The same link again, edited again, is another draft.
	p.follow(linkTo("output x = 1"))
	p.Wait(`!$("#saved").textContent`)
	p.write("2")
	p.Reload()
	p.sees("#outputs", "x = 12")
	p.follow(draft)
	p.sees("#outputs", "x = 11")

	// A second tab finds the draft. Both then change it.
	p.Do(`top.document.body.append(window.other = Object.assign(document.createElement("iframe"), { src: location.href }))`)
	p.Wait(`other.contentWindow.$?.("#outputs")?.textContent === "x = 11"`)
	p.Do(`((name) => ((name.value = "theirs"), name.dispatchEvent(new Event("change"))))(other.contentWindow.$("#name"))`)
	p.write("3")
	p.sees("#toast", "Another tab has changed this draft")
	p.Click("#drafts")
	assert.Equal(t, "+ new | shared_copy | theirs | shared", p.Text(".choice b"))
	for k, text := range []string{"output x = 113", "output x = 11", "output x = 12"} {
		assert.True(t, strings.HasSuffix(p.Texts(".draft .choice span")[k], text), text)
	}
}

func draftsSurviveACrash(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "")
	p.sees("#outputs", "S = ")
	p.drop("a.txt", []byte("5 6 7"))
	p.sees("#outputs", "S = [5, 11, 18]")
	p.write("output last = 42")
	p.saved()
	p.Crash()
	p.sees("#outputs", "S = [5, 11, 18]last = 42")
}

func fullStorageIsReported(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, linkTo("output x = 1"))
	p.sees("#outputs", "x = 1")
	p.Do(`(() => { for (let size = 1 << 22, k = 0; size > 0; k++) try { localStorage.setItem(k, "x".repeat(size)) } catch { size >>= 1 } })()`)
	p.write("2")
	p.sees("#saved", "not saved")
	p.sees("#toast", "Download the program")
	name, text := p.download("#download")
	assert.Equal(t, []string{"shared.pram", "output x = 12"}, []string{name, text})
	p.Do("localStorage.clear()")
	p.write("3")
	p.saved()
}
