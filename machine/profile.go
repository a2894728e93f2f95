package machine

import (
	"cmp"
	"slices"

	"pram/lang/diag"
	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
	"pram/machine/internal/eval"
	"pram/machine/internal/frames"
)

// Cost is what a line of source has cost or, if it has a Name, the proc that starts there with all
// that it calls. Those that run side by side each count the steps that they share.
type Cost struct {
	File *diag.File
	Line int
	Name string
	// Account is its number in Batch.Accounts and Access.Accounts.
	Account int

	Calls, Steps, Work, Reads, Writes int64
	Turns                             int64 // that its steps take, outside spmd blocks, if the run has Procs

	// These are summed over the nodes of spmd blocks: their part of Work, what they gave to `compute`,
	// and the times that they were charged.
	NodeWork                        int64
	Compute, Communicating, Waiting float64
}

// itemisedNodes is how many nodes can say what they alone have computed.
const itemisedNodes = 128

// profile counts by code.Line, and sums up by account when it is asked.
type profile struct {
	code   *code.Program
	shared []eval.LineCounts
	nodes  [itemisedNodes]nodeCounts

	together []lockSteps // by account
	step     int64
}

// lockSteps counts the steps that an account took in lock-step, where several lines may share one.
type lockSteps struct{ steps, turns, last int64 }

type nodeCounts struct{ all, told []eval.LineCounts }

func newProfile(p *code.Program) *profile {
	return &profile{code: p, shared: make([]eval.LineCounts, len(p.Lines)+1), together: make([]lockSteps, len(p.Accounts))}
}

// counts returns where a node's statements are counted, or the main program's for -1.
func (p *profile) counts(node int) []eval.LineCounts {
	switch {
	case p == nil:
		return nil
	case uint(node) >= itemisedNodes:
		return p.shared
	case p.nodes[node].all == nil:
		p.nodes[node].all = make([]eval.LineCounts, len(p.shared))
	}
	return p.nodes[node].all
}

// count adds a step of the lock-step engine.
func (p *profile) count(r *frames.Roster, counts []eval.LineCounts, turns int64) {
	if p == nil {
		return
	}
	p.step++
	for i := range r.Parties {
		party := &r.Parties[i]
		counts[party.Stmt.Line].Work += int64(party.Span.N)
		for _, account := range p.code.Lines[party.Stmt.Line].Accounts {
			if a := &p.together[account]; a.last != p.step {
				*a = lockSteps{a.steps + 1, a.turns + turns, p.step}
			}
		}
	}
}

// share adds the steps of compiled code.
func (p *profile) share(all []compiled.Shared) {
	for _, shared := range all {
		a := &p.together[shared.Account]
		a.steps, a.turns = a.steps+shared.Steps, a.turns+shared.Turns
	}
}

// costs lists the lines, and the procs, that have cost anything, in the order of the text.
func (p *profile) costs() (lines, procs []Cost) {
	if p == nil {
		return nil, nil
	}
	costs := make([]Cost, len(p.code.Accounts))
	p.add(costs, p.shared)
	for k := range p.nodes {
		p.add(costs, p.nodes[k].all)
	}
	for k, cost := range costs {
		if cost == (Cost{}) {
			continue
		}
		account := p.code.Accounts[k]
		cost.File, cost.Line, cost.Name, cost.Account = account.File, account.Line, account.Name, k
		cost.Steps, cost.Turns = cost.Steps+p.together[k].steps, cost.Turns+p.together[k].turns
		if cost.Name == "" {
			lines = append(lines, cost)
		} else if !p.code.Tangled {
			procs = append(procs, cost)
		}
	}
	slices.SortFunc(lines, inOrderOfText)
	slices.SortStableFunc(procs, inOrderOfText)
	return lines, procs
}

func inOrderOfText(a, b Cost) int {
	return cmp.Or(diag.Span{File: a.File}.Compare(diag.Span{File: b.File}), a.Line-b.Line)
}

func (p *profile) add(costs []Cost, counts []eval.LineCounts) {
	for k, line := range p.code.Lines[:min(len(p.code.Lines), len(counts))] {
		count := &counts[k]
		if line.Calls >= 0 {
			costs[line.Calls].Calls += count.Work
		}
		for _, account := range line.Accounts {
			c := &costs[account]
			c.Steps, c.Work, c.Reads, c.Writes = c.Steps+count.Steps, c.Work+count.Work, c.Reads+count.Reads, c.Writes+count.Writes
			c.Compute, c.Communicating, c.Waiting = c.Compute+count.Compute, c.Communicating+count.Communicating, c.Waiting+count.Waiting
			if line.OnNode {
				c.NodeWork += count.Work
			} else {
				c.Turns += count.Steps
			}
		}
	}
}

// accounts lists those that pay for a statement.
func (p *profile) accounts(stmt *code.Stmt) []int {
	if p == nil {
		return nil
	}
	return p.code.Lines[stmt.Line].Accounts
}

// Charge enters in the profile some time that the node has spent on its request: waiting, or else communicating.
func (n *Node) Charge(time float64, waiting bool) {
	if p := n.machine.profile; p != nil && n.waiting {
		if counts := &p.counts(n.id)[n.at.Stmt.Line]; waiting {
			counts.Waiting += time
		} else {
			counts.Communicating += time
		}
	}
}

// Computed lists the lines on which the node has computed since it was last asked, with their NodeWork
// and Compute. Only the first 128 nodes of a profiled run can tell.
func (n *Node) Computed() (lines []Cost) {
	p := n.machine.profile
	if p == nil || n.id >= itemisedNodes {
		return nil
	}
	counts := &p.nodes[n.id]
	if counts.told == nil {
		counts.told = make([]eval.LineCounts, len(p.shared))
	}
	for k := range counts.all {
		now, told := &counts.all[k], &counts.told[k]
		if now.Work == told.Work && now.Compute == told.Compute {
			continue
		}
		account := p.code.Lines[k].Accounts[0]
		at := slices.IndexFunc(lines, func(c Cost) bool { return c.Account == account })
		if at < 0 {
			at, lines = len(lines), append(lines, Cost{File: p.code.Accounts[account].File, Line: p.code.Accounts[account].Line, Account: account})
		}
		lines[at].NodeWork += now.Work - told.Work
		lines[at].Compute += now.Compute - told.Compute
		*told = *now
	}
	slices.SortFunc(lines, inOrderOfText)
	return lines
}

// Unpriced is the work and the `compute` of the request that a running node has yet to make.
func (n *Node) Unpriced() (work int64, compute float64) { return n.request.Work, n.request.Compute }
