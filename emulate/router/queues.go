package router

import (
	"math/bits"
	"slices"

	"pram/emulate/topology"
)

// queue is the back of a link's queue. The packets further ahead are in the waiting room.
type queue struct {
	until int32 // when its last packet crosses; if that is past, the link is idle
	last  int32
}

// denseLinks is the most links for which a router keeps a queue each. Only networks of very high
// degree have more, and their routes are short.
const denseLinks = 3 << 24

// links holds the queues. On a network with very many links, only those in use have one.
type links struct {
	ids        topology.Link
	queues     []queue
	renumbered map[topology.Link]topology.Link // nil if a link's id is its index
}

func (l *links) reset() {
	if l.ids > denseLinks {
		l.queues, l.renumbered = l.queues[:0], map[topology.Link]topology.Link{}
	} else if l.queues == nil {
		l.queues = make([]queue, l.ids)
	}
}

// prepare makes sure that the links which the packets want have queues.
func (l *links) prepare(packets []topology.Packet) {
	if l.renumbered == nil {
		return
	}
	for i := range packets {
		if _, known := l.renumbered[packets[i].Link]; !known {
			l.renumbered[packets[i].Link] = topology.Link(len(l.queues))
			l.queues = append(l.queues, queue{})
		}
	}
}

// waiter is a packet in a queue.
type waiter struct {
	link    topology.Link
	crosses int32
	packet  int32
}

// waitingRoom finds a packet in a queue by its cell. It is a hash table with linear probing, in
// which waiters that cross later come first. So one that has crossed hides no other, and its slot
// counts as empty without ever being cleared.
type waitingRoom struct{ slots []waiter }

func (w *waitingRoom) reset(packets int) {
	size := 4 << bits.Len(uint(packets-1))
	w.slots = slices.Grow(w.slots[:0], size)[:size]
}

func (w *waitingRoom) home(link topology.Link, cell int64) int {
	hash := (uint64(cell) + uint64(link)<<32) * 0x9e3779b97f4a7c15
	home, _ := bits.Mul64(hash, uint64(len(w.slots)))
	return int(home)
}

func (w *waitingRoom) find(link topology.Link, cell int64, now int32, packets []Packet) (waiter, bool) {
	for at := w.home(link, cell); w.slots[at].crosses >= now; at = (at + 1) & (len(w.slots) - 1) {
		if other := w.slots[at]; other.link == link && packets[other.packet].Cell == cell {
			return other, true
		}
	}
	return waiter{}, false
}

func (w *waitingRoom) add(next waiter, cell int64, now int32) {
	at := w.home(next.link, cell)
	for ; w.slots[at].crosses >= now; at = (at + 1) & (len(w.slots) - 1) {
		if w.slots[at].crosses < next.crosses {
			w.slots[at], next = next, w.slots[at]
		}
	}
	w.slots[at] = next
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
