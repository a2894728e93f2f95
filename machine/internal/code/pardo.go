package code

import "pram/lang/ir"

// pardo compiles the body on its own. The children get copies of the outer registers that they use.
func (b *builder) pardo(s *ir.Pardo) {
	b.scope(func() {
		var first, stride, count Reg
		b.at = s.Range.At
		b.statement(s.Range.Step, func() { first, stride, count = b.indices(s.Range) })

		child := b.newBuilder(b.newBody(), b, mode{outside: b.outside, spmd: b.spmd})
		child.at = b.at
		child.scope(func() {
			index := word(child.slot())
			child.Index = &Binding{Var: s.Index, Operand: Operand{Type: ir.Int, Regs: index.regs}}
			child.bind(s.Index, index)
			child.statements(s.Body)
		})
		child.exit()

		start := b.control(Op{Code: Fork, A: count, B: first, C: stride, Arg: &Spawn{Body: child.Body, Args: child.captures, Depth: b.inlined}})
		b.control(Op{Code: Wait})
		b.join(start)
	})
}

// fork compiles `pardo { }`. Its arms are new processors, but run in their parent's frame.
func (b *builder) fork(s *ir.Fork) {
	if len(s.Arms) == 0 {
		return
	}
	starts := make([]int32, len(s.Arms))
	start := b.control(Op{Code: Arms, Arg: starts})
	self, context, alone, slots := b.self, b.context, b.alone, b.usedSlots
	var ends []int
	for arm, block := range s.Arms {
		starts[arm] = int32(b.here())
		b.self, b.alone = &processor{}, false
		b.context = &Context{Up: context, Arm: int64(arm), Arms: int64(len(s.Arms))}
		b.apart(func() { b.block(block) })
		if arm < len(s.Arms)-1 {
			ends = append(ends, b.control(Op{Code: Jump}))
		}
	}
	b.self, b.context, b.alone, b.usedSlots = self, context, alone, slots
	b.land(ends...)
	b.control(Op{Code: Join, To: int32(start)})
}
