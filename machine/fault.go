package machine

import (
	"cmp"
	"errors"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// failure is an operation that had no result for one processor.
type failure struct {
	who      processor
	pc       int
	beat     int // within a stretch
	operands [5]int64
	err      *diag.Error // if it is known without looking at the operands
}

func (f *failure) at() diag.Span { return f.who.page.block.body.Spans[f.pc] }

// diagnose finds the first processor for which an operation failed.
func (w *worker) diagnose(pc int) {
	op, l := &w.body.Ops[pc], &w.lanes
	for k := 0; k < l.n && w.guessing == 0; k++ {
		var in [5]int64
		for i, r := range [...]code.Reg{op.A, op.B, op.C, op.D, op.E} {
			in[i] = w.get(r).at(l, k)
		}
		if _, fault := w.apply(op, in[0], in[1], in[2], in[3], in[4]); fault < 0 {
			w.failure = w.first(w.failure, &failure{who: w.processor(k), pc: pc, beat: w.beat, operands: in})
			if !l.page.block.packed() {
				return
			}
		}
	}
}

func (w *worker) abort(pc int, err *diag.Error) {
	w.failure = w.first(w.failure, &failure{who: processor{w.lanes.page, w.lanes.first, w.stmt}, pc: pc, beat: w.beat, err: err})
}

// first picks the failure that is earlier in the text, or else the earlier processor's.
func (m *Machine) first(a, b *failure) *failure {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	order := cmp.Or(a.beat-b.beat, cmp.Compare(a.who.stmt.Timing, b.who.stmt.Timing), earlier(a.at(), b.at()))
	if order == 0 {
		order = cmp.Or(a.stage()-b.stage(), m.compare(a.who, b.who))
	}
	if order <= 0 {
		return a
	}
	return b
}

// stage orders the operations that share a place, such as the subscripts of one element.
func (f *failure) stage() (stage int) {
	body := f.who.page.block.body
	for pc := f.pc - 1; pc >= 0 && body.Stmts[pc] == f.who.stmt; pc-- {
		if body.Spans[pc] == f.at() && body.Ops[pc].Code == code.Row {
			stage++
		}
	}
	return stage
}

func (m *Machine) firstFailure() (first *failure) {
	for _, w := range m.workers {
		first, w.failure = m.first(first, w.failure), nil
	}
	return first
}

func (m *Machine) explain(f *failure) *diag.Error {
	err, in := f.err, f.operands
	switch op := &f.who.page.block.body.Ops[f.pc]; {
	case err != nil:
	case op.Code == code.Locate || op.Code == code.Load:
		err = arith.BadIndex(&op.Arg.(*code.Access).Subject, f.at(), in)
	case op.Code == code.Own:
		array, offset := m.cell(in[0])
		err = m.node.trespass(f.at(), array, offset)
	case op.Code == code.Guard:
		array, offset := m.cell(in[0])
		err = diag.Errorf(diag.Runtime, f.at(), "code outside the model cannot write %s", array.CellName(offset)).
			Note("a print, an assert and an input's default cost nothing, so they may write only what they declare").
			Hint("work on a copy, as in `var B = A`, or call the proc in a statement of its own")
	default:
		err = arith.Explain(op, f.at(), in)
	}
	if err.Kind == diag.Runtime && f.who.stmt.Timing == code.Timed {
		err.With("step", m.steps)
	}
	return m.placed(err, f.who)
}

// placed adds to an error what is known about the processor that met it.
func (m *Machine) placed(err *diag.Error, who processor) *diag.Error {
	if err == m.blamed || err.Kind == diag.Conflict {
		return err
	}
	m.blamed = err
	if err.Span.File == nil {
		err.Span = who.stmt.At
	}
	err.Calls = m.calls(who)
	if name := m.name(who); name != firstProcessor && err.Kind == diag.Runtime {
		err.With("processor", name).Note("this happened on %s", describe(name))
	}
	if m.node != nil && err.Details["node"] == nil {
		err.With("node", m.node.id)
	}
	return err
}

// blame is placed for an error that may be nil.
func (m *Machine) blame(err *diag.Error, who processor) error {
	if err == nil {
		return nil
	}
	return m.placed(err, who)
}

// asDiag turns the error of a listener or a writer into one that can be given a place.
func asDiag(err error) *diag.Error {
	if found, ok := errors.AsType[*diag.Error](err); ok {
		return found
	}
	return &diag.Error{Kind: diag.Runtime, Message: err.Error(), Cause: err}
}
