package check

import (
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// Signature returns the heading of a proc on one line, as in "scan(A: T[n], op)".
func Signature(p *syntax.Proc, file *diag.File) string {
	params := make([]string, len(p.Params))
	for i, param := range p.Params {
		params[i] = strings.Join(strings.Fields(param.In(file).Text()), " ")
	}
	return p.Name.Name + "(" + strings.Join(params, ", ") + ")"
}

// typeArgs holds what the type names of a parameter list stand for.
type typeArgs map[string]ir.Type

// learn binds the type names of a pattern to the parts of a cell. A name that is bound already
// widens if it can, unless an array has pinned it.
func (bound typeArgs) learn(pattern *syntax.Type, t ir.Type, pinned map[string]bool) {
	for i, field := range pattern.Fields {
		part := t.Cell()
		if len(pattern.Fields) > 1 && t != unknown {
			if len(t.Fields) != len(pattern.Fields) {
				return
			}
			part = fieldType(t, i)
		}
		if _, isScalar := scalarType(field.Name); isScalar || pinned[field.Name] {
			continue
		}
		if old, ok := bound[field.Name]; ok {
			part, _ = unify(old, part)
		}
		bound[field.Name], pinned[field.Name] = part, t.IsArray()
	}
}

// inferTypeArgs binds type names, from the arrays first because those cannot be converted.
func inferTypeArgs(p *proc, args []argument) typeArgs {
	bound, pinned := typeArgs{}, map[string]bool{}
	for _, arrays := range []bool{true, false} {
		for i, param := range p.Params {
			if t := args[i].typ(); param.Type != nil && !args[i].isFunction() && t.IsArray() == arrays {
				bound.learn(param.Type, t, pinned)
			}
		}
	}
	return bound
}

// spell returns the type that a pattern stands for. It fails if the pattern has a name that is
// unbound, or that stands for a tuple inside a tuple.
func (bound typeArgs) spell(pattern *syntax.Type) (ir.Type, bool) {
	t := ir.Type{Dims: len(pattern.Dims)}
	for _, field := range pattern.Fields {
		part, ok := scalarType(field.Name)
		if !ok {
			part, ok = bound[field.Name]
		}
		if !ok || part == unknown || len(pattern.Fields) > 1 && part.IsTuple() {
			return unknown, part == unknown
		}
		t.Fields += part.Fields
	}
	return t, true
}

// statedType is the type of a parameter if its declaration leaves no doubt, and otherwise unknown.
func statedType(pattern *syntax.Type) ir.Type {
	if pattern == nil || len(pattern.Dims) > maxDims {
		return unknown
	}
	t, _ := typeArgs{}.spell(pattern)
	return t
}

// fit checks arguments against the types of the parameters, and converts them.
func (b *body) fit(p *proc, args []argument) {
	bound := inferTypeArgs(p, args)
	for i, param := range p.Params {
		arg := &args[i]
		if param.Type == nil || arg.typ() == unknown {
			continue
		}
		want, ok := bound.spell(param.Type)
		if ok && want.IsArray() {
			widen(arg.value, want)
		}
		if !ok || arg.isFunction() || !fits(arg.typ(), want) {
			panic(b.misfit(p, param, *arg, want))
		}
		arg.value = convert(arg.value, want)
	}
}

func (b *body) misfit(p *proc, param *syntax.Param, arg argument, want ir.Type) *diag.Error {
	what := "`" + param.Name.Name + "` of `" + p.Name.Name + "`"
	var err *diag.Error
	switch pattern := syntax.Quote(param.Type.In(p.file)); {
	case arg.isFunction():
		err = b.errorf(arg.at(), "%s must fit `%s`, but this is %s", what, pattern, arg.function.describe())
	case want == unknown || arg.typ().Dims != want.Dims:
		err = b.errorf(arg.at(), "%s must fit `%s`, but this is %s", what, pattern, describe(arg.typ()))
	default:
		err = b.mismatch(arg.value, want, what)
		if have := arg.typ(); have.IsArray() && have.Dims == want.Dims && fits(have.Cell(), want.Cell()) {
			err.Hint("an array is passed by reference, so its cells are not converted; copy it into %s first", describe(want))
		}
	}
	return err.Also(param.In(p.file), "declared here")
}

// parameters declares the parameters of an instance, and the names that their types bind.
func (b *body) parameters(p *proc, args []argument) (params []*ir.Var) {
	var sizes []size
	for i, param := range p.Params {
		name, at, arg := param.Name.Name, b.at(param.Name), args[i]
		switch {
		case arg.isFunction():
			if name != "_" {
				b.bind(&symbol{name: name, at: at, role: procRole, function: arg.function})
			}
		case param.Type != nil && len(param.Type.Dims) > 0:
			params = append(params, b.temporary(at, arg.typ(), nil))
		default:
			params = append(params, b.declare(name, at, argumentRole, arg.typ(), arg.kind))
		}
		if param.Type != nil && len(param.Type.Dims) > 0 {
			sizes = append(sizes, b.view(param, b.read(params[len(params)-1], at))...)
		}
	}
	b.typeParameters(p, inferTypeArgs(p, args))
	b.bindSizes(sizes)
	return params
}

func (b *body) typeParameters(p *proc, bound typeArgs) {
	for _, param := range p.Params {
		if param.Type == nil {
			continue
		}
		b.limitType(param.Type)
		for _, field := range param.Type.Fields {
			if t, ok := bound[field.Name]; ok && field.Name != "_" {
				b.bind(&symbol{name: field.Name, at: b.at(field), role: typeRole, typ: t})
				delete(bound, field.Name)
			}
		}
	}
}

// view declares an array parameter, numbered as its type says, and returns what that type claims.
func (b *body) view(param *syntax.Param, array value) (sizes []size) {
	at := b.at(param)
	rebase := &ir.Rebase{Typed: typed(at, array.typ()), Array: array.expr}
	for dim, node := range param.Type.Dims {
		low, last := constant(at, ir.Int, 0), node
		length := value{expr: measure(b.at(node), array.expr, dim)}
		claim := size{array: param.Name.Name, actual: length, noun: "length"}
		if r, ok := syntax.Unparen(node).(*syntax.Range); ok {
			b.refuseStride(r)
			if first, ok := linearOf(r.From); ok && first.name == "" {
				low = constant(at, ir.Int, first.offset)
			} else {
				low = value{expr: firstIndex(b.at(node), array.expr, dim)}
				sizes = append(sizes, size{claim.array, "first index", r.From, low})
			}
			last, claim.actual, claim.noun = r.To, b.endOf(low, length, r.Open), "end"
		}
		claim.node = last
		rebase.Lows, sizes = append(rebase.Lows, low.expr), append(sizes, claim)
	}
	v := b.declare(param.Name.Name, b.at(param.Name), argumentRole, array.typ(), nil)
	b.emit(&ir.Let{Pos: ir.Pos{At: at}, Vars: []*ir.Var{v}, Values: []ir.Expr{rebase}})
	return sizes
}

// endOf is the upper bound of the range that has some start and length.
func (u *unit) endOf(low, length value, open bool) value {
	past := int64(0)
	if !open {
		past = 1
	}
	if c, ok := low.expr.(*ir.Const); ok {
		return u.plus(length, c.Word-past)
	}
	return u.plus(u.apply(length.at(), ir.Add, ir.Int, low, length), -past)
}

func (u *unit) plus(v value, offset int64) value {
	if offset == 0 {
		return v
	}
	return u.apply(v.at(), ir.Add, ir.Int, v, constant(v.at(), ir.Int, offset))
}
