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

// Trip is what Config.Watch is told. It is borrowed until the trip's last move.
type Trip struct {
	Step     int64
	Turn     int       // from 1; 0 under BSP, where all turns share a superstep
	At       diag.Span // the reference; under BSP, the first of them
	Kind     TripKind
	Packets  []router.Packet // for a Reply, the requests that it answers
	CellName func(packet int) string
	H        int64 // of a BSP superstep
}
