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
	if !index.isFormula() && low.isUniform() && length.isUniform() && base.step >= 0 && w.inOneArray(base) {
		list := lists.take(w.lanes.n)
		rising, ok := toOffsets(list, index.col(), low.base, length.base)
		if !ok {
			return nil, false
		}
		first := base.at(&w.lanes, 0)
		for k := 0; base.step != 0 && k < len(list); k++ {
			list[k] += int32(base.step) * int32(w.lanes.row(k)-w.lanes.first)
		}
		ordered := rising || base.step >= length.base
		w.runs = append(w.runs, run{w.arrays[first>>offsetBits], len(list), list, int32(first), 1, ordered})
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
	return addresses.isFormula() && first>>offsetBits == last>>offsetBits && !w.tuning.plain
}

// toOffsets checks indices, and also reports whether they rise.
//
//go:noinline
func toOffsets(offsets []int32, indices []int64, low, length int64) (rising, ok bool) {
	previous, falls := int64(-1), int64(0)
	for k, index := range indices[:len(offsets)] {
		if index -= low; uint64(index) >= uint64(length) {
			return false, false
		}
		offsets[k], previous, falls = int32(index), index, falls|(index+^previous)
	}
	return falls >= 0, true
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
		id, previous, falls := addresses[start]>>offsetBits, int64(-1), int64(0)
		for ; end < len(addresses) && addresses[end]>>offsetBits == id; end++ {
			offsets[end], previous, falls = int32(addresses[end]), addresses[end], falls|(addresses[end]+^previous)
		}
		w.runs = append(w.runs, run{w.arrays[id], end - start, offsets[start:end], 0, 1, falls >= 0 && !w.tuning.plain})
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
	return column(col)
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
		return column(r.array.field(field)[r.first:][:r.n])
	}
	col, done := w.newColumn(), 0
	for i := range runs {
		runs[i].load(col[done:done+runs[i].n], field)
		done += runs[i].n
	}
	return column(col)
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
