package topology

// Network is a topology under the name that it was asked for. It is safe for concurrent use.
type Network struct {
	Topology
	Name   string // "mesh", "mesh:25x40" or "kautz:3,6"
	Family string // "mesh"
	Shape  []int  // the sides of a line, ring, mesh or torus; D and K of a Kautz network; or else the nodes
	Failed []Hop  // the hops that Fail took out: both directions of a two-way link

	intact Topology
}

// Nodes counts the vertices that hold processors and cells.
func (n *Network) Nodes() int { return n.Outline().Nodes }

// OneWay reports whether links can be crossed in one direction only.
func (n *Network) OneWay() bool {
	_, ok := n.intact.(oneWay)
	return ok
}

// FailedLinks counts the links that Fail took out. A two-way link counts once.
func (n *Network) FailedLinks() int { return countLinks(n.intact, n.Failed) }

func countLinks(t Topology, hops []Hop) int {
	if _, ok := t.(oneWay); ok {
		return len(hops)
	}
	return len(hops) / 2
}

// Route appends the hops that a packet takes from one node to another.
func (n *Network) Route(hops []Hop, from, to int) []Hop {
	packet := []Packet{{At: int32(from), To: int32(to)}}
	for n.Measure(packet); packet[0].Left > 0; from = int(packet[0].At) {
		n.Advance(packet)
		hops = append(hops, Hop{from, int(packet[0].At), packet[0].Link})
	}
	return hops
}

// Distance is the length of the route from one node to another. No way is shorter.
func (n *Network) Distance(from, to int) int {
	packet := []Packet{{At: int32(from), To: int32(to)}}
	n.Measure(packet)
	return int(packet[0].Left)
}

// Mirror returns the network with every link turned round, and the renumbering of vertices that
// leads there and back: u→v is a link of one exactly if rename(v)→rename(u) is a link of the other.
// A network of two-way links is its own mirror.
func (n *Network) Mirror() (mirrored *Network, rename func(vertex int) int) {
	rename = mirrorOf(n.intact)
	if !n.OneWay() || len(n.Failed) == 0 {
		return n, rename
	}
	var failed []Hop
	for _, hop := range n.Failed {
		failed = append(failed, between(n.intact, rename(hop.To), rename(hop.From))...)
	}
	return n.without(failed), rename
}

func mirrorOf(t Topology) func(vertex int) int {
	if t, ok := t.(oneWay); ok {
		return t.mirror
	}
	return func(vertex int) int { return vertex }
}

// between lists the hops from one vertex to another. Only a fat tree has more than one.
func between(t Topology, from, to int) []Hop {
	var hops []Hop
	for _, hop := range t.Out(nil, from) {
		if hop.To == to {
			hops = append(hops, hop)
		}
	}
	return hops
}
