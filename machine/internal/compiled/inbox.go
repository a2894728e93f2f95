package compiled

import (
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/judge"
)

// An inbox is a tally whose order does matter: a scalar that arms write, and that nobody reads before the unit has ended.
// The writes are errands, so the host can see which of them share a step.
//
// Under the max policy, it may instead be one that only grows, as in `x = max(x, e)`, and likewise under min. The code then
// reads the value that x had at the start. That does no harm, since the host takes the larger of the result and the true x.

// findInboxes lists the scalars of a unit that could be inboxes, and says of each whether it only grows.
func (u *unit) findInboxes() map[*code.Origin]bool {
	inboxes, ruledOut := map[*code.Origin]bool{}, map[*code.Origin]bool{}
	Reach(u.variant.body, u.variant.stmt, func(body *code.Body, s *code.Stmt, _ *code.Processor) {
		accesses := map[*code.Origin][]*code.Op{}
		code.WalkOps(s.Ops, func(op *code.Op) {
			if origin := body.Regs[op.In[0]].Origin; op.Access != nil && origin.IsScalar() && len(origin.Fields) == 1 {
				accesses[origin] = append(accesses[origin], op)
			}
		})
		for origin, ops := range accesses {
			write := ops[len(ops)-1]
			grows := len(ops) == 2 && u.growsBy(body, s, ops[0], write)
			onlyWrites := grows || len(ops) == 1 && write.Kind == code.Store
			if grew, seen := inboxes[origin]; !onlyWrites || seen && grew != grows || s.Timing != code.Timed || body.Index != nil || u.options.Judge.MayLose(write.Access) {
				ruledOut[origin] = true
			}
			inboxes[origin] = grows
		}
	})
	for origin := range inboxes {
		if ruledOut[origin] || u.declared[origin] || slices.Contains(u.tallies, origin) || !u.isWrittenByTwoArms(origin) {
			delete(inboxes, origin)
		}
	}
	return inboxes
}

func (u *unit) isWrittenByTwoArms(origin *code.Origin) (found bool) {
	Reach(u.variant.body, u.variant.stmt, func(body *code.Body, s *code.Stmt, _ *code.Processor) {
		spares := func(arm code.Block) bool { return !writesIn(body, arm, origin, map[bodyWindow]bool{}) }
		found = found || s.Kind == code.Arms && len(slices.DeleteFunc(slices.Clone(s.Blocks), spares)) > 1
	})
	return found
}

// growsBy reports whether what a statement reads goes into its write and nowhere else, and only through the policy's max or min.
func (u *unit) growsBy(body *code.Body, s *code.Stmt, read, write *code.Op) bool {
	policy := u.options.Model.Writes
	if policy != judge.Max && policy != judge.Min || read.Kind != code.Fetch || write.Kind != code.Store {
		return false
	}
	merge, derived, fits := judge.Merge(policy, write.Access, write.Access.Type.Kind(0)), []code.Reg{read.Access.Fields[0]}, true
	code.WalkOps(s.Ops, func(op *code.Op) {
		op.Uses(func(r code.Reg) {
			if slices.Contains(derived, r) && op != write {
				fits = fits && op.Kind == code.Pure && op.Fn == merge && body.Regs[op.Dst].Class == code.Temporary
				derived = append(derived, op.Dst)
			}
		})
	})
	return fits && slices.Contains(derived, write.Access.Fields[0])
}

func (u *unit) isInbox(origin *code.Origin) bool {
	_, could := u.inboxes[origin]
	return could && u.variant.keepsTallies
}

func (fn *function) post(w write) {
	if fn.mayLeaveErrand() {
		fn.leaveErrand(errandSite{w.op, w.origin}, fn.firstRound(), w.values[0])
	} else {
		fn.f.Trap()
	}
}

// inbox is what the host knows of one.
type inbox struct {
	cell  *int64
	kind  ir.Kind
	grows bool

	// These are of the latest step that has written it.
	step       int64
	old        int64
	adds       bool
	references []int
}

// delivery is a place in the code that writes to an inbox.
type delivery struct {
	*inbox
	write *code.Access
	merge *arith.Op
}

// deliveries has an entry for each number that errands have.
func (a *attempt) deliveries() []delivery {
	u, inboxes := a.unit, map[*code.Origin]*inbox{}
	all := make([]delivery, len(u.errands))
	for number, site := range u.errands {
		if site.origin == nil {
			continue
		}
		kind := site.op.Access.Type.Kind(0)
		if inboxes[site.origin] == nil {
			address := *a.memory.word(inputAt(u.inputOf(site.origin)))
			inboxes[site.origin] = &inbox{cell: a.memory.word(8 * int(address)), kind: kind, grows: u.inboxes[site.origin], step: -1}
		}
		all[number] = delivery{inboxes[site.origin], site.op.Access, judge.Merge(u.options.Model.Writes, site.op.Access, kind)}
	}
	return all
}

// deliver stores a write. It fails if that overflows, or meets another in a way that only lock-step can judge.
func (a *attempt) deliver(d delivery, e errand) bool {
	adds, value, fault := d.write.Fold != 0, e.word, int64(0)
	first := e.step() != d.step
	if first {
		d.step, d.old, d.adds, d.references = e.step(), *d.cell, adds, d.references[:0]
	}
	if d.grows {
		value, _ = d.merge.Word(d.old, value)
		if !slices.Contains(d.references, d.write.Reference) {
			d.references = append(d.references, d.write.Reference)
		} else if a.readTogether = true; !a.unit.options.Model.ConcurrentReads {
			return false
		}
	}
	policy, need := a.unit.options.Model.Writes, differedAt
	switch {
	case adds && d.adds:
		value, fault = d.merge.Word(*d.cell, value)
	case first:
	case policy == judge.Exclusive || policy == judge.Sum:
		return false
	case value == *d.cell:
		need = metAt
	case judge.SameWord(d.kind, value, *d.cell): // zeros of two signs
		return false
	case policy == judge.Priority:
		value = *d.cell
	case d.merge != nil:
		value, _ = d.merge.Word(*d.cell, value)
	default:
		return false
	}
	if *d.cell = value; !first {
		*a.memory.word(need) = 1
	}
	return fault >= 0
}
