package topology

import "strconv"

// Facts are the figures by which networks are compared.
type Facts struct {
	Links        int64   // a two-way link counts once
	Degree       Figure  // the most links that leave one node or switch
	Diameter     Figure  // the links on the longest route between nodes
	Connectivity Figure  // the fewest links whose loss cuts one node off from another
	Bisection    Figure  // the fewest links that lead from one half of the nodes to the other
	MeanDistance float64 // over ordered pairs of different nodes
	MeanBound    Bound
}

// Figure is a count, or a bound on it where no exact formula is known.
type Figure struct {
	Value int64
	Bound Bound
}

// Bound says how a figure relates to the true value.
type Bound string

// The relations.
const (
	Exact   Bound = ""
	AtMost  Bound = "at most"
	AtLeast Bound = "at least"
)

// Sign is what stands before a figure in a table.
func (b Bound) Sign() string {
	switch b {
	case AtMost:
		return "≤ "
	case AtLeast:
		return "≥ "
	default:
		return ""
	}
}

func (f Figure) String() string { return f.Bound.Sign() + strconv.FormatInt(f.Value, 10) }

func exactly(n int) Figure { return Figure{Value: int64(n)} }

// pairsAcross counts the pairs of nodes that a bisection separates.
func pairsAcross(nodes int) int64 { return int64(nodes/2) * int64(nodes-nodes/2) }

// meanOverPairs divides a sum over ordered pairs of different nodes by their number.
func meanOverPairs(sum float64, nodes int) float64 {
	return sum / (float64(nodes) * float64(nodes-1))
}
