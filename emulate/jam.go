package emulate

import (
	"math"
	"math/bits"

	"pram/emulate/router"
	"pram/emulate/topology"
)

// jam is the trip that best shows why queues matter: the slowest one of the reference that has
// lost the most cycles. Only trips that take longer than the diameter qualify.
type jam struct {
	ref     *reference // nil if there has been none
	step    int64
	cycles  int
	packets []router.Packet
}

// outdoneBy asks another reference for a clear lead, so that equals do not keep taking turns.
func (j *jam) outdoneBy(ref *reference, trip router.Trip) bool {
	if j.ref == nil || j.ref == ref {
		return trip.Cycles > j.cycles
	}
	return ref.traffic.delay() > j.ref.traffic.delay()+j.ref.traffic.delay()/8
}

// busiestLink routes the trip again, and counts the packets on each link that has a queue.
func (j *jam) busiestLink(r *router.Router) (busiest topology.Hop, most int) {
	loads := map[topology.Link]int{}
	r.Send(j.packets, func(move router.Move) {
		if move.Waited > 0 {
			loads[move.Link] = 0
		}
	})
	r.Send(j.packets, func(move router.Move) {
		if load, queued := loads[move.Link]; queued && move.Joins == router.Alone {
			if loads[move.Link] = load + 1; load == most {
				busiest, most = move.Hop, load+1
			}
		}
	})
	return busiest, most
}

// hottestNode is the node that others ask for the most different cells.
func (j *jam) hottestNode() (hottest int32, most int) {
	seen, cells := map[int64]bool{}, map[int32]int{}
	for _, p := range j.packets {
		if p.From != p.To && !seen[p.Cell] {
			seen[p.Cell] = true
			if cells[p.To]++; cells[p.To] > most {
				hottest, most = p.To, cells[p.To]
			}
		}
	}
	return hottest, most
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
