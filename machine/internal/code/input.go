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

	result := several(words(s.Var.Type), b.slot)
	sizes := several(len(unset), b.slot)
	if isGiven || s.Default == nil {
		b.sizeParams(s, unset, sizes, nil)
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
		b.bind(param, word(sizes[i]))
	}
	b.define(s.Var, func() value { return value{regs: result} })
}

// sizeParams sets the params that nobody gave from the shape of an input's default.
func (b *builder) sizeParams(s *ir.Input, params []*ir.Var, slots []Reg, fallback *Operand) {
	for i, param := range params {
		b.bind(param, word(slots[i]))
		at := slices.IndexFunc(s.Sizes, func(rule ir.SizeRule) bool { return rule.Param == param })
		if at < 0 || fallback == nil || !fallback.Type.IsArray() || slices.Contains(s.Needs, param) {
			b.fail(diag.Errorf(diag.Input, param.At, "nothing says what `%s` is", param.Name).
				Hint("give the data, as in `%s=[3,1,2]`, or the size, as in `%s=16`", s.Var.Name, param.Name))
			continue
		}
		b.statement(false, func() {
			rule := s.Sizes[at]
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
