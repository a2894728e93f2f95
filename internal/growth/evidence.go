package growth

import (
	"math"
	"slices"
)

// The priors, beside the terms' rarities.
const (
	surprise    = 4     // the further rarity of a class that was not expected
	lowerSpread = 0.6   // about how much of a count a usual lower term makes up, where it matters most
	leastNoise  = 0.002 // relative; counts that are smoother have a formula, or else a curve that we lack
	noiseRarity = 3     // of one kind and strength of noise, beside a formula
	lowerGap    = 0.2   // by which a power must exceed another to be told from it as a lower term
)

// precision is a relative error that is only that of the arithmetic.
const precision = 1e-6

// scales weighs the classes that may lead one series. Every vector holds values over the counts,
// so that an error is relative.
type scales struct {
	sizes    []size
	counts   vector // all 1, but for counts of 0
	units    vector // what a count of 1 amounts to
	terms    []term
	expected []Class
	// evidence sums the chance of the counts, over all the explanations that a class leads.
	evidence map[Class]float64
	best     float64 // the logarithm of the best explanation's evidence, to which the sums are relative
	misfit   float64 // the relative error that it leaves
}

// weigh gives the chance of each class, and the relative error of the best explanation.
func weigh(sizes []size, expected []Class) (chance map[Class]float64, misfit float64) {
	s := scales{sizes: sizes, terms: terms(), expected: expected, evidence: map[Class]float64{}, best: math.Inf(-1), misfit: math.Inf(1)}
	largest := 0.0
	for _, at := range sizes {
		largest = max(largest, at.mean)
	}
	if largest == 0 {
		return map[Class]float64{{}: 1}, 0
	}
	for k, at := range sizes {
		if s.units[k] = 1 / at.mean; at.mean == 0 {
			s.units[k] = 1 / min(1, largest)
		}
		s.counts[k] = at.mean * s.units[k]
	}
	// A term that is far steeper than the counts cannot be seen in them.
	s.terms = slices.DeleteFunc(s.terms, func(t term) bool { return t.class.Power > max(s.slope(), 0)+1.2 })
	s.tryFormulas()
	if s.best < -float64(len(sizes))*math.Log(leastNoise)+5 { // or else no curve can come near
		s.tryCurves()
	}
	total := 0.0
	for _, class := range sorted(s.evidence) {
		total += s.evidence[class]
	}
	for class := range s.evidence {
		s.evidence[class] /= total
	}
	return s.evidence, s.misfit
}

// credit adds an explanation to the evidence for its leading class.
func (s *scales) credit(leader term, evidence, misfit float64) {
	const negligible = 20
	if evidence -= leader.rarity; s.expected != nil && !slices.Contains(s.expected, leader.class) {
		evidence -= surprise
	}
	if evidence > s.best {
		for class := range s.evidence {
			s.evidence[class] *= math.Exp(s.best - evidence)
		}
		s.best, s.misfit = evidence, misfit
	}
	if evidence < s.best-negligible {
		return
	}
	s.evidence[leader.class] += math.Exp(evidence - s.best)
	if leader.class.Stars != 0 && misfit > 0 { // only a formula tells log* n from a count that is levelling off
		leader.class.Stars = 0
		s.evidence[leader.class] += math.Exp(evidence - s.best)
	}
}

// column is a function over the counts, scaled so that its largest entry is 1.
func (s *scales) column(f func(n float64) float64) (v vector) {
	for k, at := range s.sizes {
		v[k] = f(at.n) * s.units[k]
	}
	v.scale(1 / slices.Max(v[:]))
	return v
}

// leading scales a column so that its last entry is 1.
func (s *scales) leading(column vector) *vector {
	column.scale(1 / column[len(s.sizes)-1])
	return &column
}

// slope is the power of the size with which the counts end, over at least a doubling.
func (s *scales) slope() float64 {
	last := len(s.sizes) - 1
	from := last - 1
	for from > 0 && s.sizes[last].n < 3*s.sizes[from].n {
		from--
	}
	return s.slopeFrom(from)
}

func (s *scales) slopeFrom(from int) float64 {
	last := len(s.sizes) - 1
	return math.Log(s.units[from]/s.units[last]) / math.Log(s.sizes[last].n/s.sizes[from].n)
}

// tryCurves explains the counts as a leading term, some amount of every lower term, and noise.
func (s *scales) tryCurves() {
	noises, others := s.noises(), s.otherPowers()
	var lower covariance
	last, slope := len(s.sizes)-1, s.slope()
	flattest := min(slope, s.slopeFrom(0), s.slopeFrom(last/2)) - 1 // noise may have steepened the end
	for t, named := range s.terms {
		column := s.column(named.class.smooth)
		leaders, columns := []term{named}, []*vector{s.leading(column)}
		// A power that has no name has the terms below it that are clearly lower.
		for len(others) > 0 && (t == len(s.terms)-1 || others[0].class.Power < named.class.Power+lowerGap) {
			leaders, columns, others = append(leaders, others[0]), append(columns, s.leading(s.column(others[0].class.At))), others[1:]
		}
		if len(leaders) > 1 || flattest < named.class.Power && named.class.Power < max(slope, 0)+0.6 {
			for k := range noises {
				g := newGaussian(len(s.sizes), &lower, &noises[k].covariance)
				counts := g.whiten(&s.counts)
				for l, leader := range leaders {
					s.credit(leader, g.evidence(&counts, columns[l])-noiseRarity, noises[k].size)
				}
			}
		}
		lower.include(&column, s.spreadOf(named))
		if c := named.class; c.LogLogs == 0 && c.Stars == 0 && c.Power >= 0 && flattest < c.Power {
			s.tryStairs(named, &lower, noises)
		}
	}
}

// spreadOf is about how much of a count a lower term makes up. A term that falls matters only in counts that do.
func (s *scales) spreadOf(t term) float64 {
	if t.class.Power < 0 && s.sizes[1].mean < s.sizes[0].mean {
		t.rarity--
	} else if t.class.Power < 0 {
		t.rarity += rare
	}
	return lowerSpread * math.Exp(-0.8*t.rarity)
}

// otherPowers lists the powers near the counts' slope that are not among the terms.
func (s *scales) otherPowers() (others []term) {
	const step, reach = 0.02, 20
	middle := math.Round(s.slope() / step)
	for k := -reach; k <= reach; k++ {
		if power := exponent(hundredths((middle + float64(k)) * step)); !s.isNamed(power) {
			others = append(others, term{Class{Power: power}, otherRarity(power) - math.Log(step)})
		}
	}
	return others
}

// otherRarity is that of a unit's worth of powers that are not among the terms. One near a whole
// number is far more likely a logarithm in disguise.
func otherRarity(power float64) float64 {
	return unusual + exotic*max(0, 1-math.Abs(power-math.Round(power))/0.25)
}

func (s *scales) isNamed(power float64) bool {
	return slices.ContainsFunc(s.terms, func(t term) bool { return t.class.alike(Class{Power: power}) })
}

// noise is one way in which counts may stray from their curve.
type noise struct {
	covariance
	size float64
}

// noises lists each kind of noise at each strength. Where runs were repeated, their spread is part of every one.
func (s *scales) noises() (all []noise) {
	last := len(s.sizes) - 1
	even := func(int) float64 { return 1 }
	for _, kind := range []struct {
		at     func(k int) float64 // how strong it is at each size
		memory float64             // the correlation of neighbouring sizes
	}{
		{even, 0},   // chance
		{even, 0.7}, // rounding in long steps, or a curve that we lack
		{func(k int) float64 { return math.Pow(s.sizes[last].n/s.sizes[k].n, 0.3) }, 0},  // chance that averages out, and base cases
		{func(k int) float64 { return max(s.units[k]/slices.Max(s.units[:]), 0.01) }, 0}, // rounding
	} {
		for size := leastNoise; size < 1; size *= 2 {
			n := noise{size: size}
			for i, at := range s.sizes {
				for j := range i + 1 {
					n.covariance[i][j] = size * size * kind.at(i) * kind.at(j) * math.Pow(kind.memory, float64(i-j))
				}
				n.covariance[i][i] += at.doubt * at.doubt
			}
			all = append(all, n)
		}
	}
	return all
}
