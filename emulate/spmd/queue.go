package spmd

import "math"

// event is the next thing that one node or one message is due to do. Each embeds its own.
type event struct {
	time    float64
	order   uint64   // breaks ties: messages by sender and then age, before nodes by id
	next    *event   // in the same run of the queue
	message *message // nil for a node's event
	queued  bool
}

const (
	ageBits   = 40
	nodeOrder = 1 << 63
)

func messageOrder(sender int, age int64) uint64 { return uint64(sender)<<ageBits | uint64(age) }

// queue yields events by time, and then by order.
//
// Nodes that run one program mostly schedule events for a few times, in rising order. So the
// queue is a heap of sorted runs, and a new event usually just joins the end of one.
type queue struct {
	runs  []run
	tails [1 << tailBits]*event // the last event pushed, by a hash of its time and kind
}

const tailBits = 10

// run is a list of events of one time. It repeats its head's key to keep the heap compact.
type run struct {
	time  float64
	order uint64
	head  *event
}

func (r *run) before(s *run) bool { return r.time < s.time || r.time == s.time && r.order < s.order }

func (q *queue) empty() bool { return len(q.runs) == 0 }

func (q *queue) push(e *event, time float64) {
	slot := &q.tails[(math.Float64bits(time)^e.order&nodeOrder)*0x9e3779b97f4a7c15>>(64-tailBits)]
	tail := *slot
	joins := tail != nil && tail.queued && tail.next == nil && tail.time == time && tail.order < e.order
	e.time, e.next, e.queued, *slot = time, nil, true, e
	if joins {
		tail.next = e
		return
	}
	fresh, at := run{time, e.order, e}, len(q.runs)
	q.runs = append(q.runs, fresh)
	for ; at > 0 && fresh.before(&q.runs[(at-1)/2]); at = (at - 1) / 2 {
		q.runs[at] = q.runs[(at-1)/2]
	}
	q.runs[at] = fresh
}

func (q *queue) pop() *event {
	e := q.runs[0].head
	e.queued = false
	if e.next != nil {
		q.sink(run{e.time, e.next.order, e.next})
		return e
	}
	last := q.runs[len(q.runs)-1]
	if q.runs = q.runs[:len(q.runs)-1]; !q.empty() {
		q.sink(last)
	}
	return e
}

// sink replaces the top of the heap.
func (q *queue) sink(r run) {
	runs, at := q.runs, 0
	for child := 1; child < len(runs); at, child = child, 2*child+1 {
		if child+1 < len(runs) && runs[child+1].before(&runs[child]) {
			child++
		}
		if !runs[child].before(&r) {
			break
		}
		runs[at] = runs[child]
	}
	runs[at] = r
}

// each visits the queued events, in no order.
func (q *queue) each(visit func(*event)) {
	for _, r := range q.runs {
		for e := r.head; e != nil; e = e.next {
			visit(e)
		}
	}
}
