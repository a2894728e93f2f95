package machine

import (
	"pram/lang/diag"
	"pram/machine/internal/code"
)

// commit stores the step's writes.
func (m *Machine) commit(collided bool) *diag.Error {
	t := &m.batch
	policy := m.Model.Writes
	switch {
	case t.timing == code.Outside && (policy == Exclusive || policy == Common):
		policy = Priority
	case collided && policy == Exclusive:
		return m.writeConflict(t.writes)
	}
	folds := false
	for _, r := range t.writes {
		folds = folds || r.Fold != 0
		if r.array.saved != nil {
			m.journalRun(&r.run)
		}
	}
	if collided || folds {
		return m.combine(policy, collided)
	}
	if m.coresFor(int64(t.active)) <= 1 {
		storeAll(t.writes)
	} else {
		m.shareRange(len(t.writes), int64(t.active), func(_ *worker, from, to int) { storeAll(t.writes[from:to]) })
	}
	return nil
}

func storeAll(writes []*record) {
	for _, r := range writes {
		for field := range r.Fields {
			r.store(r.values[field*r.n:][:r.n], field)
		}
	}
}
