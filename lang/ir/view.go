package ir

import (
	"cmp"
	"slices"
)

// Views says which array variables may be other names for the cells of which. It follows `let`,
// slices, `? :` and the results of procs. A parameter counts as an array of its own.
type Views struct {
	program  *Program
	of       map[*Var][]*Var    // the variables that each is directly a view of
	passed   map[*Var][]*Var    // the same for a parameter, over all calls
	returned map[*Proc][][]*Var // for each result, the parameters and top-level arrays that it may be a view of
}

// Views works out the views of a program.
func (p *Program) Views() *Views {
	v := &Views{program: p, of: map[*Var][]*Var{}, returned: map[*Proc][][]*Var{}}
	for grew := true; grew; { // only recursion needs more than two rounds
		grew, v.passed = false, map[*Var][]*Var{}
		visited := map[*Proc]bool{}
		var survey func(block Block, owner *Proc)
		survey = func(block Block, owner *Proc) {
			eachStmt(block, func(stmt Stmt) {
				if call, ok := stmt.(*Call); ok && !visited[call.Proc] {
					visited[call.Proc] = true
					survey(call.Proc.Body, call.Proc)
				}
				grew = v.note(stmt, owner) || grew
			})
		}
		survey(p.Main, nil)
	}
	return v
}

func eachStmt(block Block, visit func(Stmt)) {
	block.Inspect(func(node Node) bool {
		_, isExpr := node.(Expr)
		if !isExpr {
			visit(node)
		}
		return !isExpr
	})
}

// note records the views that a statement makes, and reports whether its proc may return more
// than was known.
func (v *Views) note(stmt Stmt, owner *Proc) bool {
	switch s := stmt.(type) {
	case *Let:
		for i, name := range s.Vars {
			if name != nil && name.Type.IsArray() {
				v.of[name] = Bases(s.Values[i])
			}
		}
	case *Call:
		for k, param := range s.Proc.Params {
			if param.Type.IsArray() {
				v.passed[param] = append(v.passed[param], Bases(s.Args[k])...)
			}
		}
		for i, roots := range v.returned[s.Proc][:min(len(s.Results), len(v.returned[s.Proc]))] {
			v.of[s.Results[i]] = inCaller(s, roots)
		}
	case *Return:
		return v.noteReturn(s, owner)
	}
	return false
}

// inCaller replaces the parameters among some variables by what a call passes for them.
func inCaller(call *Call, roots []*Var) (bases []*Var) {
	for _, root := range roots {
		if k := slices.Index(call.Proc.Params, root); k >= 0 {
			bases = append(bases, Bases(call.Args[k])...)
		} else {
			bases = append(bases, root)
		}
	}
	return bases
}

func (v *Views) noteReturn(s *Return, owner *Proc) (grew bool) {
	if v.returned[owner] == nil {
		v.returned[owner] = make([][]*Var, len(s.Values))
	}
	for i, value := range s.Values {
		if !value.Type().IsArray() {
			continue
		}
		roots := &v.returned[owner][i]
		for _, root := range closure(Bases(value), v.of) {
			if (root.Global || slices.Contains(owner.Params, root)) && !slices.Contains(*roots, root) {
				*roots, grew = append(*roots, root), true
			}
		}
	}
	return grew
}

// Bases lists the variables that an expression is, or is a view, a cell or a field of.
func Bases(e Expr) []*Var {
	switch e := e.(type) {
	case *Name:
		return []*Var{e.Var}
	case *Cond:
		return append(Bases(e.Then), Bases(e.Else)...)
	case *Index, *Slice, *Rebase, *Flatten, *Field:
		return Bases(operands(e, nil)[0])
	}
	return nil
}

// Of lists the variables that one is directly a view of.
func (v *Views) Of(view *Var) []*Var { return v.of[view] }

// Owner is the array whose cells a view shows, or one of them if there is a choice.
func (v *Views) Owner(view *Var) *Var {
	for range mostLinks {
		if len(v.of[view]) == 0 {
			break
		}
		view = v.of[view][0]
	}
	return cmp.Or(view.Owner, view)
}

// closure adds to some variables all that some edges lead to.
func closure(vars []*Var, edges ...map[*Var][]*Var) (all []*Var) {
	seen := map[*Var]bool{}
	for queue := slices.Clone(vars); len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; !seen[v] {
			seen[v], all = true, append(all, v)
			for _, from := range edges {
				queue = append(queue, from[v]...)
			}
		}
	}
	return all
}

// Written lists the variables that the program may write after their declarations, also through
// views and parameters.
func (v *Views) Written() []*Var {
	var targets []*Var
	note := func(stmt Stmt) {
		switch s := stmt.(type) {
		case *Assign:
			for _, target := range s.Targets {
				targets = append(targets, Bases(target)...)
			}
		case *Replace:
			targets = append(targets, s.Var)
		case *Recv:
			targets = append(targets, Bases(s.Target)...)
		case *Transfer:
			if s.Put {
				targets = append(targets, Bases(s.Remote)...)
			} else {
				targets = append(targets, Bases(s.Local)...)
			}
		}
	}
	eachStmt(v.program.Main, note)
	for _, proc := range v.program.Procs {
		eachStmt(proc.Body, note)
	}
	return closure(targets, v.of, v.passed)
}
