package topology

import "slices"

// surveyBudget bounds the links that are looked at to measure a damaged network.
const surveyBudget = 1 << 27

// survey is what searching a damaged network tells about its distances.
type survey struct {
	diameter int
	sum      float64 // over all pairs, if the survey is whole
	whole    bool
}

// takeSurvey searches from every node if that is affordable, and else from the failed links' ends.
func (d *damaged) takeSurvey() survey {
	nodes := d.outline.Nodes
	affordable := int(max(2, surveyBudget/d.searchCost()))
	s := survey{diameter: d.outline.Diameter, whole: nodes <= affordable}
	visit := func(node int) {
		for _, distance := range d.distancesTo(int32(node))[:nodes] {
			s.diameter, s.sum = max(s.diameter, int(distance)), s.sum+float64(distance)
		}
	}
	if s.whole {
		for node := range nodes {
			visit(node)
		}
		return s
	}
	for _, hop := range d.failed[:min(len(d.failed), affordable)] {
		if hop.To < nodes {
			visit(hop.To)
		}
	}
	return s
}

// searchCost is roughly the links that one search looks at. Where all nodes are neighbours, it
// ends almost at once.
func (d *damaged) searchCost() int64 {
	if d.outline.Diameter == 1 {
		return 2 * int64(d.outline.Nodes)
	}
	return int64(d.outline.LinkIDs)
}

func (d *damaged) Facts() Facts {
	facts, s := d.Topology.Facts(), d.survey()
	lost := int64(countLinks(d.Topology, d.failed))
	facts.Links -= lost
	facts.Degree = d.degree(facts.Degree.Value)
	facts.Connectivity = d.connectivity(facts.Connectivity.Value, lost)
	if facts.Bisection.Bound != AtMost && facts.Bisection.Value > 1 {
		facts.Bisection = Figure{max(1, facts.Bisection.Value-lost), AtLeast}
	}
	if facts.Diameter.Value = int64(s.diameter); s.whole {
		facts.MeanDistance = meanOverPairs(s.sum, d.outline.Nodes)
	} else {
		facts.Diameter.Bound, facts.MeanBound = AtLeast, AtLeast
	}
	return facts
}

func (d *damaged) degree(intact int64) Figure {
	var hops []Hop
	most := int64(0)
	for vertex := 0; vertex < d.outline.Vertices() && most < intact; vertex++ {
		hops = d.Out(hops[:0], vertex)
		most = max(most, int64(len(hops)))
	}
	return Figure{Value: min(most, intact)}
}

// connectivity rests on this: a cut that has become smaller separates the ends of a failed link.
func (d *damaged) connectivity(intact, lost int64) Figure {
	if intact == 1 {
		return exactly(1)
	}
	if d.outline.Switches > 0 || int64(len(d.failed))*intact > surveyBudget/int64(d.outline.LinkIDs) {
		return Figure{max(1, intact-lost), AtLeast}
	}
	least := intact
	for _, hop := range d.failed {
		least = d.disjointWays(hop.From, hop.To, least)
	}
	return Figure{Value: least}
}

// disjointWays counts, up to enough, the ways between two vertices that share no link.
func (d *damaged) disjointWays(from, to int, enough int64) int64 {
	flow := map[[2]int]int{}
	// spare lists the hops that can take one more way: over an unused link, or back over a used one.
	spare := func(hops []Hop, vertex int) []Hop {
		hops = slices.DeleteFunc(d.Out(hops, vertex), func(hop Hop) bool { return flow[[2]int{vertex, hop.To}] > 0 })
		return append(hops, slices.DeleteFunc(d.in(nil, vertex), func(hop Hop) bool { return flow[[2]int{vertex, hop.To}] >= 0 })...)
	}
	for ways := range enough {
		distances := d.search(from, spare)
		if distances[to] == unreached {
			return ways
		}
		for at := to; at != from; {
			around := d.Out(d.in(nil, at), at)
			previous := around[slices.IndexFunc(around, func(hop Hop) bool {
				return distances[hop.To] == distances[at]-1 &&
					slices.ContainsFunc(spare(nil, hop.To), func(next Hop) bool { return next.To == at })
			})].To
			flow[[2]int{previous, at}]++
			flow[[2]int{at, previous}]--
			at = previous
		}
	}
	return enough
}
