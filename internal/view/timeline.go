package view

import (
	"encoding/json"

	"pram/emulate/spmd"
	"pram/internal/present/prose"
	"pram/lang/diag"
	"pram/machine"
)

// nodes records the timeline of a program's spmd blocks.
type nodes struct {
	sources *sources
	cluster *spmd.Cluster
	kept    timeline
	room    budget
	full    bool // kept.End is where the room ran out

	localsRoom budget
	busiest    [mostRows]vote
	usage      usage
}

func newNodes(s *sources, window Window) *nodes {
	kept := timeline{Start: window.From, End: window.end()}
	return &nodes{sources: s, kept: kept, room: timelineBytes, localsRoom: localsBytes}
}

// vote finds the statement that most of a stretch of steps ran, if there is one, in constant space.
type vote struct {
	at   diag.Span
	lead int
}

// step notes where a node computes, which its intervals do not say.
func (n *nodes) step(s *machine.Step) {
	if s.Node >= mostRows || len(s.Batches) == 0 {
		return
	}
	switch v, at := &n.busiest[s.Node], s.Batches[0].At(); {
	case v.lead == 0 || v.at == at:
		v.at, v.lead = at, v.lead+1
	default:
		v.lead--
	}
}

func (n *nodes) wants(start, end float64) bool { return end >= n.kept.Start && start < n.kept.End }

// keep adds an item. Once the room has run out, the window ends, and only what began before still comes.
func (n *nodes) keep(items *list[json.RawMessage], item any, end float64) {
	if encoded := n.room.spend(item); encoded != nil {
		*items = append(*items, encoded)
	}
	if !n.full && n.room < timelineBytes/8 {
		n.kept.End, n.full = min(n.kept.End, end), true
	}
}

func (n *nodes) Interval(i spmd.Interval) {
	n.usage.add(i, n.cluster.Len())
	if i.Node >= mostRows {
		return
	}
	if at := n.busiest[i.Node].at; i.Activity == spmd.Computing && at.File != nil {
		i.At, n.busiest[i.Node] = at, vote{}
	}
	if n.wants(i.Start, i.End) {
		n.keep(&n.kept.Intervals, interval{i.Node, i.Activity.String(), i.Start, i.End, n.sources.site(i.At), n.locals(i.Node)}, i.Start)
	}
}

// locals returns a node's variables, while there is room for them.
func (n *nodes) locals(node int) []fact {
	if n.localsRoom < 0 {
		return nil
	}
	facts := locals(n.cluster.Node(node).Node.Processor().Variables)
	n.localsRoom.spend(facts)
	return facts
}

func (n *nodes) Message(m spmd.Message) {
	if m.Pending {
		m.Arrived, m.Received = max(m.Arrived, m.Sent), -1
	}
	if max(m.From, m.To) < mostRows && n.wants(m.Sent, m.Arrived) {
		site := n.sources.site(m.At)
		kept := message{m.Kind.String(), m.From, m.To, m.Tag, m.Words, site, m.Sent, m.Arrived, m.Received, m.Blocked}
		n.keep(&n.kept.Messages, kept, m.Arrived)
	}
}

func (n *nodes) Superstep(s spmd.Superstep) {
	if n.wants(s.Start, s.End) {
		n.keep(&n.kept.Supersteps, superstep{s.W, s.H, s.Start, s.End}, s.End)
	}
}

func (n *nodes) finish(page *recording, r *spmd.Report) {
	t := n.kept
	t.Nodes = min(r.Nodes, mostRows)
	t.End = min(t.End, r.Time)
	t.Start = min(t.Start, t.End)
	t.Shares, t.Busy = shareOut(r), n.usage.busy(r)
	page.Timeline = &t
	switch {
	case n.kept.Start > r.Time:
		page.omit("The window starts after the run's end, at time %s.", prose.Decimal(r.Time))
	case t.Start > 0 || t.End < r.Time:
		page.omit("The timeline shows times %s to %s of %s: choose others with --window FROM..TO.",
			prose.Decimal(t.Start), prose.Decimal(t.End), prose.Decimal(r.Time))
	}
	if t.Nodes < r.Nodes {
		page.omit("The timeline has rows for the first %d nodes, and the messages among them.", t.Nodes)
	}
	if n.room < 0 {
		page.omit("Some of what happens near its end did not fit.")
	}
}
