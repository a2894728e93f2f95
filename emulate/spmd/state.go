package spmd

import (
	"fmt"
	"slices"

	"pram/lang/diag"
	"pram/machine"
)

// Status is where a node stands.
type Status uint8

// The statuses.
const (
	Running Status = iota
	Receiving
	Syncing
	Finished
)

func (s Status) String() string { return [...]string{"running", "receiving", "syncing", "finished"}[s] }

// NodeState is a node between two calls of Advance.
type NodeState struct {
	Clock     float64
	Status    Status
	At        diag.Span // its pending statement; zero before it has run
	Peer      int       // whom it is Receiving from; may be machine.AnyNode
	Tag       int64
	Mailbox   []Message // arrived and not yet received, earliest first
	Transfers int       // its puts and gets that wait for the next sync
	Node      *machine.Node
}

// Doing says what the node is doing, as in "waits at sync".
func (s NodeState) Doing() string {
	if s.Status == Receiving {
		return "waits for a message from " + source(s.Peer, s.Tag)
	}
	return [...]string{Running: "runs", Syncing: "waits at sync", Finished: "has finished"}[s.Status]
}

func source(sender int, tag int64) string {
	if sender == machine.AnyNode {
		return fmt.Sprintf("any node with tag %d", tag)
	}
	return fmt.Sprintf("node %d with tag %d", sender, tag)
}

// Running reports whether a block has begun and not ended.
func (c *Cluster) Running() bool { return c.running }

// Now is the time of the last event.
func (c *Cluster) Now() float64 { return min(c.now, pastTime) }

// Clock is the time of the node whose step a listener is hearing, at the end of that step.
func (c *Cluster) Clock(id int) float64 {
	n := &c.nodes[id]
	work, compute := n.Unpriced()
	return min(n.stretch.start+times(c.costs.Tc, n.stretch.work+work)+n.stretch.compute+compute, pastTime)
}

// Last is the node that the last Advance resumed, or -1.
func (c *Cluster) Last() int { return c.last }

// Len is the number of nodes in the present or last block, and 0 before the first.
func (c *Cluster) Len() int {
	if c.nodes[0].Node == nil {
		return 0
	}
	return len(c.nodes)
}

// Machine is the machine's side of a node.
func (c *Cluster) Machine(id int) *machine.Node { return c.nodes[id].Node }

// Node describes one node.
func (c *Cluster) Node(id int) NodeState {
	n := &c.nodes[id]
	state := NodeState{Clock: n.clock, Status: n.status, At: n.at(), Transfers: n.transfers, Node: n.Node}
	if n.status == Receiving {
		state.Peer, state.Tag = n.request.Peer, n.request.Tag
	}
	var arrived []*message
	n.mailbox.each(func(m *message) {
		if m.time <= c.now {
			arrived = append(arrived, m)
		}
	})
	slices.SortFunc(arrived, byArrival)
	for _, m := range arrived {
		state.Mailbox = append(state.Mailbox, m.public())
	}
	return state
}

// InFlight lists the messages that have been sent and have not arrived, oldest first.
func (c *Cluster) InFlight() []Message {
	var flying []Message
	for _, m := range c.pending() {
		if m.queued || m.time > c.now {
			flying = append(flying, m.public())
		}
	}
	return flying
}

// pending lists the messages that have not been received, oldest first.
func (c *Cluster) pending() []*message {
	var all []*message
	c.queue.each(func(e *event) {
		if e.message != nil {
			all = append(all, e.message)
		}
	})
	for k := range c.nodes {
		c.nodes[k].mailbox.each(func(m *message) { all = append(all, m) })
	}
	slices.SortFunc(all, byAge)
	return all
}

func (n *node) waits() bool { return n.status == Receiving || n.status == Syncing }

func (c *Cluster) waiting() []int {
	var ids []int
	for id := range c.nodes {
		if c.nodes[id].waits() {
			ids = append(ids, id)
		}
	}
	return ids
}
