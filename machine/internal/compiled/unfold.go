package compiled

import (
	"slices"

	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// A child cannot run a whole loop by itself if its cells lie among those of other children, or if it
// draws, since a draw depends on the step. The loops of such a team are unfolded: their statements
// become phases, and the children take turns at each, pass by pass. That is lock-step again, but in
// machine code. Each child has a word that says at whose end it waits, or 0 if it is active.

// mostUnfolded is the size of team above which the evaluator's columns are as fast.
const mostUnfolded = 512

// unfolds reports whether a statement is or holds a loop, and never has two arms running side by side.
func unfolds(s *code.Stmt) bool {
	return s.Kind == code.Loop || (s.Kind == code.Region || s.Kind == code.If && len(s.Blocks[1]) == 0) && slices.ContainsFunc(s.Blocks[0], unfolds)
}

// unfolded lays out a team's statements. A Wait begins a loop, a Jump goes back to that, and a Join
// wakes those who have left its target.
func unfolded(block code.Block) (row code.Block) {
	for _, s := range block {
		add := func(kind code.StmtKind) { row = append(row, &code.Stmt{Kind: kind, Self: s.Self, Target: s}) }
		test := &code.Stmt{Kind: code.Leave, Self: s.Self, Target: s, Tests: true, Timing: s.Timing, Line: s.Line, Ops: s.Ops, Draws: s.Draws, Effort: s.Effort}
		switch {
		case !unfolds(s):
			row = append(row, s)
			continue
		case s.Kind == code.Loop:
			add(code.Wait)
			if row = append(row, unfolded(s.Blocks[0])...); len(s.Ops) > 0 {
				row = append(row, test)
			}
			add(code.Jump)
		case s.Kind == code.If:
			row = append(append(row, test), unfolded(s.Blocks[0])...)
		default:
			row = append(row, unfolded(s.Blocks[0])...)
		}
		add(code.Join)
	}
	return row
}

func isSignpost(s *code.Stmt) bool { return s.Kind > code.Exit }

// suspect notes which team to unfold, if the attempt fails before this is called again.
func (fn *function) suspect(fork *code.Stmt) {
	fn.f.If(fixed(doubtAt).Word().IsSet().Not(), func() { fn.f.Store(fixed(suspectAt), wasm.Int(fn.unit.number(fork))) })
}

// number gives each statement one above 0.
func (u *unit) number(s *code.Stmt) int {
	if s != nil && !slices.Contains(u.numbered, s) {
		u.numbered = append(u.numbered, s)
	}
	return 1 + slices.Index(u.numbered, s)
}

// inTurns writes the phases of an unfolded team up to the end of a loop, and returns the rest.
func (fn *function) inTurns(fam *family, phases []*phase) []*phase {
	f := fn.f
	for len(phases) > 0 {
		ph := phases[0]
		switch phases = phases[1:]; ph.block[0].Kind {
		case code.Jump:
			return phases
		case code.Wait:
			f.While(fam.active.IsSet(), func() { phases = fn.inTurns(fam, phases) })
		case code.Join:
			fn.wake(fam, ph.block[0].Target)
		default:
			f.If(fam.active.IsSet(), func() { fn.outermost(fam, ph) })
		}
	}
	return nil
}

func (fn *function) wake(fam *family, left *code.Stmt) {
	f, child := fn.f, fn.f.Var(wasm.Int(0))
	f.If(fam.active.Differs(fam.count), func() {
		fn.burn(fam.count.Mul(wasm.Int(fuelPerEffort)))
		f.Set(fam.from, wasm.Int(0))
		f.Set(fam.to, fam.count)
		f.While(child.Less(fam.count), func() {
			waitsAt := f.Pin(fam.row(child.Value))
			f.If(waitsAt.Word().Equal(wasm.Int(fn.unit.number(left))), func() {
				f.Store(waitsAt, wasm.Int(0))
				f.Increase(fam.active, wasm.Int(1))
			})
			f.Increase(child, wasm.Int(1))
		})
	})
}

// activeSpan leaves out the children that wait at either end, so that a straggler's passes cost no more than its own.
func (fn *function) activeSpan(fam *family) (from, to wasm.Value) {
	f, one := fn.f, wasm.Int(1)
	f.While(fam.row(fam.from.Value).At(0).Word().IsSet(), func() { f.Increase(fam.from, one) })
	f.While(fam.row(fam.to.Sub(one)).At(0).Word().IsSet(), func() { f.Increase(fam.to, wasm.Int(-1)) })
	const turnEffort = 3
	fn.spend(turnEffort)
	return fam.from.Value, fam.to.Value
}

// takeTurn writes a phase's statements for an active child.
func (fn *function) takeTurn(fam *family, block code.Block) {
	f := fn.f
	f.Block(func(end wasm.Label) {
		fn.team.dropOut = func(of *code.Stmt) {
			f.Store(fam.row(fn.get(code.Position)).At(0), wasm.Int(fn.unit.number(of)))
			f.Increase(fam.active, wasm.Int(-1))
			f.Go(end)
		}
		fn.block(block)
	})
}
