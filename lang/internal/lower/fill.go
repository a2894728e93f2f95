package lower

import (
	"fmt"
	"strings"

	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// A copy, an array expression, `A ++ B` and a comprehension all fill an array, and are lowered
// alike. First their calls run. Then one statement finds all the arrays and ranges that they use,
// which takes a step if it uses data. Then lengths are compared, and a pardo assigns the cells:
// those of a new array, or straight into the target of an assignment.

// finder gathers what that one statement finds.
type finder struct {
	*body
	let   *ir.Let
	after []func() // what follows it, for free
}

func (b *body) newFinder(pos ir.Pos) *finder { return &finder{body: b, let: &ir.Let{Pos: pos}} }

// hold adds a value, and returns the temporary that will have it.
func (f *finder) hold(value ir.Expr) *ir.Var {
	v := f.temporary(value.Span(), value.Type(), usesData(value))
	f.let.Vars, f.let.Values = append(f.let.Vars, v), append(f.let.Values, value)
	return v
}

func (f *finder) usesData() bool { return usesData(f.let.Values...) }

func (f *finder) emit() {
	if f.let.Step = f.usesData(); len(f.let.Vars) > 0 {
		f.body.emit(f.let)
	}
	for _, next := range f.after {
		next()
	}
}

// then adds statements that need what has been found.
func (f *finder) then(stmts ...ir.Stmt) { f.after = append(f.after, func() { f.body.emit(stmts...) }) }

// agree adds the check that two shapes have the same lengths.
func (f *finder) agree(pos ir.Pos, left, right []ir.Dim, format, help string) {
	for dim := range left {
		where := ""
		if len(left) > 1 {
			where = fmt.Sprintf("in dimension %d, ", dim)
		}
		f.then(&ir.Agree{Pos: pos, Left: left[dim].Len, Right: right[dim].Len, Format: where + format, Help: help})
	}
}

// found is an array in a temporary, with the place of the text that names it.
type found struct {
	variable *ir.Var
	at       diag.Span
	flat     bool // it stands for `flat` of the variable, which no variable can hold
}

func (f *finder) array(value ir.Expr) found {
	if view, ok := value.(*ir.Flatten); ok {
		return found{f.hold(view.Array), view.At, true}
	}
	return found{f.hold(value), value.Span(), false}
}

func (b *body) readFound(array found) ir.Expr {
	if array.flat {
		return flatten(b.read(array.variable, array.at))
	}
	return b.read(array.variable, array.at)
}

// position gives the number of a processor's cell, as a fresh expression at some place.
type position func(at diag.Span) ir.Expr

// source is what an array is filled from.
type source struct {
	at    diag.Span
	shape []ir.Dim // nil for a scalar, which suits any
	// cell gives the value of a cell, counted in row-major order. It is called once, in the region
	// of the processors that fill the array.
	cell func(k position) ir.Expr
	// loops is set in place of cell for a comprehension, which starts its own processors.
	loops *comprehension
	// copied is the array of a plain copy, as it is before any `flat`.
	copied *ir.Var
}

// sourceOf lowers the calls of what is copied or computed cell by cell.
func (b *body) sourceOf(f *finder, node syntax.Expr) source {
	x, inner := b.in.Exprs[node], syntax.Unparen(node)
	switch e, _ := inner.(*syntax.Comprehension); {
	case x.Form == check.Cellwise:
		return b.cellwise(f, inner)
	case x.Form == check.Joined:
		return b.joined(f, inner)
	case e != nil && e.Filter == nil:
		return b.comprehension(f, e)
	}
	return b.copyOf(f, b.value(node), x.To)
}

// copyOf is an array that exists, or the known scalar that fills one.
func (b *body) copyOf(f *finder, value ir.Expr, to ir.Type) source {
	at := value.Span()
	if !value.Type().IsArray() {
		held := f.hold(value)
		return source{at: at, cell: func(position) ir.Expr { return b.read(held, at) }}
	}
	array := f.array(b.scratch(value))
	return source{at: at, shape: shapeOf(at, b.readFound(array)), copied: array.variable, cell: func(k position) ir.Expr {
		return convert(pick(at, flatten(b.readFound(array)), 0, k(at)), to)
	}}
}

// cellwise is an array expression. Its operators and built-ins all go into the one statement.
func (b *body) cellwise(f *finder, root syntax.Expr) source {
	var first source
	leaves := map[syntax.Expr]source{}
	var gather func(node syntax.Expr)
	gather = func(node syntax.Expr) {
		if b.in.Exprs[node].Form == check.Cellwise {
			for _, operand := range operandsOf(node) {
				gather(operand)
			}
			return
		}
		leaf := b.operand(f, node)
		if leaves[node] = leaf; first.shape == nil {
			first = leaf
		} else if leaf.shape != nil {
			f.agree(ir.Pos{At: leaf.at}, leaf.shape, first.shape, "this array has length %d, but "+literally(first.at)+" has length %d",
				"an array expression works cell by cell, so its arrays have one shape; take a slice of the longer one")
		}
	}
	gather(root)
	return source{at: b.at(root), shape: first.shape, cell: func(k position) ir.Expr {
		var cell func(node syntax.Expr) ir.Expr
		cell = func(node syntax.Expr) ir.Expr {
			if leaf, ok := leaves[node]; ok {
				return leaf.cell(k)
			}
			x := b.in.Exprs[node]
			return convert(b.operation(syntax.Unparen(node), x.Type.Cell(), cell), x.To)
		}
		return cell(root)
	}}
}

// literally quotes some text for a format.
func literally(at diag.Span) string {
	return "`" + strings.ReplaceAll(syntax.Quote(at), "%", "%%") + "`"
}

// operandsOf lists what an operator or built-in is applied to.
func operandsOf(node syntax.Expr) (operands []syntax.Expr) {
	if call, ok := syntax.Unparen(node).(*syntax.Call); ok {
		return call.Args
	}
	for _, part := range syntax.Parts(syntax.Unparen(node)) {
		operands = append(operands, part.(syntax.Expr))
	}
	return operands
}

// operand is one array or scalar of an array expression or of `++`.
func (b *body) operand(f *finder, node syntax.Expr) source {
	x, at := b.in.Exprs[node], b.at(syntax.Unparen(node))
	switch {
	case !x.Type.IsArray():
		return b.scalar(node)
	case x.Form != check.Literal:
		return b.copyOf(f, b.value(node), x.To)
	}
	written := b.literalCells(node, x.Type)
	if !usesData(written.cells...) {
		return b.copyOf(f, b.literal(at, x.Type, written), x.To)
	}
	// Storing data would take a step of its own, so each processor works out its cell itself.
	return source{at: at, shape: written.shape(at), cell: func(k position) ir.Expr {
		start := func(i int) ir.Expr { return integer(at, int64(i)) }
		return convert(b.search(at, k, 0, len(written.cells), start, func(i int) ir.Expr { return b.inward(written.cells[i]) }), x.To)
	}}
}

// scalar is an operand that every processor reads. One that holds a call or a draw is worked out
// once beforehand, and so is one that stores a literal.
func (b *body) scalar(node syntax.Expr) source {
	calls := b.calls
	value := b.value(node)
	at := value.Span()
	if b.calls != calls || holds(func(node ir.Node) bool { _, stores := node.(*ir.Literal); return stores || ir.IsDraw(node) }, value) {
		once := b.described(at, value.Type(), usesData(value))
		b.emit(let(ir.Pos{At: at}, once, value, true))
		value = b.read(once, at)
	}
	return source{at: at, cell: func(position) ir.Expr { return b.inward(value) }}
}

// inward moves an expression that was lowered outside this region into it.
func (b *body) inward(e ir.Expr) ir.Expr {
	ir.Inspect(e, func(node ir.Node) bool {
		if name, ok := node.(*ir.Name); ok {
			b.reach(name)
		}
		return true
	})
	return e
}

// described is a temporary whose cells may turn up in a message, which then quotes its text.
func (b *body) described(at diag.Span, t ir.Type, data bool) *ir.Var {
	v := b.temporary(at, t, data)
	if v.Name = syntax.Quote(at); t.IsArray() && !strings.HasPrefix(v.Name, "[") {
		v.Name = "(" + v.Name + ")"
	}
	return v
}

// search picks, among some parts that follow each other, the one that cell k lies in.
func (b *body) search(at diag.Span, k position, from, to int, start, part func(int) ir.Expr) ir.Expr {
	if to-from == 1 {
		return part(from)
	}
	middle := (from + to) / 2
	test, low := apply(at, ir.Lt, ir.Bool, k(at), start(middle)), b.search(at, k, from, middle, start, part)
	return cond(at, low.Type(), test, low, b.search(at, k, middle, to, start, part))
}

// joined is `A ++ B ++ ...`, however it is bracketed.
func (b *body) joined(f *finder, root syntax.Expr) source {
	at, t := b.at(root), b.in.Exprs[root].Type.Cell()
	var parts []source
	var gather func(node syntax.Expr)
	gather = func(node syntax.Expr) {
		if b.in.Exprs[node].Form != check.Joined {
			parts = append(parts, b.operand(f, node))
			return
		}
		for _, operand := range operandsOf(node) {
			gather(operand)
		}
	}
	gather(root)
	ends := make([]*ir.Var, len(parts))
	start := func(i int) ir.Expr {
		if i == 0 {
			return integer(at, 0)
		}
		return b.read(ends[i-1], at)
	}
	for i, part := range parts {
		end := part.shape[0].Len
		if i > 0 {
			end = compute(start(i), ir.Add, end)
		}
		ends[i] = b.temporary(at, ir.Int, false)
		f.then(let(ir.Pos{At: at}, ends[i], end, false))
	}
	return source{at: at, shape: []ir.Dim{{Low: integer(at, 0), Len: start(len(parts))}}, cell: func(k position) ir.Expr {
		cell := b.search(at, k, 0, len(parts), start, func(i int) ir.Expr {
			return convert(parts[i].cell(func(at diag.Span) ir.Expr { return minus(k(at), start(i)) }), t)
		})
		return convert(cell, b.in.Exprs[root].To)
	}}
}

// makeTemporary makes a new array that is only a part of a statement.
func (b *body) makeTemporary(node syntax.Expr) *ir.Var {
	pos := b.pos(syntax.Unparen(node))
	v := b.described(pos.At, b.in.Exprs[node].Type, false)
	b.make(pos, v, node)
	return v
}

// make declares an array, and fills it with the cells of an expression.
func (b *body) make(pos ir.Pos, v *ir.Var, node syntax.Expr) {
	if b.in.Exprs[node].Form.IsNew() {
		b.made++
	}
	if e, ok := syntax.Unparen(node).(*syntax.Comprehension); ok && e.Filter != nil {
		b.filter(e, v)
		return
	}
	f := b.newFinder(pos)
	b.fillNew(f, v, b.sourceOf(f, node))
}

// fillNew declares an array with the shape of a source, and fills it.
func (b *body) fillNew(f *finder, v *ir.Var, s source) {
	f.emit()
	b.emit(&ir.Declare{Pos: f.let.Pos, Var: v, Dims: s.shape, Data: f.usesData()})
	if s.loops != nil {
		s.loops.chargeAgain()
	}
	b.fill(f, found{variable: v, at: v.At}, 0, s)
}

// assignArray lowers `target = source`, or `+=` and its like, for an array target.
func (b *body) assignArray(pos ir.Pos, target ir.Expr, op ir.Op, node syntax.Expr) {
	f, x := b.newFinder(pos), b.in.Exprs[node]
	if name, ok := target.(*ir.Name); ok && name.Var.Resizable && op == 0 && x.Type.IsArray() {
		b.replace(f, name, b.sourceOf(f, node))
		return
	}
	var s source
	into := f.array(target)
	if op != 0 && !x.Type.IsArray() {
		s = b.scalar(node)
	} else {
		s = b.sourceOf(f, node)
	}
	if s.shape != nil {
		f.agree(pos, shapeOf(pos.At, b.readFound(into)), s.shape, "the target has length %d, but the value has length %d",
			"an array is copied only from one of the same shape; take a slice of the longer one")
	}
	f.emit()
	if s.loops != nil {
		into = b.fromZero(into, into.variable.Type.Dims)
	}
	b.fill(f, into, op, s)
}

// replace gives an array that changes length new cells. The old ones last until those are filled.
func (b *body) replace(f *finder, target *ir.Name, s source) {
	pos, fresh := f.let.Pos, b.temporary(target.At, target.T, false)
	fresh.Name = target.Var.Name
	f.emit()
	b.emit(&ir.Declare{Pos: pos, Var: fresh, Dims: []ir.Dim{{Low: integer(pos.At, 0), Len: s.shape[0].Len}}, Data: f.usesData()})
	b.fill(f, found{variable: fresh, at: target.At}, 0, s)
	b.emit(&ir.Replace{Pos: pos, Var: target.Var, From: fresh})
}

// fromZero shows the first dimensions of an array from 0. The others keep their indices.
func (b *body) fromZero(array found, dims int) found {
	view := &ir.Rebase{Typed: typed(array.at, array.variable.Type), Array: b.readFound(array)}
	for dim, own := range shapeOf(array.at, b.readFound(array)) {
		if view.Lows = append(view.Lows, own.Low); dim < dims {
			view.Lows[dim] = integer(array.at, 0)
		}
	}
	array.variable = b.temporary(array.at, view.T, false)
	b.emit(let(view.Pos, array.variable, view, false))
	return array
}

// fill emits the pardo that assigns each cell of an array.
func (b *body) fill(f *finder, into found, op ir.Op, s source) {
	pos := f.let.Pos
	assign := func(target, value ir.Expr) {
		b.emit(&ir.Assign{Pos: pos, Op: op, Targets: []ir.Expr{target}, Values: []ir.Expr{convert(value, target.Type())}})
	}
	if s.loops != nil {
		s.loops.each(func(subscripts []ir.Expr) {
			value := b.value(s.loops.Item)
			assign(pick(into.at, b.readFound(into), 0, subscripts...), value)
		})
		return
	}
	cells := length(pos.At, flatten(b.readFound(into)), 0)
	pardo := &ir.Pardo{Pos: pos, Range: ir.Range{Pos: pos, From: integer(pos.At, 0), To: cells, Open: true, Data: f.usesData()}}
	for _, array := range []*ir.Var{s.copied, into.variable} {
		if array != nil && array.Type.Dims > 1 {
			pardo.Cells = b.read(array, pos.At)
		}
	}
	pardo.Body = b.inRegion(func() {
		pardo.Index = b.temporary(pos.At, ir.Int, false)
		k := func(at diag.Span) ir.Expr { return b.read(pardo.Index, at) }
		assign(pick(into.at, flatten(b.readFound(into)), 0, k(into.at)), s.cell(k))
	})
	b.emit(pardo)
}
