package twin

import "slices"

func scan(n int) []int {
	a := make([]int, n)
	for range 8 {
		for i := range a {
			a[i] = (a[i] + i) % 1024
		}
		for d := 1; d < n; d *= 2 {
			for i := 2*d - 1; i < n; i += 2 * d {
				a[i] += a[i-d]
			}
		}
		for d := n / 2; d > 0; d /= 2 {
			for i := 3*d - 1; i < n; i += 2 * d {
				a[i] += a[i-d]
			}
		}
	}
	return a
}

func doubling(n int) []int {
	a := make([]int, n)
	for i := range a {
		a[i] = i * 7919 % 1000
	}
	for d := 1; d < n; d *= 2 {
		for i := n - 1; i >= d; i-- {
			a[i] += a[i-d]
		}
	}
	return a
}

func listRank(n int) []int {
	node := func(k int) int {
		x := k * 40503 % n
		return (x ^ x>>7) * 30011 % n
	}
	next, rank, newNext, newRank := make([]int, n), make([]int, n), make([]int, n), make([]int, n)
	for k := range n - 1 {
		next[node(k)], rank[node(k)] = node(k+1), 1
	}
	next[node(n-1)] = -1
	for active := true; active; next, rank, newNext, newRank = newNext, newRank, next, rank {
		active = false
		for i, j := range next {
			if newRank[i], newNext[i] = rank[i], j; j != -1 {
				newRank[i], newNext[i], active = rank[i]+rank[j], next[j], true
			}
		}
	}
	return rank
}

func bitonic(n int) []int {
	a := squares(n)
	for size := 2; size <= n; size *= 2 {
		for d := size / 2; d > 0; d /= 2 {
			for i := range a {
				if j := i ^ d; i < j && (a[i] > a[j]) == (i&size == 0) {
					a[i], a[j] = a[j], a[i]
				}
			}
		}
	}
	return a
}

func matrix(n int) []int {
	a, b, c := make([]int, n*n), make([]int, n*n), make([]int, n*n)
	for i := range n {
		for j := range n {
			a[i*n+j], b[i*n+j] = (i+j)%10, i*j%10
		}
	}
	for i := range n {
		for k := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
	return c
}

func stencil(n int) []int {
	u := make([]float64, n*n)
	for j := range n {
		u[j] = 100
	}
	v := slices.Clone(u)
	for range 100 {
		for i := 1; i < n-1; i++ {
			for j := 1; j < n-1; j++ {
				v[i*n+j] = 0.25 * (u[(i-1)*n+j] + u[(i+1)*n+j] + u[i*n+j-1] + u[i*n+j+1])
			}
		}
		u, v = v, u
	}
	return words(u, floatBits)
}

func writeSum(n int) []int {
	keys, c := squares(n), make([]int, 4096)
	for round := 1; round <= 50; round++ {
		for i, key := range keys {
			c[(key+round)%4096] += i % 8
		}
	}
	return c
}

func writeMax(n int) []int {
	keys, c, written := squares(n), make([]int, 4096), make([]int, 4096)
	for round := 1; round <= 50; round++ {
		for i, key := range keys {
			if at := (key + round) % 4096; written[at] != round || i^round > c[at] {
				c[at], written[at] = i^round, round
			}
		}
	}
	return c
}

func writePriority(n int) []int {
	keys, c := squares(n), make([]int, 4096)
	for round := 1; round <= 50; round++ {
		for i := n - 1; i >= 0; i-- {
			c[(keys[i]+round)%4096] = i
		}
	}
	return c
}

func writeCommon(n int) []int {
	a, lost := squares(n), make([]bool, n)
	for i := range a {
		for j := range a {
			if a[i] < a[j] {
				lost[i] = true
			}
		}
	}
	return words(lost, boolBit)
}

func tuples(n int) []int {
	type pair struct {
		flag bool
		sum  int
	}
	s := make([]pair, n)
	for i := range s {
		s[i] = pair{i*i%1009 == 0, i % 100}
	}
	for d := 1; d < n; d *= 2 {
		for i := n - 1; i >= d; i-- {
			if !s[i].flag {
				s[i] = pair{s[i-d].flag, s[i-d].sum + s[i].sum}
			}
		}
	}
	return words(s, func(p pair) int { return p.sum })
}

func privateArrays(n int) []int {
	most := make([]int, n)
	for i := range most {
		var count [10]int
		for k := 1; k <= 60; k++ {
			count[(i*k+k*k)/7%10]++
		}
		most[i] = slices.Max(count[:])
	}
	return most
}

func collatz(n int) []int {
	steps := make([]int, n)
	for i := range steps {
		for x := i + 1; x != 1; steps[i]++ {
			if x%2 == 0 {
				x /= 2
			} else {
				x = 3*x + 1
			}
		}
	}
	return steps
}

// rank counts the items of a sorted slice that are below x.
func rank(x int, sorted []int) int {
	lo, hi := 0, len(sorted)
	for lo < hi {
		if mid := (lo + hi) / 2; sorted[mid] < x {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

func calls(n int) []int {
	sorted, ranks := make([]int, n), make([]int, n)
	for i := range sorted {
		sorted[i] = 3 * i
	}
	for i := range ranks {
		ranks[i] = rank(i*i%(3*n), sorted)
	}
	return ranks
}

func mergeSort(n int) []int {
	var sort func(b []int)
	sort = func(b []int) {
		if len(b) <= 1 {
			return
		}
		left, right := slices.Clone(b[:len(b)/2]), slices.Clone(b[len(b)/2:])
		sort(left)
		sort(right)
		for i, x := range left {
			b[i+rank(x, right)] = x
		}
		for j, x := range right {
			b[j+rank(x+1, left)] = x
		}
	}
	a := squares(n)
	sort(a)
	return a
}

func addUp(a []int) int {
	if len(a) == 1 {
		return a[0]
	}
	return addUp(a[:len(a)/2]) + addUp(a[len(a)/2:])
}

func treeSum(n int) []int {
	a := squares(n)
	return []int{addUp(a), addUp(a[1:]), addUp(a[2:]), addUp(a[3:])}
}

func insertionSort(n int) []int {
	a := make([]int, n)
	for i := range a {
		x, j := i*i%10007, i
		for ; j > 0 && a[j-1] > x; j-- {
			a[j] = a[j-1]
		}
		a[j] = x
	}
	return a
}

func fib(k int) int {
	if k < 2 {
		return k
	}
	return fib(k-1) + fib(k-2)
}

func fibonacci(n int) []int { return []int{fib(n), fib(n + 1), fib(n + 2)} }

func oddEven(n int) []int {
	a := squares(n)
	for phase := range n {
		for i := phase % 2; i < n-1; i += 2 {
			if a[i] > a[i+1] {
				a[i], a[i+1] = a[i+1], a[i]
			}
		}
	}
	return a
}
