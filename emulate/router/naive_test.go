package router

import (
	"slices"

	"pram/emulate/topology"
)

// message is a packet of the naive router, which keeps real queues, visits every one of them in
// every cycle, and carries real values.
type message struct {
	cell   int64
	value  write
	route  []topology.Hop
	ticket int   // when it joined its present queue
	riders []int // the packets that it stands for
}

// write is a value, and the first processor that has a part in it.
type write struct{ writer, value int }

// policy combines two writes to one cell.
type policy func(a, b write) write

type naiveOutcome struct {
	trip   Trip
	memory map[int64]write
	served []int // the packets that arrived
}

func naiveTrip(net *topology.Network, packets []Packet, values []int, combine policy) naiveOutcome {
	out := naiveOutcome{memory: map[int64]write{}}
	var arrivals []*message
	for i, p := range packets {
		route := net.Route(nil, int(p.From), int(p.To))
		out.trip.Longest = max(out.trip.Longest, len(route))
		if len(route) == 0 {
			out.trip.Local++
		}
		arrivals = append(arrivals, &message{cell: p.Cell, value: write{i, values[i]}, route: route, riders: []int{i}})
	}
	queues, tickets := map[topology.Link][]*message{}, 0
	for {
		for _, m := range arrivals {
			if len(m.route) == 0 {
				out.store(m, combine)
				continue
			}
			queue := queues[m.route[0].Link]
			if at := slices.IndexFunc(queue, func(other *message) bool { return other.cell == m.cell }); at >= 0 {
				queue[at].value, queue[at].riders = combine(queue[at].value, m.value), append(queue[at].riders, m.riders...)
				out.trip.Combined++
				continue
			}
			m.ticket, tickets = tickets, tickets+1
			queues[m.route[0].Link] = append(queue, m)
		}
		if len(queues) == 0 {
			return out
		}
		out.trip.Cycles++
		arrivals = nil
		for link, queue := range queues {
			queue[0].route = queue[0].route[1:]
			arrivals = append(arrivals, queue[0])
			out.trip.Hops++
			out.trip.Waits += int64(len(queue) - 1)
			if queues[link] = queue[1:]; len(queue) == 1 {
				delete(queues, link)
			}
		}
		slices.SortFunc(arrivals, func(a, b *message) int { return a.ticket - b.ticket })
	}
}

func (out *naiveOutcome) store(m *message, combine policy) {
	if earlier, written := out.memory[m.cell]; written {
		m.value = combine(earlier, m.value)
	}
	out.memory[m.cell], out.served = m.value, append(out.served, m.riders...)
}
