package topology

// fatTree is a tree of switches in which each edge is a bundle of links, one for every node below
// it. A packet climbs by its sender's links and descends by its receiver's, so only packets for
// one node ever meet.
type fatTree struct{ tree }

func newFatTree(nodes int) Topology { return fatTree{treeOf(nodes)} }

func (f fatTree) Outline() Outline {
	outline := f.tree.Outline()
	outline.LinkIDs = Link(2*f.height) << f.height
	return outline
}

func (f fatTree) Facts() Facts {
	facts := f.tree.Facts()
	facts.Links = int64(f.height) << f.height
	facts.Degree = exactly(int(f.nodes))
	facts.Bisection = exactly(int(f.nodes / 2))
	return facts
}

// up is a node's link upwards in the bundle above a place. The next Link leads down.
func (f fatTree) up(place, node int32) Link { return 2 * Link(int32(depth(place)-1)*f.nodes+node) }

func (f fatTree) Out(hops []Hop, vertex int) []Hop {
	for _, edge := range f.tree.Out(nil, vertex) {
		lower := int32(edge.Link / 2)
		width := f.nodes >> depth(lower)
		for lane := range width {
			hops = append(hops, Hop{vertex, edge.To, f.up(lower, lower*width-f.nodes+lane) + edge.Link%2})
		}
	}
	return hops
}

// Measure also notes the sender, in stride.
func (f fatTree) Measure(packets []Packet) {
	f.tree.Measure(packets)
	for i := range packets {
		packets[i].stride = packets[i].At
	}
}

func (f fatTree) Advance(packets []Packet) {
	f.tree.Advance(packets)
	for i := range packets {
		p := &packets[i]
		down := int32(p.Link & 1)
		p.Link = f.up(int32(p.Link>>1), p.stride+down*(p.To-p.stride)) + Link(down)
	}
}
