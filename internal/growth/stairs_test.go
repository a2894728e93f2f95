package growth_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// roundsOf counts how often a loop shrinks n before it is at most stop.
func roundsOf(stop float64, shrink func(float64) float64) func(float64) float64 {
	return func(n float64) (rounds float64) {
		for ; n > stop; n = shrink(n) {
			rounds++
		}
		return rounds
	}
}

func TestAStairIsNamedRightlyOrNotAtAll(t *testing.T) {
	for name, loop := range map[string]struct {
		class  string
		rounds func(float64) float64
	}{
		"roots rounded down": {"log log n", roundsOf(2, func(k float64) float64 { return math.Floor(math.Sqrt(k)) })},
		"roots rounded up":   {"log log n", roundsOf(2, func(k float64) float64 { return math.Ceil(math.Sqrt(k)) })},
		"a halved logarithm": {"log log n", func(n float64) float64 { return math.Floor(math.Log2(lg(n))) }},
		"logarithms":         {"log* n", roundsOf(1, lg)},
		"shrinking colours":  {"log* n", roundsOf(6, func(k float64) float64 { return 2 * lg(k) })},
		"a 16-way tree":      {"log n", roundsOf(1, func(k float64) float64 { return math.Ceil(k / 16) })},
	} {
		for _, sizes := range [][]float64{powers(2, 20, 1), powers(4, 18, 1), powers(4, 20, 2), powers(6, 18, 1), powers(8, 22, 1)} {
			for want, count := range map[string]func(n float64) float64{
				loop.class:        func(n float64) float64 { return 3*loop.rounds(n) + 2 },
				"n " + loop.class: func(n float64) float64 { return (n+2)*loop.rounds(n) + 2 },
			} {
				result := fit(sizes, count)
				if got, sure := result.Class(); sure && loop.rounds(sizes[max(1, len(sizes)-12)]) < loop.rounds(sizes[len(sizes)-1]) {
					assert.Equal(t, want, got.String(), "%s at %v", name, sizes)
				}
				assert.False(t, result.Exceeds(class(t, want)), "%s at %v is %v", name, sizes, result)
			}
		}
	}
}

func TestEvenStepsAreALogarithm(t *testing.T) {
	levels := func(n float64) float64 { return math.Ceil(lg(n) / 4) }
	assert.Equal(t, "n log n", fit(powers(6, 18, 1), func(n float64) float64 { return (3*n + 16) * levels(n) }).String())
}

func TestAJumpAtTheLastSizeLeavesDoubt(t *testing.T) {
	result := fit(powers(4, 16, 1), func(n float64) float64 { return 8 + 2*math.Floor(n/65536) })
	assert.Contains(t, result.String(), "cannot tell")
	assert.False(t, result.Exceeds(class(t, "1")))
}
