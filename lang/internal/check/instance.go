package check

import (
	"fmt"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/syntax"
)

const (
	maxInstances = 1000 // of one proc
	// maxOverruled is how often a guess at a result may give way to a type that is not just wider,
	// as that from `return []` must. Any more, and it would go round in a circle.
	maxOverruled = 16
)

// progress is what the checker keeps about an instance while it works.
type progress struct {
	key       instanceKey
	function  *Func
	args      []argument // then one for each variable that their lambdas see; each kind is nil or proven
	caller    *Instance  // that first needed it
	calledAt  diag.Span  // zero if nothing calls it
	body      *body      // its latest attempt; nil once that is discarded
	calls     []*Call
	effects   effects
	givesData fact
	effort    int // of its own body

	serial    int  // orders instances as they were created
	restsOn   int  // the serial of the oldest unfinished instance that it calls, directly or not
	reentered bool // was called while it was being checked, so its result was guessed
	finished  bool
}

type instanceKey struct {
	proc         *proc
	types, kinds string
}

func (k instanceKey) anyKinds() instanceKey { return instanceKey{k.proc, k.types, ""} }

// instances is the part of a unit that keeps them.
type instances struct {
	byKey        map[instanceKey]*Instance
	models       map[instanceKey]*Instance // the first of each shape
	guesses      map[instanceKey][]Type    // the results found so far, whatever the kinds
	counts       map[*proc]int
	overruled    map[instanceKey]int
	created      int
	unfinished   []*Instance // checked, but perhaps with a wrong guess
	wrongGuesses int
	// presumeScalars lets `n == 0 or f(n - 1)` be a bool while f's result is unknown. It could also
	// be an array of them, so this is the last resort for a proc with no plainer `return`.
	presumeScalars bool

	lambdas   []*Func // as they are met, for checkUncalled
	uncalled  []*Instance
	outOfDate []*Call
}

func newInstances() instances {
	return instances{
		byKey: map[instanceKey]*Instance{}, models: map[instanceKey]*Instance{},
		guesses: map[instanceKey][]Type{}, counts: map[*proc]int{}, overruled: map[instanceKey]int{},
	}
}

// freeze fixes the kinds of a call's arguments as they stand, and names the instance that takes them.
func (c *Call) freeze() ([]argument, instanceKey) {
	var types, kinds strings.Builder
	c.function.identify(&types)
	frozen := make([]argument, len(c.args))
	for i, arg := range c.args {
		t, kind := arg.Type, byte('k')
		if arg.function != nil {
			arg.function.identify(&types)
		} else if t.Record != nil || t.Char {
			fmt.Fprintf(&types, "%p", t.Record)
		}
		types.WriteString(t.Fields + "01234"[t.Dims:][:1])
		if frozen[i] = (argument{&Operand{Type: t}, arg.function}); arg.kind.proven() && !t.IsArray() {
			frozen[i].kind, kind = arg.kind, 'd'
		}
		kinds.WriteByte(kind)
	}
	return frozen, instanceKey{c.function.proc, types.String(), kinds.String()}
}

// instantiate finds or checks the instance for a call.
func (u *unit) instantiate(c *Call, caller *Instance) *Instance {
	all := &u.instances
	args, key := c.freeze()
	u.effort += len(args)
	in := all.byKey[key]
	if in == nil {
		p := key.proc
		if all.counts[p]++; all.counts[p] > maxInstances {
			panic(diag.Errorf(diag.Limit, c.at, "`%s` is called with more than %d different sets of argument types", p.Name.Name, maxInstances).
				Hint("a proc is checked anew for each; make its recursive calls keep their types, and pass lambdas on as they are"))
		}
		in = &Instance{File: p.file, Proc: p.Proc}
		in.progress = progress{key: key, function: c.function, args: args, caller: caller, calledAt: c.at, serial: all.created, restsOn: all.created}
		all.byKey[key] = in
		all.created++
		before := u.effort
		u.infer(in)
		if in.effort += u.effort - before; caller != nil && !caller.finished {
			caller.effort -= u.effort - before
		}
	} else if !in.finished {
		in.reentered = true
	}
	if !in.finished {
		caller.restsOn = min(caller.restsOn, in.restsOn)
	}
	return in
}

// infer checks an instance. Procs that call each other are found as in Tarjan's algorithm, and the
// first of them has them all checked again until every guess at a result type was right.
func (u *unit) infer(in *Instance) {
	all := &u.instances
	mark, wrongBefore, presumed := len(all.unfinished), all.wrongGuesses, all.presumeScalars
	for u.attempt(in); in.restsOn == in.serial; u.attempt(in) {
		others := all.unfinished[mark:]
		if all.wrongGuesses == wrongBefore {
			if all.presumeScalars || !in.isStuck() && !slices.ContainsFunc(others, (*Instance).isStuck) {
				break
			}
			all.presumeScalars = true
		}
		for _, other := range others {
			other.body = nil
			all.counts[other.key.proc]--
			delete(all.byKey, other.key)
		}
		all.unfinished, all.wrongGuesses = all.unfinished[:mark], wrongBefore
	}
	all.unfinished, all.presumeScalars = append(all.unfinished, in), presumed
	if in.restsOn == in.serial {
		for _, other := range all.unfinished[mark:] {
			other.finished = true
		}
		all.unfinished = all.unfinished[:mark]
	}
}

// isStuck reports whether an instance needs its own result to find it.
func (in *Instance) isStuck() bool {
	return in.reentered && slices.Contains(in.Results, unknown) && len(in.errors) == 0 && !in.key.proc.broken
}

// attempt checks an instance once, with the best guess at its results.
func (u *unit) attempt(in *Instance) {
	guess := u.guess(in.key)
	if in.Results, in.reentered = guess, false; !u.share(in) {
		in.clear(0)
		b := u.newBody(in, in.key.proc.module)
		b.procBody()
		in.Results = b.results(u.guess(in.key)) // which an instance for other kinds may have improved
	}
	u.instances.guesses[in.key.anyKinds()] = in.Results
	if in.reentered && !slices.Equal(in.Results, guess) {
		u.instances.wrongGuesses++
	}
}

func (u *unit) guess(key instanceKey) []Type {
	if found := u.instances.guesses[key.anyKinds()]; found != nil || !key.proc.givesValue {
		return found
	}
	return []Type{unknown}
}

func (b *body) procBody() {
	p := b.in.Proc
	b.enter(p)
	defer b.leave()
	b.scoped(p, func() {
		args := b.borrow()
		b.scoped(p, func() {
			b.parameters(args)
			b.block(p.Body)
		})
	})
}

// results works out the types that all of a proc's returns can give, starting from the guess.
func (b *body) results(guess []Type) []Type {
	returns := slices.DeleteFunc(b.returns, func(x *Operand) bool { return x.Type == unknown })
	if len(returns) == 0 {
		return guess
	}
	results := make([]Type, len(itemsOf(returns[0])))
	if odd := slices.IndexFunc(returns, func(x *Operand) bool { return len(itemsOf(x)) != len(results) }); odd >= 0 {
		b.unlikeReturns(returns[0], returns[odd])
		return guess
	}
	if len(guess) != len(results) {
		guess = slices.Repeat([]Type{unknown}, len(results))
	}
	for i := range results {
		var slot []*Operand
		for _, x := range returns {
			slot = append(slot, itemsOf(x)[i])
		}
		results[i] = b.result(slot, guess[i])
	}
	return results
}

func (b *body) result(returned []*Operand, guess Type) Type {
	t, odd := joint(returned, guess)
	if odd != nil {
		b.unlikeReturns(returned[max(slices.IndexFunc(returned, func(x *Operand) bool { return x != odd && x.Type != unknown }), 0)], odd)
		return guess
	}
	if wider, ok := unify(guess, t); ok {
		t = wider
	} else if b.instances.overruled[b.in.key.anyKinds()]++; b.instances.overruled[b.in.key.anyKinds()] > maxOverruled {
		b.errorf(returned[0].at, "the result of `%s` has no one type: if it is %s, then this is %s", b.in.Proc.Name.Name, describe(guess), describe(t)).
			Hint("every `return` of a proc gives one type")
		return guess
	}
	for _, x := range returned {
		b.convert(x, t)
	}
	return t
}

func (b *body) unlikeReturns(first, odd *Operand) {
	b.errorf(odd.at, "`%s` returns %s elsewhere, but this is %s", b.in.Proc.Name.Name, first.describe(), odd.describe()).
		Also(first.at, "it returns that here").Hint("every `return` of a proc gives one type")
}

// checkUncalled finds, in each proc and lambda that has no instance, the faults that need no
// argument types. It leaves out those that are imported.
func (u *unit) checkUncalled() {
	check := func(f *Func) {
		if p := f.proc; p.module == u.top.module && u.instances.counts[p] == 0 {
			call := &Call{function: f}
			for _, param := range p.Params {
				call.args = append(call.args, argument{Operand: &Operand{Type: u.statedType(p, param.Type)}})
			}
			for _, obj := range f.seen() {
				call.args = append(call.args, argument{Operand: &Operand{Type: obj.Type}})
			}
			u.instances.uncalled = append(u.instances.uncalled, u.instantiate(call, nil))
		}
	}
	for _, obj := range u.program.Defined {
		if obj.Func != nil {
			check(obj.Func)
		}
	}
	for done := 0; done < len(u.instances.lambdas); done++ { //nolint:intrange // the list grows meanwhile
		check(u.instances.lambdas[done])
	}
}

// relinkCalls settles all kinds, and gives each call the instance that they ask for.
func (u *unit) relinkCalls() {
	all := &u.instances
	for u.facts.settle(); len(all.outOfDate) > 0; u.facts.settle() {
		call := all.outOfDate[0]
		if all.outOfDate = all.outOfDate[1:]; call.caller.isCurrent() {
			call.link()
		}
	}
}

// reachable adds to some instances all that they call, directly or not.
func reachable(list []*Instance) []*Instance {
	seen := map[*Instance]bool{}
	for _, in := range list {
		seen[in] = true
	}
	for done := 0; done < len(list); done++ { // the list grows meanwhile
		for _, call := range list[done].calls {
			if !seen[call.Callee] {
				seen[call.Callee] = true
				list = append(list, call.Callee)
			}
		}
	}
	return list
}

// endless finds the first proc, in a program without other errors, whose result has no type.
func endless(instances []*Instance) diag.List {
	for _, in := range instances {
		if in.reentered && slices.Contains(in.Results, unknown) && !slices.ContainsFunc(in.args, argument.isUnknown) {
			err := diag.Errorf(diag.Check, in.Proc.Name.In(in.File), "`%s` has no result type, because every `return` needs its own result", in.Proc.Name.Name)
			in.explain(err)
			return diag.List{err.Hint("add a base case that returns without recursion")}
		}
	}
	return nil
}

// explain adds the calls for which an instance was checked. A fault inside the library is moved
// to the user's call, which is what they can change.
func (in *Instance) explain(err *diag.Error) {
	for ; in != nil && in.calledAt.File != nil; in = in.caller {
		if err.Span.File.Library && in.calledAt.File.Library {
			continue
		}
		name := in.Proc.Name.Name
		if len(err.Calls) == 0 && len(err.Notes) == 0 && len(in.Proc.Params) > 0 {
			err.Note("`%s` is called with (%s)", name, describeArgs(in.Proc, in.args))
		}
		if err.Span.File.Library {
			err.Also(err.Span, "found here, in the library").Labelled("in this call")
			err.Span = in.calledAt
		} else {
			err.Calls = append(err.Calls, diag.Mark{Span: in.calledAt, Text: name})
		}
	}
}

func describeArgs(p *syntax.Proc, args []argument) string {
	names := make([]string, len(p.Params))
	for i := range names {
		if names[i] = args[i].Type.String(); args[i].function != nil {
			names[i] = args[i].function.Name
		}
	}
	return strings.Join(names, ", ")
}
