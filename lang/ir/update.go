package ir

import (
	"cmp"
	"reflect"
	"slices"

	"pram/lang/diag"
)

// Update says how a write depends on what its cell held before. When several processors update
// one cell in a step, all start from the same old value, so most write policies lose some updates.
type Update uint8

// The kinds of update.
const (
	NoUpdate  Update = iota
	Increment        // x += e and x -= e
	Addition         // x = x + e, where each value written holds the old one
	Maximum          // x = max(x, e), x = x or e, and if e > x { x = e }
	Minimum          // the same with min, and, and <
	Selection        // keeps or replaces the old value, as x = c ? e : x does, so equal writes lose nothing
	Rewrite          // any other, such as x *= e
)

// Updates finds the writes that depend on their cell's old value, by the places of their targets.
// It goes by the text, and follows local variables and arguments. A write is only presumed to be an
// update if it reads its array under another name, where the subscripts do not tell which cell is meant.
func (p *Program) Updates() (found map[diag.Span]Update, presumed map[diag.Span]bool) {
	f := &updateFinder{
		found: map[diag.Span]Update{}, presumed: map[diag.Span]bool{},
		views: p.Views(), sources: map[*Var][]Expr{}, named: map[*Var]Expr{}, twins: map[*Var]*Var{},
	}
	f.block(p.Main)
	for _, proc := range p.Procs {
		f.block(proc.Body)
	}
	return f.found, f.presumed
}

type updateFinder struct {
	found    map[diag.Span]Update
	presumed map[diag.Span]bool
	views    *Views
	sources  map[*Var][]Expr // what each scalar has been computed from, so far
	named    map[*Var]Expr   // the value of each `let`
	twins    map[*Var]*Var   // for a parameter, an earlier one that some call gives the same array
	guards   []Expr          // the conditions around the statement at hand
	presumes bool            // that a cell under another name for the target's array is the target
}

// arrayOf is the first name of the array that holds a cell or a view.
func (f *updateFinder) arrayOf(e Expr) *Var {
	for _, base := range Bases(e) {
		return cmp.Or(f.twins[f.views.Owner(base)], f.views.Owner(base))
	}
	return nil
}

func (f *updateFinder) findTwins(s *Call) {
	takers := map[*Var]*Var{}
	for k, arg := range s.Args {
		if array, param := f.arrayOf(arg), s.Proc.Params[k]; array != nil && param.Type.IsArray() {
			if takers[array] = cmp.Or(takers[array], param); takers[array] != param {
				f.twins[param] = takers[array]
			}
		}
	}
}

// mayMeet reports whether two elements are of one array, under different names.
func (f *updateFinder) mayMeet(a, b Expr) bool {
	_, isElement := a.(*Index)
	return isElement && IsReference(a) && IsReference(b) && f.arrayOf(a) != nil && f.arrayOf(a) == f.arrayOf(b) && f.firstName(Bases(a)[0]) != f.firstName(Bases(b)[0])
}

func (f *updateFinder) block(b Block) { b.Inspect(f.visit) }

func (f *updateFinder) visit(node Node) bool {
	switch s := node.(type) {
	case Expr:
		return false
	case *Let:
		for k, v := range s.Vars {
			if v != nil && s.Values[k] != nil {
				if f.sources[v] = append(f.sources[v], s.Values[k]); !v.Mutable {
					f.named[v] = s.Values[k]
				}
			}
		}
	case *Unpack:
		for _, v := range s.Vars {
			f.sources[v] = []Expr{s.Value}
		}
	case *Call:
		f.findTwins(s)
		for _, v := range s.Results {
			f.sources[v] = s.Args
		}
	case *Assign:
		f.assign(s)
	case *If:
		f.guards = append(f.guards, s.Cond)
		f.block(s.Then)
		f.guards[len(f.guards)-1] = &Apply{Op: Not, Args: []Expr{s.Cond}}
		f.block(s.Else)
		f.guards = f.guards[:len(f.guards)-1]
		return false
	}
	return true
}

func (f *updateFinder) assign(s *Assign) {
	for k, target := range s.Targets {
		value, written := s.valueFor(k), target
		if field, ok := target.(*Field); ok {
			target = field.Tuple
		}
		if !IsReference(target) {
			if name, ok := target.(*Name); ok {
				f.sources[name.Var] = append(f.sources[name.Var], value)
			}
			continue
		}
		update := f.classify(s.Op, written, value)
		if update == NoUpdate {
			update = f.presume(written, value)
			if update != NoUpdate {
				f.presumed[target.Span()], f.presumed[written.Span()] = true, true
			}
		}
		if other, again := f.found[target.Span()]; again && other != update {
			update = Rewrite // the instances of a proc differ
		}
		if update != NoUpdate {
			f.found[target.Span()], f.found[written.Span()] = update, update
		}
	}
}

// presume classifies a write as if it read its own cell under the other name.
func (f *updateFinder) presume(target, value Expr) Update {
	f.presumes = true
	defer func() { f.presumes = false }()
	if update := f.classify(0, target, value); update != Addition {
		return update
	}
	return Rewrite // `+=` would be wrong if it is another cell after all
}

func (f *updateFinder) classify(op Op, target, value Expr) Update {
	switch {
	case op == Add || op == Sub:
		return Increment
	case op != 0:
		return Rewrite
	case !f.reads(value, target):
		for _, guard := range slices.Backward(f.guards) {
			if update := f.guarded(guard, true, target, value); update != NoUpdate {
				return update
			}
		}
		return NoUpdate
	}
	switch e := f.meaning(value).(type) {
	case *Apply:
		return f.applied(e, target)
	case *Cond:
		return f.chosen(e, target)
	}
	if f.same(value, target) {
		return Selection
	}
	return Rewrite
}

func (f *updateFinder) applied(e *Apply, target Expr) Update {
	isBool := e.T == Bool
	switch {
	case f.isOperand(target, e, Add, Sub):
		return Addition
	case f.isOperand(target, e, Max), isBool && f.isOperand(target, e, Or):
		return Maximum
	case f.isOperand(target, e, Min), isBool && f.isOperand(target, e, And):
		return Minimum
	case e.Op == Or || e.Op == And || e.Op == Max || e.Op == Min:
		return Selection
	}
	return Rewrite
}

// isOperand reports whether the target stands once in a chain of some operators, and is not subtracted.
func (f *updateFinder) isOperand(target, chain Expr, ops ...Op) bool {
	for range mostLinks {
		e, ok := f.meaning(chain).(*Apply)
		if !ok || !slices.Contains(ops, e.Op) {
			break
		}
		at := slices.IndexFunc(e.Args, func(arg Expr) bool { return f.reads(arg, target) })
		if at < 0 || at > 0 && e.Op == Sub || slices.ContainsFunc(e.Args[at+1:], func(arg Expr) bool { return f.reads(arg, target) }) {
			return false
		}
		chain = e.Args[at]
	}
	return f.same(chain, target)
}

// chosen classifies `c ? a : b`, and so `and` and `or`.
func (f *updateFinder) chosen(e *Cond, target Expr) Update {
	_, isOr := e.Then.(*Const)
	_, isAnd := e.Else.(*Const)
	switch {
	case e.T == Bool && isOr && e.Then.(*Const).Word != 0 && (f.same(e.If, target) || f.same(e.Else, target)):
		return Maximum
	case e.T == Bool && isAnd && e.Else.(*Const).Word == 0 && (f.same(e.If, target) || f.same(e.Then, target)):
		return Minimum
	}
	holds, value := f.same(e.Else, target), e.Then
	if !holds {
		value = e.Else
	}
	if f.reads(e.Then, target) && !f.same(e.Then, target) || f.reads(e.Else, target) && !holds {
		return Rewrite
	}
	if update := f.guarded(e.If, holds, target, value); update != NoUpdate && (holds || f.same(e.Then, target)) {
		return update
	}
	return Selection
}

// guarded classifies a write that happens only if a condition holds, or only if it does not. A test
// for equality is no update: `if parent[v] == -1 { parent[v] = u }` wants any one of the values.
func (f *updateFinder) guarded(condition Expr, holds bool, target, value Expr) Update {
	switch e := f.meaning(condition).(type) {
	case *Cond:
		for _, part := range []Expr{e.If, e.Then, e.Else} {
			if update := f.guarded(part, holds, target, value); update != NoUpdate {
				return update
			}
		}
	case *Apply:
		if e.Op == Not {
			return f.guarded(e.Args[0], !holds, target, value)
		}
		if e.Op >= Lt && e.Op <= Ge {
			small, large := e.Args[0], e.Args[1]
			if (e.Op == Gt || e.Op == Ge) == holds {
				small, large = large, small
			}
			return f.ordered(small, large, target, value)
		}
	}
	return NoUpdate
}

// ordered classifies a write that happens only if one thing is smaller than another.
func (f *updateFinder) ordered(small, large, target, value Expr) Update {
	_, fixedSmall := small.(*Const)
	_, fixedLarge := large.(*Const)
	switch {
	case f.same(small, target) && f.same(large, value):
		return Maximum
	case f.same(large, target) && f.same(small, value):
		return Minimum
	case !fixedLarge && f.mentions(small, target), !fixedSmall && f.mentions(large, target):
		return Selection // as in `if A[i] > A[best] { best = i }`
	}
	return NoUpdate
}

// meaning sees through conversions, and through names that `let` gave to values.
func (f *updateFinder) meaning(e Expr) Expr {
	for {
		if convert, ok := e.(*Convert); ok {
			e = convert.Value
		} else if name, ok := e.(*Name); ok && !name.Outer && f.named[name.Var] != nil {
			e = f.named[name.Var]
		} else {
			return e
		}
	}
}

// reads reports whether a value is computed from the target's, other than by using it as a subscript.
func (f *updateFinder) reads(value, target Expr) bool { return f.search(value, target, false) }

// mentions is reads, but looks into subscripts too.
func (f *updateFinder) mentions(value, target Expr) bool { return f.search(value, target, true) }

// mostLinks bounds each search and comparison, so that the time stays linear in a long program.
const mostLinks = 200

func (f *updateFinder) search(value, target Expr, subscripts bool) bool {
	seen, queue := map[*Var]bool{}, []Expr{value}
	for k := 0; k < len(queue) && k < mostLinks; k++ {
		if _, isField := queue[k].(*Field); (isField || IsReference(queue[k])) && f.same(queue[k], target) {
			return true
		}
		if name, ok := queue[k].(*Name); ok && !name.Outer && !seen[name.Var] {
			seen[name.Var] = true
			queue = append(queue, f.sources[name.Var][max(len(f.sources[name.Var])-mostLinks, 0):]...)
		} else if subscripts || !IsReference(queue[k]) {
			queue = append(queue, operands(queue[k], nil)...)
		}
	}
	return false
}

// same reports whether two expressions are written alike.
func (f *updateFinder) same(a, b Expr) bool {
	pairs := [][2]Expr{{a, b}}
	for k := 0; k < len(pairs); k++ {
		if f.sameName(pairs[k][0], pairs[k][1]) {
			continue
		}
		a, b := f.meaning(pairs[k][0]), f.meaning(pairs[k][1])
		if f.presumes && f.mayMeet(a, b) {
			continue
		}
		left, right := operands(a, nil), operands(b, nil)
		if k == mostLinks || len(left) != len(right) || !f.sameNode(a, b) {
			return false
		}
		for i := range left {
			pairs = append(pairs, [2]Expr{left[i], right[i]})
		}
	}
	return true
}

func (f *updateFinder) sameName(a, b Expr) bool {
	x, isName := a.(*Name)
	y, isOther := b.(*Name)
	return isName && isOther && f.firstName(x.Var) == f.firstName(y.Var)
}

// firstName sees through `let V = A`.
func (f *updateFinder) firstName(v *Var) *Var {
	if name, ok := f.named[v].(*Name); ok && name.T.IsArray() {
		return name.Var
	}
	return v
}

// sameNode compares two expressions without their operands.
func (f *updateFinder) sameNode(a, b Expr) bool {
	switch x := a.(type) {
	case *Const:
		y, ok := b.(*Const)
		return ok && x.Word == y.Word
	case *Apply:
		y, ok := b.(*Apply)
		return ok && x.Op == y.Op && !IsDraw(x)
	case *Field:
		y, ok := b.(*Field)
		return ok && x.Index == y.Index && x.T.Fields == y.T.Fields
	case *Index:
		y, ok := b.(*Index)
		return ok && x.Dim == y.Dim
	case *Slice:
		y, ok := b.(*Slice)
		return ok && x.Dim == y.Dim && x.Open == y.Open
	case *Measure:
		y, ok := b.(*Measure)
		return ok && x.Dim == y.Dim && x.Low == y.Low
	case *Name:
		return f.sameName(a, b)
	}
	return reflect.TypeOf(a) == reflect.TypeOf(b)
}
