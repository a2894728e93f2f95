package emulate

import "pram/emulate/router"

// traffic adds up trips, or supersteps.
type traffic struct {
	trips, packets, local int64
	hops, combined, waits int64
	cycles, longest       int64
}

func (t *traffic) add(packets int, trip router.Trip) {
	t.trips++
	t.packets += int64(packets)
	t.local += int64(trip.Local)
	t.hops += trip.Hops
	t.combined += trip.Combined
	t.waits += trip.Waits
	t.cycles += int64(trip.Cycles)
	t.longest += int64(trip.Longest)
}

// delay is the cycles that queues have added.
func (t *traffic) delay() int64 { return t.cycles - t.longest }

// ledger holds the totals of a run.
type ledger struct {
	traffic
	h                  int64
	turns, fewestTurns int64
	mostUneven         unevenStep
	jam                jam
}

// unevenStep is a step in which one node has more than its share of the processors.
type unevenStep struct {
	number                 int64
	node                   int32
	active, turns, surplus int
}

func (l *ledger) enterTurns(s *step) {
	turns, fewest := s.schedule.turns, s.schedule.fewestTurns()
	l.turns += int64(turns)
	l.fewestTurns += int64(fewest)
	if turns-fewest > l.mostUneven.surplus {
		l.mostUneven = unevenStep{s.Number, s.schedule.busiest, s.Active, turns, turns - fewest}
	}
}

func (l *ledger) enterTrip(ref *reference, packets int, trip router.Trip) {
	l.add(packets, trip)
	ref.traffic.add(packets, trip)
}

// enterSuperstep counts every access as a packet of its reference, since h belongs to no one of them.
func (l *ledger) enterSuperstep(refs []*reference, h int64) {
	l.trips++
	l.h += h
	for _, ref := range refs {
		ref.traffic.packets += int64(ref.uses())
	}
}
