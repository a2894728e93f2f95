// Package wasm writes WebAssembly modules and runs them. It knows nothing of pram.
//
// A Value is an expression, built from other values by methods such as Add and Less. A Func
// collects statements: it sets locals, stores to memory, branches and traps. Every int has 64 bits.
// An int and a float turn into each other by keeping their bits, wherever the other is wanted,
// because that is how the rest of the engine stores floats.
//
// A Runtime turns a Module into machine code. All the modules of one runtime share one memory, and
// so do the instances that run a module on several cores. The runtime is wazero, or in a browser the
// browser's own. Elsewhere there is none.
package wasm

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Value is code that leaves an int or a float on the stack. Using it twice runs the code twice.
type Value struct {
	code    string
	float   bool
	literal bool
	word    int64 // of a literal
	test    Test  // that it was made from, if any
}

// Test is code that leaves a condition on the stack.
type Test string

// Int is a literal.
func Int[T ~int | ~int32 | ~int64](word T) Value {
	return Value{code: "\x42" + signed(int64(word)), literal: true, word: int64(word)}
}

// Float is a literal.
func Float(x float64) Value { return Int(int64(math.Float64bits(x))).asFloat() }

// Literal returns the word of a literal.
func (a Value) Literal() (word int64, ok bool) { return a.word, a.literal }

func (a Value) is(word int64) bool { return a.literal && a.word == word }

func (a Value) asInt() Value {
	switch {
	case !a.float:
		return a
	case a.literal:
		return Int(a.word)
	}
	return Value{code: a.code + "\xbd"}
}

func (a Value) asFloat() Value {
	switch {
	case a.float:
		return a
	case a.literal:
		a.code, a.float = "\x44"+string(binary.LittleEndian.AppendUint64(nil, uint64(a.word))), true
		return a
	}
	return Value{code: a.code + "\xbf", float: true}
}

func (a Value) as(float bool) Value {
	if float {
		return a.asFloat()
	}
	return a.asInt()
}

func ints(a, b Value, op string) string   { return a.asInt().code + b.asInt().code + op }
func floats(a, b Value, op string) string { return a.asFloat().code + b.asFloat().code + op }

// Add wraps around, as Sub and Mul do.
func (a Value) Add(b Value) Value {
	switch {
	case a.literal && b.literal:
		return Int(a.word + b.word)
	case b.is(0):
		return a
	case a.is(0):
		return b
	case b.literal && b.word < 0: // the runtime puts only positive literals into the instruction
		return Value{code: ints(a, Int(-b.word), "\x7d")}
	}
	return Value{code: ints(a, b, "\x7c")}
}

// Sub subtracts.
func (a Value) Sub(b Value) Value {
	if b.literal {
		return a.Add(Int(-b.word))
	}
	return Value{code: ints(a, b, "\x7d")}
}

// Mul multiplies.
func (a Value) Mul(b Value) Value {
	switch {
	case a.literal && b.literal:
		return Int(a.word * b.word)
	case a.literal:
		return b.Mul(a)
	case b.is(1):
		return a
	case b.literal && bits.OnesCount64(uint64(b.word)) == 1:
		return a.Shl(Int(bits.TrailingZeros64(uint64(b.word))))
	}
	return Value{code: ints(a, b, "\x7e")}
}

// Quo rounds towards zero. It traps if there is no quotient.
func (a Value) Quo(b Value) Value { return Value{code: ints(a, b, "\x7f")} }

// UnsignedQuo traps if b is 0.
func (a Value) UnsignedQuo(b Value) Value { return Value{code: ints(a, b, "\x80")} }

// Rem has the sign of a. It traps if b is 0.
func (a Value) Rem(b Value) Value { return Value{code: ints(a, b, "\x81")} }

// UnsignedRem traps if b is 0.
func (a Value) UnsignedRem(b Value) Value { return Value{code: ints(a, b, "\x82")} }

// And works on each bit. The Or keeps wazero 1.12 from joining it to a comparison, as it takes `0 < a&b` for `a&b < 0`.
func (a Value) And(b Value) Value { return Value{code: ints(a, b, "\x83")}.Or(Int(0)) }

// Or works on each bit.
func (a Value) Or(b Value) Value { return Value{code: ints(a, b, "\x84")} }

// Xor works on each bit.
func (a Value) Xor(b Value) Value { return Value{code: ints(a, b, "\x85")} }

// Shl takes its count modulo 64, as the other shifts do.
func (a Value) Shl(b Value) Value { return Value{code: ints(a, b, "\x86")} }

// Shr keeps the sign.
func (a Value) Shr(b Value) Value { return Value{code: ints(a, b, "\x87")} }

// UnsignedShr shifts zeros in.
func (a Value) UnsignedShr(b Value) Value { return Value{code: ints(a, b, "\x88")} }

// LeadingZeros counts bits.
func (a Value) LeadingZeros() Value { return Value{code: a.asInt().code + "\x79"} }

// Ones counts bits.
func (a Value) Ones() Value { return Value{code: a.asInt().code + "\x7b"} }

// Min uses both values twice.
func (a Value) Min(b Value) Value { return a.Less(b).Select(a, b) }

// Max uses both values twice.
func (a Value) Max(b Value) Value { return a.Less(b).Select(b, a) }

// Abs uses the value three times.
func (a Value) Abs() Value { return a.Max(Int(0).Sub(a)) }

// ToFloat is the float nearest to an int.
func (a Value) ToFloat() Value { return Value{code: a.asInt().code + "\xb9", float: true} }

// ToInt rounds a float towards zero. It traps if no int is near.
func (a Value) ToInt() Value { return Value{code: a.asFloat().code + "\xb0"} }

// FloatOp is an operation whose operands and result are floats.
type FloatOp string

// The first five take one operand, and the rest two.
const (
	FAbs   FloatOp = "\x99"
	FNeg   FloatOp = "\x9a"
	FCeil  FloatOp = "\x9b"
	FFloor FloatOp = "\x9c"
	FSqrt  FloatOp = "\x9f"
	FAdd   FloatOp = "\xa0"
	FSub   FloatOp = "\xa1"
	FMul   FloatOp = "\xa2"
	FDiv   FloatOp = "\xa3"
	FMin   FloatOp = "\xa4"
	FMax   FloatOp = "\xa5"
)

// Of applies the operation.
func (op FloatOp) Of(operands ...Value) Value {
	result := Value{float: true}
	for _, operand := range operands {
		result.code += operand.asFloat().code
	}
	result.code += string(op)
	return result
}

// Equal compares ints.
func (a Value) Equal(b Value) Test { return Test(ints(a, b, "\x51")) }

// Differs compares ints.
func (a Value) Differs(b Value) Test { return Test(ints(a, b, "\x52")) }

// Less compares ints.
func (a Value) Less(b Value) Test { return Test(ints(a, b, "\x53")) }

// Below compares ints as if they had no sign.
func (a Value) Below(b Value) Test { return Test(ints(a, b, "\x54")) }

// FEqual compares floats.
func (a Value) FEqual(b Value) Test { return Test(floats(a, b, "\x61")) }

// FLess compares floats.
func (a Value) FLess(b Value) Test { return Test(floats(a, b, "\x63")) }

// FAtMost compares floats.
func (a Value) FAtMost(b Value) Test { return Test(floats(a, b, "\x65")) }

// IsSet tests that a value is not 0.
func (a Value) IsSet() Test {
	if a.test != "" {
		return a.test
	}
	return a.Differs(Int(0))
}

// IsNegative tests the sign.
func (a Value) IsNegative() Test { return a.Less(Int(0)) }

// Not turns a comparison of ints into its opposite, so that it stays one instruction.
func (t Test) Not() Test {
	const comparisons, opposites = "\x51\x52\x53\x54\x59\x5a", "\x52\x51\x59\x5a\x53\x54"
	last := len(t) - 1
	for k := range len(comparisons) {
		if t[last] == comparisons[k] {
			return t[:last] + Test(opposites[k:k+1])
		}
	}
	return t + "\x45"
}

// And evaluates both tests.
func (t Test) And(other Test) Test { return t + other + "\x71" }

// Or evaluates both tests.
func (t Test) Or(other Test) Test { return t + other + "\x72" }

// Value is 1 if the test holds, and otherwise 0.
func (t Test) Value() Value { return Value{code: string(t) + "\xad", test: t} }

// Select evaluates both values, and keeps one.
func (t Test) Select(then, otherwise Value) Value {
	float := then.float || otherwise.float
	return Value{code: then.as(float).code + otherwise.as(float).code + string(t) + "\x1b", float: float}
}

// Place is some bytes of memory: an address, of which the low 32 bits count, and a fixed offset.
type Place struct {
	address string
	offset  int
}

func (a Value) narrow() string { return a.asInt().code + "\xa7" }

// At is the place at an offset from an address.
func (a Value) At(offset int) Place { return Place{a.narrow(), offset} }

// Address is that of a place.
func (p Place) Address() Value { return Value{code: p.address + "\xad"}.Add(Int(p.offset)) }

// Plus is a place further on.
func (p Place) Plus(offset int) Place { return Place{p.address, p.offset + offset} }

func (p Place) access(op string) string { return op + "\x00" + unsigned(base()+p.offset) }

// Load reads eight bytes.
func (p Place) Load(float bool) Value {
	if float {
		return Value{code: p.address + p.access("\x2b"), float: true}
	}
	return Value{code: p.address + p.access("\x29")}
}

// Word reads an int.
func (p Place) Word() Value { return p.Load(false) }

// Half reads four bytes, as an int that is not negative.
func (p Place) Half() Value { return Value{code: p.address + p.access("\x35")} }

func unsigned(n int) string { return string(binary.AppendUvarint(nil, uint64(n))) }

func signed(n int64) string {
	var code []byte
	for ; n < -64 || n > 63; n >>= 7 {
		code = append(code, byte(n)|0x80)
	}
	return string(append(code, byte(n)&0x7f))
}
