package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pram/internal/report"
)

func TestNumbersAreGroupedInThrees(t *testing.T) {
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1,000", -100: "-100", -100000: "-100,000", 1 << 20: "1,048,576"} {
		assert.Equal(t, want, report.Number(n))
	}
	for x, want := range map[float64]string{0.30000000000000004: "0.3", 1234.5: "1,234.5", 12: "12", 1<<45 + 1: "35,184,372,088,833", 1e300: "1e+300"} {
		assert.Equal(t, want, report.Decimal(x))
	}
}
