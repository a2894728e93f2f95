package code

import (
	"slices"

	"pram/lang/ir"
)

// allocation is an array that dies with its scope. It may have no cells.
type allocation struct{ address, cells Reg }

// scope frees the slots and the arrays that write declares.
func (b *builder) scope(write func()) {
	slots, owned, visible := b.usedSlots, len(b.owned), b.visible
	write()
	b.free(owned)
	b.usedSlots, b.owned, b.visible = slots, b.owned[:owned], visible
}

func (b *builder) block(block ir.Block) { b.scope(func() { b.statements(block) }) }

// free ends the arrays that were declared after the first few.
func (b *builder) free(spared int) {
	b.statement(false, func() {
		for _, array := range slices.Backward(b.owned[spared:]) {
			b.emit(Op{Code: Free, A: array.address, B: array.cells})
		}
	})
}

// allocation returns the slots for the array that a statement makes.
func (b *builder) allocation(s ir.Stmt) (array allocation, isNew bool) {
	if array, ok := b.ready[s]; ok {
		delete(b.ready, s)
		return array, false
	}
	array = allocation{b.slot(), b.slot()}
	b.owned = append(b.owned, array)
	return array, true
}

// lookup finds a variable of this body, of an outer one, or of an earlier entry.
func (b *builder) lookup(v *ir.Var) *Binding {
	if binding := b.vars[v]; binding != nil {
		return binding
	}
	binding := &Binding{Var: v, Operand: Operand{Type: v.Type, InCell: v.Shared}}
	switch {
	case b.outer != nil:
		binding.Regs = b.capture(b.outer.lookup(v).Regs)
	case v.Mutable && !v.Shared:
		for _, word := range b.Kept(v) {
			r := b.stored(word)
			binding.Regs, b.mutable[r] = append(binding.Regs, r), true
		}
	default:
		binding.Regs = b.constantList(b.Kept(v))
	}
	if b.outer == nil {
		b.out.Globals = append(b.out.Globals, binding)
	}
	b.vars[v] = binding
	return binding
}

// hold copies a new variable's first value to where it can stay. It belongs in the statement that
// computes the value, and bind follows that statement.
func (b *builder) hold(v *ir.Var, x value) value {
	if v == nil {
		return x
	}
	if !v.Mutable || v.Shared {
		return value{b.keep(x.regs...), x.owner}
	}
	regs := several(len(x.regs), b.slot)
	b.move(regs, x.regs, true)
	for _, r := range regs {
		b.mutable[r] = true
	}
	return value{regs: regs}
}

// bind brings a variable into scope, and gives a shared one its cell.
func (b *builder) bind(v *ir.Var, x value) {
	if v == nil {
		return
	}
	binding := &Binding{Var: v, Operand: Operand{Type: v.Type, Regs: x.regs}, owner: x.owner}
	if v.Shared {
		binding.Regs, binding.InCell = []Reg{b.newCell(v, x.regs)}, true
		if !v.Mutable {
			binding.copied = x.regs
		}
	}
	b.vars[v], binding.From = binding, len(b.Ops)
	if v.Name != "" {
		binding.Up, b.visible = b.visible, binding
	}
}

func (b *builder) newCell(v *ir.Var, first []Reg) (address Reg) {
	b.statement(false, func() {
		address = b.keep(b.opWith(v.At, Declare, &Declaration{Var: v, Outside: b.outside, Name: HashName(v.Name)}))[0]
		if slices.ContainsFunc(first, func(r Reg) bool { return r != Zero }) {
			b.store(b.silentCell(v, address), first, nil)
		}
	})
	b.owned = append(b.owned, allocation{address, b.constant(1)})
	return address
}

// define declares a variable with a value that costs no step.
func (b *builder) define(v *ir.Var, compute func() value) {
	var x value
	b.statement(false, func() { x = b.hold(v, compute()) })
	b.bind(v, x)
}
