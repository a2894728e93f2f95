package judge

import (
	"math"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
)

// Merge is the operation with which a write of one kind of scalar joins what its cell holds: the
// addition of a `+=` under the sum policy, or else the policy's own. It is nil if the policy picks
// one of the values, as max and min do among tuples.
func Merge(policy Policy, write *code.Access, kind ir.Kind) *arith.Op {
	isScalar := write.Mask&(write.Mask-1) == 0
	switch {
	case write.Fold != 0:
		return arith.For(write.Fold, kind)
	case policy == Sum && kind == ir.BoolKind:
		return arith.Or
	case policy == Sum:
		return arith.For(ir.Add, kind)
	case policy == Max && isScalar:
		return arith.For(ir.Max, kind)
	case policy == Min && isScalar:
		return arith.For(ir.Min, kind)
	}
	return nil
}

const negativeZero = math.MinInt64

// piece is the lanes from..<to of one of the step's writes.
type piece struct{ record, from, to int32 }

// combiner applies a policy to writes that may share cells, in a few plain passes over them.
type combiner struct {
	policy         Policy
	rules          *Rules
	salt           int64
	writes         []*Record
	pieces         []piece // in processor order, if that matters
	effort         int64
	offsets, lanes *[column.MaxRows]int32
}

func (j *Judge) combine(policy Policy, collided bool) Fault {
	s := j.step
	if err := j.cut(collided && j.rules.orderMattersTo(policy)); err != nil {
		return Fault{err, s.Roster.First()}
	}
	c := combiner{
		policy: policy, rules: &j.rules, salt: arith.Hash(int64(j.rules.Seed), s.Clock),
		writes: s.Writes, pieces: j.pieces, offsets: &j.offsets, lanes: &j.lanes,
	}
	var differ bool // the common policy would not have stored the same
	if policy == Sum {
		if overflow := c.sum(); overflow.Err != nil {
			return overflow
		}
		differ = collided && (c.disagree() || j.addsMeet())
	} else {
		differ = c.pick()
	}
	if collided && !j.rules.orderMattersTo(policy) && slices.ContainsFunc(s.Writes, (*Record).hasNegativeZero) {
		if err := j.cut(true); err != nil {
			return Fault{err, s.Roster.First()}
		}
		c.pieces = j.pieces
		c.breakTies()
	}
	if s.timed() && collided {
		if differ && policy == Common {
			return Fault{Err: j.writeConflict()}
		}
		j.Met(differ && s.Node < 0, s.Node < 0)
		j.noteLostUpdate(differ)
	}
	return Fault{j.meter.Spend(c.effort + 2*int64(s.Roster.Active) + 10*int64(len(c.pieces))), s.Roster.First()}
}

// Met notes what a step's writes need: the policy in force if they differed, or else common if they met.
func (j *Judge) Met(differed, met bool) {
	if differed {
		j.Needs.Writes = j.rules.Model.Writes
	} else if met {
		j.Needs.Writes = max(j.Needs.Writes, Common)
	}
}

func (j *Judge) addsMeet() bool {
	writes := j.step.Writes
	if !slices.ContainsFunc(writes, func(r *Record) bool { return !r.adds() }) {
		return true
	}
	return j.marker(0).collide(slices.DeleteFunc(slices.Clone(writes), func(r *Record) bool { return !r.adds() }))
}

// cut lists the step's writes as pieces.
func (j *Judge) cut(inOrder bool) *diag.Error {
	roster, writes := j.step.Roster, j.step.Writes
	j.pieces = j.pieces[:0]
	if !inOrder || roster.InOrder() && !slices.ContainsFunc(writes, func(r *Record) bool { return r.Party.Stmt.Rewrites }) {
		for i, r := range writes {
			j.pieces = append(j.pieces, piece{int32(i), 0, int32(r.Cells.N)})
		}
		return nil
	}
	const pieceBytes = 12
	if err := roster.AffordRanks(4 + pieceBytes*int64(len(writes[0].Access.Later)+1)); err != nil {
		return err
	}
	// Sort by counting: next[rank] is where that processor's next write goes.
	next, total := make([]int32, roster.Active+1), 0
	for _, r := range writes {
		for _, rank := range roster.Ranks(r.Party, &r.Lanes, j.offsets[:]) {
			next[rank+1]++
		}
		total += r.Cells.N
	}
	for rank := range roster.Active {
		next[rank+1] += next[rank]
	}
	sorted := slices.Grow(j.pieces, total)[:total]
	for i, r := range writes {
		for lane, rank := range roster.Ranks(r.Party, &r.Lanes, j.offsets[:]) {
			sorted[next[rank]] = piece{int32(i), int32(lane), int32(lane) + 1}
			next[rank]++
		}
	}
	j.pieces = sorted[:0]
	for _, p := range sorted {
		if last := len(j.pieces) - 1; last >= 0 && j.pieces[last].record == p.record && j.pieces[last].to == p.from {
			j.pieces[last].to = p.to
		} else {
			j.pieces = append(j.pieces, p)
		}
	}
	return j.meter.Spend(10 * int64(total))
}

func (c *combiner) open(p piece) (*Record, []int32) {
	r := c.writes[p.record]
	return r, r.Cells.Offsets(int(p.from), int(p.to), c.offsets[:])
}

// pick stores one of each cell's values, or their extreme. It reports whether any differed.
func (c *combiner) pick() bool {
	if c.policy == Arbitrary && c.rules.Winner == LastWriter {
		for _, p := range c.pieces {
			c.scatter(p, column.Scatter)
		}
		return c.disagree()
	}
	for _, p := range slices.Backward(c.pieces) {
		c.scatter(p, column.ScatterBackward)
	}
	// Each cell now holds its first value.
	if !c.disagree() {
		return false
	}
	if c.policy == Max || c.policy == Min || c.policy == Arbitrary && c.rules.Winner == BySeed {
		for _, p := range c.pieces {
			c.merge(p)
		}
	}
	return true
}

func (r *Record) hasNegativeZero() bool {
	for field, words := range r.Fields() {
		if r.Access.Type.Kind(field) == ir.FloatKind && slices.Contains(words[:r.Cells.N], negativeZero) {
			return true
		}
	}
	return false
}

// breakTies gives each cell the first of the values that equal its own. They may differ in the sign of a zero.
func (c *combiner) breakTies() {
	for _, p := range slices.Backward(c.pieces) {
		r, offsets := c.open(p)
		c.effort += 10 * int64(len(offsets))
		for k, at := range slices.Backward(offsets) {
			ties := true
			for field, words := range r.Fields() {
				ties = ties && SameWord(r.Access.Type.Kind(field), r.Cells.Array.Field(field)[at], words[int(p.from)+k])
			}
			for field, words := range r.Fields() {
				if ties {
					r.Cells.Array.Field(field)[at] = words[int(p.from)+k]
				}
			}
		}
	}
}

func (c *combiner) scatter(p piece, scatter func(to, src []int64, at []int32)) {
	r, offsets := c.open(p)
	for field, words := range r.Fields() {
		scatter(r.Cells.Array.Field(field), words[p.from:p.to], offsets)
	}
}

// disagree reports whether some value that was assigned is not what its cell now holds.
func (c *combiner) disagree() bool {
	return slices.ContainsFunc(c.writes, func(r *Record) bool { return !r.adds() && r.overwritten(c.offsets[:]) })
}

func (r *Record) overwritten(buffer []int32) bool {
	offsets := r.Cells.Offsets(0, r.Cells.N, buffer)
	for field, words := range r.Fields() {
		cells := r.Cells.Array.Field(field)
		for k, at := range offsets {
			if cells[at] != words[k] && !SameWord(r.Access.Type.Kind(field), cells[at], words[k]) {
				return true
			}
		}
	}
	return false
}

// sum starts each cell that is assigned from nothing, and adds all values in order.
func (c *combiner) sum() Fault {
	for _, r := range c.writes {
		for field := range r.Fields() {
			cells, nothing := r.Cells.Array.Field(field), int64(0)
			if r.Access.Type.Kind(field) == ir.FloatKind {
				nothing = negativeZero // adding to it changes no value, not even a zero
			}
			for k := 0; k < r.Cells.N && !r.adds(); k++ {
				cells[r.Cells.Offset(k)] = nothing
			}
		}
	}
	for _, p := range c.pieces {
		if overflow := c.merge(p); overflow.Err != nil {
			return overflow
		}
	}
	return Fault{}
}

// merge joins the values of a piece to their cells.
func (c *combiner) merge(p piece) Fault {
	r, offsets := c.open(p)
	for field, words := range r.Fields() {
		op, cells, words := Merge(c.policy, r.Access, r.Access.Type.Kind(field)), r.Cells.Array.Field(field), words[p.from:p.to]
		if op == nil {
			c.choose(r, int(p.from), offsets)
			break
		}
		if k := op.Fold(cells, offsets, words); k < len(offsets) {
			return Fault{op.Explain(r.Access.Operation, arith.Operands{cells[offsets[k]], words[k]}), r.Processor(int(p.from) + k)}
		}
	}
	return Fault{}
}

// choose stores those values of some lanes that the policy prefers to what their cells hold.
func (c *combiner) choose(r *Record, from int, offsets []int32) {
	var allCells, allValues [16][]int64
	var allKinds [16]ir.Kind
	array, cells, values, kinds := r.Cells.Array, allCells[:0], allValues[:0], allKinds[:0]
	for field, words := range r.Fields() {
		cells, values, kinds = append(cells, array.Field(field)), append(values, words[from:]), append(kinds, r.Access.Type.Kind(field))
	}
	salt := c.salt + arith.HashName(array.Var.Name)
	for _, k := range c.contenders(cells, values, offsets) {
		at, prefers := offsets[k], int64(0)
		if c.policy == Arbitrary {
			// The value with the largest hash wins, whatever the order in which the values come.
			held := arith.Hash(salt, int64(array.Within(at)))
			offered := held
			for i := range cells {
				held, offered = arith.Hash(held, cells[i][at]), arith.Hash(offered, values[i][k])
			}
			prefers = arith.Truth(offered > held)
		}
		for i := 0; i < len(cells) && c.policy != Arbitrary; i++ {
			if !SameWord(kinds[i], cells[i][at], values[i][k]) {
				prefers = c.prefers(kinds[i], values[i][k], cells[i][at])
				break
			}
		}
		for i := range cells {
			cells[i][at] ^= (cells[i][at] ^ values[i][k]) & -prefers // a branch would be wrong half the time
		}
	}
}

// prefers compares two different fields under max or min. A NaN wins, as it does among scalars, or the order of the writes would matter.
func (c *combiner) prefers(kind ir.Kind, offered, held int64) int64 {
	if kind == ir.FloatKind && (math.IsNaN(arith.Float(offered)) || math.IsNaN(arith.Float(held))) {
		return arith.Truth(math.IsNaN(arith.Float(offered)))
	}
	larger, _ := arith.For(ir.Lt, kind).Word(held, offered)
	return larger ^ arith.Truth(c.policy == Min)
}

// contenders lists the lanes whose cells hold something else. It does not branch, so that its reads overlap.
func (c *combiner) contenders(cells, values [][]int64, offsets []int32) []int32 {
	n := 0
	for k, at := range offsets {
		difference := int64(0)
		for field, words := range cells {
			difference |= words[at] ^ values[field][k]
		}
		c.lanes[n] = int32(k)
		n += int(arith.Truth(difference != 0))
	}
	const effortPerContender = 10
	c.effort += effortPerContender*int64(n) + int64(len(offsets))
	return c.lanes[:n]
}
