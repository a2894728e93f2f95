package diagram

import (
	"slices"

	"pram/emulate/topology"
)

const rowPitch = 2*Radius + 8

func rail(from, to Point) Wire { return Wire{From: -1, To: -1, Points: []Point{from, to}, Lanes: 1} }

// lineUp gives the nodes a shape each, at even steps from a point.
func (p *Plan) lineUp(nodes int, first, step Point) {
	for node := range nodes {
		p.Shapes = append(p.Shapes, Shape{Vertex: node, At: first.plus(step.times(float64(node)))})
	}
}

func bus(nodes int) *Plan {
	top := func(node int) Point { return Point{float64(node) * rowPitch, 0} }
	tap := func(node int) Point { return top(node).plus(Point{0, pitch}) }
	plan := &Plan{path: func(from, to int) []Point { return []Point{top(from), tap(from), tap(to), top(to)} }}
	plan.lineUp(nodes, Point{}, Point{rowPitch, 0})
	plan.Wires = []Wire{rail(tap(0).minus(Point{Radius, 0}), tap(nodes-1).plus(Point{Radius, 0}))}
	plan.Wires[0].Lanes = 2 // the one link is drawn heavier than its taps
	for node := range nodes {
		plan.Wires, plan.Dots = append(plan.Wires, rail(top(node), tap(node))), append(plan.Dots, tap(node))
	}
	return plan
}

// crossbar has the senders on the left and the receivers below.
func crossbar(nodes int) *Plan {
	crossing := func(row, column int) Point { return Point{float64(column), float64(row)}.times(rowPitch) }
	sender := func(node int) Point { return crossing(node, 0).minus(Point{pitch, 0}) }
	receiver := func(node int) Point { return crossing(nodes-1, node).plus(Point{0, pitch}) }
	plan := &Plan{path: func(from, to int) []Point { return []Point{sender(from), crossing(from, to), receiver(to)} }}
	plan.lineUp(nodes, sender(0), Point{0, rowPitch})
	plan.lineUp(nodes, receiver(0), Point{rowPitch, 0})
	for node := range nodes {
		plan.Wires = append(plan.Wires, rail(sender(node), crossing(node, nodes-1)), rail(crossing(0, node), receiver(node)))
		for column := range nodes {
			plan.Dots = append(plan.Dots, crossing(node, column))
		}
	}
	return plan
}

// stagePitch leaves more room between stages as their links grow steeper.
func stagePitch(nodes int) float64 { return max(2.2*pitch, float64(nodes)*rowPitch/4) }

// butterfly runs from the senders on the left, through a column per rank, to the receivers.
func butterfly(outline topology.Outline) *Plan {
	nodes, step := outline.Nodes, stagePitch(outline.Nodes)
	at := make([]Point, outline.Vertices())
	for vertex := range at {
		at[vertex] = Point{float64(vertex/nodes) * step, float64(vertex%nodes) * rowPitch}
	}
	plan := straight(at)
	if outline.Switches == 0 {
		return plan
	}
	across := Point{float64(outline.Diameter) * step, 0}
	plan.lineUp(nodes, across, Point{0, rowPitch})
	plan.path = func(from, to int) []Point {
		if to < nodes {
			return []Point{at[from], at[to].plus(across)}
		}
		return []Point{at[from], at[to]}
	}
	return plan
}

// omega shows each perfect shuffle between the ports of its two-by-two switches.
func omega(net *topology.Network) *Plan {
	const width, stub = 2*Radius + 8, 14
	nodes, stages, step := net.Nodes(), net.Outline().Diameter-1, stagePitch(net.Nodes())
	port := func(column, row int, dx float64) Point {
		return Point{float64(column)*step + dx, float64(row) * rowPitch}
	}
	locate := func(vertex int) (column, index int) { return (vertex-nodes)/(nodes/2) + 1, vertex % (nodes / 2) }

	plan := &Plan{}
	plan.lineUp(nodes, Point{}, Point{0, rowPitch})
	for vertex := nodes; vertex < net.Outline().Vertices(); vertex++ {
		column, index := locate(vertex)
		centre := port(column, 2*index, 0).plus(Point{0, rowPitch / 2})
		plan.Shapes = append(plan.Shapes, Shape{Vertex: vertex, At: centre, Box: Point{width, 1.6 * rowPitch}})
	}
	plan.lineUp(nodes, port(stages, 0, 1.5*pitch), Point{0, rowPitch})
	plan.path = func(from, to int) []Point {
		column, row, start := 0, from, port(0, from, 0)
		if from >= nodes {
			column, row = locate(from)
			row = 2*row + slices.IndexFunc(net.Out(nil, from), func(hop topology.Hop) bool { return hop.To == to })
			start = port(column, row, width/2)
		}
		if to < nodes {
			return []Point{start, port(stages, to, 1.5*pitch)}
		}
		shuffled := 2*row%nodes + 2*row/nodes
		return []Point{start, port(column, row, width/2+stub), port(column+1, shuffled, -width/2-stub), port(column+1, shuffled, -width/2)}
	}
	return plan
}
