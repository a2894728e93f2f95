package arith

import (
	"fmt"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// Explain says why a pure operation has no result for these operands.
func Explain(op *code.Op, at diag.Span, in [5]int64) *diag.Error {
	a, b := in[0], in[1]
	fail := func(format string, args ...any) *diag.Error { return diag.Errorf(diag.Runtime, at, format, args...) }
	switch c := op.Code; {
	case (c == code.Div || c == code.Mod || c == code.CeilDiv) && b == 0:
		return fail("division by zero").Labelled("this divides %d by 0", a).Hint("test the divisor first, as in `d == 0 ? 0 : x / d`")
	case c == code.Pow && b < 0:
		return fail("the int %d has no power %d", a, b).Hint("for a fraction, make the base a float: `pow(%d.0, %d)`", a, b)
	case (c == code.Shl || c == code.Shr) && b < 0:
		return fail("cannot shift by %d places", b).Hint("shift the other way, by a count of 0 or more")
	case c == code.Log2:
		return fail("log2(%d) is undefined", a).Hint("log2 needs 1 or more; for a size that may be 0, write `log2(max(n, 1))`")
	case c == code.Isqrt:
		return fail("isqrt(%d) is undefined", a).Hint("isqrt needs 0 or more")
	case c == code.Floor || c == code.Ceil || c == code.Trunc:
		return fail("no int is near %g", Float(a)).Hint("only a float between minint and maxint can become an int")
	case c == code.Size || c == code.FirstRow:
		return fail("an array cannot have %d rows", a).Hint("a size is 0 or more; `max(n, 0)` makes sure of that")
	case c == code.Duration:
		return fail("cannot compute for a time of %g", Float(a)).Hint("the time must be finite, and 0 or more")
	case c == code.Count:
		return fail("a range cannot go by 0").Hint("give it a positive or a negative stride")
	case c == code.RandomInt:
		return fail("there is no int in %d..%d to draw", a, b).Hint("put the lower end first")
	case c == code.Agree || c == code.Assert:
		return complain(op, at, a, b)
	case c == code.Row:
		return BadIndex(op.Arg.(*code.Subject), at, in)
	case c == code.SliceLen:
		return OutOfRange(op.Arg.(*code.Subject), at, fmt.Sprintf("slice %d..%s%d", a, "<"[:in[4]], b), in[2], in[3])
	}
	return Overflow(op.Code, at, a, b)
}

func complain(op *code.Op, at diag.Span, a, b int64) *diag.Error {
	about, args := op.Arg.(*code.Complaint), []any{a, b}
	if op.Code == code.Assert {
		args = nil
	}
	return diag.Errorf(about.Kind, at, about.Format, args...).Hint("%s", about.Help)
}

// Overflow is the error of an int operation whose result does not fit.
func Overflow(op code.Opcode, at diag.Span, a, b int64) *diag.Error {
	format := map[code.Opcode]string{
		code.Add: "%d + %d", code.Sub: "%d - %d", code.Mul: "%d * %d", code.Div: "%d / %d", code.Pow: "%d ^ %d",
		code.Shl: "%d << %d", code.CeilDiv: "ceil_div(%d, %d)", code.Neg: "-(%[1]d)", code.Abs: "abs(%[1]d)",
	}[op]
	return diag.Errorf(diag.Runtime, at, "int overflow: "+format+" does not fit in 64 bits", a, b).
		Hint("keep the values small, for example with `%%`, or compute with floats")
}

// BadIndex is the error of a Row, Locate or Load.
func BadIndex(about *code.Subject, at diag.Span, in [5]int64) *diag.Error {
	index, fault := Add(in[1], about.Shift)
	if fault < 0 {
		return Overflow(code.Add, at, in[1], about.Shift)
	}
	return OutOfRange(about, at, fmt.Sprint("index ", index), in[2]+about.Shift, in[3])
}

// OutOfRange is the error of an index or slice that leaves its array.
func OutOfRange(about *code.Subject, at diag.Span, what string, low, length int64) *diag.Error {
	where := "`" + about.Text + "`"
	if about.Dims > 1 {
		where = fmt.Sprintf("dimension %d of %s", about.Dim, where)
	}
	err := diag.Errorf(diag.Runtime, at, "%s is out of range", what)
	if length == 0 {
		return err.Labelled("%s is empty", where).Hint("test the length first")
	}
	err.Labelled("%s runs from %d to %d", where, low, low+length-1)
	if low == 0 && what == fmt.Sprint("index ", length) {
		return err.Hint("`int[n]` has the indices `0..<n`; declare it as `int[1..n]` to count from 1")
	}
	return err.Hint("narrow the range, or guard the access with an `if`")
}
