package grade

import (
	"slices"

	"pram/internal/growth"
)

const (
	tellingSizes  = 8    // the largest ones
	plainExcess   = 1.25 // a rise in count per allowed growth that rounding seldom explains
	evenRises     = 0.65 // the least of some even rises, over the greatest
	evenLateRises = 0.9  // the same for the last four, where rounding matters less
	noise         = 1e-3
)

// exceeds reports whether counts grow faster than allowed. A fit alone would wrong some honest
// programs, because rounding makes their counts a sawtooth: n / 2^⌈log log n⌉ blocks cost just what
// n / 16 do, until the next tooth. So a slight excess counts only if it builds up evenly.
func exceeds(points []growth.Point, allowed growth.Class) bool {
	if !growth.Separates(sizesOf(points), allowed) {
		return false
	}
	telling := points[max(len(points)-tellingSizes, 0):]
	perUnit := func(p growth.Point) float64 { return p.Count / allowed.At(p.Size) }
	plain := perUnit(telling[len(telling)-1]) > plainExcess*perUnit(telling[0])
	even := risesEvenly(margins(telling, allowed))
	if even && len(telling) == tellingSizes {
		return true // the mark of one more logarithm, and too long a run for chance
	}
	return (plain || even) && growth.Fit(points).Exceeds(allowed)
}

// margins gives what a further unit of allowed growth costs, from each size to the next.
func margins(points []growth.Point, allowed growth.Class) (costs []float64) {
	for k, p := range points[1:] {
		cost := p.Count
		if units := allowed.At(p.Size) - allowed.At(points[k].Size); units != 0 {
			cost = (p.Count - points[k].Count) / units
		}
		costs = append(costs, cost)
	}
	return costs
}

// risesEvenly wants each value above the one before by about the same amount.
func risesEvenly(values []float64) bool {
	var rises []float64
	for k, value := range values[1:] {
		rises = append(rises, value-values[k])
	}
	within := func(share float64, rises []float64) bool { return slices.Min(rises) >= share*slices.Max(rises) }
	return values[len(rises)] > values[0]*(1+noise) && within(evenRises, rises) && within(evenLateRises, rises[max(len(rises)-4, 0):])
}

func sizesOf(points []growth.Point) (sizes []float64) {
	for _, p := range points {
		sizes = append(sizes, p.Size)
	}
	return sizes
}
