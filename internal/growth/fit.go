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
	// Likely lists the classes that explain the counts, the best first.
	// It is empty if there are too few sizes or no class comes close.
	Likely []Class
	chance map[Class]float64
	points []Point
}

const (
	fewestSizes = 3
	soundSizes  = 5    // with fewer, a lower-order term can pass for growth
	mostSizes   = 10   // the largest ones: small sizes show base cases, not growth
	rivalOdds   = 0.2  // a class this likely beside the best cannot be ruled out
	convincing  = 0.99 // the chance at which we hold growth against a program
	worstMisfit = 0.3  // the relative error past which a curve explains nothing
)

// Fit weighs each class by how well a multiple of it, plus a few lower-order terms, explains the counts.
// Counts at one size are averaged. Powers of two give the sharpest answer, because counts that
// round a logarithm up or pad their input are exact there.
//
// If theory offers only a few classes, name them as expected: any other then needs far more evidence.
func Fit(points []Point, expected ...Class) Result {
	points = telling(points)
	if len(points) < fewestSizes {
		return Result{}
	}
	chance, misfit := weigh(points, expected)
	// A count that rounds may jump at the last size. So no verdict rests on that size alone.
	if len(points) > soundSizes {
		without, _ := weigh(points[:len(points)-1], expected)
		for class := range chance {
			chance[class] = (chance[class] + without[class]) / 2
		}
	}
	result := Result{chance: chance, points: points}
	if misfit > worstMisfit {
		return result
	}
	ranked := slices.SortedFunc(maps.Keys(chance), func(c, d Class) int {
		return cmp.Or(cmp.Compare(chance[d], chance[c]), c.Compare(d))
	})
	best := chance[ranked[0]]
	result.Likely = slices.DeleteFunc(ranked, func(c Class) bool { return chance[c] < rivalOdds*best })
	return result
}

// Class is the best class, and whether the data rules out every other.
func (r Result) Class() (best Class, sure bool) {
	if len(r.Likely) == 0 {
		return Class{}, false
	}
	return r.Likely[0], len(r.Likely) == 1
}

// Exceeds reports whether the counts clearly grow faster than a class. In doubt, they do not.
func (r Result) Exceeds(stated Class) bool {
	above := 0.0
	for _, term := range terms() {
		if term.class.Compare(stated) > 0 {
			above += r.chance[term.class]
		}
	}
	return above >= convincing || len(r.Likely) == 0 && outruns(r.points, stated.Next())
}

// outruns judges counts that no class fits, such as 2ⁿ: they must pull away from c at each of the last sizes.
func outruns(points []Point, c Class) bool {
	if len(points) < fewestSizes {
		return false
	}
	last := points[len(points)-fewestSizes:]
	ratio := func(k int) float64 { return last[k].Count / c.At(last[k].Size) }
	return ratio(1) > 1.5*ratio(0) && ratio(2) > 1.5*ratio(1)
}

// In words the result as a function of the named variable: "log p" or "cannot tell (log p or √p)".
func (r Result) In(variable string) string {
	var names []string
	for _, class := range r.Likely {
		names = append(names, class.In(variable))
	}
	switch {
	case len(names) == 1:
		return names[0]
	case len(names) == 0 || len(names) > 3:
		return "cannot tell"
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
	if points = telling(points); len(points) < soundSizes {
		return false
	}
	gap := func(p Point) float64 { return c.Next().At(p.Size) / c.At(p.Size) }
	return gap(points[len(points)-1]) >= 1.5*gap(points[0])
}

// telling picks the points that say most about growth, one per size, in rising order.
func telling(points []Point) []Point {
	all := averaged(points)
	powers := slices.DeleteFunc(slices.Clone(all), func(p Point) bool {
		fraction, _ := math.Frexp(p.Size)
		return fraction != 0.5
	})
	if len(powers) >= soundSizes && 2*powers[len(powers)-1].Size > all[len(all)-1].Size {
		all = powers
	}
	// Crowded sizes are thinned, so that those kept span a wide range.
	var kept []Point
	for k, p := range slices.Backward(all) {
		crowded := len(kept) > 0 && len(kept)+k >= mostSizes && 1.4*p.Size > kept[len(kept)-1].Size
		if !crowded && len(kept) < mostSizes {
			kept = append(kept, p)
		}
	}
	slices.Reverse(kept)
	return kept
}

// averaged merges the points of each size, and drops the sizes at which log n is not positive.
func averaged(points []Point) []Point {
	sums, runs := map[float64]float64{}, map[float64]float64{}
	for _, p := range points {
		if p.Size >= 2 && p.Count >= 0 && !math.IsInf(p.Count, 0) {
			sums[p.Size] += p.Count
			runs[p.Size]++
		}
	}
	var merged []Point
	for _, size := range slices.Sorted(maps.Keys(sums)) {
		merged = append(merged, Point{size, sums[size] / runs[size]})
	}
	return merged
}
