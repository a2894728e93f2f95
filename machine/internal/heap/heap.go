package heap

import (
	"slices"
	"unsafe"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/column"
	"pram/machine/internal/cores"
)

// offsetBits are the low bits of an address. The array's id is above them.
const offsetBits = 32

// Heap holds the living arrays.
type Heap struct {
	Memory   *budget.Memory
	Census   Census
	Declared int64 // cells of arrays, in all

	arrays  []*Array // by id; id 0 is for instances with no cells
	unused  []int
	serial  int64
	journal []piece

	meter    *budget.Meter
	crew     *cores.Crew
	observed bool
}

// Census finds the most cells that are alive at once. It counts at steps, so that the order of
// free statements in different arms does not matter, and also when an array dies before any step.
type Census struct {
	alive, peak int64
	clock       int64
}

// Step counts the cells at a step.
func (c *Census) Step() { c.Reach(c.alive) }

// Reach counts some steps, in which at most so many cells were alive.
func (c *Census) Reach(cells int64) {
	c.peak = max(c.peak, cells)
	c.clock++
}

// Alive is how many are now.
func (c *Census) Alive() int64 { return c.alive }

// Peak is the most so far.
func (c *Census) Peak() int64 { return max(c.peak, c.alive) }

// New returns an empty heap.
func New() *Heap { return &Heap{arrays: []*Array{nil}, Memory: budget.NewMemory(0)} }

// Begin starts a run, or an entry of a session. If it is observed, a dead array keeps its cells for
// as long as the listener holds on to it.
func (h *Heap) Begin(limit int64, meter *budget.Meter, crew *cores.Crew, observed bool, home Place) {
	h.Memory.Limit, h.meter, h.crew, h.observed, h.Census = limit, meter, crew, observed, Census{}
	for _, a := range h.arrays {
		if a != nil {
			a.name, a.about.Home, a.about.Owners, a.about.IDs = arith.HashName(a.Var.Name), home, nil, nil
		}
	}
}

// ArrayAt returns the array of a living cell.
func (h *Heap) ArrayAt(address int64) *Array { return h.arrays[address>>offsetBits] }

// Find is ArrayAt for any word, with the offset. It gives nil if there is no such cell.
func (h *Heap) Find(address int64) (*Array, int32) {
	id, offset := uint64(address)>>offsetBits, int32(address)
	if id >= uint64(len(h.arrays)) || h.arrays[id] == nil || uint32(offset) >= uint32(h.arrays[id].cells) {
		return nil, 0
	}
	return h.arrays[id], offset
}

// SameArray reports whether two addresses are in one array.
func SameArray(a, b int64) bool { return a>>offsetBits == b>>offsetBits }

func (a *Array) bytes() int64 {
	return int64(unsafe.Sizeof(*a)) + 8*int64(a.cells)*int64(len(a.Var.Type.Fields))
}

// Declare makes some instances of a variable. It keeps their shape: the first indices and then the
// lengths, each uniform or a list. The cells are zero, unless fields are given to be used as they are.
// It returns nil if there are no cells.
func (h *Heap) Declare(v *ir.Var, about About, instances int, shape []column.Vec, fields [][]int64) (*Array, *diag.Error) {
	a := &Array{Var: v, about: about, instances: instances, shape: shape, born: h.Census.clock}
	if !a.measure() {
		return nil, budget.Exceeded("memory", h.Memory.Limit).Note("`%s` would have %s cells or more, which no limit allows", v.Name, budget.Grouped(arith.MaxCells))
	}
	if a.cells == 0 {
		return nil, nil
	}
	if err := h.Memory.Reserve(a.bytes()); err != nil {
		return nil, err.Note("`%s` needs %s bytes", v.Name, budget.Grouped(a.bytes()))
	}
	if fields != nil {
		a.words, a.more = fields[0], fields[1:]
	} else {
		for a.words = h.newCells(a.cells); len(a.more) < len(v.Type.Fields)-1; {
			a.more = append(a.more, h.newCells(a.cells))
		}
	}
	if h.install(a); v.Type.IsArray() {
		h.Declared += a.alive
	}
	return a, nil
}

// Extend lengthens a list that is the only instance of its array. It has room to spare, so that many
// short extensions take no longer than one long one.
func (h *Heap) Extend(a *Array, length int64) *diag.Error {
	added := length - int64(a.cells)
	if length >= arith.MaxCells {
		return budget.Exceeded("memory", h.Memory.Limit)
	}
	if err := h.Memory.Reserve(8 * added * int64(len(a.Var.Type.Fields))); err != nil {
		return err
	}
	a.words = append(a.words, make([]int64, added)...)
	for k := range a.more {
		a.more[k] = append(a.more[k], make([]int64, added)...)
	}
	a.cells, a.size, a.alive, a.shape[1], h.Declared = int(length), int32(length), length, column.Uniform(length), h.Declared+added
	return nil
}

// measure finds where each instance starts, and reports whether all fit.
func (a *Array) measure() bool {
	total, sizes := int64(0), 1
	if slices.ContainsFunc(a.shape[len(a.shape)/2:], func(v column.Vec) bool { return !v.IsLine() }) {
		sizes, a.starts = a.instances, make([]int32, 1, a.instances+1)
	}
	for k := range sizes {
		size := int64(a.instances / sizes)
		for dim := range a.Var.Type.Dims {
			_, length := a.Bounds(k, dim)
			if size = min(size*min(length, arith.MaxCells), arith.MaxCells); length > arith.MaxCells {
				return false
			}
		}
		if total += size; total >= arith.MaxCells {
			return false
		}
		if a.starts != nil {
			a.starts = append(a.starts, int32(total))
		}
	}
	a.cells, a.size = int(total), int32(total/int64(a.instances))
	return true
}

// Addresses returns those of the instances, one for each of some lanes.
func (a *Array) Addresses(l *column.Lanes) column.Vec {
	switch {
	case a == nil:
		return column.Uniform(0)
	case a.starts == nil && l.List == nil:
		return column.Linear(a.Address(0)-int64(a.size)*int64(l.First), int64(a.size))
	}
	addresses := make([]int64, l.N)
	for k := range addresses {
		first, _ := a.Extent(k)
		addresses[k] = a.Address(first)
	}
	return column.Listed(addresses)
}

// newCells writes to each page of memory first. If a core read it first, the system would map
// shared zeros, and later stop all cores to replace them.
func (h *Heap) newCells(n int) []int64 {
	const perPage = 512
	cells := make([]int64, n)
	if n >= perPage {
		budget.PreferHugePages(cells)
		h.crew.Split(n/perPage, int64(n)/16, func(_, from, to int) {
			for page := from; page < to; page++ {
				cells[page*perPage] = 0
			}
		})
	}
	return cells
}

func (h *Heap) install(a *Array) {
	if last := len(h.unused) - 1; last >= 0 {
		a.id, h.unused = h.unused[last], h.unused[:last]
		h.arrays[a.id] = a
	} else {
		a.id, h.arrays = len(h.arrays), append(h.arrays, a)
	}
	if h.serial++; h.observed {
		a.name = arith.HashName(a.Var.Name)
	}
	if a.Serial, a.alive = h.serial, int64(a.cells); a.about.Counted {
		h.Census.alive += a.alive
	}
	h.meter.Add(400 + a.bytes()/4)
}

// Free ends some instances, and the array with its last one. An earlier entry's array stays until
// the entry is kept.
func (h *Heap) Free(address, cells int64) {
	if cells == 0 || !h.ArrayAt(address).Mortal() {
		return
	}
	a := h.ArrayAt(address)
	if c := &h.Census; a.about.Counted {
		if a.born == c.clock {
			c.peak = c.Peak()
		}
		c.alive -= cells
	}
	if a.alive -= cells; a.alive == 0 {
		if h.remove(a); !h.observed {
			a.words, a.more = nil, nil // old records still point to the array
		}
	}
}

func (h *Heap) remove(a *Array) {
	h.arrays[a.id], h.unused = nil, append(h.unused, a.id)
	h.Memory.Release(a.bytes())
}
