package machine

import (
	"maps"
	"slices"

	"pram/lang/ir"
	"pram/machine/internal/heap"
)

// State is the top-level variables of a session, which outlive each entry's Machine.
type State struct {
	heap   *heap.Heap
	vars   map[*ir.Var][]int64 // the fields of a scalar or tuple, or the view of an array
	steps  int64
	blocks int64 // spmd blocks that have run
}

// NewState starts a session.
func NewState() *State { return &State{heap: heap.New(), vars: map[*ir.Var][]int64{}} }

// Value returns a variable that an entry has declared. It borrows an array's cells.
func (s *State) Value(v *ir.Var) (Value, bool) {
	words, ok := s.vars[v]
	if !ok {
		return Value{}, false
	}
	return s.heap.Value(v.Type, words), true
}

// Bytes is the memory that the variables take.
func (s *State) Bytes() int64 { return s.heap.Memory.Used() }

// Retain forgets all but some variables, and frees the arrays that those do not show.
func (s *State) Retain(vars []*ir.Var) {
	maps.DeleteFunc(s.vars, func(v *ir.Var, _ []int64) bool { return !slices.Contains(vars, v) })
	s.sweep()
}

func (s *State) sweep() {
	var shown []int64
	for v, words := range s.vars {
		if v.Type.IsArray() {
			shown = append(shown, words[0])
		}
	}
	s.heap.Retain(shown)
}

// restore returns the words of an earlier entry's variable. One that is shared gets a cell for this entry.
func (m *Machine) restore(v *ir.Var) []int64 {
	words := m.config.State.vars[v]
	if !v.Shared {
		return words
	}
	return []int64{m.heap.Lend(v, heap.About{Global: true, Home: m.audience.home()}, slices.Clone(words))}
}

// Keep ends an entry that has succeeded, and makes its changes part of the session's state.
// The entry's Result stays readable.
func (m *Machine) Keep() {
	state := m.config.State
	for _, binding := range m.declared() {
		words := m.main.tree.Root.Words(binding.Regs, 0)
		if binding.InCell {
			words = slices.Concat(m.valueOf(binding.Operand, m.global).Fields...)
		}
		if binding.Var != m.program.Result {
			state.vars[binding.Var] = words
		}
	}
	state.steps, state.blocks = state.steps+m.main.steps, m.cluster.blocks
	m.endEntry()
}

// Discard ends an entry, and undoes all that it wrote.
func (m *Machine) Discard() {
	m.heap.Undo()
	m.endEntry()
}

func (m *Machine) endEntry() {
	if state := m.config.State; state != nil {
		m.heap = m.heap.Snapshot()
		state.sweep()
	}
}
