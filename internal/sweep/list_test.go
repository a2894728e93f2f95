package sweep

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExpand(t *testing.T) {
	for list, want := range map[string]string{
		"7":                                  "7",
		"16, 64,256":                         "16 64 256",
		"1..4":                               "1 2 3 4",
		"0..<3,9":                            "0 1 2 9",
		"-2..1":                              "-2 -1 0 1",
		"0..25:10":                           "0 10 20",
		"1..7 by 3":                          "1 4 7",
		"0..0.3:0.1":                         "0 0.1 0.2 0.3",
		"2^2..2^5":                           "4 8 16 32",
		"2^2..2^7:2":                         "4 16 64",
		"10^1..10^3":                         "10 100 1000",
		"2^-2..2^0":                          "0.25 0.5 1",
		"3..100:x3":                          "3 9 27 81",
		"2^4..2^8:x4":                        "16 64 256",
		"1..2^2":                             "1 2 3 4",
		"@../a.txt,@b.txt":                   "@../a.txt @b.txt",
		"9007199254740993..9007199254740994": "9007199254740993 9007199254740994",
	} {
		items, err := expand(list)
		require.NoError(t, err, list)
		assert.Equal(t, want, strings.Join(items, " "), list)
	}
}

func TestExpandRefuses(t *testing.T) {
	for list, want := range map[string]string{
		"5..1": "is empty", "1..": "not a range", "a..b": "not a number", "1..9:0": "not above 0", "0..9:x2": "start above 0",
		"1..9:x1": "factor", "1..inf": "not finite", "1,000": "ambiguous", "1..10^9": "may have 100000 points", "1..1e300:1e-300": "may have",
	} {
		_, err := expand(list)
		assert.ErrorContains(t, err, want, list)
	}
}

func TestSplitKeepsValuesWhole(t *testing.T) {
	assert.Equal(t, []string{"[1,2]", `"a,\"]"`, "3"}, split(`[1,2], "a,\"]",3`))
}
