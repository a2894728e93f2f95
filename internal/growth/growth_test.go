package growth_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/growth"
)

func lg(n float64) float64 { return math.Ceil(math.Log2(n)) }

func powers(from, to, by int) (sizes []float64) {
	for k := from; k <= to; k += by {
		sizes = append(sizes, math.Ldexp(1, k))
	}
	return sizes
}

func fit(sizes []float64, count func(n float64) float64) growth.Result {
	var points []growth.Point
	for _, n := range sizes {
		points = append(points, growth.Point{Size: n, Count: count(n)})
	}
	return growth.Fit(points)
}

func class(t *testing.T, text string) growth.Class {
	sum, err := growth.ParseSum(text)
	require.NoError(t, err)
	require.Equal(t, growth.Sum{{N: sum[0].N}}, sum)
	return sum[0].N
}

type curve struct {
	name, class, below string // below is a class that the count exceeds
	count              func(n float64) float64
}

func exactCurves() []curve {
	return []curve{
		{"constant", "1", "", func(float64) float64 { return 7 }},
		{"nothing", "1", "", func(float64) float64 { return 0 }},
		{"tree", "log n", "1", func(n float64) float64 { return lg(n) + 1 }},
		{"tree after a long start", "log n", "1", func(n float64) float64 { return lg(n) + 100 }},
		{"tree less its top", "log n", "1", func(n float64) float64 { return 6*lg(n) - 15 }},
		{"bitonic steps", "log² n", "log n", func(n float64) float64 { return lg(n) * (lg(n) + 1) / 2 }},
		{"hidden square", "log² n", "log n", func(n float64) float64 { return 5*lg(n) + lg(n)*lg(n)/8 + 9 }},
		{"hidden loop", "n", "log n", func(n float64) float64 { return 4*lg(n) + n/16 + 3 }},
		{"scan work", "n", "log n", func(n float64) float64 { return 4*n - 3*lg(n) - 5 }},
		{"scan with overhead", "n", "log n", func(n float64) float64 { return 2*n + 30*lg(n) + 100 }},
		{"doubling", "n log n", "n", func(n float64) float64 { return n*lg(n) - n + 1 }},
		{"doubling on a part", "n log n", "n", func(n float64) float64 { return 6*n + n/16*(lg(n)-4) + 2*lg(n) + 3 }},
		{"bitonic work", "n log² n", "n log n", func(n float64) float64 { return n*lg(n)*(lg(n)+1)/4 + n + 2 }},
		{"all pairs", "n²", "n log n", func(n float64) float64 { return n*(n-1)/2 + 3*n }},
		{"product", "n³", "n² log n", func(n float64) float64 { return 2*n*n*n - n*n }},
	}
}

// Counts that round, which no sum of classes matches exactly.
func steppedCurves() []curve {
	blocks := func(n float64) float64 { return math.Ceil(n / lg(n)) }
	return []curve{
		{"blocks of log n: steps", "log n", "1", func(n float64) float64 { return 2*lg(n) + 4*lg(blocks(n)) + 3 }},
		{"blocks of log n: work", "n", "log n", func(n float64) float64 { return 2*n + blocks(n)*lg(blocks(n)) + 5 }},
		{"padded blocks", "n", "log n", func(n float64) float64 { return 3*n + 4*math.Exp2(lg(blocks(n))) }},
		{"blocks less their heads", "n", "log n", func(n float64) float64 { return 3*n - 2*blocks(n) + lg(n) }},
		{"blocks of a power of two", "log n", "1", func(n float64) float64 {
			block := math.Exp2(math.Floor(math.Log2(lg(n))))
			return 2*block + 8*lg(n/block) + 9
		}},
		{"four-way tree", "log n", "1", func(n float64) float64 { return 7*math.Ceil(lg(n)/2) + 2 }},
		{"square blocks", "√n", "log n", func(n float64) float64 { return 3*math.Floor(math.Sqrt(n)) + 4 }},
		{"padded tree", "n", "log n", func(n float64) float64 { return 4*math.Exp2(lg(n)) + n - 3 }},
	}
}

func TestNamesTheLeadingTerm(t *testing.T) {
	for _, sizes := range [][]float64{powers(4, 16, 1), powers(4, 16, 2), powers(4, 10, 1), powers(6, 12, 1)} {
		for _, c := range exactCurves() {
			assert.Equal(t, c.class, fit(sizes, c.count).String(), "%s at %v", c.name, sizes)
		}
	}
}

func TestFitsTheExponent(t *testing.T) {
	for want, count := range map[string]func(n float64) float64{
		"n^2.81":      func(n float64) float64 { return 25*math.Pow(7, lg(n)) - 24*n*n + 1 },
		"n^1.58":      func(n float64) float64 { return 9*math.Pow(3, lg(n)) - 8*n },
		"n^2.32":      func(n float64) float64 { return math.Pow(5, lg(n)) + 2*lg(n) + 1 },
		"n^1.1":       func(n float64) float64 { return math.Round(40 * math.Pow(n, 1.1)) },
		"n^5":         func(n float64) float64 { return math.Pow(n, 5) + n*n },
		"n^1.5 log n": func(n float64) float64 { return math.Round(math.Pow(n, 1.5)*lg(n)) + n },
	} {
		result := fit(powers(1, 9, 1), count)
		assert.Equal(t, want, result.String())
		assert.False(t, result.Exceeds(class(t, want)), want)
		assert.True(t, result.Exceeds(class(t, "n log n")), want)
	}
}

func TestOffersNoPowerForExponentialCounts(t *testing.T) {
	for _, sizes := range [][]float64{{1, 2, 3, 4, 5, 6, 7, 8}, {2, 4, 8, 16}, {8, 10, 12, 14, 16, 18, 20}} {
		assert.Empty(t, fit(sizes, math.Exp2).Likely, sizes)
		assert.Empty(t, fit(sizes, func(n float64) float64 { return math.Round(n*math.Pow(1.6, n)) + 3 }).Likely, sizes)
	}
}

func TestKnowsTheIteratedLogarithm(t *testing.T) {
	star := class(t, "log* n")
	assert.Equal(t, []float64{1, 2, 3, 3, 4, 4, 5}, []float64{star.At(2), star.At(4), star.At(5), star.At(16), star.At(17), star.At(65536), star.At(65537)})
	result := fit(powers(1, 20, 1), func(n float64) float64 { return 2*star.At(n) + 3 })
	assert.Equal(t, "log* n", result.String())
	assert.False(t, result.Exceeds(star))
	assert.True(t, fit(powers(4, 14, 1), lg).Exceeds(star))
	assert.Equal(t, "log log n", fit(powers(2, 20, 1), func(n float64) float64 { return 3 * lg(lg(n)) }).String())
}

func TestExceedsOnlyTheClassesBelow(t *testing.T) {
	for _, sizes := range [][]float64{powers(4, 16, 1), powers(4, 16, 2), powers(4, 12, 1), powers(6, 14, 1), powers(7, 16, 1)} {
		for _, c := range append(exactCurves(), steppedCurves()...) {
			result := fit(sizes, c.count)
			assert.False(t, result.Exceeds(class(t, c.class)), "%s at %v is %v", c.name, sizes, result)
			if c.below != "" {
				assert.True(t, result.Exceeds(class(t, c.below)), "%s at %v is %v", c.name, sizes, result)
			}
		}
	}
}

func TestAwkwardSizesBlameNobody(t *testing.T) {
	for _, sizes := range [][]float64{{10, 100, 1000, 1e4, 1e5}, {17, 60, 255, 1000, 4097, 16000}, {100, 200, 300, 400, 500}, powers(4, 12, 2)} {
		for _, c := range append(exactCurves(), steppedCurves()...) {
			result := fit(sizes, c.count)
			assert.False(t, result.Exceeds(class(t, c.class)), "%s at %v is %v", c.name, sizes, result)
		}
	}
}

func TestNoiseIsNotGrowth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	blamed, missed := 0, 0
	const trials = 200
	for range trials {
		noise := func() float64 { return 1 + 0.05*random.NormFloat64() }
		if fit(powers(4, 14, 1), func(n float64) float64 { return 5 * n * noise() }).Exceeds(class(t, "n")) {
			blamed++
		}
		if !fit(powers(4, 14, 1), func(n float64) float64 { return n * lg(n) * noise() }).Exceeds(class(t, "n")) {
			missed++
		}
	}
	assert.Zero(t, blamed)
	assert.Less(t, missed, trials/10)
}

func TestSaysWhenItCannotTell(t *testing.T) {
	assert.Equal(t, "cannot tell", fit([]float64{16, 32}, lg).String())
	assert.Equal(t, "cannot tell", fit(powers(2, 9, 1), func(n float64) float64 { return 1 + 50*math.Mod(lg(n), 2) }).String())
	assert.Contains(t, fit([]float64{100, 101, 102}, func(n float64) float64 { return n + math.Mod(n, 2) }).String(), "cannot tell")
	assert.True(t, fit(powers(1, 6, 1), math.Exp2).Exceeds(class(t, "n^2")))
}

func TestSizesWithinADoublingTellNothing(t *testing.T) {
	var sizes []float64
	for n := 33.0; n <= 64; n++ {
		sizes = append(sizes, n)
	}
	assert.Equal(t, "cannot tell", fit(sizes, lg).String())
}

func TestEverySizeInARange(t *testing.T) {
	var sizes []float64
	for n := 1.0; n <= 1000; n++ {
		sizes = append(sizes, n)
	}
	assert.Equal(t, "log n", fit(sizes, func(n float64) float64 { return 2*lg(n) + 1 }).String())
}

func TestSeparates(t *testing.T) {
	assert.True(t, growth.Separates(powers(4, 12, 2), class(t, "n")))
	assert.False(t, growth.Separates(powers(4, 12, 4), class(t, "n")), "too few")
	assert.False(t, growth.Separates([]float64{100, 200, 300, 400, 500}, class(t, "log n")), "too close")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"1": "1", "O(1)": "1", "Θ(N lg N)": "n log n", "log^2 n": "log² n", "log2(n)^2": "log² n", "n * log(n)": "n log n",
		"sqrt(n)": "√n", "n^2/log n": "n² / log n", "log log n": "log log n", "n^1.5": "n^1.5", "1/n": "1 / n",
		"log* n": "log* n", "O(n log*(n))": "n log* n", "log^* n": "log* n", "log n * n": "n log n", "log(n^2)": "log n",
		"n^2.807": "n^2.81", "O(n^log2(7))": "n^2.81", "n^(2/3)": "n^0.67", "(n log n)^2": "n² log² n", "log n / log log n": "log n / log log n",
		"n / (log n log log n)": "n / log n / log log n", "n sqrt n": "n^1.5", "log log² n": "log log² n", "log n^2": "log² n",
	} {
		assert.Equal(t, want, class(t, text).String())
		assert.Equal(t, class(t, text), class(t, want))
	}
	for _, text := range []string{"", "fast", "2^n", "log", "log*", "sqrt(log n)", "sqrt(n log n)", "log^1.5 n", "log log log n", "log log* n", "(n", "n)", "n^"} {
		_, err := growth.ParseSum(text)
		assert.Error(t, err, text)
	}
}

func TestParseSum(t *testing.T) {
	for text, want := range map[string]string{
		"O(n/p + log p)": "n / p + log p", "n^2/sqrt(p) + p log p + 1": "n² / √p + p log p + 1", "n log n / p": "n log n / p",
		"n / log n * log p": "n log p / log n", "Θ(p^1.5 log p)": "p^1.5 log p",
	} {
		for _, written := range []string{text, want} {
			sum, err := growth.ParseSum(written)
			require.NoError(t, err)
			assert.Equal(t, want, sum.String())
		}
	}
	for _, text := range []string{"log(n / p)", "n +", "(n + p) log n"} {
		_, err := growth.ParseSum(text)
		assert.Error(t, err, text)
	}
}

func ExampleFit() {
	steps := []growth.Point{{Size: 16, Count: 11}, {Size: 64, Count: 15}, {Size: 256, Count: 19}, {Size: 1024, Count: 23}}
	fmt.Println(growth.Fit(steps))
	// Output: log n
}

func BenchmarkFit(b *testing.B) {
	for b.Loop() {
		fit(powers(4, 16, 1), lg)
	}
}
