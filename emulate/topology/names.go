package topology

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"pram/lang/diag"
)

// Vertex finds a node by its number or, failing that, a node or switch by its label.
func (n *Network) Vertex(name string) (int, error) {
	name = plainName(name)
	if node, ok := n.numbered(name); ok {
		return node, nil
	}
	outline := n.Outline()
	for vertex := range outline.Vertices() {
		if n.Label(vertex) == name {
			return vertex, nil
		}
	}
	hint := fmt.Sprintf("its nodes are 0 to %d", outline.Nodes-1)
	if outline.Switches > 0 {
		hint += fmt.Sprintf(", and its switches %s to %s", n.Label(outline.Nodes), n.Label(outline.Vertices()-1))
	}
	return 0, diag.Misuse("%s has no node %q", n.Name, name).Hint("%s", hint)
}

// NodeFinder returns a Vertex that refuses switches. It suits long lists, since it indexes the
// labels when it first needs one.
func (n *Network) NodeFinder() func(name string) (int, error) {
	labelled := sync.OnceValue(func() map[string]int {
		nodes := make(map[string]int, n.Nodes())
		for node := range n.Nodes() {
			nodes[n.Label(node)] = node
		}
		return nodes
	})
	return func(name string) (int, error) {
		if node, ok := n.numbered(plainName(name)); ok {
			return node, nil
		}
		if node, ok := labelled()[plainName(name)]; ok {
			return node, nil
		}
		if _, err := n.Vertex(name); err != nil {
			return 0, err
		}
		return 0, diag.Misuse("%s is a switch, and only nodes send and receive", name)
	}
}

func plainName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

func (n *Network) numbered(name string) (node int, ok bool) {
	node, err := strconv.Atoi(name)
	return node, err == nil && strconv.Itoa(node) == name && 0 <= node && node < n.Nodes()
}

// VertexName is what messages call a vertex: a node's number or a switch's label.
func (n *Network) VertexName(vertex int) string {
	if vertex < n.Nodes() {
		return strconv.Itoa(vertex)
	}
	return n.Label(vertex)
}
