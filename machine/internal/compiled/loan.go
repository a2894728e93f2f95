package compiled

import (
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/eval"
	"pram/machine/internal/heap"
)

// A unit works on copies of the arrays that its frame can reach. They are copied back only if it
// succeeds, so a failed attempt leaves nothing to undo.

// loan is the copy of an instance of an array or, on a node, of the rows that the node owns.
type loan struct {
	array   *heap.Array
	first   int32 // in the array
	cells   int32
	address int64 // in the arena
	written bool
	freed   bool
}

func (l *loan) fields() int { return len(l.array.Var.Type.Fields) }

func (a *attempt) wordOf(of regOf) *int64 {
	if of.body == a.request.Body {
		return &a.request.Frame[of.body.Regs[of.reg].At]
	}
	return &a.request.Main[of.body.Regs[of.reg].At]
}

// lend copies in the inputs, and reports whether there was room.
func (a *attempt) lend() bool {
	for k, in := range a.unit.inputs {
		word, origin, words := *a.wordOf(in.of), in.of.body.Regs[in.of.reg].Origin, a.memory.words(inputAt(k), 3)
		if words[0] = word; origin == nil {
			continue
		}
		array, offset := a.engine.options.Heap.Find(word)
		if clear(words); array == nil || array.Var.Type.Fields != origin.Fields {
			continue // nothing will look at this address
		}
		l := a.loanOf(array, offset)
		if l == nil {
			return false
		}
		l.written = l.written || among(origin, a.unit.writes)
		words[0], words[1], words[2] = l.address+int64(offset-l.first), l.address, int64(l.cells)
	}
	return true
}

func (a *attempt) loanOf(array *heap.Array, offset int32) *loan {
	l := loan{array: array}
	if l.first, l.cells = array.Extent(array.Find(offset)); a.request.Node >= 0 {
		l.first, l.cells = eval.Share(array, l.first, l.cells, a.request.Node, a.request.Nodes)
	}
	if k := slices.IndexFunc(a.loans, func(other loan) bool { return other.array == array && other.first == l.first }); k >= 0 {
		return &a.loans[k]
	}
	block := a.take(8*(int(l.cells)+1)*l.fields()+8, false)
	if block == 0 {
		return nil
	}
	l.address = int64(block/8/l.fields() + 1 + int(arith.Truth(l.fields() > 1)))
	*a.memory.word(int(l.address)*8*l.fields() - 8) = int64(8*len(a.loans)) + arith.Truth(array.About().Counted && array.Mortal())*countedBit
	a.copy(&l, true)
	a.loans = append(a.loans, l)
	return &a.loans[len(a.loans)-1]
}

// copy moves the cells in or out.
func (a *attempt) copy(l *loan, in bool) {
	fields := l.fields()
	a.fuel.Add(int64(l.cells) * int64(fields) * fuelPerEffort / 2)
	a.engine.options.Crew.Split(int(l.cells), int64(l.cells)*int64(fields)/2, func(_, from, to int) {
		words := a.memory.words(8*fields*(int(l.address)+from), fields*(to-from))
		for field := range fields {
			switch cells := l.array.Field(field)[int(l.first)+from:][:to-from]; {
			case fields == 1 && in:
				copy(words, cells)
			case fields == 1:
				copy(cells, words)
			case in:
				column.ScatterEvery(words, cells, field, fields)
			default:
				column.GatherEvery(cells, words, field, fields)
			}
		}
	})
}

// loanAt returns the loan that holds an address of some type of cell, or nil.
func (a *attempt) loanAt(address int64, fields string) *loan {
	k := slices.IndexFunc(a.loans, func(l loan) bool {
		return l.array.Var.Type.Fields == fields && uint64(address-l.address) < uint64(l.cells)
	})
	if k < 0 {
		return nil
	}
	return &a.loans[k]
}

// offspring is an array that the unit has made, and that outlives it.
type offspring struct {
	declaration *code.Declaration
	bounds      []int64
	address     int64
	cells       int64
}

func (a *attempt) offspring() (all []offspring) {
	for k, in := range a.unit.inputs {
		about := &in.of.body.Regs[in.of.reg]
		if !in.output || about.Cells == code.Zero {
			continue
		}
		size := slices.IndexFunc(a.unit.inputs, func(other input) bool { return other.of == regOf{in.of.body, about.Cells} })
		o := offspring{address: *a.memory.word(inputAt(k)), cells: *a.memory.word(inputAt(size))}
		if o.cells == 0 || o.address == 0 || a.loanAt(o.address, about.Origin.Fields) != nil ||
			slices.ContainsFunc(all, func(other offspring) bool {
				return other.address == o.address && other.declaration.Var.Type.Fields == about.Origin.Fields
			}) {
			continue
		}
		header := int(o.address)*cellBytes(about.Origin) - 16
		o.declaration = a.unit.declarations[*a.memory.word(header)]
		o.bounds = slices.Clone(a.memory.words(header-16*len(o.declaration.Lens), 2*len(o.declaration.Lens)))
		slices.Reverse(o.bounds)
		all = append(all, o)
	}
	return all
}

// repay copies out all that the unit has changed. If it fails, it has changed nothing.
func (a *attempt) repay(costs Costs) bool {
	h, born := a.engine.options.Heap, a.offspring()
	bytes := a.engine.footprint()
	for _, o := range born {
		bytes += 8*o.cells*int64(len(o.declaration.Var.Type.Fields)) + smallBytes
	}
	for _, l := range a.loans {
		if l.written && !l.freed && l.cells > 0 && h.Save(&heap.Run{Array: l.array, N: int(l.cells), First: l.first, Stride: 1}) != nil {
			return false
		}
	}
	if bytes > h.Memory.Room() {
		return false
	}
	if costs.Steps > 0 && a.request.Node < 0 {
		h.Census.Reach(h.Census.Alive() + costs.Cells)
		defer h.Census.Reach(0) // what is made below was born before the last step
	}
	for k := range a.loans {
		if l := &a.loans[k]; l.freed {
			h.Free(l.array.Address(l.first), int64(l.cells))
		} else if l.written {
			a.copy(l, false)
		}
	}
	a.loans = slices.DeleteFunc(a.loans, func(l loan) bool { return l.freed })
	for _, o := range born {
		l := loan{array: a.engine.options.Declare(o.declaration, o.bounds), cells: int32(o.cells), address: o.address}
		a.copy(&l, false)
		a.loans = append(a.loans, l)
	}
	a.returnOutputs()
	return true
}

func (a *attempt) returnOutputs() {
	for k, in := range a.unit.inputs {
		if !in.output {
			continue
		}
		word := *a.memory.word(inputAt(k))
		if origin := in.of.body.Regs[in.of.reg].Origin; origin != nil {
			if l := a.loanAt(word, origin.Fields); l != nil {
				word = l.array.Address(l.first + int32(word-l.address))
			} else {
				word = 0
			}
		}
		*a.wordOf(in.of) = word
	}
}
