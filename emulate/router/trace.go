package router

import (
	"cmp"
	"slices"

	"pram/emulate/topology"
)

// tracer turns the steps of a simulation into moves.
type tracer struct {
	watch func(Move)
	at    []int32 // where each packet was before its present move
}

func newTracer(packets []Packet, watch func(Move)) *tracer {
	t := &tracer{watch, make([]int32, len(packets))}
	for i, p := range packets {
		t.at[i] = p.From
	}
	return t
}

func (t *tracer) show(p *topology.Packet, cycle, waited, joins int32) {
	hop := topology.Hop{From: int(t.at[p.Tag]), To: int(p.At), Link: p.Link}
	t.at[p.Tag] = p.At
	t.watch(Move{Hop: hop, Packet: int(p.Tag), Cycle: int(cycle), Waited: int(waited), Joins: int(joins)})
}

// Load is the traffic from one vertex to a neighbour.
type Load struct {
	From, To int
	Packets  int64
	Waited   int64 // cycles, summed over those packets
}

// Loads adds up moves, over any number of trips. The zero value is ready for use.
type Loads struct {
	index map[uint64]int32
	loads []Load
}

// Add counts a move. It can serve as the watch of a trip.
func (l *Loads) Add(move Move) {
	if move.Joins != Alone {
		return
	}
	key := uint64(move.From)<<32 | uint64(move.To)
	at, known := l.index[key]
	if !known {
		if l.index == nil {
			l.index = map[uint64]int32{}
		}
		at = int32(len(l.loads))
		l.index[key], l.loads = at, append(l.loads, Load{From: move.From, To: move.To})
	}
	l.loads[at].Packets++
	l.loads[at].Waited += int64(move.Waited)
}

// All lists the loads by their ends.
func (l *Loads) All() []Load {
	return slices.SortedFunc(slices.Values(l.loads), func(a, b Load) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
}
