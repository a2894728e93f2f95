package compiled

import (
	"slices"

	"pram/machine/internal/code"
)

// In `pardo { A[i] = A[j]; A[j] = A[i] }` each arm reads what the other writes, so neither can run first. But
// if tangled arms take one step each, they need no marks: all of them read, and then all of them write.

// isSwap reports whether each arm is one step that only reads and writes, through references of its own.
func isSwap(arms *code.Stmt) bool {
	plain, reader := true, map[int]int{}
	for k, arm := range arms.Blocks {
		if len(arm) != 1 || arm[0].Kind != code.Eval || arm[0].Timing != code.Timed {
			return false
		}
		code.WalkOps(arm[0].Ops, func(op *code.Op) {
			switch op.Kind {
			case code.Pure, code.Move, code.When, code.Locate, code.Clock:
			case code.Fetch:
				other, seen := reader[op.Access.Reference]
				plain = plain && (!seen || other == k)
				reader[op.Access.Reference] = k
			case code.Store:
				plain = plain && op.Access.Fold == 0
			default:
				plain = false
			}
		})
	}
	return plain && arms.Kind == code.Arms
}

// swap writes such arms. It leaves two writes to one cell to lock-step.
func (fn *function) swap(arms *code.Stmt, around func(k int, run func())) {
	var writes []write
	for k, arm := range arms.Blocks {
		others := slices.Clip(writes)
		fn.hold = func(w write) {
			fn.spend(int64(len(others) / 2))
			for _, other := range others {
				fn.f.TrapIf(fn.byteOf(w.op.In[0]).Equal(fn.byteOf(other.op.In[0])))
			}
			for field, r := range w.op.Access.Fields {
				if r != code.None {
					w.values[field] = fn.f.Let(w.values[field])
				}
			}
			writes = append(writes, w)
		}
		around(k, func() {
			defer fn.enter(arm)()
			fn.block(arm)
			fn.tick()
		})
	}
	fn.hold = nil
	for _, w := range writes {
		fn.deliver(w)
	}
}
