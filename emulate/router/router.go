// Package router moves packets through a network, cycle by cycle, with queues and combining.
//
// A link carries one packet per cycle, first come first served. So the cycle in which a packet
// will cross is known as soon as it reaches the link, and the router does not look at it again
// until then: a trip costs time in proportion to its hops, however long the queues. A trip that
// was made lately is not made again.
package router

import (
	"slices"

	"pram/emulate/topology"
)

// Packet travels from a node to the owner of a cell.
type Packet struct {
	From, To int32
	Cell     int64 // packets for one cell combine, and must have the same To
}

// Trip is what it took to deliver a set of packets.
type Trip struct {
	Cycles   int   // until the last packet has arrived
	Longest  int   // the links on the longest route
	Local    int   // packets that were at their destination from the start
	Hops     int64 // links crossed; packets that have combined cross as one
	Waits    int64 // cycles spent in queues, summed over packets
	Combined int64 // packets that were merged into others
	Effort   int64 // the router's own work, in units of very roughly a nanosecond; the same on any computer
}

// Move is one packet's passage over one link.
type Move struct {
	topology.Hop
	Packet int // its index among the packets of the trip
	Cycle  int // in which it crosses, from 1
	Waited int // the cycles that it spent in this link's queue
	Joins  int // the packet that carries it over this link and the rest of its way, or Alone
}

// Alone is the Joins of a move in which a packet crosses the link itself.
const Alone = -1

// Router routes one trip at a time. Routers on several goroutines may share a network.
type Router struct {
	net         *topology.Network
	neverQueues bool
	effort      effort
	clock       int32 // runs on from trip to trip, so that nothing needs clearing between them
	links       links
	repeats     repeats
	waiting     waitingRoom
	delayed     calendar
	moving      []topology.Packet // the packets that reach a link in this cycle, in order of service
	spare       []topology.Packet
	blocked     []int32 // those of moving that find their links busy
	mirror      *mirror
	memo        memo
	_           [64]byte // keeps the routers of different cores off each other's cache lines
}

// New makes a router. Its tables are allocated when a trip first needs them.
func New(net *topology.Network) *Router {
	outline := net.Outline()
	return &Router{net: net, neverQueues: outline.NeverQueues, effort: effortOn(net), links: links{ids: outline.LinkIDs}}
}

// Send delivers packets that set out together, each from a node of its own.
//
// Packets that reach a link in the same cycle queue in the order in which they joined their
// previous queues, and at their first link in the order given. A packet that finds one for the
// same cell in the queue, or about to cross, combines with it.
//
// If watch is not nil, it is shown every move, each packet's in order.
func (r *Router) Send(packets []Packet, watch func(Move)) (trip Trip) {
	r.SendInto(&trip, packets, watch)
	return trip
}

// SendInto is Send without the copy, which takes as long as a small trip.
func (r *Router) SendInto(trip *Trip, packets []Packet, watch func(Move)) {
	if watch != nil || r.neverQueues || len(packets) < worthRemembering {
		r.deliver(trip, packets, watch)
		return
	}
	entry, known := r.memo.find(packets, r.net.Nodes())
	if !known {
		r.deliver(&entry.trip, packets, nil)
	}
	*trip = entry.trip
}

func (r *Router) deliver(trip *Trip, packets []Packet, watch func(Move)) {
	if r.launch(trip, packets); watch == nil && (r.neverQueues || len(r.moving) < 2) {
		trip.Cycles = trip.Longest
		return
	}
	s := simulation{Router: r, packets: packets, trip: trip}
	if watch != nil {
		s.tracer = newTracer(packets, watch)
	}
	s.run()
}

// launch measures the routes, and lines up the packets that have to leave their nodes.
func (r *Router) launch(trip *Trip, packets []Packet) {
	moving, count := slices.Grow(r.moving[:0], len(packets))[:len(packets)], 0
	for i, p := range packets {
		moving[count] = topology.Packet{At: p.From, To: p.To, Tag: int32(i)}
		if p.From != p.To {
			count++
		}
	}
	r.moving = moving[:count]
	r.net.Measure(r.moving)
	var hops, longest int64
	for i := range r.moving {
		length := int64(r.moving[i].Left)
		hops, longest = hops+length, max(longest, length)
	}
	*trip = Trip{}
	trip.Hops, trip.Longest, trip.Local, trip.Effort = hops, int(longest), len(packets)-count, r.effort.toMeasure(r.moving, hops)
}
