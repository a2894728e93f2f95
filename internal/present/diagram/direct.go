package diagram

import (
	"math/bits"
	"slices"

	"pram/emulate/topology"
)

// grid draws the last two axes as columns and rows, and a third into the page.
// Further axes repeat the whole picture, across and down in turn, and their links are arcs.
func grid(sides []int) *Plan {
	sides = slices.DeleteFunc(slices.Clone(sides), func(side int) bool { return side == 1 })
	slices.Reverse(sides)
	at, axisOf := []Point{{}}, map[int]int{} // by the difference between two nodes' numbers
	for axis, step := range gridSteps(sides) {
		block := len(at)
		for k := 1; k < sides[axis]; k++ {
			at = append(at, moved(at[:block], step.times(float64(k)))...)
		}
		axisOf[block] = axis
	}
	plan := straight(at)
	plan.path = func(from, to int) []Point {
		low, high := at[min(from, to)], at[max(from, to)]
		line, length := []Point{low, high}, high.minus(low).length()
		if axis, neighbours := axisOf[max(from-to, to-from)]; !neighbours {
			line = wrap(low, high)
		} else if axis >= 3 {
			line = clearArc(low, high, length/7, at)
		}
		if from > to {
			return reversed(line)
		}
		return line
	}
	return plan
}

func gridSteps(sides []int) []Point {
	step, depth := 1.5*pitch, Point{0.85 * pitch, -0.68 * pitch}
	if len(sides) >= 3 {
		step = depth.X * (float64(sides[2]) + 0.4)
	}
	var steps []Point
	var extent Point
	for axis, side := range sides {
		var next Point
		switch {
		case axis == 0:
			next.X = step
		case axis == 1:
			next.Y = step
		case axis == 2:
			next = depth
		case axis%2 == 1:
			next.X = extent.X + 1.6*pitch
		default:
			next.Y = extent.Y + 1.6*pitch
		}
		steps = append(steps, next)
		extent = extent.plus(Point{next.X, max(next.Y, -next.Y)}.times(float64(side - 1)))
	}
	return steps
}

// tree hangs the root at the top. In heap order, the switches come before the nodes.
func tree(outline topology.Outline) *Plan {
	leaves := (outline.Vertices() + 1) / 2
	width := float64(leaves) * 0.7 * pitch
	at := make([]Point, outline.Vertices())
	for vertex := range at {
		place := (vertex+outline.Switches)%len(at) + 1
		depth := bits.Len(uint(place)) - 1
		across := (float64(place-1<<depth) + 0.5) / float64(int(1)<<depth)
		at[vertex] = Point{across * width, float64(depth) * max(1.3*pitch, width/16)}
	}
	return straight(at)
}
