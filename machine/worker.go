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
	onDuty  atomic.Bool // a goroutine is helping as this worker
	scratch buffers     // for one job
	log     buffers     // for one batch
	records []record
	failure *failure // the first in the text that this worker has met

	// For judging:
	trial     int
	marks     []marks // by array
	intervals [][2]int64
	offsets   [maxRows]int32

	// For the present job:
	job      *job
	body     *code.Body
	stmt     *code.Stmt
	lanes    lanes // the job's, or fewer inside a conditional
	regs     []register
	view     int // changes with lanes, so that no register is read in another's order
	views    int
	keptView int // the view whose rows are in the log
	runs     []run
	guessing int // how many conditionals are trying both arms

	// In a stretch:
	beat   int
	at     []span  // the job's rows at each part and exit
	active []int64 // lanes, by beat
	spent  int64
}

type register struct {
	vec
	view int
	runs []run // of an address
}

func (m *Machine) newWorker() *worker {
	return &worker{Machine: m, scratch: m.memory.newBuffers(), log: m.memory.newBuffers()}
}

// evaluate runs the batch's jobs, and gathers their records.
func (m *Machine) evaluate() *diag.Error {
	t := &m.batch
	if err := m.spend(t.effort); err != nil {
		return m.placed(err, t.first())
	}
	m.runJobs()
	if failure := m.firstFailure(); failure != nil {
		return m.explain(failure)
	}
	m.gatherRecords()
	return nil
}

func (m *Machine) runJobs() {
	if t := &m.batch; t.serial || m.coresFor(t.effort) <= 1 {
		m.workers[0].runPages(0, len(t.jobs))
	} else {
		m.shareRange(len(t.jobs), t.effort, (*worker).runPages)
	}
}

func (m *Machine) gatherRecords() {
	t := &m.batch
	for i := range t.jobs {
		for k := range t.jobs[i].records {
			if r := &t.jobs[i].records[k]; r.Write {
				t.writes = append(t.writes, r)
			} else {
				t.reads = append(t.reads, r)
			}
		}
	}
}

// runPages runs the jobs of the pages whose first jobs are among from..<to.
func (w *worker) runPages(from, to int) {
	jobs := w.batch.jobs
	pageStart := func(i int) int {
		for i > 0 && i < len(jobs) && jobs[i].span.page == jobs[i-1].span.page {
			i++
		}
		return i
	}
	for i, end := pageStart(from), pageStart(to); i < end; i++ {
		j, logged := &jobs[i], len(w.records)
		w.job, w.body, w.runs, w.beat = j, j.page.block.body, w.runs[:0], 0
		if len(w.regs) < len(w.body.Init) {
			w.regs = make([]register, len(w.body.Init))
		}
		if w.batch.rounds > 0 {
			w.runAhead(j)
		} else {
			w.narrow(j.span.lanes(&w.scratch.offsets))
			w.stmt, j.passed, j.onward = j.stmt(), j.n, j.span.rows
			w.run(j.pc, w.stmt.End)
		}
		j.records = w.records[logged:]
		w.scratch.reset()
		if err := w.memory.check(); err != nil {
			w.beat, w.stmt, w.lanes = 0, j.stmt(), lanes{page: j.page, first: j.span.rows.next(0)}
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

func (w *worker) processor(k int) processor { return processor{w.lanes.page, w.lanes.row(k), w.stmt} }

func (w *worker) setTemp(r code.Reg, v vec) { w.regs[r].vec, w.regs[r].view = v, w.view }

func (w *worker) set(op *code.Op, v vec) {
	if w.body.Temp[op.Dst] {
		w.setTemp(op.Dst, v)
		return
	}
	w.write(&w.lanes, op.Dst, v, op.Defines && !w.lanes.page.block.packed())
	if w.regs[op.Dst].view = 0; op.Code.IsPure() {
		w.setTemp(op.Dst, v) // it borrows nothing that could change
	}
}

func (w *worker) newColumn() []int64 { return w.scratch.words.take(w.lanes.n) }

func (w *worker) column(v vec) []int64 { return w.columnOf(&w.lanes, v) }

func (w *worker) columnOf(l *lanes, v vec) []int64 {
	if !v.isFormula() {
		return v.col()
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
			if !w.test(op.Code-code.IfEq+code.Eq, op, pc+1 < to) {
				return true
			}
		case code.Next:
			w.test(code.Eq, op, false)
			next, _ := w.binary(code.WrapAdd, w.get(op.A), w.get(op.C))
			w.set(op, next)
		case code.Declare, code.Free, code.Entropy, code.Print, code.Compute, code.Tally:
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
	if v.isFormula() {
		return v
	}
	return column(append(w.newColumn()[:0], v.col()...))
}

// effect carries out an operation that involves the machine as a whole.
func (w *worker) effect(op *code.Op) *diag.Error {
	l, stmt := &w.lanes, w.stmt
	switch op.Code {
	case code.Declare:
		addresses, err := w.declare(op.Arg.(*code.Declaration), l, stmt, w.get)
		if err != nil {
			return err
		}
		w.set(op, addresses)
	case code.Free:
		addresses, cells := w.get(op.A), w.get(op.B)
		if cells.isUniform() && w.inOneArray(addresses) {
			w.free(addresses.at(l, 0), cells.base*int64(l.n))
			break
		}
		for k := range l.n {
			w.free(addresses.at(l, k), cells.at(l, k))
		}
	case code.Entropy:
		w.set(op, w.entropy(op.Arg.(bool)))
	case code.Print:
		for k := range l.n {
			read := func(r code.Reg) int64 { return w.get(r).at(l, k) }
			if err := w.printLine(op.Arg.([]code.Item), w.processor(k), read); err != nil {
				return err
			}
		}
	case code.Compute:
		for k, amounts := 0, w.get(op.A); k < l.n; k++ {
			w.node.request.Compute += arith.Float(amounts.at(l, k))
		}
	case code.Tally:
		if !op.Arg.(bool) {
			atomic.AddInt64(&w.counters[op.To], int64(l.n))
		}
	}
	return nil
}

// test notes in the job which lanes pass a comparison, and reports whether any do.
// If more tests follow, only those lanes go on.
func (w *worker) test(comparison code.Opcode, op *code.Op, more bool) bool {
	j, a, b := w.job, w.get(op.A), w.get(op.B)
	if holds, ok := w.shortcut(comparison, a, b); ok {
		j.passed *= int(holds.base)
		return j.passed > 0
	}
	var holds mask
	arith.Compare(comparison, holds[:], w.column(a), w.column(b))
	if j.passed = holds.count(); j.passed > 0 && j.passed < w.lanes.n {
		if j.onward = j.onward.pick(&holds); more {
			w.narrow((&span{page: j.page, n: j.passed, rows: j.onward}).lanes(&w.scratch.offsets))
		}
	}
	return j.passed > 0
}
