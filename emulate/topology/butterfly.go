package topology

// butterfly has log p ranks of p vertices. Rank 0 holds the nodes and the others hold switches.
// One-way links lead from each rank to the next, and from the last back to the nodes: link 2v goes
// straight, and link 2v+1 flips one bit of the row, the highest first.
type butterfly struct {
	ranks int
	rows  int32
}

func newButterfly(nodes int) Topology {
	if nodes == 2 { // the straight links would lead from each node to itself
		return newComplete(nodes)
	}
	return butterfly{log2(nodes), int32(nodes)}
}

func (b butterfly) Outline() Outline {
	nodes := int(b.rows)
	return Outline{Nodes: nodes, Switches: (b.ranks - 1) * nodes, Diameter: b.ranks, LinkIDs: Link(2 * b.ranks * nodes)}
}

func (b butterfly) Facts() Facts {
	return Facts{
		Links:        int64(b.Outline().LinkIDs),
		Degree:       exactly(2),
		Diameter:     exactly(b.ranks),
		Connectivity: exactly(2),
		Bisection:    Figure{int64(b.rows / 2), AtMost},
		MeanDistance: float64(b.ranks),
	}
}

func (b butterfly) locate(vertex int) (rank, row int) {
	return vertex >> b.ranks, vertex & int(b.rows-1)
}

func (b butterfly) Label(vertex int) string {
	if rank, row := b.locate(vertex); rank > 0 {
		return switchLabel(rank, row)
	}
	return binaryLabel(vertex, b.ranks)
}

// straight is the next vertex in the same row, from one that is the given number of links from the end.
func (b butterfly) straight(vertex, left int32) int32 {
	if left == 1 {
		return vertex & (b.rows - 1)
	}
	return vertex + b.rows
}

func (b butterfly) Out(hops []Hop, vertex int) []Hop {
	rank, _ := b.locate(vertex)
	left := b.ranks - rank
	to := int(b.straight(int32(vertex), int32(left)))
	return append(hops, Hop{vertex, to, Link(2 * vertex)}, Hop{vertex, to ^ 1<<(left-1), Link(2*vertex + 1)})
}

func (b butterfly) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.Left = int32(b.ranks) * oneIf(p.At != p.To)
	}
}

func (b butterfly) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		bit := uint(p.Left-1) & 31
		flip := (p.At ^ p.To) >> bit & 1
		p.cross(Link(2*p.At+flip), b.straight(p.At, p.Left)^flip<<bit)
	}
}

func (b butterfly) mirror(vertex int) int {
	rank, row := b.locate(vertex)
	if rank > 0 {
		rank = b.ranks - rank
	}
	return rank<<b.ranks + reverseBits(row, b.ranks)
}
