package eval

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/heap"
	"pram/machine/internal/judge"
)

// locate checks the indices of an access, and finds its cells as runs.
func (w *worker) locate(op *code.Op) bool {
	from, logged := len(w.runs), op.Written || w.logging.Reads || w.logging.All
	lists := &w.scratch.Offsets
	if logged {
		lists = &w.log.Offsets
	}
	base, index, low, length, stride := w.get(op.In[0]), w.get(op.In[1]), w.get(op.In[2]), w.get(op.In[3]), w.get(op.In[4])
	if step := base.Line().Step; !index.IsLine() && low.IsUniform() && length.IsUniform() && w.inOneArray(base) &&
		(stride == column.Uniform(1) && step >= 0 || stride.IsUniform() && step == 0) {
		list := lists.Take(w.lanes.N)
		rising, ok := toOffsets(list, index.List(), low.Word(), length.Word())
		if !ok {
			return false
		}
		for k := 0; step != 0 && k < len(list); k++ {
			list[k] += int32(step) * int32(w.lanes.Row(k)-w.lanes.First)
		}
		first := base.At(&w.lanes, 0)
		w.runs = append(w.runs, heap.Run{
			Array: w.scene.Heap.ArrayAt(first), N: len(list), List: list, First: int32(first), Stride: int32(stride.Word()),
			Ordered: rising || step >= length.Word(),
		})
	} else if addresses, ok := w.row(op); !ok {
		return false
	} else if w.set(op.Dst, addresses, false); w.inOneArray(addresses) {
		w.addLine(addresses, logged)
	} else {
		w.addRuns(w.list(addresses), lists.Take(w.lanes.N))
	}
	w.reg(op.Dst).runs = w.runs[from:]
	return w.admissible(op, w.runs[from:])
}

// FarCells is the size from which an array no longer fits a cache, and FarEffort what it then costs
// to reach a cell that is not within NearCells of the last.
const (
	FarCells  = 1 << 20
	FarEffort = 40
	NearCells = 64
)

// misses is the effort for each cell of a run, if it is unlikely to be in a cache. Many such accesses overlap.
func misses(r *heap.Run, written bool) int64 {
	const overlapping, cellsPerLine = FarEffort / 16, 8
	if r.Array.Cells() < FarCells {
		return 0
	}
	if !r.Ordered {
		return overlapping * (1 + 7*arith.Truth(written)) // a write is stamped too, on one core
	}
	gap := int(r.Offset(r.N-1)-r.Offset(0)) / r.N
	return overlapping * (1 + arith.Truth(written)) * arith.Truth(max(gap, -gap) >= cellsPerLine)
}

func (w *worker) admissible(op *code.Op, runs []heap.Run) bool {
	rule := op.Rule
	for i := range runs {
		r := &runs[i]
		w.effort += misses(r, op.Written) * int64(r.N)
		for k := 0; k < r.N && rule != code.AnyCell; k++ {
			if !w.scene.allows(rule, r.Array, r.Offset(k)) {
				return false
			}
			if rule == code.OutsideCell || r.Ordered && k < r.N-1 { // a node's cells lie side by side
				k = max(k, r.N-2)
			}
		}
	}
	return true
}

// inOneArray reports whether addresses are a line that stays within one array.
func (w *worker) inOneArray(addresses column.Vec) bool {
	return addresses.IsLine() && heap.SameArray(addresses.Line().Ends(w.lanes.Ends())) && !w.scene.Plain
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

func (w *worker) addLine(addresses column.Vec, logged bool) {
	l := &w.lanes
	first := addresses.At(l, 0)
	r := heap.Run{Array: w.scene.Heap.ArrayAt(first), N: l.N, First: int32(first), Stride: int32(addresses.Line().Step)}
	if r.Ordered = r.Stride != 0 || l.N == 1; l.List != nil && r.Stride != 0 {
		if logged {
			w.keepLanes()
		}
		r.List, r.First = l.List, int32(addresses.Line().Base)
	}
	w.runs = append(w.runs, r)
}

func (w *worker) addRuns(addresses []int64, offsets []int32) {
	for start, end := 0, 0; start < len(addresses); start = end {
		previous, falls := int64(-1), int64(0)
		for ; end < len(addresses) && heap.SameArray(addresses[end], addresses[start]); end++ {
			offsets[end], previous, falls = int32(addresses[end]), addresses[end], falls|(addresses[end]+^previous)
		}
		w.runs = append(w.runs, heap.Run{
			Array: w.scene.Heap.ArrayAt(addresses[start]), N: end - start, List: offsets[start:end], Stride: 1,
			Ordered: falls >= 0 && !w.scene.Plain,
		})
	}
}

// addresses turns runs back into a Vec.
func (w *worker) addresses(runs []heap.Run) column.Vec {
	if r := &runs[0]; len(runs) == 1 && r.List == nil && (w.lanes.List == nil || r.IsOneCell()) {
		return column.Linear(r.Array.Address(r.First)-int64(r.Stride)*int64(w.lanes.First), int64(r.Stride))
	}
	list := w.newList()[:0]
	for i := range runs {
		for k := range runs[i].N {
			list = append(list, runs[i].Array.Address(runs[i].Offset(k)))
		}
	}
	return column.Listed(list)
}

// count adds an access to the profile.
func (w *worker) count(access *code.Access) {
	if stmt := w.party.Stmt; w.scene.Counts != nil && stmt.Timing == code.Timed && access.Privacy != code.Silent {
		atomic.AddInt64(w.scene.Counts[stmt.Line].of(access), int64(w.lanes.N))
	}
}

func (c *LineCounts) of(access *code.Access) *int64 {
	if access.Write {
		return &c.Writes
	}
	return &c.Reads
}

func (w *worker) fetch(op *code.Op) {
	access, runs := op.Access, w.reg(op.In[0]).runs
	w.count(access)
	for i, done := 0, 0; i < len(runs) && w.isLogged(access); i++ {
		w.addRecord(access, &runs[i], done)
		done += runs[i].N
	}
	for field, r := range access.Fields {
		if r != code.None {
			w.set(r, w.field(runs, field), false)
		}
	}
}

// field reads one field of some cells. It may borrow the array's own words.
func (w *worker) field(runs []heap.Run, field int) column.Vec {
	switch r := &runs[0]; {
	case len(runs) == 1 && r.IsOneCell():
		return column.Uniform(r.Array.Field(field)[r.First])
	case len(runs) == 1 && r.IsDense():
		return column.Listed(r.Array.Field(field)[r.First:][:r.N])
	}
	list, done := w.newList(), 0
	for i := range runs {
		runs[i].Load(list[done:done+runs[i].N], field)
		done += runs[i].N
	}
	return column.Listed(list)
}

func (w *worker) store(op *code.Op) {
	access, runs := op.Access, w.reg(op.In[0]).runs
	atOnce := w.logging.AtOnce && !slices.ContainsFunc(runs, func(r heap.Run) bool { return !r.Array.Mortal() }) // or else the journal must hear of it
	if w.count(access); w.isLogged(access) && !atOnce {
		w.logWrite(access, runs)
		return
	}
	for field, r := range access.Fields {
		if r == code.None {
			continue
		}
		list := w.list(w.get(r))
		for i := range runs {
			runs[i].Store(list[:runs[i].N], field)
			list = list[runs[i].N:]
		}
	}
}

// isLogged reports whether an access must wait for, or be seen at, the end of the step.
func (w *worker) isLogged(access *code.Access) bool {
	switch {
	case access.Privacy == code.Silent:
		return false
	case w.logging.All || access.Fold != 0:
		return true
	case access.Privacy == code.Private && !w.scene.Plain:
		return false
	}
	return w.logging.Reads || access.Write
}

// keepLanes moves the list of the present lanes to the log.
func (w *worker) keepLanes() {
	if l := &w.lanes; l.List != nil && w.keptView != w.view {
		l.List, w.keptView = append(w.log.Offsets.Take(l.N)[:0], l.List...), w.view
	}
}

// addRecord logs a run that starts at one of the present lanes.
func (w *worker) addRecord(access *code.Access, r *heap.Run, from int) *judge.Record {
	w.records = append(w.records, judge.Record{Access: access, Cells: *r, Party: w.party})
	logged := &w.records[len(w.records)-1]
	if w.echoes(access, r) {
		rows := w.log.Offsets.Take(2)
		rows[0], rows[1] = int32(w.lanes.Row(from)), int32(w.lanes.Row(from+1))
		logged.Cells.N, logged.Omitted, logged.Lanes = 2, r.N-2, column.Lanes{First: int(rows[0]), N: 2, List: rows}
	} else {
		w.keepLanes()
		logged.Lanes = w.lanes.Part(from, from+r.N)
	}
	return logged
}

// echoes reports whether the lanes of a write all do the same, so that the first two can stand for all.
func (w *worker) echoes(access *code.Access, r *heap.Run) bool {
	return access.Write && r.IsOneCell() && r.N > 2 && len(access.Later)+len(w.unfinished) == 0 && w.logging.Echoes && !w.page.Block.Packed() &&
		!slices.ContainsFunc(access.Fields, func(field code.Reg) bool { return field != code.None && !w.get(field).IsUniform() })
}

func (w *worker) logWrite(access *code.Access, runs []heap.Run) {
	again, done := w.writtenAgain(runs, access.Later), 0
	for i := range runs {
		r := w.addRecord(access, &runs[i], done)
		r.Values = w.log.Words.Take(r.Cells.N * bits.OnesCount16(access.Mask))
		for field, words := range r.Fields() {
			v := w.get(access.Fields[field])
			if !v.IsLine() {
				v = column.Listed(v.List()[done:])
			}
			v.WriteTo(words, &r.Lanes)
		}
		if again != nil || len(w.unfinished) > 0 {
			w.records = w.records[:len(w.records)-1]
			w.logRepeats(*r, again[min(done, len(again)):])
		}
		done += runs[i].N
	}
}
