package permutation

import (
	"cmp"
	"slices"

	"pram/emulate/router"
	"pram/emulate/topology"
	"pram/lang/diag"
)

const (
	// MaxNodes is the size of the largest network that is permuted.
	MaxNodes = 1 << 18
	// MaxHops bounds the links that the packets of one permutation cross in all.
	MaxHops = 1 << 25
)

// Outcome is how a permutation went.
type Outcome struct {
	router.Trip
	Congestion int     // the most packets that wanted one link
	Queues     []Queue // the links at which packets waited, the worst first
}

// Queue is a link that held packets up. On a bus, its ends are those of the first hop that waited.
type Queue struct {
	topology.Hop
	Packets int   // that crossed it
	Waited  int64 // cycles, summed over them
	// Winner and Loser are the pairs that met there first: one went on, and the other had to wait.
	Winner, Loser int
}

// Staged reports whether a network is built of stages that every packet passes, even one for its own
// sender. Such a network blocks a permutation if two packets want the same link.
func Staged(net *topology.Network) bool {
	return (net.Family == "omega" || net.Family == "butterfly") && net.Outline().Switches > 0 && len(net.Failed) == 0
}

// Route sends one packet for each pair, all at once. If watch is not nil, it is shown every move.
func Route(net *topology.Network, pairs []Pair, watch func(router.Move)) (*Outcome, error) {
	if net.Nodes() > MaxNodes {
		return nil, diag.Errorf(diag.Limit, diag.Span{}, "permutations are routed only on networks of up to %d nodes", MaxNodes)
	}
	packets, hops, offset := make([]router.Packet, len(pairs)), 0, 0
	if Staged(net) {
		apart := *net
		apart.Topology, offset = separateEnds{net.Topology}, net.Nodes()
		net = &apart
	}
	for k, pair := range pairs {
		packets[k] = router.Packet{From: int32(pair.From), To: int32(pair.To + offset), Cell: int64(k)}
		if hops += net.Distance(pair.From, pair.To+offset); hops > MaxHops {
			return nil, diag.Errorf(diag.Limit, diag.Span{}, "this permutation takes more than %d hops", MaxHops).Hint("use fewer nodes")
		}
	}
	t := newTally(net)
	trip := router.New(net).Send(packets, func(move router.Move) {
		if t.add(move); watch != nil {
			watch(move)
		}
	})
	slices.SortFunc(t.queues, func(a, b Queue) int {
		return cmp.Or(cmp.Compare(b.Waited, a.Waited), cmp.Compare(a.Link, b.Link))
	})
	for k := range t.queues {
		t.queues[k].Packets = int(t.use(t.queues[k].Hop).packets)
	}
	return &Outcome{Trip: trip, Congestion: int(t.most), Queues: t.queues}, nil
}

// separateEnds numbers the receivers after the senders, so that a packet for its own node travels too.
type separateEnds struct{ topology.Topology }

func (s separateEnds) Measure(packets []topology.Packet) {
	outline := s.Outline()
	for k := range packets {
		packets[k].To -= int32(outline.Nodes)
		packets[k].Left = int32(outline.Diameter)
	}
}

// tally follows the use of each link.
type tally struct {
	uses   []use
	sparse map[topology.Link]*use // instead, where the links are too many to list
	queues []Queue
	most   int32
}

type use struct{ packets, last, queue int32 } // queue counts from 1

func newTally(net *topology.Network) *tally {
	if net.Family != "complete" {
		return &tally{uses: make([]use, net.Outline().LinkIDs)}
	}
	return &tally{sparse: map[topology.Link]*use{}}
}

func (t *tally) use(hop topology.Hop) *use {
	if t.sparse == nil {
		return &t.uses[hop.Link]
	}
	if t.sparse[hop.Link] == nil {
		t.sparse[hop.Link] = &use{}
	}
	return t.sparse[hop.Link]
}

func (t *tally) add(move router.Move) {
	u := t.use(move.Hop)
	if move.Waited > 0 {
		if u.queue == 0 {
			t.queues = append(t.queues, Queue{Hop: move.Hop, Winner: int(u.last), Loser: move.Packet})
			u.queue = int32(len(t.queues))
		}
		t.queues[u.queue-1].Waited += int64(move.Waited)
	}
	u.packets, u.last = u.packets+1, int32(move.Packet)
	t.most = max(t.most, u.packets)
}
