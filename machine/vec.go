package machine

import "unsafe"

// lanes are the rows of one page that run a statement together, in rising order.
type lanes struct {
	page  *page
	first int
	n     int
	rows  []int32 // nil if they follow one another from first
}

func (l *lanes) row(k int) int {
	if l.rows == nil {
		return l.first + k
	}
	return int(l.rows[k])
}

// part returns the lanes from..<to.
func (l *lanes) part(from, to int) lanes {
	part := lanes{page: l.page, first: l.row(from), n: to - from}
	if l.rows != nil {
		part.rows = l.rows[from:to]
	}
	return part
}

// vec is a word for each lane: a column, or else base + step*row. Most indices, sizes and
// addresses have the second form, which costs nothing per lane to compute or to check.
// It is three words, so that Go keeps it in registers.
type vec struct {
	words      *int64 // the first of a column
	base, step int64  // base is a column's length
}

func uniform(word int64) vec { return vec{base: word} }

func column(words []int64) vec { return vec{words: unsafe.SliceData(words), base: int64(len(words))} }

func (v vec) col() []int64 { return unsafe.Slice(v.words, v.base) }

func (v vec) isFormula() bool { return v.words == nil }

func (v vec) isUniform() bool { return v.words == nil && v.step == 0 }

// isTame reports whether the formula cannot overflow in any row, nor when two are added.
func (v vec) isTame() bool {
	return v.isFormula() && uint64(v.base+1<<61) < 1<<62 && uint64(v.step+1<<50) < 1<<51
}

func (v vec) at(l *lanes, k int) int64 {
	if !v.isFormula() {
		return v.col()[k]
	}
	return v.base + v.step*int64(l.row(k))
}

// ends returns a formula's words in the first and the last lane.
func (v vec) ends(l *lanes) (first, last int64) {
	return v.base + v.step*int64(l.first), v.base + v.step*int64(l.row(l.n-1))
}

// writeTo fills a column with the words of the lanes.
func (v vec) writeTo(col []int64, l *lanes) {
	switch {
	case !v.isFormula():
		copy(col, v.col())
	case v.step == 0:
		fill(col, v.base)
	case l.rows == nil:
		progression(col, v.at(l, 0), v.step)
	default:
		for k, row := range l.rows[:len(col)] {
			col[k] = v.base + v.step*int64(row)
		}
	}
}
