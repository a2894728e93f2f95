package router

import (
	"slices"

	"pram/emulate/topology"
)

// queue is the back of a link's queue. Packets further ahead that might combine are in the waiting room.
type queue struct {
	until int32 // when its last packet crosses; if that is past, the link is idle
	last  int32
}

// denseLinks is the most links for which a router keeps a queue each. Only networks of very high
// degree have more, and their routes are short.
const denseLinks = 3 << 24

// links holds the queues. On a network with very many links, only those in use have one.
type links struct {
	ids    topology.Link
	queues []queue

	// These are nil if a link's id is its index in queues.
	indexOf map[topology.Link]int32
	wanted  []int32 // the index of each moving packet's link
}

func (l *links) reset() {
	if l.ids > denseLinks {
		l.queues, l.indexOf = l.queues[:0], map[topology.Link]int32{}
	} else if l.queues == nil {
		l.queues = make([]queue, l.ids)
	}
}

// prepare makes sure that the links which the moving packets want have queues.
func (l *links) prepare(moving []topology.Packet) {
	if l.indexOf == nil {
		return
	}
	l.wanted = l.wanted[:0]
	for i := range moving {
		index, known := l.indexOf[moving[i].Link]
		if !known {
			index = int32(len(l.queues))
			l.indexOf[moving[i].Link], l.queues = index, append(l.queues, queue{})
		}
		l.wanted = append(l.wanted, index)
	}
}

func (l *links) queue(moving []topology.Packet, i int) *queue {
	if l.wanted != nil {
		return &l.queues[l.wanted[i]]
	}
	return &l.queues[moving[i].Link]
}

// admit gives each idle link to the first packet that wants it. It copies those that have further
// to go into onward, and lists the others in blocked. Nearly every hop passes through this loop,
// so it makes no calls, and keeps its variables in registers.
func (l *links) admit(moving []topology.Packet, now int32, onward []topology.Packet, blocked []int32) (onwards, blocks int) {
	for i := range moving {
		p, q := &moving[i], l.queue(moving, i)
		if q.until >= now {
			blocked[blocks] = int32(i)
			blocks++
			continue
		}
		*q = queue{now, p.Tag}
		onward[onwards] = *p
		if p.Left > 0 {
			onwards++
		}
	}
	return onwards, blocks
}

// calendar keeps the packets that have to wait, under the cycle in which they cross.
type calendar struct {
	count   int
	packets []topology.Packet // by Tag
	earlier []int32           // by Tag: the entry made before it for the same cycle
	latest  []int32           // by cycle: the entry made last, as its Tag plus 1, or 0
}

func (c *calendar) reset(packets int) {
	c.packets = slices.Grow(c.packets[:0], packets)[:packets]
	c.earlier = slices.Grow(c.earlier[:0], packets)[:packets]
}

func (c *calendar) put(p *topology.Packet, cycle int32) {
	for int(cycle) >= len(c.latest) {
		c.latest = append(c.latest, 0)
	}
	c.packets[p.Tag], c.earlier[p.Tag], c.latest[cycle] = *p, c.latest[cycle], p.Tag+1
	c.count++
}

// take fills an empty buffer with a cycle's packets, in the order in which they were put.
func (c *calendar) take(buffer []topology.Packet, cycle int32) []topology.Packet {
	if int(cycle) >= len(c.latest) {
		return buffer
	}
	for entry := c.latest[cycle]; entry != 0; entry = c.earlier[entry-1] {
		buffer = append(buffer, c.packets[entry-1])
	}
	c.latest[cycle], c.count = 0, c.count-len(buffer)
	slices.Reverse(buffer)
	return buffer
}
