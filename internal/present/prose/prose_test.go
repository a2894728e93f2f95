package prose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pram/internal/present/prose"
)

func TestNumbersAreGroupedInThrees(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1,000", -100: "-100", -100000: "-100,000", 1 << 20: "1,048,576"} {
		assert.Equal(t, want, prose.Number(n))
	}
	for x, want := range map[float64]string{0.30000000000000004: "0.3", 1234.5: "1,234.5", 12: "12", 1<<45 + 1: "35,184,372,088,833", 1e300: "1e+300"} {
		assert.Equal(t, want, prose.Decimal(x))
	}
}

func TestRoundingKeepsTwoDigitsThatMatter(t *testing.T) {
	for x, want := range map[float64]string{3: "3", 2.345678: "2.35", 1234.5678: "1,235", 0.004567: "0.0046", 1e-9: "1e-09", 1e20: "1e+20"} {
		assert.Equal(t, want, prose.Rounded(x))
	}
}

func TestANounAgreesWithItsNumber(t *testing.T) {
	assert.Equal(t, "0 nodes", prose.Count(0, "node"))
	assert.Equal(t, "1 node", prose.Count(1, "node"))
	assert.Equal(t, "1,024 nodes", prose.Count(1024, "node"))
}

func TestWrapCountsLettersAndKeepsWordsWhole(t *testing.T) {
	assert.Equal(t, []string{"√p ≤ p", "hypercube", "a b"}, prose.Wrap("√p ≤  p hypercube a\nb", 6))
}
