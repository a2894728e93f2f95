package embedding

import (
	"slices"

	"pram/emulate/topology"
)

func tourName(host *topology.Network) string {
	switch host.Family {
	case "hypercube":
		return "along the Gray code"
	case "kautz":
		return "along a Hamiltonian cycle"
	case "mesh", "torus":
		return "snaking through the rows"
	}
	return "in order"
}

// tour lists a host's nodes so that each is linked to the next, where its family has such an order.
func tour(host *topology.Network) []int {
	switch {
	case host.Family == "hypercube":
		return each(host, gray)
	case host.Family == "kautz":
		return kautzCycle(host)
	case isGrid(host):
		return each(host, func(k int) int { return snake(host.Shape, k) })
	}
	return sameNumbers(host, host)
}

func alongTour(guest, host *topology.Network) []int { return tour(host)[:guest.Outline().Vertices()] }

func foldedAlongTour(guest, host *topology.Network) []int {
	order := tour(host)
	return each(guest, func(k int) int { return order[fold(k, guest.Nodes())] })
}

// kautzCycle uses that the nodes are the links of the Kautz network with one letter less:
// an Euler tour there, found by Hierholzer's method, visits every node here.
func kautzCycle(host *topology.Network) []int {
	visited := make([]bool, host.Nodes())
	visited[0] = true
	var cycle []int
	for stack := []int{0}; len(stack) > 0; {
		top := len(stack) - 1
		hops := host.Out(nil, stack[top])
		if at := slices.IndexFunc(hops, func(hop topology.Hop) bool { return !visited[hop.To] }); at >= 0 {
			stack, visited[hops[at].To] = append(stack, hops[at].To), true
		} else {
			cycle, stack = append(cycle, stack[top]), stack[:top]
		}
	}
	slices.Reverse(cycle)
	return cycle
}

const unplaced = -1

// greedy takes the guest's vertices breadth first, and gives each the best free node near the one that led to it.
func greedy(guest, host *topology.Network) []int {
	places := slices.Repeat([]int{unplaced}, guest.Outline().Vertices())
	room := &vacancies{host: host, taken: make([]bool, host.Nodes()), seen: make([]int, host.Nodes())}
	root := guest.Nodes() % len(places) // a tree's first switch, or else node 0
	places[root], room.taken[host.Nodes()/2] = host.Nodes()/2, true
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		for _, hop := range guest.Out(nil, queue[0]) {
			if places[hop.To] != unplaced {
				continue
			}
			neighbours := guest.Out(nil, hop.To)
			strain := func(node int) (sum int) {
				for _, link := range neighbours {
					if other := places[link.To]; other != unplaced {
						there, back := host.Distance(other, node), host.Distance(node, other)
						sum += 2*there*there + back*back
					}
				}
				return sum
			}
			best := slices.MinFunc(room.near(places[hop.From]), func(a, b int) int { return strain(a) - strain(b) })
			places[hop.To], room.taken[best], queue = best, true, append(queue, hop.To)
		}
	}
	return places
}

// vacancies finds the free nodes of a host.
type vacancies struct {
	host   *topology.Network
	taken  []bool
	seen   []int // by node: the last search that reached it
	search int
	lowest int // no node below it is free
	hops   []topology.Hop
}

// near lists a few free nodes, the nearest first. The search is bounded, so that a full host stays cheap.
func (v *vacancies) near(start int) (free []int) {
	const enough, farthest = 12, 256
	v.search++
	for queue, next := []int{start}, 0; next < len(queue) && len(queue) < farthest && len(free) < enough; next++ {
		v.hops = v.host.Out(v.hops[:0], queue[next])
		for _, hop := range v.hops {
			if v.seen[hop.To] != v.search {
				v.seen[hop.To], queue = v.search, append(queue, hop.To)
				if !v.taken[hop.To] && len(free) < enough {
					free = append(free, hop.To)
				}
			}
		}
	}
	v.lowest += slices.Index(v.taken[v.lowest:], false)
	return append(free, v.lowest)
}
