package embedding

import (
	"slices"

	"pram/emulate/topology"
)

func isGrid(net *topology.Network) bool {
	return net.Family == "line" || net.Family == "mesh" || wraps(net)
}

func wraps(net *topology.Network) bool { return net.Family == "ring" || net.Family == "torus" }

func coordinates(sides []int, node int) []int {
	at := make([]int, len(sides))
	for axis, side := range slices.Backward(sides) {
		at[axis], node = node%side, node/side
	}
	return at
}

// fold lays a ring on a line: out on the even places, and back on the odd ones.
func fold(k, length int) int { return min(2*k, 2*(length-k)-1) }

// snake is the k-th node of a path through a grid that turns back at the end of each row.
func snake(sides []int, k int) (node int) {
	passed := 0
	for axis, at := range coordinates(sides, k) {
		backwards := passed%2 == 1
		if passed = passed*sides[axis] + at; backwards {
			at = sides[axis] - 1 - at
		}
		node = node*sides[axis] + at
	}
	return node
}

func sameCoordinates(folded bool) func(guest, host *topology.Network) []int {
	return func(guest, host *topology.Network) []int {
		spare := len(host.Shape) - len(guest.Shape)
		if spare < 0 || !slices.EqualFunc(guest.Shape, host.Shape[spare:], func(side, room int) bool { return side <= room }) {
			return nil
		}
		return each(guest, func(node int) (place int) {
			for axis, at := range coordinates(guest.Shape, node) {
				if folded {
					at = fold(at, guest.Shape[axis])
				}
				place = place*host.Shape[spare+axis] + at
			}
			return place
		})
	}
}

// comb runs out along one row and back along the next, and at the end returns by the first column.
// The rows lie along the first axis that has enough of them; the other axes snake into the columns.
// A ring of odd length skips the last node.
func comb(guest, host *topology.Network) []int {
	half := (guest.Nodes() + 1) / 2
	for axis, rows := range host.Shape {
		columns, others := host.Nodes()/rows, slices.Delete(slices.Clone(host.Shape), axis, axis+1)
		teeth := (half + columns - 1) / columns
		if 2*teeth > rows || half < 2*teeth {
			continue
		}
		var cycle []int
		visit := func(row, column int) {
			node := 0
			for k, at := range slices.Insert(coordinates(others, snake(others, column)), axis, row) {
				node = node*host.Shape[k] + at
			}
			cycle = append(cycle, node)
		}
		visit(0, 0)
		for tooth := range teeth {
			length := (half + tooth) / teeth
			for column := 1; column < length; column++ {
				visit(2*tooth, column)
			}
			for column := length - 1; column > 0; column-- {
				visit(2*tooth+1, column)
			}
		}
		for row := 2*teeth - 1; row > 0; row-- {
			visit(row, 0)
		}
		return cycle[:guest.Nodes()]
	}
	return nil
}

// spiral goes once round each row of a torus, and then steps down. It closes if the torus is square.
func spiral(guest, host *topology.Network) []int {
	columns := host.Shape[len(host.Shape)-1]
	return each(guest, func(k int) int { return k/columns*columns + (k-k/columns)%columns })
}
