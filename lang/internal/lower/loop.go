package lower

import (
	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// domain is what one loop runs over: a range, or the indices of an array.
type domain struct {
	loop    *syntax.Loop
	indices ir.Range
	array   *found // nil for a range
}

// domainOf lowers the range or array of a loop statement.
func (b *body) domainOf(loop *syntax.Loop) domain {
	if r := loop.Range(); r != nil {
		indices := ir.Range{Pos: b.pos(r), From: b.value(r.From), To: b.value(r.To), By: b.value(r.By), Open: r.Open}
		indices.Data = usesData(indices.From, indices.To, indices.By)
		indices.Step = indices.Data
		return domain{loop: loop, indices: indices}
	}
	f := b.newFinder(b.pos(loop))
	array := f.array(b.value(loop.Over))
	f.emit()
	return b.elements(loop, array, f.usesData())
}

// elements is the domain of an array that has been found. Its indices run from 0.
func (b *body) elements(loop *syntax.Loop, array found, dataSized bool) domain {
	at := array.at
	if !array.flat {
		array = b.fromZero(array, 1)
	}
	return domain{loop, ir.Range{Pos: ir.Pos{At: at}, From: integer(at, 0), To: length(at, b.readFound(array), 0), Open: true, Data: dataSized}, &array}
}

// open starts the body of a loop, and returns its index. That of an array is followed by the `let`
// of its element.
func (b *body) open(d domain) *ir.Var {
	if d.array == nil {
		return b.declare(d.loop.Names[0])
	}
	index := b.temporary(b.at(d.loop), ir.Int, false)
	element := pick(d.array.at, b.readFound(*d.array), 0, b.read(index, d.array.at))
	if names := d.loop.Names; len(names) == 1 {
		b.emit(let(b.pos(d.loop), b.declare(names[0]), element, true))
	} else {
		b.unpack(b.pos(d.loop), names, element)
	}
	return index
}

func (b *body) forLoop(s *syntax.For) {
	d := b.domainOf(s.Loop)
	loop := &ir.For{Pos: b.header(s, s.Loop), Range: d.indices}
	loop.Body = b.capture(func() {
		loop.Index = b.open(d)
		b.emit(b.block(s.Body)...)
	})
	b.emit(loop)
}

func (b *body) pardo(s *syntax.Pardo) {
	if len(s.Loops) > 0 {
		outer := b.pardoLoops(s, s.Loops)
		outer.Grid = len(s.Loops) == 2 && isGrid(outer)
		return
	}
	fork := &ir.Fork{Pos: b.keyword(s, "pardo")}
	for _, arm := range s.Body.Stmts {
		fork.Arms = append(fork.Arms, b.inRegion(func() { b.stmt(arm) }))
	}
	b.emit(fork)
}

// pardoLoops emits a statement for each of the remaining loops, each inside the one before.
func (b *body) pardoLoops(s *syntax.Pardo, loops []*syntax.Loop) *ir.Pardo {
	d := b.domainOf(loops[0])
	pardo := &ir.Pardo{Pos: b.header(s, loops[0]), Range: d.indices}
	pardo.Body = b.inRegion(func() {
		if pardo.Index = b.open(d); len(loops) > 1 {
			b.pardoLoops(s, loops[1:])
			return
		}
		pardo.Home, _ = b.value(s.Home).(*ir.Index)
		b.emit(b.block(s.Body)...)
	})
	b.emit(pardo)
	return pardo
}

// isGrid reports whether all that a pardo does is to start another, of the same size each time.
func isGrid(outer *ir.Pardo) bool {
	inner, ok := outer.Body[0].(*ir.Pardo)
	return ok && len(outer.Body) == 1 && !holds(func(node ir.Node) bool {
		name, isName := node.(*ir.Name)
		return isName && name.Var == outer.Index || ir.IsDraw(node)
	}, inner.Range.From, inner.Range.To, inner.Range.By)
}

// parallelResults lowers `let (a, B) = pardo { e1; e2 }`.
func (b *body) parallelResults(s *syntax.Decl) {
	fork, vars := &ir.Fork{Pos: b.keyword(s.Arms, "pardo")}, make([]*ir.Var, len(s.Names))
	var arrays []func()
	for i, name := range s.Names {
		arm := s.Arms.Body.Stmts[i].(*syntax.Simple)
		if vars[i] = b.declare(name); !vars[i].Type.IsArray() {
			b.emit(let(b.pos(name), vars[i], nil, false))
			fork.Arms = append(fork.Arms, b.inRegion(func() {
				value := b.value(arm.Left)
				b.emit(&ir.Assign{Pos: b.pos(arm), Targets: []ir.Expr{b.read(vars[i], b.at(name))}, Values: []ir.Expr{value}})
			}))
			continue
		}
		if fork.Results == nil {
			fork.Results = make([]*ir.Var, len(s.Names))
		}
		result, isNew := b.temporary(b.at(arm), vars[i].Type, false), b.in.Exprs[arm.Left].Form.IsNew()
		fork.Results[i], fork.Arms = result, append(fork.Arms, b.inRegion(func() {
			b.emit(let(b.pos(arm), result, b.named(arm.Left, name), !isNew)) // the step that fills a new array is the last
		}))
		arrays = append(arrays, func() { b.adopt(s, name, b.read(result, b.at(arm)), isNew) })
	}
	b.emit(fork)
	for _, adopt := range arrays {
		adopt()
	}
}

// named lowers an array that is about to get a name. If it has none, messages call its cells by that one.
func (b *body) named(node syntax.Expr, name *syntax.Ident) ir.Expr {
	if b.in.Exprs[node].Form.IsNew() {
		v := b.temporary(b.at(name), b.in.Exprs[node].Type, false)
		v.Name = b.in.Objects[name].Var.Name
		b.make(b.pos(node), v, node)
		return b.read(v, b.at(node))
	}
	value := b.value(node)
	if literal, ok := value.(*ir.Literal); ok && b.in.Objects[name].Role == check.LetRole {
		literal.Array.Name = b.in.Objects[name].Var.Name
	}
	return value
}
