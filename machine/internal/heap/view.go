package heap

import (
	"iter"
	"slices"

	"pram/lang/ir"
)

// View is some cells of an array, with their shape. A view of one cell has no dimensions.
type View struct {
	Type                ir.Type
	Array               *Array // nil if it has no cells
	First               int32
	Field               int // of the array, that is the view's first
	Lows, Lens, Strides [MaxDims]int64
}

// ShapeOf reads the words of a view, as package code lays them out, or those of a cell's address. It finds no cells.
func ShapeOf(t ir.Type, words []int64) View {
	v, dims := View{Type: t}, t.Dims
	copy(v.Lows[:dims], words[1:])
	copy(v.Lens[:dims], words[1+dims:])
	if v = v.densely(); dims == 0 && len(words) > 1 {
		v.Field = int(words[1])
	}
	copy(v.Strides[:dims], words[1+2*dims:])
	return v
}

// View is ShapeOf with the cells. A view whose cells have died shows none.
func (h *Heap) View(t ir.Type, words []int64) View {
	v := ShapeOf(t, words)
	if v.Cells() > 0 {
		if v.Array, v.First = h.Find(words[0]); !v.fits() {
			v.Array, v.Lens[0] = nil, 0
		}
	}
	return v
}

func (v View) densely() View {
	stride := int64(1)
	for dim := v.Type.Dims - 1; dim >= 0; dim-- {
		v.Strides[dim], stride = stride, stride*v.Lens[dim]
	}
	return v
}

func (v *View) fits() bool {
	first, last := v.Ends()
	return v.Array != nil && first >= 0 && int(last) < v.Array.cells && v.Field+len(v.Type.Fields) <= len(v.Array.Var.Type.Fields)
}

// Cells counts the view's cells.
func (v *View) Cells() int {
	cells := int64(1)
	for _, n := range v.Lens[:v.Type.Dims] {
		cells *= n
	}
	return int(cells)
}

// Ends are the lowest and the highest offset of a view that has cells.
func (v *View) Ends() (first, last int32) {
	first, last = v.First, v.First
	for dim := range v.Type.Dims {
		reach := int32((v.Lens[dim] - 1) * v.Strides[dim])
		first, last = first+min(reach, 0), last+max(reach, 0)
	}
	return first, last
}

// Runs yields the cells in row-major order, as few runs as their strides allow.
func (v *View) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		if v.Array == nil {
			return
		}
		outer, run := v.Type.Dims, Run{Array: v.Array, N: 1, Stride: 1}
		for ; outer > 0 && (run.N == 1 || v.Lens[outer-1] == 1 || v.Strides[outer-1] == int64(run.Stride)*int64(run.N)); outer-- {
			if run.N == 1 && v.Lens[outer-1] > 1 {
				run.Stride = int32(v.Strides[outer-1])
			}
			run.N *= int(v.Lens[outer-1])
		}
		for k := 0; k*run.N < v.Cells(); k++ {
			run.First = v.First
			for dim, rest := outer-1, int64(k); dim >= 0; dim, rest = dim-1, rest/v.Lens[dim] {
				run.First += int32(rest % v.Lens[dim] * v.Strides[dim])
			}
			if !yield(run) {
				return
			}
		}
	}
}

// Offsets yields the cells in row-major order.
func (v *View) Offsets() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for run := range v.Runs() {
			for k := range run.N {
				if !yield(run.Offset(k)) {
					return
				}
			}
		}
	}
}

// Load copies one field of the cells.
func (v *View) Load(dst []int64, field int) {
	for run := range v.Runs() {
		run.Load(dst[:run.N], v.Field+field)
		dst = dst[run.N:]
	}
}

// Value borrows the cells if they lie side by side, and otherwise copies them.
func (v *View) Value() ir.Value {
	value := ir.Value{Type: v.Type, Fields: make([][]int64, len(v.Type.Fields))}
	if dims := v.Type.Dims; dims > 0 {
		value.Lows, value.Lens = slices.Clone(v.Lows[:dims]), slices.Clone(v.Lens[:dims])
	}
	cells, dense := v.Cells(), v.Strides == v.densely().Strides
	for field := 0; field < len(value.Fields) && v.Array != nil; field++ {
		if dense {
			value.Fields[field] = v.Array.Field(v.Field + field)[v.First:][:cells:cells]
		} else {
			value.Fields[field] = make([]int64, cells)
			v.Load(value.Fields[field], field)
		}
	}
	return value
}

// Value reads the words of a scalar, a tuple or a view.
func (h *Heap) Value(t ir.Type, words []int64) ir.Value {
	if t.IsArray() {
		v := h.View(t, words)
		return v.Value()
	}
	value := ir.Value{Type: t}
	for field := range t.Fields {
		value.Fields = append(value.Fields, words[field:field+1])
	}
	return value
}

// Holds reports whether all cells of a part are among the view's, and those lie side by side.
func (v *View) Holds(part *View) bool {
	first, last := part.Ends()
	return v.Array == part.Array && v.Strides == v.densely().Strides && first >= v.First && int(last) < int(v.First)+v.Cells()
}

// Drop takes out a dimension of length 1.
func (v *View) Drop(dim int) {
	for _, list := range [...]*[MaxDims]int64{&v.Lows, &v.Lens, &v.Strides} {
		copy(list[dim:], list[dim+1:])
		list[MaxDims-1] = 0
	}
	v.Type.Dims--
}
