package emulate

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

// add raises a node's count by one, and returns what it was.
func (c *counter) add(node int32) int32 {
	before := c.counts[node]
	if c.counts[node] = before + 1; before == 0 {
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
