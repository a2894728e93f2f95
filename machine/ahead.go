package machine

import (
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// A stretch is cut short at these, so that Ctrl-C is heard and the log of reads stays small.
const (
	maxRounds     = 1024
	stretchEffort = 400_000_000
	stretchReads  = 8 << 20
)

// planStretch decides how many rounds of which stretch the batch will run, if any.
func (m *Machine) planStretch(until int64) bool {
	t := &m.batch
	if t.timing != code.Timed || !t.jobsInOrder() || t.active == 1 || m.Profile || m.tuning.plain || m.fuel(until) < 2 {
		return false
	}
	s := m.stretchAt(t.jobs[0].page.block.body, t.jobs[0].pc)
	if s == nil {
		return false
	}
	active, beats := int64(t.active), int64(s.beats)
	rounds := min(m.fuel(until)/beats, (m.Limits.Work-m.work)/beats/active)
	most := min(maxRounds, stretchEffort/active/s.effort)
	if m.judgesReads() && s.reads > 0 {
		most = min(most, stretchReads/(active+maxRows)/int64(s.reads))
	}
	if !s.loops {
		most = 1
	}
	if active <= m.Limits.Processors {
		t.stretch, t.rounds = s, int(min(rounds, max(most, 1)))
	}
	return t.rounds > 0
}

// runStretch takes the steps of a stretch.
func (m *Machine) runStretch(first processor) error {
	t := &m.batch
	t.judgeWrites, t.judgeReads = true, m.judgesReads()
	t.effort = laneEffort(t.stretch.effort*int64(t.rounds), t.active, len(t.jobs))
	m.runJobs()
	active := make([]int64, t.rounds*t.stretch.beats+1)
	for _, w := range m.workers {
		for beat, lanes := range w.active {
			active[beat] += lanes
		}
		m.effort += w.spent
		w.active, w.spent = w.active[:0], 0
	}
	failure := m.firstFailure()
	m.gatherRecords()
	if err := m.judgeBeats(active, failure); err != nil {
		return m.blame(err, first)
	}
	m.leaveStretch(first.page.block)
	return m.blame(m.spend(stepEffort), first)
}

// judgeBeats counts and judges the beats in order, up to the first fault.
func (m *Machine) judgeBeats(active []int64, failed *failure) *diag.Error {
	t := &m.batch
	all, writes := t.reads, t.writes
	defer func() { t.reads = all }()
	slices.SortStableFunc(all, func(a, b *record) int { return a.beat - b.beat })
	reads := all
	for beat, lanes := range active {
		failsNow := failed != nil && failed.beat == beat
		if lanes > 0 && (!failsNow || failed.who.stmt.Timing == code.Timed) {
			m.charge(1, lanes)
		}
		if failsNow {
			return m.explain(failed)
		}
		n := 0
		for n < len(reads) && reads[n].beat == beat {
			n++
		}
		if t.reads, t.writes, reads = reads[:n], nil, reads[n:]; len(writes) > 0 && writes[0].beat == beat {
			t.writes = writes
		}
		if t.judgeReads = m.judgesReads(); n+len(t.writes) > 0 {
			if err := m.judgeAndCommit(); err != nil {
				return err
			}
		}
	}
	return nil
}

// leaveStretch sends the rows to where the stretch has led them.
func (m *Machine) leaveStretch(b *block) {
	t := &m.batch
	i, _ := b.find(t.jobs[0].pc)
	m.recycle(b.take(i))
	for _, pc := range append([]int{t.jobs[0].pc}, t.stretch.exits...) {
		spans := m.newSpans()
		for k := range t.jobs {
			j := &t.jobs[k]
			if j.arrived == pc {
				spans = append(spans, span{page: j.page, n: j.passed, rows: j.onward})
			}
			for i := range j.others {
				if j.others[i].pc == pc {
					spans = append(spans, j.others[i].span)
				}
			}
		}
		m.put(b, pc, spans)
	}
}

// runAhead takes one job through the batch's stretch.
func (w *worker) runAhead(j *job) {
	s, rounds := w.batch.stretch, w.batch.rounds
	w.at = slices.Grow(w.at[:0], len(s.parts)+len(s.exits))[:len(s.parts)+len(s.exits)]
	clear(w.at)
	w.at[0] = *j.span
	for round, ok := 0, true; round < rounds && w.at[0].n > 0 && ok; round++ {
		listed := 0 // how many lanes are in view, if they are the job's onward rows
		for k, p := range s.parts {
			if w.at[k].n > 0 {
				w.beat = round*s.beats + p.beat
				ok = w.runPart(k, p, &listed) && ok
			}
		}
		w.scratch.reset()
	}
	j.arrived, j.others = -1, j.others[:0]
	j.arrive(j.pc, &w.at[0])
	for exit, pc := range s.exits {
		j.arrive(pc, &w.at[len(s.parts)+exit])
	}
	if s.ends && w.at[0].n == 0 && len(j.page.block.groups) == 1 {
		w.dropVariables(j.page)
	}
}

// arrival is some rows that a stretch has led to an operation.
type arrival struct {
	pc int
	span
}

// arrive notes where rows have ended up. Most often all are at one place, which takes no memory.
func (j *job) arrive(pc int, rows *span) {
	switch {
	case rows.n == 0:
	case j.arrived < 0:
		j.arrived, j.passed, j.onward = pc, rows.n, rows.rows
	default:
		j.others = append(j.others, arrival{pc, *rows})
	}
}

func (w *worker) runPart(k int, p part, listed *int) bool {
	j, here := w.job, w.at[k]
	w.at[k].n, w.stmt = 0, w.body.Stmts[p.pc]
	if *listed != here.n || j.onward != here.rows {
		w.narrow(here.lanes(&w.scratch.offsets))
	}
	if w.stmt.Timing == code.Timed {
		for len(w.active) <= w.beat {
			w.active = append(w.active, 0)
		}
		w.active[w.beat] += int64(here.n)
	}
	w.spent += controlEffort + laneEffort(w.stmt.Effort, here.n, 1)
	j.passed, j.onward, w.runs, *listed = here.n, here.rows, w.runs[:0], 0
	if !w.run(p.pc, w.stmt.End) {
		return false
	}
	switch j.passed {
	case here.n:
		*listed = w.lanes.n
		w.at[p.onward].join(&here)
	case 0:
		w.at[p.away].join(&here)
	default:
		w.at[p.onward].join(&span{page: j.page, n: j.passed, rows: j.onward})
		here.rows.remove(&j.onward)
		here.n -= j.passed
		w.at[p.away].join(&here)
	}
	return true
}

// join adds other rows of the same page.
func (s *span) join(other *span) {
	if s.n == 0 {
		*s = *other
		return
	}
	s.rows.add(&other.rows)
	s.n += other.n
}

// dropVariables frees the columns of a page that has run its last statement, so that the next page
// finds them in the cache. The index stays, to name a processor in an error.
func (w *worker) dropVariables(p *page) {
	for _, r := range w.body.Slots {
		if r != w.body.Index.Regs[0] {
			w.forget(p, r)
		}
	}
}
