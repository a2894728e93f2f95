package topology

import "math"

// family is a kind of network, and the sizes in which it comes.
type family struct {
	name  string
	sizes sizes
	shape *notation // nil if the number of nodes says all
	build func(shape []int) Topology
}

// sizes says which numbers of nodes a family allows.
type sizes struct {
	rule  string
	shape func(nodes int) []int // nil if there is no such network
}

// notation is how a shape is written after a family's name.
type notation struct {
	separator string
	help      string
	nodes     func(shape []int) int // 0 if the shape is not valid; need not be exact past MaxNodes
}

func families() []family {
	var (
		anyNumber  = sizesWhere("any number of nodes", func(int) bool { return true })
		powerOfTwo = sizesWhere("a power of two", isPowerOfTwo)
		treeSize   = sizesWhere("a power of two, or one less", func(n int) bool { return isPowerOfTwo(n) || isPowerOfTwo(n+1) })
		square     = sizes{"a square number", squareShape}
		kautzSize  = sizes{"(D+1)·D^(K−1)", kautzShape}

		sides = &notation{"x", "give sides of at least 1, as in mesh:25x40 or torus:4x4x4", gridNodes}
		words = &notation{",", "write kautz:D,K, with a degree D and a diameter K of at least 2, as in kautz:3,6", kautzShapeNodes}

		open    = func(shape []int) Topology { return newGrid(shape, false) }
		wrapped = func(shape []int) Topology { return newGrid(shape, true) }
	)
	return []family{
		{"complete", anyNumber, nil, byNodes(newComplete)},
		{"star", anyNumber, nil, byNodes(newStar)},
		{"bus", anyNumber, nil, byNodes(newBus)},
		{"crossbar", anyNumber, nil, byNodes(newCrossbar)},
		{"line", anyNumber, nil, open},
		{"ring", anyNumber, nil, wrapped},
		{"mesh", square, sides, open},
		{"torus", square, sides, wrapped},
		{"hypercube", powerOfTwo, nil, byNodes(newHypercube)},
		{"tree", treeSize, nil, byNodes(newTree)},
		{"fattree", powerOfTwo, nil, byNodes(newFatTree)},
		{"omega", powerOfTwo, nil, byNodes(newOmega)},
		{"butterfly", powerOfTwo, nil, byNodes(newButterfly)},
		{"kautz", kautzSize, words, func(shape []int) Topology { return newKautz(shape[0], shape[1]) }},
	}
}

// Families names every family of networks.
func Families() []string {
	var names []string
	for _, f := range families() {
		names = append(names, f.name)
	}
	return names
}

func byNodes(build func(nodes int) Topology) func([]int) Topology {
	return func(shape []int) Topology { return build(shape[0]) }
}

func sizesWhere(rule string, fits func(nodes int) bool) sizes {
	return sizes{rule, func(nodes int) []int {
		if fits(nodes) {
			return []int{nodes}
		}
		return nil
	}}
}

// nearest is the first allowed size met when counting from nodes by step, or 0 if there is none.
func (s sizes) nearest(nodes, step int) int {
	for ; 1 <= nodes && nodes <= MaxNodes; nodes += step {
		if s.shape(nodes) != nil {
			return nodes
		}
	}
	return 0
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }

func squareShape(nodes int) []int {
	if side := int(math.Sqrt(float64(nodes))); side*side == nodes {
		return []int{side, side}
	}
	return nil
}

// maxSides is enough for MaxNodes, unless some sides are 1.
const maxSides = 20

func gridNodes(sides []int) int {
	if len(sides) > maxSides {
		return MaxNodes + 1
	}
	nodes := int64(1)
	for _, side := range sides {
		nodes = min(nodes*int64(side), MaxNodes+1)
	}
	return int(nodes)
}

// kautzShape prefers the lowest degree.
func kautzShape(nodes int) []int {
	for degree := 2; kautzNodes(degree, 2) <= nodes; degree++ {
		for length := 2; kautzNodes(degree, length) <= nodes; length++ {
			if kautzNodes(degree, length) == nodes {
				return []int{degree, length}
			}
		}
	}
	return nil
}

func kautzShapeNodes(shape []int) int {
	if len(shape) != 2 || shape[0] < 2 || shape[1] < 2 {
		return 0
	}
	return kautzNodes(shape[0], shape[1])
}
