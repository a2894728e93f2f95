package machine

import "pram/machine/internal/code"

// when evaluates a conditional expression.
func (w *worker) when(pc int) bool {
	op := &w.body.Ops[pc]
	about, middle := op.Arg.(*code.Conditional), int(op.To)
	arms := [2][2]int{{middle, int(w.body.Ops[middle-1].To)}, {pc + 1, middle - 1}}
	test := w.get(op.A)
	if test.isUniform() {
		return w.run(arms[test.base][0], arms[test.base][1])
	}
	tests := w.column(test)
	if about.Pure && w.guess(about.Results, tests, arms) {
		return true
	}
	return w.guessing == 0 && w.split(about.Results, tests, arms)
}

// guess evaluates both arms in all lanes, which is faster than parting the lanes, unless an arm
// fails in a lane that did not need it.
func (w *worker) guess(results []code.Reg, tests []int64, arms [2][2]int) bool {
	w.guessing++
	defer func() { w.guessing-- }()
	if !w.run(arms[0][0], arms[0][1]) {
		return false
	}
	var kept [1 + 2*maxDims]vec
	for i, r := range results {
		kept[i] = w.get(r)
	}
	if !w.run(arms[1][0], arms[1][1]) {
		return false
	}
	for i, r := range results {
		w.setTemp(r, w.blend(tests, w.get(r), kept[i]))
	}
	return true
}

func (w *worker) blend(tests []int64, then, otherwise vec) vec {
	col := w.newColumn()
	yes, no := w.column(then)[:len(col)], w.column(otherwise)[:len(col)]
	for k, test := range tests[:len(col)] {
		col[k] = no[k] ^ (no[k]^yes[k])&-test
	}
	return column(col)
}

// split evaluates each arm in its own lanes.
func (w *worker) split(results []code.Reg, tests []int64, arms [2][2]int) bool {
	all, view := w.lanes, w.view
	var cols [1 + 2*maxDims][]int64
	for _, side := range [...]int64{1, 0} {
		positions := w.positionsOf(tests, side)
		if len(positions) == all.n {
			return w.run(arms[side][0], arms[side][1])
		}
		if len(positions) == 0 {
			continue
		}
		w.narrow(subset(&all, positions, &w.scratch.offsets))
		if !w.run(arms[side][0], arms[side][1]) {
			return false
		}
		for i, r := range results {
			if cols[i] == nil {
				cols[i] = w.scratch.words.take(all.n)
			}
			scatter(cols[i], w.column(w.get(r)), positions)
		}
	}
	w.lanes, w.view = all, view
	for i, r := range results {
		w.setTemp(r, column(cols[i]))
	}
	return true
}

// positionsOf lists where a column of bools has a value.
func (w *worker) positionsOf(tests []int64, value int64) []int32 {
	positions, n := w.scratch.offsets.take(len(tests)+1), 0
	for k, test := range tests {
		positions[n] = int32(k)
		n += int(1 ^ test ^ value)
	}
	return positions[:n]
}

// subset returns the lanes at some positions.
func subset(l *lanes, positions []int32, from *arena[int32]) lanes {
	part := lanes{page: l.page, first: l.row(int(positions[0])), n: len(positions)}
	if l.row(int(positions[part.n-1]))-part.first >= part.n {
		part.rows = from.take(part.n)
		for k, position := range positions {
			part.rows[k] = int32(l.row(int(position)))
		}
	}
	return part
}
