package stdlib_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/machine"
)

// generator is a proc whose n cells must pass a check.
func generator[T any](proc, arguments string, check func(t *testing.T, n int, got []T)) subject {
	return subject{proc: proc, program: "param n = 0; output got = " + proc + arguments, trial: func(_ dice, n int) trial {
		return trial{data{"n": n}, such(func(t *testing.T, got []T) {
			require.Len(t, got, n)
			check(t, n, got)
		})}
	}}
}

// spans checks that values stay in lo..hi, and that many of them reach both ends.
func spans(lo, hi int) func(*testing.T, int, []int) {
	return func(t *testing.T, n int, got []int) {
		require.False(t, slices.ContainsFunc(got, func(x int) bool { return x < lo || x > hi }))
		require.True(t, n < 1000 || slices.Min(got) == lo && slices.Max(got) == hi)
	}
}

func counting(t *testing.T, n int, got []int) {
	require.Equal(t, fill(n, func(i int) int { return i }), got)
}

func permuted(t *testing.T, n int, got []int) {
	require.True(t, n < 16 || !slices.IsSorted(got))
	counting(t, n, sorted(got))
}

// reach counts the nodes on the path from v, up to one more than there are.
func reach(next []int, v int) (nodes int) {
	for first := v; v != -1 && (nodes == 0 || v != first) && nodes <= len(next); v = next[v] {
		nodes++
	}
	return nodes
}

func graphEdges(t *testing.T, n int, got [][]int) {
	for _, e := range got {
		require.True(t, min(e[0], e[1]) >= 0 && max(e[0], e[1]) < n && (e[0] != e[1] || n == 1), "edge %v", e)
	}
}

func TestGenerate(t *testing.T) {
	matrix := generator("random_matrix", "(n, n + 1)", func(t *testing.T, n int, got [][]int) {
		require.Len(t, slices.Concat(got...), n*(n+1))
		spans(0, 9)(t, n*n, slices.Concat(got...))
	})
	matrix.largest = 7
	shuffle := generator("shuffle", "", permuted)
	shuffle.program = "param n = 0; output got = indices(n); shuffle(got)"
	testModule(t, "generate", []subject{
		matrix, shuffle,
		generator("indices", "(n)", counting),
		generator("random_ints", "(n, -3, 5)", spans(-3, 5)),
		generator("random_tied", "(n, 3)", spans(0, 2)),
		generator("random_floats", "(n)", func(t *testing.T, n int, got []float64) {
			spans(0, 9)(t, n, fill(n, func(i int) int { return int(10*got[i]+1) - 1 }))
		}),
		generator("random_bools", "(n)", func(t *testing.T, n int, got []bool) {
			require.True(t, n < 32 || slices.Contains(got, true) && slices.Contains(got, false))
		}),
		generator("random_sorted", "(n)", func(t *testing.T, n int, got []int) {
			require.True(t, slices.IsSorted(got))
			require.InDelta(t, 0.75*float64(n), len(slices.Compact(got)), 8+0.1*float64(n))
		}),
		generator("random_permutation", "(n)", permuted),
		generator("random_list", "(n)", func(t *testing.T, n int, next []int) {
			head := n*(n-1)/2 - sum(next) - 1 // the one node that no link names
			require.Equal(t, n, reach(next, head))
			require.True(t, n == 0 || slices.Contains(next, -1))
		}),
		generator("random_ring", "(n)", func(t *testing.T, n int, next []int) {
			counting(t, n, sorted(next))
			require.Equal(t, n, reach(next, n-1))
		}),
		generator("random_tree", "(n)", func(t *testing.T, n int, parent []int) {
			groups, edges := newSets(n), 0
			for v, p := range parent {
				if p != -1 {
					require.True(t, groups.join([3]int{v, p}), "a cycle")
					edges++
				}
			}
			require.Equal(t, max(n-1, 0), edges)
		}),
		generator("random_graph", "(n, n)", graphEdges),
		generator("random_weighted_graph", "(n, n)", func(t *testing.T, n int, got [][]int) {
			graphEdges(t, n, got)
			spans(1, 99)(t, n, fill(n, func(e int) int { return got[e][2] }))
		}),
	})
}

func TestEveryOrderOfFourIsAboutAsLikely(t *testing.T) {
	const orders, each = 24, 1000
	program := compile(t, "generate", "param n = 0; output got: int[n, 4]; pardo k in 0..<n { got[k] = random_permutation(4) }")
	text, _, err := run(t, program, data{"n": orders * each}, machine.Config{Seed: 1})
	require.NoError(t, err)
	such(func(t *testing.T, drawn [][4]int) {
		counts, chiSquare := map[[4]int]float64{}, 0.0
		for _, order := range drawn {
			counts[order]++
		}
		for _, count := range counts {
			chiSquare += (count - each) * (count - each) / each
		}
		assert.Len(t, counts, orders)
		assert.Less(t, chiSquare, 49.7, "the 99.9th percentile for 23 degrees of freedom")
	})(t, text)
}
