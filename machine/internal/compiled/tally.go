package compiled

import (
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/code"
	"pram/machine/internal/judge"
	"pram/machine/internal/wasm"
)

// A tally is a variable or an array that all but its owner change in a way whose order does not matter. Under the sum
// policy, they only add ints to it. Under the other concurrent policies, they only store one constant, as in `found = true`.
// They need not be kept apart then, and the owner waits for them. Sums might overflow in some order, so the code also
// adds up how far all tallies have swung.
//
// The report says whether two such writes came in one step. So until the run is known to need what they would, the
// code looks for a witness, as it does for reads, and fails if it ends without one. It writes on one core, so a
// unit keeps tallies only once its processors have got in each other's way.

// findTallies lists those of a statement.
func findTallies(root variant, o *Options) []*code.Origin {
	var changed, touched []*code.Origin
	constants := map[*code.Origin]int64{}
	commutes := func(body *code.Body, op *code.Op, origin *code.Origin) bool {
		if policy := o.Model.Writes; policy == judge.Sum || policy == judge.Exclusive {
			return op.Access.Fold != 0 && origin.Fields == ir.Int.Fields
		}
		if op.Kind != code.Store || len(origin.Fields) > 1 || len(op.Access.Later) > 0 || o.Judge.MayLose(op.Access) {
			return false
		}
		value := &body.Regs[op.Access.Fields[0]]
		earlier, seen := constants[origin]
		constants[origin] = value.Word
		return value.Class == code.Constant && (!seen || earlier == value.Word)
	}
	Reach(root.body, root.stmt, func(body *code.Body, s *code.Stmt, _ *code.Processor) {
		code.WalkOps(s.Ops, func(op *code.Op) {
			for _, view := range op.Arrays() {
				touched = append(touched, body.Regs[view.Regs[0]].Origin)
			}
			switch origin := body.Regs[op.In[0]].Origin; {
			case op.Kind != code.Fetch && op.Kind != code.Store || origin.Owner.Under(s.Self):
			case !origin.Unknown && commutes(body, op, origin):
				changed = append(changed, origin)
			default:
				touched = append(touched, origin)
			}
		})
	})
	return slices.DeleteFunc(changed, func(origin *code.Origin) bool {
		return slices.Contains(touched, origin) || !origin.IsScalar() && among(origin, touched)
	})
}

// tallyWitnessAt is the word that says that the run needs what two writes to a tally would.
func (o *Options) tallyWitnessAt() int {
	if o.Model.Writes == judge.Sum {
		return differedAt
	}
	return metAt
}

func (u *unit) isTally(origin *code.Origin) bool {
	return u.variant.keepsTallies && slices.Contains(u.tallies, origin) || u.isInbox(origin)
}

// writeToTally traps unless every partial sum, in any order, would fit.
func (fn *function) writeToTally(w write) {
	const most = int64(1) << 61
	f, swing, witness := fn.f, fn.unit.globals.swing, fixed(fn.unit.options.tallyWitnessAt())
	if fn.stmt.Timing == code.Timed {
		const anyWrite = -1 // is no reference
		f.If(witness.Word().IsSet().Not(), func() { fn.note(w.op, anyWrite, func() { f.Store(witness, wasm.Int(1)) }) })
	}
	if w.op.Access.Fold != 0 {
		const additionEffort = 4
		fn.spend(additionEffort)
		f.Increase(swing, w.values[0].Abs())
		f.TrapIf(swing.Below(wasm.Int(most)).And(w.cell.Word().Add(wasm.Int(most)).Below(wasm.Int(2 * most))).Not())
	}
	fn.land(w)
}

// writesTallies reports whether processors write to tallies themselves, and not only to inboxes.
func (u *unit) writesTallies() bool { return u.variant.keepsTallies && len(u.tallies) > 0 }

// mayTally reports whether the unit has tallies that it does not treat as such yet.
func (u *unit) mayTally() bool { return len(u.tallies)+len(u.inboxes) > 0 && !u.variant.keepsTallies }
