package code

import (
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// cell is a reference whose address has been found.
type cell struct {
	address Reg
	access  *Access
}

// locateAt finds a cell that is sure to exist.
func (b *builder) locateAt(op Op, address, index, cells Reg) Reg {
	op.Kind, op.Fn = Locate, arith.Row
	return b.compute(op, address, index, Zero, cells, b.one())
}

func (b *builder) silentCell(v *ir.Var, address Reg) cell {
	return cell{b.locateAt(Op{}, address, Zero, b.one()), &Access{At: v.At, Write: true, Privacy: Silent, Type: v.Type}}
}

// locate finds the cell of an element or a shared variable, and checks that it may be touched.
func (b *builder) locate(e ir.Expr, write bool) cell {
	about := &Access{At: e.Span(), Write: write, Type: e.Type(), Operation: b.at}
	name, isName := e.(*ir.Name)
	switch {
	case !isName:
		return b.element(e.(*ir.Index), about)
	case !ir.IsReference(e):
		return b.silentCell(name.Var, b.lookup(name.Var).Regs[0])
	}
	return cell{b.locateAt(b.ruled(about), b.lookup(name.Var).Regs[0], Zero, b.one()), about}
}

func (b *builder) element(e *ir.Index, about *Access) cell {
	if flat, ok := e.Array.(*ir.Flatten); ok {
		b.classify(about, b.view(flat.Array).address)
		return cell{b.flatCell(b.ruled(about), flat, e), about}
	}
	last := len(e.Subscripts) - 1
	v := b.subscripted(e, last)
	b.classify(about, v.address)
	return cell{b.row(b.ruled(about), e, last, v), about}
}

// classify makes an access private if no other processor can reach its array.
func (b *builder) classify(about *Access, address Reg) {
	if about.Privacy == Public && b.reg(address).Origin.Owner == b.self {
		about.Privacy = Private
	}
}

// ruled starts the Locate of an access.
func (b *builder) ruled(about *Access) Op {
	op := Op{Kind: Locate, At: about.At}
	switch {
	case about.Privacy == Silent:
	case b.mode.outside && about.Write:
		op.Rule = OutsideCell
	case b.mode.outside:
		b.watch(about.Privacy == Public && !about.At.File.Library)
	case b.mode.spmd && about.Privacy == Public:
		op.Rule = OwnCell
	}
	return op
}

// touch completes an access to some fields of a cell.
func (b *builder) touch(about *Access, write bool, first int, regs []Reg) {
	if about.Fields == nil {
		about.Fields = slices.Repeat([]Reg{None}, len(about.Type.Fields))
	}
	copy(about.Fields[first:], regs)
	about.Write, about.Mask = write, about.Mask|(1<<len(regs)-1)<<first
	about.Reference, _ = number(b.compiler.references, reference{about.At, write})
}

func (b *builder) fetch(c cell, first, fields int) []Reg {
	about := *c.access
	regs := each(b.describe(about.Type)[first:][:fields], b.temp)
	for _, r := range regs {
		b.reg(r).Erratic = true
	}
	b.touch(&about, false, first, regs)
	b.emit(Op{Kind: Fetch, Dst: None, At: about.At, Access: &about}, c.address)
	return regs
}

func (b *builder) store(c cell, first int, regs []Reg, later []Later) {
	b.touch(c.access, true, first, regs)
	c.access.Later = later
	b.emit(Op{Kind: Store, Dst: None, At: c.access.At, Access: c.access}, c.address)
}
