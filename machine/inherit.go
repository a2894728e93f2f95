package machine

import (
	"pram/machine/internal/code"
)

// populate adds rows to the page. They have one parent, or one each.
func (n *nursery) populate(size int, parents lanes, positions vec) {
	born := lanes{page: n.page, first: n.page.rows, n: size}
	n.admit(n.page, size)
	n.enqueue(n.child)
	inherit := func(r code.Reg, v vec) { n.write(&born, r, n.realign(v, &parents, &born), false) }
	for _, arg := range n.Args {
		inherit(arg.To, n.read(&parents, arg.From))
	}
	inherit(code.Link, vec{base: link(parents.page, n.wait, 0), step: 1})
	depth := n.deepen(&parents)
	inherit(code.Depth, depth)
	if n.op.Code == code.Fork {
		n.write(&born, code.Position, positions, false)
		n.lanes = born
		first, stride := n.realign(n.read(&parents, n.op.B), &parents, &born), n.realign(n.read(&parents, n.op.C), &parents, &born)
		n.write(&born, n.Body.Index.Regs[0], n.affine(first, positions, stride), false)
	}
	if n.labelled {
		n.bequeath(&born, &parents, positions)
	}
	n.scratch.reset()
	if n.err == nil {
		n.err = n.memory.check()
	}
	if n.err == nil {
		n.err = n.spend(6*controlEffort + int64(parents.n*(len(n.Args)+4)))
	}
}

// realign turns a vec over some lanes into one over other lanes, which take its words in order.
// The words of a single lane go to all.
func (w *worker) realign(v vec, from, to *lanes) vec {
	switch {
	case from.n == 1:
		return uniform(v.at(from, 0))
	case !v.isFormula() || v.step == 0:
		return v
	case from.rows == nil && to.rows == nil:
		return vec{base: v.base + v.step*int64(from.first-to.first), step: v.step}
	}
	return column(w.columnOf(from, v))
}

func (n *nursery) deepen(parents *lanes) vec {
	depth := n.read(parents, code.Depth)
	deepest := depth.base + n.Depth
	if depth.isFormula() {
		depth = uniform(deepest)
	} else {
		col := n.scratch.words.take(parents.n)
		deepest = 0
		for k, d := range depth.col() {
			col[k], deepest = d+n.Depth, max(deepest, d+n.Depth)
		}
		depth = column(col)
	}
	if deepest > n.Limits.Depth && n.err == nil {
		n.err = overLimit("depth", n.Limits.Depth)
	}
	return depth
}

// bequeath gives new rows their places, and their labels in processor order.
func (n *nursery) bequeath(born, parents *lanes, positions vec) {
	places, orders, widths := n.scratch.words.take(born.n), n.scratch.words.take(born.n), n.scratch.words.take(born.n)
	var parent identity
	for k := range born.n {
		row := parents.row(min(k, parents.n-1))
		if k == 0 || k < parents.n && row != parents.row(k-1) {
			parent = n.identity(processor{parents.page, row, n.stmt})
		}
		child := parent
		if n.op.Code == code.Fork {
			child = n.deal(parent, positions.at(born, k), n.count(parents.page, row))
		}
		places[k], orders[k], widths[k] = int64(child.place), child.order, child.width
		if parents.n == 1 && k == 1 && n.Layout == nil {
			break
		}
	}
	labels := [...]vec{column(orders), column(widths)}
	if parents.n == 1 {
		labels = [...]vec{{base: orders[0] - widths[0]*int64(born.first), step: widths[0]}, uniform(widths[0])}
	}
	n.write(born, code.Order, labels[0], false)
	n.write(born, code.Width, labels[1], false)
	if n.Layout != nil {
		n.write(born, code.Place, column(places), false)
	}
}
