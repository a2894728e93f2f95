package emulate

import (
	"slices"

	"pram/emulate/router"
)

// traffic adds up trips, or supersteps.
type traffic struct {
	trips, packets, local int64
	hops, combined, waits int64
	cycles, longest, h    int64
}

func (t *traffic) add(packets int, trip *router.Trip) {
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
	accounts           []account // of a profile
	delays             []int64   // by reference
	turns, fewestTurns int64
	mostUneven         unevenStep
	jam                jam
}

func (l *ledger) clone() ledger {
	c := *l
	c.accounts, c.delays, c.jam.packets = slices.Clone(l.accounts), slices.Clone(l.delays), slices.Clone(l.jam.packets)
	return c
}

// account is a line's or a proc's part of the totals.
type account struct {
	traffic
	turns int64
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
	for _, k := range s.accounts {
		if missing := k + 1 - len(l.accounts); missing > 0 {
			l.accounts = append(l.accounts, make([]account, missing)...)
		}
		l.accounts[k].turns += int64(turns)
	}
	if turns-fewest > l.mostUneven.surplus {
		l.mostUneven = unevenStep{s.Number, s.schedule.busiest, s.Active, turns, turns - fewest}
	}
}

func (l *ledger) enterTrip(ref *reference, packets int, trip *router.Trip) {
	l.add(packets, trip)
	for len(l.delays) <= ref.id {
		l.delays = append(l.delays, 0)
	}
	l.delays[ref.id] += int64(trip.Cycles - trip.Longest)
	for _, k := range ref.accounts {
		l.accounts[k].add(packets, trip)
	}
}

// enterSuperstep counts every access as a packet of its reference, since h belongs to no one of them.
func (l *ledger) enterSuperstep(refs []*reference, h int64) {
	l.trips++
	l.h += h
	var all accountSet
	for _, ref := range refs {
		all.add(ref.accounts)
		for _, k := range ref.accounts {
			l.accounts[k].packets += int64(ref.uses())
		}
	}
	for _, k := range all {
		l.accounts[k].trips++
		l.accounts[k].h += h
	}
}

// accountSet is a set of accounts.
type accountSet []int

func (set *accountSet) add(accounts []int) {
	for _, k := range accounts {
		if !slices.Contains(*set, k) {
			*set = append(*set, k)
		}
	}
}
