package machine

import (
	"maps"
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/code"
)

// State is the top-level variables of a session, which outlive each entry's Machine.
type State struct {
	heap  *heap
	vars  map[*ir.Var][]int64 // the fields of a scalar or tuple, or the view of an array
	steps int64
	nodes int64 // spmd blocks that have run
}

// NewState starts a session.
func NewState() *State { return &State{heap: newHeap(0), vars: map[*ir.Var][]int64{}} }

// Value returns a variable that an entry has declared. It borrows an array's cells.
func (s *State) Value(v *ir.Var) (Value, bool) {
	words, ok := s.vars[v]
	if !ok {
		return Value{}, false
	}
	return s.heap.valueOfWords(code.Operand{Type: v.Type}, words), true
}

// Retain forgets all but some variables, and frees the arrays that those do not show.
func (s *State) Retain(vars []*ir.Var) {
	maps.DeleteFunc(s.vars, func(v *ir.Var, _ []int64) bool { return !slices.Contains(vars, v) })
	s.sweep()
}

// sweep frees the arrays that no variable shows, and makes the others' changes undoable.
func (s *State) sweep() {
	shown := map[int]bool{}
	for v, words := range s.vars {
		if v.Type.IsArray() {
			shown[int(words[0]>>offsetBits)] = true
		}
	}
	used := int64(0)
	for id, a := range s.heap.arrays {
		switch {
		case a == nil:
		case !shown[id]:
			s.heap.remove(a)
		default:
			if used += a.bytes(); a.saved == nil {
				a.saved = make([]bool, a.cells>>pieceBits+1)
			}
		}
	}
	s.heap.memory.used.Store(used)
}

func (m *Machine) resume(s *State) {
	m.heap, m.entry.stepsBefore, m.cluster.blocks = s.heap, s.steps, s.nodes
	m.memory.limit, m.census = m.Limits.Memory, census{}
	for _, a := range m.arrays {
		if a != nil {
			a.home, a.owners, a.ids = m.home(), nil, nil
		}
	}
}

// entry is what it takes to undo a session's entry: a copy of each piece of an older array, made
// before the piece was first written.
type entry struct {
	stepsBefore int64
	journal     []piece
}

const pieceBits = 9

type piece struct {
	array  *Array
	number int32
	old    Value
}

func (p *piece) cells() Value {
	first := p.number << pieceBits
	return p.array.slice(first, int64(min(1<<pieceBits, p.array.cells-int(first))))
}

// journal must come before some cells are written.
func (m *Machine) journal(a *Array, first int32, cells int) {
	if a.saved == nil {
		return
	}
	for number := first >> pieceBits; number <= (first+int32(cells)-1)>>pieceBits; number++ {
		if !a.saved[number] {
			a.saved[number] = true
			p := piece{array: a, number: number}
			for _, field := range p.cells().Fields {
				p.old.Fields = append(p.old.Fields, slices.Clone(field))
				m.memory.used.Add(bytesOf(field))
			}
			m.entry.journal = append(m.entry.journal, p)
		}
	}
}

func (m *Machine) journalRun(r *run) {
	if r.isDense() {
		m.journal(r.array, r.first, r.n)
		return
	}
	for k := range r.n {
		m.journal(r.array, r.offset(k), 1)
	}
}

// restore returns the words that an entry starts with for an earlier entry's variable.
func (m *Machine) restore(v *ir.Var) []int64 {
	words := m.State.vars[v]
	if !v.Shared {
		return words
	}
	cell := &Array{Var: v, name: code.HashName(v.Name), instances: 1, size: 1, cells: 1, global: true, home: m.home()}
	m.install(cell, m.valueOfWords(code.Operand{Type: v.Type}, slices.Clone(words)).Fields)
	return []int64{cell.address(0)}
}

// Keep ends an entry that has succeeded, and makes its changes part of the session's state.
// The entry's Result stays readable.
func (m *Machine) Keep() {
	read := m.main.root.reader(0)
	for _, binding := range m.declared() {
		var words []int64
		for _, r := range binding.Regs {
			words = append(words, read(r))
		}
		if binding.InCell {
			words = slices.Concat(m.valueOf(binding.Operand, read).Fields...)
		}
		if binding.Var != m.program.Result {
			m.State.vars[binding.Var] = words
		}
	}
	m.State.steps, m.State.nodes = m.State.steps+m.main.steps, m.cluster.blocks
	m.endEntry()
}

// Discard ends an entry, and undoes all that it wrote.
func (m *Machine) Discard() {
	for _, p := range m.entry.journal {
		for field, words := range p.cells().Fields {
			copy(words, p.old.Fields[field])
		}
	}
	m.endEntry()
}

func (m *Machine) endEntry() {
	for _, p := range m.entry.journal {
		p.array.saved[p.number] = false
	}
	if m.entry.journal = nil; m.State != nil {
		m.heap = &heap{arrays: slices.Clone(m.arrays), census: m.census} // so that the entry can still be looked at
		m.State.sweep()
	}
}
