package spmd

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pram/emulate/topology"
)

func TestForgettingIdleLinksKeepsTheBusyOnes(t *testing.T) {
	table := newLinks(topology.Outline{Nodes: 2, LinkIDs: 1000}, 8)
	table.get(999, 0, 1, 0).free = 5000
	assert.Len(t, table.busiest(5), 1)
	for id := range topology.Link(999) {
		now := float64(id)
		table.get(id, 0, 1, now).free = now + 2
		assert.Equal(t, now+2, table.get(id, 0, 1, now).free)
	}
	assert.Equal(t, 5000.0, table.get(999, 0, 1, 999).free)
	assert.LessOrEqual(t, len(table.used), 8)
	assert.Empty(t, table.busiest(5), "a partial count would mislead")
}
