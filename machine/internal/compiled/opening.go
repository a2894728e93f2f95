package compiled

import (
	"slices"

	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// Much of what the children of a pardo compute is the same for all of them, or goes in equal steps
// from each to the next, as most subscripts do. Those operations are taken out of the statements.
// The first kind is done once. The second is checked for the first child and the last, and then
// cannot fail for those between. The same two children show whether writes can meet anything.
// What the passes of a loop compute alike is taken out of the loop likewise.

// opening is the operations that every child carries out, and that can be taken out.
type opening struct {
	ops    []*code.Op
	steps  map[*code.Op]bool // false for those that are the same for all
	holder map[int]code.Reg  // by the id of a term
}

// opening looks at the statements of a team, up to the end of a phase.
func (p *planner) opening(body *code.Body, block code.Block, level int) *opening {
	o := &opening{steps: map[*code.Op]bool{}, holder: map[int]code.Reg{}}
	isLate := func(r code.Reg) bool {
		about := &body.Regs[r]
		return about.Class != code.Constant && !about.Inherited && r != code.Position && r != body.Index.Regs[0] && r != code.Key && !o.sets(r)
	}
	for at, s := range block {
		if s != body.Tree[at] {
			break // it is unfolded from here on
		}
		for k := 0; k < len(s.Ops) && s.Ops[k].Kind != code.Unless && s.Kind != code.Loop; k++ {
			op := &s.Ops[k]
			if t, ok := p.results[op]; ok && (t.level < level || t.linear) && !slices.ContainsFunc(op.Operands(), isLate) {
				if o.ops, o.steps[op] = append(o.ops, op), t.level == level; o.holder[t.id] == code.Zero {
					o.holder[t.id] = op.Dst
				}
			}
		}
	}
	return o
}

func (o *opening) sets(r code.Reg) bool {
	return slices.ContainsFunc(o.ops, func(op *code.Op) bool { return op.Dst == r })
}

// pairUp pairs each write of a group with each site, and reports whether the opening has all their addresses.
func (ph *phase) pairUp(group []*site) bool {
	for _, write := range filter(group, (*site).writes) {
		for _, s := range group {
			if pair := [2]int{min(write.address, s.address), max(write.address, s.address)}; !slices.Contains(ph.pairs, pair) && !spread([]*site{write, s}, ph.level) {
				ph.pairs = append(ph.pairs, pair)
			}
		}
	}
	return !slices.ContainsFunc(group, func(s *site) bool { return s.level > ph.level || ph.opening.holder[s.address] == code.Zero })
}

// open checks the opening, and tests whether the phase's pairs are apart.
func (fn *function) open(fam *family, ph *phase) wasm.Test {
	f, last := fn.f, fn.f.Let(fam.count.Sub(wasm.Int(1)))
	ends := map[int][]wasm.Value{}
	for k, position := range [...]wasm.Value{wasm.Int(0), last} {
		fn.standAt(fam, position)
		fn.runOpening(ph.opening, k > 0)
		for _, pair := range ph.pairs {
			for _, id := range pair {
				ends[id] = append(ends[id][:k], f.Let(fn.get(ph.opening.holder[id])))
			}
		}
	}
	apart := f.Var(wasm.Int(1))
	for _, pair := range ph.pairs {
		// They must go in the same steps and be less than a step apart, or else lie in different intervals.
		a, b := ends[pair[0]], ends[pair[1]]
		length, gap := f.Let(a[1].Sub(a[0])), f.Let(a[0].Sub(b[0]))
		f.If(length.Differs(b[1].Sub(b[0])).Or(length.Abs().Less(gap.Abs().Add(wasm.Int(1)).Mul(last))), func() {
			f.If(a[0].Max(a[1]).Less(b[0].Min(b[1])).Not(), func() { f.Set(apart, apart.And(b[0].Max(b[1]).Less(a[0].Min(a[1])).Value())) })
		})
	}
	return apart.IsSet()
}

// standAt makes the child at some position the one that is running.
func (fn *function) standAt(fam *family, position wasm.Value) {
	fn.set(code.Position, position)
	if index := fn.body.Index.Regs[0]; index != code.Position {
		fn.set(index, fam.first.Add(position.Mul(fam.stride)))
	}
}

func (fn *function) runOpening(o *opening, onlySteps bool) {
	outer := fn.opening
	fn.opening = o
	for _, op := range o.ops {
		if o.steps[op] || !onlySteps {
			fn.operation(op, nil)
		}
	}
	fn.opening = outer
}

// isOpened reports whether an operation has been taken out of its statement.
func (fn *function) isOpened(op *code.Op) (opened bool) {
	if fn.opening != nil {
		_, opened = fn.opening.steps[op]
	}
	return opened
}

// twin returns a register of the opening that already holds an operation's result, or Zero.
func (fn *function) twin(op *code.Op) code.Reg {
	if t, ok := fn.unit.plan.results[op]; ok && fn.opening != nil && fn.opening.holder[t.id] != op.Dst {
		return fn.opening.holder[t.id]
	}
	return code.Zero
}

// hoist carries out, before a loop, the operations with which every pass begins alike. Of an access, that
// is only to take its cell into the hulls.
func (fn *function) hoist(loop *code.Stmt) {
	changes, ready := map[code.Reg]bool{}, map[code.Reg]bool{}
	code.Block{loop}.Walk(func(s *code.Stmt) { s.Touches(func(r code.Reg, sets bool) { changes[r] = changes[r] || sets }) })
	isTemporary := func(r code.Reg) bool { return fn.body.Regs[r].Class == code.Temporary }
	varies := func(r code.Reg) bool { return !ready[r] && (changes[r] || isTemporary(r)) }
	for _, s := range loop.Blocks[0] {
		for k := 0; k < len(s.Ops) && s.Ops[k].Kind != code.Unless && s.Kind != code.Loop; k++ {
			switch op := &s.Ops[k]; {
			case slices.ContainsFunc(op.Operands(), varies):
			case (op.Kind == code.Pure || op.Kind == code.Locate) && isTemporary(op.Dst):
				fn.stmt = s
				fn.operation(op, nil)
				fn.hoisted[op], ready[op.Dst] = true, true
			case op.Access != nil && fn.team != nil:
				fn.widen(fn.unit.plan.sites[op], fn.get(op.In[0]), fn.get(op.In[0]))
				fn.hoisted[op] = true
			}
		}
		if s.Kind != code.Eval {
			return
		}
	}
}
