package code

import (
	"slices"

	"pram/lang/ir"
)

// cell is a reference whose address has been found.
type cell struct {
	address Reg
	*Access
}

const allFields = -1

// access describes a reference to cells that, if owner is set, only that processor can reach.
func (b *builder) access(e ir.Expr, write bool, owner *processor) *Access {
	about := &Access{At: e.Span(), Write: write, Type: e.Type(), Operation: b.at}
	about.Reference, _ = number(b.references, reference{e.Span(), write})
	if owner == b.self {
		about.Privacy = Private
	}
	return about
}

func (b *builder) silentCell(v *ir.Var, address Reg) cell {
	about := &Access{At: v.At, Write: true, Privacy: Silent, Type: v.Type}
	return cell{b.opWith(b.at, Locate, about, address, Zero, Zero, b.constant(1)), about}
}

// locate finds the cell of an element or a shared variable, and checks that it may be touched.
func (b *builder) locate(e ir.Expr, write bool) cell {
	var c cell
	switch e := e.(type) {
	case *ir.Index:
		last := len(e.Subscripts) - 1
		v := b.rows(e, last)
		c.Access = b.access(e, write, v.owner)
		c.Subject = subject(e.Array, last)
		at, low := b.subscript(e.Subscripts[last], v.lows[0], &c.Subject)
		c.address = b.opWith(e.At, Locate, c.Access, v.address, at, low, v.lens[0])
	case *ir.Name:
		address := b.lookup(e.Var).Regs[0]
		if !ir.IsReference(e) {
			return b.silentCell(e.Var, address)
		}
		c.Access = b.access(e, write, nil)
		c.address = b.opWith(e.At, Locate, c.Access, address, Zero, Zero, b.constant(1))
	}
	switch {
	case b.outside && write:
		b.op(c.At, Guard, c.address)
	case b.outside:
		b.out.Watchful = b.out.Watchful || b.spmd && c.Privacy == Public && !c.At.File.Library
	case b.spmd && c.Privacy == Public:
		b.op(c.At, Own, c.address)
	}
	return c
}

// element reads one field of an element, or all of them.
func (b *builder) element(e *ir.Index, field int) []Reg {
	c := b.locate(e, false)
	located := len(b.Ops) - 1
	regs := b.fetch(c, field)
	if found := &b.Ops[located]; found.Code == Locate && len(b.Ops) == located+2 {
		fetch := b.Ops[located+1]
		found.Code, found.Dst, found.Simple, found.Arg = Load, fetch.Dst, fetch.Simple, fetch.Arg
		b.retract()
	}
	return regs
}

// retract takes back the last operation.
func (b *builder) retract() {
	n := len(b.Ops) - 1
	b.Ops, b.Spans, b.Stmts = b.Ops[:n], b.Spans[:n], b.Stmts[:n]
}

func (b *builder) fetch(c cell, field int) []Reg {
	about := *c.Access
	about.Write = false
	about.Reference, _ = number(b.references, reference{about.At, false})
	about.Fields = slices.Repeat([]Reg{None}, len(about.Type.Fields))
	for i := range about.Fields {
		if field == allFields || field == i {
			about.Fields[i] = b.temp()
		}
	}
	if about.Privacy == Public {
		b.stmt.Reads++
	}
	b.tally(&about, CountReads)
	b.emitAt(about.At, Op{Code: Fetch, Dst: about.Fields[0], A: c.address, Simple: len(about.Fields) == 1, Arg: &about})
	return about.Fields
}

func (b *builder) store(c cell, fields, later []Reg) {
	c.Fields, c.Later = fields, later
	b.stmt.Writes = b.stmt.Writes || c.Privacy == Public || c.Fold != 0
	b.tally(c.Access, CountWrites)
	b.emitAt(c.At, Op{Code: Store, A: c.address, B: fields[0], Simple: len(fields) == 1 && c.Fold == 0, Arg: c.Access})
}

func (b *builder) tally(about *Access, counter int) {
	if b.Profile && b.stmt.Timing == Timed && about.Privacy != Silent {
		b.emit(Op{Code: Tally, To: int32(b.stmt.Line*Counters + counter), Arg: false})
	}
}
