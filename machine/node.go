package machine

import (
	"cmp"
	"math"

	"pram/lang/diag"
	"pram/machine/internal/code"
)

// Cluster runs the nodes of an spmd block. It owns their clocks, links and mailboxes.
// At each block the machine calls Begin, then Advance until that is done.
type Cluster interface {
	Begin(nodes []*Node)
	// Advance serves what is due, until it has resumed a node.
	Advance() (done bool, err error)
}

// Node is one node of an spmd block. Between two requests it shares nothing with the others, so it
// runs ahead; it pauses before it could be seen to.
type Node struct {
	machine *Machine
	thread  *thread
	id      int
	request Request
	asked   *code.Request
	frame   *block // where it stopped at its request
	at      processor
}

// RequestKind says why a node has stopped.
type RequestKind uint8

// The kinds of request.
const (
	Pause RequestKind = iota
	Send
	Recv
	Transfer
	Sync
	End
	Fail
)

// AnyNode is the Peer of `recv from any`.
const AnyNode = -1

// Request is what a node asks for, once its clock has moved by its Work and Compute.
type Request struct {
	Kind    RequestKind
	At      diag.Span
	Work    int64
	Compute float64
	Peer    int
	Tag     int64
	Words   int64
	Message *Message // of a Send
	Move    *Move    // of a Transfer
	Err     error    // of a Fail
}

// clusterRun is the machine's side of an spmd block.
type clusterRun struct {
	nodes    []*Node
	active   bool
	stepping bool
	blocks   int64 // that have begun
}

func (m *Machine) nodeSteps() int64 {
	if m.node == nil {
		return 0
	}
	return m.steps
}

func (m *Machine) beginCluster(spawn *code.Spawn) *diag.Error {
	count := cmp.Or(m.Procs, DefaultNodes)
	switch {
	case m.Cluster == nil:
		return diag.Misuse("an spmd block needs a cluster to run on").Hint("set Config.Cluster")
	case count > m.Limits.Processors:
		return overLimit("processors", m.Limits.Processors)
	}
	m.cluster.nodes = nil
	for id := range int(count) {
		n := &Node{machine: m, thread: m.newThread(spawn.Body), id: id}
		n.thread.node, n.thread.root.regs[code.Width] = n, allLabels
		for _, arg := range spawn.Args {
			n.thread.root.regs[arg.To] = m.root.regs[arg.From]
		}
		m.cluster.nodes = append(m.cluster.nodes, n)
		m.memory.used.Add(nodeBytes)
		if err := cmp.Or(m.memory.check(), m.spend(nodeBytes)); err != nil {
			return err
		}
	}
	m.cluster.active = true
	m.cluster.blocks++
	m.Cluster.Begin(m.cluster.nodes)
	return nil
}

// nodeBytes is about what a node takes, here and in the cluster, apart from its frame.
const nodeBytes = 600

func (m *Machine) advanceCluster() error {
	done, err := m.Cluster.Advance()
	if done && err == nil {
		for _, n := range m.cluster.nodes {
			m.release(n.thread.root.block)
			m.memory.used.Add(-nodeBytes)
		}
		b := m.root.block
		next := b.groups[0].pc + 1
		m.put(b, next, b.take(0))
		m.enqueue(b)
		m.cluster.active = false
	}
	return err
}

// ID is the node's number, from 0.
func (n *Node) ID() int { return n.id }

// Watched reports whether each statement must run at its own time, because somebody is stepping,
// or may look at the node's cells.
func (n *Node) Watched() bool { return n.machine.cluster.stepping || n.machine.code.Watchful }

// Spend charges the cluster's own time to the effort limit.
func (n *Node) Spend(effort int64) { n.machine.effort += effort }

// Resume runs the node until it needs the cluster. The request is borrowed until the next Resume.
func (n *Node) Resume() *Request {
	m, t := n.machine, n.thread
	m.thread, t.paused, n.request = t, false, Request{Kind: Pause}
	if n.frame != nil {
		t.enqueue(n.frame)
		n.frame = nil
	}
	until := int64(math.MaxInt64)
	if n.Watched() {
		until = t.steps + 1
	}
	switch err := m.advance(until); {
	case err != nil:
		n.request.Kind, n.request.Err, n.request.At = Fail, err, asDiag(err).Span
	case t.done:
		body := t.root.block.body
		n.request.Kind, n.request.At = End, body.Spans[len(body.Spans)-1]
	case n.frame == nil:
		n.at = t.awake[0].firstAwake()
		n.request.At = n.at.stmt.At
	}
	m.thread = m.main
	return &n.request
}

func (b *block) firstAwake() processor {
	i := 0
	for b.body.Stmts[b.groups[i].pc].Timing == code.Untimed {
		i++
	}
	return b.groups[i].first()
}

// inside runs f as the node.
func (n *Node) inside(f func(*Machine)) {
	m := n.machine
	was := m.thread
	m.thread = n.thread
	f(m)
	m.thread = was
}

// Fault adds the node's calls to an error about its request.
func (n *Node) Fault(err *diag.Error) *diag.Error {
	if n.at.page != nil && !n.thread.done {
		err.Calls = n.machine.calls(n.at)
	}
	return err
}

// Processor describes the node where it has stopped.
func (n *Node) Processor() (described Processor) {
	n.inside(func(m *Machine) {
		if n.at.page == nil || n.thread.done || n.request.Kind == Fail {
			described.Name = m.name(processor{m.root, 0, &code.Stmt{}})
		} else {
			described = m.describeProcessor(n.at)
		}
	})
	return described
}

// owner returns the node that a top-level cell belongs to.
func (m *Machine) owner(a *Array, offset int32) int {
	if !a.Var.Type.IsArray() {
		return 0
	}
	_, rows := a.bounds(0, 0)
	row := int64(offset)
	if a.Var.Type.Dims > 1 {
		row /= int64(a.cells) / rows
	}
	return int(row * int64(len(m.cluster.nodes)) / rows)
}

func (n *Node) owns(a *Array, offset int32) bool {
	known := a.Var.Shared && !a.Var.Data // it is in a cell only so that a get can read it
	return !a.global || known || n.machine.owner(a, offset) == n.id
}

func (n *Node) trespass(at diag.Span, a *Array, offset int32) *diag.Error {
	cell, owner := a.CellName(offset), n.machine.owner(a, offset)
	err := diag.Errorf(diag.Runtime, at, "node %d cannot touch %s, which belongs to node %d", n.id, cell, owner).
		With("node", n.id).With("cell", cell).With("owner", owner)
	if !a.Var.Type.IsArray() {
		return err.Hint("a top-level scalar that is data lives on node 0: use it under `if id == 0`, and send it to the others")
	}
	_, rows := a.bounds(0, 0)
	return err.Hint("after `let (lo, hi) = share(%d)`, this node's rows, counted from 0, are `lo..<hi`; others must come in a message", rows)
}

// exchange turns the Exchange that a node has reached into its request.
func (m *Machine) exchange(b *block, i int) error {
	n, pc := m.node, b.groups[i].pc
	n.at, n.asked = b.groups[i].first(), b.body.Ops[pc].Arg.(*code.Request)
	n.request.At = n.at.stmt.At
	if err := cmp.Or(m.spend(3*controlEffort), n.ask(n.asked, n.at.page.regs)); err != nil {
		return m.placed(err, n.at)
	}
	m.put(b, pc+1, b.take(i))
	n.frame = b
	return nil
}

func (n *Node) ask(r *code.Request, regs []int64) *diag.Error {
	fail := func(format string, args ...any) *diag.Error {
		return diag.Errorf(diag.Runtime, n.request.At, format, args...)
	}
	n.request.Peer, n.request.Tag = AnyNode, regs[r.Tag]
	if nodes := len(n.machine.cluster.nodes); r.Peer != code.None {
		if n.request.Peer = int(regs[r.Peer]); uint64(regs[r.Peer]) >= uint64(nodes) {
			return fail("there is no node %d", regs[r.Peer]).Hint("the nodes are `0..<%d`; `%% nodes` wraps around", nodes)
		}
	}
	if n.request.Tag < 0 && !n.request.At.File.Library {
		return fail("the tag %d is negative", n.request.Tag).Hint("negative tags belong to the library; use 0 or more")
	}
	if r.Kind == code.Sync {
		n.request.Kind = Sync
		return nil
	}
	return n.askToMove(r, regs)
}
