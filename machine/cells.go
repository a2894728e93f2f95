package machine

import (
	"slices"

	"pram/machine/internal/code"
)

// run is the cells of one array that some neighbouring lanes refer to.
type run struct {
	array   *Array
	n       int
	offsets []int32 // nil if they are first + stride*k
	first   int32
	stride  int32
	ordered bool // the offsets rise or fall strictly
}

func (r *run) offset(k int) int32 {
	if r.offsets == nil {
		return r.first + r.stride*int32(k)
	}
	return r.offsets[k]
}

// load reads one field of the cells.
func (r *run) load(dst []int64, field int) {
	words := r.array.field(field)
	switch {
	case r.offsets != nil:
		gather(dst, words, r.offsets)
	case r.stride == 1:
		copy(dst, words[r.first:])
	default:
		at, stride := int(r.first), int(r.stride)
		for k := range dst {
			dst[k] = words[at]
			at += stride
		}
	}
}

// store writes one field of the cells.
func (r *run) store(src []int64, field int) {
	words := r.array.field(field)
	switch {
	case r.offsets != nil:
		scatter(words, src, r.offsets)
	case r.stride == 1:
		copy(words[r.first:], src)
	default:
		at, stride := int(r.first), int(r.stride)
		for _, word := range src {
			words[at] = word
			at += stride
		}
	}
}

// record is an access by some lanes of a job, kept until the end of the step.
type record struct {
	*code.Access
	run
	job    *job
	lanes  lanes
	values []int64 // of a write, field after field
	old    []int64 // what a write replaced, for a listener
}

func (r *record) value(k, field int) int64 { return r.values[field*r.n+k] }

func (r *record) processor(k int) processor { return r.job.processor(r.lanes.row(k)) }

// isLogged reports whether an access must wait for, or be seen at, the end of the step.
func (w *worker) isLogged(access *code.Access) bool {
	switch t := &w.batch; {
	case access.Privacy == code.Silent:
		return false
	case t.listening || access.Fold != 0:
		return true
	case access.Privacy == code.Private && !w.tuning.plain:
		return false
	}
	return w.batch.judgeReads || access.Write
}

// locate checks the indices of an access, and finds its cells.
func (w *worker) locate(op *code.Op) ([]run, bool) {
	from, l := len(w.runs), &w.lanes
	buffers := &w.scratch
	if w.isLogged(op.Arg.(*code.Access)) {
		buffers = &w.log
	}
	base, index, low, length := w.get(op.A), w.get(op.B), w.get(op.C), w.get(op.D)
	if index.col != nil && base.isUniform() && low.isUniform() && length.isUniform() {
		offsets := buffers.offsets.take(l.n)
		if !toOffsets(offsets, index.col, low.base, length.base, int32(base.base)) {
			return nil, false
		}
		w.runs = append(w.runs, run{array: w.arrays[base.base>>offsetBits], n: l.n, offsets: offsets})
		return w.runs[from:], true
	}
	addresses, ok := w.row(op, uniform(1))
	if !ok {
		return nil, false
	}
	if op.Code == code.Locate {
		w.setTemp(op.Dst, addresses)
	}
	w.addRuns(addresses, &buffers.offsets)
	return w.runs[from:], true
}

func toOffsets(offsets []int32, indices []int64, low, length int64, first int32) bool {
	for k, index := range indices[:len(offsets)] {
		if uint64(index-low) >= uint64(length) {
			return false
		}
		offsets[k] = first + int32(index-low)
	}
	return true
}

func (w *worker) addRuns(addresses vec, from *arena[int32]) {
	l := &w.lanes
	if first, last := addresses.ends(l); addresses.col == nil && first>>offsetBits == last>>offsetBits && !w.tuning.plain {
		r := run{array: w.arrays[first>>offsetBits], n: l.n, first: int32(first), stride: int32(addresses.step)}
		r.ordered = addresses.step != 0 || l.n == 1
		if l.rows != nil && addresses.step != 0 {
			r.offsets = from.take(l.n)
			for k, row := range l.rows {
				r.offsets[k] = int32(addresses.base) + r.stride*row
			}
		}
		w.runs = append(w.runs, r)
		return
	}
	col, offsets := w.column(addresses), from.take(l.n)
	for start, end := 0, 0; start < len(col); start = end {
		id := col[start] >> offsetBits
		for ; end < len(col) && col[end]>>offsetBits == id; end++ {
			offsets[end] = int32(col[end])
		}
		w.runs = append(w.runs, run{array: w.arrays[id], n: end - start, offsets: offsets[start:end]})
	}
}

// addresses turns runs back into a vec.
func (w *worker) addresses(runs []run) vec {
	if r := &runs[0]; len(runs) == 1 && r.offsets == nil {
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
	if w.isLogged(access) {
		done := 0
		for _, r := range runs {
			w.records = append(w.records, record{Access: access, run: r, job: w.job, lanes: w.lanes.part(done, done+r.n)})
			done += r.n
		}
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
	if r := &runs[0]; len(runs) == 1 && r.offsets == nil {
		switch words := r.array.field(field)[r.first:]; r.stride {
		case 0:
			return uniform(words[0])
		case 1:
			return vec{col: words[:r.n]}
		}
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
	if !w.isLogged(access) {
		for field, r := range access.Fields {
			col := w.column(w.get(r))
			for i := range runs {
				runs[i].store(col[:runs[i].n], field)
				col = col[runs[i].n:]
			}
		}
		return
	}
	overwritten, done := w.overwritten(runs, access.Later), 0
	for _, r := range runs {
		logged := record{Access: access, run: r, job: w.job, lanes: w.lanes.part(done, done+r.n)}
		logged.values = w.log.words.take(r.n * len(access.Fields))
		for field, reg := range access.Fields {
			v := w.get(reg)
			if v.col != nil {
				v.col = v.col[done:]
			}
			v.writeTo(logged.values[field*r.n:][:r.n], &logged.lanes)
		}
		if overwritten != nil {
			w.drop(&logged, overwritten[done:done+r.n])
		}
		if done += r.n; logged.n > 0 {
			w.records = append(w.records, logged)
		}
	}
}

// overwritten marks the lanes that write the same cell again later in the statement, if any do.
func (w *worker) overwritten(runs []run, later []code.Reg) (marked []int64) {
	for _, r := range later {
		others := w.regs[r].runs
		if len(runs) == 1 && len(others) == 1 && !runs[0].meets(&others[0]) {
			continue
		}
		same, _ := w.binary(code.Eq, w.addresses(runs), w.addresses(others))
		if marked != nil {
			same, _ = w.binary(code.Or, same, vec{col: marked})
		}
		if col := w.column(same); slices.Contains(col, 1) {
			marked = col
		}
	}
	return marked
}

// meets reports whether some lane refers to the same cell in two runs of the same lanes.
func (r *run) meets(other *run) bool {
	if r.array != other.array {
		return false
	}
	if r.offsets == nil && other.offsets == nil && r.stride == other.stride {
		return r.first == other.first
	}
	for k := range r.n {
		if r.offset(k) == other.offset(k) {
			return true
		}
	}
	return false
}

// drop takes the marked lanes out of a write.
func (w *worker) drop(r *record, marked []int64) {
	kept := w.positionsOf(marked, 0)
	if len(kept) > 0 {
		offsets := w.log.offsets.take(len(kept))
		for i, k := range kept {
			offsets[i] = r.offset(int(k))
		}
		for field := range r.Fields {
			gather(r.values[field*len(kept):][:len(kept)], r.values[field*r.n:], kept)
		}
		r.offsets, r.lanes = offsets, w.subset(&r.lanes, kept)
	}
	r.n = len(kept)
}
