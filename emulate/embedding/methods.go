package embedding

import (
	"math/bits"
	"slices"

	"pram/emulate/topology"
)

// A method gives each vertex of the guest a node, or returns nil if the host's shape does not allow it.
type method struct {
	name  string
	place func(guest, host *topology.Network) []int
}

// methods lists those that suit two families. Of equally good ones, the first wins.
func methods(guest, host *topology.Network) []method {
	var list []method
	switch {
	case host.Family == "hypercube" && isGrid(guest):
		list = []method{{"Gray code", grayCode}}
	case host.Family == "hypercube" && guest.Family == "tree" && guest.Outline().Switches > 0:
		return []method{{"each switch with its leftmost leaf", leftmostLeaves}}
	case host.Family == "kautz" && guest.Family == "tree":
		list = []method{{"a child appends a letter to its parent's label", kautzTree}}
	case isGrid(host) && isGrid(guest):
		list = []method{{"the same coordinates", sameCoordinates(false)}, {"each ring folded in two", sameCoordinates(true)}}
		if len(guest.Shape) == 1 {
			list = append(list, method{"a cycle that combs the rows", comb}, method{"a spiral", spiral})
		}
	}
	if guest.Family == "tree" {
		list = append(list, method{"in-order numbering", inOrder})
	}
	list = append(list, method{tourName(host), alongTour}, method{"the same numbers", sameNumbers})
	if guest.Family == "ring" {
		list = append(list, method{"folded in two, " + tourName(host), foldedAlongTour})
	}
	if host.Family == "kautz" || !isGrid(guest) && guest.Family != "hypercube" && host.Family != "hypercube" {
		list = append(list, method{"each node on a free one near its neighbours", greedy})
	}
	return list
}

func each(guest *topology.Network, place func(vertex int) int) []int {
	places := make([]int, guest.Outline().Vertices())
	for vertex := range places {
		places[vertex] = place(vertex)
	}
	return places
}

func sameNumbers(guest, _ *topology.Network) []int {
	return each(guest, func(vertex int) int { return vertex })
}

func gray(k int) int { return k ^ k>>1 }

func bitsFor(count int) int { return bits.Len(uint(count - 1)) }

// grayCode gives each axis some bits of the host's numbers. A ring that does not fill its bits
// takes the first and the last codes, which mirror each other.
func grayCode(guest, host *topology.Network) []int {
	places := each(guest, func(node int) (place int) {
		for axis, k := range coordinates(guest.Shape, node) {
			side := guest.Shape[axis]
			if wraps(guest) && k >= (side+1)/2 {
				k += 1<<bitsFor(side) - side - side%2
			}
			place = place<<bitsFor(side) | gray(k)
		}
		return place
	})
	if slices.Max(places) >= host.Nodes() {
		return nil
	}
	return places
}

// heapPlace numbers a tree's vertices from 1 at the root, so that the children of x are 2x and 2x+1.
func heapPlace(tree *topology.Network, vertex int) int {
	outline := tree.Outline()
	return (vertex+outline.Switches)%outline.Vertices() + 1
}

// inTree gives a vertex's position from the left in its level, and the levels below it.
func inTree(tree *topology.Network, vertex int) (position, below int) {
	place := heapPlace(tree, vertex)
	depth := bits.Len(uint(place)) - 1
	return place - 1<<depth, bits.Len(uint(tree.Outline().Vertices())) - 1 - depth
}

func inOrder(guest, _ *topology.Network) []int {
	return each(guest, func(vertex int) int {
		position, below := inTree(guest, vertex)
		return (2*position+1)<<below - 1
	})
}

func leftmostLeaves(guest, _ *topology.Network) []int {
	return each(guest, func(vertex int) int {
		position, below := inTree(guest, vertex)
		return position << below
	})
}

// kautzTree roots the tree at node 1, whose label 0101…2 has its only 2 at the end.
// Each level shifts that 2 one place to the left, so no two vertices get the same label.
func kautzTree(guest, host *topology.Network) []int {
	vertices := guest.Outline().Vertices()
	if bits.Len(uint(vertices)) > host.Shape[1] {
		return nil
	}
	heap := []int{1: 1}
	for place := 2; place <= vertices; place++ {
		heap = append(heap, host.Out(nil, heap[place/2])[place%2].To)
	}
	return each(guest, func(vertex int) int { return heap[heapPlace(guest, vertex)] })
}
