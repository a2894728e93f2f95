package twin

import (
	"math"
	"slices"
)

func divisors(n int) []int {
	count := make([]int, n)
	for i := range count {
		for d := 1; d*d <= i; d++ {
			if i%d == 0 {
				count[i] += 2 - boolBit(d*d == i)
			}
		}
	}
	return count
}

func depths(n int) []int {
	parent, depth := tabulate(n, func(v int) int { return max(v-1-v*v%1009, 0) }), tabulate(n, func(v int) int { return min(v, 1) })
	for reach := 1; reach < n; reach *= 2 {
		for v := n - 1; v >= 0; v-- {
			depth[v], parent[v] = depth[v]+depth[parent[v]], parent[parent[v]]
		}
	}
	return depth
}

func searches(n int) []int {
	sorted, rank := tabulate(n, func(i int) int { return 3*i + i%3 }), make([]int, n)
	for i := range rank {
		key, lo, hi := i*i%1000003*7%(3*n), 0, n
		for lo < hi {
			if middle := (lo + hi) / 2; sorted[middle] < key {
				lo = middle + 1
			} else {
				hi = middle
			}
		}
		rank[i] = lo
	}
	return rank
}

func elimination(n int) []int {
	m := tabulate(n*n, func(at int) int { i, j := at/n, at%n; return (i*j + i + 2*j*j) % 1009 })
	for k := range n - 1 {
		for i := k + 1; i < n; i++ {
			for j := k + 1; j < n; j++ {
				m[i*n+j] = (m[i*n+j]*(m[k*n+k]+1) + m[i*n+k]*m[k*n+j]) % 1009
			}
		}
	}
	return m
}

func regions(n int) []int {
	open := tabulate(n*n, func(at int) bool { i, j := at/n, at%n; return (i*i+3*j*j+i*j)%7 < 5 })
	label := tabulate(n*n, func(at int) int { return at })
	next := slices.Clone(label)
	for range 40 {
		for i := 1; i < n-1; i++ {
			for at := i*n + 1; at < i*n+n-1; at++ {
				if open[at] {
					next[at] = min(label[at], label[at-n], label[at+n], label[at-1], label[at+1])
				}
			}
		}
		label, next = next, label
	}
	return label
}

func convolution(n int) []int {
	x, y := tabulate(n, func(i int) float64 { return float64(i * i % 1009) }), make([]float64, n)
	for range 60 {
		for i := range y {
			y[i] = float64(0.5*x[i]) + float64(0.25*(x[(i+1)%n]+x[(i+n-1)%n]))
		}
		x, y = y, x
	}
	return words(x, floatBits)
}

func neighbours(n int) []int {
	degree, value, next := tabulate(n, func(v int) int { return 1 + v*v%1009%9 }), squares(n), make([]int, n)
	for round := 1; round <= 30; round++ {
		for v := range next {
			most := 0
			for k := range degree[v] {
				most = max(most, (value[(v+1+k*k)%n]+round)%1000003)
			}
			next[v] = most
		}
		value, next = next, value
	}
	return value
}

type sums struct{ all, left, right, best int }

func sumsOf(cells []int) sums {
	if len(cells) == 1 {
		return sums{cells[0], cells[0], cells[0], cells[0]}
	}
	a, b := sumsOf(cells[:len(cells)/2]), sumsOf(cells[len(cells)/2:])
	return sums{a.all + b.all, max(a.left, a.all+b.left), max(b.right, b.all+a.right), max(a.best, b.best, a.right+b.left)}
}

func bestRun(n int) []int {
	return []int{sumsOf(tabulate(n, func(i int) int { return i*i%1009 - 504 })).best}
}

func countInversions(a, merged []int) int {
	if len(a) <= 1 {
		return 0
	}
	h := len(a) / 2
	pairs, i, j := countInversions(a[:h], merged[:h])+countInversions(a[h:], merged[h:]), 0, h
	for k := range merged {
		if j == len(a) || i < h && a[i] <= a[j] {
			merged[k], i = a[i], i+1
		} else {
			merged[k], j, pairs = a[j], j+1, pairs+h-i
		}
	}
	copy(a, merged)
	return pairs
}

func inversions(n int) []int { return []int{countInversions(squares(n), make([]int, n))} }

func survey(picture []int, m, n int) (shade, leaves int) {
	if m == 1 {
		return picture[0], 1
	}
	h := m / 2
	s, k := survey(picture, h, n)
	t, l := survey(picture[h:], h, n)
	u, p := survey(picture[h*n:], h, n)
	v, q := survey(picture[h*n+h:], h, n)
	if s >= 0 && s == t && t == u && u == v {
		return s, 1
	}
	return -1, k + l + p + q
}

func quadtree(n int) []int {
	picture := make([]int, n*n)
	for i := range n {
		for j := range n {
			picture[i*n+j] = (i*i + j*j) / 9000 % 3
		}
	}
	_, leaves := survey(picture, n, n)
	return []int{leaves}
}

func partitions(rest, most int) int {
	switch {
	case rest == 0 || most == 1:
		return 1
	case most > rest:
		return partitions(rest, rest)
	}
	return partitions(rest-most, most) + partitions(rest, most-1)
}

func sift(heap []int, k int) {
	for child := 2*k + 1; child < len(heap); k, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[k] >= heap[child] {
			return
		}
		heap[k], heap[child] = heap[child], heap[k]
	}
}

func heapSort(n int) []int {
	a := squares(n)
	for k := n/2 - 1; k >= 0; k-- {
		sift(a, k)
	}
	for last := n - 1; last > 0; last-- {
		a[0], a[last] = a[last], a[0]
		sift(a[:last], 0)
	}
	return a
}

func knapsack(n int) []int {
	best := make([]int, n+1)
	for item := 1; item <= n; item++ {
		weight, worth := 1+item*item%97, item%13
		for room := n; room >= weight; room-- {
			best[room] = max(best[room], best[room-weight]+worth)
		}
	}
	return best
}

func unionFind(n int) []int {
	parent := tabulate(n, func(i int) int { return i })
	root := func(v int) int {
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	for e := range 2 * n {
		a, b := root(e/2), root((e/2+e*e%1009)%n)
		parent[max(a, b)] = min(a, b)
	}
	return parent
}

func runLengths(n int) (lengths []int) {
	for round := 1; round <= 8; round++ {
		a, starts := tabulate(n, func(i int) int { return (i*i%1000003 + round) % 3 }), []int{}
		for i := range n + 1 {
			if i == 0 || i == n || a[i] != a[i-1] {
				starts = append(starts, i)
			}
		}
		lengths = tabulate(len(starts)-1, func(k int) int { return starts[k+1] - starts[k] })
	}
	return lengths
}

func pageRank(n int) []int {
	degree, rank, next := tabulate(n, func(v int) int { return 1 + v*v%1009%7 }), tabulate(n, func(int) int { return 1000000 }), make([]int, n)
	for range 20 {
		for v := range next {
			next[v] = 150000
		}
		for v, links := range degree {
			for k := 1; k <= links; k++ {
				next[(v*k+k*k)%n] += rank[v] * 85 / (100 * links)
			}
		}
		rank, next = next, rank
	}
	return rank
}

func buildTree(points [][2]int, axis int) {
	if len(points) <= 8 {
		return
	}
	cut, low := points[len(points)/3][axis], 0
	for k, p := range points {
		if p[axis] < cut {
			points[k], points[low], low = points[low], p, low+1
		}
	}
	buildTree(points[:max(low, 1)], 1-axis)
	buildTree(points[max(low, 1):], 1-axis)
}

func kdTree(n int) []int {
	points := tabulate(n, func(i int) [2]int { return [2]int{i * i % 1000003, i * 7919 % 1000033 * i % 1000033} })
	buildTree(points, 0)
	return words(points, func(p [2]int) int { return p[1] })
}

func radixSort(n int) []int {
	a, b, ones := squares(n), make([]int, n), make([]int, n)
	for bit := range 20 {
		sum := 0
		for i, x := range a {
			sum += x >> bit & 1
			ones[i] = sum
		}
		for i, x := range a {
			if x>>bit&1 == 1 {
				b[n-sum+ones[i]-1] = x
			} else {
				b[i-ones[i]] = x
			}
		}
		a, b = b, a
	}
	return a
}

func wavefront(n int) []int {
	xs, ys := tabulate(n, func(i int) int { return i * i % 1009 % 4 }), tabulate(n, func(i int) int { return i * i % 1013 % 4 })
	table := make([]int, (n+1)*(n+1))
	for i, x := range xs {
		above, row := table[i*(n+1):], table[(i+1)*(n+1):]
		for j, y := range ys {
			if row[j+1] = max(above[j+1], row[j]); x == y {
				row[j+1] = above[j] + 1
			}
		}
	}
	return table
}

func bucketRanks(n int) []int {
	sizes, keys, rank := tabulate(n, func(b int) int { return 1 + b*b%1009%8 }), squares(8*n), make([]int, 8*n)
	for round := 1; round <= 4; round++ {
		for b, size := range sizes {
			bucket := keys[8*b:][:size]
			for i, key := range bucket {
				for _, other := range bucket {
					rank[8*b+i] += boolBit(other+round < key)
				}
			}
		}
	}
	return rank
}

func children(n int) []int {
	first := make([]int, n+1)
	for v := range n {
		first[v+1] = first[v] + v*v%1009%6
	}
	label, old := tabulate(first[n]+n+1, func(i int) int { return i % 7 }), make([]int, n)
	for range 30 {
		copy(old, label)
		for v, mine := range old {
			for c := first[v]; c < first[v+1]; c++ {
				label[c+1] = (mine + c) % 1000003
			}
		}
	}
	return label
}

func flip(to, from []int, m, n int) {
	if h := m / 2; m > 2 {
		flip(to, from, h, n)
		flip(to[h:], from[h*n:], h, n)
		flip(to[h*n:], from[h:], h, n)
		flip(to[h*n+h:], from[h*n+h:], h, n)
		return
	}
	for i := range m {
		for j := range m {
			to[i*n+j] = from[j*n+i]
		}
	}
}

func transpose(n int) []int {
	from, to := make([]int, n*n), make([]int, n*n)
	for i := range n {
		for j := range n {
			from[i*n+j] = i*j%1009 + i
		}
	}
	flip(to, from, n, n)
	return to
}

func exchange(a []int, bit int) []int {
	if len(a) < 2 || bit < 0 {
		return a
	}
	i := 0
	for j := len(a) - 1; i <= j; {
		if a[i]>>bit&1 == 0 {
			i++
		} else {
			a[i], a[j], j = a[j], a[i], j-1
		}
	}
	exchange(a[:i], bit-1)
	exchange(a[i:], bit-1)
	return a
}

func radixExchange(n int) []int {
	return exchange(tabulate(n, func(i int) int { return i * i % 1000003 * (i % 1013) }), 30)
}

// The conversion keeps the product from being fused with the sum, as it is on arm64.
func peaked(x float64) float64 { return 1 / (0.001 + float64(x*x)) }

func intervals(a, b, left, right, n float64) int {
	c := (a + b) / 2
	middle := peaked(c)
	if math.Abs(left+right-2*middle)*n*n < 1000 {
		return 1
	}
	return intervals(a, c, left, middle, n) + intervals(c, b, middle, right, n)
}

func quadrature(n int) []int { return []int{intervals(0, 3, peaked(0), peaked(3), float64(n))} }

func triangles(n int) []int {
	degree := tabulate(n, func(v int) int { return 2 + v*v%1009%7 })
	link := tabulate(8*n, func(at int) int { return (at/8 + 1 + (at/8+at%8*(at%8))%11) % n })
	closed := make([]int, n)
	for round := range 8 {
		for v := range n {
			first := link[8*v+round%degree[v]]
			for k := range degree[v] {
				if link[8*first+k%degree[first]] == link[8*v+k] {
					closed[v]++
				}
			}
		}
	}
	return closed
}

func fillMinima(tree, a []int, v int) {
	if len(a) == 1 {
		tree[v] = a[0]
		return
	}
	fillMinima(tree, a[:len(a)/2], 2*v)
	fillMinima(tree, a[len(a)/2:], 2*v+1)
	tree[v] = min(tree[2*v], tree[2*v+1])
}

func segmentTree(n int) []int {
	tree := make([]int, 2*n)
	fillMinima(tree, squares(n), 1)
	return tree
}

func hang(a, parent []int, first, above int) {
	if len(a) == 0 {
		return
	}
	least := 0
	for k, x := range a {
		if x < a[least] {
			least = k
		}
	}
	parent[least] = above
	hang(a[:least], parent[:least], first, first+least)
	hang(a[least+1:], parent[least+1:], first+least+1, first+least)
}

func cartesian(n int) []int {
	parent := make([]int, n)
	hang(tabulate(n, func(i int) int { return i * i % 1000003 * (i%1013 + 1) % 1000033 }), parent, 0, -1)
	return parent
}
