package twin

import "math/rand/v2"

func sparseRows(n int) []int {
	start, x, y := make([]int, n+1), make([]int, n), make([]int, n)
	for i := range n {
		start[i+1], x[i] = start[i]+1+i*i%1009%12, i%10
	}
	column := make([]int, start[n])
	for k := range column {
		column[k] = (k/6 + k*k%97) % n
	}
	for range 20 {
		for i := range y {
			sum := 0
			for k := start[i]; k < start[i+1]; k++ {
				sum += (k%4 + 1) * x[column[k]]
			}
			y[i] = sum % 1024
		}
		x, y = y, x
	}
	return x
}

func partitionSort(a []int) []int {
	if last := len(a) - 1; last > 0 {
		pivot, below := a[len(a)/2], 0
		a[len(a)/2] = a[last]
		for k := range last {
			if a[k] < pivot {
				a[k], a[below], below = a[below], a[k], below+1
			}
		}
		a[last], a[below] = a[below], pivot
		partitionSort(a[:below])
		partitionSort(a[below+1:])
	}
	return a
}

// countsBefore is the running count of the cells that pass a test.
func countsBefore(a []int, test func(int) bool) []int {
	before := make([]int, len(a)+1)
	for i, x := range a {
		before[i+1] = before[i] + boolBit(test(x))
	}
	return before
}

// split moves the cells that fail a test to the front, and returns how many they are.
func split(a []int, test func(int) bool) int {
	before, moved := countsBefore(a, test), make([]int, len(a))
	front := len(a) - before[len(a)]
	for i, x := range a {
		if before[i+1] > before[i] {
			moved[front+before[i]] = x
		} else {
			moved[i-before[i]] = x
		}
	}
	copy(a, moved)
	return front
}

func splitSort(a []int) []int {
	if len(a) > 1 {
		pivot := a[rand.IntN(len(a))]
		below := split(a, func(x int) bool { return x >= pivot })
		above := split(a, func(x int) bool { return x > pivot })
		splitSort(a[:below])
		splitSort(a[above:])
	}
	return a
}

func filter(a []int, keep func(int) bool) []int {
	before := countsBefore(a, keep)
	kept := make([]int, before[len(a)])
	for i, x := range a {
		if before[i+1] > before[i] {
			kept[before[i]] = x
		}
	}
	return kept
}

func filterSort(a []int) []int {
	if len(a) <= 1 {
		return a
	}
	p := a[rand.IntN(len(a))]
	left, right := filterSort(filter(a, func(x int) bool { return x < p })), filterSort(filter(a, func(x int) bool { return x > p }))
	return append(append(left, filter(a, func(x int) bool { return x == p })...), right...)
}

// square is a view of a matrix.
type square struct {
	cells        []int
	side, stride int
}

func newSquare(side int, cell func(i, j int) int) square {
	s := square{make([]int, side*side), side, side}
	s.fill(cell)
	return s
}

func (s square) at(i, j int) int { return s.cells[i*s.stride+j] }

func (s square) fill(cell func(i, j int) int) {
	for i := range s.side {
		for j := range s.side {
			s.cells[i*s.stride+j] = cell(i, j)
		}
	}
}

func (s square) plus(sign int, t square) square {
	return newSquare(s.side, func(i, j int) int { return s.at(i, j) + sign*t.at(i, j) })
}

func (s square) quadrants() (a, b, c, d square) {
	h := s.side / 2
	from := func(first int) square { return square{s.cells[first:], h, s.stride} }
	return from(0), from(h), from(h * s.stride), from(h*s.stride + h)
}

func (s square) times(other square) square {
	z := square{make([]int, s.side*s.side), s.side, s.side}
	if s.side <= 16 {
		for i := range s.side {
			for k := range s.side {
				for j := range s.side {
					z.cells[i*z.stride+j] += s.at(i, k) * other.at(k, j)
				}
			}
		}
		return z
	}
	a, b, c, d := s.quadrants()
	e, f, g, h := other.quadrants()
	p1, p2, p3, p4 := a.times(f.plus(-1, h)), a.plus(1, b).times(h), c.plus(1, d).times(e), d.times(g.plus(-1, e))
	p5, p6, p7 := a.plus(1, d).times(e.plus(1, h)), b.plus(-1, d).times(g.plus(1, h)), a.plus(-1, c).times(e.plus(1, f))
	r, t, u, v := z.quadrants()
	r.fill(func(i, j int) int { return p5.at(i, j) + p4.at(i, j) - p2.at(i, j) + p6.at(i, j) })
	t.fill(func(i, j int) int { return p1.at(i, j) + p2.at(i, j) })
	u.fill(func(i, j int) int { return p3.at(i, j) + p4.at(i, j) })
	v.fill(func(i, j int) int { return p1.at(i, j) + p5.at(i, j) - p3.at(i, j) - p7.at(i, j) })
	return z
}

func strassen(n int) []int {
	return newSquare(n, func(i, j int) int { return (i + j) % 10 }).times(newSquare(n, func(i, j int) int { return i * j % 10 })).cells
}

func arrayForms(n int) (peaks []int) {
	a := squares(n)
	for range 40 {
		left := a[0]
		for i := 1; i < n-1; i++ {
			left, a[i] = a[i], (left+2*a[i]+a[i+1])/4
		}
	}
	for i := 1; i < n-1; i++ {
		if a[i] > max(a[i-1], a[i+1]) {
			peaks = append(peaks, i)
		}
	}
	return peaks
}

func blockQuicksort(n int) []int {
	a := squares(n)
	for b := range 64 {
		partitionSort(a[b*(n/64) : (b+1)*(n/64)])
	}
	return a
}

func placeQueens(n, row, columns, up, down int) (total int) {
	if row == n {
		return 1
	}
	for c := range n {
		if bit := 1 << c; (columns|up|down)&bit == 0 {
			total += placeQueens(n, row+1, columns|bit, (up|bit)<<1, (down|bit)>>1)
		}
	}
	return total
}

func queens(n int) []int {
	ways := make([]int, n)
	for c := range ways {
		ways[c] = placeQueens(n, 1, 1<<c, 2<<c, 1<<c>>1)
	}
	return ways
}

func cyclic(n int) []int {
	a, sums := squares(n), make([]int, 8)
	for round := 1; round <= 20; round++ {
		for k := range a {
			a[k] = (a[k]*3 + round) % 1009
			sums[k%8] += a[k]
		}
	}
	return sums
}

func polynomialProduct(a, b []int) []int {
	m, h := len(a), len(a)/2
	c := make([]int, 2*m)
	if m <= 8 {
		for i, x := range a {
			for j, y := range b {
				c[i+j] += x * y
			}
		}
		return c
	}
	foldedA, foldedB := make([]int, h), make([]int, h)
	for i := range h {
		foldedA[i], foldedB[i] = a[i]+a[h+i], b[i]+b[h+i]
	}
	low, high, mixed := polynomialProduct(a[:h], b[:h]), polynomialProduct(a[h:], b[h:]), polynomialProduct(foldedA, foldedB)
	copy(c, low)
	copy(c[m:], high)
	for i := range m {
		c[h+i] += mixed[i] - low[i] - high[i]
	}
	return c
}

func karatsuba(n int) []int {
	return polynomialProduct(tabulate(n, func(i int) int { return i % 10 }), tabulate(n, func(i int) int { return i * i % 7 }))
}

const prime = 998244353

func power(x, k int) (result int) {
	for result = 1; k > 0; x, k = x*x%prime, k/2 {
		if k%2 == 1 {
			result = result * x % prime
		}
	}
	return result
}

func transform(a, roots []int, m, stride int) []int {
	f := make([]int, m)
	if f[0] = a[0]; m == 1 {
		return f
	}
	even, odd := transform(a, roots, m/2, 2*stride), transform(a[stride:], roots, m/2, 2*stride)
	for k := range m / 2 {
		t := roots[k*stride] * odd[k] % prime
		f[k], f[k+m/2] = (even[k]+t)%prime, (even[k]-t+prime)%prime
	}
	return f
}

func fourier(n int) []int {
	root, roots := power(3, (prime-1)/n), make([]int, n)
	for k, w := 0, 1; k < n; k, w = k+1, w*root%prime {
		roots[k] = w
	}
	return transform(squares(n), roots, n, 1)
}

func addProduct(c, a, b []int, m, n int) {
	if m <= 4 {
		for i := range m {
			for j := range m {
				for k := range m {
					c[i*n+j] += a[i*n+k] * b[k*n+j]
				}
			}
		}
		return
	}
	h := m / 2
	for part := range 8 {
		k, i, j := part/4*h, part/2%2*h, part%2*h
		addProduct(c[i*n+j:], a[i*n+k:], b[k*n+j:], h, n)
	}
}

func blockProduct(n int) []int {
	c := make([]int, n*n)
	addProduct(c, tabulate(n*n, func(at int) int { return (at/n + at%n) % 7 }), tabulate(n*n, func(at int) int { return at / n * (at % n) % 5 }), n, n)
	return c
}

func ways(weights []int, room int) int {
	switch {
	case room < 0:
		return 0
	case len(weights) == 0:
		return boolBit(room == 0)
	}
	return ways(weights[1:], room) + ways(weights[1:], room-weights[0])
}

func subsets(n int) []int {
	weights := tabulate(n, func(i int) int { return i*i%37 + 3 })
	return tabulate(16, func(choice int) int {
		room := 8 * n
		for i, weight := range weights[:4] {
			room -= choice >> i & 1 * weight
		}
		return ways(weights[4:], room)
	})
}

func scanSort(a []int) []int {
	if m := len(a); m > 1 {
		pivot, c := a[m/2], make([]int, m)
		less := tabulate(m, func(i int) int { return boolBit(a[i] < pivot) })
		more := tabulate(m, func(i int) int { return boolBit(a[i] > pivot) })
		for i := range m {
			if c[i] = pivot; i > 0 {
				less[i], more[i] = less[i]+less[i-1], more[i]+more[i-1]
			}
		}
		for i, x := range a {
			if x < pivot {
				c[less[i]-1] = x
			} else if x > pivot {
				c[m-more[i]] = x
			}
		}
		copy(a, c)
		scanSort(a[:less[m-1]])
		scanSort(a[m-more[m-1]:])
	}
	return a
}

func weigh(w []int, v int) int {
	for child := 4*v + 1; child < min(4*v+5, len(w)); child++ {
		w[v] += weigh(w, child)
	}
	return w[v]
}

func subtrees(n int) []int {
	w := squares(n)
	weigh(w, 0)
	return w
}

func threeWaySort(a []int) []int {
	if len(a) <= 1 {
		return a
	}
	pivot, less, more := a[len(a)/2], 0, len(a)
	for k := 0; k < more; {
		switch {
		case a[k] < pivot:
			a[k], a[less], less, k = a[less], a[k], less+1, k+1
		case a[k] > pivot:
			a[k], a[more-1], more = a[more-1], a[k], more-1
		default:
			k++
		}
	}
	threeWaySort(a[:less])
	threeWaySort(a[more:])
	return a
}

func countSwaps(a []int) (swaps int) {
	if len(a) <= 1 {
		return 0
	}
	last, below := len(a)-1, 0
	for k := range last {
		if a[k] < a[last] {
			a[k], a[below], below, swaps = a[below], a[k], below+1, swaps+1
		}
	}
	a[last], a[below] = a[below], a[last]
	return swaps + countSwaps(a[:below]) + countSwaps(a[below+1:])
}

func addHalves(c, a, b []int) {
	m, h := len(a), len(a)/2
	if m <= 16 {
		for i, x := range a {
			for j, y := range b {
				c[i+j] += x * y
			}
		}
		return
	}
	addHalves(c, a[:h], b[:h])
	addHalves(c[m:], a[h:], b[h:])
	addHalves(c[h:], a[:h], b[h:])
	addHalves(c[h:], a[h:], b[:h])
}

func polynomials(n int) []int {
	c := make([]int, 2*n)
	addHalves(c, squares(n), tabulate(n, func(i int) int { return i % 89 }))
	return c
}
