package diagram

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"pram/emulate/topology"
)

// kautz has no rows or levels to follow. A small one is relaxed into shape, and a large one stays
// on a circle. Links that run both ways bend, so that they stay apart.
func kautz(net *topology.Network) *Plan {
	const small = 48
	at := circle(net.Nodes(), 3*pitch)
	if net.Nodes() <= small {
		at = relaxed(net)
	}
	plan := straight(at)
	plan.path = func(from, to int) []Point {
		if net.Distance(to, from) == 1 {
			return clearArc(at[from], at[to], 12, at)
		}
		return clearArc(at[from], at[to], 0, at)
	}
	return plan
}

// relaxed places nodes about as far apart as they are in the network: the best of a few fixed starts.
func relaxed(net *topology.Network) []Point {
	const starts, rounds = 12, 150
	wanted := undirectedDistances(net)
	random := rand.New(rand.NewPCG(1, 1))
	var best []Point
	leastStress := math.Inf(1)
	for range starts {
		at := make([]Point, net.Nodes())
		for node := range at {
			at[node] = Point{random.Float64(), random.Float64()}
		}
		stress := 0.0
		for range rounds {
			stress = majorize(at, wanted)
		}
		if stress < leastStress-1e-6 {
			best, leastStress = at, stress
		}
	}
	return spread(best)
}

func undirectedDistances(net *topology.Network) [][]float64 {
	distances := make([][]float64, net.Nodes())
	for a := range distances {
		for b := range distances {
			distances[a] = append(distances[a], float64(min(net.Distance(a, b), net.Distance(b, a))))
		}
	}
	for via := range distances {
		for _, row := range distances {
			for b := range row {
				row[b] = min(row[b], row[via]+distances[via][b])
			}
		}
	}
	return distances
}

// majorize moves each node to where the others would have it, and returns the stress that it found.
func majorize(at []Point, wanted [][]float64) (stress float64) {
	for a := range at {
		var sum Point
		weights := 0.0
		for b, distance := range wanted[a] {
			if b != a {
				away, weight := at[a].minus(at[b]), 1/(distance*distance)
				sum, weights = sum.plus(at[b].plus(away.unit().times(distance)).times(weight)), weights+weight
				stress += weight * (away.length() - distance) * (away.length() - distance)
			}
		}
		at[a] = sum.times(1 / weights)
	}
	return stress
}

// spread turns the outermost node to the top, and scales the picture until no two nodes crowd each other.
func spread(at []Point) []Point {
	var sum Point
	closest := math.Inf(1)
	for k, p := range at {
		sum = sum.plus(p)
		for _, q := range at[:k] {
			closest = min(closest, p.minus(q).length())
		}
	}
	at = moved(at, sum.times(-1/float64(len(at))))
	up := slices.MaxFunc(at, func(p, q Point) int { return cmp.Compare(p.length(), q.length()) }).unit()
	for k, p := range at {
		at[k] = Point{p.Y*up.X - p.X*up.Y, -p.X*up.X - p.Y*up.Y}.times(max(2*pitch, pitch/closest))
	}
	return at
}
