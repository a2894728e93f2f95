package emulate

import (
	"math"
	"math/bits"

	"pram/emulate/router"
	"pram/emulate/topology"
)

// jam describes a trip that queues made longer than the diameter.
type jam struct {
	step     int64
	cycles   int
	link     topology.Hop // the busiest
	load     int          // the packets that crossed it
	hotNode  int32        // the node with the most cells asked for
	hotCells int
	pattern  string // the name of a permutation that the packets follow, if any
}

// outdoneBy asks for a clearly longer trip, since examining one is slow.
func (j *jam) outdoneBy(trip router.Trip, diameter int) bool {
	return trip.Cycles > max(diameter, j.cycles+j.cycles/4)
}

// examine routes a trip once more, to see where its packets meet.
func examine(r *router.Router, net *topology.Network, packets []router.Packet) jam {
	j := jam{pattern: patternOf(packets, net.Nodes())}
	// Only a link with a queue can be at fault, and those are few enough for a map.
	queued := map[topology.Link]int{}
	r.Send(packets, func(move router.Move) {
		if move.Waited > 0 {
			queued[move.Link] = 0
		}
	})
	j.cycles = r.Send(packets, func(move router.Move) {
		if load, ok := queued[move.Link]; ok && move.Joins == router.Alone {
			if queued[move.Link] = load + 1; load == j.load {
				j.link, j.load = move.Hop, load+1
			}
		}
	}).Cycles
	seen, cells := map[int64]bool{}, map[int32]int{}
	for _, p := range packets {
		if p.From != p.To && !seen[p.Cell] {
			seen[p.Cell] = true
			if cells[p.To]++; cells[p.To] > j.hotCells {
				j.hotNode, j.hotCells = p.To, cells[p.To]
			}
		}
	}
	return j
}

// patternOf names the two permutations that are famous for defeating fixed routes. It looks at
// the nodes alone, and allows for the constant that later turns add.
func patternOf(packets []router.Packet, nodes int) string {
	const telling = 8 // fewer packets could fit by chance
	width, side := bits.Len(uint(nodes-1)), int32(math.Sqrt(float64(nodes)))
	reversal, transpose := len(packets) >= telling && nodes == 1<<width, len(packets) >= telling && int(side*side) == nodes
	reversed := func(p router.Packet) int32 { return int32(bits.Reverse32(uint32(p.From))>>(32-width)) ^ p.To }
	for _, p := range packets {
		reversal = reversal && reversed(p) == reversed(packets[0])
		transpose = transpose && p.To == p.From%side*side+p.From/side
	}
	switch {
	case reversal:
		return "a bit reversal"
	case transpose:
		return "a transpose"
	default:
		return ""
	}
}
