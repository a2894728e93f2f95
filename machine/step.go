package machine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
	"pram/machine/internal/eval"
	"pram/machine/internal/frames"
	"pram/machine/internal/judge"
)

// stepEffort is about what a step costs, apart from its statements.
const stepEffort = 250

// advance runs the present thread until it has taken enough steps, or has nothing to run.
func (m *Machine) advance(until int64) *diag.Error {
	for t := m.thread; ; {
		if b := t.tree.Only(); b != nil && len(b.Groups) == 1 {
			if err := m.runAlone(b, until); err != nil {
				return err
			}
		}
		if err := m.settle(until); err != nil || len(t.tree.Awake) == 0 || t.paused {
			return err
		}
		next := t.tree.Due()
		if next.Timing == code.Timed && t.steps >= until {
			return nil
		}
		var err *diag.Error
		if b := t.tree.Awake[0]; len(t.tree.Awake) == 1 && m.mayRunAlone(b) && (next.Timing == code.Outside || m.stepsAlone(until) > 0) {
			t.tree.Requeue()
			err = m.runAlone(b, until)
		} else {
			err = m.takeStep(next)
		}
		if err != nil {
			return err
		}
	}
}

// settle runs free statements until every processor is at a step, or waits.
func (m *Machine) settle(until int64) *diag.Error {
	tree := m.thread.tree
	for b := tree.Dequeue(); b != nil; b = tree.Dequeue() {
		for at := 0; ; {
			i, _ := b.Find(at)
			if i == len(b.Groups) {
				break
			}
			m.meter.Add(int64(len(b.Groups))) // finding and moving a group passes over the others
			stmt := b.Groups[i].Stmt
			if stmt.Kind == code.Exchange {
				if err := m.exchange(b, i); err != nil {
					return err
				}
				break
			}
			if m.worthOffering(b) {
				tree.Enqueue(b)
				if err := m.runAlone(b, until); err != nil {
					return err
				}
				break
			}
			if err := m.runFree(b, i); err != nil {
				return err
			}
			at = min(stmt.Index+1, stmt.Next)
		}
	}
	return nil
}

// runFree runs the statement of a group and moves the group on, unless it takes a step or must wait.
func (m *Machine) runFree(b *frames.Block, i int) *diag.Error {
	g := &b.Groups[i]
	m.costs.countFree(b, g)
	switch {
	case g.Stmt.Timing != code.Untimed:
		m.thread.tree.Wake(b)
		return nil
	case g.Stmt.Kind == code.Join:
		b.Join(i)
		m.meter.Add(moveEffort(b))
		return nil
	case g.Stmt.Kind == code.Wait:
		return nil
	case g.Stmt.Evaluates():
		m.roster.Begin(frames.Phase{})
		m.roster.Add(b, b.Groups[i:i+1])
		err := m.evaluate(stepEffort/2, eval.Logging{})
		if err == nil {
			b.MoveGroupOn(i, m.roster)
		}
		return err
	}
	who := g.First()
	err := m.meter.Spend(moveEffort(b) * int64(len(g.Spans)))
	if err == nil {
		err = m.control(b, i)
	}
	return m.placed(err, who)
}

// moveEffort is about what it takes to move one span of a block. Teams that share a page must be told apart.
func moveEffort(b *frames.Block) int64 { return frames.MoveEffort * (1 + 3*arith.Truth(b.Packed())) }

// control carries out a statement that has no operations.
func (m *Machine) control(b *frames.Block, i int) (err *diag.Error) {
	stmt := b.Groups[i].Stmt
	switch stmt.Kind {
	case code.Arms:
		b.Split(i)
		return nil
	case code.Fork, code.Call:
		_, err = m.thread.tree.Spawn(b, i)
		return err
	case code.Exit:
		if m.thread.tree.Exit(b, i); m.main.tree.Done {
			return m.checkActions()
		}
		return nil
	case code.Fill:
		err = m.fillInput(stmt.Input)
	case code.Reseed:
		m.scene.Draws = stmt.Word
	case code.Spmd:
		err = m.beginCluster(stmt.Spawn)
	case code.Pause:
		m.thread.paused = m.thread.paused || stmt.Word == 1 || m.code.Watchful
	}
	if err == nil {
		b.Move(i, stmt.Onward())
	}
	return err
}

// takeStep takes one step, in the model or outside it.
func (m *Machine) takeStep(phase frames.Phase) *diag.Error {
	tree, r := m.thread.tree, m.roster
	r.Begin(phase)
	for _, b := range tree.Awake {
		r.Add(b, b.Groups)
	}
	if err := m.count(); err != nil {
		return m.placed(err, r.First())
	}
	heard := phase.Timing == code.Timed && m.audience.present && len(m.audience.listeners) > 0
	model := m.costs.report.Model
	m.step = judge.Step{Number: m.thread.steps, Clock: m.clock(), Node: m.scene.Node, Roster: r, Reads: m.step.Reads[:0], Writes: m.step.Writes[:0]}
	fault := m.evaluate(stepEffort, eval.Logging{
		Reads:  phase.Timing == code.Timed && r.Active > 1 && m.judge.MindsReads(m.thread != m.main),
		All:    heard,
		Echoes: !heard && model.Writes != Sum && m.config.Winner != LastWriter,
		AtOnce: m.mayStoreAtOnce(),
	})
	if fault == nil {
		fault = m.rule(heard)
	}
	if heard {
		fault = cmp.Or(fault, m.placed(m.tell(fault), r.First()))
	}
	if fault != nil {
		return fault
	}
	for _, b := range tree.Awake {
		b.MoveOn(r)
	}
	tree.Requeue()
	return nil
}

// mayStoreAtOnce reports whether a wide step's writes need not wait for its end. If it fails, some have
// landed, so nobody may be looking.
func (m *Machine) mayStoreAtOnce() bool {
	r, tuning := m.roster, &m.config.tuning
	if r.Active < tuning.bigTeam || tuning.plain || m.audience.present || m.audience.follower != nil {
		return false
	}
	if m.shortcuts.unshared == nil {
		m.shortcuts.unshared = compiled.Unshared(m.code.Main)
	}
	stmt := r.Parties[0].Stmt
	return m.shortcuts.unshared[stmt] && !slices.ContainsFunc(r.Parties, func(p frames.Party) bool { return p.Stmt != stmt })
}

// evaluate runs the roster's statements, which cost some effort besides their own.
func (m *Machine) evaluate(effort int64, logging eval.Logging) *diag.Error {
	if m.freedMuch {
		m.forget()
	}
	if err := m.meter.Spend(effort + m.roster.Effort); err != nil {
		return m.placed(err, m.roster.First())
	}
	m.scene.Clock = m.clock()
	m.audience.follower.Before(m.roster, m.thread.steps)
	failure, more := m.evaluator.Evaluate(m.roster, logging)
	if m.meter.Add(more); failure != nil {
		return m.explain(failure)
	}
	m.audience.follower.After(m.roster)
	return nil
}

// forget lets go of all that the last step has touched.
func (m *Machine) forget() {
	m.evaluator.Forget()
	m.judge.Forget()
	m.step.Reads, m.step.Writes, m.freedMuch = nil, nil, false
}

// rule has the step judged and its writes stored, and then writes its lines.
func (m *Machine) rule(heard bool) *diag.Error {
	for _, r := range m.evaluator.Records {
		if r.Access.Write {
			m.step.Writes = append(m.step.Writes, r)
		} else {
			m.step.Reads = append(m.step.Reads, r)
		}
	}
	if heard {
		m.audience.saveOld(m.step.Writes)
	}
	if fault := m.judge.Rule(&m.step); fault.Err != nil {
		return m.dated(fault.Err, fault.Who)
	}
	return m.placed(m.flushLines(m.roster.InOrder()), m.roster.First())
}

func (m *Machine) explain(f *eval.Failure) *diag.Error { return m.dated(m.scene.Explain(f), f.Who) }

// dated is placed for an error that a statement has met, in a step or outside the model.
func (m *Machine) dated(err *diag.Error, who frames.Processor) *diag.Error {
	if err.Kind == diag.Runtime && who.Stmt.Timing == code.Timed {
		err.With("step", m.thread.steps)
	}
	return m.placed(err, who)
}

// placed adds to an error, if there is one, what is known about the processor that met it.
func (m *Machine) placed(err *diag.Error, who frames.Processor) *diag.Error {
	if err == nil || err.Kind == diag.Conflict || err == errRestart {
		return err
	}
	if err.Span.File == nil {
		err.Span = who.Stmt.At
	}
	err.Calls = who.Calls()
	if name := who.Name(m.scene.Node); name != frames.FirstProcessor && err.Kind == diag.Runtime {
		if err.With("processor", name); !strings.HasPrefix(name, "node ") {
			name = "processor " + name
		}
		err.Note("this happened on %s", name)
	}
	if m.thread != m.main && err.Details["node"] == nil {
		err.With("node", m.scene.Node)
	}
	return err
}

// asDiag turns the error of a listener or a writer into one that can be given a place.
func asDiag(err error) *diag.Error {
	if found, ok := errors.AsType[*diag.Error](err); ok || err == nil {
		return found
	}
	return &diag.Error{Kind: diag.Runtime, Message: err.Error(), Cause: err}
}

// orNil keeps a nil fault from becoming an error that is not nil.
func orNil(fault *diag.Error) error {
	if fault == nil {
		return nil
	}
	return fault
}
