package compiled

import (
	"cmp"
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// A nest is a pardo that a lone processor or an arm starts, with the pardos inside it. The children
// of the outermost are at level 1, theirs at level 2, and so on.

// site is a place in a nest that reads or writes a cell, or asks the time.
type site struct {
	op      *code.Op
	stmt    *code.Stmt
	origin  *code.Origin
	path    []place
	level   int
	looping int       // the deepest level that has a loop or arms around it, or at which it is a window; or 0
	address int       // the id of its term
	varies  int       // and that term's level
	keys    []spreads // what spreads the processors of each level over different cells

	// The plan sets these.
	claimed bool    // some phase keeps this write from being seen too early
	log     *phase  // that keeps it until its end
	stamp   *phase  // that looks for its other writes to the same cell
	strict  bool    // such a meeting is left to lock-step
	hulls   []*hull // that take in its cells
	marking marking
	probed  bool
}

// place is a statement, with the block that holds it.
type place struct {
	body  *code.Body
	block code.Block
	index int
}

func (p place) stmt() *code.Stmt { return p.block[p.index] }

// spreads is a subscript that is different for each child of one parent, with the view that it is for.
type spreads struct{ level, view, index, low, stride int }

func (s *site) writes() bool { return s.op.Kind == code.Store }

func (s *site) isWindow() bool { return s.stmt.Kind == code.Call }

// isJudged reports whether the site may make reads that must not be concurrent on an EREW PRAM.
func (s *site) isJudged() bool {
	return s.isWindow() || s.op.Kind == code.Fetch && s.stmt.Timing == code.Timed && s.op.Access.Privacy == code.Public
}

// isOutOfStep reports whether another site may touch the same array in another step.
func (s *site) isOutOfStep(other *site) bool {
	when, _ := s.order(other)
	return when != together && s.origin.MayAlias(other.origin)
}

// mayCoincide reports whether two sites may read through one reference in one step.
func (s *site) mayCoincide(other *site) bool {
	_, sideBySide := s.order(other)
	if s.isWindow() || other.isWindow() {
		return (sideBySide || s.stmt == other.stmt) && s.origin.MayAlias(other.origin)
	}
	return sideBySide && s.op.Access.Reference == other.op.Access.Reference
}

// term is what is known of a register's value in a nest. Equal ids mean equal values.
type term struct {
	id       int
	level    int       // the deepest at which it can differ between processors, or over time
	oneToOne int       // a level at which it differs between any two children of one parent, or 0
	linear   bool      // at its level, it goes in equal steps from one child to the next
	view     int       // of an address: the id of the view that subscripts led to it from
	settled  int       // that view's level
	keys     []spreads // of an address
}

type regOf struct {
	body *code.Body
	reg  code.Reg
}

// nest finds the sites of a nest.
type nest struct {
	sites    []*site
	terms    map[regOf]term
	results  map[*code.Op]term // of the operations that set a register once
	ids      map[[1 + arith.MaxOperands]any]int
	lastID   int
	changing map[regOf]int      // how many operations set each register
	strides  map[regOf]code.Reg // of the indices of unfolded loops
	refused  bool
}

func newNest() *nest {
	return &nest{terms: map[regOf]term{}, results: map[*code.Op]term{}, ids: map[[1 + arith.MaxOperands]any]int{}, changing: map[regOf]int{}, strides: map[regOf]code.Reg{}}
}

func (n *nest) fresh(level int) term {
	n.lastID++
	return term{id: n.lastID, level: level, view: n.lastID, settled: level}
}

func (n *nest) term(body *code.Body, r code.Reg, level int) term {
	key := regOf{body, r}
	t, known := n.terms[key]
	switch about := &body.Regs[r]; {
	case about.Class == code.Constant:
		return term{id: n.number([...]any{about.Word, 5: nil})}
	case level > 0 && (about.Mutable || n.changing[key] > 1):
		return n.fresh(level)
	case !known:
		t = n.fresh(level)
		n.terms[key] = t
	}
	return t
}

func (n *nest) number(key [1 + arith.MaxOperands]any) int {
	if n.ids[key] == 0 {
		n.ids[key] = n.fresh(0).id
	}
	return n.ids[key]
}

// team takes in the children that a statement starts. The site says where that statement is.
func (n *nest) team(parent *code.Body, fork *code.Stmt, row code.Block, at site) {
	body := fork.Spawn.Body
	for _, arg := range fork.Spawn.Args {
		n.terms[regOf{body, arg.To}] = n.term(parent, arg.From, at.level)
	}
	at.level++
	for _, r := range []code.Reg{code.Position, body.Index.Regs[0]} {
		index := n.fresh(at.level)
		index.oneToOne, index.linear = at.level, true
		n.terms[regOf{body, r}] = index
	}
	n.body(body, row, at)
}

func (n *nest) body(body *code.Body, row code.Block, at site) {
	body.Tree.Walk(func(s *code.Stmt) {
		s.Touches(func(r code.Reg, sets bool) { n.changing[regOf{body, r}] += int(arith.Truth(sets)) })
	})
	for _, s := range row {
		if s.Kind == code.Leave && s.Target.Kind == code.Loop {
			n.strides[regOf{body, s.Ops[0].Dst}] = s.Ops[0].In[1]
		}
	}
	n.block(body, row, at)
}

func (n *nest) block(body *code.Body, block code.Block, outer site) {
	for k, s := range block {
		at := outer
		at.stmt, at.path = s, append(slices.Clip(outer.path), place{body, block, k})
		switch s.Kind {
		case code.Loop, code.Arms:
			at.looping = at.level
		case code.Call:
			n.call(body, at)
		case code.Fork:
			n.team(body, s, s.Spawn.Body.Tree, at)
		case code.Eval, code.If, code.Region, code.Leave, code.Exit, code.Jump, code.Join, code.Wait:
		default:
			n.refused = true
		}
		code.WalkOps(s.Ops, func(op *code.Op) { n.operation(body, op, at) })
		for _, inner := range s.Blocks {
			n.block(body, inner, at)
		}
	}
}

// call adds a site for each window, which stands for all the accesses through it.
func (n *nest) call(body *code.Body, at site) {
	for _, w := range windowsOf(body, at.stmt) {
		s := at
		s.op, s.origin, s.looping = &code.Op{Kind: code.Fetch, Access: &code.Access{}}, w.outer, at.level
		if callee := at.stmt.Spawn.Body; writesIn(callee, callee.Tree, w.inner, map[bodyWindow]bool{}) {
			s.op.Kind = code.Store
		}
		n.sites = append(n.sites, &s)
	}
}

func (n *nest) operation(body *code.Body, op *code.Op, at site) {
	var in []term
	for _, r := range op.Operands() {
		in = append(in, n.term(body, r, at.level))
	}
	switch at.op = op; op.Kind {
	case code.Move, code.Pure, code.Locate:
		dst, result := regOf{body, op.Dst}, in[0]
		if op.Kind != code.Move {
			result = n.computed(body, op, in)
		}
		if stride, isIndex := n.strides[dst]; isIndex && n.term(body, stride, at.level).level == 0 {
			// All who are in an unfolded loop are in the same pass, and so have gone equally far from where they began.
			first := result
			result, n.changing[dst] = n.fresh(at.level), 1
			result.level, result.oneToOne = first.level, first.oneToOne
		}
		if n.terms[dst] = result; n.changing[dst] == 1 && !body.Regs[op.Dst].Mutable {
			n.results[op] = result
		}
	case code.Fetch, code.Store:
		at.origin, at.address, at.varies, at.keys = body.Regs[op.In[0]].Origin, in[0].id, in[0].level, in[0].keys
		n.sites = append(n.sites, &at)
	case code.Clock:
		n.sites = append(n.sites, &at)
	}
}

func (n *nest) computed(body *code.Body, op *code.Op, in []term) (t term) {
	key := [1 + arith.MaxOperands]any{op.Fn}
	for k, operand := range in {
		key[1+k], t.level = operand.id, max(t.level, operand.level)
	}
	t.id = n.number(key)
	t.view, t.settled = t.id, t.level
	// keeps reports whether one operand is one-to-one at a level where the other is fixed.
	keeps := func(k int) bool { return in[k].oneToOne > in[1-k].level }
	fixed := func(k int) bool { return in[k].level < t.level }
	straight := func(k int) bool { return fixed(k) || in[k].linear }
	switch op.Fn {
	case arith.Add, arith.WrapAdd, arith.Sub, arith.WrapSub, arith.Xor:
		if t.linear = op.Fn != arith.Xor && straight(0) && straight(1); keeps(0) || keeps(1) {
			t.oneToOne = t.level
		}
	case arith.Mul, arith.WrapMul:
		t.linear = straight(0) && fixed(1) || fixed(0) && straight(1)
		if keeps(0) && !body.Regs[op.In[1]].Range.Has(0) || keeps(1) && !body.Regs[op.In[0]].Range.Has(0) {
			t.oneToOne = t.level
		}
	case arith.Mod, arith.And:
		// Values that lie within one lap have different remainders.
		values, lap := body.Regs[op.In[0]].Range, body.Regs[op.In[1]].Word+arith.Truth(op.Fn == arith.And)
		if keeps(0) && lap > 0 && uint64(values.Most-values.Least) < uint64(lap) && (op.Fn == arith.Mod || lap&(lap-1) == 0) && body.Regs[op.In[1]].Class == code.Constant {
			t.oneToOne = t.level
		}
	case arith.Row:
		address, index, low, stride := in[0], in[1], in[2], in[4]
		t.linear = straight(0) && straight(1) && fixed(2) && fixed(3) && fixed(4)
		t.view, t.settled, t.keys = address.view, address.settled, address.keys
		if index.oneToOne > max(address.settled, low.level, stride.level) {
			t.keys = append(slices.Clip(t.keys), spreads{index.oneToOne, address.view, index.id, low.id, stride.id})
		}
	}
	return t
}

// spread reports whether the children of one parent, at some level, are sure to touch different
// cells through some sites, because all have the same subscript.
func spread(sites []*site, level int) bool {
	return slices.ContainsFunc(sites[0].keys, func(key spreads) bool {
		return key.level == level && !slices.ContainsFunc(sites, func(s *site) bool { return !slices.Contains(s.keys, key) })
	})
}

// beat is how many steps lie between the start of a statement and that of one inside it or after
// it, if that is always the same. The first place is in the block of the statement with some index.
func beat(path []place, from int) (steps int64, known bool) {
	for k, p := range path {
		for _, s := range p.block[from:p.index] {
			more, ok := duration(p.body, s)
			if steps += more; !ok && s.Kind != code.Leave {
				return 0, false
			}
		}
		if from = 0; p.stmt().Kind == code.Loop {
			return 0, false
		} else if k < len(path)-1 {
			steps += stepsOf(p.stmt())
		}
	}
	return steps, true
}

// order is when one site runs, beside another that is in no loop.
type order uint8

const (
	before order = iota
	together
	after
	unknown
)

// order compares two sites of one team. It also reports whether they are in different arms of an `if` or a `pardo { }`.
func (s *site) order(other *site) (when order, sideBySide bool) {
	k := 0
	for k < len(s.path) && k < len(other.path) && s.path[k].stmt() == other.path[k].stmt() {
		k++
	}
	compare := func(a, b int64) order { return together + order(cmp.Compare(a, b)) }
	if k == len(s.path) || k == len(other.path) {
		return compare(int64(len(s.path)), int64(len(other.path))), false // one is the test around the other
	}
	if &s.path[k].block[0] == &other.path[k].block[0] {
		return compare(int64(s.path[k].index), int64(other.path[k].index)), false
	}
	mine, isKnown := beat(s.path[k:], 0)
	theirs, alsoKnown := beat(other.path[k:], 0)
	if !isKnown || !alsoKnown || s.stmt.Timing != code.Timed || other.stmt.Timing != code.Timed {
		return unknown, true
	}
	return compare(mine, theirs), true
}
