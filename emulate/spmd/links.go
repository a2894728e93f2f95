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
	used  []link
	dense []int32 // by id: 1 + the place in used
	// sparse takes the place of dense if there are too many ids, which is never so where links are
	// shared. A map for each vertex keeps neighbours' links close in memory.
	sparse []map[topology.Link]int32
	room   int  // the size of used at which idle links are forgotten
	forgot bool // whether some were
}

// trackedLinks is the most links whose traffic is remembered.
const trackedLinks = 1 << 21

func newLinks(network topology.Outline, tracked int) links {
	if network.LinkIDs <= topology.Link(tracked) {
		return links{dense: make([]int32, network.LinkIDs)}
	}
	return links{sparse: make([]map[topology.Link]int32, network.Vertices()), room: tracked}
}

func (t *links) get(id topology.Link, from, to int32, now float64) *link {
	var place int32
	if t.dense != nil {
		place = t.dense[id]
	} else {
		place = t.sparse[from][id]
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
	if len(t.used) == cap(t.used) {
		t.used = slices.Grow(t.used, len(t.used)) // append would grow a long slice by less, and copy it more often
	}
	t.used = append(t.used, link{from: from, to: to})
	switch place := int32(len(t.used)); {
	case t.dense != nil:
		t.dense[id] = place
	case t.sparse[from] == nil:
		t.sparse[from] = map[topology.Link]int32{id: place}
	default:
		t.sparse[from][id] = place
	}
	return &t.used[len(t.used)-1]
}

// forgetIdle gives up the list of busiest links to save memory. Times stay exact.
func (t *links) forgetIdle(now float64) {
	var busy []link
	for from, places := range t.sparse {
		kept := map[topology.Link]int32{}
		for id, place := range places {
			if l := t.used[place-1]; l.free > now {
				busy = append(busy, l)
				kept[id] = int32(len(busy))
			}
		}
		t.sparse[from] = kept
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
