package machine

import (
	"unsafe"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// sprintEffort is how long sprint may loop before limits and interruptions are looked at.
const sprintEffort = 1 << 20

// sprint runs the commonest operations of a lone processor. It is stuck at any other, and at one
// that fails; it has then taken the operation's step. It also stops when it is out of fuel, budget
// or operations.
//
//nolint:gocyclo,cyclop,funlen,gocognit // one flat switch without calls keeps the state in registers
func (s *soloist) sprint() (stuck bool) {
	ops, pc, fuel, frame := s.ops, s.pc, s.fuel, unsafe.Pointer(&s.regs[0])
	// The compiler names only registers of the frame, so no bounds are checked.
	reg := func(r code.Reg) *int64 { return (*int64)(unsafe.Add(frame, 8*int(r))) }
	for uint(pc) < uint(len(ops)) {
		op := &ops[pc]
		if fuel -= int64(op.Steps); fuel < 0 {
			fuel = 0
			break
		}
		pc++
		a, b := *reg(op.A), *reg(op.B)
		switch op.Code {
		case code.Add:
			if result, fault := arith.Add(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.Sub:
			if result, fault := arith.Sub(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.Mul:
			if result, fault := arith.Mul(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.Div:
			if result, fault := arith.Div(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.Mod:
			if result, fault := arith.Mod(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.Shl:
			if result, fault := arith.Shl(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.Shr:
			if result, fault := arith.Shr(a, b); fault >= 0 {
				*reg(op.Dst) = result
				continue
			}
		case code.FAdd:
			*reg(op.Dst), _ = arith.FAdd(a, b)
			continue
		case code.FSub:
			*reg(op.Dst), _ = arith.FSub(a, b)
			continue
		case code.FMul:
			*reg(op.Dst), _ = arith.FMul(a, b)
			continue
		case code.FDiv:
			*reg(op.Dst), _ = arith.FDiv(a, b)
			continue
		case code.Min:
			*reg(op.Dst) = min(a, b)
			continue
		case code.Max:
			*reg(op.Dst) = max(a, b)
			continue
		case code.And:
			*reg(op.Dst) = a & b
			continue
		case code.Or:
			*reg(op.Dst) = a | b
			continue
		case code.Xor:
			*reg(op.Dst) = a ^ b
			continue
		case code.Eq:
			*reg(op.Dst) = arith.Truth(a == b)
			continue
		case code.Ne:
			*reg(op.Dst) = arith.Truth(a != b)
			continue
		case code.Lt:
			*reg(op.Dst) = arith.Truth(a < b)
			continue
		case code.Le:
			*reg(op.Dst) = arith.Truth(a <= b)
			continue
		case code.FLt:
			*reg(op.Dst) = arith.Truth(arith.Float(a) < arith.Float(b))
			continue
		case code.FLe:
			*reg(op.Dst) = arith.Truth(arith.Float(a) <= arith.Float(b))
			continue
		case code.ToFloat:
			*reg(op.Dst) = arith.Word(float64(a))
			continue
		case code.WrapAdd:
			*reg(op.Dst) = a + b
			continue
		case code.WrapMul:
			*reg(op.Dst) = a * b
			continue
		case code.Move, code.Copy:
			*reg(op.Dst) = a
			continue
		case code.When:
			if a == 0 {
				pc = int(op.To)
			}
			continue
		case code.IfEq:
			if a != b {
				pc = int(op.To)
			}
			continue
		case code.IfNe:
			if a == b {
				pc = int(op.To)
			}
			continue
		case code.IfLt:
			if a >= b {
				pc = int(op.To)
			}
			continue
		case code.IfLe:
			if a > b {
				pc = int(op.To)
			}
			continue
		case code.Nop, code.Join:
			continue
		case code.Row:
			if address, fault := arith.Row(a, b, *reg(op.C), *reg(op.D), *reg(op.E)); fault >= 0 {
				*reg(op.Dst) = address
				continue
			}
		case code.Locate:
			if address, fault := arith.Row(a, b, *reg(op.C), *reg(op.D), 1); fault >= 0 {
				*reg(op.Dst) = address
				continue
			}
		case code.Load:
			if address, fault := arith.Row(a, b, *reg(op.C), *reg(op.D), 1); fault >= 0 && op.Simple {
				*reg(op.Dst) = s.arrays[a>>offsetBits].words[uint32(address)]
				continue
			}
		case code.Fetch:
			if op.Simple {
				*reg(op.Dst) = s.arrays[a>>offsetBits].words[uint32(a)]
				continue
			}
		case code.Store:
			if array := s.arrays[a>>offsetBits]; op.Simple && (array.saved == nil || array.saved[uint32(a)>>pieceBits]) {
				array.words[uint32(a)] = b
				continue
			}
		case code.Next:
			if a == b {
				continue
			}
			*reg(op.Dst) = a + *reg(op.C)
			fallthrough
		case code.Jump, code.Else:
			s.budget -= 2 * int64(max(pc-int(op.To), 0))
			if pc = int(op.To); s.budget >= 0 {
				continue
			}
			s.pc, s.fuel = pc, fuel
			return false
		}
		s.pc, s.fuel = pc-1, fuel
		return true
	}
	s.pc, s.fuel = pc, fuel
	return false
}
