package lower

import (
	"pram/lang/diag"
	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// filter declares a variable as `[e for x in A if c]`. Each processor notes whether c holds and, if
// so, the value of e. The library then compacts those values.
func (b *body) filter(e *syntax.Comprehension, v *ir.Var) {
	pos := b.pos(e)
	f := b.newFinder(pos)
	s := b.comprehension(f, e)
	f.emit()
	s.loops.chargeAgain()
	declare := func(node syntax.Expr, t ir.Type) found {
		t.Dims = 1
		array := found{variable: b.described(b.at(node), t, false), at: b.at(node)}
		b.emit(&ir.Declare{Pos: pos, Var: array.variable, Dims: s.shape, Data: f.usesData()})
		return array
	}
	keep, values := declare(e.Filter, ir.Bool), s.loops.axes[0].array
	keepsElements := b.isElement(e.Item, e.Loops[0]) && !values.flat && !b.hasCall(e.Filter)
	if !keepsElements {
		values = new(declare(e.Item, v.Type))
	}
	s.loops.each(func(subscripts []ir.Expr) {
		test, kept := b.value(e.Filter), pick(keep.at, b.readFound(keep), 0, subscripts...)
		if keepsElements {
			b.emit(&ir.Assign{Pos: b.pos(e.Filter), Targets: []ir.Expr{kept}, Values: []ir.Expr{test}})
			return
		}
		b.emit(&ir.If{Pos: b.pos(e.Filter), Cond: test, Then: b.capture(func() {
			value := b.value(e.Item)
			targets := []ir.Expr{kept, pick(values.at, b.readFound(*values), 0, subscripts...)}
			b.emit(&ir.Assign{Pos: b.pos(e.Item), Targets: targets, Values: []ir.Expr{constant(keep.at, ir.Bool, 1), value}})
		})})
	})
	as := &disguise{at: pos.At, outermost: b.in.Calls[e].Callee, result: v.Name, variables: map[*ir.Var]*ir.Var{}}
	b.emit(let(pos, v, b.emitCall(e, as, []ir.Expr{b.readFound(*values), b.readFound(keep)}, true)[0], false))
}

// isElement reports whether an expression is just the element of a loop over an array.
func (b *body) isElement(node syntax.Expr, loop *syntax.Loop) bool {
	return loop.Range() == nil && len(loop.Names) == 1 && b.in.Objects[syntax.Unparen(node)] == b.in.Objects[loop.Names[0]]
}

func (b *body) hasCall(node syntax.Expr) (found bool) {
	syntax.Inspect(node, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.Call); ok && b.in.Calls[call] != nil {
			found = true
		}
		return !found
	})
	return found
}

// disguise makes the library's code that one filter calls look like the filter itself, so that
// errors, profiles and the stepper show what the user wrote.
type disguise struct {
	at         diag.Span
	outermost  *check.Instance
	result     string // the name of the array that it returns
	variables  map[*ir.Var]*ir.Var
	references int
}

// rename makes a proc of the library the filter's own.
func (d *disguise) rename(p *ir.Proc, in *check.Instance) {
	if p.Name, p.At = ir.FilterName, d.at; in == d.outermost {
		p.StandsFor = "prefix.compact"
	}
}

// variable is this copy's own version of one of the library's.
func (d *disguise) variable(v *ir.Var) *ir.Var {
	if d.variables[v] == nil {
		own := *v
		if own.Name, own.At = "", d.at; v.Type.IsArray() {
			own.Name = "(filter)"
		}
		d.variables[v] = &own
	}
	return d.variables[v]
}

// reference is a place for the next element that the code names. Its place is what tells one
// reference from another, so each takes a different length of the filter's text. The shortest
// filter is longer than the compaction has references.
func (d *disguise) reference() diag.Span {
	at := d.at
	d.references++
	at.To = max(at.To-d.references, at.From)
	return at
}

// nameResult lets messages call the cells of the result by the user's name for it.
func (d *disguise) nameResult(compact *ir.Proc) {
	for _, v := range ir.Bases(compact.Body[len(compact.Body)-1].(*ir.Return).Values[0]) {
		v.Name = d.result
	}
}
