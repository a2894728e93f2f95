package machine

import (
	"cmp"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// stepEffort is about what a step costs, apart from its statements.
const stepEffort = 250

// takeStep takes at least one step, and more if a single processor is awake.
func (m *Machine) takeStep(next phase, until int64) error {
	if b := m.awake[0]; len(m.awake) == 1 && (next.timing == code.Outside || m.fuel(until) > 0) && b.loner() >= 0 && !m.tuning.plain {
		m.rouse()
		return m.solo(b, until)
	}
	t := &m.batch
	t.begin(next)
	for _, b := range m.awake {
		m.addJobs(b, b.groups)
	}
	defer m.endBatch()
	who := t.first()
	if m.planStretch(until) {
		defer m.rouse()
		return m.runStretch(who)
	}
	if err := cmp.Or(m.count(), m.spend(stepEffort)); err != nil {
		return m.blame(err, who)
	}
	if err := m.perform(who); err != nil {
		return err
	}
	for _, b := range m.awake {
		// A step only leads forward, so going backward moves no row twice.
		for i := len(b.groups); i > 0; {
			i--
			if phaseOf(b.body.Stmts[b.groups[i].pc]) == next {
				m.moveOn(b, i)
			}
		}
	}
	m.rouse()
	return nil
}

// rouse hands the blocks that are awake back to settle.
func (t *thread) rouse() {
	for _, b := range t.awake {
		b.awake = false
		t.enqueue(b)
	}
	clear(t.awake)
	t.awake = t.awake[:0]
}

// count adds the batch to the costs.
func (m *Machine) count() *diag.Error {
	t := &m.batch
	if t.timing == code.Outside {
		for i := range t.jobs {
			if t.jobs[i].stmt().Draws {
				m.draws++
				break
			}
		}
		return nil
	}
	switch active := int64(t.active); {
	case m.steps >= m.Limits.Steps:
		return overLimit("steps", m.Limits.Steps)
	case active > m.Limits.Work-m.work:
		return overLimit("work", m.Limits.Work)
	case active > m.Limits.Processors:
		return overLimit("processors", m.Limits.Processors)
	}
	m.charge(1, int64(t.active))
	for i := 0; i < len(t.jobs) && m.Profile; i++ {
		line := t.jobs[i].stmt().Line
		m.counters[line*code.Counters+code.CountWork] += int64(t.jobs[i].n)
		if m.lastStep[line] != m.work {
			m.lastStep[line] = m.work
			m.counters[line*code.Counters+code.CountSteps]++
		}
	}
	return nil
}

// charge counts some steps of equally many processors.
func (m *Machine) charge(steps, active int64) {
	if steps == 0 {
		return
	}
	m.steps += steps
	m.work += steps * active
	if m.node != nil {
		m.node.request.Work += steps * active
		return
	}
	m.census.step()
	m.report.Work += steps * active
	m.report.Processors = max(m.report.Processors, active)
	if m.Procs > 0 {
		m.report.Time += steps * ((active-1)/m.Procs + 1)
	}
}

// judgesReads reports whether a concurrent read could still be an error, or change what the run needs.
func (m *Machine) judgesReads() bool {
	return m.tuning.plain || !m.Model.ConcurrentReads || !m.report.Needs.ConcurrentReads && m.node == nil
}

// listJobs gives the jobs their rows, which only ranks and listeners need.
func (m *Machine) listJobs() {
	t := &m.batch
	for i := 0; i < len(t.jobs) && !t.listed; i++ {
		t.jobs[i].lanes = t.jobs[i].span.lanes(&m.workers[0].log.offsets)
	}
	t.listed = true
}

// perform evaluates a step, judges it, stores its writes, and tells the listener.
func (m *Machine) perform(first processor) error {
	t := &m.batch
	timed := t.timing == code.Timed
	t.listening = timed && m.Listener != nil
	t.judgeWrites = t.active > 1
	t.judgeReads = timed && t.active > 1 && m.judgesReads()
	t.heard.Clash = Clash{}

	fault := m.evaluate()
	if fault == nil {
		fault = m.judgeAndCommit()
	}
	if fault == nil {
		fault = m.flushLines()
	}
	if t.listening {
		if err := m.tell(fault); err != nil && fault == nil {
			return m.blame(asDiag(err), first)
		}
	}
	if fault != nil {
		return m.blame(fault, first)
	}
	return nil
}
