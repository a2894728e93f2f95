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
	trip    Trip
	start   int32 // the time before the first cycle
	end     int32 // the time of the last crossing booked so far
}

func (s *simulation) run() Trip {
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
	s.trip.Cycles, s.trip.Effort = int(s.end-s.start), s.trip.Hops
	return s.trip
}

// cycle books a crossing for each moving packet, and lines up those that reach a link in the next cycle.
func (s *simulation) cycle(now int32) {
	next := s.delayed.take(s.spare[:0], now-s.start)
	count := len(next)
	next = slices.Grow(next, len(s.moving))[:count+len(s.moving)]
	moving, queues, renumbered, traced := s.moving, s.links.queues, s.links.renumbered, s.tracer != nil
	for i := range moving {
		p := &moving[i]
		index := p.Link
		if renumbered != nil {
			index = renumbered[index]
		}
		q := &queues[index]
		if q.until >= now {
			s.join(q, p, now)
			continue
		}
		*q = queue{until: now, last: p.Tag}
		if traced {
			s.tracer.show(p, now-s.start, 0, Alone)
		}
		next[count] = *p
		if p.Left > 0 {
			count++
		}
	}
	s.moving, s.spare = next[:count], moving
}

// join handles a packet that finds its link busy: it combines, or else it waits its turn.
func (s *simulation) join(q *queue, p *topology.Packet, now int32) {
	cell, last := s.packets[p.Tag].Cell, waiter{p.Link, q.until, q.last}
	carrier, found := last, s.packets[q.last].Cell == cell
	if !found && q.until > now {
		carrier, found = s.waiting.find(p.Link, cell, now, s.packets)
	}
	if found {
		s.trip.Combined++
		s.trip.Hops -= int64(p.Left) + 1
		s.trace(p, carrier.crosses, now, carrier.packet)
		return
	}
	s.waiting.add(last, s.packets[last.packet].Cell, now)
	*q = queue{until: q.until + 1, last: p.Tag}
	s.trip.Waits += int64(q.until - now)
	s.end = max(s.end, q.until)
	s.trace(p, q.until, now, Alone)
	if p.Left > 0 {
		s.delayed.put(p, q.until-s.start)
	}
}

func (s *simulation) trace(p *topology.Packet, crosses, now, joins int32) {
	if s.tracer != nil {
		s.tracer.show(p, crosses-s.start, crosses-now, joins)
	}
}
