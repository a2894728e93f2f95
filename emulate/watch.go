package emulate

import (
	"pram/emulate/router"
	"pram/lang/diag"
)

// TripKind says what a trip carries.
type TripKind uint8

// A read is a Request and a Reply.
const (
	Request TripKind = iota
	Reply
	Write
)

func (k TripKind) String() string { return [...]string{"request", "reply", "write"}[k] }

// Trip is what Config.Watch is told, once the trip has been made. It is borrowed until Watch returns.
type Trip struct {
	router.Trip
	Step        int64
	Turn, Turns int       // from 1, and how many the step has
	At          diag.Span // the reference
	Kind        TripKind
	Sent        int // packets

	trips *trips
	round int
}

func (t *trips) announce(round int, out *outcome) {
	turn, k := t.round(round)
	trip := &Trip{out.request, t.step.Number, turn + 1, t.step.schedule.turns, t.group[k].at, Write, out.packets, t, round}
	if !t.group[k].write {
		trip.Kind = Request
		t.config.Watch(trip)
		trip.Kind, trip.Trip = Reply, *t.replyOf(out)
	}
	t.config.Watch(trip)
}

// Replay makes the trip again, and shows every move. It returns the packets: for a Reply, the requests
// that it answers.
func (t *Trip) Replay(watch func(router.Move)) []router.Packet {
	c := t.trips.workers[0]
	packets := t.trips.gather(c, t.round)
	if t.Kind == Reply {
		c.router.Reply(packets, watch)
	} else {
		c.router.Send(packets, watch)
	}
	return packets
}

// CellName names the cell of one of those packets.
func (t *Trip) CellName(p router.Packet) string { return t.trips.step.cells.name(cell(p.Cell)) }
