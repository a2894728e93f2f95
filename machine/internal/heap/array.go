// Package heap holds every cell of a run. It knows nothing of processors or steps.
//
// An Array is what one declaration made for some processors at once: an instance for each, side by
// side, with a list of words for each field. A shared scalar is an instance with no dimension. An
// address is an array's id and then the offset of a cell, so a View, which is an address with
// bounds and strides, can be passed around as plain words.
//
// The Heap counts the cells that are alive, for the report, and their bytes, for the limit. In a
// session it also keeps a journal of what an entry has overwritten, so that the entry can be undone.
package heap

import (
	"slices"
	"strconv"

	"pram/lang/ir"
	"pram/machine/internal/column"
)

// MaxDims is the most dimensions of an array.
const MaxDims = 4

// Place is where a layout has put a processor. The machine only carries it.
type Place int64

// Array is the storage that one declaration made for some processors.
type Array struct {
	Var    *ir.Var
	Serial int64 // counts the arrays of a run

	about About
	id    int
	name  int64     // hashed, if somebody listens
	words []int64   // the first field of every cell
	more  [][]int64 // the other fields
	cells int
	alive int64 // cells

	instances int
	size      int32        // of each instance, if starts is nil
	starts    []int32      // and one more, for the end
	shape     []column.Vec // the first indices, then the lengths, by instance

	born  int64  // the census's clock when it was made
	saved []bool // for an earlier entry's array, which pieces are in the journal
}

// About is what the declarer says of an array.
type About struct {
	Counted bool  // in the report's memory
	Outside bool  // declared outside the model
	Global  bool  // declared outside spmd blocks
	ByFirst bool  // declared by the first processor
	Home    Place // that processor's
	// These are by instance, or nil if the first processor declared it at top level or nobody listens.
	Owners, IDs []int64
}

// Instance is the cells that one processor declared.
type Instance struct {
	First, Cells int32
	Owner        Place
	ID           uint64 // a hash of the name, the step and the processor
}

// About returns what the array was declared with.
func (a *Array) About() *About { return &a.about }

// Field returns one field of every cell.
func (a *Array) Field(field int) []int64 {
	if field == 0 {
		return a.words
	}
	return a.more[field-1]
}

// ID is a small number that no other living array has.
func (a *Array) ID() int { return a.id }

// Cells counts those of all instances.
func (a *Array) Cells() int { return a.cells }

// Alive reports whether any instance is.
func (a *Array) Alive() bool { return a.alive > 0 }

// Address is that of a cell.
func (a *Array) Address(offset int32) int64 { return int64(a.id)<<offsetBits | int64(offset) }

// Instances is how many processors made the array together.
func (a *Array) Instances() int { return a.instances }

// Find returns the instance that holds a cell.
func (a *Array) Find(offset int32) int {
	if a.instances == 1 {
		return 0
	}
	if a.starts == nil {
		return int(offset / a.size)
	}
	next, _ := slices.BinarySearch(a.starts, offset+1)
	return next - 1
}

// FindAfter is Find for a cell that may well lie in the instance after the k-th.
func (a *Array) FindAfter(k int, offset int32) int {
	if k+2 < len(a.starts) && a.starts[k+1] <= offset && offset < a.starts[k+2] {
		return k + 1
	}
	return a.Find(offset)
}

// Extent returns the first cell of the k-th instance, and how many it has.
func (a *Array) Extent(k int) (first, cells int32) {
	if a.starts != nil {
		return a.starts[k], a.starts[k+1] - a.starts[k]
	}
	return int32(k) * a.size, a.size
}

// Instance returns the k-th instance.
func (a *Array) Instance(k int) Instance {
	first, cells := a.Extent(k)
	if a.about.IDs == nil {
		return Instance{first, cells, a.about.Home, uint64(a.name)}
	}
	return Instance{first, cells, Place(a.about.Owners[k]), uint64(a.about.IDs[k])}
}

// Within turns an offset into one from the start of its instance.
func (a *Array) Within(offset int32) int32 {
	first, _ := a.Extent(a.Find(offset))
	return offset - first
}

// Bounds returns the first index and the length of one dimension of an instance.
func (a *Array) Bounds(k, dim int) (low, length int64) {
	all := column.Lanes{N: a.instances}
	return a.shape[dim].At(&all, k), a.shape[a.Var.Type.Dims+dim].At(&all, k)
}

// View shows the whole of the k-th instance.
func (a *Array) View(k int) View {
	v := View{Type: a.Var.Type, Array: a}
	v.First, _ = a.Extent(k)
	for dim := range v.Type.Dims {
		v.Lows[dim], v.Lens[dim] = a.Bounds(k, dim)
	}
	return v.densely()
}

// Value returns the k-th instance, whose cells it borrows.
func (a *Array) Value(k int) ir.Value {
	v := a.View(k)
	return v.Value()
}

// Cell returns one cell, which it borrows.
func (a *Array) Cell(offset int32) ir.Value {
	v := View{Type: a.Var.Type.Cell(), Array: a, First: offset}
	return v.Value()
}

// CellName writes a cell as its declaration would, such as "M[2, 3]".
func (a *Array) CellName(offset int32) string {
	name, k, rest := a.Var.Name, a.Find(offset), int64(a.Within(offset))
	if name == "" {
		name = "literal"
	}
	if !a.Var.Type.IsArray() {
		return name
	}
	subscripts := "]"
	for dim := a.Var.Type.Dims - 1; dim >= 0; dim-- {
		low, length := a.Bounds(k, dim)
		subscripts, rest = ", "+strconv.FormatInt(low+rest%length, 10)+subscripts, rest/length
	}
	return name + "[" + subscripts[2:]
}
