package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pram/lang/internal/check"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// proc returns the lowered form of an instance, whose body is filled in later.
func (u *unit) proc(c callee) *ir.Proc {
	p, in := u.procs[c], c.in
	if p == nil {
		p = &ir.Proc{Name: in.Proc.Name.Name, At: in.Proc.Name.In(in.File)}
		for _, t := range in.Results {
			p.Results = append(p.Results, check.Stored(t))
		}
		if u.procs[c], u.program.Procs = p, append(u.program.Procs, p); c.disguise == nil {
			u.called = append(u.called, c)
		} else {
			c.disguise.rename(p, in)
			u.later = append(u.later, c)
		}
	}
	return p
}

// callProc emits a call of a proc or lambda, and returns its results if they are to be kept.
func (b *body) callProc(e *syntax.Call, keep bool) []ir.Expr {
	var args []ir.Expr
	for _, arg := range e.Args {
		if b.in.Exprs[arg] != nil { // a function is part of the instance
			args = append(args, b.value(arg))
		}
	}
	b.calls++
	return b.emitCall(e, b.disguise, args, keep)
}

func (b *body) emitCall(e syntax.Expr, as *disguise, args []ir.Expr, keep bool) (results []ir.Expr) {
	site, at := b.in.Calls[e], b.at(e)
	call := &ir.Call{Pos: ir.Pos{At: at}, Proc: b.proc(callee{site.Callee, as}), Args: args}
	for _, obj := range site.Seen {
		call.Args = append(call.Args, b.read(b.variable(obj), at))
	}
	if b.emit(call); as == nil && b.in.File.Library {
		b.sites[call] = e
	}
	for i := 0; keep && i < len(call.Proc.Results); i++ {
		call.Results = append(call.Results, b.temporary(at, call.Proc.Results[i], site.Callee.GivesData()))
		results = append(results, b.read(call.Results[i], at))
	}
	return results
}

// several lowers what follows `return` or a pattern: one value, or several.
func (b *body) several(node syntax.Expr) []ir.Expr {
	x := b.in.Exprs[node]
	if x.Form != check.Several {
		return []ir.Expr{b.value(node)}
	}
	if list, ok := syntax.Unparen(node).(*syntax.Tuple); ok {
		return b.values(list.Items)
	}
	results := b.callProc(syntax.Unparen(node).(*syntax.Call), true)
	for i, item := range x.Items {
		results[i] = convert(results[i], item.To)
	}
	return results
}

// lowerOrSketch lowers the first of the instances that share their records. For now each other one
// gets the parameters and returns of that one, and its calls, which go to its own callees.
func (u *unit) lowerOrSketch(c callee) {
	p, model := u.procs[c], cmp.Or(c.in.Model, c.in)
	first := u.first[model]
	if first == nil {
		u.first[model] = p
		u.lowerProc(c)
		return
	}
	p.Params, u.later = first.Params, append(u.later, c)
	first.Body.Inspect(func(node ir.Node) bool {
		switch s := node.(type) {
		case *ir.Return:
			p.Body = append(p.Body, s)
		case *ir.Call:
			if own := *s; u.sites[s] != nil {
				own.Proc = u.proc(callee{in: c.in.Calls[u.sites[s]].Callee})
				p.Body = append(p.Body, &own)
			}
		}
		_, isExpr := node.(ir.Expr)
		return !isExpr
	})
}

func (u *unit) lowerProc(c callee) {
	b, p := &body{unit: u, callee: c, copies: map[*ir.Var]*ir.Var{}}, u.procs[c]
	p.Body = b.inRegion(func() {
		p.Params = b.parameters()
		b.emit(b.block(c.in.Proc.Body)...)
	})
	if c.disguise != nil && c.disguise.outermost == c.in {
		c.disguise.nameResult(p)
	}
	if p.Results != nil && completes(p.Body) {
		p.Body = append(p.Body, b.missingReturn())
	}
}

// parameters declares the parameters of an instance, and the names that their types bind.
func (b *body) parameters() (params []*ir.Var) {
	given := map[*syntax.Param]*ir.Var{} // the arrays as they come, before their types renumber them
	for _, param := range b.in.Proc.Params {
		switch obj := b.in.Objects[param.Name]; {
		case obj.Var == nil:
		case param.Type.IsArray():
			given[param] = b.temporary(b.at(param.Name), obj.Type, false)
			params = append(params, given[param])
			b.renumber(param, given[param])
		default:
			params = append(params, b.declare(param.Name))
		}
	}
	for _, obj := range b.in.Seen { // these belong to no region here, so that each use is from outside
		params = append(params, b.variable(obj))
	}
	for _, size := range b.in.Sizes {
		if size.Binds != nil {
			b.solve(size, given[size.Param])
		}
	}
	for _, size := range b.in.Sizes {
		if size.Claims {
			b.claim(size, given[size.Param])
		}
	}
	b.agreeOnRest()
	return params
}

// renumber declares an array parameter, with the first indices that its type gives it.
func (b *body) renumber(param *syntax.Param, given *ir.Var) {
	view := &ir.Rebase{Typed: typed(b.at(param), given.Type), Array: b.read(given, given.At)}
	for dim := range given.Type.Dims {
		view.Lows = append(view.Lows, b.startOf(param, dim, given))
	}
	b.emit(let(view.Pos, b.declare(param.Name), view, false))
}

func (b *body) startOf(param *syntax.Param, dim int, given *ir.Var) ir.Expr {
	if dim < len(param.Type.Dims) {
		if r, ok := syntax.Unparen(param.Type.Dims[dim]).(*syntax.Range); ok {
			if first, fixed := check.FixedStart(r); fixed {
				return integer(b.at(param), first)
			}
			return firstIndex(b.at(param.Type.Dims[dim]), b.read(given, given.At), dim)
		}
	}
	return integer(b.at(param), 0)
}

// measure is the number that a size speaks of.
func (b *body) measure(size check.Size, given *ir.Var) ir.Expr {
	node := size.Param.Type.Dims[size.Dim]
	low, cells := b.startOf(size.Param, size.Dim, given), length(b.at(node), b.read(given, given.At), size.Dim)
	switch size.Measure {
	case check.Length:
		return cells
	case check.FirstIndex:
		return low
	}
	beyond := int64(1)
	if syntax.Unparen(node).(*syntax.Range).Open {
		beyond = 0
	}
	if first, ok := constantOf(low); ok {
		return plus(cells, first-beyond)
	}
	return plus(compute(low, ir.Add, cells), -beyond)
}

// solve sets the new name in a size.
func (b *body) solve(size check.Size, given *ir.Var) {
	solved := plus(b.measure(size, given), -size.Form.Offset)
	if size.Form.Scale != 1 {
		solved = compute(solved, ir.Div, integer(solved.Span(), size.Form.Scale))
	}
	b.emit(let(b.pos(size.Node), b.own(b.variable(size.Binds)), solved, false))
}

// claim checks a size that binds no name, or that not every length can meet.
func (b *body) claim(size check.Size, given *ir.Var) {
	stated, claim := b.value(size.Node), "%d"
	if _, fixed := constantOf(stated); !fixed {
		claim = "`" + strings.ReplaceAll(syntax.Quote(size.Node.In(b.in.File)), "%", "%%") + "`, which is %d"
	}
	b.emit(&ir.Agree{
		Pos: b.pos(size.Node), Left: b.measure(size, given), Right: stated,
		Format: fmt.Sprintf("the %s of `%s` is %%d, but its type asks for %s", size.Measure, size.Param.Name.Name, claim),
		Help:   "pass arrays that fit the parameters of `" + b.in.Proc.Name.Name + "`",
	})
}

// rest is the dimensions of a parameter that its `...` stands for.
func (b *body) rest(array *ir.Var, node syntax.Node) []ir.Dim {
	at := b.at(node)
	return shapeOf(at, b.read(array, at))[array.Type.Dims-b.in.Rest.Dims:]
}

// agreeOnRest checks that `...` stands for the same lengths in every parameter.
func (b *body) agreeOnRest() {
	for _, param := range b.in.Proc.Params {
		obj := b.in.Objects[param.Name]
		if param.Type == nil || !param.Type.Rest || obj == b.in.Rest.Array {
			continue
		}
		first := b.rest(b.variable(b.in.Rest.Array), param)
		for dim, own := range b.rest(b.variable(obj), param) {
			b.emit(&ir.Agree{
				Pos: b.pos(param), Left: own.Len, Right: first[dim].Len,
				Format: fmt.Sprintf("the rows of `%s` have length %%d, but those of `%s` have length %%d", obj.Name, b.in.Rest.Array.Name),
				Help:   "pass arrays that fit the parameters of `" + b.in.Proc.Name.Name + "`",
			})
		}
	}
}

// missingReturn stops a run that reaches the end of a proc that owes a value. The text alone cannot
// tell whether any will: a search may always find what it looks for.
func (b *body) missingReturn() ir.Stmt {
	end := b.at(b.in.Proc.Body)
	end.From = end.To - 1
	return &ir.Agree{
		Pos: ir.Pos{At: end}, Left: integer(end, 0), Right: integer(end, 1),
		Format: "`" + b.in.Proc.Name.Name + "` reaches its end having returned %d values, but must return %d",
		Help:   "add a `return` for the remaining case",
	}
}

// completes reports whether a processor may reach the end of a block.
func completes(block ir.Block) bool {
	return !slices.ContainsFunc(block, func(stmt ir.Stmt) bool {
		switch s := stmt.(type) {
		case *ir.Return, *ir.Break, *ir.Continue:
			return true
		case *ir.Assert:
			return isConstant(s.Cond, 0)
		case *ir.Nested:
			return !completes(s.Body)
		case *ir.If:
			return !completes(s.Then) && !completes(s.Else)
		case *ir.While:
			return isConstant(s.Cond, 1) && !breaks(s.Body)
		}
		return false
	})
}

// breaks reports whether the body of a loop has a `break` of its own.
func breaks(body ir.Block) (found bool) {
	body.Inspect(func(node ir.Node) bool {
		switch node.(type) {
		case *ir.Break:
			found = true
		case *ir.If, *ir.Nested:
			return true
		}
		return false
	})
	return found
}
