package machine

import (
	"cmp"
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// stepEffort is about what a step costs, apart from its statements.
const stepEffort = 250

// batch is what is being evaluated together: a step, or one free statement.
type batch struct {
	timing  code.Timing
	jobs    []job
	active  int
	effort  int64
	serial  bool
	groups  int
	reads   []*record
	writes  []*record
	ranks   []int32 // of each job's lanes, job after job; empty until asked for
	cursors []int
	trials  []trial
	heard   Step
	listed  bool // the jobs have their rows
	stretch *stretch
	rounds  int // of the stretch; 0 for a single statement

	judgeReads, judgeWrites, listening bool
}

// job is one span of a group that is being evaluated.
type job struct {
	lanes
	span    *span
	pc      int
	before  int // how many lanes the jobs before it have
	records []record
	passed  int  // how many lanes passed the statement's test
	onward  mask // and which

	// After a stretch, the onward rows are at one operation, and the others elsewhere.
	arrived int
	others  []arrival
}

func (j *job) stmt() *code.Stmt { return j.page.block.body.Stmts[j.pc] }

func (j *job) processor(row int) processor { return processor{j.page, row, j.stmt()} }

func (b *batch) begin(timing code.Timing) {
	*b = batch{
		timing: timing, jobs: b.jobs[:0], reads: b.reads[:0], writes: b.writes[:0], ranks: b.ranks[:0],
		cursors: b.cursors, trials: b.trials, heard: b.heard,
	}
}

func (m *Machine) endBatch() {
	for _, w := range m.workers {
		w.log.reset()
		w.records = w.records[:0]
	}
}

// due says which kind of step is next: those outside the model go first.
func (m *Machine) due() code.Timing {
	for _, b := range m.awake {
		for _, g := range b.groups {
			if b.body.Stmts[g.pc].Timing == code.Outside {
				return code.Outside
			}
		}
	}
	return code.Timed
}

// addJobs adds the groups of one block that belong to the batch. The jobs of one page follow one
// another, so that one core can have them all.
func (m *Machine) addJobs(b *block, groups []group) {
	t := &m.batch
	t.cursors = t.cursors[:0]
	for _, g := range groups {
		stmt, cursor := b.body.Stmts[g.pc], len(g.spans)
		if stmt.Timing == t.timing {
			cursor, t.groups, t.serial = 0, t.groups+1, t.serial || stmt.Serial
		}
		t.cursors = append(t.cursors, cursor)
	}
	t.jobs = slices.Grow(t.jobs, len(groups[0].spans))
	for next := 0; next < len(b.pages); {
		order := next
		next = len(b.pages)
		for i, g := range groups {
			if k := t.cursors[i]; k < len(g.spans) && g.spans[k].page.order == order {
				t.add(&g.spans[k], g.pc)
				t.cursors[i]++
			}
			if k := t.cursors[i]; k < len(g.spans) {
				next = min(next, g.spans[k].page.order)
			}
		}
	}
}

func (b *batch) add(s *span, pc int) {
	s.job = len(b.jobs)
	if s.job < cap(b.jobs) {
		b.jobs = b.jobs[:s.job+1]
	} else {
		b.jobs = append(b.jobs, job{})
	}
	j := &b.jobs[s.job]
	j.lanes, j.span, j.pc, j.before, j.records = lanes{page: s.page, n: s.n}, s, pc, b.active, nil
	b.active += s.n
	b.effort += j.effort()
}

func (j *job) effort() int64 { return controlEffort + j.stmt().Effort*int64(24+j.n)/3 }

// takeStep takes at least one step, and more if a single processor is awake.
func (m *Machine) takeStep(timing code.Timing, until int64) error {
	if b := m.awake[0]; len(m.awake) == 1 && (timing == code.Outside || m.fuel(until) > 0) && b.loner() >= 0 && !m.tuning.plain {
		m.rouse()
		return m.solo(b, until)
	}
	t := &m.batch
	t.begin(timing)
	for _, b := range m.awake {
		m.addJobs(b, b.groups)
	}
	defer m.endBatch()
	who := t.jobs[0].processor(t.jobs[0].span.rows.next(0))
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
			if b.body.Stmts[b.groups[i].pc].Timing == timing {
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
