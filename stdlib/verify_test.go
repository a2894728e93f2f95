package stdlib_test

import (
	"slices"
	"testing"
)

// verifier tries a proc on arrays that pass, and on the same with a cell or two spoiled.
func verifier(proc, arguments string, good func(dice, int) []int, passes func([]int) bool) subject {
	return subject{proc: proc, program: "input A: int[n]; output got = " + proc + arguments, trial: func(d dice, n int) trial {
		a := good(d, n)
		if 0 < n && n < 32 {
			for range d.IntN(4) {
				a[d.IntN(n)] = d.IntN(n+3) - 2
			}
		}
		return trial{data{"A": a}, passes(a)}
	}}
}

func within(a []int, lo, hi int) bool {
	return !slices.ContainsFunc(a, func(x int) bool { return x < lo || x > hi })
}

func isForest(parent []int) bool {
	if !within(parent, -1, len(parent)-1) {
		return false
	}
	groups := newSets(len(parent))
	for v, p := range parent {
		if p != -1 && p != v && !groups.join([3]int{v, p}) {
			return false
		}
	}
	return true
}

func TestVerify(t *testing.T) {
	testModule(t, "verify", []subject{
		verifier("all_within", "(A, 0, n / 2)", func(d dice, n int) []int { return fill(n, func(int) int { return d.IntN(n/2 + 1) }) },
			func(a []int) bool { return within(a, 0, len(a)/2) }),
		verifier("is_sorted", "(A)", func(d dice, n int) []int { return sorted(d.ints(n)) }, slices.IsSorted),
		verifier("is_permutation", "(A)", dice.Perm, func(a []int) bool { return slices.Equal(sorted(a), newSets(len(a))) }),
		verifier("is_forest", "(A)", func(d dice, n int) []int { return d.forest(n).parent }, isForest),
		{proc: "has_nan", program: "input A: float[n]; output got = has_nan(A)", trial: func(d dice, n int) trial {
			a := fill(n, func(int) any { return []any{"nan", "inf", 0, 1.5, -2}[d.IntN(5)] })
			return trial{data{"A": a}, slices.Contains(a, "nan")}
		}},
	})
}
