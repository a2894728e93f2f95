package arith

import (
	"math"
	"unsafe"

	"pram/machine/internal/code"
)

// Operator is an operation on one or two words.
type Operator struct {
	Words   func(a, b int64) (result, fault int64)
	Columns func(dst, a, b []int64) (fault int64)
}

// Lookup returns the operator for a code. Its functions are nil if it takes more operands.
func Lookup(c code.Opcode) *Operator { return &operators[c] }

// Each entry spells out its loop, so that the compiler inlines the operator into it.
var operators = [256]Operator{
	code.Add:      {Add, func(d, a, b []int64) int64 { return each(d, a, b, Add) }},
	code.Sub:      {Sub, func(d, a, b []int64) int64 { return each(d, a, b, Sub) }},
	code.Mul:      {Mul, func(d, a, b []int64) int64 { return each(d, a, b, Mul) }},
	code.Div:      {Div, func(d, a, b []int64) int64 { return each(d, a, b, Div) }},
	code.Mod:      {Mod, func(d, a, b []int64) int64 { return each(d, a, b, Mod) }},
	code.Pow:      {pow, func(d, a, b []int64) int64 { return each(d, a, b, pow) }},
	code.Min:      {minimum, func(d, a, b []int64) int64 { return each(d, a, b, minimum) }},
	code.Max:      {maximum, func(d, a, b []int64) int64 { return each(d, a, b, maximum) }},
	code.And:      {and, func(d, a, b []int64) int64 { return each(d, a, b, and) }},
	code.Or:       {or, func(d, a, b []int64) int64 { return each(d, a, b, or) }},
	code.Xor:      {xor, func(d, a, b []int64) int64 { return each(d, a, b, xor) }},
	code.Shl:      {Shl, func(d, a, b []int64) int64 { return each(d, a, b, Shl) }},
	code.Shr:      {Shr, func(d, a, b []int64) int64 { return each(d, a, b, Shr) }},
	code.CeilDiv:  {ceilDiv, func(d, a, b []int64) int64 { return each(d, a, b, ceilDiv) }},
	code.Eq:       {eq, func(d, a, b []int64) int64 { return each(d, a, b, eq) }},
	code.Ne:       {ne, func(d, a, b []int64) int64 { return each(d, a, b, ne) }},
	code.Lt:       {lt, func(d, a, b []int64) int64 { return each(d, a, b, lt) }},
	code.Le:       {le, func(d, a, b []int64) int64 { return each(d, a, b, le) }},
	code.Neg:      {neg, func(d, a, b []int64) int64 { return each(d, a, b, neg) }},
	code.Abs:      {abs, func(d, a, b []int64) int64 { return each(d, a, b, abs) }},
	code.Popcount: {popcount, func(d, a, b []int64) int64 { return each(d, a, b, popcount) }},
	code.Log2:     {log2, func(d, a, b []int64) int64 { return each(d, a, b, log2) }},
	code.Isqrt:    {isqrt, func(d, a, b []int64) int64 { return each(d, a, b, isqrt) }},
	code.ToFloat:  {toFloat, func(d, a, b []int64) int64 { return each(d, a, b, toFloat) }},
	code.FAdd:     {FAdd, func(d, a, b []int64) int64 { return eachFloat(d, a, b, plus) }},
	code.FSub:     {FSub, func(d, a, b []int64) int64 { return eachFloat(d, a, b, minus) }},
	code.FMul:     {FMul, func(d, a, b []int64) int64 { return eachFloat(d, a, b, times) }},
	code.FDiv:     {FDiv, func(d, a, b []int64) int64 { return eachFloat(d, a, b, over) }},
	code.FMod:     {fMod, func(d, a, b []int64) int64 { return each(d, a, b, fMod) }},
	code.FPow:     {fPow, func(d, a, b []int64) int64 { return each(d, a, b, fPow) }},
	code.FMin:     {fMin, func(d, a, b []int64) int64 { return each(d, a, b, fMin) }},
	code.FMax:     {fMax, func(d, a, b []int64) int64 { return each(d, a, b, fMax) }},
	code.FEq:      {fEq, func(d, a, b []int64) int64 { return each(d, a, b, fEq) }},
	code.FNe:      {fNe, func(d, a, b []int64) int64 { return each(d, a, b, fNe) }},
	code.FLt:      {fLt, func(d, a, b []int64) int64 { return each(d, a, b, fLt) }},
	code.FLe:      {fLe, func(d, a, b []int64) int64 { return each(d, a, b, fLe) }},
	code.FNeg:     {fNeg, func(d, a, b []int64) int64 { return each(d, a, b, fNeg) }},
	code.FAbs:     {fAbs, func(d, a, b []int64) int64 { return each(d, a, b, fAbs) }},
	code.Sqrt:     {sqrt, func(d, a, b []int64) int64 { return each(d, a, b, sqrt) }},
	code.Exp:      {exp, func(d, a, b []int64) int64 { return each(d, a, b, exp) }},
	code.Ln:       {ln, func(d, a, b []int64) int64 { return each(d, a, b, ln) }},
	code.Sin:      {sin, func(d, a, b []int64) int64 { return each(d, a, b, sin) }},
	code.Cos:      {cos, func(d, a, b []int64) int64 { return each(d, a, b, cos) }},
	code.Floor:    {floor, func(d, a, b []int64) int64 { return each(d, a, b, floor) }},
	code.Ceil:     {ceil, func(d, a, b []int64) int64 { return each(d, a, b, ceil) }},
	code.Trunc:    {trunc, func(d, a, b []int64) int64 { return each(d, a, b, trunc) }},
	code.WrapAdd:  {wrapAdd, func(d, a, b []int64) int64 { return each(d, a, b, wrapAdd) }},
	code.WrapMul:  {wrapMul, func(d, a, b []int64) int64 { return each(d, a, b, wrapMul) }},
	code.Mix:      {mix, func(d, a, b []int64) int64 { return each(d, a, b, mix) }},
}

func each(dst, a, b []int64, operator func(a, b int64) (int64, int64)) (faults int64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for k := range dst {
		result, fault := operator(a[k], b[k])
		dst[k], faults = result, faults|fault
	}
	return faults
}

// eachFloat loads the words straight into float registers.
func eachFloat(dst, a, b []int64, operator func(x, y float64) float64) (faults int64) {
	out, xs, ys := floats(dst), floats(a)[:len(dst)], floats(b)[:len(dst)]
	for k := range out {
		out[k] = operator(xs[k], ys[k])
	}
	return 0
}

func floats(words []int64) []float64 { return *(*[]float64)(unsafe.Pointer(&words)) }

// Apply carries out any pure operation.
func Apply(op code.Opcode, a, b, c, d, e int64) (result, fault int64) {
	switch op {
	case code.Within:
		return Truth(uint64(a-b) < uint64(c)), 0
	case code.Size:
		return a, a
	case code.Duration:
		return a, Truth(Float(a) >= 0 && Float(a) <= math.MaxFloat64) - 1
	case code.Agree:
		return a, -Truth(a != b)
	case code.Assert:
		return a, a - 1
	case code.Count:
		return count(a, b, c, d)
	case code.SliceLen:
		return sliceLen(a, b, c, d, e)
	case code.Row:
		return Row(a, b, c, d, e)
	case code.RandomInt:
		return RandomInt(a, b, c)
	case code.RandomUnit:
		return Unit(a), 0
	case code.FirstRow:
		return FirstRow(a, b, c)
	}
	return operators[op].Words(a, b)
}
