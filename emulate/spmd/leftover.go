package spmd

import (
	"fmt"

	"pram/lang/diag"
)

// leftover is the fault of a block that ends with messages, puts or gets still under way.
func (c *Cluster) leftover() *diag.Error {
	var e *diag.Error
	if messages := c.pending(); len(messages) > 0 {
		e = unreceived(messages)
	} else {
		node, m := int(c.superstep.transfers[0].node), c.superstep.message(0)
		e = diag.Errorf(diag.Runtime, m.At, "the block ended before this `%s` of node %d could land", m.Kind, node).
			With("node", node).Hint("a `%s` lands at the next `sync`, so end the block with one", m.Kind)
	}
	if c.held > 1 {
		e.Note("in all, %d messages, puts and gets are left over", c.held)
	}
	return e.With("left_over", c.held)
}

func unreceived(messages []*message) *diag.Error {
	first := messages[0]
	e := diag.Errorf(diag.Runtime, first.at, "node %d never received the message from %s", first.to(), source(int(first.from), first.tag)).
		Labelled("sent here").With("node", int(first.from)).With("to", first.to()).With("tag", first.tag).
		Hint("every `send` needs a `recv` of its own before the block ends")
	if first.at.File.Library {
		e.Help = sameCollectives
	}
	for _, m := range messages[1:min(len(messages), shownMessages)] {
		e.Note("also unreceived: %s", m)
	}
	return e
}

func (m *message) String() string {
	where := fmt.Sprintf("at line %d", m.at.Line())
	if m.at.File.Library {
		where = "in a collective"
	}
	return fmt.Sprintf("node %d sent node %d a message with tag %d %s", m.from, m.to(), m.tag, where)
}
