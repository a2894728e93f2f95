package emulate

import (
	"encoding/json"
	"slices"

	"pram/lang/diag"
)

// Report says how long the steps heard so far take.
type Report struct {
	Name   string   `json:"name"`
	Layout Layout   `json:"layout"`
	Nodes  int      `json:"nodes"`
	Turns  int64    `json:"turns"`
	Steps  float64  `json:"steps"`         // turns + cycles on a network, or turns + g·h + l·supersteps
	Why    []string `json:"why,omitempty"` // sentences on why Steps is far from Textbook, or Turns from Brent's time

	BSP       bool `json:"-"` // which of the next two applies
	Routing   `json:"-"`
	Superstep `json:"-"`
}

// Routing is the part of a report that belongs to a network.
type Routing struct {
	Diameter int   `json:"diameter"`
	Failed   int   `json:"failed,omitempty"` // links
	Trips    int64 `json:"trips"`
	Textbook int64 `json:"textbook"` // turns + trips × diameter
	Unloaded int64 `json:"unloaded"` // turns + each trip's longest route
	Hops     int64 `json:"hops"`
	Packets  int64 `json:"packets"` // requests, replies and writes, even if they stay on their node
	Combined int64 `json:"combined"`
	Waits    int64 `json:"waits"` // cycles spent in queues, summed over packets
}

// Superstep is the part of a report that belongs to BSP.
type Superstep struct {
	Supersteps int64   `json:"supersteps"`
	H          int64   `json:"h"` // summed over supersteps
	G          float64 `json:"g"`
	L          float64 `json:"l"`
}

// MarshalJSON writes one flat object, with only the part that applies.
func (r Report) MarshalJSON() ([]byte, error) {
	type common Report
	flat := struct {
		common
		*Routing
		*Superstep
	}{common: common(r)}
	if r.BSP {
		flat.Superstep = &r.Superstep
	} else {
		flat.Routing = &r.Routing
	}
	return json.Marshal(flat)
}

// Report may be asked for at any time between steps.
func (l *Lowering) Report() Report {
	books := &l.ledger
	r := Report{Name: l.net.Name, Layout: l.config.Layout, Nodes: l.net.Nodes(), Turns: books.turns}
	if _, r.BSP = l.carrier.(*supersteps); r.BSP {
		r.Name, r.Superstep = BSP, Superstep{books.trips, books.h, l.config.G, l.config.L}
		// The conversions forbid fused multiply-adds, which round differently from one computer to the next.
		r.Steps = float64(r.Turns) + float64(r.G*float64(r.H)) + float64(r.L*float64(r.Supersteps))
	} else {
		diameter := l.net.Outline().Diameter
		r.Steps = float64(r.Turns + books.cycles)
		r.Routing = Routing{
			Diameter: diameter, Failed: l.net.FailedLinks(), Trips: books.trips,
			Textbook: r.Turns + books.trips*int64(diameter), Unloaded: r.Turns + books.longest,
			Hops: books.hops, Packets: books.packets, Combined: books.combined, Waits: books.waits,
		}
	}
	r.Why = l.explain(r)
	return r
}

// LineTraffic is what one source line has sent. Under BSP, only Packets is counted.
type LineTraffic struct {
	File                         *diag.File
	Line                         int
	Trips, Packets, Hops, Cycles int64
}

// Lines lists the lines that have used cells, in the order of the text.
func (l *Lowering) Lines() []LineTraffic {
	var lines []LineTraffic
	for _, ref := range l.references() {
		file, number := ref.at.File, ref.at.Line()
		if last := len(lines) - 1; last < 0 || lines[last].File != file || lines[last].Line != number {
			lines = append(lines, LineTraffic{File: file, Line: number})
		}
		line := &lines[len(lines)-1]
		line.Trips += ref.traffic.trips
		line.Packets += ref.traffic.packets
		line.Hops += ref.traffic.hops
		line.Cycles += ref.traffic.cycles
	}
	return lines
}

// references lists all that have been used, in the order of the text.
func (l *Lowering) references() []*reference {
	refs := slices.DeleteFunc(slices.Clone(l.step.known), func(ref *reference) bool { return ref == nil })
	slices.SortStableFunc(refs, func(a, b *reference) int { return a.at.Compare(b.at) })
	return refs
}
