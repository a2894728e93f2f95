package topology

import "math/bits"

// hypercube links the nodes whose numbers differ in one bit. A route corrects the lowest bit first.
type hypercube struct{ dimensions int }

func newHypercube(nodes int) Topology { return hypercube{log2(nodes)} }

func (h hypercube) Outline() Outline {
	return Outline{Nodes: 1 << h.dimensions, Diameter: h.dimensions, LinkIDs: Link(h.dimensions) << h.dimensions}
}

func (h hypercube) Facts() Facts {
	nodes := 1 << h.dimensions
	return Facts{
		Links:        int64(nodes / 2 * h.dimensions),
		Degree:       exactly(h.dimensions),
		Diameter:     exactly(h.dimensions),
		Connectivity: exactly(h.dimensions),
		Bisection:    exactly(nodes / 2),
		MeanDistance: float64(nodes/2*h.dimensions) / float64(nodes-1),
	}
}

func (h hypercube) Label(vertex int) string { return binaryLabel(vertex, h.dimensions) }

func (h hypercube) link(from, bit int) Link { return Link(from*h.dimensions + bit) }

func (h hypercube) Out(hops []Hop, vertex int) []Hop {
	for bit := range h.dimensions {
		hops = append(hops, Hop{vertex, vertex ^ 1<<bit, h.link(vertex, bit)})
	}
	return hops
}

func (hypercube) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.Left = int32(bits.OnesCount32(uint32(p.At ^ p.To)))
	}
}

func (h hypercube) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		wrong := p.At ^ p.To
		p.cross(h.link(int(p.At), bits.TrailingZeros32(uint32(wrong))), p.At^wrong&-wrong)
	}
}
