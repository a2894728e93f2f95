package router

import "pram/emulate/topology"

// mirror routes on the network that has every link turned round.
type mirror struct {
	router   *Router
	rename   func(vertex int) int
	nodes    []int32 // rename, tabulated for the nodes
	requests []Packet
}

// Reply delivers the answers to requests, from the owners to the nodes that asked.
//
// The answers play a trip of the requests backwards, and split wherever those combined. Over
// two-way links, it is the trip that Send makes, so a caller who has made that one and watches no
// moves need not call Reply. Over one-way links, it is the trip that the requests would make if
// every link were turned round.
//
// If watch is not nil, it is shown every move, in no particular order. A move's Link is the one
// that the request took, and a move that Joins is the last before that answer splits off.
func (r *Router) Reply(requests []Packet, watch func(Move)) Trip {
	m := r.mirrored()
	m.requests = m.requests[:0]
	for _, p := range requests {
		m.requests = append(m.requests, Packet{m.nodes[p.From], m.nodes[p.To], p.Cell})
	}
	trip := m.router.Send(m.requests, nil)
	if watch == nil {
		return trip
	}
	return m.router.Send(m.requests, func(move Move) {
		move.Hop = topology.Hop{From: m.rename(move.To), To: m.rename(move.From), Link: move.Link}
		move.Cycle = trip.Cycles + 1 - move.Cycle
		watch(move)
	})
}

func (r *Router) mirrored() *mirror {
	if r.mirror == nil {
		net, rename := r.net.Mirror()
		r.mirror = &mirror{router: r, rename: rename, nodes: make([]int32, net.Nodes())}
		if net != r.net {
			r.mirror.router = New(net)
		}
		for node := range r.mirror.nodes {
			r.mirror.nodes[node] = int32(rename(node))
		}
	}
	return r.mirror
}
