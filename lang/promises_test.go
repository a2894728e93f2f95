package lang_test

import (
	"fmt"
	"slices"
	"strings"

	"pram/lang/ir"
)

// auditor holds a program to what the comments of package ir promise the engine.
type auditor struct {
	program  *ir.Program
	proc     *ir.Proc
	declared map[*ir.Var]bool
	broken   []string
}

func brokenPromises(program *ir.Program) []string {
	a := &auditor{program: program, declared: map[*ir.Var]bool{}}
	a.block(program.Main)
	for _, a.proc = range program.Procs {
		a.declare(a.proc.Params...)
		a.block(a.proc.Body)
	}
	return a.broken
}

func (a *auditor) expect(ok bool, node ir.Node, promise string) {
	if !ok {
		a.broken = append(a.broken, fmt.Sprintf("%s: %T: %s", node.Span(), node, promise))
	}
}

func (a *auditor) declare(vars ...*ir.Var) {
	for _, v := range vars {
		a.declared[v] = true
	}
}

func (a *auditor) block(block ir.Block) {
	for _, stmt := range block {
		if input, ok := stmt.(*ir.Input); ok {
			a.declare(input.Implied...)
		}
		if pardo, ok := stmt.(*ir.Pardo); ok {
			a.declare(pardo.Index) // its Home may use it
		}
		calls, exprs, blocks := ir.Parts(stmt)
		a.block(calls)
		for _, expr := range exprs {
			ir.Inspect(expr, func(node ir.Node) bool {
				a.expr(node.(ir.Expr))
				_, isFlat := expr.(*ir.Flatten)
				a.expect(!isFlat, node, "a flat view is never a whole value")
				a.expect(!isFree(stmt) || !ir.IsReference(node) && !ir.IsDraw(node), node, "a free statement reads no cell and draws nothing")
				return true
			})
		}
		a.types(stmt)
		a.declare(declaredBy(stmt)...)
		for _, inner := range blocks {
			a.block(inner)
		}
	}
}

func isFree(stmt ir.Stmt) bool {
	switch s := stmt.(type) {
	case *ir.Let:
		return !s.Step
	case *ir.Declare:
		return !s.Step
	case *ir.For:
		return !s.Range.Step
	case *ir.Pardo:
		return !s.Range.Step
	case *ir.Agree, *ir.Param:
		return true
	}
	return false
}

func declaredBy(stmt ir.Stmt) []*ir.Var {
	switch s := stmt.(type) {
	case *ir.Let:
		return s.Vars
	case *ir.Unpack:
		return s.Vars
	case *ir.Declare:
		return []*ir.Var{s.Var}
	case *ir.For:
		return []*ir.Var{s.Index}
	case *ir.Pardo:
		return []*ir.Var{s.Index}
	case *ir.Call:
		return s.Results
	case *ir.Param:
		return []*ir.Var{s.Var}
	case *ir.Input:
		return []*ir.Var{s.Var}
	case *ir.Recv:
		return []*ir.Var{s.Sender, s.Size}
	}
	return nil
}

func (a *auditor) types(stmt ir.Stmt) {
	switch s := stmt.(type) {
	case *ir.Let:
		for i, v := range s.Vars {
			a.expect(s.Values[i] == nil || same(s.Values[i].Type(), v.Type), s, "a value has its variable's type")
		}
	case *ir.Declare:
		a.expect(len(s.Dims) == s.Var.Type.Dims, s, "every dimension has a size")
	case *ir.Pardo:
		a.expect(s.Cells == nil || len(s.Body) == 1 && s.Cells.Type().Dims > 1, s, "a pardo over cells has one statement")
	case *ir.Assign:
		a.assign(s)
	case *ir.Call:
		a.expect(slices.Contains(a.program.Procs, s.Proc), s, "every instance is listed")
		for i, result := range s.Results {
			a.expect(result.Type == s.Proc.Results[i], s, "a result has the proc's type")
		}
		for i, param := range s.Proc.Params {
			a.expect(same(s.Args[i].Type(), param.Type), s, "an argument has its parameter's type")
			name, _ := s.Args[i].(*ir.Name)
			a.expect(!param.Borrowed || name != nil && name.Var.Shared, s, "what is borrowed lives in a cell")
			a.expect(param.Type.IsArray() || param.Data || !ir.IsReference(s.Args[i]), s, "a parameter is data if its argument is")
		}
	case *ir.Return:
		a.expect(slices.EqualFunc(s.Values, a.proc.Results, func(e ir.Expr, t ir.Type) bool { return same(e.Type(), t) }), s, "it has the proc's type")
	}
}

func (a *auditor) assign(s *ir.Assign) {
	var targets, values string
	for _, target := range s.Targets {
		targets += target.Type().Fields
		if field, ok := target.(*ir.Field); ok {
			target = field.Tuple
		}
		name, isName := target.(*ir.Name)
		a.expect(ir.IsReference(target) || isName && name.Var.Mutable && !name.Outer, s, "a target is a cell or an own variable")
	}
	for _, value := range s.Values {
		values += value.Type().Fields
		a.expect(!value.Type().IsArray(), s, "no array is assigned")
	}
	a.expect(targets == values, s, "values have their targets' types")
}

func (a *auditor) expr(expr ir.Expr) {
	t := expr.Type()
	a.expect(t.Fields != "" && strings.Trim(t.Fields, "ifb") == "" && len(t.Fields) <= 16 && t.Dims <= 4 && (!t.Char || t.IsArray()), expr, "the type exists")
	_, parts, _ := ir.Parts(expr)
	for _, part := range parts {
		_, isFlat := part.(*ir.Flatten)
		_, isIndex := expr.(*ir.Index)
		_, isMeasure := expr.(*ir.Measure)
		a.expect(!isFlat || isIndex || isMeasure, expr, "a flat view is only indexed or measured")
	}
	switch e := expr.(type) {
	case *ir.Name:
		a.expect(a.declared[e.Var], e, "the variable is declared first")
		a.expect(e.Var.Type == t, e, "it has its variable's type")
		a.expect(!e.Outer || t.IsArray() || e.Var.Data == ir.IsReference(e), e, "outer data, and nothing else, is a reference")
	case *ir.Index:
		a.expect(e.Array.Type().Dims == t.Dims+len(e.Subscripts), e, "each subscript takes a dimension")
	case *ir.Literal:
		a.expect(a.declared[e.Array] && e.Array.Type == t, e, "its array is declared first")
		a.expect(allOfType(e.Cells, t.Cell()), e, "its cells have one type")
	case *ir.Cond:
		a.expect(e.If.Type() == ir.Bool && allOfType([]ir.Expr{e.Then, e.Else}, t), e, "its arms have its type")
	case *ir.Apply:
		a.expect(len(e.Args) == 0 || allOfType(e.Args, e.Args[0].Type().Cell()), e, "its arguments share one type")
	}
}

func allOfType(exprs []ir.Expr, t ir.Type) bool {
	return !slices.ContainsFunc(exprs, func(e ir.Expr) bool { return !same(e.Type(), t) })
}

func same(a, b ir.Type) bool { return a.Plain() == b.Plain() }
