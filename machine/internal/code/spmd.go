package code

import (
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/arith"
)

func (b *builder) spmdBlock(s *ir.Spmd) {
	node := b.compiler.newBuilder(b.compiler.newBody(), b, mode{spmd: true, alone: true, single: true})
	node.at = b.at
	node.scope(func() {
		node.statements(s.Body)
		for binding := node.visible; binding != nil; binding = binding.Up {
			node.body.Exposed = append(node.body.Exposed, binding)
		}
	})
	node.finish()
	b.add(b.newStmt(Spmd)).Spawn = &Spawn{Body: node.body, Args: node.captures}
}

// computeFor moves the node's clock, unless it stands outside the model.
func (b *builder) computeFor(s *ir.Compute) {
	if !b.mode.outside {
		line := b.constant(int64(b.line(nil)))
		b.statement(false, func() { b.emit(Op{Kind: Compute, Dst: None}, b.op(s.At, arith.Duration, b.scalar(s.Amount)), line) })
		b.add(b.newStmt(Pause))
	}
}

// exchange leaves a request's operands in slots, where the node finds them when it has stopped.
func (b *builder) exchange(s ir.Stmt) {
	r := &Request{Peer: None, Sender: None, Size: None}
	recv, isRecv := s.(*ir.Recv)
	if isRecv {
		r.Sender, r.Size = b.slotsFor(ir.Int)[0], b.slotsFor(ir.Int)[0]
	}
	b.scope(func() {
		b.statement(false, func() { b.request(s, r) })
		ask := b.add(b.newStmt(Exchange))
		ask.Request, ask.Line = r, b.line(nil)
	})
	if isRecv {
		b.bind(recv.Sender, []Reg{r.Sender})
		b.bind(recv.Size, []Reg{r.Size})
	}
}

func (b *builder) request(s ir.Stmt, r *Request) {
	kept := func(e ir.Expr) Reg { return b.keep(b.scalar(e))[0] }
	switch s := s.(type) {
	case *ir.Send:
		r.Kind, r.Local, r.LocalAt = Send, b.source(s.Value), s.Value.Span()
		r.Peer, r.Tag = kept(s.To), kept(s.Tag)
	case *ir.Recv:
		r.Kind, r.Local, r.LocalAt = Recv, b.destination(s.Target), s.Target.Span()
		if v := variableOf(s.Target); v != nil && v.Resizable {
			r.Grows = b.lookup(v)
		}
		if s.From != nil {
			r.Peer = kept(s.From)
		}
		r.Tag = kept(s.Tag)
	case *ir.Transfer:
		if s.Put {
			r.Kind, r.Local = Put, b.source(s.Local)
		} else {
			r.Kind, r.Local = Get, b.destination(s.Local)
		}
		if s.Append {
			r.Grows = b.lookup(variableOf(s.Remote))
		}
		r.LocalAt, r.Remote, r.Peer = s.Local.Span(), b.remote(s.Remote), kept(s.Node)
	case *ir.Sync:
		r.Kind = Sync
	}
}

func (b *builder) source(e ir.Expr) Operand {
	return Operand{Type: e.Type(), Regs: b.keep(b.expr(e)...)}
}

// destination is source for a place to write. A cell's second register is the first field to write.
func (b *builder) destination(e ir.Expr) Operand {
	if e.Type().IsArray() {
		return b.source(e)
	}
	t := b.target(e)
	if t.slots != nil {
		return Operand{Type: e.Type(), Regs: t.slots}
	}
	return Operand{Type: e.Type(), Regs: b.keep(t.cell.address, b.constant(int64(t.first))), InCell: true}
}

// remote leaves the subscripts unapplied, since the other node's array may have another shape.
func (b *builder) remote(e ir.Expr) Remote {
	var r Remote
	switch e := e.(type) {
	case *ir.Slice:
		r = b.remote(e.Array)
		from, count, by := b.span(e)
		kept := b.keep(from, count, by)
		r.Subscripts = append(r.Subscripts, Subscript{Dim: e.Dim, From: kept[0], Count: kept[1], By: kept[2]})
	case *ir.Index:
		r = b.remote(e.Array)
		for _, index := range e.Subscripts {
			r.Subscripts = append(r.Subscripts, Subscript{e.Dim, b.keep(b.scalar(index))[0], b.one(), b.one(), true})
		}
	case *ir.Name:
		r.Root = b.lookup(e.Var).Operand
		r.Root.Regs = slices.Clone(r.Root.Regs)
	default:
		r.Root = b.source(e)
	}
	r.At = e.Span()
	return r
}
