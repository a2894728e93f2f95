// Package growth names the order of growth of a count that was measured at several sizes.
//
// It weighs explanations of the counts by Bayes' rule, and credits each to its leading term. There are
// three kinds. A formula is a sum of a few terms that gives every count, but for rounding; most
// deterministic programs have one, and it settles the matter even if the leading term is still small
// or has an unusual power. A curve is a leading term, any mixture of lower terms, and noise; it explains
// randomised runs, queues and awkward rounding. A stair is a term times a number of rounds that seldom
// rises, as log log n does; it counts for every class that could climb so. Every coefficient is paid for
// in evidence, so a further term has to earn its place.
//
// A class is named only if it leaves almost no chance to the others. The priors were chosen on the
// synthetic series of the tests, which also measure how often that verdict is wrong.
package growth

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// Point is a count at a size.
type Point struct{ Size, Count float64 }

// Result is what a set of points says about their growth.
type Result struct {
	// Likely lists the classes that explain the counts, the best first. It has one if the data rules
	// out all others, and none if the sizes are too few or too close, or no class comes near.
	Likely []Class
	chance map[Class]float64
	sizes  []size
}

const (
	fewestSizes    = 3
	soundSizes     = 5     // with fewer, a lower-order term can pass for growth
	mostSizes      = 12    // the largest ones: small sizes show base cases, not growth
	rivalOdds      = 0.02  // a class this likely beside the best is worth naming
	sure           = 0.97  // the chance at which we name a class
	sureWithTheory = 0.9   // the same where theory offers only a few
	convincing     = 0.99  // the chance at which we hold growth against a program
	worstMisfit    = 0.3   // the relative error past which a curve explains nothing
	samePower      = 0.011 // powers this near differ by rounding
)

// Fit weighs each class by how well it explains the counts, together with lower-order terms and noise.
// Counts at one size are averaged, and their spread counts as noise. Powers of two give the sharpest
// answer, because counts that round a logarithm up or pad their input are exact there.
//
// If theory offers only a few classes, name them as expected: any other then needs far more evidence.
func Fit(points []Point, expected ...Class) Result {
	sizes := telling(points)
	if len(sizes) < fewestSizes || sizes[len(sizes)-1].n < 2*sizes[0].n { // within a doubling, a rounded log n may not move
		return Result{}
	}
	chance, misfit := weigh(sizes, expected)
	result := Result{chance: chance, sizes: sizes}
	if misfit <= worstMisfit {
		result.Likely = result.likely(expected != nil)
	}
	if len(result.Likely) > 1 && compounds(sizes) {
		result.Likely = nil
	}
	return result
}

// compounds reports whether steep counts grow by the same share at each further size, as 2ⁿ does. The nearest
// classes are then no candidates, since under any power that share halves when the size doubles.
func compounds(sizes []size) bool {
	rate := func(k int) float64 { return math.Log(sizes[k].mean/sizes[k-1].mean) / (sizes[k].n - sizes[k-1].n) }
	last, half := len(sizes)-1, len(sizes)-1
	for half > 1 && 2*sizes[half].n > sizes[last].n {
		half--
	}
	return rate(last)*sizes[last].n > 2 && rate(last) > 0.8*rate(half)
}

func (r Result) likely(backed bool) []Class {
	ranked := sorted(r.chance)
	slices.SortStableFunc(ranked, func(c, d Class) int { return cmp.Compare(r.chance[d], r.chance[c]) })
	best := ranked[0]
	rivals := slices.DeleteFunc(ranked, func(c Class) bool { return c.alike(best) })
	if chance := r.chanceOf(best.alike); chance >= sure || backed && chance >= sureWithTheory {
		return []Class{best}
	}
	named := 1
	for named < len(rivals) && r.chance[rivals[named]] >= rivalOdds*r.chance[best] {
		named++
	}
	return append([]Class{best}, rivals[:named]...)
}

// alike ignores the last digit of a power.
func (c Class) alike(d Class) bool {
	near := math.Abs(c.Power-d.Power) < samePower
	c.Power = d.Power
	return near && c == d
}

func (r Result) chanceOf(counts func(Class) bool) (sum float64) {
	for _, class := range sorted(r.chance) {
		if counts(class) {
			sum += r.chance[class]
		}
	}
	return sum
}

// sorted fixes the order of a sum, and so its last bits.
func sorted(chance map[Class]float64) []Class {
	return slices.SortedFunc(maps.Keys(chance), Class.Compare)
}

// Class is the best class, and whether the data rules out every other.
func (r Result) Class() (best Class, alone bool) {
	if len(r.Likely) == 0 {
		return Class{}, false
	}
	return r.Likely[0], len(r.Likely) == 1
}

// Exceeds reports whether the counts clearly grow faster than a class. In doubt, they do not.
func (r Result) Exceeds(stated Class) bool {
	above := r.chanceOf(func(c Class) bool { return c.Compare(stated) > 0 && !c.alike(stated) })
	return above >= convincing || len(r.Likely) == 0 && outruns(r.sizes, stated.Next())
}

// outruns judges counts that no class fits, such as 2ⁿ: they must pull away from c at each of the last sizes.
func outruns(sizes []size, c Class) bool {
	if len(sizes) < fewestSizes {
		return false
	}
	last := sizes[len(sizes)-fewestSizes:]
	ratio := func(k int) float64 { return last[k].mean / c.At(last[k].n) }
	return ratio(1) > 1.5*ratio(0) && ratio(2) > 1.5*ratio(1)
}

// In words the result as a function of the named variable: "log p" or "cannot tell (log p or √p)".
func (r Result) In(variable string) string {
	var names []string
	for _, class := range slices.SortedFunc(slices.Values(r.Likely), Class.Compare) {
		names = append(names, class.In(variable))
	}
	switch {
	case len(names) == 0:
		return "cannot tell"
	case len(names) == 1:
		return names[0]
	case len(names) > 3:
		return "cannot tell (from " + names[0] + " to " + names[len(names)-1] + ")"
	}
	return "cannot tell (" + strings.Join(names, " or ") + ")"
}

func (r Result) String() string { return r.In("n") }

// Separates reports whether counts at these sizes can tell a class from its Next:
// there must be five sizes, over which the two drift apart by half.
func Separates(sizes []float64, c Class) bool {
	points := make([]Point, len(sizes))
	for k, size := range sizes {
		points[k] = Point{size, 1}
	}
	kept := telling(points)
	if len(kept) < soundSizes {
		return false
	}
	gap := func(at size) float64 { return c.Next().At(at.n) / c.At(at.n) }
	return gap(kept[len(kept)-1]) >= 1.5*gap(kept[0])
}
