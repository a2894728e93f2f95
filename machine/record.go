package machine

import (
	"slices"

	"pram/machine/internal/code"
)

// record is an access by some lanes of a job, kept until the end of the step.
type record struct {
	*code.Access
	run
	job     *job
	stmt    *code.Stmt
	beat    int
	lanes   lanes
	values  []int64 // of a write, field after field
	old     []int64 // what a write replaced, for a listener
	omitted int     // further lanes that wrote the same value to the same cell
}

func (r *record) value(k, field int) int64 { return r.values[field*r.n+k] }

func (r *record) processor(k int) processor { return processor{r.lanes.page, r.lanes.row(k), r.stmt} }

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

// keepRows moves the list of the present lanes to the log.
func (w *worker) keepRows() {
	if l := &w.lanes; l.rows != nil && w.keptView != w.view {
		l.rows, w.keptView = append(w.log.offsets.take(l.n)[:0], l.rows...), w.view
	}
}

// addRecord logs a run that starts at one of the present lanes.
func (w *worker) addRecord(access *code.Access, r *run, from int) *record {
	w.records = append(w.records, record{Access: access, run: *r, job: w.job, stmt: w.stmt, beat: w.beat})
	logged := &w.records[len(w.records)-1]
	if w.echoes(access, r) {
		logged.n, logged.omitted = 2, r.n-2
		rows := w.log.offsets.take(2)
		rows[0], rows[1] = int32(w.lanes.row(from)), int32(w.lanes.row(from+1))
		logged.lanes = lanes{w.lanes.page, int(rows[0]), 2, rows}
	} else {
		w.keepRows()
		logged.lanes = w.lanes.part(from, from+r.n)
	}
	return logged
}

// echoes reports whether the lanes of a write all do the same, so that the first two can stand for all.
func (w *worker) echoes(access *code.Access, r *run) bool {
	return access.Write && r.isOneCell() && r.n > 2 && len(access.Later) == 0 &&
		w.Model.Writes != Sum && w.Winner != LastWriter && !w.batch.listening && !w.lanes.page.block.packed() &&
		!slices.ContainsFunc(access.Fields, func(field code.Reg) bool { return !w.get(field).isUniform() })
}

func (w *worker) logWrite(access *code.Access, runs []run) {
	overwritten, done := w.overwritten(runs, access.Later), 0
	for i := range runs {
		r := w.addRecord(access, &runs[i], done)
		r.values = w.log.words.take(r.n * len(access.Fields))
		for field, reg := range access.Fields {
			v := w.get(reg)
			if !v.isFormula() {
				v = column(v.col()[done:])
			}
			v.writeTo(r.values[field*r.n:][:r.n], &r.lanes)
		}
		if overwritten != nil {
			w.drop(r, overwritten[done:done+r.n])
		}
		if done += runs[i].n; r.n == 0 {
			w.records = w.records[:len(w.records)-1]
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
			same, _ = w.binary(code.Or, same, column(marked))
		}
		if col := w.column(same); slices.Contains(col, 1) {
			marked = col
		}
	}
	return marked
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
		r.list, r.first, r.stride, r.lanes = offsets, 0, 1, subset(&r.lanes, kept, &w.log.offsets)
	}
	r.n = len(kept)
}

// valueAt returns one lane's value among some words, which are field after field.
func (r *record) valueAt(words []int64, k int) Value {
	v := Value{Type: r.Type}
	for field := range r.Fields {
		v.Fields = append(v.Fields, words[field*r.n+k:][:1])
	}
	return v
}
