package topology

// crossbar has a row for each sender, a column for each receiver and a crosspoint wherever the
// two meet. Packets compete only for a column, so a column is a Link.
type crossbar struct{ oneHop }

func newCrossbar(nodes int) Topology { return crossbar{oneHop{nodes}} }

func (c crossbar) Outline() Outline {
	return Outline{Nodes: c.nodes, Diameter: 1, LinkIDs: Link(c.nodes)}
}

// Facts counts the crosspoints as links, since they are what a crossbar costs.
func (c crossbar) Facts() Facts {
	return Facts{
		Links:        int64(c.nodes) * int64(c.nodes),
		Degree:       exactly(1),
		Diameter:     exactly(1),
		Connectivity: exactly(1),
		Bisection:    exactly(c.nodes / 2),
		MeanDistance: 1,
	}
}

func (c crossbar) Out(hops []Hop, vertex int) []Hop {
	return c.toAllOthers(hops, vertex, func(_, to int32) Link { return Link(to) })
}

func (crossbar) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.cross(Link(p.To), p.To)
	}
}
