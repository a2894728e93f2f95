package spmd

import (
	"container/heap"

	"pram/machine"
)

// mailbox holds the messages that have taken a node's port and are not yet received.
//
// Most programs receive in about the order of arrival, so messages start out in a plain list. They
// move to an index when a search would pass over too many.
type mailbox struct {
	recent list
	index  *index // holds only messages that were posted before all recent ones
}

// shortSearch is how many recent messages a search may pass over before they are indexed.
const shortSearch = 8

func (b *mailbox) post(m *message) { b.recent.add(m) }

// find returns the message that a recv would take, or nil.
func (b *mailbox) find(sender int, tag int64) *message {
	if sender == machine.AnyNode {
		if b.index == nil && b.recent.isShort() {
			return b.recent.earliest(tag)
		}
		b.indexUpTo(nil)
	}
	if b.index != nil {
		if m := b.index.find(sender, tag); m != nil {
			return m
		}
	}
	m, passed := b.recent.first, 0
	for ; m != nil && !m.matches(sender, tag); m = m.behind {
		passed++
	}
	if passed > shortSearch {
		b.indexUpTo(m)
	}
	return m
}

// remove takes out the message that find has just returned.
func (b *mailbox) remove(m *message) {
	if m.indexed {
		b.index.remove(m)
	} else {
		b.recent.remove(m)
	}
}

func (b *mailbox) indexUpTo(end *message) {
	for m := b.recent.first; m != end; m = b.recent.first {
		if b.index == nil {
			b.index = &index{channels: map[channel]list{}, tags: map[int64]*arrivals{}}
		}
		b.recent.remove(m)
		b.index.add(m)
	}
}

// each visits the messages, in no order.
func (b *mailbox) each(visit func(*message)) {
	for m := b.recent.first; m != nil; m = m.behind {
		visit(m)
	}
	if b.index == nil {
		return
	}
	for _, tagged := range b.index.tags {
		for _, m := range *tagged {
			visit(m)
		}
	}
}

// list is messages in the order in which they were added.
type list struct{ first, last *message }

func (l *list) add(m *message) {
	if l.first == nil {
		l.first = m
	} else {
		l.last.behind = m
	}
	l.last, m.behind = m, nil
}

func (l *list) remove(m *message) {
	link, previous := &l.first, (*message)(nil)
	for *link != m {
		link, previous = &(*link).behind, *link
	}
	if *link = m.behind; l.last == m {
		l.last = previous
	}
}

func (l *list) isShort() bool {
	m := l.first
	for passed := 0; m != nil && passed < shortSearch; passed++ {
		m = m.behind
	}
	return m == nil
}

func (l *list) earliest(tag int64) (best *message) {
	for m := l.first; m != nil; m = m.behind {
		if m.tag == tag && (best == nil || byArrival(m, best) < 0) {
			best = m
		}
	}
	return best
}

// index finds a message in logarithmic time, however many are waiting.
type index struct {
	channels map[channel]list
	tags     map[int64]*arrivals
}

type channel struct {
	sender int
	tag    int64
}

func (x *index) add(m *message) {
	key := channel{int(m.from), m.tag}
	queued := x.channels[key]
	queued.add(m)
	x.channels[key], m.indexed = queued, true
	if x.tags[m.tag] == nil {
		x.tags[m.tag] = &arrivals{}
	}
	heap.Push(x.tags[m.tag], m)
}

func (x *index) find(sender int, tag int64) *message {
	if sender != machine.AnyNode {
		return x.channels[channel{sender, tag}].first
	}
	if tagged := x.tags[tag]; tagged != nil {
		return (*tagged)[0]
	}
	return nil
}

func (x *index) remove(m *message) {
	key := channel{int(m.from), m.tag}
	queued := x.channels[key]
	if queued.remove(m); queued.first == nil {
		delete(x.channels, key)
	} else {
		x.channels[key] = queued
	}
	tagged := x.tags[m.tag]
	if heap.Remove(tagged, int(m.position)); tagged.Len() == 0 {
		delete(x.tags, m.tag)
	}
}

// arrivals is a heap of messages: the earliest arrival first, then the lowest sender, then the oldest.
type arrivals []*message

func (a arrivals) Len() int           { return len(a) }
func (a arrivals) Less(i, j int) bool { return byArrival(a[i], a[j]) < 0 }

func (a arrivals) Swap(i, j int) {
	a[i], a[j] = a[j], a[i]
	a[i].position, a[j].position = int32(i), int32(j)
}

func (a *arrivals) Push(item any) {
	m := item.(*message)
	m.position, *a = int32(len(*a)), append(*a, m)
}

func (a *arrivals) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
