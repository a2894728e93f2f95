package stdlib_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// lists links n nodes in a random order, which it also returns. A short list may be cut into several.
func (d dice) lists(n int) (next, order []int) {
	next, order = slices.Repeat([]int{-1}, n), d.Perm(n)
	several := n < 32 && d.IntN(2) == 0
	for k := 1; k < n; k++ {
		if !several || d.IntN(3) > 0 {
			next[order[k-1]] = order[k]
		}
	}
	return next, order
}

func rankTrial(d dice, n int) trial {
	next, order := d.lists(n)
	rank := make([]int, n)
	for _, i := range slices.Backward(order) {
		if next[i] != -1 {
			rank[i] = rank[next[i]] + 1
		}
	}
	return trial{data{"next": next}, rank}
}

func TestList(t *testing.T) {
	const linked = "input next: int[n]; var before = next\n"
	const untouched = "\npardo i in 0..<n { assert next[i] == before[i] }"
	testModule(t, "list", []subject{
		{proc: "rank", program: linked + "output got = rank(next)" + untouched, trial: rankTrial},
		{proc: "rank_by_contraction", program: linked + "output got = rank_by_contraction(next)" + untouched, trial: rankTrial, largest: 14},
		{proc: "list_scan", program: compose + linked + "list_scan(next, A, op); output got = A" + untouched, trial: func(d dice, n int) trial {
			next, order := d.lists(n)
			a := d.maps(n)
			sums := slices.Clone(a)
			for _, i := range slices.Backward(order) {
				if next[i] != -1 {
					sums[i] = a[i].then(sums[next[i]])
				}
			}
			return trial{data{"next": next, "A": a}, sums}
		}},
		{proc: "colour_ring", program: linked + "output got = colour_ring(next)" + untouched, largest: 14, trial: func(d dice, n int) trial {
			next, _ := d.lists(n)
			if d.IntN(3) > 0 {
				next = d.Perm(n)
			}
			return trial{data{"next": next}, such(func(t *testing.T, colour []int) {
				require.Len(t, colour, n)
				for i, j := range next {
					require.True(t, 0 <= colour[i] && colour[i] <= 2 && (j == -1 || j == i || colour[i] != colour[j]), "node %d", i)
				}
			})}
		}},
	})
}
