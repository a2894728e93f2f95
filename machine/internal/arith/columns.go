package arith

import (
	"math"
	"math/bits"

	"pram/machine/internal/code"
)

// ByWord applies an operator to a column and one word, where knowing that word makes it faster or
// rules out faults. It reports whether it did.
func ByWord(op code.Opcode, dst, a []int64, b int64) bool {
	a = a[:len(dst)]
	powerOfTwo := b > 0 && b&(b-1) == 0
	switch {
	case op == code.Div && powerOfTwo:
		return ByWord(code.Shr, dst, a, int64(bits.TrailingZeros64(uint64(b))))
	case op == code.Mod && powerOfTwo:
		return ByWord(code.And, dst, a, b-1)
	case op == code.Shr && uint64(b) < 64:
		for k, x := range a {
			dst[k] = x >> (b & 63)
		}
	case op == code.Mul && b == int64(int32(b)):
		var sizes int64
		for k, x := range a {
			dst[k] = x * b
			sizes |= x - math.MinInt32
		}
		return sizes>>32 == 0
	case op == code.Add && b == int64(int32(b)):
		var sizes int64
		for k, x := range a {
			dst[k] = x + b
			sizes |= x + 1<<62
		}
		return sizes >= 0
	case op == code.And:
		for k, x := range a {
			dst[k] = x & b
		}
	case op == code.Div && b > 0:
		d := newDivisor(b)
		for k, x := range a {
			dst[k] = d.divide(x)
		}
	case op == code.Mod && b > 0:
		d := newDivisor(b)
		for k, x := range a {
			dst[k] = x - d.divide(x)*b
		}
	default:
		return false
	}
	return true
}

// divisor divides by a number above 2 by multiplying with its reciprocal.
type divisor struct {
	reciprocal uint64
	shift      int
}

func newDivisor(d int64) divisor {
	shift := bits.Len64(uint64(d)) - 1
	reciprocal, _ := bits.Div64(1<<shift, 0, uint64(d))
	return divisor{reciprocal + 1, shift}
}

func (d divisor) divide(x int64) int64 {
	sign := x >> 63
	high, _ := bits.Mul64(uint64(x^sign), d.reciprocal)
	return int64(high>>(d.shift&63)) ^ sign
}

// MulSmall multiplies columns, and reports whether all factors fit 32 bits, so that it was right to
// check no product.
func MulSmall(dst, a, b []int64) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	var sizes int64
	for k := range dst {
		dst[k] = a[k] * b[k]
		sizes |= (a[k] - math.MinInt32) | (b[k] - math.MinInt32)
	}
	return sizes>>32 == 0
}

// Compare sets bit k of holds where a comparison of a[k] and b[k] holds.
func Compare(op code.Opcode, holds []uint64, a, b []int64) {
	if op == code.Le {
		a, b = b, a
	}
	for word := 0; word*64 < len(a); word++ {
		x, y := a[word*64:min(word*64+64, len(a))], b[word*64:]
		var packed uint64
		if op == code.Eq || op == code.Ne {
			packed = packEqual(x, y[:len(x)])
		} else {
			packed = packLess(x, y[:len(x)])
		}
		if op == code.Ne || op == code.Le {
			packed = ^packed
		}
		holds[word] = bits.Reverse64(packed << (64 - len(x)))
	}
}

// packEqual and packLess put the first result in the highest bit.

func packEqual(a, b []int64) (packed uint64) {
	b = b[:len(a)]
	k := 0
	for ; k < len(a)-3; k += 4 {
		packed = packed<<4 + nibble(a[k] == b[k], a[k+1] == b[k+1], a[k+2] == b[k+2], a[k+3] == b[k+3])
	}
	for ; k < len(a); k++ {
		packed = packed<<1 + uint64(Truth(a[k] == b[k]))
	}
	return packed
}

func packLess(a, b []int64) (packed uint64) {
	b = b[:len(a)]
	k := 0
	for ; k < len(a)-3; k += 4 {
		packed = packed<<4 + nibble(a[k] < b[k], a[k+1] < b[k+1], a[k+2] < b[k+2], a[k+3] < b[k+3])
	}
	for ; k < len(a); k++ {
		packed = packed<<1 + uint64(Truth(a[k] < b[k]))
	}
	return packed
}

func nibble(a, b, c, d bool) uint64 { return uint64(Truth(d) + 2*Truth(c) + 4*(Truth(b)+2*Truth(a))) }

// Fold merges values into the cells at some offsets, for the commonest operators, and returns how
// many it has merged. It stops before one that fails.
func Fold(op code.Opcode, cells []int64, offsets []int32, values []int64) int {
	switch op {
	case code.Add:
		return fold(cells, offsets, values, Add)
	case code.FAdd:
		return fold(cells, offsets, values, FAdd)
	case code.Max:
		return fold(cells, offsets, values, maximum)
	case code.Min:
		return fold(cells, offsets, values, minimum)
	}
	return 0
}

func fold(cells []int64, offsets []int32, values []int64, operator func(a, b int64) (int64, int64)) int {
	for k, at := range offsets {
		merged, fault := operator(cells[at], values[k])
		if fault < 0 {
			return k
		}
		cells[at] = merged
	}
	return len(offsets)
}
