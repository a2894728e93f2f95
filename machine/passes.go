package machine

import (
	"math"
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// inPasses combines scalar writes in a few plain passes, with no mark per cell, and reports whether
// it could. If not, it may have stored some of the values, but has added none.
func (c *combiner) inPasses(collided bool) bool {
	writes := c.batch.writes
	adds := writes[0].Fold != 0
	if c.tuning.plain || slices.ContainsFunc(writes, func(r *record) bool { return len(r.Fields) > 1 || (r.Fold != 0) != adds }) {
		return false
	}
	ordered := !c.orderMatters(c.policy) || c.batch.writesInOrder()
	if c.policy == Sum {
		if ordered {
			c.sum(writes, adds)
			c.met, c.uncommon = collided, collided && (adds || c.disagree(writes))
		}
		return ordered
	}
	for _, r := range slices.Backward(writes) {
		scatterBackward(r.array.words, r.values, r.offsets(c.offsets[:]))
	}
	// Each cell now holds the value that was logged first.
	c.met, c.uncommon = true, c.disagree(writes)
	switch {
	case !c.uncommon || c.policy == Common:
	case !ordered:
		return false
	case c.policy != Priority:
		for _, r := range writes {
			c.mergeAll(r)
		}
	}
	return true
}

func (c *combiner) disagree(writes []*record) bool {
	return slices.ContainsFunc(writes, func(r *record) bool {
		for k, at := range r.offsets(c.offsets[:]) {
			if r.array.words[at] != r.values[k] && !r.agrees(k, at) {
				return true
			}
		}
		return false
	})
}

func (c *combiner) sum(writes []*record, adds bool) {
	for i := 0; i < len(writes) && !adds; i++ {
		r, nothing := writes[i], int64(0)
		if r.Type == ir.Float {
			nothing = arith.Word(math.Copysign(0, -1)) // adding to it changes no value, not even a zero
		}
		for _, at := range r.offsets(c.offsets[:]) {
			r.array.words[at] = nothing
		}
	}
	for _, r := range writes {
		c.mergeAll(r)
	}
}

// mergeAll merges each of a record's values into its cell.
func (c *combiner) mergeAll(r *record) {
	words, offsets, op := r.array.words, r.offsets(c.offsets[:]), c.mergeOp(r, 0)
	folded := arith.Fold(op, words, offsets, r.values)
	c.effort += slowWriteEffort * int64(len(offsets)-folded)
	for k := folded; k < len(offsets); k++ {
		if at := offsets[k]; op != code.Nop {
			c.mergeField(r, k, at, 0)
		} else if words[at] != r.values[k] && c.prefers(r, k, at) {
			words[at] = r.values[k]
		}
	}
}
