package compiled

import (
	"slices"

	"pram/machine/internal/code"
)

// A processor that loops until another has written something would loop for ever here, since the other
// never gets its turn. The attempt would end only when it had wasted all the effort that it may, which
// takes seconds. So it traps at once where the text suggests such a loop.

// polls reports whether a loop among some statements reads a shared scalar that some others write.
func (fn *function) polls(readers, writers code.Block) (found bool) {
	body := fn.body
	watched := slices.DeleteFunc(contested(body, readers), func(origin *code.Origin) bool {
		return !origin.IsScalar() || fn.unit.inboxes[origin] || !writesIn(body, writers, origin, map[bodyWindow]bool{})
	})
	for k := 0; k < len(readers) && len(watched) > 0; k++ {
		Reach(body, readers[k], func(body *code.Body, loop *code.Stmt, _ *code.Processor) {
			if loop.Kind == code.Loop {
				Reach(body, loop, func(body *code.Body, s *code.Stmt, _ *code.Processor) {
					readsOf(s, func(op *code.Op) { found = found || slices.Contains(watched, body.Regs[op.In[0]].Origin) })
				})
			}
		})
	}
	return found
}

// waits reports whether all passes of a loop go the same way, unless another processor writes what it tests.
func waits(body *code.Body, loop *code.Stmt) bool {
	varies, steady := map[code.Reg]bool{}, true
	code.Block{loop}.Walk(func(s *code.Stmt) {
		s.Touches(func(r code.Reg, sets bool) {
			varies[r] = varies[r] || sets && (body.Regs[r].Mutable || s == loop || s.Spawn != nil)
		})
	})
	isWritten := func(origin *code.Origin) bool {
		return slices.ContainsFunc(body.Regs, func(r code.Register) bool {
			return r.Origin != nil && r.Origin.MayAlias(origin) && writesIn(body, code.Block{loop}, r.Origin, map[bodyWindow]bool{})
		})
	}
	code.Block{loop}.Walk(func(s *code.Stmt) {
		differs := false // from pass to pass, in anything that the statement has worked out so far
		code.WalkOps(s.Ops, func(op *code.Op) {
			op.Uses(func(r code.Reg) { differs = differs || varies[r] })
			differs = differs || op.Kind == code.Clock || op.Kind == code.Fetch && isWritten(body.Regs[op.In[0]].Origin)
		})
		s.Touches(func(r code.Reg, sets bool) {
			varies[r] = varies[r] || sets && differs && body.Regs[r].Class == code.Stored
		})
		steady = steady && (!differs || !s.Tests)
	})
	return steady
}
