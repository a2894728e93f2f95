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
		if err := m.affordRanks(sortedWriteBytes * int64(len(t.writes[0].Later)+1)); err != nil {
			return err
		}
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
		m.report.LostUpdate = m.culprit(updates, isShared).Operation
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
	if len(r.Fields) == 1 && to-from == r.n && (c.uncommon || c.met && c.mergeOp(r, 0) == code.Nop) && !c.tuning.plain {
		from = c.storeWords(r, stamps, stamp)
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

// storeWords is storeRange for scalars, once it is known what the step needs. It stops at the
// first write that is out of the ordinary.
func (c *combiner) storeWords(r *record, stamps []uint8, stamp uint8) (stored int) {
	words, offsets := r.array.words, r.offsets(c.offsets[:])
	values, assigns, how := r.values[:len(offsets)], r.Fold == 0, c.mergeOp(r, 0)
	if c.policy == Arbitrary && c.uncommon {
		how = code.Move
	}
	for k, at := range offsets {
		cell, word := &words[at], values[k]
		if old := stamps[at]; old == stamp^1 {
			return k
		} else if old != stamp {
			if stamps[at] = stamp; assigns {
				*cell = word
				continue
			}
		}
		switch how {
		case code.Nop:
			if *cell != word && !c.uncommon {
				return k
			}
		case code.Add, code.Sub:
			sum, fault := arith.Add(*cell, word)
			if how == code.Sub {
				sum, fault = arith.Sub(*cell, word)
			}
			if fault < 0 {
				return k
			}
			*cell = sum
		case code.Max:
			*cell = max(*cell, word)
		case code.Min:
			*cell = min(*cell, word)
		case code.Move:
			if *cell != word && c.prefers(r, k, at) {
				*cell = word
			}
		default:
			*cell, _ = arith.Lookup(how).Words(*cell, word)
		}
	}
	return len(offsets)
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
	if c.mergeOp(r, 0) == code.Nop {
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

// mergeOp is the operation with which a policy merges a field, or Nop if it picks whole values.
func (c *combiner) mergeOp(r *record, field int) code.Opcode {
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
		return code.Nop
	}
	return code.OpcodeFor(op, kind)
}

func (c *combiner) mergeField(r *record, k int, at int32, field int) {
	cell, op := &r.array.field(field)[at], c.mergeOp(r, field)
	merged, fault := arith.Lookup(op).Words(*cell, r.value(k, field))
	if fault >= 0 {
		*cell = merged
	} else if c.overflow == nil {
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
