package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pram/internal/browsertest"
)

// TestSpeed gives the figures of docs/playground.md. It is a benchmark, and holds no time to a limit.
func TestSpeed(t *testing.T) {
	if !*measure {
		t.Skip("-measure asks for it")
	}
	pram := binary(t)
	t.Setenv("GOMAXPROCS", "1")
	inEachBrowser(t, func(t *testing.T, b *browsertest.Browser) {
		t.Log("first result, with its picture:", spread(firstResults(t, b)))
		t.Log("diagnostics:", spread(keystrokes(t, b)))
		for _, line := range []string{
			"examples/prefix_sums.pram n=2^22", "examples/list_ranking.pram n=2^19", "examples/matrix_product.pram n=300",
			"examples/merge_sort.pram n=2^17", "examples/quicksort.pram n=2^16", "bench/programs/queens.pram n=11",
			"bench/programs/heap_sort.pram n=2^19", "examples/list_ranking.pram n=2^15 --machine=mesh --procs=256",
			"examples/spmd/bsp_sample_sort.pram n=2^16", "examples/spmd/cannon.pram n=256 --machine=torus --procs=256",
		} {
			args := strings.Fields("../" + line)
			native, here := timings(func() { require.NotEmpty(t, pram(append([]string{"run"}, args...)...)) }), runs(t, b, args)
			best := slices.Min(native)
			t.Logf("%s: %.0f ms natively, and %.1fx at first; here %.1fx at first, and %.1fx at best", line, best, native[0]/best, here[0]/best, slices.Min(here)/best)
		}
	})
}

var measure = flag.Bool("measure", false, "time the playground")

func spread(times []float64) string {
	slices.Sort(times)
	return fmt.Sprintf("median %.0f ms, at most %.0f ms", times[len(times)/2], times[len(times)-1])
}

func timings(work func()) (milliseconds []float64) {
	for range 4 {
		start := time.Now()
		work()
		milliseconds = append(milliseconds, time.Since(start).Seconds()*1000)
	}
	return milliseconds
}

// firstResults opens the page from a new port each time, so that nothing is cached.
func firstResults(t *testing.T, b *browsertest.Browser) (times []float64) {
	for range 5 {
		p := open(t, b, "")
		times = append(times, browsertest.Eval[float64](p.Page, `new Promise(function look(done) {
			$("#stage .cell") ? done(performance.now()) : setTimeout(look, 10, done)
		})`))
	}
	return times
}

// keystrokes makes an error and mends it, in turn, at the end of 300 lines.
func keystrokes(t *testing.T, b *browsertest.Browser) []float64 {
	var program strings.Builder
	program.WriteString("import prefix\ninput A: int[16]\noutput total = 0\n")
	for k := range 33 {
		fmt.Fprintf(&program, `proc step%d(B: int[n]) {
  var C = [x for x in B if x %% 2 == 0]
  for h in 0..<log2(n) {
    pardo i in 2^h..<n { B[i] += B[i - 2^h] }
  }
  return sum(C) + B[0]
}
total += step%[1]d(A)

`, k)
	}
	p := open(t, b, linkTo(program.String()))
	p.sees("#stage", "")
	p.write("@")
	p.sees("#problems", "error")
	p.Do(`((button, wasBad = true) => {
		window.times = [];
		addEventListener("keydown", () => (window.pressed = performance.now()), true);
		new MutationObserver(() => wasBad !== (wasBad = button.matches(".bad")) && times.push(performance.now() - pressed)).observe(button, { attributes: true });
	})($("#problems"))`)
	for k := range 20 {
		p.Press([]string{browsertest.Backspace, "@"}[k%2])
		time.Sleep(300 * time.Millisecond)
		p.Wait("times.length > args[0]", k)
	}
	return browsertest.Eval[[]float64](p.Page, "times")
}

// runs starts a new worker, which has run one small program, as the page's has by the time that it shows.
func runs(t *testing.T, b *browsertest.Browser, args []string) []float64 {
	p := open(t, b, "#manual")
	p.callWorker("first")
	p.Do(`window.call("run", args[0])`, requestFor(t, []string{"../examples/sum.pram"}))
	request := requestFor(t, args)
	return timings(func() {
		require.Nil(t, browsertest.Eval[any](p.Page, `window.call("run", args[0]).then(({ fault }) => fault)`, request))
	})
}
