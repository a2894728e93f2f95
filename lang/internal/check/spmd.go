package check

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// use is a word that may stand only in some places, and where it does stand.
type use struct {
	word string
	at   diag.Span
}

// effect is something that an instance does, itself or through its calls, and that restricts its callers.
type effect struct {
	fact
	cause use
}

type effects struct {
	onNode effect // it needs an spmd block
	talks  effect // it sends, receives, puts, gets or syncs
}

func (u *unit) cause(e *effect, cause use) {
	if !e.holds {
		e.cause = cause
		u.prove(&e.fact)
	}
}

// needNode notes a use that needs an spmd block.
func (b *body) needNode(cause use) { b.requireNode(b.context, cause, cause.at) }

func (b *body) requireNode(where context, cause use, at diag.Span) {
	if b.instance != nil {
		b.cause(&b.instance.onNode, cause)
	} else if where.spmdDepth == 0 {
		panic(b.misplaced(cause, at, "exists only in an `spmd` block").Hint("put this inside `spmd { ... }`, which runs it on every node"))
	}
}

func (b *body) requireTalk(where context, cause use, at diag.Span) {
	switch {
	case where.inPardo:
		panic(b.misplaced(cause, at, "cannot stand in a `pardo`").Hint("a node communicates as a whole; use a `for` loop"))
	case where.aside != "":
		panic(b.misplaced(cause, at, "cannot be part of "+where.aside).Hint("make the call first, and keep its result with `let`"))
	case b.instance != nil:
		b.cause(&b.instance.talks, cause)
	}
}

func (b *body) misplaced(cause use, at diag.Span, rule string) *diag.Error {
	if at == cause.at {
		return b.errorf(at, "`%s` %s", cause.word, rule)
	}
	return b.errorf(at, "this call uses `%s`, which %s", cause.word, rule).Also(cause.at, "used here")
}

// inherit holds a call to the rules for whatever the callee turns out to do.
func (b *body) inherit(callee *instance, at diag.Span) {
	where := b.context
	callee.onNode.when(func() { b.requireNode(where, callee.onNode.cause, at) })
	callee.talks.when(func() { b.requireTalk(where, callee.talks.cause, at) })
}

func (b *body) messageStmt(stmt syntax.Stmt) {
	if s, ok := stmt.(*syntax.Spmd); ok {
		b.spmd(s)
		return
	}
	pos := b.pos(stmt)
	talk := func(word string) {
		b.needNode(use{word, pos.At})
		b.requireTalk(b.context, use{word, pos.At}, pos.At)
	}
	switch s := stmt.(type) {
	case *syntax.Send:
		talk("send")
		message := b.expr(s.Value)
		b.scratch(message.expr)
		b.emit(&ir.Send{Pos: pos, Value: message.expr, To: b.node(s.To), Tag: b.tag(s.Tag, pos)})
	case *syntax.Recv:
		talk("recv")
		b.recv(s)
	case *syntax.Put:
		talk("put")
		b.put(s)
	case *syntax.Get:
		talk("get")
		b.get(s)
	case *syntax.Sync:
		talk("sync")
		b.emit(&ir.Sync{Pos: pos})
	}
}

func (b *body) spmd(s *syntax.Spmd) {
	b.topOnly(s, "spmd")
	outer, at := b.context, b.at(s)
	at.To = at.From + len("spmd")
	b.newRegion()
	b.spmdDepth = 1
	b.emit(&ir.Spmd{Pos: ir.Pos{At: at}, Body: b.block(s.Body)})
	b.context, b.program.Spmd = outer, true
}

func (b *body) node(node syntax.Expr) ir.Expr { return b.exprOf(node, ir.Int, "a node").expr }

func (b *body) tag(node syntax.Expr, pos ir.Pos) ir.Expr {
	if node == nil {
		return constant(pos.At, ir.Int, 0).expr
	}
	return b.exprOf(node, ir.Int, "a tag").expr
}

// destination checks where a message lands. What lands there is data.
func (b *body) destination(node syntax.Expr) value {
	if _, isList := syntax.Unparen(node).(*syntax.Tuple); isList {
		panic(b.errorf(b.at(node), "a message lands in one place").
			Hint("let it land in a tuple, as after `var t: (int, int)`, and then write `%s = t`", b.quote(node)))
	}
	target := b.target(node)
	b.flow(b.always, target)
	return target
}

func (b *body) recv(s *syntax.Recv) {
	stmt := &ir.Recv{Pos: b.pos(s), Target: b.destination(s.Target).expr}
	if name, ok := s.From.(*syntax.Name); !ok || name.Name != "any" {
		stmt.From = b.node(s.From)
	}
	stmt.Tag = b.tag(s.Tag, stmt.Pos)
	if s.Sender != nil {
		stmt.Sender = b.declare(s.Sender.Name, b.at(s.Sender), receivedRole, ir.Int, b.always)
	}
	if s.Size != nil {
		stmt.Size = b.declare(s.Size.Name, b.at(s.Size), receivedRole, ir.Int, b.always)
	}
	b.emit(stmt)
}

func (b *body) put(s *syntax.Put) {
	local := b.expr(s.Value)
	b.scratch(local.expr)
	remote := b.destination(s.Target)
	b.reach(s.Target, remote)
	b.emit(&ir.Transfer{Pos: b.pos(s), Put: true, Local: local.expr, Remote: remote.expr, Node: b.node(s.Node)})
}

func (b *body) get(s *syntax.Get) {
	remote := b.expr(s.Source)
	b.reach(s.Source, remote)
	node := b.node(s.Node)
	local := b.destination(s.Target)
	b.inCell(local)
	b.emit(&ir.Transfer{Pos: b.pos(s), Local: local.expr, Remote: remote.expr, Node: node})
}

// inCell makes a scalar variable live in a cell, where a sync can find it. Its kind stays.
func (u *unit) inCell(side value) {
	if name, ok := side.expr.(*ir.Name); ok && !name.T.IsArray() {
		u.raise(name.Var, &name.Var.Shared)
	}
}

// reach checks the remote side of a put or get. The engine follows views to their arrays.
func (b *body) reach(node syntax.Expr, remote value) {
	const rule = "the remote side is a variable declared at the top level or directly in the `spmd` block, or a part of one"
	root := syntax.Unparen(node)
	for index, ok := root.(*syntax.Index); ok; index, ok = root.(*syntax.Index) {
		root = syntax.Unparen(index.Array)
	}
	var sym *symbol
	if name, ok := root.(*syntax.Name); ok {
		sym = b.resolve(name.Name, b.at(name))
	}
	if sym == nil || sym.variable == nil || sym.role == paramRole {
		panic(b.errorf(b.at(node), "this is not a variable that another node holds").Hint(rule))
	}
	t := sym.variable.Type
	if isView := sym.role != varRole && (t.IsArray() || t == unknown); !sym.remote && !isView {
		panic(b.errorf(b.at(node), "`%s` may not exist on the other node", sym.name).Also(sym.at, "declared here").Hint(rule))
	}
	b.inCell(remote)
}
