package code

import (
	"fmt"

	"pram/lang/ir"
	"pram/machine/internal/arith"
)

func (b *builder) pardoOver(s *ir.Pardo) {
	b.scope(func() {
		spawn := &Spawn{Body: b.compiler.newBody(), Depth: b.inlined, Data: s.Range.Data}
		var bounds arith.Range
		var lens []Reg
		b.at = s.Range.At
		b.statement(s.Range.Step, func() {
			spawn.First, spawn.Stride, spawn.Count, bounds = b.indices(s.Range)
			if lens = b.rowsOf(s, spawn.Count); lens != nil {
				spawn.Count = lens[0]
			}
		})
		b.start(s, spawn, bounds, lens)
	})
}

// start compiles the body of a pardo on its own. The children get copies of the outer registers that they use.
// With the lengths of an array's dimensions, they are the children for the first of those.
func (b *builder) start(s *ir.Pardo, spawn *Spawn, bounds arith.Range, lens []Reg) {
	child := b.compiler.newBuilder(spawn.Body, b, mode{outside: b.mode.outside, spmd: b.mode.spmd, within: b.mode.within})
	child.at, child.self.Up, child.pardo = b.at, b.self, s
	if s.Grid && b.mode.alone && !b.mode.spmd {
		child.grid = spawn
	}
	index := Position
	child.reg(Position).Range = arith.Range{Most: max(b.reg(spawn.Count).Range.Most-1, 0)}
	if spawn.First != Zero || spawn.Stride != b.one() {
		index = child.lasting(Register{Range: bounds})
	}
	spawn.Body.Index = &Binding{Var: s.Index, Operand: Operand{Type: ir.Int, Regs: []Reg{index}}}
	if lens != nil {
		child.subscripts = append(each(b.subscripts, child.capture), Position)
	}
	child.scope(func() {
		if spawn.Body.Row = len(lens) > 1; spawn.Body.Row {
			child.startRow(s, index, bounds, each(lens[1:], child.capture))
			return
		}
		child.bind(s.Index, []Reg{index})
		child.stand(s, spawn)
		child.statements(s.Body)
	})
	child.finish()

	if spawn.Args = child.captures; child.usesKey {
		b.statement(false, func() { spawn.Args = append(spawn.Args, Transfer{b.keep(b.key())[0], Key}) })
	}
	b.add(b.newStmt(Fork)).Spawn = spawn
}

// rowsOf returns the lengths of the array that a pardo fills, if that is to be done row by row. One
// range over all cells would have to divide to find each, where rows may have gaps between them.
// Only a listener or a draw could tell the difference.
func (b *builder) rowsOf(s *ir.Pardo, cells Reg) []Reg {
	if s.Cells == nil || !b.compiler.survey.strided || b.options.observed() || b.options.Plain {
		return nil
	}
	gaps, draws := false, false
	s.Body.Inspect(func(node ir.Node) bool {
		if e, ok := node.(*ir.Index); ok && isOwnCell(e, s) {
			gaps = gaps || !b.isDense(b.view(e.Array.(*ir.Flatten).Array))
		}
		draws = draws || ir.IsDraw(node)
		return true
	})
	if !gaps || draws {
		return nil
	}
	lens := b.view(s.Cells).lens
	lens[0] = b.op(b.at, arith.Min, lens[0], cells) // so that empty rows cost nothing
	return b.keep(lens...)
}

// isOwnCell reports whether an element is the one for a processor of a pardo over cells.
func isOwnCell(e *ir.Index, s *ir.Pardo) bool {
	_, isFlat := e.Array.(*ir.Flatten)
	index, isName := e.Subscripts[0].(*ir.Name)
	return isFlat && isName && index.Var == s.Index
}

// startRow starts the children of one row. Their indices go on from those of the rows before it.
func (b *builder) startRow(s *ir.Pardo, row Reg, bounds arith.Range, lens []Reg) {
	spawn := &Spawn{Body: b.compiler.newBody(), Data: s.Range.Data, Count: lens[0], Stride: b.one()}
	b.statement(false, func() { spawn.First = b.keep(b.times(row, lens[0]))[0] })
	b.start(s, spawn, bounds, lens)
}

// stand moves a new child from the place that it was dealt: to the cell after `at`, or to its tile.
func (b *builder) stand(s *ir.Pardo, own *Spawn) {
	placed := b.options.Placed && !b.mode.outside && !b.mode.spmd
	b.statement(false, func() {
		switch rows := b.outer.grid; {
		case s.Home != nil:
			home := b.element(s.Home, &Access{At: s.Home.At, Privacy: Silent, Type: s.Home.T})
			if placed {
				b.emit(Op{Kind: Home, Dst: Place}, home.address)
			}
		case rows != nil && placed:
			b.emit(Op{Kind: Tile, Dst: Place}, b.capture(Position), b.capture(b.outer.capture(rows.Count)), Position, b.capture(own.Count), Place)
		}
	})
}

// key computes the hash of who the processor is, from its position in each pardo above it.
func (b *builder) key() Reg {
	key := Key
	switch b.usesKey = true; {
	case b.body.Index != nil:
		key = b.op(b.at, arith.Mix, Key, Position)
	case b.body.Alone && !b.mode.spmd:
		key = b.constant(-1)
	}
	var mix func(c *Context)
	mix = func(c *Context) {
		if c != nil {
			if mix(c.Up); c.Arms > 0 {
				key = b.op(b.at, arith.Mix, key, b.constant(c.Arm))
			}
		}
	}
	mix(b.context)
	return key
}

// fork compiles `pardo { }`. Its arms are new processors, but run in their parent's frame. Without names, they are numbered.
func (b *builder) fork(s *ir.Fork, names []string) {
	if len(s.Arms) == 0 {
		return
	}
	results, heirs := make([][]Reg, len(s.Arms)), make([]allocation, len(s.Arms))
	for k, v := range s.Results {
		if v != nil {
			results[k], heirs[k] = b.slotsFor(v.Type), b.own(v.Type, nil)
		}
	}
	arms := b.add(b.newStmt(Arms))
	self, context, alone, slots := b.self, b.context, b.mode.alone, b.slots.used
	for k, block := range s.Arms {
		b.self, b.mode.alone = &Processor{Up: self}, false
		b.context = &Context{Up: context, Arm: int64(k), Arms: int64(len(s.Arms)), Name: fmt.Sprint("arm ", k+1)}
		if names != nil {
			b.context.Name = names[k]
		}
		arm := func() { b.scoped(block) }
		if results[k] != nil {
			arm = func() { b.armWithResult(block, results[k], heirs[k]) }
		}
		arms.Blocks = append(arms.Blocks, b.nested(func() { b.apart(arm) }))
	}
	b.self, b.context, b.mode.alone, b.slots.used = self, context, alone, slots
	for k, v := range s.Results {
		b.bind(v, results[k])
	}
}

func (b *builder) armWithResult(block ir.Block, result []Reg, heir allocation) {
	last, owned := block[len(block)-1].(*ir.Let), len(b.owned)
	b.scope(func() {
		b.statements(block[:len(block)-1])
		b.at = last.At
		var arrays []value
		b.statement(last.Step, func() { arrays = b.deliver(last.Values, result, false) })
		b.statement(false, func() { b.handOver(owned, arrays, []allocation{heir}, false) })
		b.owned = b.owned[:owned]
	})
	b.inherit(result[0], heir)
}

// inherit notes that a result is a view of its heir's array, if the heir has one.
func (b *builder) inherit(address Reg, heir allocation) {
	b.reg(address).Origin = b.reg(heir.address).Origin
	b.renew(address)
}
