package code

import "pram/lang/ir"

// survey is what one look at the whole program tells, before any of it is compiled.
type survey struct {
	strided bool // some view's cells may not lie side by side
	keyed   bool // somebody asks who a processor is

	// A shared scalar needs no cell if only arms share it, and no two arms race for it.
	usedIn map[*ir.Var]*ir.Pardo // the innermost pardo around its uses
	raced  map[*ir.Var]bool

	sides map[*ir.Pardo]*sides // nil if no pardo may become arms
}

func newSurvey(p *ir.Program, o Options) survey {
	s := survey{strided: o.Kept != nil, keyed: o.observed(), usedIn: map[*ir.Var]*ir.Pardo{}, raced: map[*ir.Var]bool{}}
	if !o.Heard && !o.Plain {
		s.sides = map[*ir.Pardo]*sides{}
	}
	s.block(p.Main, nil, uses{})
	for _, proc := range p.Procs {
		s.block(proc.Body, nil, uses{})
	}
	return s
}

// uses holds the shared scalars that some statements mention, and whether they assign them.
type uses map[*ir.Var]bool

func (s *survey) block(block ir.Block, pardo *ir.Pardo, found uses) {
	block.Inspect(func(node ir.Node) bool { return s.visit(node, pardo, found) })
}

func (s *survey) visit(node ir.Node, pardo *ir.Pardo, found uses) bool {
	switch n := node.(type) {
	case *ir.Slice:
		s.strided = s.strided || n.Dim > 0 || n.By != nil
	case *ir.Index:
		s.strided = s.strided || n.Dim > 0
	case *ir.Apply:
		s.keyed = s.keyed || ir.IsDraw(n)
	case *ir.Name:
		s.use(n.Var, pardo, found)
	case *ir.Assign:
		for _, target := range n.Targets {
			if v := variableOf(target); v != nil && v.Shared {
				found[v] = true
			}
		}
	case *ir.Call:
		for k, param := range n.Proc.Params {
			if param.Borrowed {
				s.raced[variableOf(n.Args[k])] = true
			}
		}
	case *ir.Transfer:
		s.raced[variableOf(n.Local)], s.raced[variableOf(n.Remote)] = true, true
	case *ir.Pardo:
		if arms := sidesOf(n); arms != nil && s.sides != nil {
			s.sides[n] = arms
			return s.visit(arms.fork, pardo, found)
		}
		for _, e := range []ir.Expr{n.Range.From, n.Range.To, n.Range.By} {
			ir.Inspect(e, func(node ir.Node) bool { return s.visit(node, pardo, found) })
		}
		if n.Home != nil {
			ir.Inspect(n.Home, func(node ir.Node) bool { return s.visit(node, n, found) })
		}
		s.block(n.Body, n, found)
		return false
	case *ir.Fork:
		s.fork(n, pardo, found)
		return false
	}
	return true
}

func (s *survey) use(v *ir.Var, pardo *ir.Pardo, found uses) {
	if !v.Shared {
		return
	}
	if other, seen := s.usedIn[v]; seen && other != pardo {
		s.raced[v] = true
	}
	if s.usedIn[v] = pardo; !found[v] {
		found[v] = false // it is mentioned
	}
}

func (s *survey) fork(n *ir.Fork, pardo *ir.Pardo, found uses) {
	earlier := uses{}
	for _, arm := range n.Arms {
		mine := uses{}
		s.block(arm, pardo, mine)
		for v, assigns := range mine {
			if assigned, seen := earlier[v]; seen && (assigns || assigned) {
				s.raced[v] = true
			}
			earlier[v], found[v] = earlier[v] || assigns, found[v] || assigns
		}
	}
}

// variableOf returns the variable that a name or a field of one stands for, or nil.
func variableOf(e ir.Expr) *ir.Var {
	switch e := e.(type) {
	case *ir.Name:
		return e.Var
	case *ir.Field:
		return variableOf(e.Tuple)
	}
	return nil
}

// inCell reports whether a variable that is being declared lives in a cell.
func (b *builder) inCell(v *ir.Var) bool {
	s := &b.compiler.survey
	return v.Shared && (v.Global || b.options.observed() || b.options.Plain || s.raced[v] || s.usedIn[v] != b.pardo)
}
