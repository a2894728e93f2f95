package code

import "pram/lang/ir"

func (b *builder) spmdBlock(s *ir.Spmd) {
	node := b.newBuilder(b.newBody(), b, mode{spmd: true, alone: true, single: true})
	node.at = b.at
	node.scope(func() {
		node.statements(s.Body)
		for binding := node.visible; binding != nil; binding = binding.Up {
			node.Exposed = append(node.Exposed, binding)
		}
	})
	node.exit()
	b.control(Op{Code: Spmd, Arg: &Spawn{Body: node.Body, Args: node.captures}})
	b.control(Op{Code: Wait})
}

// compute moves the node's clock, unless it stands outside the model.
func (b *builder) compute(s *ir.Compute) {
	if !b.outside {
		b.statement(false, func() { b.emit(Op{Code: Compute, A: b.op(s.At, Duration, b.scalar(s.Amount))}) })
		b.control(Op{Code: Pause, Arg: false})
	}
}

// exchange leaves a request's operands in slots, where the node finds them when it has stopped.
func (b *builder) exchange(s ir.Stmt) {
	r := &Request{Peer: None, Sender: None, Size: None}
	recv, isRecv := s.(*ir.Recv)
	if isRecv {
		r.Sender, r.Size = b.slot(), b.slot()
	}
	b.scope(func() {
		b.statement(false, func() { b.request(s, r) })
		b.control(Op{Code: Exchange, Arg: r})
	})
	if isRecv {
		b.bind(recv.Sender, word(r.Sender))
		b.bind(recv.Size, word(r.Size))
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
		r.LocalAt, r.Remote, r.Peer = s.Local.Span(), b.remote(s.Remote), kept(s.Node)
	case *ir.Sync:
		r.Kind = Sync
	}
}

func (b *builder) source(e ir.Expr) Operand {
	return Operand{Type: e.Type(), Regs: b.keep(b.expr(e).regs...)}
}

func (b *builder) destination(e ir.Expr) Operand {
	if e.Type().IsArray() {
		return b.source(e)
	}
	t := b.target(e)
	if t.slots != nil {
		return Operand{Type: e.Type(), Regs: t.slots}
	}
	return Operand{Type: e.Type(), Regs: b.keep(t.address), InCell: true}
}

// remote leaves the last subscripts unapplied, since the other node's array may have another shape.
func (b *builder) remote(e ir.Expr) Remote {
	r := Remote{At: e.Span(), Type: e.Type(), From: None, To: None}
	slice, isSlice := e.(*ir.Slice)
	if isSlice {
		e = slice.Array
	}
	var subscripts []ir.Expr
	for index, ok := e.(*ir.Index); ok; index, ok = e.(*ir.Index) {
		e, subscripts = index.Array, append(append([]ir.Expr{}, index.Subscripts...), subscripts...)
	}
	if e.Type().IsArray() {
		r.Root = b.source(e)
	} else {
		r.Root = b.lookup(e.(*ir.Name).Var).Operand
	}
	r.Subscripts = b.keep(b.scalars(subscripts)...)
	if isSlice {
		bounds := b.keep(b.scalar(slice.From), b.op(slice.At, Sub, b.scalar(slice.To), b.flag(slice.Open)))
		r.From, r.To = bounds[0], bounds[1]
	}
	return r
}
