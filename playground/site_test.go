package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/examples"
	"pram/internal/browsertest"
	"pram/internal/grading/exercise"
	"pram/internal/grading/grade"
)

func TestTheFirstLoadIsSmall(t *testing.T) {
	var sent atomic.Int64
	counting := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := fs.ReadFile(files(t), cmp.Or(strings.TrimPrefix(r.URL.Path, "/course/pram/"), "index.html"))
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(data)
		_ = packer.Close()
		sent.Add(int64(min(len(data), packed.Len())))
		host(t).ServeHTTP(w, r)
	})
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		sent.Store(0)
		files(t)
		p := openOn(t, b, counting, "", browsertest.Desktop())
		p.sees("#outputs", "S = [1, 3, 6, 10, 15, 21, 28, 36]")
		p.Wait(`$$("#stage .cell").length > 8`)
		p.write("x := 1")
		p.sees("#problems", "1 error")
		t.Log(sent.Load(), "bytes")
		assert.Less(t, sent.Load(), int64(4_000_000))
	})
}

// callWorker makes window.call, which goes straight to a worker of the "first" or "second" program, as page/engine.js does.
func (p page) callWorker(program string) {
	p.Helper()
	find := func(pattern string) string {
		names, _ := fs.Glob(files(p.T), pattern)
		require.Len(p, names, 1)
		return names[0]
	}
	p.Do(`(async () => {
		const bytes = await new Response((await fetch(args[1])).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
		const worker = new Worker(args[0]);
		worker.postMessage({ module: await WebAssembly.compile(bytes), room: 384 << 20 });
		window.call = (method, request, texts) => new Promise((resolve, reject) => {
			worker.onmessage = ({ data: { kind, text } }) => kind === "reply" ? resolve(JSON.parse(text)) : /fault|crash/.test(kind) && reject(Error(text));
			const files = new Map(Object.entries(texts ?? {}).map(([name, text]) => [name, new Blob([text])]));
			worker.postMessage({ method, request: JSON.stringify(request), files });
		});
	})()`, find("worker-*.js"), find(program+"-*.bin"))
}

// requestFor is what the page sends for the arguments of `pram run`, whose flags are written as --name=value.
func requestFor(t *testing.T, args []string) map[string]any {
	t.Helper()
	settings, values := map[string]string{}, map[string]string{}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		if setting, isFlag := strings.CutPrefix(name, "--"); isFlag {
			settings[setting] = value
		} else {
			values[name] = value
		}
	}
	return map[string]any{"name": args[0], "text": contentsOf(t, args[0]), "settings": settings, "values": values}
}

func TestReportsAreTheBinarys(t *testing.T) {
	var runs [][]string
	for k, e := range examples.All() {
		options := []string{fmt.Sprint("--seed=", k)}
		if e.Name == "prefix_sums" || e.Name == "list_ranking" || e.Name == "merge_sort" {
			const compiled = "n=2^16"
			options = append(options, compiled, "n=200 --machine=mesh --procs=16 --layout=block", "--machine=bsp --g=3 --model=erew")
		}
		for _, words := range options {
			runs = append(runs, strings.Fields("../examples/"+e.Name+".pram "+words))
		}
	}
	reportsAgree(t, runs)
}

func reportsAgree(t *testing.T, runs [][]string) {
	t.Helper()
	pram := binary(t)
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		p := open(t, b, "#manual")
		p.callWorker("first")
		for _, args := range runs {
			got := browsertest.Eval[string](p.Page, `window.call("json", args[0])`, requestFor(t, args))
			assert.Equal(t, pram(append([]string{"run", "--json"}, args...)...), got, args)
		}
	})
}

// solution is a program's path, for a shipped exercise or for a folder.
type solution struct{ exercise, path string }

// TestGradesAreTheBinarys takes a wrong solution of each exercise, since it has more to be said about it.
func TestGradesAreTheBinarys(t *testing.T) {
	var solutions []solution
	for _, name := range exercise.Shipped() {
		wrong, _ := filepath.Glob("../examples/exercises/" + name + "/wrong/*.pram")
		require.NotEmpty(t, wrong, name)
		solutions = append(solutions, solution{name, wrong[0]})
	}
	gradesAgree(t, solutions)
}

func gradesAgree(t *testing.T, solutions []solution) {
	t.Helper()
	pram, wanted := binary(t), map[solution]grade.Result{}
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		p := open(t, b, "#manual")
		p.callWorker("second")
		for _, s := range solutions {
			source, handout := map[string]string{"shipped": s.exercise}, map[string]string{}
			names, _ := filepath.Glob(s.exercise + "/*.*")
			for _, name := range names {
				source, handout[filepath.Base(s.exercise)+"/"+filepath.Base(name)] = map[string]string{"dropped": s.exercise}, contentsOf(t, name)
			}
			request := map[string]any{"source": source, "problem": filepath.Base(s.exercise), "text": contentsOf(t, s.path)}
			got := browsertest.Eval[grade.Result](p.Page, `window.call("grade", args[0], args[1]).then(({ result }) => result)`, request, handout)
			if _, known := wanted[s]; !known {
				wanted[s] = gradeOf(t, pram, s.exercise, got.File, contentsOf(t, s.path))
			}
			assert.Equal(t, wanted[s], got, s.path)
		}
	})
}

// gradeOf is what `pram grade` gives a file, had it been run in that file's folder.
func gradeOf(t *testing.T, pram func(...string) string, exercise, name, text string) grade.Result {
	t.Helper()
	folder := t.TempDir() + "/"
	require.NoError(t, os.WriteFile(folder+name, []byte(text), 0o600))
	var report struct{ Submissions []grade.Result }
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(pram("grade", exercise, folder+name, "--json"), folder, "")), &report))
	require.Len(t, report.Submissions, 1)
	return report.Submissions[0]
}

func TestEachScreenFitsAPhone(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		p := openOn(t, b, host(t), "", browsertest.Phone())
		for _, screen := range [][2]string{
			{"#example=cannon", "#tab-timeline"}, {"#prompt", "#greeting"}, {"#tutorial=3", ".output.fresh"}, {"#exercises", ".card"},
			{"#exercise=sum", ".statement"}, {"#manual=costs", "#page table"}, {"#embed&example=sum", "#tab-stack"},
		} {
			p.follow(screen[0])
			p.sees(screen[1], "")
			tooWide := `$$("html, main, #masthead, .toolbar, article").filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.id || each.tagName)`
			assert.Empty(t, browsertest.Eval[[]string](p.Page, tooWide), screen[0])
		}

		// The margin makes the lines wrap, and must stay level with them.
		p.Wait(`Math.abs($$(".cost").at(-1).getBoundingClientRect().top - $$(".cm-line").find((line) => /^output/.test(line.textContent)).getBoundingClientRect().top) < 2`)
	})
}
