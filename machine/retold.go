package machine

import (
	"slices"

	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
)

// retold passes the steps of compiled code on to the network.
type retold struct {
	m    *Machine
	step Step
}

func newRetold(m *Machine) *retold {
	return &retold{m, Step{Node: -1, Batches: make([]Batch, 1), machine: m, retold: true}}
}

func (r *retold) Mark() func() { return r.m.audience.network.Mark() }

func (r *retold) Deal(parent Place, j, k int64) Place {
	if layout := r.m.audience.layout; layout != nil {
		return layout.Deal(parent, j, k)
	}
	return parent
}

// Hear drops the network's error, which lock-step will meet again.
func (r *retold) Hear(traced *compiled.Step) (effort int64, ok bool) {
	m, s := r.m, &r.step
	s.Number, s.Active, s.effort = m.thread.steps+traced.Number, len(traced.Places), 0
	s.Batches[0].places, s.Accesses = traced.Places, slices.Grow(s.Accesses[:0], len(traced.Uses))[:len(traced.Uses)]
	for k, use := range traced.Uses {
		a := &s.Accesses[k]
		a.At, a.Reference, a.Write, a.Array, a.use = use.Access.At, use.Access.Reference, use.Access.Write, use.Array, use
	}
	err := m.audience.network.Step(s)
	return s.effort, err == nil
}

// lonePlace is where the lone processor is.
func (m *Machine) lonePlace() Place {
	stack := m.scalar.Frames()
	place := Place(stack[0].Regs[code.Place])
	for k := range stack {
		place = m.frames.PlaceWithin(place, stack[k].Stmt().Context)
	}
	return place
}
