//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pram/machine"
)

// An endless program is a frame, which says who runs the loop, around a task, which is what each
// pass does. A task may use the int i, the floats x and total, and the arrays F, Big and Few,
// which are small where the frame must have its OWN.
func frames() map[string]string {
	return map[string]string{
		"one processor":    "let i = 1\nvar x = 1e18\nwhile true { TASK }",
		"free loop":        "var x = 1e18\nfor i in 0..maxint { assert f(i) >= 0 }\nproc f(i) { OWN; var x = 1e18; TASK; return 0 }",
		"narrow steps":     "while true { pardo i in 0..<2 { var x = 1e18; TASK } }",
		"wide steps":       "while true { pardo i in 0..<2^16 { var x = 1e18; TASK } }",
		"few loops":        "pardo i in 0..<3 { var x = 1e18; while true { TASK } }",
		"many loops":       "pardo i in 0..<2^16 { var x = 1e18; while true { TASK } }",
		"arms":             "proc f(i) { var x = 1e18; while true { TASK } }\npardo { f(0); f(1) }",
		"deep recursion":   "proc f(i) { var x = 1e18; if i < 5000 { pardo { f(i + 1); if i % 500 == 0 { f(5000) } } } else { while true { TASK } } }\nf(0)",
		"uneven recursion": "proc f(i) { var x = 1e18; TASK; if i > 0 { let k = random(0, i - 1); pardo { f(k); f(i - 1 - k) } } }\nwhile true { f(3000) }",
		"calls in a pardo": "proc f(i) { var x = 1e18; TASK; if i > 0 { f(i / 2) } }\nwhile true { pardo i in 0..<500 { f(i) } }",
		"nodes":            "spmd { OWN; let i = id; var x = 1e18; while true { TASK } }",
		"nodes that talk":  "spmd { OWN; var i = id; var x = 1e18; while true { send i to (id + 1) % nodes; TASK; recv i from any } }",
		"nodes that sync":  "spmd { OWN; var i = id; var x = 1e18; while true { put i into i at (id + 1) % nodes; TASK; sync } }",
	}
}

func tasks() []string {
	return []string{
		"{ }", "x = x % 6.283 + 1e308", "x = pow(F[i % len(F)], 2.5) + sin(x)", "x = exp(-740.0 + F[0]) * 0.3", "x = random()", "x = isqrt(i + floor(x)) * 2^30",
		"Few[i % 4] = i", "Few[random(0, 3)] = i", "Big[random(0, len(Big) - 1)] = i", "x = Big[random(0, len(Big) - 1)]",
		"F[0] = 1.5", "Big[i * (len(Big) / 2^17)] = i", "Big[(i * 104729 + floor(x) % 7) * 7919 % len(Big)] += 1",
		"var T: int[3]", "var T: int[300]", "for k in 0..<0 { }", "pardo k in 0..<i % 3 { }", "pardo { x += 1; { } }", "assert x != 0",
		"pardo { Few[0] = Few[1]; Few[1] = Few[2]; Few[2] = Few[3]; Few[3] = Few[0] }", "for a in 0..Few[0] { for b in 0..a { for c in 0..b { x /= 1.5 } } }",
		"pardo { total += x; total += 0.5 }",
	}
}

// endless is one such program, with its flags.
type endless struct {
	name, source string
	flags        []string
	seconds      float64 // to reach the limits
	megabytes    float64
	latency      float64 // from Ctrl-C to the end
}

func generateEndless(n int) (all []endless) {
	random, byName := rand.New(rand.NewPCG(1, 1)), frames()
	names := slices.Sorted(maps.Keys(byName))
	for k := range n {
		frame, task := names[k%len(names)], tasks()[random.IntN(len(tasks()))]
		flags := []string{"--model", []string{"crcw-priority", "crcw-arbitrary", "crcw-sum"}[random.IntN(3)]}
		flags = append(flags, [][]string{nil, nil, nil, {"--profile"}, {"--machine", "mesh"}, {"--machine", "ring"}}[random.IntN(6)]...)
		source := "var F: float[4096] = 1.5\nvar Few: int[4]\nvar total = 0.0\n"
		if strings.Contains(task, "Big") {
			source += "var Big: int[2^24]\n"
		}
		if strings.HasPrefix(frame, "nodes") {
			flags = append(flags, "--procs", []string{"4", "1024", "2^14"}[random.IntN(3)])
		}
		if strings.Contains(byName[frame], "OWN") {
			source = ""
		}
		source += strings.NewReplacer("TASK", task, "OWN", "var F: float[8] = 1.5; var Big: int[8]; var Few: int[4]; var total = 0.0").Replace(byName[frame])
		all = append(all, endless{name: fmt.Sprintf("%s: `%s` %s", frame, task, strings.Join(flags, " ")), source: source, flags: flags})
	}
	return all
}

// printEndless runs each program under a part of the limits, and then the slowest and the largest under the defaults.
func printEndless(ctx context.Context, folder string, n int) error {
	const part, slow, large = 50, 5, 3
	limits := machine.DefaultLimits()
	scaled := strings.Fields(fmt.Sprintf("--max-steps %d --max-work %d --max-effort %d", limits.Steps/part, limits.Work/part, limits.Effort/part))
	all := generateEndless(n)
	for k := range all {
		if err := cmp.Or(all[k].run(ctx, folder, scaled), all[k].interrupt(ctx, folder)); err != nil {
			return err
		}
	}
	slowest := slices.MaxFunc(all, func(a, b endless) int { return cmp.Compare(a.latency, b.latency) })
	fmt.Printf("\nOf %d endless programs, the slowest to obey Ctrl-C takes %.0f ms (%s).\n", n, 1000*slowest.latency, slowest.name)
	fmt.Println("\n| The slowest to end, and then the largest | Under the default limits | Memory |\n|---|--:|--:|")
	slices.SortFunc(all, func(a, b endless) int { return cmp.Compare(b.seconds, a.seconds) })
	slices.SortFunc(all[min(n, slow):], func(a, b endless) int { return cmp.Compare(b.megabytes, a.megabytes) })
	for _, e := range all[:min(n, slow+large)] {
		if err := e.run(ctx, folder, nil); err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f s | %.0f MB |\n", e.name, e.seconds, e.megabytes)
	}
	return nil
}

func (e *endless) command(ctx context.Context, folder string, flags []string) (*exec.Cmd, error) {
	path := filepath.Join(folder, "endless.pram")
	return exec.CommandContext(ctx, filepath.Join(folder, "pram"), slices.Concat([]string{"run", path}, e.flags, flags)...), os.WriteFile(path, []byte(e.source), 0o600)
}

func (e *endless) run(ctx context.Context, folder string, flags []string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command, err := e.command(ctx, folder, flags)
	if err != nil {
		return err
	}
	start := time.Now()
	out, _ := command.CombinedOutput() // it must fail
	if e.seconds = time.Since(start).Seconds(); !strings.Contains(string(out), "limit reached") {
		return fmt.Errorf("%s reached no limit in %.0f s: %s", e.name, e.seconds, out)
	}
	e.megabytes = peakKilobytes(command.ProcessState, "") / 1024
	return nil
}

func (e *endless) interrupt(ctx context.Context, folder string) error {
	command, err := e.command(ctx, folder, nil)
	if err = cmp.Or(err, command.Start()); err != nil {
		return err
	}
	time.Sleep(300 * time.Millisecond)
	start := time.Now()
	err = command.Process.Signal(os.Interrupt)
	_ = command.Wait() // it must fail
	e.latency = time.Since(start).Seconds()
	return err
}
