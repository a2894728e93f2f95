package diagram

import (
	"math"
	"slices"
)

// Point is a position, or the way from one to another.
type Point struct{ X, Y float64 }

func (p Point) plus(q Point) Point         { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) minus(q Point) Point        { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(factor float64) Point { return Point{p.X * factor, p.Y * factor} }
func (p Point) length() float64            { return math.Hypot(p.X, p.Y) }
func (p Point) unit() Point                { return p.times(1 / max(p.length(), 1e-9)) }

// left turns a direction by a quarter, anticlockwise on the page.
func (p Point) left() Point { return Point{p.Y, -p.X} }

func moved(points []Point, by Point) []Point {
	result := make([]Point, len(points))
	for k, p := range points {
		result[k] = p.plus(by)
	}
	return result
}

func reversed(points []Point) []Point {
	result := slices.Clone(points)
	slices.Reverse(result)
	return result
}

// circle spaces nodes clockwise from the top, on a radius of at least the one given.
func circle(nodes int, radius float64) []Point {
	radius = max(radius, float64(nodes)*0.8*pitch/(2*math.Pi))
	points := make([]Point, nodes)
	for k := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(nodes))
		points[k] = Point{sin, -cos}.times(radius)
	}
	return points
}

// arc is a parabola whose middle stands out to the left.
func arc(from, to Point, bulge float64) []Point {
	const pieces = 24
	way := to.minus(from)
	points := make([]Point, pieces+1)
	for k := range points {
		t := float64(k) / pieces
		points[k] = from.plus(way.times(t)).plus(way.unit().left().times(4 * t * (1 - t) * bulge))
	}
	return points
}

// clearArc is the arc nearest to a bulge that passes no other node. In a crowd, none would.
func clearArc(from, to Point, bulge float64, nodes []Point) []Point {
	const crowd, tries = 64, 24
	for try := 0; try < tries && len(nodes) <= crowd; try++ {
		line := arc(from, to, bulge+float64((try+1)/2*(try%2*2-1))*8)
		blocks := func(node Point) bool {
			return node != from && node != to && slices.ContainsFunc(line, func(p Point) bool { return p.minus(node).length() < Radius+9 })
		}
		if !slices.ContainsFunc(nodes, blocks) {
			return line
		}
	}
	return arc(from, to, bulge)
}

// wrap leaves one end of a row outwards, runs back along its left, and enters the other end from outside.
func wrap(from, to Point) []Point {
	const turn, pieces = 0.65 * Radius, 8
	along := to.minus(from).unit()
	bend := func(end, outwards Point) []Point {
		points := []Point{end}
		for k := range pieces + 1 {
			sin, cos := math.Sincos(math.Pi * float64(k) / pieces)
			points = append(points, end.plus(outwards.times(Radius+9+turn*sin)).plus(along.left().times(turn*(1-cos))))
		}
		return points
	}
	return append(bend(from, along.times(-1)), reversed(bend(to, along))...)
}

func lengthOf(line []Point) (length float64) {
	for k := 1; k < len(line); k++ {
		length += line[k].minus(line[k-1]).length()
	}
	return length
}

// travel gives the place and the heading at a distance along a line.
func travel(line []Point, distance float64) (at, heading Point) {
	at = line[0]
	for _, next := range line[1:] {
		step := next.minus(at)
		if heading = step.unit(); step.length() >= distance {
			return at.plus(heading.times(distance)), heading
		}
		at, distance = next, distance-step.length()
	}
	return at, heading
}

// beside shifts a line to its right, so that the two directions of a link lie side by side.
func beside(line []Point, gap float64) []Point {
	result := make([]Point, len(line))
	for k, p := range line {
		heading := line[min(k+1, len(line)-1)].minus(p).unit().plus(p.minus(line[max(k-1, 0)]).unit()).unit()
		result[k] = p.minus(heading.left().times(gap))
	}
	return result
}
