package topology

import "strconv"

// star links node 0, the hub, to every other node. Link 2v leads from node v to the hub, and
// link 2v+1 back.
type star struct{ nodes int }

func newStar(nodes int) Topology { return star{nodes} }

func (s star) Outline() Outline {
	return Outline{Nodes: s.nodes, Diameter: min(2, s.nodes-1), LinkIDs: Link(2 * s.nodes)}
}

func (s star) Facts() Facts {
	return Facts{
		Links:        int64(s.nodes - 1),
		Degree:       exactly(s.nodes - 1),
		Diameter:     exactly(s.Outline().Diameter),
		Connectivity: exactly(1),
		Bisection:    exactly(s.nodes / 2),
		MeanDistance: 2 - 2/float64(s.nodes),
	}
}

func (star) Label(vertex int) string { return strconv.Itoa(vertex) }

func (s star) Out(hops []Hop, vertex int) []Hop {
	if vertex != 0 {
		return append(hops, Hop{vertex, 0, Link(2 * vertex)})
	}
	for to := 1; to < s.nodes; to++ {
		hops = append(hops, Hop{0, to, Link(2*to + 1)})
	}
	return hops
}

func (star) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.Left = oneIf(p.At != p.To) * (oneIf(p.At != 0) + oneIf(p.To != 0))
	}
}

func (star) Advance(packets []Packet) {
	for i := range packets {
		if p := &packets[i]; p.At == 0 {
			p.cross(Link(2*p.To+1), p.To)
		} else {
			p.cross(Link(2*p.At), 0)
		}
	}
}
