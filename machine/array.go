package machine

import (
	"slices"
	"strconv"

	"pram/lang/ir"
)

const maxDims = 4

// Array is the storage that one declaration made for some processors: an instance each, side by
// side. A shared scalar is an instance with no dimension.
type Array struct {
	Var    *ir.Var
	Serial int64 // counts the arrays of a run

	id    int
	words []int64   // the first field of every cell
	more  [][]int64 // the other fields
	cells int
	alive int64 // cells
	name  int64 // hashed

	instances int
	size      int32   // of each instance, if starts is nil
	starts    []int32 // and one more, for the end
	shape     []vec   // the first indices, then the lengths, by instance
	owners    []int64 // places; nil for a top-level array, or if nobody listens
	ids       []int64
	home      Place // the first processor's

	born    int64 // the census's clock when it was made
	counted bool
	outside bool
	global  bool   // declared outside spmd blocks
	saved   []bool // for an earlier entry's array, which pieces are in the journal
}

// Instance is the cells that one processor declared.
type Instance struct {
	First, Cells int32
	Owner        Place
	ID           uint64 // a hash of the name, the step and the processor
}

func (a *Array) field(field int) []int64 {
	if field == 0 {
		return a.words
	}
	return a.more[field-1]
}

func (a *Array) address(offset int32) int64 { return int64(a.id)<<offsetBits | int64(offset) }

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

// Instance returns the k-th instance.
func (a *Array) Instance(k int) Instance {
	instance := Instance{First: int32(k) * a.size, Cells: a.size, Owner: a.home, ID: uint64(a.name)}
	if a.starts != nil {
		instance.First, instance.Cells = a.starts[k], a.starts[k+1]-a.starts[k]
	}
	if a.ids != nil {
		instance.Owner, instance.ID = Place(a.owners[k]), uint64(a.ids[k])
	}
	return instance
}

// within turns an offset into one from the start of its instance.
func (a *Array) within(offset int32) int32 { return offset - a.Instance(a.Find(offset)).First }

// bounds returns the first index and the length of one dimension of an instance.
func (a *Array) bounds(k, dim int) (low, length int64) {
	all := lanes{n: a.instances}
	return a.shape[dim].at(&all, k), a.shape[a.Var.Type.Dims+dim].at(&all, k)
}

// Value returns the k-th instance, whose cells it borrows.
func (a *Array) Value(k int) Value {
	instance := a.Instance(k)
	v := a.slice(instance.First, int64(instance.Cells))
	v.Type = a.Var.Type
	for dim := range v.Type.Dims {
		low, length := a.bounds(k, dim)
		v.Lows, v.Lens = append(v.Lows, low), append(v.Lens, length)
	}
	return v
}

func (a *Array) slice(first int32, cells int64) Value {
	v := Value{Type: a.Var.Type.Cell()}
	for field := range v.Type.Fields {
		v.Fields = append(v.Fields, a.field(field)[first:][:cells:cells])
	}
	return v
}

func (a *Array) cellValue(offset int32) Value { return a.slice(offset, 1) }

// CellName writes a cell as its declaration would, such as "M[2, 3]".
func (a *Array) CellName(offset int32) string {
	name, k, rest := a.Var.Name, a.Find(offset), int64(a.within(offset))
	if name == "" {
		name = "literal"
	}
	if !a.Var.Type.IsArray() {
		return name
	}
	subscripts := "]"
	for dim := a.Var.Type.Dims - 1; dim >= 0; dim-- {
		low, length := a.bounds(k, dim)
		subscripts, rest = ", "+strconv.FormatInt(low+rest%length, 10)+subscripts, rest/length
	}
	return name + "[" + subscripts[2:]
}
