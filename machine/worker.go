package machine

import (
	"sync/atomic"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// worker evaluates statements in columns, for one job at a time.
type worker struct {
	*Machine
	scratch buffers // for one job
	log     buffers // for one batch
	records []record
	failure *failure // the first in the text that this worker has met
	marks   []marks  // by array
	trial   int

	job      *job
	body     *code.Body
	lanes    lanes // the job's, or fewer inside a conditional
	regs     []register
	view     int // changes with lanes, so that no register is read in another's order
	views    int
	runs     []run
	guessing int // how many conditionals are trying both arms
}

type register struct {
	vec
	view int
	runs []run // of an address
}

func (m *Machine) newWorker() *worker {
	return &worker{Machine: m, scratch: m.memory.newBuffers(), log: m.memory.newBuffers()}
}

// evaluate runs the jobs of a free statement.
func (m *Machine) evaluate() error {
	if err := m.evaluateStep(); err != nil {
		return err
	}
	return nil
}

// evaluateStep runs the batch's jobs, and gathers their records.
func (m *Machine) evaluateStep() *diag.Error {
	t := &m.batch
	if err := m.spend(t.effort); err != nil {
		return m.placed(err, t.jobs[0].processor(t.jobs[0].span.rows.next(0)))
	}
	if t.serial || m.coresFor(t.effort) <= 1 {
		m.workers[0].runJobs(0, len(t.jobs))
	} else {
		m.shareRange(len(t.jobs), t.effort, (*worker).runJobs)
	}
	if err := m.firstFailure(); err != nil {
		return err
	}
	for i := range t.jobs {
		for k := range t.jobs[i].records {
			if r := &t.jobs[i].records[k]; r.Write {
				t.writes = append(t.writes, r)
			} else {
				t.reads = append(t.reads, r)
			}
		}
	}
	return nil
}

// runJobs runs the jobs of the pages whose first jobs are among from..<to.
func (w *worker) runJobs(from, to int) {
	jobs := w.batch.jobs
	pageStart := func(i int) int {
		for i > 0 && i < len(jobs) && jobs[i].span.page == jobs[i-1].span.page {
			i++
		}
		return i
	}
	for i, end := pageStart(from), pageStart(to); i < end; i++ {
		j, logged := &jobs[i], len(w.records)
		j.lanes = j.span.lanes(&w.log.offsets)
		w.job, w.body, w.runs = j, j.page.block.body, w.runs[:0]
		if len(w.regs) < len(w.body.Init) {
			w.regs = make([]register, len(w.body.Init))
		}
		w.narrow(j.lanes)
		w.run(j.pc, j.stmt().End)
		j.records = w.records[logged:]
		w.scratch.reset()
		if err := w.memory.check(); err != nil {
			w.abort(j.pc, err)
			return
		}
	}
}

func (w *worker) narrow(l lanes) {
	w.views++
	w.lanes, w.view = l, w.views
}

func (w *worker) get(r code.Reg) vec {
	reg := &w.regs[r]
	if reg.view != w.view {
		reg.vec, reg.view = w.read(&w.lanes, r), w.view
	}
	return reg.vec
}

func (w *worker) setTemp(r code.Reg, v vec) { w.regs[r].vec, w.regs[r].view = v, w.view }

func (w *worker) set(op *code.Op, v vec) {
	if w.body.Temp[op.Dst] {
		w.setTemp(op.Dst, v)
		return
	}
	w.write(&w.lanes, op.Dst, v, op.Defines && !w.lanes.page.block.packed())
	w.regs[op.Dst].view = 0
}

func (w *worker) newColumn() []int64 { return w.scratch.words.take(w.lanes.n) }

func (w *worker) column(v vec) []int64 { return w.columnOf(&w.lanes, v) }

func (w *worker) columnOf(l *lanes, v vec) []int64 {
	if v.col != nil {
		return v.col
	}
	col := w.scratch.words.take(l.n)
	v.writeTo(col, l)
	return col
}

// run carries out the operations from..<to for the present lanes, and reports whether all succeeded.
func (w *worker) run(from, to int) bool {
	for pc := from; pc < to; pc++ {
		op, ok := &w.body.Ops[pc], true
		switch op.Code {
		case code.Nop, code.Shuffle:
		case code.Move:
			w.set(op, w.get(op.A))
		case code.Copy:
			w.set(op, w.duplicate(w.get(op.A)))
		case code.When:
			if !w.when(pc) {
				return false
			}
			pc = int(w.body.Ops[op.To-1].To) - 1
		case code.Locate:
			w.regs[op.Dst].runs, ok = w.locate(op)
		case code.Load:
			var runs []run
			if runs, ok = w.locate(op); ok {
				w.fetch(op, runs)
			}
		case code.Fetch:
			w.fetch(op, w.regs[op.A].runs)
		case code.Store:
			w.store(op)
		case code.Own, code.Guard:
			w.setTemp(op.A, w.addresses(w.regs[op.A].runs))
			_, ok = w.lanewise(op)
		case code.IfEq, code.IfNe, code.IfLt, code.IfLe:
			w.test(op.Code-code.IfEq+code.Eq, w.get(op.A), w.get(op.B))
		case code.Next:
			w.test(code.Eq, w.get(op.A), w.get(op.B))
			next, _ := w.binary(code.WrapAdd, w.get(op.A), w.get(op.C))
			w.set(op, next)
		case code.Declare, code.Free, code.Entropy, code.Print, code.Tally:
			if err := w.effect(op); err != nil {
				w.abort(pc, err)
				return false
			}
		default:
			var result vec
			if result, ok = w.compute(op); ok {
				w.set(op, result)
			}
		}
		if !ok {
			w.diagnose(pc)
			return false
		}
	}
	return true
}

func (w *worker) duplicate(v vec) vec {
	if v.col == nil {
		return v
	}
	return vec{col: append(w.newColumn()[:0], v.col...)}
}

// effect carries out an operation that involves the machine as a whole.
func (w *worker) effect(op *code.Op) *diag.Error {
	l, stmt := &w.lanes, w.job.stmt()
	switch op.Code {
	case code.Declare:
		addresses, err := w.declare(op.Arg.(*code.Declaration), l, stmt, w.get)
		if err != nil {
			return err
		}
		w.set(op, addresses)
	case code.Free:
		addresses, cells := w.get(op.A), w.get(op.B)
		for k := range l.n {
			w.free(addresses.at(l, k), cells.at(l, k))
		}
	case code.Entropy:
		w.set(op, w.entropy(op.Arg.(bool)))
	case code.Print:
		for k := range l.n {
			read := func(r code.Reg) int64 { return w.get(r).at(l, k) }
			if err := w.printLine(op.Arg.([]code.Item), w.job.processor(l.row(k)), read); err != nil {
				return err
			}
		}
	case code.Tally:
		if !op.Arg.(bool) {
			atomic.AddInt64(&w.counters[op.To], int64(l.n))
		}
	}
	return nil
}

// test notes in the job which lanes pass a comparison.
func (w *worker) test(comparison code.Opcode, a, b vec) {
	j := w.job
	if holds, ok := w.shortcut(comparison, a, b); ok {
		j.passed = int(holds.base) * j.n
		return
	}
	var holds mask
	arith.Compare(comparison, holds[:], w.column(a), w.column(b))
	if j.passed = holds.count(); j.passed > 0 && j.passed < j.n {
		j.onward = j.span.rows.pick(&holds)
	}
}
