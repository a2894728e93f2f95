package grade

import (
	"fmt"

	"pram/lang/diag"
	"pram/lang/ir"
)

// A nest is loops, each holding only the next, that only count rounds. Three over `1..3` are
// one loop of 27, though none of their numbers is large.
type nest struct{ ranges []diag.Span }

func asNest(node ir.Node) (l literal, ok bool) {
	const most = 1 << 31
	var ranges []diag.Span
	l.value = 1
	for loop, isLoop := node.(*ir.For); isLoop; loop, isLoop = sole(loop.Body).(*ir.For) {
		rounds := roundsOf(loop)
		if rounds < 2 || max(rounds, l.value) > most {
			break
		}
		from, to := loop.Range.From.Span(), loop.Range.To.Span()
		l.value, ranges = l.value*rounds, append(ranges, diag.Span{File: from.File, From: from.From, To: to.To})
	}
	if len(ranges) < 2 {
		return l, false
	}
	l.at, l.nest = ranges[0], &nest{ranges}
	return l, true
}

// sole is a block's only statement, seen through any `if` that guards it. It is nil if there are others.
func sole(block ir.Block) ir.Stmt {
	if len(block) != 1 {
		return nil
	}
	if guard, ok := block[0].(*ir.If); ok && len(guard.Else) == 0 {
		return sole(guard.Then)
	}
	return block[0]
}

// roundsOf is 0 unless a loop runs between two numbers, and ignores its index.
func roundsOf(loop *ir.For) int64 {
	from, first := asLiteral(loop.Range.From)
	to, second := asLiteral(loop.Range.To)
	usesIndex := false
	loop.Body.Inspect(func(node ir.Node) bool {
		name, isName := node.(*ir.Name)
		usesIndex = usesIndex || isName && name.Var == loop.Index
		return !usesIndex
	})
	switch {
	case !first || !second || loop.Range.By != nil || usesIndex:
		return 0
	case loop.Range.Open:
		return to.value - from.value
	}
	return to.value - from.value + 1
}

// flattened leaves all the rounds to the outermost loop.
func (n *nest) flattened(rounds int64) (edits []diag.Edit) {
	for _, at := range n.ranges {
		edits, rounds = append(edits, diag.Edit{Span: at, Text: fmt.Sprint("1..", rounds)}), 1
	}
	return edits
}
