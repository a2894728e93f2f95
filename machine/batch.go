package machine

import (
	"slices"

	"pram/machine/internal/code"
)

// batch is what is being evaluated together: a step, or one free statement.
type batch struct {
	phase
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

// first is the processor that an error of the whole batch points to.
func (b *batch) first() processor { return b.jobs[0].processor(b.jobs[0].span.rows.next(0)) }

func (b *batch) begin(p phase) {
	*b = batch{
		phase: p, jobs: b.jobs[:0], reads: b.reads[:0], writes: b.writes[:0], ranks: b.ranks[:0],
		cursors: b.cursors, trials: b.trials, heard: b.heard,
	}
}

func (m *Machine) endBatch() {
	for _, w := range m.workers {
		w.log.reset()
		w.records = w.records[:0]
	}
}

// due says which kind of step is next. Those outside the model go first, and of them prints go
// last, so that a line whose values take calls to compute keeps its place in processor order.
func (m *Machine) due() (next phase) {
	next.timing = code.Timed
	for _, b := range m.awake {
		for _, g := range b.groups {
			if stmt := b.body.Stmts[g.pc]; stmt.Timing == code.Outside {
				if next = phaseOf(stmt); !next.prints {
					return next
				}
			}
		}
	}
	return next
}

// phase is what the statements of one batch have in common.
type phase struct {
	timing code.Timing
	prints bool
}

func phaseOf(stmt *code.Stmt) phase { return phase{stmt.Timing, stmt.Prints} }

// addJobs adds the groups of one block that belong to the batch. The jobs of one page follow one
// another, so that one core can have them all.
func (m *Machine) addJobs(b *block, groups []group) {
	t := &m.batch
	t.cursors = t.cursors[:0]
	for _, g := range groups {
		stmt, cursor := b.body.Stmts[g.pc], len(g.spans)
		if phaseOf(stmt) == t.phase {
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
	b.effort += controlEffort + laneEffort(j.stmt().Effort, s.n, 1)
}

// laneEffort is about what some operations cost for lanes that lie in some pages.
func laneEffort(operations int64, lanes, pages int) int64 {
	const perPage = 24 // starting an operation costs as much as this many lanes
	return operations * int64(lanes+perPage*pages) / 3
}
