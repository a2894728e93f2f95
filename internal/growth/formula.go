package growth

import (
	"math"
	"slices"
)

const (
	mostRarity = 7 // of a formula's lower terms together
	// The error of a count that a formula gives exactly, and of one that it gives but for rounding.
	// The first is not 0, since small whole numbers often fall on a line by chance.
	exactError, roundingError = 0.02, 0.4
)

// A formulaSearch looks for sums of a few terms that give every count, but for rounding.
// It runs through them by Gram-Schmidt, so that sums which start alike share the work.
type formulaSearch struct {
	*scales
	unit     float64  // to which the counts are rounded
	columns  []vector // per term
	rounds   bool     // the terms are rounded
	levels   []int    // per term: see scales.levels
	novel    []bool   // per term: the search without rounding did not have this column
	weights  vector   // make the rounding error of every count 1
	weighted []vector // per term
	chosen   []int    // the lower terms so far
	basis    []vector // orthonormal, of their weighted columns
}

// tryFormulas tries the ways in which a program may round: each term, or else the whole count, or
// else something inside a term that is then multiplied, which leaves a coarser error.
func (s *scales) tryFormulas() {
	const coarse = 10
	switch {
	case slices.ContainsFunc(s.sizes, func(at size) bool { return at.doubt > 0 }):
		return
	case slices.ContainsFunc(s.sizes, func(at size) bool { return at.mean != math.Round(at.mean) }):
		s.searchFormulas(0, unrounded, math.Ceil, math.Floor)
		return
	}
	s.searchFormulas(1, unrounded, math.Ceil, math.Floor)
	if len(s.evidence) == 0 && s.sizes[len(s.sizes)-1].mean > 50*coarse {
		s.searchFormulas(coarse, unrounded)
	}
}

func (s *scales) searchFormulas(unit float64, roundings ...func(float64) float64) {
	for k, round := range roundings {
		f := formulaSearch{scales: s, unit: unit, rounds: k > 0}
		for i := range s.sizes {
			f.weights[i] = 1 / math.Hypot(roundingError*unit*s.units[i], precision)
		}
		for _, t := range s.terms {
			column := s.column(func(n float64) float64 { return t.class.rounded(n, round) })
			f.columns, f.weighted = append(f.columns, column), append(f.weighted, f.weigh(column))
			f.levels = append(f.levels, s.levels(t.class, round))
			f.novel = append(f.novel, !f.rounds || column != s.column(t.class.smooth))
		}
		f.extend(0, f.weigh(s.counts), 0, false)
	}
}

// mostTerms leaves sizes to spare, and more of them if the fit is coarse.
func (f *formulaSearch) mostTerms() int {
	if f.unit > 1 {
		return min(3, len(f.sizes)-2)
	}
	return min(4, len(f.sizes)-1)
}

func (f *formulaSearch) weigh(v vector) vector {
	for k := range v {
		v[k] *= f.weights[k]
	}
	return v
}

// beyond is the part of a weighted column that the chosen terms cannot give.
func (f *formulaSearch) beyond(column vector) vector {
	for k := range f.basis {
		column.add(-column.dot(&f.basis[k]), &f.basis[k])
	}
	return column
}

func (f *formulaSearch) fits(residual *vector) bool {
	return residual.dot(residual) < 3*float64(len(f.sizes))
}

// extend tries each term from `first` on as the leader of the chosen ones, and then as one of them.
func (f *formulaSearch) extend(first int, residual vector, rarity float64, fitted bool) {
	if rarity <= 1 && !fitted && !f.rounds && len(f.chosen)+3 <= len(f.sizes) {
		f.tryOtherPower(residual, rarity)
	}
	for t := first; t < len(f.terms); t++ {
		column := f.beyond(f.weighted[t])
		length := column.dot(&column)
		if length < 1e-3 || f.levels[t] == 1 || f.stairs(t) > 1 || f.terms[t].class.Stars != 0 && !f.rounds { // no program has a fractional log*
			continue
		}
		along, left := residual.dot(&column)/length, residual
		left.add(-along, &column)
		fits := f.fits(&left)
		if fits && !f.mayLead(t, along, column) {
			continue
		}
		if fits && (f.novel[t] || slices.ContainsFunc(f.chosen, func(t int) bool { return f.novel[t] })) {
			f.score(f.terms[t], &f.columns[t], nil, rarity)
		}
		if more := rarity + f.terms[t].rarity; !fitted && more <= mostRarity && len(f.chosen)+2 <= f.mostTerms() {
			column.scale(1 / math.Sqrt(length))
			f.chosen, f.basis = append(f.chosen, t), append(f.basis, column)
			f.extend(t+1, left, more, fits)
			f.chosen, f.basis = f.chosen[:len(f.chosen)-1], f.basis[:len(f.basis)-1]
		}
	}
}

// mayLead reports whether a term that completes a formula, `along` times its column, is seen to grow.
// Over a few levels one stair looks like another, and a tiny term above a stair only mends its steps.
func (f *formulaSearch) mayLead(t int, along float64, part vector) bool {
	const fewestLevels = 4
	last := len(f.sizes) - 1
	part.scale(along)
	return along > 0 && f.shows(part) && f.levels[t] >= min(fewestLevels, last-1) &&
		(f.stairs(t) == 0 || along*f.columns[t][last] >= stairNoise)
}

// shows reports whether a leading term is felt before the last size, given the part of it that the
// chosen terms cannot give. If not, it only explains away a jump there.
func (f *formulaSearch) shows(part vector) bool {
	var jump vector
	jump[len(f.sizes)-1] = 1
	if jump = f.beyond(jump); jump.dot(&jump) > 1e-12 {
		part.add(-part.dot(&jump)/jump.dot(&jump), &jump)
	}
	return part.dot(&part) > exactError
}

// stairs counts the chosen terms, with one more, that rise only now and then.
func (f *formulaSearch) stairs(t int) (count int) {
	for _, t := range append(f.chosen, t) {
		if f.levels[t] < len(f.sizes)-2 {
			count++
		}
	}
	return count
}

// levels counts the values that a class's slowest factors take, or is the number of sizes if it has none.
// The first size is left out, since a step there would explain away any count.
func (s *scales) levels(c Class, round func(float64) float64) int {
	if c.Stars == 0 && c.LogLogs == 0 {
		return len(s.sizes)
	}
	var values []float64
	for _, at := range s.sizes[1:] {
		values = append(values, Class{LogLogs: c.LogLogs, Stars: c.Stars}.rounded(at.n, round))
	}
	return len(slices.Compact(values))
}

// tryOtherPower finds the power that best leads the chosen terms, by Gauss and Newton's method.
func (f *formulaSearch) tryOtherPower(residual vector, rarity float64) {
	const tries = 12
	power, largest := f.slope(), f.sizes[len(f.sizes)-1].n
	for range tries {
		column := f.column(func(n float64) float64 { return math.Pow(n/largest, power) })
		change := column // as the power rises
		for k, at := range f.sizes {
			change[k] *= math.Log(at.n / largest)
		}
		u, v, left := f.beyond(f.weigh(column)), f.beyond(f.weigh(change)), residual
		v.add(-v.dot(&u)/u.dot(&u), &u)
		along := left.dot(&u) / u.dot(&u)
		left.add(-along, &u)
		step := left.dot(&v) / v.dot(&v) / along
		if math.Abs(step) > precision/10 {
			power += max(-0.3, min(step, 0.3))
			continue
		}
		class := Class{Power: exponent(hundredths(power))}
		leads := len(f.chosen) == 0 || f.terms[f.chosen[len(f.chosen)-1]].class.Power < class.Power
		if leads && along > 0 && f.fits(&left) && !f.isNamed(class.Power) {
			f.scoreAround(power, 1/(along*math.Sqrt(v.dot(&v))), &column, &change, rarity)
		}
		return
	}
}

// scoreAround shares a formula's evidence among the powers that its error allows.
func (f *formulaSearch) scoreAround(power, doubt float64, column, change *vector, rarity float64) {
	for _, off := range []float64{-1.5, 0, 1.5} {
		class := Class{Power: exponent(hundredths(power + off*doubt))}
		f.score(term{class, otherRarity(class.Power) + off*off/2 - 0.4}, column, change, rarity)
	}
}

// score credits a formula that fits. A change stands for a leading power that was fitted too.
func (f *formulaSearch) score(leader term, column, change *vector, rarity float64) {
	var lower covariance
	for _, t := range f.chosen {
		if lower.include(&f.columns[t], lowerSpread); f.terms[t].class != (Class{}) {
			rarity++
		}
	}
	if change != nil {
		lower.include(change, 1)
	}
	for _, off := range []float64{exactError, roundingError} {
		var noise covariance
		for k := range f.sizes {
			relative := off * f.unit * f.units[k]
			noise[k][k] = relative*relative + precision*precision
		}
		g := newGaussian(len(f.sizes), &lower, &noise)
		counts := g.whiten(&f.counts)
		f.credit(leader, g.evidence(&counts, f.leading(*column))-rarity-unusual, 0)
	}
}
