package check

import (
	"fmt"

	"pram/lang/diag"
	"pram/lang/ir"
)

// hold evaluates values into temporaries, which takes a step if they use data.
func (b *body) hold(pos ir.Pos, values ...value) []value {
	let := &ir.Let{Pos: pos, Values: exprs(values)}
	held := make([]value, len(values))
	for i, v := range values {
		temporary := b.temporary(v.at(), v.typ(), v.kind)
		let.Vars, held[i] = append(let.Vars, temporary), b.read(temporary, v.at())
	}
	b.usesData(values...).sets(&let.Step)
	b.emit(let)
	return held
}

// assignArray lowers `target = source` for an array target.
func (b *body) assignArray(pos ir.Pos, target, source value) {
	if source.typ() == unknown {
		return
	}
	b.checkCopy(target.typ(), source, target.quote())
	if !source.typ().IsArray() {
		source.kind.when(func() {
			panic(b.errorf(source.at(), "only a known value can fill an array, but this is data").
				Note("every processor would have to read it, which is a cost that the program must show").
				Hint("write a `pardo` that assigns each cell"))
		})
	}
	b.scratch(source.expr)
	finding := b.usesData(target, source)
	held := b.hold(pos, target, source)
	for dim := range source.typ().Dims {
		where := ""
		if source.typ().Dims > 1 {
			where = fmt.Sprintf("in dimension %d, ", dim)
		}
		b.emit(&ir.Agree{
			Pos: pos, Left: measure(pos.At, held[0].expr, dim), Right: measure(pos.At, held[1].expr, dim),
			Format: where + "the target has length %d, but the value has length %d",
			Help:   "an array is copied only from one of the same shape; take a slice of the longer one",
		})
	}
	b.copyCells(pos, held[0], held[1], finding)
}

// checkCopy checks that an array of some type can be copied or filled from a value.
func (b *body) checkCopy(t ir.Type, source value, name string) {
	switch have := source.typ(); {
	case !have.IsArray():
		b.want(source, t.Cell(), "what fills `"+name+"`")
	case have.Dims != t.Dims || !fits(have.Cell(), t.Cell()):
		panic(b.mismatch(source, t, "what is copied to `"+name+"`"))
	}
}

// declareCopy lowers `var name = source` for an array source.
func (b *body) declareCopy(pos ir.Pos, name string, at diag.Span, source value) *ir.Var {
	b.scratch(source.expr)
	held := b.hold(pos, source)[0]
	declare := &ir.Declare{Pos: pos, Var: b.declare(name, at, varRole, source.typ(), nil)}
	for dim := range source.typ().Dims {
		declare.Dims = append(declare.Dims, ir.Dim{Low: firstIndex(at, held.expr, dim), Len: measure(at, held.expr, dim)})
	}
	source.kind.sets(&declare.Data)
	b.emit(declare)
	b.copyCells(pos, b.read(declare.Var, at), held, source.kind)
	return declare.Var
}

// copyCells emits the pardo that a copy or fill stands for. Both sides are names.
func (b *body) copyCells(pos ir.Pos, target, source value, dataSized *fact) {
	flat := b.hold(pos, flatten(target), flatten(source))
	index := b.temporary(pos.At, ir.Int, nil)
	cell := func(side value) value {
		name := *side.expr.(*ir.Name)
		name.Outer = true
		if !side.typ().IsArray() {
			return value{expr: &name}
		}
		return b.pick(side.at(), value{expr: &name}, []value{b.read(index, side.at())})
	}
	write := cell(flat[0])
	read := convert(cell(flat[1]), write.typ())
	pardo := &ir.Pardo{
		Pos: pos, Index: index,
		Range: ir.Range{Pos: pos, From: constant(pos.At, ir.Int, 0).expr, To: measure(pos.At, flat[0].expr, 0), Open: true},
		Body:  ir.Block{&ir.Assign{Pos: pos, Targets: []ir.Expr{write.expr}, Values: []ir.Expr{read.expr}}},
	}
	dataSized.sets(&pardo.Range.Data)
	b.emit(pardo)
}

// flatten leaves a scalar as it is.
func flatten(v value) value {
	if !v.typ().IsArray() {
		return v
	}
	return value{expr: &ir.Flatten{Typed: typed(v.at(), ir.Type{Fields: v.typ().Fields, Dims: 1}), Array: v.expr}}
}
