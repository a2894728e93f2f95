// Package arith defines each operator once, on words, and applies it to words and to columns.
//
// An operator returns its result and a second word, which is negative if there is no result.
// That lets a loop collect faults without a branch.
package arith

import (
	"math"
	"math/bits"
)

const failed = -1

// Truth is a bool as a word.
func Truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Add returns a + b.
func Add(a, b int64) (sum, fault int64) { sum = a + b; return sum, (a ^ sum) & (b ^ sum) }

// Sub returns a - b.
func Sub(a, b int64) (diff, fault int64) { diff = a - b; return diff, (a ^ b) & (a ^ diff) }

// Mul returns a * b.
func Mul(a, b int64) (product, fault int64) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	excess := (int64(high) - a>>63&b - b>>63&a) ^ int64(low)>>63
	return int64(low), excess | -excess
}

// Div returns a / b, rounded down.
func Div(a, b int64) (quotient, fault int64) {
	if b == 0 || b == -1 && a == math.MinInt64 {
		return 0, failed
	}
	if quotient = a / b; a%b != 0 && a^b < 0 {
		quotient--
	}
	return quotient, 0
}

// Mod returns the remainder that has the sign of b.
func Mod(a, b int64) (rest, fault int64) {
	if b == 0 {
		return 0, failed
	}
	if rest = a % b; rest != 0 && rest^b < 0 {
		rest += b
	}
	return rest, 0
}

// Shl returns a * 2^b.
func Shl(a, b int64) (shifted, fault int64) {
	shifted = a << uint64(b)
	return shifted, b | -Truth(shifted>>uint64(b) != a)
}

// Shr returns a / 2^b, rounded down.
func Shr(a, b int64) (shifted, fault int64) { return a >> uint64(b), b }

// Row returns the address of an index, given the first one's, and how far apart they are.
func Row(address, index, low, length, stride int64) (found, fault int64) {
	return address + (index-low)*stride, -Truth(uint64(index-low) >= uint64(length))
}

// Hash mixes two words into one that looks random (the finaliser of SplitMix64, applied twice).
func Hash(a, b int64) int64 { return int64(scramble(scramble(uint64(a)) + uint64(b))) }

func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func minimum(a, b int64) (int64, int64) { return min(a, b), 0 }
func maximum(a, b int64) (int64, int64) { return max(a, b), 0 }
func and(a, b int64) (int64, int64)     { return a & b, 0 }
func or(a, b int64) (int64, int64)      { return a | b, 0 }
func xor(a, b int64) (int64, int64)     { return a ^ b, 0 }
func eq(a, b int64) (int64, int64)      { return Truth(a == b), 0 }
func ne(a, b int64) (int64, int64)      { return Truth(a != b), 0 }
func lt(a, b int64) (int64, int64)      { return Truth(a < b), 0 }
func le(a, b int64) (int64, int64)      { return Truth(a <= b), 0 }
func neg(a, _ int64) (int64, int64)     { return Sub(0, a) }
func abs(a, _ int64) (int64, int64)     { return max(a, -a), max(a, -a) }
func wrapAdd(a, b int64) (int64, int64) { return a + b, 0 }
func wrapMul(a, b int64) (int64, int64) { return a * b, 0 }
func mix(a, b int64) (int64, int64)     { return Hash(a, b), 0 }

func popcount(a, _ int64) (int64, int64) { return int64(bits.OnesCount64(uint64(a))), 0 }

func log2(a, _ int64) (int64, int64) { return int64(bits.Len64(uint64(a - 1))), a | (a - 1) }

func isqrt(a, _ int64) (int64, int64) {
	root := uint64(math.Sqrt(float64(max(a, 0))))
	for root*root > uint64(a) {
		root--
	}
	return int64(root), a
}

func ceilDiv(a, b int64) (int64, int64) {
	quotient, fault := Div(a, b)
	return quotient + Truth(quotient*b != a), fault
}

func pow(base, exponent int64) (power, fault int64) {
	if base == 2 {
		return Shl(1, exponent)
	}
	power, fault = 1, exponent
	for exponent > 0 && fault >= 0 {
		var inPower, inBase int64
		if exponent&1 == 1 {
			power, inPower = Mul(power, base)
		}
		if exponent >>= 1; exponent > 0 {
			base, inBase = Mul(base, base)
		}
		fault = inPower | inBase
	}
	return power, fault
}

// count is how many indices a range has, or the largest int if it has more.
func count(from, to, by, open int64) (int64, int64) {
	if by == 0 {
		return 0, failed
	}
	if by < 0 {
		from, to, by = to, from, -by
	}
	if to < from || to == from && open == 1 {
		return 0, 0
	}
	strides := uint64(to - from - open)
	if by != 1 {
		strides /= uint64(by)
	}
	return int64(min(strides, math.MaxInt64-1)) + 1, 0
}

func sliceLen(from, to, low, length, open int64) (int64, int64) {
	if to < from || to == from && open == 1 {
		return 0, 0
	}
	return to - open - from + 1, -Truth(uint64(from-low) >= uint64(length) || uint64(to-open-low) >= uint64(length))
}

// RandomInt picks an int of low..high.
func RandomInt(low, high, random int64) (picked, fault int64) {
	offset, _ := bits.Mul64(uint64(random), uint64(high-low+1))
	if high-low+1 == 0 {
		offset = uint64(random)
	}
	return low + int64(offset), -Truth(high < low)
}

// FirstRow returns the first of some rows that a node owns: the least r with r*nodes/rows >= node.
func FirstRow(rows, node, nodes int64) (first, fault int64) {
	return rows/nodes*node + (rows%nodes*node+nodes-1)/nodes, rows
}
