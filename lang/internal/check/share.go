package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pram/lang/syntax"
)

// A proc of the library has an instance for each function that it is given, and a program may give
// it hundreds. The proc sees only what their calls give, so most can share the records of the first.

// share fills in an instance from an earlier one for another function, if it would come out the same.
func (u *unit) share(in *Instance) bool {
	key, own := in.shape()
	if own == nil {
		return false
	}
	model := u.instances.models[key]
	if model == nil || model.body == nil {
		u.instances.models[key] = in
		return false
	}
	if !model.isPlain() {
		return false
	}
	_, other := model.shape()
	b, calls := u.newBody(in, in.key.proc.module), slices.Clone(model.calls)
	for i, old := range model.calls {
		if call, differs := old.with(other, own); differs {
			calls[i], call.caller = call, b
			call.watch()
			if call.link(); !call.Callee.givesAs(old.Callee) {
				return false
			}
		}
	}
	in.Calls, in.calls = map[syntax.Expr]*Call{}, calls
	for _, call := range calls {
		in.Calls[call.node] = call
	}
	in.Model, in.Exprs, in.Objects = model, model.Exprs, model.Objects
	in.Seen, in.Sizes, in.Rest, in.Results = model.Seen, model.Sizes, model.Rest, model.Results
	u.facts.imply(&model.givesData, &in.givesData)
	b.spend(in.Proc, model.effort) // the lowering makes a copy
	return true
}

// shape returns the first of the user's functions that an instance of the library takes, and a key
// that says of it only which variables it sees.
func (in *Instance) shape() (instanceKey, *proc) {
	for _, arg := range in.args {
		if f := arg.function; in.File.Library && f != nil && f.proc != nil && !f.proc.file.Library {
			var name, seen strings.Builder
			f.identify(&name)
			seen.WriteByte('?')
			for _, obj := range f.sees {
				if fmt.Fprintf(&seen, "%p %d ", obj.At.File, obj.At.From); obj.Var == nil {
					return in.key, nil
				}
			}
			return instanceKey{in.key.proc, strings.ReplaceAll(in.key.types, name.String(), seen.String()), in.key.kinds}, f.proc
		}
	}
	return in.key, nil
}

// isPlain reports whether an instance is checked, and may be called from anywhere.
func (in *Instance) isPlain() bool {
	return in.finished && len(in.errors) == 0 && !in.effects.onNode.holds && !in.effects.talks.holds
}

// givesAs reports whether a caller cannot tell two instances apart, whatever turns out to be data later.
func (in *Instance) givesAs(other *Instance) bool {
	isArray := func(a argument) bool { return a.Type.IsArray() }
	return in.isPlain() && (in.Model == cmp.Or(other.Model, other) ||
		slices.Equal(in.Results, other.Results) && (in.Results == nil || in.GivesData() && other.GivesData()) &&
			!slices.ContainsFunc(in.Results, Type.IsArray) && !slices.ContainsFunc(in.args[:len(in.Proc.Params)], isArray))
}

// with copies a call, with one proc in place of another.
func (c *Call) with(old, own *proc) (call *Call, differs bool) {
	var swap func(f *Func) *Func
	swap = func(f *Func) *Func {
		if f == nil {
			return nil
		}
		g := *f
		if f.proc == old {
			g.Name, g.proc, differs = own.Name.Name, own, true
		}
		g.sees = slices.Clone(f.sees)
		for i, obj := range g.sees {
			g.sees[i] = new(*obj)
			g.sees[i].Func = swap(obj.Func)
		}
		return &g
	}
	call = &Call{Seen: c.Seen, node: c.node, function: swap(c.function), args: slices.Clone(c.args), at: c.at, isData: &fact{}}
	for i, arg := range c.args {
		call.args[i].function = swap(arg.function)
	}
	return call, differs
}
