// Package machine runs checked programs on a PRAM, judges every step by the model, and counts the
// costs. It knows no topology and no terminal.
//
// This package is the API and the loop of a step. It lets the free statements run until everyone is
// at a step or waits, has the step evaluated, has it judged, and tells the listeners. The work is done
// in the packages under internal, which docs/contributors/architecture.md introduces one by one.
//
// That loop defines what a program means, and there are two shortcuts beside it. A processor that is
// all that runs needs no judge, and goes word by word. And a statement that takes long is compiled to
// machine code, which runs its processors one after another and checks that this changed nothing.
// If it meets any fault or doubt, its work is thrown away and the loop takes the statement after all.
// So every error comes from the loop, and no report depends on a shortcut.
package machine

import (
	"cmp"
	"context"
	"math"
	"runtime"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/cores"
	"pram/machine/internal/eval"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
	"pram/machine/internal/judge"
)

// Machine is one run of a program. It is not safe for concurrent use.
type Machine struct {
	config  Config
	program *ir.Program
	code    *code.Program
	ctx     context.Context //nolint:containedctx // nodes are resumed through the cluster, which has none to pass
	fault   error

	meter     *budget.Meter
	crew      *cores.Crew
	heap      *heap.Heap
	frames    *frames.Store
	roster    *frames.Roster
	scene     *eval.Scene
	evaluator *eval.Evaluator
	scalar    *eval.Scalar
	judge     *judge.Judge

	main, thread *thread // the thread that is running is main, or a node's
	costs        costs
	profile      *profile // or nil
	step         judge.Step
	audience     audience
	printer      printer
	cluster      clusterRun
	shortcuts    shortcuts
	unaccounted  int64 // what scalar.Steps was when steps were last counted; -1 unless it is running
	freedMuch    bool
}

// thread is a tree of processors with a clock of its own: the main program, or one node.
type thread struct {
	tree   *frames.Tree
	node   *Node // nil for the main program
	steps  int64
	paused bool
}

// New prepares a run. Like all errors of this package, its error is a *diag.Error.
func New(p *ir.Program, c Config) (*Machine, error) {
	c.Limits, c.tuning = c.Limits.OrDefaults(), cmp.Or(c.tuning, defaultTuning())
	c.Cores = max(1, cmp.Or(c.Cores, runtime.GOMAXPROCS(0)))
	if c.Network != nil {
		c.Procs = int64(c.Network.Nodes())
	} else if c.Cluster != nil {
		c.Procs = int64(c.Cluster.Nodes())
	}
	m := &Machine{config: c, program: p, crew: cores.New(c.Cores, c.tuning.grain)}
	if err := m.begin(); err != nil {
		return nil, err
	}
	return m, nil
}

// begin puts the machine before its first step.
func (m *Machine) begin() error {
	c := &m.config
	model, err := ModelOf(m.program, c.Model)
	if err != nil {
		return err
	}
	m.costs, m.audience, m.unaccounted = costs{report: Report{Model: model, Procs: c.Procs}}, newAudience(c), -1
	m.shortcuts.candidates = map[*code.Stmt]*candidate{}
	m.meter, m.heap = &budget.Meter{Limit: c.Limits.Effort, Look: m.look}, heap.New()
	if c.State != nil {
		m.heap, m.cluster.blocks = c.State.heap, c.State.blocks
	}
	m.heap.Begin(c.Limits.Memory, m.meter, m.crew, m.audience.present, m.audience.home())
	if err := m.compile(); err != nil {
		m.Discard()
		return err
	}
	rules := judge.Rules{Model: model, Winner: c.Winner, Seed: c.Seed, SetBy: c.ModelSetBy}
	m.judge = judge.New(rules, m.program, m.code.References, m.heap, m.meter, m.crew)
	m.frames = frames.NewStore(m.code, frames.Options{
		Limits: c.Limits, Memory: m.heap.Memory, Meter: m.meter, Layout: m.audience.layout, Labelled: m.audience.present || rules.OrderMatters(),
		PageRows: c.tuning.pageRows, LongRun: c.tuning.longRun, BigTeam: c.tuning.bigTeam, Plain: c.tuning.plain,
	})
	m.main = &thread{tree: m.frames.NewTree(m.code.Main, m.audience.home())}
	m.scene = &eval.Scene{Heap: m.heap, Nodes: int(c.Procs), Layout: m.audience.layout, Plain: c.tuning.plain}
	if c.Profile {
		m.profile = newProfile(m.code)
	}
	m.enter(m.main)
	m.roster, m.evaluator = m.frames.NewRoster(), eval.New(m.scene, host{m}, m.crew, m.interruption)
	m.scalar = eval.NewScalar(m.code, m.scene, host{m}, m.main.tree.Root, c.Limits.Depth)
	return nil
}

func (m *Machine) compile() *diag.Error {
	c := &m.config
	given, err := m.bindInputs()
	if err != nil {
		return err
	}
	options := code.Options{
		Seed: c.Seed, Sum: m.costs.report.Model.Writes == Sum, Heard: m.audience.present, Placed: m.audience.layout != nil,
		Profile: c.Profile, Plain: c.tuning.plain, Nodes: cmp.Or(c.Procs, DefaultNodes), MaxDepth: c.Limits.Depth,
		Given: func(v *ir.Var) ([]int64, bool) { words, ok := given[v]; return words, ok },
	}
	if c.State != nil {
		options.Kept = m.restore
	}
	m.code, err = code.Compile(m.program, options)
	return err
}

// enter makes a thread the one that is running.
func (m *Machine) enter(t *thread) {
	if m.thread, m.scene.Node = t, -1; t.node != nil {
		m.scene.Node = t.node.id
	}
	m.scene.Counts = m.profile.counts(m.scene.Node)
}

// Run runs the program to its end.
func (m *Machine) Run(ctx context.Context) error {
	_, err := m.RunTo(ctx, math.MaxInt64)
	return err
}

// Step takes one step, with the free statements around it. In an spmd block it lets the cluster
// advance once, and a node then runs one statement.
func (m *Machine) Step(ctx context.Context) (done bool, err error) {
	if !m.cluster.active {
		return m.proceed(ctx, m.main.steps+1, true)
	}
	m.ctx, m.cluster.stepping = ctx, true
	if m.fault == nil {
		m.fault = m.advanceCluster()
	}
	return m.proceed(ctx, m.main.steps, true)
}

// RunTo runs until the given number of steps are taken, and the free statements after them.
func (m *Machine) RunTo(ctx context.Context, step int64) (done bool, err error) {
	return m.proceed(ctx, step, false)
}

func (m *Machine) proceed(ctx context.Context, until int64, stepping bool) (done bool, err error) {
	m.ctx, m.cluster.stepping = ctx, stepping
	m.meter.LookSoon()
	defer m.shortcuts.close()
	for m.fault == nil && !m.main.tree.Done {
		if !m.cluster.active {
			m.fault = m.advanceMain(until)
		}
		if !m.cluster.active || m.main.steps >= until || stepping {
			break
		}
		for m.fault == nil && m.cluster.active {
			m.fault = m.advanceCluster()
		}
	}
	return m.main.tree.Done || m.fault != nil, m.fault
}

// look is called now and then, and fails if the run must stop.
func (m *Machine) look() *diag.Error {
	m.forgiveDoubts()
	return cmp.Or(m.progress(), m.checkActions(), m.secondThoughts())
}

// progress reports how far the run is, and fails if it is interrupted.
func (m *Machine) progress() *diag.Error {
	if ahead := &m.shortcuts.ahead; m.config.Progress != nil {
		m.config.Progress(m.main.steps+ahead.steps, m.costs.allWork+ahead.work)
	}
	return m.interruption()
}

func (m *Machine) interruption() *diag.Error {
	cause := m.ctx.Err()
	if cause == nil {
		return nil
	}
	err := diag.Errorf(diag.Limit, diag.Span{}, "interrupted after %s steps", budget.Grouped(m.thread.steps+m.shortcuts.ahead.steps))
	err.Cause = cause
	return err.Labelled("the run was here")
}

// clock is the number of the present step, counted over a whole session.
func (m *Machine) clock() int64 {
	clock := m.main.steps
	if m.config.State != nil {
		clock += m.config.State.steps
	}
	if m.thread != m.main {
		clock += m.thread.steps
	}
	return clock
}
