package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/examples"
	"pram/internal/browsertest"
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

// callWorker makes window.call, which goes straight to a worker as page/engine.js does.
func (p page) callWorker() {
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
		window.call = (method, request) => new Promise((resolve, reject) => {
			worker.onmessage = ({ data: { kind, text } }) => kind === "reply" ? resolve(JSON.parse(text)) : /fault|crash/.test(kind) && reject(Error(text));
			worker.postMessage({ method, request: JSON.stringify(request), files: new Map() });
		});
	})()`, find("worker-*.js"), find("first-*.bin"))
}

func TestReportsAreTheBinarys(t *testing.T) {
	pram := binary(t)
	type run struct {
		request map[string]any
		want    string
	}
	var runs []run
	add := func(e examples.Example, settings, values map[string]string) {
		path := "../examples/" + e.Name + ".pram"
		args := []string{"run", path, "--json"}
		for name, value := range settings {
			args = append(args, "--"+name, value)
		}
		for name, value := range values {
			args = append(args, name+"="+value)
		}
		runs = append(runs, run{map[string]any{"name": path, "text": e.Text, "settings": settings, "values": values}, pram(args...)})
	}
	for k, e := range examples.All() {
		add(e, map[string]string{"seed": fmt.Sprint(k)}, nil)
		if e.Name == "prefix_sums" || e.Name == "list_ranking" || e.Name == "merge_sort" {
			add(e, nil, map[string]string{"n": "2^16"}) // large enough to be compiled
			add(e, map[string]string{"machine": "mesh", "procs": "16", "layout": "block"}, map[string]string{"n": "200"})
			add(e, map[string]string{"machine": "bsp", "g": "3", "model": "erew"}, nil)
		}
	}
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		p := open(t, b, "#manual")
		p.callWorker()
		for _, r := range runs {
			assert.Equal(t, r.want, browsertest.Eval[string](p.Page, `window.call("json", args[0])`, r.request))
		}
	})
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
