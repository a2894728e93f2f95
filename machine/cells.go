package machine

import "pram/machine/internal/code"

// locate checks the indices of an access, and finds its cells.
func (w *worker) locate(op *code.Op) ([]run, bool) {
	from, logged := len(w.runs), w.isLogged(op.Arg.(*code.Access))
	lists := &w.scratch.offsets
	if logged {
		lists = &w.log.offsets
	}
	base, index, low, length := w.get(op.A), w.get(op.B), w.get(op.C), w.get(op.D)
	if index.col != nil && low.isUniform() && length.isUniform() && w.inOneArray(base) {
		list := lists.take(w.lanes.n)
		if !toOffsets(list, index.col, low.base, length.base) {
			return nil, false
		}
		first := base.at(&w.lanes, 0)
		for k := 0; base.step != 0 && k < len(list); k++ {
			list[k] += int32(base.step) * int32(w.lanes.row(k)-w.lanes.first)
		}
		w.runs = append(w.runs, run{array: w.arrays[first>>offsetBits], n: len(list), list: list, first: int32(first), stride: 1})
		return w.runs[from:], true
	}
	addresses, ok := w.row(op, uniform(1))
	if !ok {
		return nil, false
	}
	if op.Code == code.Locate {
		w.setTemp(op.Dst, addresses)
	}
	if w.inOneArray(addresses) {
		w.addFormula(addresses, logged)
	} else {
		w.addRuns(w.column(addresses), lists.take(w.lanes.n))
	}
	return w.runs[from:], true
}

// inOneArray reports whether addresses are a formula that stays within one array.
func (w *worker) inOneArray(addresses vec) bool {
	first, last := addresses.ends(&w.lanes)
	return addresses.col == nil && first>>offsetBits == last>>offsetBits && !w.tuning.plain
}

//go:noinline
func toOffsets(offsets []int32, indices []int64, low, length int64) bool {
	for k, index := range indices[:len(offsets)] {
		if uint64(index-low) >= uint64(length) {
			return false
		}
		offsets[k] = int32(index - low)
	}
	return true
}

func (w *worker) addFormula(addresses vec, logged bool) {
	l := &w.lanes
	first := addresses.at(l, 0)
	r := run{array: w.arrays[first>>offsetBits], n: l.n, first: int32(first), stride: int32(addresses.step)}
	if r.ordered = r.stride != 0 || l.n == 1; l.rows != nil && r.stride != 0 {
		if logged {
			w.keepRows()
		}
		r.list, r.first = l.rows, int32(addresses.base)
	}
	w.runs = append(w.runs, r)
}

func (w *worker) addRuns(addresses []int64, offsets []int32) {
	for start, end := 0, 0; start < len(addresses); start = end {
		id := addresses[start] >> offsetBits
		for ; end < len(addresses) && addresses[end]>>offsetBits == id; end++ {
			offsets[end] = int32(addresses[end])
		}
		w.runs = append(w.runs, run{array: w.arrays[id], n: end - start, list: offsets[start:end], stride: 1})
	}
}

// addresses turns runs back into a vec.
func (w *worker) addresses(runs []run) vec {
	if r := &runs[0]; len(runs) == 1 && r.list == nil {
		return vec{base: r.array.address(r.first) - int64(r.stride)*int64(w.lanes.first), step: int64(r.stride)}
	}
	col := w.newColumn()[:0]
	for i := range runs {
		for k := range runs[i].n {
			col = append(col, runs[i].array.address(runs[i].offset(k)))
		}
	}
	return vec{col: col}
}

func (w *worker) fetch(op *code.Op, runs []run) {
	access := op.Arg.(*code.Access)
	for i, done := 0, 0; i < len(runs) && w.isLogged(access); i++ {
		w.addRecord(access, &runs[i], done)
		done += runs[i].n
	}
	if op.Simple {
		w.set(op, w.field(runs, 0))
		return
	}
	for field, r := range access.Fields {
		if r != code.None {
			w.setTemp(r, w.field(runs, field))
		}
	}
}

// field reads one field of some cells. It may borrow the array's own words.
func (w *worker) field(runs []run, field int) vec {
	switch r := &runs[0]; {
	case len(runs) == 1 && r.isOneCell():
		return uniform(r.array.field(field)[r.first])
	case len(runs) == 1 && r.isDense():
		return vec{col: r.array.field(field)[r.first:][:r.n]}
	}
	col, done := w.newColumn(), 0
	for i := range runs {
		runs[i].load(col[done:done+runs[i].n], field)
		done += runs[i].n
	}
	return vec{col: col}
}

func (w *worker) store(op *code.Op) {
	access, runs := op.Arg.(*code.Access), w.regs[op.A].runs
	if w.isLogged(access) {
		w.logWrite(access, runs)
		return
	}
	for field, r := range access.Fields {
		col := w.column(w.get(r))
		for i := range runs {
			runs[i].store(col[:runs[i].n], field)
			col = col[runs[i].n:]
		}
	}
}
