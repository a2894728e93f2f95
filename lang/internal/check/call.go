package check

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/syntax"
)

// argument is a value or, with a function, an operand that has only a place.
type argument struct {
	*Operand
	function *Func
}

func (a argument) isUnknown() bool { return a.Type == unknown }

func (f *Func) describe() string {
	switch {
	case f.proc != nil && f.proc.isLambda:
		return "a lambda"
	case f.proc != nil:
		return "a proc"
	case f.Builtin != nil:
		return "a built-in"
	}
	return "an operator"
}

// call checks a call. The operand has the zero type if the function gives no value.
func (b *body) call(e *syntax.Call) *Operand {
	switch obj := b.resolve(e.Callee); {
	case obj.Role == TypeRole && obj.record != nil:
		return b.construct(e, obj)
	case obj.Func == nil || obj.Role == ConstantRole:
		b.notCallable(e, obj)
		b.arguments(e)
		return b.operand(e, unknown, nil)
	case obj.Func.proc != nil:
		return b.callProc(e, obj.Func, b.arguments(e))
	case obj.Func.Builtin != nil:
		return b.callBuiltin(e, obj.Func.Builtin, b.operands(e.Args...))
	case len(e.Args) != 2:
		b.errorf(b.at(e), "`%s` is the operator `%s`, which takes 2 arguments, not %d", obj.Name, obj.Func.Name, len(e.Args))
		b.operands(e.Args...)
		return b.operand(e, unknown, nil)
	default:
		return b.operate(e, obj.Func.Name, b.operands(e.Args...))
	}
}

func (b *body) notCallable(e *syntax.Call, obj *Object) {
	name, at := obj.Name, b.at(e.Callee)
	if obj.Type == unknown && obj.Var != nil {
		return // it may be a proc after all
	}
	if obj.Var == nil {
		b.errorf(at, "`%s` is not a proc, so it cannot be called", name)
		return
	}
	err := b.errorf(at, "`%s` is %s, so it cannot be called", name, describe(obj.Type))
	switch hidden, _ := b.module.imported(name); {
	case LookupBuiltin(name) != nil || hidden != nil:
		err.Also(obj.At, "this declaration hides the other `%s`", name).Hint("give the variable another name")
	case obj.Type.IsArray() && len(e.Args) > 0:
		inside := diag.Span{File: at.File, From: b.at(e.Args[0]).From, To: b.at(e.Args[len(e.Args)-1]).To}
		err.Hint("an index stands in square brackets: `%s[%s]`", name, syntax.Quote(inside)).Replace(b.at(e), name+"["+inside.Text()+"]")
	case isNumber(obj.Type) && len(e.Args) == 1:
		err.Hint("a product needs its `*`: `%s*(%s)`", name, b.quote(e.Args[0])).Replace(at, name+" * ")
	}
}

// arguments checks what is passed to a proc.
func (b *body) arguments(e *syntax.Call) []argument {
	args := make([]argument, len(e.Args))
	for i, node := range e.Args {
		if f := b.function(node); f != nil {
			args[i] = argument{&Operand{at: b.at(node)}, f}
		} else {
			args[i].Operand = b.value(node)
		}
	}
	return args
}

// function returns the function that an expression is, or nil if it is a value.
func (b *body) function(node syntax.Expr) *Func {
	switch e := syntax.Unparen(node).(type) {
	case *syntax.Operator:
		return &Func{Name: e.Op}
	case *syntax.Lambda:
		return b.lambda(e)
	case *syntax.Name:
		if obj := b.lookup(e.Name, b.at(e)); obj != nil && obj.Func != nil && obj.Role != ConstantRole {
			return b.resolve(e).Func
		}
	}
	return nil
}

func (b *body) callProc(e syntax.Expr, f *Func, args []argument) *Operand {
	p := b.top.parsed(f.proc)
	b.hoisted++
	if len(args) != len(p.Params) {
		err := b.errorf(b.at(e), "`%s` takes %s, but is given %d", f.Name, count(len(p.Params), "argument"), len(args))
		if !p.isLambda {
			err.Hint("it is `%s`", p.Signature(p.file))
		}
		return b.operand(e, unknown, nil)
	}
	call := &Call{node: e, caller: b, function: f, at: b.at(e), isData: &fact{}}
	if call.args = b.fit(p, args); slices.ContainsFunc(call.args, argument.isUnknown) {
		if !p.givesValue {
			return b.operand(e, Type{}, nil)
		}
		return b.operand(e, unknown, nil)
	}
	b.lend(call)
	b.facts.settle()
	call.watch()
	call.link()
	b.in.Calls[e], b.in.calls = call, append(b.in.calls, call)
	b.inherit(call.Callee, call.at)
	return b.resultOf(e, call)
}

// lend adds to a call the variables that its lambdas see. Those that are data must live in cells.
func (b *body) lend(call *Call) {
	call.Seen = call.function.seen()
	for _, arg := range call.args {
		if arg.function != nil {
			call.Seen = append(call.Seen, arg.function.seen()...)
		}
	}
	for _, obj := range call.Seen {
		b.shares(obj.Var)
		call.args = append(call.args, argument{Operand: &Operand{Type: obj.Type, kind: b.kind(obj.Var)}})
	}
}

func (b *body) resultOf(e syntax.Expr, call *Call) *Operand {
	var items []*Operand
	for _, t := range call.Callee.Results {
		item := &Operand{Type: t, at: call.at}
		if items = append(items, item); !t.IsArray() {
			item.kind = call.isData
		}
	}
	switch len(items) {
	case 0:
		return b.operand(e, Type{}, nil)
	case 1:
		return b.operand(e, items[0].Type, items[0].kind)
	}
	return b.several(e, items)
}

// link points the call at the instance for its arguments, as far as their kinds are known.
func (c *Call) link() {
	c.outOfDate = false
	c.Callee = c.caller.instantiate(c, c.caller.in)
	c.caller.facts.imply(&c.Callee.givesData, c.isData)
}

// watch asks to be linked again when an argument turns out to be data.
func (c *Call) watch() {
	for _, arg := range c.args {
		if !arg.Type.IsArray() && !arg.kind.proven() {
			arg.kind.when(c.expire)
		}
	}
}

func (c *Call) expire() {
	if all := &c.caller.instances; !c.outOfDate {
		c.outOfDate, all.outOfDate = true, append(all.outOfDate, c)
	}
}
