package emulate

import (
	"slices"

	"pram/machine"
)

// schedule says in which turn, and on which node, each of a step's processors runs. It numbers
// them by slots: turn after turn, and within a turn in processor order.
type schedule struct {
	active, nodes int
	turns         int
	busiest       int32 // a node that runs in every turn

	// These are not needed if the schedule is even: the processor of rank r has slot r, and node r mod p.
	even   bool
	nodeAt []int32 // by rank
	slots  []int32 // by rank; takes over the memory of nodeAt
	sender []int32 // by slot
	starts []int32 // by turn, and one more

	load   counter
	ranks  []int32
	places []machine.Place
}

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

// count finds the number of turns.
func (s *schedule) count(step *machine.Step, p placement) {
	s.active, s.nodes, s.even = step.Active, int(p.nodes), p.layout == Hash
	if s.even {
		s.turns, s.busiest = s.fewestTurns(), 0
		return
	}
	s.nodeAt = resized(s.nodeAt, s.active)
	for i := range step.Batches {
		s.ranks, s.places = step.Batches[i].Ranks(s.ranks), step.Batches[i].Places(s.places)
		for k, rank := range s.ranks {
			s.nodeAt[rank] = nodeOf(s.places[k])
		}
	}
	s.load.reset(s.nodes)
	for _, node := range s.nodeAt {
		s.load.add(node, 1)
	}
	busiest, turns := s.load.largest()
	s.busiest, s.turns = busiest, int(turns)
}

// fewestTurns is Brent's figure.
func (s *schedule) fewestTurns() int { return (s.active + s.nodes - 1) / s.nodes }

// arrange hands out the slots. After it, node must not be called.
func (s *schedule) arrange() {
	if s.even {
		return
	}
	// A turn starts after all processors of earlier turns: up to that many from each node.
	s.starts = resized(s.starts, s.turns+2)
	clear(s.starts)
	next := s.starts[1:] // the slot to hand out next in each turn, which ends as the next turn's start
	for _, node := range s.load.used {
		next[s.load.counts[node]]++
	}
	working, start := int32(len(s.load.used)), int32(0)
	for turn := range s.turns {
		working -= next[turn]
		next[turn], start = start, start+working
	}
	s.slots, s.sender = s.nodeAt, resized(s.sender, s.active)
	s.load.reset(s.nodes)
	for rank, node := range s.nodeAt {
		turn := s.load.add(node, 1)
		slot := next[turn]
		s.slots[rank], s.sender[slot], next[turn] = slot, node, slot+1
	}
}

// slotsOf is the range of a turn's slots.
func (s *schedule) slotsOf(turn int) (from, to int) {
	if s.even {
		return turn * s.nodes, min((turn+1)*s.nodes, s.active)
	}
	return int(s.starts[turn]), int(s.starts[turn+1])
}

func (s *schedule) node(rank int32) int32 {
	if s.even {
		return int32(uint32(rank) % uint32(s.nodes))
	}
	return s.nodeAt[rank]
}

// counter holds a count for each node. Resetting it costs only what was used.
type counter struct {
	counts []int32
	used   []int32
}

func (c *counter) reset(nodes int) {
	if c.counts == nil {
		c.counts = make([]int32, nodes)
	}
	for _, node := range c.used {
		c.counts[node] = 0
	}
	c.used = c.used[:0]
}

// add raises a node's count by a positive amount, and returns what it was.
func (c *counter) add(node, amount int32) int32 {
	before := c.counts[node]
	if c.counts[node] = before + amount; before == 0 {
		c.used = append(c.used, node)
	}
	return before
}

// largest is the highest count, and the node that was counted first among those that have it.
func (c *counter) largest() (node, count int32) {
	for _, used := range c.used {
		if c.counts[used] > count {
			node, count = used, c.counts[used]
		}
	}
	return node, count
}
