package repl

import (
	"pram/lang/ir"
)

// writtenBy finds the variables that a program may write, also through views and parameters.
func writtenBy(program *ir.Program) map[*ir.Var]bool {
	written := writes{}
	for known := -1; known < len(written); {
		known = len(written)
		program.Inspect(written.visit)
	}
	return written
}

type writes map[*ir.Var]bool

func (w writes) visit(node ir.Node) bool {
	switch s := node.(type) {
	case *ir.Assign:
		for _, target := range s.Targets {
			w.mark(target)
		}
	case *ir.Recv:
		w.mark(s.Target)
	case *ir.Transfer:
		if s.Put {
			w.mark(s.Remote)
		} else {
			w.mark(s.Local)
		}
	case *ir.Let:
		w.follow(s.Vars, s.Values)
	case *ir.Call:
		w.follow(s.Proc.Params, s.Args)
	}
	return true
}

// follow marks the arrays whose other names are written.
func (w writes) follow(names []*ir.Var, values []ir.Expr) {
	for k, name := range names {
		if w[name] && name.Type.IsArray() && values[k] != nil {
			w.mark(values[k])
		}
	}
}

func (w writes) mark(target ir.Expr) {
	switch e := target.(type) {
	case *ir.Name:
		w[e.Var] = true
	case *ir.Index:
		w.mark(e.Array)
	case *ir.Slice:
		w.mark(e.Array)
	case *ir.Rebase:
		w.mark(e.Array)
	case *ir.Flatten:
		w.mark(e.Array)
	case *ir.Cond:
		w.mark(e.Then)
		w.mark(e.Else)
	}
}
