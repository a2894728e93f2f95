package router

import "pram/emulate/topology"

// Footprint is roughly the bytes that a router needs when every node of the network sends.
func Footprint(net *topology.Network) int64 {
	const perRemembered = 16
	return tripBytes(net) + perRemembered*int64(max(memoPackets, 2*net.Nodes()))
}

// tripBytes is the part of that which one trip goes through.
func tripBytes(net *topology.Network) int64 {
	const perLink, perNode = 8, 256
	outline := net.Outline()
	if outline.NeverQueues {
		outline.LinkIDs = 0
	}
	return perLink*int64(min(outline.LinkIDs, denseLinks)) + perNode*int64(outline.Nodes)
}

// effort is what the router itself spends, in units of very roughly a nanosecond.
type effort struct {
	measured  int64 // on each hop of a route, to learn its length
	simulated int64 // on each hop of a trip that may have queues
	cycle     int64 // on each cycle of such a trip, which is most of what a few packets take
	detour    int64 // on each packet that goes round a failed link
	blocked   int64 // on each packet that finds its link busy
}

// toMeasure is the effort of finding routes of so many hops in all.
func (e effort) toMeasure(packets []topology.Packet, hops int64) int64 {
	total := hops * e.measured
	for i := 0; e.detour > 0 && i < len(packets); i++ {
		if packets[i].OnDetour() {
			total += e.detour
		}
	}
	return total
}

func effortOn(net *topology.Network) effort {
	const cached = 8 << 20
	e := effort{simulated: 4, cycle: 20, blocked: 30, detour: 5 * net.Outline().DetourCost}
	if tripBytes(net) > cached {
		e.simulated = 16
	}
	if net.Outline().LinkIDs > denseLinks {
		e.simulated = 150
	}
	if len(net.Failed) > 0 { // routes are walked one packet at a time, to look for the damage
		e.measured, e.cycle = 5*e.simulated, 3*e.cycle
	}
	return e
}
