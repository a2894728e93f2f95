package emulate

import (
	"slices"

	"pram/emulate/router"
	"pram/emulate/topology"
)

// supersteps carries steps on a BSP machine, which charges only for what the busiest node sends or gets.
type supersteps struct {
	nodes int

	wanted         []cell  // what the processors ask for, grouped by their nodes
	ends           []int32 // by node: where its part of wanted ends
	asking         counter
	sent, received counter
	seen           []uint64 // a bit for each cell; all clear between uses
	packets        []router.Packet
	ranks, offsets []int32
}

func newSupersteps(_ Config, net *topology.Network) carrier {
	return &supersteps{nodes: net.Nodes(), ends: make([]int32, net.Nodes())}
}

func (b *supersteps) carry(s *step, ledger *ledger) error {
	reads := slices.IndexFunc(s.references, func(ref *reference) bool { return ref.write })
	if reads < 0 {
		reads = len(s.references)
	}
	if err := b.exchange(s, ledger, s.references[:reads], 2); err != nil {
		return err
	}
	return b.exchange(s, ledger, s.references[reads:], 1)
}

// exchange enters some supersteps of one h: a write, or a request and the reply that mirrors it.
func (b *supersteps) exchange(s *step, ledger *ledger, refs []*reference, supersteps int) error {
	if len(refs) == 0 {
		return nil
	}
	total := 0
	for _, ref := range refs {
		total += ref.uses()
	}
	if total > maxExchanged {
		return tooWide("accesses", maxExchanged)
	}
	if err := s.Afford(s.tableBytes(total)); err != nil {
		return err
	}
	b.groupByNode(s, refs)
	h := b.relation(s)
	for range supersteps {
		ledger.enterSuperstep(refs, h)
	}
	return s.Spend(effortPerRound + 2*effortPerPacket*int64(len(b.wanted)))
}

// groupByNode sorts the cells that the references use by the node that asks for them.
func (b *supersteps) groupByNode(s *step, refs []*reference) {
	b.asking.reset(b.nodes)
	for _, ref := range refs {
		for _, access := range ref.accesses {
			b.ranks = access.Ranks(b.ranks)
			for _, rank := range b.ranks {
				b.asking.add(s.schedule.node(rank))
			}
		}
	}
	total := int32(0)
	for _, node := range b.asking.used {
		b.ends[node], total = total, total+b.asking.counts[node]
	}
	b.wanted = resized(b.wanted, int(total))
	for _, ref := range refs {
		for _, access := range ref.accesses {
			b.ranks, b.offsets = access.Ranks(b.ranks), access.Offsets(b.offsets)
			first := s.cells.first(access.Array)
			for i, rank := range b.ranks {
				end := &b.ends[s.schedule.node(rank)]
				b.wanted[*end] = first + cell(b.offsets[i])
				*end++
			}
		}
	}
}

// relation is h: the most packets that one node sends to others, or gets from them.
func (b *supersteps) relation(s *step) int64 {
	b.seen = resized(b.seen, int(s.cells.end()/64+1))
	b.sent.reset(b.nodes)
	b.received.reset(b.nodes)
	for _, node := range b.asking.used {
		wanted := b.wanted[b.ends[node]-b.asking.counts[node] : b.ends[node]]
		for part := range slices.Chunk(b.distinct(wanted), 1024) {
			b.packets = resized(b.packets, len(part))
			for i, c := range part {
				b.packets[i].Cell = int64(c)
			}
			s.cells.address(b.packets, s.placement)
			for _, p := range b.packets {
				if p.To != node {
					b.sent.add(node)
					b.received.add(p.To)
				}
			}
		}
	}
	_, sent := b.sent.largest()
	_, received := b.received.largest()
	return int64(max(sent, received))
}

// distinct drops repeats, in place: a node sends one packet per cell.
func (b *supersteps) distinct(cells []cell) []cell {
	kept := cells[:0]
	for _, c := range cells {
		if word, bit := &b.seen[c/64], uint64(1)<<(c%64); *word&bit == 0 {
			*word |= bit
			kept = append(kept, c)
		}
	}
	for _, c := range kept {
		b.seen[c/64] = 0
	}
	return kept
}
