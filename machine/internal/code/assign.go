package code

import (
	"slices"

	"pram/lang/ir"
)

// target is the left side of an assignment: a cell, or else the slots of a private variable.
type target struct {
	cell
	slots []Reg
}

func (b *builder) target(e ir.Expr) target {
	if name, ok := e.(*ir.Name); ok && !name.Var.Shared {
		return target{slots: b.lookup(name.Var).Regs}
	}
	return target{cell: b.locate(e, true)}
}

func (b *builder) assign(s *ir.Assign) {
	if s.Op != 0 {
		b.update(s)
		return
	}
	targets := make([]target, len(s.Targets))
	for i, e := range s.Targets {
		targets[i] = b.target(e)
	}
	var sources []Reg
	for _, e := range s.Values {
		sources = append(sources, b.expr(e).regs...)
	}
	if len(sources) > 1 {
		b.protect(sources, targets)
	}
	for i, t := range targets {
		size := words(s.Targets[i].Type())
		if t.slots == nil {
			b.store(t.cell, sources[:size], addresses(targets[i+1:], t.Type))
		} else {
			b.move(t.slots, sources[:size], false)
		}
		sources = sources[size:]
	}
}

// protect keeps the stores of one statement from disturbing each other. Public stores wait for the
// end of the step, but all others happen at once.
func (b *builder) protect(sources []Reg, targets []target) {
	waits := func(t target) bool { return t.slots == nil && t.Privacy == Public }
	if slices.ContainsFunc(targets, waits) {
		for _, t := range targets {
			if t.slots == nil && t.Privacy == Private {
				t.Privacy = Public
			}
		}
	}
	for i, r := range sources {
		if slices.ContainsFunc(targets, func(t target) bool { return !waits(t) && (b.Temp[r] || slices.Contains(t.slots, r)) }) {
			sources[i] = b.op(b.at, Copy, r)
		}
	}
}

// addresses lists the cells among targets that have a type.
func addresses(targets []target, t ir.Type) (regs []Reg) {
	for _, other := range targets {
		if other.slots == nil && other.Type == t {
			regs = append(regs, other.address)
		}
	}
	return regs
}

// update is `+=`, `-=` or `*=`.
func (b *builder) update(s *ir.Assign) {
	t, kind := b.target(s.Targets[0]), s.Targets[0].Type()
	apply := func(old []Reg) []Reg {
		regs := slices.Clone(b.expr(s.Values[0]).regs)
		for i, r := range regs {
			regs[i] = b.op(s.At, OpcodeFor(s.Op, kind.Kind(i)), old[i], r)
		}
		return regs
	}
	if t.slots != nil {
		b.move(t.slots, apply(t.slots), false)
		return
	}
	t.Compound = s.Op != ir.Mul
	if b.Sum && t.Compound && t.Privacy != Silent {
		t.Fold = s.Op
		b.store(t.cell, b.expr(s.Values[0]).regs, nil)
		return
	}
	b.store(t.cell, apply(b.fetch(t.cell, allFields)), nil)
}
