package topology

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// grid is a line, ring, mesh or torus, in any number of dimensions. Nodes are numbered by rows.
// A route corrects the last coordinate first, the shorter way round, and upwards in a tie.
type grid struct {
	nodes int32
	axes  []axis // in the order of routing
}

type axis struct {
	side   int32
	stride int32 // between the numbers of neighbours
	wraps  bool  // never on a side of 2, whose ends are linked already
	up     Link  // plus a node's number is its link upwards
	down   Link

	perStride, perSide uint64 // reciprocals, since routing is mostly division
}

func newGrid(sides []int, wraps bool) Topology {
	g, stride := &grid{nodes: int32(product(sides))}, int32(1)
	for _, side := range slices.Backward(sides) {
		up := Link(2*len(g.axes)) * Link(g.nodes)
		g.axes = append(g.axes, axis{int32(side), stride, wraps && side > 2, up, up + Link(g.nodes), reciprocal(int(stride)), reciprocal(side)})
		stride *= int32(side)
	}
	return g
}

func product(sides []int) int {
	total := 1
	for _, side := range sides {
		total *= side
	}
	return total
}

// fraction is the bits after the point in a reciprocal: enough to divide any number of nodes exactly.
const fraction = 42

func reciprocal(n int) uint64 { return 1<<fraction/uint64(n) + 1 }

func (a *axis) coordinate(node int32) int32 {
	line := uint64(node) * a.perStride >> fraction
	return int32(line) - int32(line*a.perSide>>fraction)*a.side
}

// way is the signed number of hops from one coordinate to another.
func (a *axis) way(from, to int32) int32 {
	way := to - from
	if a.wraps {
		way += a.side * (oneIf(2*way <= -a.side) - oneIf(2*way > a.side))
	}
	return way
}

// ends is the number of links that a cut across the axis severs in each line of nodes.
func (a *axis) ends() int { return 1 + int(oneIf(a.wraps)) }

func (g *grid) Outline() Outline {
	diameter, longest := 0, int32(0)
	for _, a := range g.axes {
		if a.wraps {
			diameter += int(a.side / 2)
		} else {
			diameter += int(a.side - 1)
		}
		longest = max(longest, a.side)
	}
	return Outline{
		Nodes:       int(g.nodes),
		Diameter:    diameter,
		LinkIDs:     Link(2*len(g.axes)) * Link(g.nodes),
		NeverQueues: longest == g.nodes, // in one dimension, all packets move in step
	}
}

func (g *grid) Facts() Facts {
	facts := Facts{Diameter: exactly(g.Outline().Diameter), Bisection: g.bisection()}
	nodes := float64(g.nodes)
	for _, a := range g.axes {
		side := int64(a.side)
		links, mean := side-1, float64(side*side-1)/float64(3*side)
		if a.wraps {
			links, mean = side, float64(side*side/4)/float64(side)
		}
		facts.Links += links * int64(g.nodes/a.side)
		facts.Degree.Value += min(2, side-1)
		facts.Connectivity.Value += min(int64(a.ends()), side-1)
		facts.MeanDistance += mean * nodes / (nodes - 1)
	}
	return facts
}

// bisection cuts across the longest axis. If its side is odd, the middle layer is left over, and
// is cut in the same way.
func (g *grid) bisection() Figure {
	axes := slices.SortedFunc(slices.Values(g.axes), func(a, b axis) int { return cmp.Compare(b.side, a.side) })
	cut, layer := 0, int(g.nodes)
	for _, a := range axes {
		if a.side > 1 {
			layer /= int(a.side)
			cut += layer * a.ends()
		}
		if a.side%2 == 0 {
			break
		}
	}
	// A side of 2 in a torus has half the links that the formula counts on, and may be the better cut.
	if axes[0].wraps && axes[0].side%2 == 1 && slices.ContainsFunc(axes, func(a axis) bool { return a.side == 2 }) {
		return Figure{int64(min(cut, int(g.nodes)/2)), AtMost}
	}
	return exactly(cut)
}

func (g *grid) Label(vertex int) string {
	if len(g.axes) == 1 {
		return strconv.Itoa(vertex)
	}
	var coordinates []string
	for _, a := range slices.Backward(g.axes) {
		coordinates = append(coordinates, strconv.Itoa(int(a.coordinate(int32(vertex)))))
	}
	return "(" + strings.Join(coordinates, ",") + ")"
}

func (g *grid) Out(hops []Hop, vertex int) []Hop {
	for _, a := range g.axes {
		at := a.coordinate(int32(vertex))
		if at+1 < a.side || a.wraps {
			hops = append(hops, Hop{vertex, vertex + int(((at+1)%a.side-at)*a.stride), a.up + Link(vertex)})
		}
		if at > 0 || a.wraps {
			hops = append(hops, Hop{vertex, vertex + int(((at+a.side-1)%a.side-at)*a.stride), a.down + Link(vertex)})
		}
	}
	return hops
}

func (g *grid) Measure(packets []Packet) {
	for i := range packets {
		p := &packets[i]
		length := int32(0)
		for k := range g.axes {
			a := &g.axes[k]
			way := a.way(a.coordinate(p.At), a.coordinate(p.To))
			length += max(way, -way)
		}
		p.Left = length
	}
}

// Advance moves packets along straight runs, so that coordinates are needed only at the corners. Which
// packets are at one cannot be foreseen, so they are listed first, without a branch.
func (g *grid) Advance(packets []Packet) {
	var corners [256]uint8
	for some := range slices.Chunk(packets, len(corners)) {
		count := int32(0)
		for i := range some {
			p := &some[i]
			corners[uint8(count)] = uint8(i)
			count += oneIf(p.run == 0)
			p.run--
			p.cross(p.Link+Link(p.stride), p.At+p.stride)
		}
		for _, i := range corners[:count] {
			g.turn(&some[i])
		}
	}
}

// turn takes back the hop with which a packet has overshot its run, and starts the next. A hop that wraps round
// is a run of its own.
func (g *grid) turn(p *Packet) {
	from, k := p.At-p.stride, int32(0)
	for range len(g.axes) - 1 {
		k += oneIf(g.axes[k].coordinate(from) == g.axes[k].coordinate(p.To))
	}
	a := &g.axes[k]
	at := a.coordinate(from)
	way := a.way(at, a.coordinate(p.To))
	down := way >> 31 // all ones, or none
	room := at&down | (a.side-1-at)&^down
	p.run, p.stride = min(way^down-down, room)-1, a.stride^down-down
	if room == 0 {
		p.run, p.stride = 0, p.stride*(1-a.side)
	}
	p.Link, p.At = a.up+Link(g.nodes&down+from), from+p.stride
}
