package topology

// bus hangs all nodes on one link, which carries one packet per cycle in all.
type bus struct{ oneHop }

func newBus(nodes int) Topology { return bus{oneHop{nodes}} }

func (b bus) Outline() Outline { return Outline{Nodes: b.nodes, Diameter: 1, LinkIDs: 1} }

func (bus) Facts() Facts {
	one := exactly(1)
	return Facts{Links: 1, Degree: one, Diameter: one, Connectivity: one, Bisection: one, MeanDistance: 1}
}

func (b bus) Out(hops []Hop, vertex int) []Hop {
	return b.toAllOthers(hops, vertex, func(_, _ int32) Link { return 0 })
}

func (bus) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.cross(0, p.To)
	}
}
