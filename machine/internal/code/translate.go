package code

import (
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
)

func (b *builder) statements(block ir.Block) {
	at := b.at
	for _, s := range block {
		if b.at = s.Span(); b.compiler.err == nil {
			b.translate(s)
		}
	}
	b.at = at
}

func (b *builder) translate(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Let:
		b.let(s)
	case *ir.Unpack:
		b.unpack(s)
	case *ir.Declare:
		b.declare(s)
	case *ir.Replace:
		b.replace(s)
	case *ir.Assign:
		b.statement(true, func() { b.assign(s) })
	case *ir.Agree:
		b.statement(false, func() { b.agree(s) })
	case *ir.Nested:
		b.scoped(s.Body)
	case *ir.If:
		b.branch(s.Cond, func() { b.scoped(s.Then) }, func() { b.scoped(s.Else) }, true)
	case *ir.Choose:
		b.choose(s)
	case *ir.While:
		b.while(s)
	case *ir.For:
		b.forLoop(s)
	case *ir.Break:
		b.leaveLoop(b.loop.whole)
	case *ir.Continue:
		b.leaveLoop(b.loop.pass)
	case *ir.Pardo:
		if arms := b.compiler.survey.sides[s]; arms != nil {
			b.fork(arms.fork, arms.names)
		} else {
			b.pardoOver(s)
		}
	case *ir.Fork:
		b.fork(s, nil)
	case *ir.Call:
		b.callProc(s)
	case *ir.Return:
		b.returnFrom(s)
	case *ir.Print:
		b.aside(s.Calls, true, func() { b.print(s) })
	case *ir.Assert:
		b.aside(s.Calls, false, func() { b.assert(s) })
	case *ir.Param:
		b.param(s)
	case *ir.Input:
		b.input(s)
	case *ir.Spmd:
		b.spmdBlock(s)
	case *ir.Compute:
		b.computeFor(s)
	case *ir.Send, *ir.Recv, *ir.Transfer, *ir.Sync:
		b.exchange(s)
	default:
		panic(fmt.Sprintf("code: unexpected statement %T", s))
	}
}

func (b *builder) let(s *ir.Let) {
	values := make([][]Reg, len(s.Vars))
	b.statement(s.Step, func() {
		for i, v := range s.Vars {
			if s.Values[i] != nil {
				values[i] = b.hold(v, b.expr(s.Values[i]))
			} else if v != nil {
				values[i] = b.hold(v, make([]Reg, b.words(v.Type)))
			}
		}
	})
	for i, v := range s.Vars {
		b.bind(v, values[i])
	}
}

func (b *builder) unpack(s *ir.Unpack) {
	values := make([][]Reg, len(s.Vars))
	b.statement(true, func() {
		fields := b.expr(s.Value)
		for i, v := range s.Vars {
			width := 1
			if v != nil {
				width = len(v.Type.Fields)
			}
			values[i], fields = b.hold(v, fields[:width]), fields[width:]
		}
	})
	for i, v := range s.Vars {
		b.bind(v, values[i])
	}
}

func (b *builder) declare(s *ir.Declare) {
	array := b.own(s.Var.Type, b.self)
	v := view{address: array.address}
	b.statement(s.Step, func() {
		for _, dim := range s.Dims {
			v.lows = append(v.lows, b.keep(b.scalar(dim.Low))...)
			v.lens = append(v.lens, b.keep(b.op(dim.Len.Span(), arith.Size, b.scalar(dim.Len)))...)
		}
	})
	var regs []Reg
	b.statement(false, func() {
		counted := !s.Scratch && !b.mode.outside && !b.mode.spmd
		b.emitDeclare(array, &Declaration{s.Var, v.lows, v.lens, counted, b.mode.outside, b.mode.alone})
		regs = b.keep(b.regsOf(b.dense(v))...)
		if s.Var.Resizable {
			regs[1], regs[2] = b.variable(Register{Range: arith.Any}), array.cells
			b.move(regs[1:2], v.lows, true)
			b.reg(array.address).Mutable, b.reg(array.cells).Mutable = true, true
		}
	})
	b.bind(s.Var, regs)
}

func (b *builder) replace(s *ir.Replace) {
	to, from := b.lookup(s.Var).Regs, b.lookup(s.From).Regs
	b.statement(false, func() {
		b.release(to[0], to[2])
		b.move(to[:3], from[:3], false)
	})
	b.owned[slices.IndexFunc(b.owned, func(a allocation) bool { return a.address == from[0] })].cells = Zero
}

func (b *builder) agree(s *ir.Agree) {
	explain := func(at diag.Span, in arith.Operands) *diag.Error {
		return diag.Errorf(diag.Runtime, at, s.Format, in[0], in[1]).Hint("%s", s.Help)
	}
	b.compute(Op{Fn: arith.Agree, At: s.At, Explain: explain}, b.scalar(s.Left), b.scalar(s.Right))
}

// outsideModel compiles calls and then write, all outside the model, in a scope of their own.
func (b *builder) outsideModel(calls ir.Block, write func()) {
	was := b.mode.outside
	b.mode.outside = true
	b.scope(func() {
		b.statements(calls)
		write()
	})
	b.mode.outside = was
}

// aside is a print or an assert. A node first lets the nodes whose clocks are behind catch up.
func (b *builder) aside(calls ir.Block, visible bool, write func()) {
	if b.mode.spmd && (visible || !b.mode.outside && !b.at.File.Library) {
		b.add(b.newStmt(Pause)).Word = arith.Truth(visible)
	}
	b.outsideModel(calls, func() { b.statement(true, write) })
}

func (b *builder) print(s *ir.Print) {
	items := make([]Item, len(s.Items))
	for i, item := range s.Items {
		if items[i].Text = item.Text; item.Value != nil {
			items[i].Value = Operand{Type: item.Value.Type(), Regs: b.expr(item.Value)}
			b.watch(item.Value.Type().IsArray())
		}
	}
	b.emit(Op{Kind: Print, Dst: None, Items: items})
}

// watch notes that code outside the model may look at another node's cells.
func (b *builder) watch(may bool) {
	b.compiler.out.Watchful = b.compiler.out.Watchful || b.mode.spmd && may
}

func (b *builder) assert(s *ir.Assert) {
	explain := func(at diag.Span, _ arith.Operands) *diag.Error {
		if s.Message == "" {
			return diag.Errorf(diag.Runtime, at, "assertion failed")
		}
		return diag.Errorf(diag.Runtime, at, "assertion failed: %s", s.Message)
	}
	b.compute(Op{Fn: arith.Agree, At: s.Cond.Span(), Explain: explain}, b.scalar(s.Cond), b.one())
}
