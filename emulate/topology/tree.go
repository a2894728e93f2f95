package topology

import (
	"math/bits"
	"strconv"
)

// tree is a complete binary tree, in both of the forms that textbooks use. With 2^k nodes they
// are the leaves, under a tree of switches; with 2^k − 1 nodes every vertex is one.
//
// Routing works on places: the root's is 1, and the children of place x are 2x and 2x+1.
// Link 2x leads from place x to its parent, and link 2x+1 back.
type tree struct {
	nodes  int32
	first  int32 // the place of node 0; the places before it are switches
	places int32
	height int
}

func newTree(nodes int) Topology { return treeOf(nodes) }

func treeOf(nodes int) *tree {
	t := &tree{nodes: int32(nodes), first: 1, places: 2<<log2(nodes) - 1, height: log2(nodes)}
	if nodes == 1<<t.height {
		t.first = t.nodes
	}
	return t
}

func (t *tree) place(vertex int32) int32 {
	if vertex >= t.nodes {
		vertex -= t.places
	}
	return vertex + t.first
}

func (t *tree) vertex(place int32) int32 {
	if place < t.first {
		place += t.places
	}
	return place - t.first
}

func depth(place int32) int { return bits.Len32(uint32(place)) - 1 }

func (t *tree) Outline() Outline {
	return Outline{Nodes: int(t.nodes), Switches: int(t.first - 1), Diameter: 2 * t.height, LinkIDs: 4 << t.height}
}

func (t *tree) Facts() Facts {
	// A link is on the routes between the nodes below it and all the others.
	sum := 0.0
	for level := 1; level <= t.height; level++ {
		below := float64(t.nodes >> level)
		sum += 2 * below * (float64(t.nodes) - below) * float64(int(1)<<level)
	}
	return Facts{
		Links:        int64(t.places - 1),
		Degree:       exactly(min(3, t.height+1)),
		Diameter:     exactly(2 * t.height),
		Connectivity: exactly(1),
		Bisection:    exactly(1),
		MeanDistance: meanOverPairs(sum, int(t.nodes)),
	}
}

func (t *tree) Label(vertex int) string {
	if vertex < int(t.nodes) {
		return strconv.Itoa(vertex)
	}
	place := t.place(int32(vertex))
	return switchLabel(depth(place), int(place)-1<<depth(place))
}

func (t *tree) Out(hops []Hop, vertex int) []Hop {
	place := t.place(int32(vertex))
	if place > 1 {
		hops = append(hops, Hop{vertex, int(t.vertex(place / 2)), Link(2 * place)})
	}
	for child := 2 * place; child <= min(2*place+1, t.places); child++ {
		hops = append(hops, Hop{vertex, int(t.vertex(child)), Link(2*child + 1)})
	}
	return hops
}

// Measure notes in run how many of a route's links lead downwards, and in stride the sender's place.
func (t *tree) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		from, to := p.At+t.first, p.To+t.first
		level := min(depth(from), depth(to))
		level -= bits.Len32(uint32(from>>(depth(from)-level) ^ to>>(depth(to)-level)))
		p.Left, p.run, p.stride = int32(depth(from)+depth(to)-2*level), int32(depth(to)-level), from
	}
}

// Advance keeps the packet's place in stride.
func (t *tree) Advance(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		here, next, child := p.stride, p.stride>>1, (p.To+t.first)>>(uint(p.Left-1)&31)
		if p.Left <= p.run {
			next = child
		}
		p.stride = next
		p.cross(Link(max(2*here, 2*next+1)), t.vertex(next))
	}
}
