package machine

import (
	"pram/lang/diag"
	"pram/machine/internal/code"
)

// controlEffort is about what the scheduler spends on moving one span.
const controlEffort = 50

// enqueue notes that a block may have free statements to run.
func (t *thread) enqueue(b *block) {
	if !b.queued {
		b.queued, t.queue = true, append(t.queue, b)
	}
}

// settle runs free statements until every processor is at a step, or waits.
// Blocks take turns, so that the frames which they start can share pages.
func (m *Machine) settle() error {
	for i := 0; i < len(m.queue); i++ {
		b := m.queue[i]
		b.queued, m.queue[i] = false, nil
		if err := m.settleBlock(b); err != nil {
			return err
		}
	}
	m.queue = m.queue[:0]
	return nil
}

func (m *Machine) settleBlock(b *block) error {
	for pc := 0; ; {
		i, _ := b.find(pc)
		if i == len(b.groups) {
			return nil
		}
		pc = b.groups[i].pc
		op, stmt := &b.body.Ops[pc], b.body.Stmts[pc]
		switch {
		case stmt.Timing != code.Untimed:
			if !b.awake {
				b.awake, m.awake = true, append(m.awake, b)
			}
		case op.Code == code.Join:
			m.join(b, i)
		case op.Code == code.Exchange:
			return m.exchange(b, i)
		case op.Code != code.Wait:
			if err := m.runFree(b, i); err != nil {
				return err
			}
			if last := &b.body.Ops[stmt.End-1]; last.Code == code.Jump || last.Code == code.Next {
				pc = min(pc, int(last.To)-1)
			}
		}
		pc++
	}
}

// runFree runs the free statement of a group, and moves the group on.
func (m *Machine) runFree(b *block, i int) error {
	g := &b.groups[i]
	pc, who := g.pc, g.first()
	op := &b.body.Ops[pc]
	if !op.Code.IsControl() {
		m.batch.begin(phase{timing: code.Untimed})
		m.addJobs(b, b.groups[i:i+1])
		m.batch.effort += stepEffort / 2
		err := m.evaluate()
		if err == nil {
			m.moveOn(b, i)
		}
		m.endBatch()
		return m.blame(err, who)
	}
	err := m.spend(controlEffort * int64(len(g.spans)))
	if err == nil {
		err = m.control(b, i, op)
	}
	return m.blame(err, who)
}

func (m *Machine) control(b *block, i int, op *code.Op) (err *diag.Error) {
	pc := b.groups[i].pc
	next := pc + 1
	switch op.Code {
	case code.Jump:
		next = int(op.To)
	case code.Arms:
		starts := op.Arg.([]int32)
		for _, start := range starts[1:] {
			m.put(b, int(start), append(m.newSpans(), b.groups[i].spans...))
		}
	case code.Fork, code.Call:
		_, err = m.spawn(b, i)
		return err
	case code.Exit:
		m.exit(b, b.take(i))
		return nil
	case code.Fill:
		err = m.fillInput(op)
	case code.Reseed:
		m.draws = b.body.Init[op.A]
	case code.Spmd:
		err = m.beginCluster(op.Arg.(*code.Spawn))
	case code.Pause:
		m.paused = m.paused || op.Arg.(bool) || m.code.Watchful
	}
	if err == nil {
		m.put(b, next, b.take(i))
	}
	return err
}

// join lets go the rows whose team has nobody left inside the statement that ends here.
func (m *Machine) join(b *block, i int) {
	pc := b.groups[i].pc
	inside, _ := b.find(int(b.body.Ops[pc].To))
	if inside == i {
		m.put(b, pc+1, b.take(i))
		return
	}
	if b.packed() {
		var busy mask
		for _, g := range b.groups[inside:i] {
			busy.add(&g.spans[0].rows)
		}
		busy.spread(b.starts)
		free := b.groups[i].spans[0].rows
		free.remove(&busy)
		if free != (mask{}) {
			m.moveRows(b, i, &free, pc+1)
		}
	}
}

// moveOn sends the rows of a group that has been evaluated to their next statements.
func (m *Machine) moveOn(b *block, i int) {
	end := b.body.Stmts[b.groups[i].pc].End
	last, spans := &b.body.Ops[end-1], b.take(i)
	if last.Code < code.IfEq {
		m.put(b, end, spans)
		return
	}
	onward, away := spans[:0], m.newSpans()
	for k := range spans {
		s, j := &spans[k], &m.batch.jobs[spans[k].job]
		switch j.passed {
		case s.n:
			onward = append(onward, *s)
		case 0:
			away = append(away, *s)
		default:
			s.rows.remove(&j.onward)
			away = append(away, span{page: s.page, n: s.n - j.passed, rows: s.rows})
			onward = append(onward, span{page: s.page, n: j.passed, rows: j.onward})
		}
	}
	m.put(b, end, onward)
	m.put(b, int(last.To), away)
}
