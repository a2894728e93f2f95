package machine

import (
	"runtime/debug"
	"slices"
	"unsafe"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// An address is an array's id, then an offset.
const offsetBits = 32

// maxCells keeps offsets within an int32.
const maxCells = 2_000_000_000

// heap holds every cell.
type heap struct {
	arrays []*Array // by id; id 0 is for instances with no cells
	unused []int
	serial int64
	memory memory
	census census
}

// census finds the most cells that are alive at once. It counts at steps, so that the order of
// free statements in different arms does not matter, and also when an array dies before any step.
type census struct {
	alive, peak int64
	clock       int64
}

func (c *census) step() {
	c.peak = max(c.peak, c.alive)
	c.clock++
}

func newHeap(limit int64) *heap {
	h := &heap{arrays: []*Array{nil}}
	h.memory.limit = limit
	h.memory.words.used, h.memory.offsets.used = &h.memory.used, &h.memory.used
	return h
}

func (h *heap) cell(address int64) (*Array, int32) {
	return h.arrays[address>>offsetBits], int32(address)
}

func (a *Array) bytes() int64 {
	return int64(unsafe.Sizeof(*a)) + 8*int64(a.cells)*int64(len(a.Var.Type.Fields))
}

// declare makes an instance for each lane, and returns their addresses.
func (w *worker) declare(d *code.Declaration, l *lanes, stmt *code.Stmt, get func(code.Reg) vec) (vec, *diag.Error) {
	a := w.newArray(d, l, get)
	if err := w.measure(a); err != nil || a.cells == 0 {
		return vec{}, err
	}
	if err := w.allocate(a, nil); err != nil {
		return vec{}, err
	}
	if w.observed && !d.Var.Global {
		w.identify(a, l, stmt)
	}
	if a.starts == nil && l.rows == nil {
		return vec{base: a.address(0) - int64(a.size)*int64(l.first), step: int64(a.size)}, nil
	}
	addresses := w.scratch.words.take(l.n)
	for k := range addresses {
		addresses[k] = a.address(a.Instance(k).First)
	}
	return column(addresses), nil
}

func (m *Machine) newArray(d *code.Declaration, l *lanes, get func(code.Reg) vec) *Array {
	a := &Array{
		Var: d.Var, name: d.Name, instances: l.n, shape: make([]vec, 0, 2*len(d.Lens)),
		counted: d.Counted, outside: d.Outside, global: m.node == nil, born: m.census.clock, home: m.home(),
	}
	for _, regs := range [...][]code.Reg{d.Lows, d.Lens} {
		for _, r := range regs {
			v := get(r)
			if !v.isUniform() {
				col := make([]int64, l.n)
				v.writeTo(col, l)
				v = column(col)
			}
			a.shape = append(a.shape, v)
		}
	}
	return a
}

// measure finds where each instance starts.
func (m *Machine) measure(a *Array) *diag.Error {
	total, sizes := int64(0), 1
	if slices.ContainsFunc(a.shape[len(a.shape)/2:], func(v vec) bool { return !v.isFormula() }) {
		sizes, a.starts = a.instances, make([]int32, 1, a.instances+1)
	}
	for k := range sizes {
		size := int64(a.instances / sizes)
		for dim := range a.Var.Type.Dims {
			_, length := a.bounds(k, dim)
			size = min(size*min(length, maxCells), maxCells)
			if length > maxCells {
				return m.tooLarge(a)
			}
		}
		if total += size; total >= maxCells {
			return m.tooLarge(a)
		}
		if a.starts != nil {
			a.starts = append(a.starts, int32(total))
		}
	}
	a.cells, a.size = int(total), int32(total/int64(a.instances))
	return nil
}

func (m *Machine) tooLarge(a *Array) *diag.Error {
	return m.memory.exceeded().Note("`%s` would have %s cells or more, which no flag allows", a.Var.Name, grouped(maxCells))
}

// allocate gives an array its cells, which are zero unless it is given some.
func (m *Machine) allocate(a *Array, fields [][]int64) *diag.Error {
	if err := m.memory.reserve(a.bytes()); err != nil {
		return err.Note("`%s` needs %s bytes", a.Var.Name, grouped(a.bytes()))
	}
	if m.memory.garbage+m.memory.used.Load() > m.memory.limit && m.memory.garbage > m.memory.limit/16 {
		m.collectGarbage()
	}
	for len(fields) < len(a.Var.Type.Fields) {
		fields = append(fields, m.newCells(a.cells))
	}
	m.install(a, fields)
	return nil
}

// newCells writes to each page of memory first. If a core read it first, the system would map
// shared zeros, and later stop all cores to replace them.
func (m *Machine) newCells(n int) []int64 {
	const perPage = 512
	cells := make([]int64, n)
	if n >= perPage {
		preferHugePages(cells)
		m.shareRange(n/perPage, int64(n)/16, func(_ *worker, from, to int) {
			for page := from; page < to; page++ {
				cells[page*perPage] = 0
			}
		})
	}
	return cells
}

// collectGarbage makes Go reuse the memory of dead arrays, which it would do too late for the limit.
func (m *Machine) collectGarbage() {
	for _, w := range m.workers {
		clear(w.regs) // they may borrow cells; a Declare has read its own by now
	}
	debug.FreeOSMemory()
	m.memory.garbage = 0
}

func (m *Machine) install(a *Array, fields [][]int64) {
	a.words, a.more = fields[0], fields[1:]
	if last := len(m.unused) - 1; last >= 0 {
		a.id, m.unused = m.unused[last], m.unused[:last]
		m.arrays[a.id] = a
	} else {
		a.id, m.arrays = len(m.arrays), append(m.arrays, a)
	}
	m.serial++
	a.Serial, a.alive = m.serial, int64(a.cells)
	if a.counted {
		m.census.alive += a.alive
	}
	m.effort += 200 + a.bytes()/8
}

// identify tells a listener's layout who declared each instance.
func (w *worker) identify(a *Array, l *lanes, stmt *code.Stmt) {
	a.owners, a.ids = make([]int64, l.n), slices.Clone(w.keys(l, stmt))
	declaration := arith.Hash(a.name, w.clock())
	for k := range a.ids {
		a.owners[k] = int64(w.identity(processor{l.page, l.row(k), stmt}).place)
		a.ids[k] = arith.Hash(declaration, a.ids[k])
	}
}

// free ends an instance, and the array with its last one.
func (m *Machine) free(address, cells int64) {
	if cells == 0 {
		return
	}
	a, _ := m.cell(address)
	if c := &m.census; a.counted {
		if a.born == c.clock {
			c.peak = max(c.peak, c.alive)
		}
		c.alive -= cells
	}
	if a.alive -= cells; a.alive == 0 {
		m.remove(a)
		if !m.observed {
			a.words, a.more = nil, nil // old records still point to the array
		}
		for _, w := range m.workers {
			if a.id < len(w.marks) && a.cells > maxRows {
				w.marks[a.id] = marks{}
			}
		}
	}
}

func (h *heap) remove(a *Array) {
	h.arrays[a.id], h.unused = nil, append(h.unused, a.id)
	h.memory.used.Add(-a.bytes())
	h.memory.garbage += a.bytes()
}

// valueOf finds the value of an operand. It borrows the cells of an array.
func (h *heap) valueOf(x code.Operand, read func(code.Reg) int64) Value {
	words := make([]int64, len(x.Regs))
	for i, r := range x.Regs {
		words[i] = read(r)
	}
	if x.InCell {
		a, offset := h.cell(words[0])
		return a.cellValue(offset)
	}
	return h.valueOfWords(x, words)
}

func (h *heap) valueOfWords(x code.Operand, words []int64) Value {
	v := Value{Type: x.Type, Fields: make([][]int64, len(x.Type.Fields))}
	if !x.Type.IsArray() {
		for field := range v.Fields {
			v.Fields[field] = words[field : field+1]
		}
		return v
	}
	v.Lows, v.Lens = words[1:1+x.Type.Dims], words[1+x.Type.Dims:]
	if cells := product(v.Lens); cells > 0 {
		a, offset := h.cell(words[0])
		v.Fields = a.slice(offset, cells).Fields
	}
	return v
}
