package spmd

import (
	"cmp"
	"slices"

	"pram/emulate/topology"
)

// link is one direction of a wire, and the traffic that it has carried.
type link struct {
	free            float64
	blocked         float64
	messages, words int64
	from, to        int32 // anyVertex if several share it, as on a bus
}

const anyVertex = -1

// links holds the links that have been used, so memory follows traffic and not the p² of `complete`.
type links struct {
	used   []link
	dense  []int32 // by id: 1 + the place in used. Nil on a network with too many ids
	sparse map[topology.Link]int32
	room   int  // the size of used at which idle links are forgotten
	forgot bool // whether some were
}

// trackedLinks is the most links whose traffic is remembered.
const trackedLinks = 1 << 22

func newLinks(ids topology.Link, tracked int) links {
	if ids <= topology.Link(tracked) {
		return links{dense: make([]int32, ids)}
	}
	return links{sparse: map[topology.Link]int32{}, room: tracked}
}

func (t *links) get(id topology.Link, from, to int32, now float64) *link {
	var place int32
	if t.dense != nil {
		place = t.dense[id]
	} else {
		place = t.sparse[id]
	}
	if place == 0 {
		return t.add(id, from, to, now)
	}
	l := &t.used[place-1]
	if l.from != from {
		l.from = anyVertex
	}
	if l.to != to {
		l.to = anyVertex
	}
	return l
}

func (t *links) add(id topology.Link, from, to int32, now float64) *link {
	if t.dense == nil && len(t.used) == t.room {
		t.forgetIdle(now)
	}
	t.used = append(t.used, link{from: from, to: to})
	if t.dense != nil {
		t.dense[id] = int32(len(t.used))
	} else {
		t.sparse[id] = int32(len(t.used))
	}
	return &t.used[len(t.used)-1]
}

// forgetIdle gives up the list of busiest links to save memory. Times stay exact.
func (t *links) forgetIdle(now float64) {
	var busy []link
	for id, place := range t.sparse {
		if l := t.used[place-1]; l.free > now {
			busy = append(busy, l)
			t.sparse[id] = int32(len(busy))
		} else {
			delete(t.sparse, id)
		}
	}
	t.used, t.room, t.forgot = append(t.used[:0], busy...), max(t.room, 2*len(busy)), true
}

// busiest lists the links that carried the most words.
func (t *links) busiest(count int) []link {
	if t.forgot {
		return nil
	}
	var top []link
	for _, l := range t.used {
		if len(top) < count || byLoad(l, top[count-1]) < 0 {
			at, _ := slices.BinarySearchFunc(top, l, byLoad)
			top = slices.Insert(top, at, l)[:min(count, len(top)+1)]
		}
	}
	return top
}

func byLoad(a, b link) int {
	return cmp.Or(cmp.Compare(b.words, a.words), cmp.Compare(b.messages, a.messages), cmp.Compare(b.blocked, a.blocked),
		cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
}
