package emulate_test

import (
	"math/bits"

	"pram/emulate/topology"
)

// walker is the yardstick for speed: plain loops that walk the route from each sender to its
// receiver and count each link's load. They know nothing of cycles, queues or combining.
type walker func(from, to []int32, load []int32)

func walkerFor(net *topology.Network) walker {
	nodes := int32(net.Nodes())
	height := int32(bits.Len32(uint32(nodes)) - 1)
	switch net.Family {
	case "complete":
		return walkOneHop(nodes, 1)
	case "bus":
		return walkOneHop(0, 0)
	case "crossbar":
		return walkOneHop(0, 1)
	case "star":
		return walkStar
	case "line", "ring":
		return walkGrid(1, nodes, net.Family == "ring")
	case "mesh", "torus":
		return walkGrid(int32(net.Shape[0]), int32(net.Shape[1]), net.Family == "torus")
	case "hypercube":
		return walkHypercube(height)
	case "tree":
		return walkTree(nodes)
	case "fattree":
		return walkFatTree(nodes)
	case "omega":
		return walkOmega(height)
	case "butterfly":
		return walkButterfly(height)
	default:
		return walkKautz(net)
	}
}

func walkOneHop(perSender, perReceiver int32) walker {
	return func(from, to, load []int32) {
		for i, a := range from {
			if b := to[i]; a != b {
				load[a*perSender+b*perReceiver]++
			}
		}
	}
}

func walkStar(from, to, load []int32) {
	for i, a := range from {
		b := to[i]
		if a != b && a != 0 {
			load[2*a]++
		}
		if a != b && b != 0 {
			load[2*b+1]++
		}
	}
}

// walkAxis goes from one coordinate to another. The links of coordinate x are up+x and down+x.
func walkAxis(x, end, side int32, wraps bool, up, down []int32) {
	way := end - x
	if wraps && 2*way > side {
		way -= side
	} else if wraps && 2*way <= -side {
		way += side
	}
	for ; way > 0; way-- {
		up[x]++
		if x++; x == side {
			x = 0
		}
	}
	for ; way < 0; way++ {
		down[x]++
		if x--; x < 0 {
			x = side - 1
		}
	}
}

func walkGrid(rows, columns int32, wraps bool) walker {
	nodes := rows * columns
	return func(from, to, load []int32) {
		for i, a := range from {
			row, column := a/columns, to[i]%columns
			walkAxis(a%columns, column, columns, wraps, load[row*columns:], load[nodes+row*columns:])
			if rows > 1 {
				walkAxis(row, to[i]/columns, rows, wraps, load[2*nodes+column*rows:], load[3*nodes+column*rows:])
			}
		}
	}
}

func walkHypercube(dimensions int32) walker {
	return func(from, to, load []int32) {
		for i, at := range from {
			for wrong := uint32(at ^ to[i]); wrong != 0; wrong &= wrong - 1 {
				bit := bits.TrailingZeros32(wrong)
				load[at*dimensions+int32(bit)]++
				at ^= 1 << bit
			}
		}
	}
}

func walkTree(leaves int32) walker {
	return func(from, to, load []int32) {
		for i := range from {
			for a, b := from[i]+leaves, to[i]+leaves; a != b; a, b = a>>1, b>>1 {
				load[2*a]++
				load[2*b+1]++
			}
		}
	}
}

func walkFatTree(leaves int32) walker {
	return func(from, to, load []int32) {
		for i, a := range from {
			b := to[i]
			for level := range int32(bits.Len32(uint32(a ^ b))) {
				load[2*(level*leaves+a)]++
				load[2*(level*leaves+b)+1]++
			}
		}
	}
}

func walkOmega(stages int32) walker {
	return func(from, to, load []int32) {
		for i, a := range from {
			for stage := int32(0); stage <= stages && a != to[i]; stage++ {
				wire := (a<<stages | to[i]) >> (stages - stage) & (1<<stages - 1)
				load[stage<<stages+wire]++
			}
		}
	}
}

func walkButterfly(ranks int32) walker {
	return func(from, to, load []int32) {
		for i, row := range from {
			for rank := int32(0); rank < ranks && from[i] != to[i]; rank++ {
				bit := ranks - 1 - rank
				flip := (row ^ to[i]) >> bit & 1
				load[2*(rank<<ranks+row)+flip]++
				row ^= flip << bit
			}
		}
	}
}

// walkKautz takes two bits for a letter, so it serves degrees up to 3. A link is named by its K+1 letters.
func walkKautz(net *topology.Network) walker {
	width := 2 * net.Shape[1]
	words := make([]int, net.Nodes())
	for node := range words {
		for _, letter := range net.Label(node) {
			words[node] = words[node]<<2 | int(letter-'0')
		}
	}
	return func(from, to, load []int32) {
		for i := range from {
			a, b, left := words[from[i]], words[to[i]], 0
			for a&(1<<(width-left)-1) != b>>left {
				left += 2
			}
			for left -= 2; left >= 0; left -= 2 {
				a = a&(1<<width-1)<<2 | b>>left&3
				load[a]++
			}
		}
	}
}
