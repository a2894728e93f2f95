package topology

import "strconv"

// oneHop is what the networks in which all nodes are neighbours have in common.
type oneHop struct{ nodes int }

func (oneHop) Label(vertex int) string { return strconv.Itoa(vertex) }

func (oneHop) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.Left = oneIf(p.At != p.To)
	}
}

func (o oneHop) toAllOthers(hops []Hop, from int, link func(from, to int32) Link) []Hop {
	for to := range o.nodes {
		if to != from {
			hops = append(hops, Hop{from, to, link(int32(from), int32(to))})
		}
	}
	return hops
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

// complete links every pair of nodes.
type complete struct{ oneHop }

func newComplete(nodes int) Topology { return complete{oneHop{nodes}} }

func (c complete) Outline() Outline {
	return Outline{Nodes: c.nodes, Diameter: min(1, c.nodes-1), LinkIDs: Link(c.nodes) * Link(c.nodes), NeverQueues: true}
}

func (c complete) Facts() Facts {
	diameter := c.Outline().Diameter
	return Facts{
		Links:        int64(c.nodes) * int64(c.nodes-1) / 2,
		Degree:       exactly(c.nodes - 1),
		Diameter:     exactly(diameter),
		Connectivity: exactly(c.nodes - 1),
		Bisection:    Figure{Value: pairsAcross(c.nodes)},
		MeanDistance: float64(diameter),
	}
}

func (c complete) link(from, to int32) Link { return Link(from)*Link(c.nodes) + Link(to) }

func (c complete) Out(hops []Hop, vertex int) []Hop { return c.toAllOthers(hops, vertex, c.link) }

func (c complete) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.cross(c.link(p.At, p.To), p.To)
	}
}
