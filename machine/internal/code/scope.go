package code

import (
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// allocation is an array or a cell that dies with its scope. It may have no cells.
type allocation struct {
	address, cells Reg
	scalar         bool
}

// scope frees the slots and the arrays that write declares.
func (b *builder) scope(write func()) {
	slots, owned, visible := b.slots.used, len(b.owned), b.visible
	write()
	b.free(owned)
	b.slots.used, b.owned, b.visible = slots, b.owned[:owned], visible
}

func (b *builder) scoped(block ir.Block) { b.scope(func() { b.statements(block) }) }

// free ends the arrays that were declared after the first few.
func (b *builder) free(spared int) {
	b.statement(false, func() {
		for _, array := range slices.Backward(b.owned[spared:]) {
			b.release(array.address, array.cells)
		}
	})
}

func (b *builder) release(address, cells Reg) {
	if cells != Zero {
		b.emit(Op{Kind: Free, Dst: None}, address, cells)
	}
}

// own makes registers for an array that will die with the present scope. Its owner may be unknown.
func (b *builder) own(t ir.Type, owner *Processor) allocation {
	place := b.slot
	if b.choosing > 0 {
		place = b.lasting // so that nothing disturbs the empty array of those in the other arm
	}
	array := allocation{place(b.addressOf(t, owner)), place(Register{Range: arith.Length}), !t.IsArray()}
	b.reg(array.address).Cells, b.owned = array.cells, append(b.owned, array)
	return array
}

// handOver frees the arrays that were declared after the first few. But one that a result is a view
// of goes to that result's heir.
func (b *builder) handOver(spared int, results []value, heirs []allocation, defines bool) {
	kept := make([]allocation, len(heirs))
	for _, array := range slices.Backward(b.owned[spared:]) {
		origin, left := b.reg(array.address).Origin, array.cells
		for k, result := range results {
			if array.scalar || left == Zero || !result.origin.MayAlias(origin) {
				continue
			}
			taken := b.one()
			if result.origin != origin || left != array.cells {
				taken = b.op(b.at, arith.Within, result.regs[0], array.address, left)
			} else if origin.Unknown {
				taken = b.op(b.at, arith.Ne, left, Zero) // else the result is a view of some older array
			}
			kept[k].address = b.op(b.at, arith.Select, taken, array.address, kept[k].address)
			kept[k].cells = b.op(b.at, arith.Select, taken, left, kept[k].cells)
			left = b.op(b.at, arith.Select, taken, Zero, left)
		}
		b.release(array.address, left)
	}
	for k, heir := range heirs {
		b.move([]Reg{heir.address, heir.cells}, []Reg{kept[k].address, kept[k].cells}, defines)
	}
}

// value is an array that is on its way out of a scope, with what the scope knew of it.
type value struct {
	regs   []Reg
	origin *Origin
}

// lookup finds a variable of this body, of an outer one, or of an earlier entry.
func (b *builder) lookup(v *ir.Var) *Binding {
	if binding := b.vars[v]; binding != nil {
		return binding
	}
	binding := &Binding{Var: v, Operand: Operand{Type: v.Type, InCell: v.Shared}}
	if b.outer != nil {
		outer := b.outer.lookup(v)
		binding.Regs, binding.InCell = each(outer.Regs, b.capture), outer.InCell
	} else {
		binding.Regs = b.kept(v)
		b.compiler.out.Globals = append(b.compiler.out.Globals, binding)
	}
	b.vars[v] = binding
	return binding
}

// kept gives registers to a variable of an earlier entry.
func (b *builder) kept(v *ir.Var) (regs []Reg) {
	like := b.describe(v.Type)
	if v.Shared {
		like = []Register{b.addressOf(v.Type, nil)}
	}
	for k, word := range b.options.Kept(v) {
		about := like[k]
		about.Word, about.Inherited, about.Mutable = word, true, v.Mutable && !v.Shared || v.Resizable
		if about.Origin != nil {
			about.Origin.age = 0
		} else if !about.Mutable {
			regs = append(regs, b.constant(word))
			continue
		}
		regs = append(regs, b.lasting(about))
	}
	if v.Resizable {
		b.reg(regs[0]).Cells = regs[2]
	}
	return regs
}

// hold copies a new variable's first value to where it can stay. It belongs in the statement that
// computes the value, and bind follows that statement.
func (b *builder) hold(v *ir.Var, regs []Reg) (held []Reg) {
	switch {
	case v == nil:
		return nil
	case v.Mutable && !v.Borrowed && !b.inCell(v):
		held = each(b.describe(v.Type), b.variable)
		b.move(held, regs, true)
	case b.options.observed() && v.Global && v.Data && !v.Type.IsArray(): // a listener tells these apart by their registers
		held = b.slotsFor(v.Type)
		b.move(held, regs, true)
	default:
		held = b.keep(regs...)
	}
	if b.options.observed() && v.Name != "" {
		b.declares = append(b.declares, Binding{Var: v, Operand: Operand{Type: v.Type, Regs: held}})
	}
	return held
}

func (b *builder) variable(like Register) Reg {
	like.Mutable = true
	return b.slot(like)
}

// bind brings a variable into scope, and gives a shared one its cell.
func (b *builder) bind(v *ir.Var, regs []Reg) {
	if v == nil {
		return
	}
	binding := &Binding{Var: v, Operand: Operand{Type: v.Type, Regs: regs, InCell: v.Borrowed}}
	if !v.Borrowed && b.inCell(v) {
		binding.Regs, binding.InCell = []Reg{b.newCell(v, regs)}, true
		if !v.Mutable {
			binding.copied = regs
		}
	}
	b.vars[v], binding.after = binding, len(b.block)
	if v.Name != "" {
		binding.Up, b.visible = b.visible, binding
	}
}

func (b *builder) newCell(v *ir.Var, first []Reg) Reg {
	cell := b.own(v.Type, b.self)
	b.statement(false, func() {
		b.emitDeclare(cell, &Declaration{Var: v, Outside: b.mode.outside})
		if slices.ContainsFunc(first, func(r Reg) bool { return r != Zero }) {
			b.store(b.silentCell(v, cell.address), 0, first, nil)
		}
	})
	return cell.address
}

// emitDeclare gives a listener the key that it needs to tell one processor's array from another's.
func (b *builder) emitDeclare(array allocation, d *Declaration) {
	b.reg(array.address).Origin.Declaration = d
	key := Zero
	if b.options.observed() && !d.Var.Global {
		key = b.key()
	}
	b.emit(Op{Kind: Declare, Dst: array.address, Defines: b.choosing == 0, Declaration: d}, key)
	b.move([]Reg{array.cells}, []Reg{b.product(d.Lens)}, b.choosing == 0)
}

// define declares a variable with a value that costs no step.
func (b *builder) define(v *ir.Var, compute func() []Reg) {
	var regs []Reg
	b.statement(false, func() { regs = b.hold(v, compute()) })
	b.bind(v, regs)
}
