package twin

import "slices"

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
