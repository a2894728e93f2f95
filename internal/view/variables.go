package view

import (
	"math/bits"
	"slices"

	"pram/lang/ir"
	"pram/machine"
)

// identity tells variables apart without keeping their memory alive. A top-level variable is known
// by its name, and any other by its array and instance.
type identity struct {
	global   string
	serial   int64
	instance int
}

func identify(array *machine.Array, instance int) identity {
	if array.Var.Global && array.Var.Name != "" {
		return identity{global: array.Var.Name}
	}
	return identity{serial: array.Serial, instance: instance}
}

// shadow is a variable's boxes as they were last recorded, so that frames hold only changes.
type shadow struct {
	id     int
	cell   ir.Type
	shift  int       // a box stands for 1<<shift cells
	fields [][]int64 // nil until it is first recorded
}

type variables struct {
	all     []variable
	shadows map[identity]*shadow
}

// find returns a variable's shadow.
func (v *variables) find(key identity, name string, value machine.Value) *shadow {
	// An entry of a session may give an old name to a new variable.
	if s, known := v.shadows[key]; known && v.all[s.id].Cells == value.Cells() && s.cell == value.Type.Cell() {
		return s
	}
	s := &shadow{id: len(v.all), cell: value.Type.Cell()}
	if value.Cells() > mostCells {
		s.shift = bits.Len(uint(ceilDiv(value.Cells(), longBoxes) - 1))
	}
	v.all = append(v.all, variable{
		Name: clip(name, mostLetters), Lens: slices.Clone(value.Lens), Lows: slices.Clone(value.Lows),
		Cells: value.Cells(), Stride: 1 << s.shift, Global: key.global != "", Integer: value.Type.Cell() == ir.Int,
	})
	v.shadows[key] = s
	return s
}

// sample copies the first cell of each box.
func (s *shadow) sample(value machine.Value) machine.Value {
	boxes := machine.Value{Type: value.Type.Cell()}
	for _, column := range value.Fields {
		words := make([]int64, ceilDiv(len(column), 1<<s.shift))
		for box := range words {
			words[box] = column[box<<s.shift]
		}
		boxes.Fields = append(boxes.Fields, words)
	}
	return boxes
}

// update takes a new sample, and returns the boxes in which it differs from the last.
func (s *shadow) update(boxes machine.Value) map[int]string {
	changed := map[int]string{}
	for field, words := range boxes.Fields {
		for box, word := range words {
			if s.fields == nil || s.fields[field][box] != word {
				changed[box] = show(boxes.Cell(box))
			}
		}
	}
	s.fields = boxes.Fields
	return changed
}

func show(value machine.Value) string { return clip(value.Shortened(16), mostLetters) }

func locals(vars []machine.Variable) (facts []fact) {
	for _, v := range vars[:min(len(vars), mostLocals)] {
		facts = append(facts, fact{Name: clip(v.Name, mostLetters), Value: show(v.Value)})
	}
	return facts
}
