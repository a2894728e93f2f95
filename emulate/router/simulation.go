package router

import (
	"slices"

	"pram/emulate/topology"
)

// clockLimit leaves more room below the overflow of the clock than any trip needs.
const clockLimit = 1 << 30

// simulation is a trip under way. Times are readings of the router's clock.
type simulation struct {
	*Router
	packets []Packet
	tracer  *tracer
	trip    *Trip
	start   int32 // the time before the first cycle
	end     int32 // the time of the last crossing booked so far
}

func (s *simulation) run() {
	if s.clock > clockLimit {
		s.clock, s.links, s.waiting = 0, links{ids: s.links.ids}, waitingRoom{}
	}
	s.start, s.end = s.clock, s.clock
	s.links.reset()
	s.waiting.reset(len(s.packets))
	s.delayed.reset(len(s.packets))
	for now := s.start + 1; len(s.moving) > 0 || s.delayed.count > 0; now++ {
		s.end = max(s.end, now)
		s.net.Advance(s.moving)
		s.links.prepare(s.moving)
		s.cycle(now)
	}
	s.clock = s.end
	s.trip.Cycles = int(s.end - s.start)
	s.trip.Effort += s.trip.Hops*s.effort.simulated + int64(s.trip.Cycles)*s.effort.cycle
}

// cycle books a crossing for each moving packet, and lines up those that reach a link in the next cycle.
func (s *simulation) cycle(now int32) {
	next := s.delayed.take(s.spare[:0], now-s.start)
	next = slices.Grow(next, len(s.moving))
	s.blocked = slices.Grow(s.blocked[:0], len(s.moving))
	passed, blocked := s.links.admit(s.moving, now, next[len(next):cap(next)], s.blocked[:len(s.moving)])
	if s.tracer != nil {
		for i := range s.moving {
			if p := &s.moving[i]; *s.links.queue(s.moving, i) == (queue{now, p.Tag}) {
				s.trace(p, now, now, Alone)
			}
		}
	}
	if blocked > 0 && s.trip.Waits+s.trip.Combined == 0 { // the trip's first meeting
		s.repeats.note(s.packets)
	}
	for _, i := range s.blocked[:blocked] {
		s.join(s.links.queue(s.moving, int(i)), &s.moving[i], now)
	}
	s.trip.Effort += int64(blocked) * s.effort.blocked
	s.moving, s.spare = next[:len(next)+passed], s.moving
}

// join handles a packet that finds its link busy: it combines, or else it waits its turn.
func (s *simulation) join(q *queue, p *topology.Packet, now int32) {
	if s.repeats.mayHave(s.packets[p.Tag].Cell) && s.combine(q, p, now) {
		return
	}
	if cell := s.packets[q.last].Cell; s.repeats.mayHave(cell) {
		s.waiting.add(waiter{p.Link, q.until, q.last}, cell, now)
	}
	crosses := q.until + 1
	q.until, q.last = crosses, p.Tag
	s.trip.Waits += int64(crosses - now)
	s.end = max(s.end, crosses)
	s.trace(p, crosses, now, Alone)
	if p.Left > 0 {
		s.delayed.put(p, crosses-s.start)
	}
}

// combine merges a packet into one for the same cell, if the queue has one.
func (s *simulation) combine(q *queue, p *topology.Packet, now int32) bool {
	cell := s.packets[p.Tag].Cell
	carrier, found := waiter{p.Link, q.until, q.last}, s.packets[q.last].Cell == cell
	if !found && q.until > now {
		carrier, found = s.waiting.find(p.Link, cell, now, s.packets)
	}
	if found {
		s.trip.Combined++
		s.trip.Hops -= int64(p.Left) + 1
		s.trace(p, carrier.crosses, now, carrier.packet)
	}
	return found
}

func (s *simulation) trace(p *topology.Packet, crosses, now, joins int32) {
	if s.tracer != nil {
		s.tracer.show(p, crosses-s.start, crosses-now, joins)
	}
}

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
