package arith

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/machine/internal/code"
)

// awkwardInts are near every boundary at which an operator changes its ways.
func awkwardInts() []int64 {
	random := rand.New(rand.NewPCG(1, 2))
	ints := []int64{3, 7, 10, 1000003, 3037000499, 3037000500}
	for _, bit := range []int{0, 1, 5, 6, 31, 32, 62, 63} {
		ints = append(ints, 1<<bit-1, 1<<bit, 1<<bit+1, random.Int64()>>(63-bit))
	}
	for _, x := range ints {
		ints = append(ints, -x)
	}
	return ints
}

func floorDiv(a, b *big.Int) *big.Int {
	if b.Sign() == 0 {
		return nil
	}
	ratio := new(big.Rat).SetFrac(a, b)
	return new(big.Int).Div(ratio.Num(), ratio.Denom())
}

// exact defines operators on unbounded ints. It returns nil where there is no result.
func exact(op code.Opcode, a, b *big.Int) *big.Int {
	z, small := new(big.Int), big.NewInt(min(b.Int64(), 200+b.Int64()&1))
	switch quotient := floorDiv(a, b); {
	case op == code.Add:
		return z.Add(a, b)
	case op == code.Sub:
		return z.Sub(a, b)
	case op == code.Mul:
		return z.Mul(a, b)
	case op == code.Div:
		return quotient
	case op == code.Mod && quotient != nil:
		return z.Sub(a, z.Mul(quotient, b))
	case op == code.CeilDiv && quotient != nil:
		return z.Neg(floorDiv(z.Neg(a), b))
	case op == code.Pow && b.Sign() >= 0:
		return z.Exp(a, small, nil)
	case op == code.Shl && b.Sign() >= 0:
		return z.Lsh(a, uint(small.Int64()))
	case op == code.Shr && b.Sign() >= 0:
		return z.Rsh(a, uint(small.Int64()))
	case op == code.And:
		return z.And(a, b)
	case op == code.Neg:
		return z.Neg(a)
	case op == code.Abs:
		return z.Abs(a)
	case op == code.Isqrt && a.Sign() >= 0:
		return z.Sqrt(a)
	case op == code.Log2 && a.Sign() > 0:
		return big.NewInt(int64(z.Sub(a, big.NewInt(1)).BitLen()))
	}
	return nil
}

func TestIntOperatorsAreExactOrFail(t *testing.T) {
	for _, op := range []code.Opcode{
		code.Add, code.Sub, code.Mul, code.Div, code.Mod, code.CeilDiv, code.Pow, code.Shl, code.Shr, code.And,
		code.Neg, code.Abs, code.Isqrt, code.Log2,
	} {
		for _, a := range awkwardInts() {
			for _, b := range awkwardInts() {
				want, column := exact(op, big.NewInt(a), big.NewInt(b)), make([]int64, 1)
				got, fault := Apply(op, a, b, 0, 0, 0)
				require.Equal(t, want != nil && want.IsInt64(), fault >= 0, "operation %d on %d and %d", op, a, b)
				if fault >= 0 {
					require.Equal(t, want.Int64(), got, "operation %d on %d and %d", op, a, b)
				}
				if ByWord(op, column, []int64{a}, b) || op == code.Mul && MulSmall(column, []int64{a}, []int64{b}) {
					require.True(t, fault >= 0 && column[0] == got, "the shortcut of operation %d on %d and %d", op, a, b)
				}
			}
		}
	}
}

func TestOnlyFloatsInRangeBecomeInts(t *testing.T) {
	for x, fits := range map[float64]bool{-(1 << 63): true, 1 << 62: true, 1 << 63: false, math.Inf(-1): false, math.NaN(): false} {
		_, fault := floor(Word(x), 0)
		assert.Equal(t, fits, fault >= 0, x)
	}
}

func TestCountMatchesALoop(t *testing.T) {
	for to := int64(-5); to <= 5; to++ {
		for _, by := range []int64{-3, -1, 1, 2} {
			for open := range int64(2) {
				want := int64(0)
				for i := int64(1); (to-i)*by > 0 || i == to && open == 0; i += by {
					want++
				}
				got, _ := count(1, to, by, open)
				assert.Equal(t, want, got, "1..%d by %d, open %d", to, by, open)
			}
		}
	}
	got, _ := count(math.MinInt64, math.MaxInt64, 1, 0)
	assert.Equal(t, int64(math.MaxInt64), got)
}
