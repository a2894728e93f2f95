package topology

// fatTree is a tree of switches in which each edge is a bundle of links, one for every node below
// it. A packet climbs by its sender's links and descends by its receiver's, so only packets for
// one node ever meet.
type fatTree struct{ *tree }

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

// link is a node's own in the bundle that starts so many levels above it.
func (f fatTree) link(node, level, down int32) Link { return Link(2*(level*f.nodes+node) + down) }

func (f fatTree) Out(hops []Hop, vertex int) []Hop {
	for _, edge := range f.tree.Out(nil, vertex) {
		lower, down := int32(edge.Link/2), int32(edge.Link%2)
		level := int32(f.height - depth(lower))
		for leaf := lower << level; leaf < (lower+1)<<level; leaf++ {
			hops = append(hops, Hop{vertex, edge.To, f.link(leaf-f.nodes, level, down)})
		}
	}
	return hops
}

// Advance leaves the sender's place in stride.
func (f fatTree) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		leaf, receiver, down := p.stride, p.To+f.nodes, oneIf(p.Left <= p.run)
		if down == 1 {
			leaf = receiver
		}
		level := min(2*p.run-p.Left, p.Left-1)
		p.cross(f.link(leaf-f.nodes, level, down), f.vertex(leaf>>(uint(level+1-down)&31)))
	}
}
