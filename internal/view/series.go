package view

import "math/bits"

// series keeps a row of numbers for each stretch of a run whose length is not known beforehand.
// When the rows run out, neighbours merge and the stretches double.
type series[N int64 | float64] struct {
	width, most int // numbers in a row, and rows: an even count
	merge       func(a, b N) N
	shift       int // a row stands for 1<<shift ticks
	cells       []N
}

func sum[N int64 | float64](a, b N) N { return a + b }

// row returns the row of a tick, counted from 0.
func (s *series[N]) row(tick int64) []N {
	for tick>>s.shift >= int64(s.most) {
		s.halve()
	}
	return s.at(int(tick >> s.shift))
}

func (s *series[N]) at(row int) []N {
	first := row * s.width
	if missing := first + s.width - len(s.cells); missing > 0 {
		s.cells = append(s.cells, make([]N, missing)...)
	}
	return s.cells[first : first+s.width]
}

func (s *series[N]) halve() {
	rows := len(s.cells) / s.width
	merged := make([]N, ceilDiv(rows, 2)*s.width)
	for at, n := range s.cells {
		to := at/s.width/2*s.width + at%s.width
		merged[to] = s.merge(merged[to], n)
	}
	s.cells = merged
	s.shift++
}

// strideAt is how many ticks a row stands for, in a series of so many rows that has reached a tick.
func strideAt(tick, most int64) int64 { return 1 << bits.Len64(uint64(tick/most)) }

func (s *series[N]) stride() int64 { return 1 << s.shift }
