package compiled

import (
	"slices"

	"pram/machine/internal/code"
	"pram/machine/internal/judge"
	"pram/machine/internal/wasm"
)

// The children of a pardo run one after another, each through as many statements as it can. Those
// statements are a phase. For the result to be that of lock-step, no child may see what another
// writes in the same phase. The plan makes sure of that for each array, in the cheapest of three ways:
//
//   - Every site has the same subscript, which is different for each child. Nothing needs doing.
//   - Nothing reads the array after the step that writes it. The writes wait in a log until the end
//     of the phase, and if they might meet, they are stamped as they land.
//   - Each child keeps to an interval of cells of its own, as with blocks or rows. The code checks that.
//     If they do not, the team is tangled, and they mark their cells as arms do.

// phase is some statements of a team.
type phase struct {
	fork   *code.Stmt
	level  int
	first  int // the index of its first statement
	block  code.Block
	logged []*site
	hulls  []*hull
	// stamped says that some of its writes might meet.
	stamped bool
	funnels []*site // each is the only write to its array, and to one cell for all the children
	spreads bool    // it may be shared among cores
	tangled bool    // it has marks in place of hulls
	opening *opening
	// If these pairs of addresses are apart, the phase needs neither log nor stamps. It is nil if that cannot be told.
	pairs [][2]int

	serial    wasm.Var           // with which it stamps
	ownStamps map[*site]wasm.Var // of the funnels, which need none in memory
	rivalry   rivalry
}

// hull is the lowest and the highest cell that some sites touch.
type hull struct {
	fork    *code.Stmt
	overlap overlap
	apart   []*hull // whose cells, over all children, must lie apart from this one's

	low, high       wasm.Var // of the child that is running
	allLow, allHigh wasm.Var // of those before it
}

// overlap is what it means if the hulls of two children overlap.
type overlap uint8

const (
	harmless overlap = iota
	doubtful         // they may have read one cell together
	fatal
)

// treatment is one of the three ways.
type treatment uint8

const (
	direct treatment = iota
	deferred
	checked
)

// planner plans the teams of one nest.
type planner struct {
	judge              *judge.Judge
	mindsReads         bool
	writesAreExclusive bool
	spreads            bool // the outermost team may be shared among cores
	isTangled          func(*code.Stmt) bool
	isTally            func(*code.Origin) bool
	knotted            map[*code.Stmt]bool
	phases             map[*code.Stmt][]*phase
	sites              map[*code.Op]*site
	windows            map[*code.Stmt][]*site // of each call
	results            map[*code.Op]term
	refused            bool
}

// maxSites keeps planning quick.
const maxSites = 300

// nest reports whether it has unfolded the team.
func (p *planner) nest(parent *code.Body, fork *code.Stmt) (isUnfolded bool) {
	n, row := newNest(), fork.Spawn.Body.Tree
	n.team(parent, fork, row, site{})
	if isUnfolded = p.knotted[fork] || slices.ContainsFunc(n.sites, func(s *site) bool { return s.op.Kind == code.Clock && unfolds(s.path[0].stmt()) }); isUnfolded {
		n, row, p.spreads = newNest(), unfolded(row), false
		n.team(parent, fork, row, site{})
	}
	if p.accept(n) {
		p.team(fork, row, n.sites, 0, 1)
	}
	return isUnfolded
}

// proc plans a proc that a team calls, as if it were the child. The caller keeps it from the other children.
func (p *planner) proc(body *code.Body, probed bool) {
	n := newNest()
	n.body(body, body.Tree, site{level: 1})
	for _, s := range n.sites {
		n.refused = n.refused || s.op.Kind == code.Clock
		s.probed = probed && s.isJudged() && !s.origin.Owner.Under(body.Tree[0].Self)
	}
	if p.accept(n) {
		p.inner(body.Tree, n.sites, 1)
	}
}

func (p *planner) accept(n *nest) bool {
	p.results, p.refused = n.results, p.refused || n.refused || len(n.sites) > maxSites
	clear(p.windows)
	for _, s := range n.sites {
		if p.sites[s.op] = s; s.isWindow() {
			p.windows[s.stmt] = append(p.windows[s.stmt], s)
		}
	}
	return !p.refused
}

// team cuts a team's statements into phases. Its sites' paths reach its statements at some depth.
func (p *planner) team(fork *code.Stmt, tree code.Block, sites []*site, depth, level int) {
	within := func(from, to int) []*site {
		return filter(sites, func(s *site) bool { return s.path[depth].index >= from && s.path[depth].index < to })
	}
	shared := func(from, to int) []*site {
		return filter(within(from, to), func(s *site) bool {
			return s.origin != nil && !s.origin.Owner.Under(tree[0].Self) && !p.isTally(s.origin)
		})
	}
	p.phases[fork] = nil
	for first, end := 0, 1; first < len(tree); first, end = end, end+1 {
		for end < len(tree) && !isSignpost(tree[first]) && !isSignpost(tree[end]) && tree[end-1].Kind != code.Leave &&
			(level > 1 || knowsTime(within(end, end+1), first)) &&
			risk(shared(first, end+1), level) <= risk(shared(first, end), level)+risk(shared(end, end+1), level) {
			end++
		}
		ph := &phase{fork: fork, tangled: p.isTangled(fork), level: level, first: first, block: tree[first:end], opening: p.opening(fork.Spawn.Body, tree[:end], level)}
		p.phases[fork], p.refused = append(p.phases[fork], ph), p.refused || level == 1 && !knowsTime(within(first, end), first)
		p.phase(ph, shared(first, end))
		p.inner(ph.block, within(first, end), level)
	}
}

func (p *planner) inner(block code.Block, sites []*site, level int) {
	block.Walk(func(fork *code.Stmt) {
		if fork.Kind != code.Fork {
			return
		}
		depth := 0
		inside := filter(sites, func(s *site) bool {
			at := slices.IndexFunc(s.path, func(p place) bool { return p.stmt() == fork })
			depth = max(depth, at+1)
			return at >= 0
		})
		inOuterLog := slices.ContainsFunc(inside, func(s *site) bool { return s.log != nil })
		p.team(fork, fork.Spawn.Body.Tree, inside, depth, level+1)
		// Logs are a stack, so an inner one cannot lie among the entries of an outer one.
		p.refused = p.refused || inOuterLog && slices.ContainsFunc(p.phases[fork], func(ph *phase) bool { return len(ph.logged) > 0 })
	})
}

func filter(sites []*site, keep func(*site) bool) []*site {
	return slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return !keep(s) })
}

// knowsTime reports whether every draw comes at a known step of a phase that starts at some statement.
func knowsTime(sites []*site, first int) bool {
	return !slices.ContainsFunc(sites, func(s *site) bool {
		_, known := beat(s.path, first)
		return s.op.Kind == code.Clock && !known
	})
}

// risk counts the sites that a phase would have to check.
func risk(sites []*site, level int) (checks int) {
	for _, group := range written(sites) {
		if treatmentOf(group, level) == checked {
			checks += len(group)
		}
	}
	return checks
}

// written groups the sites that may touch the same array, where somebody writes it.
func written(sites []*site) (groups [][]*site) {
	sites = filter(sites, func(s *site) bool { return !s.claimed })
	for {
		at := slices.IndexFunc(sites, (*site).writes)
		if at < 0 {
			return groups
		}
		group, rest := []*site{sites[at]}, slices.Concat(sites[:at], sites[at+1:])
		for k := 0; k < len(group); k++ {
			member := group[k]
			meets := func(s *site) bool {
				return s.origin == member.origin || (s.writes() || member.writes()) && s.origin.MayAlias(member.origin)
			}
			group = append(group, filter(rest, meets)...)
			rest = slices.DeleteFunc(rest, meets)
		}
		groups, sites = append(groups, group), rest
	}
}

func treatmentOf(group []*site, level int) treatment {
	switch {
	case spread(group, level):
		return direct
	case mayDefer(group, level):
		return deferred
	}
	return checked
}

func mayDefer(group []*site, level int) bool {
	for _, write := range filter(group, (*site).writes) {
		for _, s := range group {
			when, sideBySide := s.order(write)
			mayFollow := when > together
			if s.writes() { // no child makes both writes of an `if`, so stamps can show that no cell gets both
				mayFollow = when != together && !sideBySide
			}
			if write.looping >= level || s.origin.MayAlias(write.origin) && mayFollow {
				return false
			}
		}
	}
	return true
}

// needsInnerLog reports whether an inner team would have to defer the writes of a group.
func needsInnerLog(group []*site, level int) bool {
	return slices.ContainsFunc(group, func(s *site) bool { return !s.writes() && s.level > level && !spread(group, s.level) })
}

func (p *planner) phase(ph *phase, sites []*site) {
	var apart []*site // those whose cells no other child touches
	var postponed []*site
	foreseen := true
	groups := written(sites)
	defers := slices.ContainsFunc(groups, func(group []*site) bool { return treatmentOf(group, ph.level) == deferred })
	for _, group := range groups {
		how := treatmentOf(group, ph.level)
		if defers && needsInnerLog(group, ph.level) && mayDefer(group, ph.level) {
			how = deferred // since an inner log cannot lie in this one
		}
		switch how {
		case direct:
			apart = append(apart, group...)
		case deferred:
			postponed = append(postponed, p.postpone(ph, group)...)
			foreseen = ph.pairUp(group) && foreseen
		default:
			apart = append(apart, ph.check(group)...)
		}
	}
	if !foreseen {
		ph.pairs = nil
	}
	// Cores must log what they write, and one core stamps it all. That is most of the work of a light phase.
	ph.spreads = p.spreads && ph.level == 1 && !ph.tangled && (!ph.stamped || foreseen || len(ph.logged) > 0 || !isLight(ph.block))
	for _, s := range postponed {
		if s.log == nil && ph.spreads {
			s.log, ph.logged = ph, append(ph.logged, s)
		}
	}
	p.refused = p.refused || len(ph.logged) > mostLogged
	if p.mindsReads {
		ph.watch(filter(sites, func(s *site) bool { return s.isJudged() && !slices.Contains(apart, s) && !p.isRewritten(s, sites) }))
	}
}

// isLight reports whether the processors of some statements, and of their pardos, each do little.
func isLight(block code.Block) bool {
	const light = 48
	effort, repeats := int64(0), false
	block.Walk(func(s *code.Stmt) {
		effort += s.Effort + 2*s.Slow
		repeats = repeats || s.Kind == code.Loop || s.Kind == code.Call || s.Kind == code.Fork && !isLight(s.Spawn.Body.Tree)
	})
	return effort < light && !repeats
}

// postpone keeps the writes of a group from being seen. If nobody reads them and one core has the
// whole team, they need no log.
func (p *planner) postpone(ph *phase, group []*site) (writes []*site) {
	writes = filter(group, (*site).writes)
	exclusive, strict := true, false
	for _, s := range writes {
		for level := ph.level; level <= s.level; level++ {
			exclusive = exclusive && spread(filter(writes, func(other *site) bool { return other.origin.MayAlias(s.origin) }), level)
		}
		first := writes[0].op.Access
		strict = strict || slices.ContainsFunc(writes, s.isOutOfStep)
		strict = strict || s.op.Access.Mask != first.Mask || (s.op.Access.Fold == 0) != (first.Fold == 0) || s.stmt.Timing == code.Timed && p.judge.MayLose(s.op.Access)
	}
	isRead := slices.ContainsFunc(group, func(s *site) bool { return !s.writes() && !p.isRewritten(s, writes) })
	for _, s := range writes {
		if s.claimed, s.strict = true, strict; !exclusive {
			if s.stamp, ph.stamped = ph, true; len(writes) == 1 && s.varies < ph.level && ph.level > 1 {
				ph.funnels = append(ph.funnels, s)
			}
		}
		if isRead {
			s.log, ph.logged = ph, append(ph.logged, s)
		}
	}
	return writes
}

// isRewritten reports whether a statement writes the cell that it reads, under a model that forbids
// concurrent writes. Whoever else does that read will then meet the write, so the read needs no care.
func (p *planner) isRewritten(read *site, sites []*site) bool {
	return p.writesAreExclusive && read.stmt.Timing == code.Timed && slices.ContainsFunc(sites, func(s *site) bool {
		return s.writes() && s.stmt == read.stmt && s.address == read.address && s.op.Access.Privacy == code.Public
	})
}

// check gives each array of a group a hull, and returns the sites of those that are written.
func (ph *phase) check(group []*site) (apart []*site) {
	if ph.tangled {
		mark(group, forWrites)
		return nil
	}
	earlier := map[*hull]*code.Origin{}
	first := len(ph.hulls)
	for len(group) > 0 {
		origin := group[0].origin
		same := filter(group, func(s *site) bool { return s.origin == origin })
		h := ph.addHull(same, harmless)
		if slices.ContainsFunc(same, (*site).writes) {
			h.overlap, apart = fatal, append(apart, same...)
		}
		for _, other := range ph.hulls[first : len(ph.hulls)-1] {
			if earlier[other].MayAlias(origin) && (h.overlap == fatal || other.overlap == fatal) {
				h.apart = append(h.apart, other)
			}
		}
		earlier[h], group = origin, filter(group, func(s *site) bool { return s.origin != origin })
	}
	return apart
}

// watch gives a hull to the reads through each reference, unless they are sure to be exclusive.
func (ph *phase) watch(reads []*site) {
	for len(reads) > 0 {
		same := reads[:1:1]
		for k := 0; k < len(same); k++ {
			same = append(same, filter(reads, func(s *site) bool {
				return s.mayCoincide(same[k]) && !slices.Contains(same, s)
			})...)
		}
		if !spread(same, ph.level) {
			if ph.tangled {
				mark(same, forReads)
			} else {
				ph.addHull(same, doubtful)
			}
			for _, s := range same {
				s.probed = true
			}
		}
		reads = filter(reads, func(s *site) bool { return !slices.Contains(same, s) })
	}
}

func (ph *phase) addHull(sites []*site, o overlap) *hull {
	h := &hull{fork: ph.fork, overlap: o}
	for _, s := range sites {
		s.hulls = append(s.hulls, h)
	}
	ph.hulls = append(ph.hulls, h)
	return h
}

func mark(sites []*site, m marking) {
	for _, s := range sites {
		s.marking = max(s.marking, m)
	}
}
