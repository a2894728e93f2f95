package emulate

import (
	"math"
	"slices"

	"pram/emulate/router"
	"pram/machine"
)

// cell numbers the cells of all the arrays that one step touches, from 1.
type cell = uint32

const noCell cell = 0

// cellSpace lays a step's arrays end to end.
type cellSpace struct {
	arrays  []*machine.Array
	firsts  []cell // of each array, and then one past the last
	firstOf []cell // the same by ID, and noCell for other arrays
}

func (c *cellSpace) cover(accesses []machine.Access) error {
	end := int64(noCell + 1)
	c.firsts = append(c.firsts[:0], cell(end))
	for i := range accesses {
		array := accesses[i].Array
		for len(c.firstOf) <= array.ID() {
			c.firstOf = append(c.firstOf, noCell)
		}
		if c.first(array) != noCell {
			continue
		}
		c.arrays, c.firstOf[array.ID()] = append(c.arrays, array), cell(end)
		if end += int64(array.Cells()); end > math.MaxUint32 {
			return tooWide("cells in its arrays", math.MaxUint32)
		}
		c.firsts = append(c.firsts, cell(end))
	}
	return nil
}

// release lets go of the arrays, which may die before the next step.
func (c *cellSpace) release() {
	for k, array := range c.arrays {
		c.firstOf[array.ID()], c.arrays[k] = noCell, nil
	}
	c.arrays = c.arrays[:0]
}

func (c *cellSpace) end() cell { return c.firsts[len(c.arrays)] }

func (c *cellSpace) first(array *machine.Array) cell { return c.firstOf[array.ID()] }

// holder is the index of a cell's array.
func (c *cellSpace) holder(of cell) int {
	next, _ := slices.BinarySearch(c.firsts, of+1)
	return next - 1
}

func (c *cellSpace) name(of cell) string {
	at := c.holder(of)
	return c.arrays[at].CellName(int32(of - c.firsts[at]))
}

// address fills in the owner of each packet's cell. Packets in a row mostly go to one allocation,
// so that is looked up once for all of them, and then to the next one of the same array.
func (c *cellSpace) address(packets []router.Packet, p placement) {
	for at, k := 0, 0; len(packets) > 0; {
		wanted := cell(packets[0].Cell)
		if wanted < c.firsts[at] || wanted >= c.firsts[at+1] {
			at = c.holder(wanted)
		}
		array, offset := c.arrays[at], int32(wanted-c.firsts[at])
		k = array.FindAfter(k, offset)
		instance := array.Instance(k)
		first, cells := packets[0].Cell-int64(offset-instance.First), int64(instance.Cells)
		stream, width, i := p.stream(instance.ID), p.tiledWidth(array), 0
		for ; i < len(packets); i++ {
			j := packets[i].Cell - first
			if uint64(j) >= uint64(cells) {
				break
			}
			switch {
			case p.layout == Hash:
				packets[i].To = int32(hashedNode(stream, j, p.nodes))
			case p.layout == Cyclic:
				packets[i].To = int32(cyclicNode(instance.Owner, j, cells, p.nodes))
			case width > 0:
				packets[i].To = nodeOf(p.Tile(0, j/width, cells/width, j%width, width))
			default:
				packets[i].To = int32(blockNode(instance.Owner, j, cells))
			}
		}
		packets = packets[i:]
	}
}
