package grade

import (
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

// A nest is loops inside each other, each between two numbers. Three over `1..3` are
// one loop of 27 rounds, though none of their numbers is large.
type nest []fixedLoop

// A fixedLoop gives its index the values low, low + gap, and so on, from either end.
type fixedLoop struct {
	*ir.For
	low, gap, rounds int64
	falls            bool
}

func (d definitions) asNest(node ir.Node) (l literal, loops nest) {
	l.value = 1
	for loop, found := d.asFixedLoop(node); found && max(loop.rounds, l.value) <= unbounded; loop, found = d.fixedLoopIn(loop.Body) {
		l.value, loops = l.value*loop.rounds, append(loops, loop)
	}
	if len(loops) < 2 {
		return l, nil
	}
	l.at, l.unwritten = loops[0].bounds(), &loops
	return l, loops
}

// fixedLoopIn finds a block's first, also under an `if`.
func (d definitions) fixedLoopIn(block ir.Block) (loop fixedLoop, found bool) {
	for _, stmt := range block {
		if guard, ok := stmt.(*ir.If); ok {
			loop, found = d.fixedLoopIn(slices.Concat(guard.Then, guard.Else))
		} else {
			loop, found = d.asFixedLoop(stmt)
		}
		if found {
			break
		}
	}
	return loop, found
}

// asFixedLoop leaves out a loop of fewer than two rounds.
func (d definitions) asFixedLoop(node ir.Node) (_ fixedLoop, ok bool) {
	loop, isLoop := node.(*ir.For)
	if !isLoop {
		return fixedLoop{}, false
	}
	from, first := d.smallNumber(loop.Range.From)
	to, second := d.smallNumber(loop.Range.To)
	by, third := int64(1), true
	if loop.Range.By != nil {
		by, third = d.smallNumber(loop.Range.By)
	}
	if !first || !second || !third || by == 0 {
		return fixedLoop{}, false
	}
	if loop.Range.Open {
		to -= max(-1, min(by, 1))
	}
	steps := (to - from) / by
	return fixedLoop{loop, min(from, from+steps*by), max(by, -by), steps + 1, by < 0}, steps > 0
}

// smallNumber sees through a minus sign and a `let`.
func (d definitions) smallNumber(expr ir.Expr) (value int64, ok bool) {
	if meaning := d.meaningOf(expr); meaning != nil {
		return d.smallNumber(meaning)
	}
	if negation, isApply := expr.(*ir.Apply); isApply && negation.Op == ir.Neg {
		value, ok = d.smallNumber(negation.Args[0])
		return -value, ok
	}
	l, ok := asLiteral(expr)
	return l.value, ok && -1<<31 < l.value && l.value < 1<<31
}

func (l fixedLoop) bounds() diag.Span {
	from, to := l.Range.From.Span(), l.Range.To.Span()
	return diag.Span{File: from.File, From: from.From, To: to.To}
}

func (l fixedLoop) usesIndex() (used bool) {
	l.Body.Inspect(func(node ir.Node) bool {
		name, isName := node.(*ir.Name)
		used = used || isName && name.Var == l.Index
		return !used
	})
	return used
}

func (nest) String() string { return "number of rounds of the loops" }

// shortened keeps at most so many rounds: those with the lowest indices, which are read as the digits of one number.
func (n nest) shortened(keep int64) (edits []diag.Edit) {
	outer, inner, passed := n[:len(n)-1], n[len(n)-1], "0"
	for depth, loop := range outer {
		index := loop.Index.Name
		if !loop.usesIndex() { // it may be `_`, or share its name with the next
			index = fmt.Sprint("nested_round_", depth)
			edits = append(edits, diag.Edit{Span: loop.Index.At, Text: index})
		}
		passed = fmt.Sprintf("(%s + (%s - (%d)) / %d) * %d", passed, index, loop.low, loop.gap, n[depth+1].rounds)
	}
	from, to := fmt.Sprint(inner.low), fmt.Sprintf("%d + (min(%d, %d - %s) - 1) * %d", inner.low, inner.rounds, keep, passed, inner.gap)
	if inner.falls {
		from, to = to, from
	}
	return append(edits, diag.Edit{Span: inner.bounds(), Text: from + ".." + to})
}
