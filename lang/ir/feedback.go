package ir

import (
	"cmp"
	"slices"

	"pram/lang/diag"
)

// FeedsBack reports whether a value that is assigned at one of some places may be computed from the array
// or variable that receives it. It errs towards yes: it follows values through all variables, views
// and calls, whatever the subscripts and the order of the statements. The test of an `if` does not count.
func (p *Program) FeedsBack(targets map[diag.Span]bool) bool {
	f := &flow{from: map[*Var][]*Var{}, results: map[*Proc]*Var{}}
	views := p.Views()
	for _, v := range views.Written() { // what is written to a view reaches its arrays
		f.give(slices.Concat(views.of[v], views.passed[v], []*Var{views.Owner(v)}), []*Var{v})
	}
	eachStmt(p.Main, f.note)
	for _, proc := range p.Procs {
		f.proc = proc
		eachStmt(proc.Body, f.note)
	}
	var values []*Var
	receivers := map[*Var]bool{}
	p.Inspect(func(node Node) bool {
		if s, ok := node.(*Assign); ok {
			for k, e := range s.Targets {
				if field, ok := e.(*Field); targets[e.Span()] || ok && targets[field.Tuple.Span()] {
					for _, v := range Bases(e) {
						receivers[v] = true
					}
					values = append(values, reads(s.valueFor(k))...)
				}
			}
		}
		return true
	})
	return slices.ContainsFunc(closure(values, f.from), func(v *Var) bool { return receivers[v] })
}

func (s *Assign) valueFor(target int) Expr { return s.Values[min(target, len(s.Values)-1)] }

// flow says which variables each may get its values from.
type flow struct {
	from    map[*Var][]*Var
	results map[*Proc]*Var // stands for all that a proc returns
	proc    *Proc          // that holds the statement at hand
}

func (f *flow) note(stmt Stmt) {
	switch s := stmt.(type) {
	case *Let:
		for k, v := range s.Vars {
			f.give([]*Var{v}, reads(s.Values[k]))
		}
	case *Unpack:
		f.give(s.Vars, reads(s.Value))
	case *Assign:
		for k, target := range s.Targets {
			f.give(Bases(target), reads(s.valueFor(k)))
		}
	case *For:
		f.from[s.Index] = append(reads(s.Range.From), reads(s.Range.By)...)
	case *Pardo:
		f.from[s.Index] = append(reads(s.Range.From), reads(s.Range.By)...)
	case *Replace:
		f.give([]*Var{s.Var}, []*Var{s.From})
	case *Call:
		for k, param := range s.Proc.Params {
			f.give([]*Var{param}, reads(s.Args[k]))
		}
		f.give(s.Results, []*Var{f.result(s.Proc)})
	case *Return:
		for _, value := range s.Values {
			f.give([]*Var{f.result(f.proc)}, reads(value))
		}
	}
}

func (f *flow) give(receivers, values []*Var) {
	for _, v := range receivers {
		f.from[v] = append(f.from[v], values...)
	}
}

func (f *flow) result(proc *Proc) *Var {
	if f.results[proc] == nil {
		f.results[proc] = &Var{}
	}
	return f.results[proc]
}

// reads lists the variables whose values an expression uses.
func reads(e Expr) (vars []*Var) {
	Inspect(e, func(node Node) bool {
		if name, ok := node.(*Name); ok {
			vars = append(vars, name.Var, cmp.Or(name.Var.Owner, name.Var))
		}
		_, isMeasure := node.(*Measure)
		return !isMeasure
	})
	return vars
}
