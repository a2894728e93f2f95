package router

import "slices"

// memo remembers recent trips, since programs repeat them: a cell is read and then written, all nodes
// read one cell, or a layout gives every turn the same pattern.
type memo struct{ entries []remembered }

// remembered is a trip and its packets. Only which packets share a cell matters, so cells count from the first packet's.
type remembered struct {
	packets []Packet
	trip    Trip
}

const (
	worthRemembering = 4       // packets
	memoPackets      = 1 << 17 // in all entries, of which there are at least two
	memoEntries      = 1 << 10 // at most
)

// find returns the entry for some packets, and whether it holds their trip already.
func (m *memo) find(packets []Packet, nodes int) (entry *remembered, known bool) {
	if m.entries == nil {
		m.entries = make([]remembered, max(2, min(memoPackets/nodes, memoEntries)))
	}
	first, last := packets[0], packets[len(packets)-1]
	entry = &m.entries[hashBelow(int64(first.To)<<40+int64(last.To)<<20+last.Cell-first.Cell+int64(len(packets)), len(m.entries))]
	if slices.EqualFunc(entry.packets, packets, func(old, p Packet) bool { return old == Packet{p.From, p.To, p.Cell - first.Cell} }) {
		return entry, true
	}
	entry.packets = append(entry.packets[:0], packets...)
	for i := range entry.packets {
		entry.packets[i].Cell -= first.Cell
	}
	return entry, false
}
