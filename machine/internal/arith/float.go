package arith

import "math"

// Float reads a word as a float.
func Float(word int64) float64 { return math.Float64frombits(uint64(word)) }

// Word is the bits of a float.
func Word(x float64) int64 { return int64(math.Float64bits(x)) }

// Unit turns random bits into a float from 0 and below 1.
func Unit(random int64) int64 { return Word(float64(uint64(random)>>11) / (1 << 53)) }

func plus(x, y float64) float64  { return x + y }
func minus(x, y float64) float64 { return x - y }
func times(x, y float64) float64 { return x * y }
func over(x, y float64) float64  { return x / y }

// FAdd returns a + b.
func FAdd(a, b int64) (sum, fault int64) { return Word(plus(Float(a), Float(b))), 0 }

// FSub returns a - b.
func FSub(a, b int64) (diff, fault int64) { return Word(minus(Float(a), Float(b))), 0 }

// FMul returns a * b.
func FMul(a, b int64) (product, fault int64) { return Word(times(Float(a), Float(b))), 0 }

// FDiv returns a / b.
func FDiv(a, b int64) (quotient, fault int64) { return Word(over(Float(a), Float(b))), 0 }

func toFloat(a, _ int64) (int64, int64) { return Word(float64(a)), 0 }
func fMin(a, b int64) (int64, int64)    { return Word(min(Float(a), Float(b))), 0 }
func fMax(a, b int64) (int64, int64)    { return Word(max(Float(a), Float(b))), 0 }
func fEq(a, b int64) (int64, int64)     { return Truth(Float(a) == Float(b)), 0 }
func fNe(a, b int64) (int64, int64)     { return Truth(Float(a) != Float(b)), 0 }
func fLt(a, b int64) (int64, int64)     { return Truth(Float(a) < Float(b)), 0 }
func fLe(a, b int64) (int64, int64)     { return Truth(Float(a) <= Float(b)), 0 }
func fNeg(a, _ int64) (int64, int64)    { return Word(-Float(a)), 0 }
func fAbs(a, _ int64) (int64, int64)    { return Word(math.Abs(Float(a))), 0 }
func sqrt(a, _ int64) (int64, int64)    { return Word(math.Sqrt(Float(a))), 0 }
func exp(a, _ int64) (int64, int64)     { return Word(math.Exp(Float(a))), 0 }
func ln(a, _ int64) (int64, int64)      { return Word(math.Log(Float(a))), 0 }
func sin(a, _ int64) (int64, int64)     { return Word(math.Sin(Float(a))), 0 }
func cos(a, _ int64) (int64, int64)     { return Word(math.Cos(Float(a))), 0 }
func fPow(a, b int64) (int64, int64)    { return Word(math.Pow(Float(a), Float(b))), 0 }
func floor(a, _ int64) (int64, int64)   { return toInt(math.Floor(Float(a))) }
func ceil(a, _ int64) (int64, int64)    { return toInt(math.Ceil(Float(a))) }
func trunc(a, _ int64) (int64, int64)   { return toInt(Float(a)) }

func toInt(x float64) (int64, int64) { return int64(x), Truth(x >= -(1<<63) && x < 1<<63) - 1 }

func fMod(a, b int64) (int64, int64) {
	rest := math.Mod(Float(a), Float(b))
	if rest != 0 && (rest < 0) != (Float(b) < 0) {
		rest += Float(b)
	}
	return Word(rest), 0
}
