package main

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/browsertest"
	"pram/internal/grading/grade"
)

func TestExercises(t *testing.T) {
	pram, handout := binary(t), filepath.Join(t.TempDir(), "hw1")
	require.Contains(t, pram("exercise", "handout", "../examples/homework", handout), "wrote")
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	require.NoError(t, archive.AddFS(os.DirFS(filepath.Dir(handout))))
	require.NoError(t, archive.Close())

	// gradesAlike drops a solution on the page, and holds each of its marks to those of `pram grade`.
	gradesAlike := func(p page, exercise, solution string) {
		text := contentsOf(p.T, "../examples/exercises/"+solution)
		want := gradeOf(p.T, pram, exercise, filepath.Base(exercise)+".pram", text)
		p.drop(filepath.Base(solution), []byte(text))
		p.Wait(`$("#name").value + ".pram" === args[0] && $(".statement")`, filepath.Base(solution))
		p.Click("#grade")
		p.sees("#score", grade.Percent(want.Score))
		rows := p.Texts("#parts tr")
		require.Len(p, rows, len(want.Parts))
		for k, part := range want.Parts {
			assert.Contains(p, rows[k], part.Title()+strings.ReplaceAll(part.Message, "`", "")+grade.Points(part.Points)+"/")
		}
		_, saved := p.download("#solution")
		assert.Equal(p, text, saved)
	}

	play(t, map[string]scenario{
		"shipped": func(t *testing.T, b *browsertest.Browser) {
			p := open(t, b, "#exercises")
			p.sees(".card", "")
			p.Click("[href='#exercise=sum']")
			p.sees(".statement", "O(log n)")
			gradesAlike(p, "sum", "sum/wrong/sequential.pram")
			p.sees("#lessons", "steps")
			gradesAlike(p, "sum", "sum/right/halves.pram")
			p.Do(`($("#grade").click(), $("#stop").click())`)
			p.sees("#marks", "grade from before")
			p.sees("#score", "100%")
			p.Click("#to-exercises")
			p.sees(".badge", "100%")
			p.Click("[href='#exercise=sum']")
			p.saved()
		},
		"dropped": func(t *testing.T, b *browsertest.Browser) {
			p := open(t, b, "#exercises")
			p.drop("hw1.zip", zipped.Bytes())
			p.sees("#task", "Prefix sums")
			p.Click("#problem-list :nth-child(2)")
			p.sees("#task", "Roots of a forest")
			p.saved()
			p.Reload()
			p.sees("#task", "Roots of a forest")
			gradesAlike(p, filepath.Join(handout, "forest_roots"), "forest_roots/reference.pram")
		},
		"named": func(t *testing.T, b *browsertest.Browser) {
			server := host(t)
			server.Handle("/course/hw1/", http.StripPrefix("/course/hw1", http.FileServer(http.Dir(handout))))
			server.HandleFunc("/course/hw1.zip", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(zipped.Bytes()) })
			p := openOn(t, b, server, "#exercise=../hw1/&problem=logp_broadcast", browsertest.Desktop())
			p.sees("#task", "Broadcast under LogP")
			gradesAlike(p, filepath.Join(handout, "logp_broadcast"), "logp_broadcast/starter.pram")
			p.follow("#exercise=../hw1.zip")
			p.sees("#task", "Prefix sums")
			p.follow("#exercise=../hw2/")
			p.sees("#toast", "there is no exercise.toml")

			other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
			defer other.Close()
			p.follow("#exercise=" + other.URL + "/hw1.zip")
			p.sees("#toast", "another site")
		},
	})
}

func TestLearning(t *testing.T) {
	play(t, map[string]scenario{"prompt": thePromptKeepsItsSession, "tutorial": theTutorialRunsAsWritten, "manual": theManualIsLinked})
}

func thePromptKeepsItsSession(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "#prompt")
	p.Wait(`document.activeElement.id === "prompt-line"`)
	p.Press("var squares = [i * i for i in 1..4]" + enter + "proc twice(x) {" + enter + "return 2 * x }" + enter)
	p.sees("#transcript", "squares = [1, 4, 9, 16]")
	const forever = "while true { pardo i in 0..<4 { squares[i] += squares[squares[i] % 4] % 5 + 1 } }"
	p.Press(forever + enter)
	p.sees("#transcript", "while true")
	p.Click("#prompt-stop")
	p.sees("#transcript", "stopped")
	p.Click("#greeting")
	p.Press("1000 + twice(squa" + browsertest.Tab)
	p.sees(".cm-line", "twice(squares")
	p.Press("[0])" + enter)
	p.sees("#transcript", "1002")

	// The worker dies, and the next one catches up.
	p.Do(`((post) => (Worker.prototype.postMessage = function () {
		Worker.prototype.postMessage = post;
		this.onmessage({ data: { kind: "crash", text: "out of memory" } });
	}))(Worker.prototype.postMessage)`)
	p.Press("1" + enter)
	p.sees("#transcript", "more memory")
	p.Press(browsertest.Up + browsertest.Up + " + 5" + enter)
	p.sees("#transcript", "1007")

	// What it has printed stays, even if Stop must use force.
	p.deafen()
	p.Press("print(6 * 7000); " + forever + enter)
	p.sees("#transcript", "42000")
	p.Click("#prompt-stop")
	p.sees("#transcript", "Stopped.")

	// A reload keeps the session, with the files that it has read, and the stepper's place.
	p.drop("seven.pram", []byte("proc seven() { return 7 }"))
	p.sees("#toast", "seven.pram")
	p.Click("#greeting")
	p.Press(`import "seven.pram"` + enter + ":debug squares += 1" + enter)
	p.sees("#prompt-sign", "debug>")
	p.Reload()
	p.sees("#transcript", "42000")
	p.sees("#prompt-sign", "debug>")
	p.Press("quit" + enter + "3000 + twice(seven())" + enter)
	p.sees("#transcript", "3014")
	p.Press("squares += 1" + enter + ":view" + enter)
	p.sees("#dialog", "Replay")
	p.Wait(`$("#stage .cell")`)
}

func theTutorialRunsAsWritten(t *testing.T, b *browsertest.Browser) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	p := open(t, b, "#tutorial")
	outputs := 0
	for k, section := range strings.Split(contentsOf(t, "../docs/tutorial.md"), "\n## ")[1:] {
		if k > 0 {
			p.Click("#step .next")
		}
		title, _, _ := strings.Cut(section, "\n")
		p.sees("#step h1", title)
		p.Wait(`!$(".output:not(.fresh)")`)
		for _, output := range p.Texts(".output") {
			outputs++
			assert.Contains(t, words(section), words(output))
		}
	}
	assert.Greater(t, outputs, 20)

	// An edit lasts, and later steps build on it.
	p.follow("#tutorial=1")
	p.sees("#step h1", "A first pardo")
	p.Do(`$("#cell-3").shadowRoot.querySelector(".cm-content").focus()`)
	p.Press(control + "a")
	p.Press("A[0] = 777" + enter)
	p.sees(".output.fresh", "777")
	p.follow("#tutorial=2")
	p.Reload()
	p.sees(".output.fresh", "the cell holds 777")
	p.follow("#tutorial=1")
	p.sees("#reset", "Undo")
	p.Click("#reset")
	p.sees(".output.fresh", "A = [8, 7, 6")

	// Stop keeps what the entries have printed so far.
	p.Do(`$("#cell-3").shadowRoot.querySelector(".cm-content").focus()`)
	p.Press(control + "a")
	p.Press("print(6 * 7000); while true { A[0] = (A[A[0] % 8] + 1) % 8 }" + enter)
	p.sees(".again", "Stop")
	time.Sleep(time.Second)
	p.Press(browsertest.Escape)
	p.sees(".output.fresh", "42000")
}

func theManualIsLinked(t *testing.T, b *browsertest.Browser) {
	p := open(t, b, "#manual")
	p.sees("#pages", "Language")
	p.Click("#page a[href='#manual=instructors/grading']")
	p.sees("#page h1", "Grading")
	p.Do(`$("#page img").scrollIntoView()`)
	p.Wait(`$("#page img").naturalWidth > 0`)
}
