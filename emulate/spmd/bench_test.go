package spmd_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pram/emulate/spmd"
)

// pattern is a program, and the same sends and receives as a function of the node and the place
// in its sequence.
type pattern struct {
	nodes, actions int
	text           string
	action         func(id, k int) (sends bool, peer int)
}

func allToAll(p int) pattern {
	return pattern{p, 2 * (p - 1), `
spmd {
  var (x, sum) = (0, 0)
  for j in 1..<nodes {
    send id to (id + j) % nodes
    recv x from (id - j) % nodes
    sum += x
  }
}`, func(id, k int) (bool, int) {
		if k%2 == 0 {
			return true, (id + k/2 + 1) % p
		}
		return false, (id - k/2 - 1 + p) % p
	}}
}

// flood has all its messages under way at once, and every node starts with the same receiver.
func flood(p int) pattern {
	return pattern{p, 2 * p, `
spmd {
  var (x, sum) = (0, 0)
  for j in 0..<nodes { send id to j }
  for j in 0..<nodes { recv x from j; sum += x }
}`, func(_, k int) (bool, int) { return k < p, k % p }}
}

func stencil(side int) pattern {
	p := side * side
	gaps := [8]int{1, -1, side, -side, -1, 1, -side, side}
	return pattern{p, 8 * 4, `
let side = isqrt(nodes)
spmd {
  var u = float(id)
  var (w, e, n, s) = (0.0, 0.0, 0.0, 0.0)
  for _ in 1..4 {
    send u to (id + 1) % nodes
    send u to (id - 1) % nodes
    send u to (id + side) % nodes
    send u to (id - side) % nodes
    recv w from (id - 1) % nodes
    recv e from (id + 1) % nodes
    recv n from (id - side) % nodes
    recv s from (id + side) % nodes
    u = (w + e + n + s) / 4
  }
}`, func(id, k int) (bool, int) { return k%8 < 4, (id + gaps[k%8] + p) % p }}
}

// BenchmarkMessages reports messages a second and, on `complete`, how many times longer a run takes
// than a bare event loop.
func BenchmarkMessages(b *testing.B) {
	for _, c := range []struct {
		name, network string
		pattern
	}{
		{"all-to-all", "complete", allToAll(1024)},
		{"all-to-all", "hypercube", allToAll(1024)},
		{"flood", "complete", flood(1024)},
		{"stencil", "complete", stencil(256)},
		{"stencil", "torus", stencil(256)},
	} {
		b.Run(c.name+"/"+c.network, func(b *testing.B) {
			program := compile(b, c.text)
			var ours, bare time.Duration
			var messages int64
			for b.Loop() {
				start := time.Now()
				got := setup{network: c.network, procs: c.nodes, costs: spmd.DefaultCosts()}.run(b, program)
				ours, messages = ours+time.Since(start), messages+got.Messages
				if c.network == "complete" {
					b.StopTimer()
					start = time.Now()
					require.Equal(b, got.Messages, bareLoop(c.pattern))
					bare += time.Since(start)
					b.StartTimer()
				}
			}
			b.ReportMetric(float64(messages)/ours.Seconds(), "messages/s")
			if bare > 0 {
				b.ReportMetric(ours.Seconds()/bare.Seconds(), "x-bare")
			}
		})
	}
}

// bareLoop moves a pattern's messages with one heap event each, by time and then sender, and returns
// how many came from other nodes. It has no links, ports, tags or values, and only counts what has arrived.
func bareLoop(p pattern) (received int64) {
	type bareNode struct {
		clock   float64
		next    int
		arrived int
	}
	nodes := make([]bareNode, p.nodes)
	var events bareHeap
	run := func(id int) {
		for n := &nodes[id]; n.next < p.actions; n.next++ {
			switch sends, peer := p.action(id, n.next); {
			case peer == id:
			case sends:
				n.clock += 11
				events.push(bareEvent{n.clock + 1, int32(id), int32(peer)})
			case n.arrived == 0:
				return
			default:
				n.arrived--
				received++
			}
		}
	}
	for id := range nodes {
		run(id)
	}
	for len(events) > 0 {
		e := events.pop()
		n := &nodes[e.to]
		n.clock, n.arrived = max(n.clock, e.time), n.arrived+1
		run(int(e.to))
	}
	return received
}

type bareEvent struct {
	time     float64
	from, to int32
}

func (e bareEvent) before(f bareEvent) bool {
	return e.time < f.time || e.time == f.time && e.from < f.from
}

type bareHeap []bareEvent

func (h *bareHeap) push(e bareEvent) {
	*h = append(*h, e)
	for s, at := *h, len(*h)-1; at > 0 && s[at].before(s[(at-1)/2]); at = (at - 1) / 2 {
		s[at], s[(at-1)/2] = s[(at-1)/2], s[at]
	}
}

func (h *bareHeap) pop() bareEvent {
	top, s := (*h)[0], (*h)[:len(*h)-1]
	(*h)[0], *h = (*h)[len(s)], s
	for at, child := 0, 1; child < len(s); at, child = child, 2*child+1 {
		if child+1 < len(s) && s[child+1].before(s[child]) {
			child++
		}
		if !s[child].before(s[at]) {
			break
		}
		s[at], s[child] = s[child], s[at]
	}
	return top
}
