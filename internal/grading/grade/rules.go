package grade

import (
	"slices"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/lang/ir"
)

// The rules here are judged from a program's text.

// charged visits the nodes that a run pays for, and those of each proc that they call. What stands
// outside the model can change nothing, so no rule covers it.
func charged(block ir.Block, visit func(ir.Node) bool) {
	seen := map[*ir.Proc]bool{}
	for pending := []ir.Block{block}; len(pending) > 0; pending = pending[1:] {
		pending[0].Inspect(func(node ir.Node) bool {
			switch n := node.(type) {
			case *ir.Print, *ir.Assert, *ir.Input:
				return false
			case *ir.Call:
				if !seen[n.Proc] {
					seen[n.Proc], pending = true, append(pending, n.Proc.Body)
				}
			}
			return visit(node)
		})
	}
}

// firstBreach returns the first error that a rule finds among the charged nodes.
func firstBreach(block ir.Block, rule func(ir.Node) *diag.Error) (breach *diag.Error) {
	charged(block, func(node ir.Node) bool {
		if breach == nil {
			breach = rule(node)
		}
		return breach == nil
	})
	return breach
}

// admit refuses a program whose results would mean nothing for the exercise.
func admit(e *exercise.Exercise, program *ir.Program) error {
	if err := e.CheckInterface(program); err != nil {
		return err
	}
	breach := firstBreach(program.Main, func(node ir.Node) *diag.Error {
		switch n := node.(type) {
		case *ir.Call:
			return e.ForbiddenProc(n)
		case *ir.Apply:
			return e.ForbiddenBuiltin(n)
		}
		return foreignStatement(e, node)
	})
	if breach == nil && e.Spmd() {
		breach = workOutsideBlocks(program)
	}
	if breach != nil {
		return breach
	}
	return nil
}

// foreignStatement finds the statements whose costs the exercise's machine does not count.
func foreignStatement(e *exercise.Exercise, node ir.Node) *diag.Error {
	var problem string
	switch node.(type) {
	case *ir.Spmd:
		if !e.Spmd() {
			problem = "this exercise is for the PRAM, so it allows no `spmd` block"
		}
	case *ir.Send, *ir.Recv:
		if e.Spmd() && e.Machine.IsBSP() {
			problem = "this exercise is for BSP, so it allows `put` and `get`, but no `send` or `recv`"
		}
	case *ir.Transfer, *ir.Sync:
		if e.Spmd() && !e.Machine.IsBSP() {
			problem = "this exercise counts messages, so it allows `send` and `recv`, but no `put`, `get` or `sync`"
		}
	}
	if problem == "" {
		return nil
	}
	return diag.Errorf(diag.Check, node.Span(), "%s", problem)
}

// workOutsideBlocks finds a read of data on the PRAM, where it would need no message.
func workOutsideBlocks(program *ir.Program) *diag.Error {
	outside := slices.DeleteFunc(slices.Clone(program.Main), func(stmt ir.Stmt) bool {
		_, isBlock := stmt.(*ir.Spmd)
		return isBlock
	})
	written := map[ir.Node]bool{}
	return firstBreach(outside, func(node ir.Node) *diag.Error {
		if assign, ok := node.(*ir.Assign); ok && assign.Op == 0 {
			for _, target := range assign.Targets {
				written[target] = true
			}
		}
		if !isData(node) || written[node] {
			return nil
		}
		return diag.Errorf(diag.Check, node.Span(), "this reads data outside the `spmd` blocks, where it would need no message").
			Hint("move it into a block")
	})
}

// isData tells a scalar that a processor could not work out for itself.
func isData(node ir.Node) bool {
	if name, ok := node.(*ir.Name); ok {
		return name.Var.Data && !name.T.IsArray()
	}
	return ir.IsDraw(node) || ir.IsReference(node)
}

func drawsRandomNumbers(program *ir.Program) (draws bool) {
	charged(program.Main, func(node ir.Node) bool {
		draws = draws || ir.IsDraw(node)
		return !draws
	})
	return draws
}

// ignoresItsInputs reports whether a program has inputs, and uses none of them.
func ignoresItsInputs(program *ir.Program) bool {
	ignores := len(program.Inputs) > 0
	charged(program.Main, func(node ir.Node) bool {
		name, isName := node.(*ir.Name)
		ignores = ignores && (!isName || !slices.ContainsFunc(program.Inputs, func(input *ir.Input) bool { return input.Var == name.Var }))
		return ignores
	})
	return ignores
}

func count(exprs []ir.Expr, matches func(ir.Node) bool) (found int) {
	for _, expr := range exprs {
		ir.Inspect(expr, func(node ir.Node) bool {
			if matches(node) {
				found++
			}
			return true
		})
	}
	return found
}

// wideStatement finds a statement of the student's that does the work of many in one step.
func wideStatement(program *ir.Program, most int) *diag.Error {
	return firstBreach(program.Main, func(node ir.Node) *diag.Error {
		if _, isExpr := node.(ir.Expr); isExpr {
			return nil
		}
		_, exprs, _ := ir.Parts(node)
		references := count(exprs, ir.IsReference)
		if references <= most || node.Span().File.Library {
			return nil
		}
		return diag.Errorf(diag.Check, node.Span(), "a statement names %d cells; this exercise allows %d", references, most).
			Hint("split it up, since a step stands for a few instructions")
	})
}

// dataInRange finds where a value decides a range, or an array's size or place. Every processor
// learns those for free, so they could carry the value past the model.
func dataInRange(program *ir.Program) *diag.Error {
	return firstBreach(program.Main, func(node ir.Node) *diag.Error {
		var what string
		var deciding []ir.Expr
		switch n := node.(type) {
		case *ir.For, *ir.Pardo:
			what = "a range"
			_, deciding, _ = ir.Parts(n)
		case *ir.Declare:
			what = "an array's size"
			_, deciding, _ = ir.Parts(n)
		case *ir.Slice:
			what, deciding = "a slice", []ir.Expr{n.From, n.To, n.By}
		case *ir.Index:
			if n.T.IsArray() {
				what, deciding = "the choice of a row", n.Subscripts
			}
		case *ir.Cond:
			if n.T.IsArray() {
				what, deciding = "the choice of an array", []ir.Expr{n.If}
			}
		}
		if count(deciding, isData) == 0 {
			return nil
		}
		return diag.Errorf(diag.Check, node.Span(), "%s depends on the input, which this exercise forbids", what).
			Hint("pass values through cells, where the model can see them")
	})
}
