package router

import (
	"math/bits"
	"slices"

	"pram/emulate/topology"
)

func hashBelow(key int64, limit int) int {
	hash, _ := bits.Mul64(uint64(key)*0x9e3779b97f4a7c15, uint64(limit))
	return int(hash)
}

// repeats is a filter for the cells that several packets want. Most packets have their cell to
// themselves, and can queue without looking for a partner.
type repeats struct {
	seen []byte // by hash: bit 0 is set by the first packet, and bit 1 by the second
}

func (r *repeats) note(packets []Packet) {
	seen := slices.Grow(r.seen[:0], 16*len(packets))[:16*len(packets)]
	clear(seen)
	for i := range packets {
		at := hashBelow(packets[i].Cell, len(seen))
		seen[at] = seen[at]<<1 | 1
	}
	r.seen = seen
}

func (r *repeats) mayHave(cell int64) bool { return r.seen[hashBelow(cell, len(r.seen))] > 1 }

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
	return hashBelow(cell+int64(link)<<32, len(w.slots))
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
