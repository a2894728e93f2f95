package growth

import (
	"math"
	"slices"
)

// A term is a class that a curve may hold. Its rarity is minus the logarithm of its prior odds.
type term struct {
	class  Class
	rarity float64
}

// terms rises through the classes that parallel algorithms have.
func terms() []term {
	const usual, unusual, rare = 0, 2, 4
	return []term{
		{Class{Power: -1}, unusual},
		{Class{}, usual},
		{Class{LogLogs: 1}, unusual},
		{Class{Logs: 1}, usual},
		{Class{Logs: 2}, 1},
		{Class{Logs: 3}, rare},
		{Class{Power: 0.5}, usual},
		{Class{Power: 0.5, Logs: 1}, rare},
		{Class{Power: 1, Logs: -1}, unusual},
		{Class{Power: 1}, usual},
		{Class{Power: 1, LogLogs: 1}, 2 * rare},
		{Class{Power: 1, Logs: 1}, usual},
		{Class{Power: 1, Logs: 2}, 1},
		{Class{Power: 1, Logs: 3}, rare},
		{Class{Power: 1.5}, unusual},
		{Class{Power: 2}, usual},
		{Class{Power: 2, Logs: 1}, unusual},
		{Class{Power: 2, Logs: 2}, rare},
		{Class{Power: 3}, usual},
		{Class{Power: 3, Logs: 1}, unusual},
		{Class{Power: 3, Logs: 2}, rare},
		{Class{Power: 4}, unusual},
	}
}

const (
	mostTerms = 4
	termCost  = 3    // the rarity of one more lower-order term, other than a constant
	surprise  = 4    // the further rarity of a class that was not expected
	exact     = 1e-7 // a relative error that is only rounding
	// The leading term's share of the last count must lie in these bounds. A sliver would
	// only absorb the error of the other terms, unless the curve is exact.
	leastShare, leastExactShare, mostShare = 0.1, 0.001, 2.5
)

type vector [mostSizes]float64

func (v *vector) dot(w *vector) (sum float64) {
	for k := range v {
		sum += v[k] * w[k]
	}
	return sum
}

func (v *vector) subtract(times float64, w *vector) {
	for k := range v {
		v[k] -= times * w[k]
	}
}

// A search fits every sum of a few terms by least squares on relative errors, and credits
// each sum's Bayesian evidence to its fastest term. The evidence charges for every coefficient,
// so a further term has to earn its place.
type search struct {
	sizes    int
	terms    []term
	columns  []vector  // per term: its value over the count, scaled to a largest entry of 1
	evidence []float64 // per term: the logarithm, for the best sum that it leads
	misfit   float64   // the least relative error of any sum
}

// weigh gives the chance of each class, and the relative error of the closest curve.
func weigh(points []Point, expected []Class) (chance map[Class]float64, misfit float64) {
	s := search{sizes: len(points), terms: terms(), misfit: math.Inf(1)}
	largest := 0.0
	for _, p := range points {
		largest = max(largest, p.Count)
	}
	if largest == 0 {
		return map[Class]float64{{}: 1}, 0
	}
	var target vector
	for at, t := range s.terms {
		if expected != nil && !slices.Contains(expected, t.class) {
			s.terms[at].rarity += surprise
		}
		var column vector
		for k, p := range points {
			scale := max(p.Count, min(1, largest))
			column[k], target[k] = t.class.At(p.Size)/scale, p.Count/scale
		}
		top := slices.Max(column[:])
		for k := range column {
			column[k] /= top
		}
		s.columns, s.evidence = append(s.columns, column), append(s.evidence, math.Inf(-1))
	}
	s.extend(0, make([]vector, 0, mostTerms), target, 0)
	return s.chances(), s.misfit
}

// extend tries each term from `first` on as the leader of the sum whose orthonormal basis is given.
// Gram-Schmidt shares the work between sums, which makes a fit cheap enough to grade with.
func (s *search) extend(first int, basis []vector, residual vector, cost float64) {
	used := len(basis) + 1
	for t := first; t < len(s.terms); t++ {
		column := s.columns[t]
		for k := range basis {
			column.subtract(column.dot(&basis[k]), &basis[k])
		}
		length := math.Sqrt(column.dot(&column))
		if length < exact {
			continue
		}
		for k := range column {
			column[k] /= length
		}
		along, left := residual.dot(&column), residual
		left.subtract(along, &column)
		// Terms that nearly cancel are no cheaper for it, so the length has a floor.
		cost := cost + s.terms[t].rarity + math.Log(max(length, 0.3))
		s.credit(t, used, along/length*s.columns[t][s.sizes-1], left.dot(&left), cost)
		if s.terms[t].class != (Class{}) {
			cost += termCost
		}
		if used < min(mostTerms, max(2, s.sizes-2)) {
			s.extend(t+1, append(basis, column), left, cost)
		}
	}
}

func (s *search) credit(leader, used int, share, squares, cost float64) {
	free := float64(s.sizes - used)
	misfit := max(math.Sqrt(squares/free), exact)
	if used > 1 && (share < leastExactShare || share > mostShare || share < leastShare && misfit > exact) {
		return
	}
	// A leading term usually makes up about the whole of the last count.
	cost += min(2, 8*math.Pow(math.Log(max(share, exact)), 2))
	s.misfit = min(s.misfit, misfit)
	s.evidence[leader] = max(s.evidence[leader], -free*math.Log(misfit)-cost)
}

func (s *search) chances() map[Class]float64 {
	best, total := slices.Max(s.evidence), 0.0
	for _, evidence := range s.evidence {
		total += math.Exp(evidence - best)
	}
	chance := map[Class]float64{}
	for t, evidence := range s.evidence {
		chance[s.terms[t].class] = math.Exp(evidence-best) / total
	}
	return chance
}
