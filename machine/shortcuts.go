package machine

import (
	"math"
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
	"pram/machine/internal/eval"
	"pram/machine/internal/frames"
)

// This file decides which statements go to package compiled, and when. It goes by effort and never by
// time, so it decides the same on every run.
//
// Compiling takes milliseconds, so a short run must not do it. A loop is compiled when it has run for
// about that long. But a recursion or a pardo must be taken whole, before anyone knows how long it
// is. So a run that has passed one over, and turns out long, starts again and takes it.

// worthCompiling is the effort after which a run, or a loop, is worth compiling.
const worthCompiling = 1_500_000

// compileWhen is for tests.
type compileWhen uint8

const (
	whenWorthIt compileWhen = iota
	always
	never
)

// shortcuts is the state of those decisions.
type shortcuts struct {
	engine     *compiled.Engine
	candidates map[*code.Stmt]*candidate
	unshared   map[*code.Stmt]bool // once a step has been wide
	long       bool                // the run is known to be
	passedOver bool                // a statement that a long run would have compiled
	wasted     int64               // effort, on attempts that failed
	stopped    *code.Stmt          // at which the lone processor last came back
	doubted    []*candidate        // that have failed since their reads may have been concurrent
	ahead      struct{ steps, work int64 }
}

// candidate is a statement that could be compiled.
type candidate struct {
	outlook
	tried     bool
	due, wait int64 // the effort from which it may be tried, and how much longer to wait after a poor try
	// A loop that holds pardos is judged by the steps and the work since it was last looked at.
	steps, work int64
}

// mayCompile is false if anybody needs what only lock-step gives.
func (m *Machine) mayCompile() bool {
	c := &m.config
	traced := m.audience.rewind != nil && !c.Profile && !m.program.Spmd
	return (!m.audience.present || traced) && c.Limits.Actions == 0 && !m.code.Watchful && !m.cluster.stepping && c.tuning.compile != never
}

// worthOffering reports whether the processor of a group should run alone, to offer its statement. At a step it
// would anyway, unless a network must hear that. Any other group might be about to go on.
func (m *Machine) worthOffering(b *frames.Block) bool {
	stmt, stopped := b.Groups[0].Stmt, m.shortcuts.stopped
	m.shortcuts.stopped = nil
	return stmt != stopped && (stmt.Timing == code.Untimed || m.audience.rewind != nil) && m.scalar.Offers(b.Body, stmt, m.meter.Spent()) &&
		m.thread.tree.Idle() && len(b.Groups) == 1 && m.mayRunAlone(b)
}

// offer considers the statement that the lone processor is at, and the loop that starts there.
func (m *Machine) offer(until int64) *diag.Error {
	stack := m.scalar.Frames()
	frame, due := &stack[len(stack)-1], int64(math.MaxInt64)
	for _, stmt := range frame.Stmt().Units() {
		if !m.mayCompile() {
			break
		}
		c := m.candidate(frame.Body(), stmt)
		if m.isDue(c, frame.Regs) {
			if m.shouldRestartIfLong() { // now, and not when the attempt has done most of the work
				return errRestart
			}
			if done, err := m.attempt(frame, stmt, c, until); done || err != nil {
				return err
			}
		}
		due = min(due, c.due)
	}
	frame.Decline(due)
	return nil
}

func (m *Machine) candidate(body *code.Body, stmt *code.Stmt) *candidate {
	s := &m.shortcuts
	if s.candidates[stmt] == nil {
		c := &candidate{outlook: outlookOf(body, stmt, m.cellsInUse()), due: math.MaxInt64, steps: m.thread.steps, work: m.costs.allWork}
		switch {
		case m.audience.present && !compiled.Traceable(body, stmt):
		case m.config.tuning.compile == always:
			c.gains, c.due = ifLong, 0
		case c.gains == fromTheStart && s.long, c.gains == ifCrowded:
			c.due = 0
		case c.gains == fromTheStart:
			c.due, s.passedOver = worthCompiling, s.passedOver || m.meter.Spent() < worthCompiling
		case c.gains == ifLong && c.forks && m.meter.Spent() > worthCompiling*int64(1+len(s.candidates)):
			c.due = 0 // since a first pass in lock-step would take memory of its own
		case c.gains != noGain:
			c.due = m.meter.Spent() + worthCompiling
		}
		s.candidates[stmt] = c
	}
	return s.candidates[stmt]
}

func (m *Machine) isDue(c *candidate, frame []int64) bool {
	if m.meter.Spent() < c.due {
		return false
	}
	const narrow, crowded = 1000, 4
	steps, work := m.thread.steps-c.steps, m.costs.allWork-c.work
	c.steps, c.work = m.thread.steps, m.costs.allWork
	if c.gains == ifNarrow && work > narrow*steps || c.gains == ifCrowded && float64(frame[c.count])*c.each < float64(max(crowded*m.cellsInUse(), worthCompiling)) {
		c.postpone(m.meter.Spent(), worthCompiling)
		return false
	}
	return true
}

func (m *Machine) cellsInUse() int64 { return m.heap.Memory.Used() / 8 }

func (c *candidate) postpone(now, effort int64) {
	c.wait = max(2*c.wait, effort)
	c.due = now + c.wait
}

// attempt reports whether compiled code has moved the frame on.
func (m *Machine) attempt(frame *eval.Frame, stmt *code.Stmt, c *candidate, until int64) (done bool, err *diag.Error) {
	s, limits := &m.shortcuts, &m.config.Limits
	request := compiled.Request{
		Body: frame.Body(), Stmt: stmt, Frame: frame.Regs, Main: m.main.tree.Root.Frame, Node: m.scene.Node, Nodes: m.scene.Nodes, Clock: m.clock(),
		Counts: m.scene.Counts, Steps: min(until, limits.Steps) - m.thread.steps, Work: limits.Work - m.costs.allWork,
		Effort: limits.Effort - m.meter.Spent(), Waste: limits.Effort/2 - s.wasted,
	}
	if m.audience.layout != nil {
		request.Place = m.lonePlace()
	}
	if node := m.thread.node; node != nil {
		request.Compute = &node.request.Compute
	}
	if !c.tried { // compiled code has no use for the buffers of lock-step
		c.tried = true
		m.forget()
		m.heap.Memory.Shed()
	}
	o := m.compiler().Run(&request)
	if s.wasted += o.Wasted; o.Err != nil {
		return false, o.Err
	}
	s.ahead.steps, s.ahead.work = 0, 0
	switch o.Verdict {
	case compiled.Endless:
		return false, m.meter.Spend(o.Wasted)
	case compiled.Done:
		m.add(o.Costs)
		m.profile.share(o.Shared)
		frame.Goto(o.Next)
		m.meter.Add(o.Effort)
		m.printer.total += int64(len(o.Printed))
		err = m.printer.write(m.config.Print, o.Printed, m.meter)
	}
	if o.Doubted && (o.Stuck || o.Verdict == compiled.Failed) && !slices.Contains(s.doubted, c) {
		s.doubted = append(s.doubted, c)
	}
	speedUp := int64(8) // about how much faster compiled code is
	if m.config.tuning.compile == always {
		speedUp = 0
	}
	switch {
	case o.Verdict == compiled.Refused || s.wasted > limits.Effort/2:
		c.due = math.MaxInt64
	case o.Stuck && speedUp/2*o.Useful > o.Wasted+o.Overhead: // few passes fail, as when some print
		c.wait, c.due = 0, m.meter.Spent()+1
	case o.Verdict == compiled.Failed || o.Stuck:
		c.postpone(m.meter.Spent(), 1+speedUp*o.Wasted)
	case o.Overhead > speedUp*o.Useful && speedUp > 0:
		c.postpone(m.meter.Spent(), speedUp*o.Overhead)
	default:
		c.wait = 0
	}
	return o.Verdict == compiled.Done, err
}

// forgiveDoubts ends the wait of such candidates, once lock-step has seen a concurrent read.
func (m *Machine) forgiveDoubts() {
	if s := &m.shortcuts; s.doubted != nil && m.judge.Needs.ConcurrentReads {
		for _, c := range s.doubted {
			c.due, c.wait = 0, 0
		}
		s.doubted = nil
		m.scalar.OfferAgain()
	}
}

func (m *Machine) compiler() *compiled.Engine {
	if s := &m.shortcuts; s.engine == nil {
		var network compiled.Network
		if m.audience.present {
			network = newRetold(m)
		}
		s.engine = compiled.New(m.code, compiled.Options{
			Model: m.costs.report.Model, Limits: m.config.Limits, Procs: m.config.Procs, Lines: m.code.Lines, Heap: m.heap, Judge: m.judge, Crew: m.crew, Network: network,
			Declare: func(d *code.Declaration, bounds []int64) *Array {
				address, _ := m.declareOne(d.Var, m.about(d), bounds, nil) // it has made sure of the room
				return m.heap.ArrayAt(address)
			},
			Line: func(text []byte, items []code.Item, value func(code.Operand) Value) ([]byte, int64, bool) {
				if m.config.Print == nil {
					return nil, 0, true
				}
				return m.line(text, items, value, m.config.Limits.Print-m.printer.total-int64(len(text)))
			},
			Look: func(steps, work int64) *diag.Error {
				s.ahead.steps, s.ahead.work = steps, work
				return m.progress()
			},
			Interrupted: func() bool { return m.ctx.Err() != nil },
		})
	}
	return m.shortcuts.engine
}

func (s *shortcuts) close() {
	if s.engine != nil {
		s.engine.Close()
	}
}

// errRestart stops a run so that it can start again.
var errRestart = &diag.Error{}

// secondThoughts asks for a restart, if the run is now known to be long and nothing forbids it.
func (m *Machine) secondThoughts() *diag.Error {
	if m.shouldRestartIfLong() && m.meter.Spent() >= worthCompiling {
		return errRestart
	}
	return nil
}

func (m *Machine) shouldRestartIfLong() bool {
	return m.shortcuts.passedOver && !m.shortcuts.long && !m.program.Spmd
}

// advanceMain is advance for the main program.
func (m *Machine) advanceMain(until int64) error {
	err := m.advance(until)
	if err != errRestart {
		return orNil(err)
	}
	m.shortcuts.close()
	if m.Discard(); m.audience.present {
		m.audience.rewind()
	}
	m.printer, m.shortcuts = printer{shown: m.printer.total - int64(len(m.printer.text))}, shortcuts{long: true}
	known := m.judge.Needs.ConcurrentReads // which spares compiled code the search for a witness
	if err := m.begin(); err != nil {
		return err
	}
	m.judge.Needs.ConcurrentReads = known
	return orNil(m.advance(until))
}

// mayAdopt is true of an input that makes the run long, since a restart would need it unchanged.
func (s *shortcuts) mayAdopt(v Value) bool {
	s.long = s.long || v.Cells() >= worthCompiling/16 && !s.passedOver
	return s.long
}
