// Package vet looks over a lowered program for what only shows once views are followed through procs.
//
// A view that outlives its cells is an error (stale.go). An input that is never read, and an output that
// is never assigned, are warnings.
package vet

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// Warnings finds the outputs that are never assigned, and the inputs that are never read.
func Warnings(p *ir.Program, views *ir.Views) (warnings diag.List) {
	blank, unread := map[*ir.Var]bool{}, map[*ir.Var]bool{}
	for _, input := range p.Inputs {
		unread[input.Var] = true
	}
	for _, stmt := range p.Main {
		if declare, ok := stmt.(*ir.Declare); ok {
			blank[declare.Var] = true
		} else if let, ok := stmt.(*ir.Let); ok && len(let.Values) == 1 && let.Values[0] == nil {
			blank[let.Vars[0]] = true
		}
	}
	for _, v := range views.Written() {
		delete(blank, v)
	}
	for _, v := range p.Outputs {
		if delete(unread, v); blank[v] {
			warnings = append(warnings, neverAssigned(v.At))
		}
	}
	p.Inspect(func(node ir.Node) bool { return noteReads(node, unread) })
	for _, input := range p.Inputs {
		if v := input.Var; unread[v] {
			warnings = append(warnings, neverRead(v.At))
		}
	}
	return warnings
}

// Unmentioned finds, in a file that has errors and so no program, those of the Warnings that its
// text alone shows: the name stands nowhere else, and no error takes another for a misspelling of it.
func Unmentioned(tree *syntax.File, errors diag.List) (warnings diag.List) {
	mentions := map[string]int{}
	for _, token := range syntax.Tokens(tree.Text) {
		mentions[token.At.Text()]++
	}
	blamed := map[int]bool{} // lines
	for _, err := range errors {
		if err.Fix != nil {
			mentions[err.Fix.Text]++
		}
		if err.Span.File == tree.Text.File {
			blamed[err.Span.Line()] = true
		}
	}
	for _, stmt := range tree.Stmts {
		decl, ok := stmt.(*syntax.Decl)
		if !ok || decl.Type == nil {
			continue
		}
		switch name := decl.Names[0].In(tree.Text.File); {
		case mentions[name.Text()] > 1 || blamed[name.Line()]:
		case decl.Keyword == "input":
			warnings = append(warnings, neverRead(name))
		case decl.Keyword == "output" && decl.Value == nil:
			warnings = append(warnings, neverAssigned(name))
		}
	}
	return warnings
}

func neverAssigned(name diag.Span) *diag.Error {
	return diag.Errorf(diag.Warning, name, "the output `%s` is never assigned", name.Text()).
		Hint("it is reported as it starts, with zeros; assign the result to it")
}

func neverRead(name diag.Span) *diag.Error {
	return diag.Errorf(diag.Warning, name, "the input `%s` is never read", name.Text()).
		Hint("no result can depend on it; use it, or remove it")
}

// noteReads counts every use of a variable as a read, unless it is only what `=` writes to.
func noteReads(node ir.Node, unread map[*ir.Var]bool) bool {
	inspect := func(exprs []ir.Expr) {
		for _, e := range exprs {
			ir.Inspect(e, func(node ir.Node) bool { return noteReads(node, unread) })
		}
	}
	switch n := node.(type) {
	case *ir.Name:
		delete(unread, n.Var)
	case *ir.Assign:
		if n.Op != 0 {
			break
		}
		inspect(n.Values)
		for _, target := range n.Targets {
			_, parts, _ := ir.Parts(target)
			if len(parts) > 0 {
				if _, isName := parts[0].(*ir.Name); isName {
					parts = parts[1:]
				}
			}
			inspect(parts)
		}
		return false
	}
	return len(unread) > 0
}
