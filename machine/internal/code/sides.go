package code

import (
	"fmt"

	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// In `pardo k in 0..1 { if k == 0 { .. } else { .. } }` each child takes a side of its own, and so never waits for
// another. That is `pardo { }`, whose arms need no frames and keep clocks of their own. The processors have the same
// order, draws and costs either way, and the arms get the children's names. Only a listener could tell the difference.

// mostSides keeps the copies of the tests few.
const mostSides = 8

// sides is such a pardo as arms.
type sides struct {
	fork  *ir.Fork
	names []string
}

// sidesOf returns nil unless the text shows that no two children take the same side.
func sidesOf(s *ir.Pardo) *sides {
	from, isFixed := s.Range.From.(*ir.Const)
	to, alsoFixed := s.Range.To.(*ir.Const)
	if !isFixed || !alsoFixed || s.Range.By != nil || s.Home != nil || to.Word <= from.Word || uint64(to.Word-from.Word) > mostSides {
		return nil
	}
	found, unmatched := &sides{fork: &ir.Fork{Pos: s.Pos}}, int64(0)
	for k := range to.Word - from.Word + arith.Truth(!s.Range.Open) {
		index := &ir.Const{Typed: from.Typed, Word: from.Word + k}
		side, matched := sideOf(s.Body, s.Index, index.Word)
		declare := &ir.Let{Pos: s.Pos, Vars: []*ir.Var{s.Index}, Values: []ir.Expr{index}}
		found.fork.Arms = append(found.fork.Arms, append(ir.Block{declare}, side...))
		found.names = append(found.names, fmt.Sprintf("%s=%d", s.Index.Name, index.Word))
		unmatched += arith.Truth(!matched)
	}
	if unmatched > 1 || len(found.names) < 2 {
		return nil
	}
	return found
}

// sideOf follows a chain of `if index == constant` for one child, and leaves an empty step for each test.
func sideOf(block ir.Block, index *ir.Var, value int64) (side ir.Block, matched bool) {
	for len(block) == 1 && !matched {
		branch, isIf := block[0].(*ir.If)
		if !isIf {
			break
		}
		wanted, isKnown := comparedWith(branch.Cond, index)
		if !isKnown {
			break
		}
		side, block = append(side, &ir.Let{Pos: ir.Pos{At: branch.Cond.Span()}, Step: true}), branch.Else
		if matched = value == wanted; matched {
			block = branch.Then
		}
	}
	return append(side, block...), matched
}

func comparedWith(cond ir.Expr, index *ir.Var) (word int64, isKnown bool) {
	if test, ok := cond.(*ir.Apply); ok && test.Op == ir.Eq {
		name, isName := test.Args[0].(*ir.Name)
		if constant, ok := test.Args[1].(*ir.Const); ok && isName && name.Var == index {
			return constant.Word, true
		}
	}
	return 0, false
}
