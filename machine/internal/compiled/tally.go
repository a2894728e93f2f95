package compiled

import (
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// A tally is a variable or an array of ints to which, under the sum policy, all but its owner only add. They
// need not be kept apart, since sums come out the same in any order, and the owner waits for them. That
// holds unless some order overflows, so the code also adds up how far all tallies have swung.
//
// The report says whether two additions came in one step. So until the run is known to need the sum policy, the
// code looks for a witness, as it does for reads, and fails if it ends without one. It adds on one core, so a
// unit keeps tallies only once its processors have got in each other's way.

// findTallies lists those of a statement.
func findTallies(root variant) []*code.Origin {
	var added, touched []*code.Origin
	Reach(root.body, root.stmt, func(body *code.Body, s *code.Stmt, _ *code.Processor) {
		code.WalkOps(s.Ops, func(op *code.Op) {
			switch origin := body.Regs[op.In[0]].Origin; {
			case op.Kind != code.Fetch && op.Kind != code.Store || origin.Owner.Under(s.Self):
			case op.Access.Fold != 0 && !origin.Unknown && origin.Fields == ir.Int.Fields:
				added = append(added, origin)
			default:
				touched = append(touched, origin)
			}
		})
	})
	return slices.DeleteFunc(added, func(origin *code.Origin) bool {
		return slices.Contains(touched, origin) || !origin.IsScalar() && among(origin, touched)
	})
}

func (u *unit) isTally(origin *code.Origin) bool {
	return u.variant.keepsTallies && slices.Contains(u.tallies, origin)
}

// addToTally traps unless every partial sum, in any order, would fit.
func (fn *function) addToTally(w write) {
	const most = int64(1) << 61
	f, swing := fn.f, fn.unit.globals.swing
	if fn.stmt.Timing == code.Timed {
		const addition = -1 // is no reference
		f.If(fixed(differedAt).Word().IsSet().Not(), func() {
			fn.note(w.op, addition, func() { f.Store(fixed(differedAt), wasm.Int(1)) })
		})
	}
	const additionEffort = 4
	fn.spend(additionEffort)
	f.Increase(swing, w.values[0].Abs())
	f.TrapIf(swing.Below(wasm.Int(most)).And(w.cell.Word().Add(wasm.Int(most)).Below(wasm.Int(2 * most))).Not())
	fn.land(w)
}

// mayTally reports whether the unit has tallies that it does not treat as such yet.
func (u *unit) mayTally() bool { return len(u.tallies) > 0 && !u.variant.keepsTallies }
