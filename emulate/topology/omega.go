package topology

// omega has log p stages of p/2 switches, with a perfect shuffle before each. Links are one-way,
// and the last stage leads back to the nodes. Each switch obeys one bit of the destination,
// highest first. Link 2v+b is output b of vertex v; a node has only output 0.
type omega struct {
	stages int
	half   int32 // the switches in a stage
}

func newOmega(nodes int) Topology { return omega{log2(nodes), int32(nodes / 2)} }

func (o omega) Outline() Outline {
	nodes, switches := int(2*o.half), o.stages*int(o.half)
	return Outline{Nodes: nodes, Switches: switches, Diameter: o.stages + 1, LinkIDs: Link(2 * (nodes + switches))}
}

func (o omega) Facts() Facts {
	return Facts{
		Links:        int64(o.stages+1) << o.stages,
		Degree:       exactly(2),
		Diameter:     exactly(o.stages + 1),
		Connectivity: exactly(1),
		Bisection:    Figure{int64(o.half), AtMost},
		MeanDistance: float64(o.stages + 1),
	}
}

// locate finds a switch's stage, from 0, and its index there. Nodes have a negative stage.
func (o omega) locate(vertex int) (stage, index int) {
	return vertex/int(o.half) - 2, vertex % int(o.half)
}

// enter is where a wire leads after the given number of stages. The shuffle rotates the wire's
// number left and the switch ignores the lowest bit, so the highest bit is simply dropped.
func (o omega) enter(stage, wire int32) int32 {
	if int(stage) == o.stages {
		return wire
	}
	return (stage+2)*o.half + wire&(o.half-1)
}

func (o omega) Label(vertex int) string {
	if stage, index := o.locate(vertex); stage >= 0 {
		return switchLabel(stage, index)
	}
	return binaryLabel(vertex, o.stages)
}

func (o omega) Out(hops []Hop, vertex int) []Hop {
	stage, index := o.locate(vertex)
	if stage < 0 {
		return append(hops, Hop{vertex, int(o.enter(0, int32(vertex))), Link(2 * vertex)})
	}
	for bit := range 2 {
		hops = append(hops, Hop{vertex, int(o.enter(int32(stage+1), int32(2*index+bit))), Link(2*vertex + bit)})
	}
	return hops
}

func (o omega) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		p.Left = int32(o.stages+1) * oneIf(p.At != p.To)
	}
}

func (o omega) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		passed := int32(o.stages+1) - p.Left
		wire, bit := p.At, p.To>>uint(p.Left-1)&1
		if passed > 0 {
			wire = 2*(p.At&(o.half-1)) + bit
		}
		p.cross(Link(2*p.At+bit), o.enter(passed, wire))
	}
}

func (o omega) mirror(vertex int) int {
	if vertex < int(2*o.half) {
		return reverseBits(vertex, o.stages)
	}
	stage, index := o.locate(vertex)
	return int(o.enter(int32(o.stages-1-stage), int32(reverseBits(index, o.stages-1))))
}
