package machine

import "math/bits"

// maxRows is the most rows of a page. Its columns then fit the fastest cache.
const (
	rowBits = 11
	maxRows = 1 << rowBits
)

// mask is a set of rows of one page.
type mask [maxRows / 64]uint64

func (m *mask) set(row int) { m[row>>6] |= 1 << (row & 63) }

func (m *mask) setRange(from, to int) {
	for from < to {
		n := min(to-from, 64-from&63)
		m[from>>6] |= ^uint64(0) >> (64 - n) << (from & 63)
		from += n
	}
}

func (m *mask) count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

func (m *mask) add(other *mask) {
	for i := range m {
		m[i] |= other[i]
	}
}

func (m *mask) remove(other *mask) {
	for i := range m {
		m[i] &^= other[i]
	}
}

// next returns the first row from some row on, or maxRows.
func (m *mask) next(from int) int {
	for ; from < maxRows; from += 64 - from&63 {
		if word := m[from>>6] >> (from & 63); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
	return maxRows
}

// last returns the highest row of a mask that is not empty.
func (m *mask) last() int {
	i := len(m) - 1
	for m[i] == 0 {
		i--
	}
	return i*64 + bits.Len64(m[i]) - 1
}

// list writes the rows, in order.
func (m *mask) list(rows []int32) {
	k := 0
	for i, word := range m {
		first, part := int32(i*64), rows[k:][:bits.OnesCount64(word)]
		for j := range part {
			part[j] = first + int32(bits.TrailingZeros64(word|1<<63))
			word &= word - 1
		}
		k += len(part)
	}
}

// pick returns the rows whose positions among the mask's rows are in chosen.
func (m *mask) pick(chosen *mask) (picked mask) {
	k := 0
	for i, word := range m {
		if word == 0 {
			continue
		}
		choice := chosen[k>>6] >> (k & 63)
		if k&63 != 0 && k>>6+1 < len(chosen) {
			choice |= chosen[k>>6+1] << (64 - k&63)
		}
		k += bits.OnesCount64(word)
		picked[i] = deposit(choice, word)
	}
	return picked
}

// deposit scatters the low bits of a word to the places that are set in another.
func deposit(word, places uint64) (result uint64) {
	if places&(places+1) == 0 {
		return word & places
	}
	for ; places != 0; places, word = places&(places-1), word>>1 {
		result |= places & -places & -(word & 1)
	}
	return result
}

// spread adds every row that shares a team with one of the mask's. A team is the rows from one of
// starts up to the next.
func (m *mask) spread(starts *mask) {
	carry := uint64(0)
	for i, word := range m {
		open := ^starts[i]
		word |= carry & open
		for shift := 1; shift < 64 && word != 0; shift *= 2 {
			word |= open & (word << shift)
			open &= open << shift
		}
		m[i], carry = word, word>>63
	}
	carry = 0
	for i := len(m) - 1; i >= 0; i-- {
		word, open := m[i]|carry<<63, ^starts[i]>>1
		for shift := 1; shift < 64 && word != 0; shift *= 2 {
			word |= open & (word >> shift)
			open &= open >> shift
		}
		m[i], carry = word, word&^starts[i]&1
	}
}
