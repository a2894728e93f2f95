package growth

import (
	"cmp"
	"math"
	"slices"
)

const (
	mostRise      = 6    // of a stair; one that climbs further is as good as a curve
	stairNoise    = 0.01 // the most that still lets a step be told from chance
	jumpRarity    = 3    // of a step that does not recur, as at the cut-off of a base case
	paceSamples   = 16
	pastBaseCases = 8 // the size from which steps keep a pace
)

// A stair is a whole number of rounds at each size, counted from 0.
type stair []float64

// A pace is a class with which a number of rounds may rise, by about one round per unit of the class.
type pace struct {
	term
	spread float64 // of the logarithm of the rounds per unit
}

func paces() []pace {
	return []pace{
		{term{Class{Stars: 1}, rare}, 0.5},
		{term{Class{LogLogs: 1}, 3}, 0.4},
		{term{Class{Logs: 1}, usual}, 1},
		{term{Class{Power: 0.5}, unusual}, 3},
		{term{Class{Power: 1}, usual}, 5},
	}
}

// tryStairs explains the counts as a base term times a number of rounds that rises only now and then,
// which a curve would smooth into some other class. The lower terms include the base.
func (s *scales) tryStairs(base term, lower *covariance, noises []noise) {
	for _, rounds := range s.stairs(base.class) {
		column := s.column(base.class.smooth)
		for k, passed := range rounds {
			column[k] *= passed + 1
		}
		leaders := s.climbers(base, rounds)
		for k := range noises {
			if noises[k].size > stairNoise {
				continue
			}
			g := newGaussian(len(s.sizes), lower, &noises[k].covariance)
			counts := g.whiten(&s.counts)
			evidence := g.evidence(&counts, s.leading(column)) - noiseRarity
			for _, leader := range leaders {
				s.credit(leader, evidence, 0)
			}
		}
	}
}

// stairs reads steps off the counts over a base: their largest rise, their two largest, and so on.
func (s *scales) stairs(base Class) (all []stair) {
	rises, order := make([]float64, len(s.sizes)), []int{}
	for k := 1; k < len(s.sizes); k++ {
		before, at := s.sizes[k-1], s.sizes[k]
		if rises[k] = at.mean/base.smooth(at.n) - before.mean/base.smooth(before.n); rises[k] > 0 {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(rises[j], rises[i]) })
	for steps := 1; steps <= min(len(order), len(s.sizes)-2); steps++ {
		rounds, unit := make(stair, len(s.sizes)), rises[order[steps-1]]
		for k := 1; k < len(rounds); k++ {
			if rounds[k] = rounds[k-1]; slices.Contains(order[:steps], k) {
				rounds[k] += math.Round(rises[k] / unit)
			}
		}
		if rounds.rise() <= mostRise {
			all = append(all, rounds)
		}
	}
	return all
}

func (rounds stair) rise() float64 { return rounds[len(rounds)-1] - rounds[0] }

// climbers lists the classes that a base on a stair may be, each as rare as it is to climb just so.
func (s *scales) climbers(base term, rounds stair) []term {
	first := min(slices.IndexFunc(s.sizes, func(at size) bool { return at.n >= pastBaseCases }), len(rounds)-2)
	first = max(first, 0)
	perJump := jumpRarity + math.Log(float64(len(rounds)))
	base.rarity += rounds[first] * jumpRarity
	all := []term{{base.class, base.rarity + rounds[first:].rise()*perJump}}
	for _, p := range paces() {
		if chance := p.chanceOf(rounds[first:], s.sizes[first:]); chance > 0 {
			all = append(all, term{base.class.times(p.class, 1), base.rarity + p.rarity - math.Log(chance)})
		}
	}
	return all
}

// chanceOf is the chance that a multiple of the pace, shifted at random and rounded down, is the stair.
func (p pace) chanceOf(rounds stair, sizes []size) (chance float64) {
	var heights vector
	for k, at := range sizes {
		heights[k] = p.class.smooth(at.n)
	}
	const width = 2.0 / paceSamples // rounding moves the whole rise by less than 1 either way
	for rise := max(rounds.rise()-1, 0) + width/2; rise < rounds.rise()+1; rise += width {
		multiple := rise / (heights[len(rounds)-1] - heights[0])
		least, most := math.Inf(1), math.Inf(-1)
		for k, passed := range rounds {
			off := passed - multiple*heights[k]
			least, most = min(least, off), max(most, off)
		}
		unusualness := math.Log(multiple) / p.spread
		density := math.Exp(-unusualness*unusualness/2) / (math.Sqrt(2*math.Pi) * p.spread * rise)
		shifts := max(0, 1-(most-least))
		if p.class.Power > 0 { // a quotient or a root is rounded as it is
			shifts = max(0, 1-math.Ceil(most)+math.Ceil(least))
		}
		chance += shifts * density * width
	}
	return chance
}
