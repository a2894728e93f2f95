package permutation_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/emulate/permutation"
	"pram/emulate/topology"
)

func parse(t *testing.T, name, text string) (*topology.Network, []permutation.Pair, error) {
	net, err := topology.New(name, 0)
	require.NoError(t, err)
	pairs, err := permutation.Parse(text, net, 1)
	return net, pairs, err
}

func route(t *testing.T, name, text string) *permutation.Outcome {
	net, pairs, err := parse(t, name, text)
	require.NoError(t, err)
	outcome, err := permutation.Route(net, pairs, nil)
	require.NoError(t, err)
	return outcome
}

func TestReceivers(t *testing.T) {
	for _, c := range []struct {
		net, text string
		want      []int
	}{
		{"ring:4", "shift", []int{1, 2, 3, 0}},
		{"ring:4", "shift:-5", []int{3, 0, 1, 2}},
		{"ring:4", "reverse", []int{3, 2, 1, 0}},
		{"ring:8", "shuffle", []int{0, 2, 4, 6, 1, 3, 5, 7}},
		{"ring:5", "shuffle", []int{0, 2, 4, 1, 3}},
		{"ring:8", "Bit Reversal", []int{0, 4, 2, 6, 1, 5, 3, 7}},
		{"ring:1", "bit-reversal", []int{0}},
		{"mesh:2x3", "transpose", []int{0, 2, 4, 1, 3, 5}},
		{"hypercube:4", "transpose", []int{0, 2, 1, 3}},
		{"ring:3", "[2, 0,\r\n1]\n", []int{2, 0, 1}},
		{"mesh:2x2", "(0,0) -> (1,1), 1-2", []int{3, 2}},
	} {
		_, pairs, err := parse(t, c.net, c.text)
		require.NoError(t, err, c.text)
		assert.True(t, slices.EqualFunc(pairs, c.want, func(p permutation.Pair, to int) bool { return p.To == to }), "%s: %v", c.text, pairs)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"0,1": "names 2 receivers", "0,1,1": "node 1 receives twice", "0-1,0-2": "node 0 sends twice", "0-1,2": "not a pair",
		"0,1,3": "no node", "bit-reversal": "power of two", "transpose": "square", "shift:x": "not a distance", "twist": "no permutation",
	} {
		_, _, err := parse(t, "ring:3", text)
		assert.ErrorContains(t, err, want)
	}
}

// An omega network has one setting of its switches for each permutation that it passes.
func TestOmegaPassesSixteenOfTheTwentyFourPermutationsOfFour(t *testing.T) {
	passed := 0
	for code := range 256 {
		text := string([]byte{'0' + byte(code&3), ' ', '0' + byte(code>>2&3), ' ', '0' + byte(code>>4&3), ' ', '0' + byte(code>>6)})
		if _, _, err := parse(t, "omega:4", text); err == nil && len(route(t, "omega:4", text).Queues) == 0 {
			passed++
		}
	}
	assert.Equal(t, 16, passed)
}

func TestTextbookOutcomes(t *testing.T) {
	assert.Empty(t, route(t, "omega:64", "shift:5").Queues)
	assert.NotEmpty(t, route(t, "omega:8", "bit-reversal").Queues)
	assert.Equal(t, 16, route(t, "hypercube:1024", "transpose").Congestion, "√p / 2")
	assert.Equal(t, 8, route(t, "bus:8", "shift").Cycles)
	assert.Equal(t, 1, route(t, "complete:4096", "random").Cycles)

	blocked := route(t, "omega:8", "2-7,6-4")
	require.Len(t, blocked.Queues, 1)
	assert.Equal(t, []int{0, 1, 2}, []int{blocked.Queues[0].Winner, blocked.Queues[0].Loser, blocked.Queues[0].Packets})
}
