package twin

import (
	"math"
	"math/bits"
	"slices"
)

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

func writeArbitrary(n int) []int {
	keys, owner, repeated := make([]int, n), make([]int, n), make([]bool, n)
	for round := 1; round <= 20; round++ {
		for i := range keys {
			keys[i] = (i*i + round*i) % 1000003 % (n - round)
			owner[keys[i]] = i
		}
		for i, key := range keys {
			if owner[key] != i {
				repeated[key] = true
			}
		}
	}
	return words(repeated, boolBit)
}

func floyd(n int) []int {
	d := make([]int, n*n)
	for i := range n {
		for j := range n {
			if i != j {
				d[i*n+j] = 1 + (i*31+j*j)%997
			}
		}
	}
	for k := range n {
		for i := range n {
			for j := range n {
				d[i*n+j] = min(d[i*n+j], d[i*n+k]+d[k*n+j])
			}
		}
	}
	return d
}

func life(n int) []int {
	g, next := make([]int, n*n), make([]int, n*n)
	for i := range n {
		for j := range n {
			g[i*n+j] = (i*i + 3*j*j + i*j) % 7 / 5
		}
	}
	for range 30 {
		for i := range n {
			up, here, down := (i+n-1)%n*n, i*n, (i+1)%n*n
			for j := range n {
				left, right := (j+n-1)%n, (j+1)%n
				near := g[up+left] + g[up+j] + g[up+right] + g[here+left] + g[here+right] + g[down+left] + g[down+j] + g[down+right]
				next[here+j] = boolBit(near == 3 || near == 2 && g[here+j] == 1)
			}
		}
		g, next = next, g
	}
	return g
}

func mandelbrot(n int) []int {
	m := make([]int, n*n)
	for at := range m {
		cx, cy := 3*float64(at%n)/float64(n)-2, 2*float64(at/n)/float64(n)-1
		// The conversions keep Go from fusing a product with a sum, which pram never does.
		for x, y := 0.0, 0.0; m[at] < 200 && float64(x*x)+float64(y*y) <= 4; m[at]++ {
			x, y = float64(x*x)-float64(y*y)+cx, float64(2*x*y)+cy
		}
	}
	return m
}

func gcd(n int) []int {
	g := squares(n)
	for i := range g {
		for b := i + 1; b != 0; {
			g[i], b = b, g[i]%b
		}
	}
	return g
}

func writeMin(n int) []int {
	edges, d := make([][3]int, 4*n), slices.Repeat([]int{1e9}, n)
	for e := range edges {
		edges[e] = [3]int{e / 4, (e*e + 7*e + 1) % 1000003 % n, 1 + e%9}
	}
	d[0] = 0
	next := slices.Clone(d)
	for range 60 {
		for _, e := range edges {
			if offer := d[e[0]] + e[2]; offer < next[e[1]] {
				next[e[1]] = offer
			}
		}
		copy(d, next)
	}
	return d
}

func forest(n int) []int {
	p := make([]int, n)
	for round := 1; round <= 4; round++ {
		for i := range p {
			p[i] = max(i-1-(i*i+round)%61, i%8)
		}
		for reach := 1; reach < n; reach *= 2 {
			for i := n - 1; i >= 0; i-- {
				p[i] = p[p[i]]
			}
		}
	}
	return p
}

func blockSort(n int) []int {
	median := make([]int, n)
	for i := range median {
		var t [16]int
		for k := range t {
			x, j := (i+k)*(i+3*k)%1009, k
			for ; j > 0 && t[j-1] > x; j-- {
				t[j] = t[j-1]
			}
			t[j] = x
		}
		median[i] = t[8]
	}
	return median
}

func halvingScan(a []int) {
	if len(a) <= 1 {
		return
	}
	half := len(a) / 2
	halvingScan(a[:half])
	halvingScan(a[half:])
	for i := half; i < len(a); i++ {
		a[i] += a[half-1]
	}
}

func recursiveScan(n int) []int {
	s := make([]int, n)
	for range 4 {
		for i := range s {
			s[i] = (s[i] + i) % 1000
		}
		halvingScan(s)
	}
	return s
}

func editDistance(n int) []int {
	row, x := make([]int, n+1), squares(n)
	for j := range x {
		row[j+1], x[j] = j+1, x[j]%4
	}
	for i := 1; i <= n; i++ {
		diagonal := row[0]
		row[0] = i
		for j := 1; j <= n; j++ {
			diagonal, row[j] = row[j], min(row[j]+1, row[j-1]+1, diagonal+boolBit(x[i-1] != x[n-j]))
		}
	}
	return row
}

func walsh(n int) []int {
	a := squares(n)
	for h := 1; h < n; h *= 2 {
		for first := 0; first < n; first += 2 * h {
			for i := first; i < first+h; i++ {
				a[i], a[i+h] = a[i]+a[i+h], a[i]-a[i+h]
			}
		}
	}
	return a
}

func nearest(n int) []int {
	type point struct{ x, y int }
	points, best := tabulate(n, func(i int) point { return point{i * i % 10007, i * i % 9973} }), make([]int, n)
	for i, p := range points {
		least := math.MaxInt
		for j, q := range points {
			if dx, dy := p.x-q.x, p.y-q.y; j != i {
				least = min(least, dx*dx+dy*dy)
			}
		}
		best[i] = least
	}
	return best
}

func colouring(n int) []int {
	next, colour, tossed := tabulate(n, func(i int) int { return (i + 40503) % n }), make([]int, n), make([]int, n)
	for start := 1; start <= 12; start++ {
		for i := range colour {
			colour[i] = i ^ start
		}
		for range 4 {
			for i, c := range colour {
				differ := c ^ colour[next[i]]
				bit := bits.OnesCount(uint(differ&-differ - 1))
				tossed[i] = 2*bit + c>>bit&1
			}
			colour, tossed = tossed, colour
		}
	}
	return colour
}

func rankSort(n int) []int {
	a, sorted := squares(n), make([]int, n)
	for i, x := range a {
		rank := 0
		for j, y := range a {
			if y < x || y == x && j < i {
				rank++
			}
		}
		sorted[rank] = x
	}
	return sorted
}

func shuffle(n int) []int {
	a, b := squares(n), make([]int, n)
	for range 60 {
		for i, x := range a {
			b[2*i%n+2*i/n] = x
		}
		for i := 0; i < n; i += 2 {
			a[i], a[i+1] = min(b[i], b[i+1]), max(b[i], b[i+1])
		}
	}
	return a
}
