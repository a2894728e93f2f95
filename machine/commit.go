package machine

import (
	"math"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// commit stores the step's writes.
func (m *Machine) commit(collided bool) *diag.Error {
	t := &m.batch
	policy := m.Model.Writes
	switch {
	case t.timing == code.Outside && (policy == Exclusive || policy == Common):
		policy = Priority
	case collided && policy == Exclusive:
		return m.writeConflict(t.writes)
	}
	folds := false
	for _, r := range t.writes {
		folds = folds || r.Fold != 0
		if r.array.saved != nil {
			m.journalRun(&r.run)
		}
	}
	if collided || folds {
		return m.combine(policy)
	}
	if m.coresFor(int64(t.active)) <= 1 {
		storeAll(t.writes)
	} else {
		m.shareRange(len(t.writes), int64(t.active), func(_ *worker, from, to int) { storeAll(t.writes[from:to]) })
	}
	return nil
}

func storeAll(writes []*record) {
	for _, r := range writes {
		for field := range r.Fields {
			r.store(r.values[field*r.n:][:r.n], field)
		}
	}
}

// orderMatters reports whether a policy's result can depend on the order of the processors.
func (m *Machine) orderMatters(policy Policy) bool {
	return policy == Priority || policy == Sum || policy == Arbitrary && m.Winner != BySeed
}

// combiner stores writes one after another, and applies a policy where a cell is written again.
type combiner struct {
	*worker
	policy   Policy
	salt     int64
	met      bool // some cell was written twice
	uncommon bool // and the common policy would not have stored the same
	mixed    bool // `=` met `+=`
	overflow *failure
}

func (m *Machine) combine(policy Policy) *diag.Error {
	t := &m.batch
	c := combiner{worker: m.workers[0], policy: policy, salt: arith.Hash(int64(m.Seed), m.clock())}
	c.trial++
	if m.orderMatters(policy) && !t.writesInOrder() {
		for _, write := range m.sortedWrites() {
			c.storeRange(t.writes[write.record], int(write.lane), int(write.lane)+1)
		}
	} else {
		for _, r := range t.writes {
			c.storeRange(r, 0, r.n)
		}
	}
	switch timed := t.timing == code.Timed; {
	case c.overflow != nil:
		return m.placed(c.overflow.err, c.overflow.who)
	case timed && (c.mixed || c.uncommon && policy == Common):
		return m.writeConflict(t.writes)
	case timed && m.node == nil && c.uncommon:
		m.report.Needs.Writes = policy
	case timed && m.node == nil && c.met:
		m.report.Needs.Writes = max(m.report.Needs.Writes, Common)
	}
	if c.met && policy != Sum && t.timing == code.Timed && m.report.LostUpdate.File == nil {
		m.noteLostUpdate()
	}
	return m.spend(2 * int64(t.active))
}

// noteLostUpdate looks for two processors that both added to a cell, of which only one counted.
func (m *Machine) noteLostUpdate() {
	updates := slices.DeleteFunc(slices.Clone(m.batch.writes), func(r *record) bool { return !r.Compound })
	if m.workers[0].collide(updates) {
		culprit, _ := m.contested(updates, isShared)
		m.report.LostUpdate = culprit.Operation
	}
}

// storeRange stores what some lanes of a record write.
func (c *combiner) storeRange(r *record, from, to int) {
	marks := c.marksFor(r.array)
	marks.entangle(r.array)
	stamps, stamp := marks.stamps, marks.stamp
	if r.Fold != 0 {
		stamp++
	}
	if len(r.Fields) == 1 && c.met && to-from > 1 {
		from = c.storeWords(r, from, to, stamps, stamp)
	}
	for k := from; k < to; k++ {
		switch at := r.offset(k); {
		case stamps[at]&^1 != marks.stamp:
			stamps[at] = stamp
			c.storeFirst(r, k, at)
		case stamps[at] != stamp:
			c.mixed = true
		default:
			c.storeAgain(r, k, at)
		}
	}
}

// storeWords is storeRange for scalars. It stops at the first write that is out of the ordinary.
func (c *combiner) storeWords(r *record, k, to int, stamps []uint8, stamp uint8) int {
	words, merge, kind := r.array.field(0), c.merger(r, 0), r.Type.Kind(0)
	for ; k < to; k++ {
		at, word := r.offset(k), r.values[k]
		switch old := stamps[at]; {
		case old == stamp^1:
			return k
		case old != stamp && r.Fold == 0:
			words[at] = word
		case !c.uncommon && (c.policy == Sum && kind != ir.BoolKind || words[at] != word):
			return k
		case merge != nil:
			merged, fault := merge(words[at], word)
			if fault < 0 {
				return k
			}
			words[at] = merged
		case words[at] != word && c.prefers(r, k, at):
			words[at] = word
		}
		stamps[at] = stamp
	}
	return k
}

func (c *combiner) storeFirst(r *record, k int, at int32) {
	for field := range r.Fields {
		if r.Fold != 0 {
			c.mergeField(r, k, at, field)
		} else {
			r.array.field(field)[at] = r.value(k, field)
		}
	}
}

func (c *combiner) storeAgain(r *record, k int, at int32) {
	c.met = true
	c.uncommon = c.uncommon || r.Fold != 0 || !r.agrees(k, at)
	if c.merger(r, 0) == nil {
		if c.prefers(r, k, at) {
			c.storeFirst(r, k, at)
		}
		return
	}
	for field := range r.Fields {
		c.mergeField(r, k, at, field)
	}
	c.uncommon = c.uncommon || !r.agrees(k, at)
}

// merger returns the operator with which a policy merges a field, or nil if it picks whole values.
func (c *combiner) merger(r *record, field int) func(a, b int64) (int64, int64) {
	kind := r.Type.Kind(field)
	var op ir.Op
	switch {
	case r.Fold != 0:
		op = r.Fold
	case c.policy == Sum && kind == ir.BoolKind:
		op = ir.Or
	case c.policy == Sum:
		op = ir.Add
	case c.policy == Max && len(r.Fields) == 1:
		op = ir.Max
	case c.policy == Min && len(r.Fields) == 1:
		op = ir.Min
	default:
		return nil
	}
	return arith.Lookup(code.OpcodeFor(op, kind)).Words
}

func (c *combiner) mergeField(r *record, k int, at int32, field int) {
	cell := &r.array.field(field)[at]
	merged, fault := c.merger(r, field)(*cell, r.value(k, field))
	if fault >= 0 {
		*cell = merged
	} else if c.overflow == nil {
		op := code.OpcodeFor(max(r.Fold, ir.Add), ir.IntKind)
		c.overflow = &failure{who: r.processor(k), err: arith.Overflow(op, r.Operation, *cell, r.value(k, field))}
	}
}

// prefers reports whether a write replaces the value that an earlier one of the step has stored.
func (c *combiner) prefers(r *record, k int, at int32) bool {
	switch c.policy {
	case Max, Min:
		for field := range r.Fields {
			old, word := r.array.field(field)[at], r.value(k, field)
			if kind := r.Type.Kind(field); !sameWord(kind, old, word) {
				larger, _ := arith.Lookup(code.OpcodeFor(ir.Lt, kind)).Words(old, word)
				return (larger == 1) == (c.policy == Max)
			}
		}
	case Arbitrary:
		if c.Winner != BySeed {
			return c.Winner == LastWriter
		}
		// The value with the largest hash wins, whatever the order in which the values come.
		old := arith.Hash(c.salt+r.array.name, int64(r.array.within(at)))
		drawn := old
		for field := range r.Fields {
			old, drawn = arith.Hash(old, r.array.field(field)[at]), arith.Hash(drawn, r.value(k, field))
		}
		return drawn > old
	}
	return false
}

// agrees reports whether a lane writes the value that a cell holds.
func (r *record) agrees(k int, at int32) bool {
	for field := range r.Fields {
		if !sameWord(r.Type.Kind(field), r.array.field(field)[at], r.value(k, field)) {
			return false
		}
	}
	return true
}

func sameWord(kind ir.Kind, a, b int64) bool {
	if x, y := arith.Float(a), arith.Float(b); kind == ir.FloatKind {
		return x == y || math.IsNaN(x) && math.IsNaN(y)
	}
	return a == b
}
