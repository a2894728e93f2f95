package code

import (
	"fmt"
	"hash/fnv"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

func (b *builder) param(s *ir.Param) {
	b.define(s.Var, func() value {
		if given, ok := b.Given(s.Var); ok {
			return value{regs: b.constantList(given)}
		}
		return b.expr(s.Default)
	})
}

func (b *builder) input(s *ir.Input) {
	given, isGiven := b.Given(s.Var)
	var unset []*ir.Var
	for _, param := range s.Implied {
		if known, ok := b.Given(param); ok {
			b.define(param, func() value { return value{regs: b.constantList(known)} })
		} else {
			unset = append(unset, param)
		}
	}
	if !s.Var.Type.IsArray() && isGiven {
		b.define(s.Var, func() value { return value{regs: b.constantList(given)} })
		return
	}

	for _, param := range unset {
		if isGiven || s.Default == nil || !s.Default.Type().IsArray() || slices.Contains(s.Needs, param) || ruleFor(s, param) == nil {
			b.fail(unsetError(s, param, isGiven))
			return
		}
	}

	result := several(words(s.Var.Type), b.slot)
	sizes := several(len(unset), b.slot)
	if isGiven || s.Default == nil {
		b.fill(s, result, nil)
	} else {
		b.control(Op{Code: Reseed, A: b.constant(HashName(s.Var.Name))})
		b.outsideModel(s.Calls, func() {
			fallback := &Operand{Type: s.Default.Type()}
			b.statement(true, func() { fallback.Regs = b.keep(b.expr(s.Default).regs...) })
			b.sizeParams(s, unset, sizes, fallback)
			b.fill(s, result, fallback)
		})
	}
	for i, param := range unset {
		b.bind(param, word(sizes[i])) // again, since the default's scope has ended
	}
	b.define(s.Var, func() value { return value{regs: result} })
}

func ruleFor(s *ir.Input, param *ir.Var) *ir.SizeRule {
	if at := slices.IndexFunc(s.Sizes, func(rule ir.SizeRule) bool { return rule.Param == param }); at >= 0 {
		return &s.Sizes[at]
	}
	return nil
}

func unsetError(s *ir.Input, param *ir.Var, isGiven bool) *diag.Error {
	err := diag.Errorf(diag.Input, param.At, "nothing says what `%s` is", param.Name)
	if isGiven || ruleFor(s, param) == nil {
		return err.Hint("the shape of `%s` does not tell it, so give it too, as in `%s=4`", s.Var.Name, param.Name)
	}
	return err.Hint("give the data, as in `%s=[3,1,2]`, or the size, as in `%s=16`", s.Var.Name, param.Name)
}

// sizeParams sets the params that nobody gave from the shape of an input's default.
func (b *builder) sizeParams(s *ir.Input, params []*ir.Var, slots []Reg, fallback *Operand) {
	for i, param := range params {
		b.bind(param, word(slots[i]))
		b.statement(false, func() {
			rule := ruleFor(s, param)
			length := value{regs: fallback.Regs}.view().lens[rule.Dim]
			b.move(slots[i:i+1], []Reg{b.op(b.at, Div, b.plus(length, b.constant(-rule.Offset)), b.constant(rule.Scale))}, true)
		})
	}
}

// fill leaves an input in result.
func (b *builder) fill(s *ir.Input, result []Reg, fallback *Operand) {
	if !s.Var.Type.IsArray() {
		b.statement(false, func() { b.move(result, b.convert(fallback.Regs, fallback.Type, s.Var.Type), true) })
		return
	}
	v := value{regs: result}.view()
	b.statement(false, func() {
		for i, dim := range s.Dims {
			b.move(v.lows[i:i+1], []Reg{b.scalar(dim.Low)}, true)
			b.move(v.lens[i:i+1], []Reg{b.scalar(dim.Len)}, true)
		}
	})
	b.control(Op{Code: Fill, Dst: v.address, Arg: &Input{Declaration{Var: s.Var, Lows: v.lows, Lens: v.lens, Counted: true, Name: HashName(s.Var.Name)}, fallback}})
}

// HashName turns a name into a word that is the same on every computer (FNV-1a).
func HashName(name string) int64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, name)
	return int64(hash.Sum64())
}
