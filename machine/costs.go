package machine

import (
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
	"pram/machine/internal/frames"
)

// costs is what a run counts.
type costs struct {
	report  Report
	allWork int64 // of all threads
	free    int64 // the actions that are no work
}

// count adds the roster's step to the costs.
func (m *Machine) count() *diag.Error {
	r, limits := m.roster, &m.config.Limits
	if r.Active > 1 {
		m.costs.free += budget.ParallelStep
	}
	if r.Phase.Timing == code.Outside {
		m.costs.free += int64(r.Active)
		if slices.ContainsFunc(r.Parties, func(p frames.Party) bool { return p.Stmt.Draws }) {
			m.scene.Draws++
		}
		return nil
	}
	switch active := int64(r.Active); {
	case m.thread.steps >= limits.Steps:
		return budget.Exceeded("steps", limits.Steps)
	case active > limits.Work-m.costs.allWork:
		return budget.Exceeded("work", limits.Work)
	case active > limits.Processors:
		return budget.Exceeded("processors", limits.Processors)
	}
	time := m.costs.report.Time
	m.charge(1, int64(r.Active))
	m.profile.count(r, m.scene.Counts, m.costs.report.Time-time)
	return nil
}

// countFree counts the actions of a free statement.
func (c *costs) countFree(b *frames.Block, g *frames.Group) {
	kind := g.Stmt.Kind
	if kind == code.Loop || kind == code.Arms {
		c.free += int64(g.Size() * len(g.Stmt.Blocks))
	}
	if (kind == code.Fork || kind == code.Arms) && b.Body.Alone && !g.Stmt.Context.InArm() {
		c.free += budget.ParallelStep
	}
}

// Actions is the count so far that Limits.Actions bounds.
func (m *Machine) Actions() int64 {
	return m.costs.allWork + m.costs.free + m.scalar.Free + m.frames.Started + m.heap.Declared
}

// Effort is the count so far that Limits.Effort bounds.
func (m *Machine) Effort() int64 { return m.meter.Spent() }

// checkActions need not come after each, since only the total matters.
func (m *Machine) checkActions() *diag.Error {
	if limit := m.config.Limits.Actions; limit > 0 && m.Actions() > limit {
		return budget.Exceeded("actions", limit)
	}
	return nil
}

// charge counts some steps of equally many processors.
func (m *Machine) charge(steps, active int64) {
	if steps == 0 {
		return
	}
	c := compiled.Costs{Steps: steps, Work: steps * active, Processors: active}
	if procs := m.config.Procs; procs > 0 {
		c.Time = steps * ((active-1)/procs + 1)
	}
	if m.add(c); m.thread == m.main {
		m.heap.Census.Step()
	}
}

func (m *Machine) add(c compiled.Costs) {
	m.thread.steps, m.costs.allWork = m.thread.steps+c.Steps, m.costs.allWork+c.Work
	if r := &m.costs.report; m.thread == m.main {
		r.Work, r.Processors, r.Time = r.Work+c.Work, max(r.Processors, c.Processors), r.Time+c.Time
	} else {
		m.thread.node.request.Work += c.Work
	}
}

// Report returns the costs so far. A step that failed is counted.
func (m *Machine) Report() Report {
	r := m.costs.report
	r.Steps, r.Memory, r.Needs, r.LostUpdate = m.main.steps, m.heap.Census.Peak(), m.judge.Needs, m.judge.LostUpdate
	r.Lines, r.ProcCosts = m.profile.costs()
	r.Tangled = m.code.Tangled
	return r
}
