package code

import (
	"fmt"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
)

func (b *builder) statements(block ir.Block) {
	at := b.at
	for _, s := range block {
		if b.at = s.Span(); b.err == nil {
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
	case *ir.Assign:
		b.statement(true, func() { b.assign(s) })
	case *ir.Agree:
		b.statement(false, func() {
			b.opWith(s.At, Agree, &Complaint{diag.Runtime, s.Format, s.Help}, b.scalar(s.Left), b.scalar(s.Right))
		})
	case *ir.Nested:
		b.block(s.Body)
	case *ir.If:
		b.branch(s.Cond, s.Then, s.Else)
	case *ir.Choose:
		b.choose(s)
	case *ir.While:
		b.while(s)
	case *ir.For:
		b.forLoop(s)
	case *ir.Break:
		b.leave(&b.loop.breaks)
	case *ir.Continue:
		b.leave(&b.loop.continues)
	case *ir.Pardo:
		b.pardo(s)
	case *ir.Fork:
		b.fork(s)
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
		b.compute(s)
	case *ir.Send, *ir.Recv, *ir.Transfer, *ir.Sync:
		b.exchange(s)
	default:
		panic(fmt.Sprintf("code: unexpected statement %T", s))
	}
}

func (b *builder) let(s *ir.Let) {
	values := make([]value, len(s.Vars))
	b.statement(s.Step, func() {
		for i, v := range s.Vars {
			if s.Values[i] != nil {
				values[i] = b.hold(v, b.expr(s.Values[i]))
			} else if v != nil {
				values[i] = b.hold(v, value{regs: make([]Reg, words(v.Type))})
			}
		}
	})
	for i, v := range s.Vars {
		b.bind(v, values[i])
	}
}

func (b *builder) unpack(s *ir.Unpack) {
	values := make([]value, len(s.Vars))
	b.statement(true, func() {
		fields := b.expr(s.Value).regs
		b.here()
		for i, v := range s.Vars {
			values[i] = b.hold(v, word(fields[i]))
		}
	})
	for i, v := range s.Vars {
		b.bind(v, values[i])
	}
}

// outsideModel compiles calls and then write, all outside the model, in a scope of their own.
func (b *builder) outsideModel(calls ir.Block, write func()) {
	was := b.outside
	b.outside = true
	b.scope(func() {
		b.statements(calls)
		write()
	})
	b.outside = was
}

// aside is a print or an assert. A node first lets the nodes whose clocks are behind catch up.
func (b *builder) aside(calls ir.Block, visible bool, write func()) {
	if b.spmd && (visible || !b.outside && !b.at.File.Library) {
		b.control(Op{Code: Pause, Arg: visible})
	}
	b.outsideModel(calls, func() { b.statement(true, write) })
}

func (b *builder) print(s *ir.Print) {
	items := make([]Item, len(s.Items))
	for i, item := range s.Items {
		items[i].Text = item.Text
		if item.Value != nil {
			items[i].Value = &Operand{Type: item.Value.Type(), Regs: b.expr(item.Value).regs}
			b.out.Watchful = b.out.Watchful || b.spmd && item.Value.Type().IsArray()
		}
	}
	b.stmt.Prints = true
	b.emit(Op{Code: Print, Arg: items})
}

func (b *builder) assert(s *ir.Assert) {
	message := "assertion failed"
	if s.Message != "" {
		message += ": " + strings.ReplaceAll(s.Message, "%", "%%")
	}
	b.opWith(s.Cond.Span(), Assert, &Complaint{Kind: diag.Runtime, Format: message}, b.scalar(s.Cond))
}
