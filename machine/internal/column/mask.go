package column

import (
	"math"
	"math/bits"
)

// Mask is a set of rows of one page.
type Mask [MaxRows / 64]uint64

// Set adds a row.
func (m *Mask) Set(row int) { m[row>>6] |= 1 << (row & 63) }

// SetRange adds the rows from..<to.
func (m *Mask) SetRange(from, to int) {
	for from < to {
		n := min(to-from, 64-from&63)
		m[from>>6] |= ^uint64(0) >> (64 - n) << (from & 63)
		from += n
	}
}

// Count is the number of rows.
func (m *Mask) Count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// Add adds the rows of another mask.
func (m *Mask) Add(other *Mask) {
	for i := range m {
		m[i] |= other[i]
	}
}

// Remove takes out the rows of another mask.
func (m *Mask) Remove(other *Mask) {
	for i := range m {
		m[i] &^= other[i]
	}
}

// Next returns the first row from some row on, or MaxRows.
func (m *Mask) Next(from int) int {
	for ; from < MaxRows; from += 64 - from&63 {
		if word := m[from>>6] >> (from & 63); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
	return MaxRows
}

// Last returns the highest row of a mask that is not empty.
func (m *Mask) Last() int {
	i := len(m) - 1
	for m[i] == 0 {
		i--
	}
	return i*64 + bits.Len64(m[i]) - 1
}

// List writes the rows, in order.
func (m *Mask) List(rows []int32) {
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

// Pick returns the rows whose positions among the mask's rows are in chosen.
func (m *Mask) Pick(chosen *Mask) (picked Mask) {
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

// Spread adds every row that shares a team with one of the mask's. A team is the rows from one of
// starts up to the next.
func (m *Mask) Spread(starts *Mask) {
	carry := uint64(0)
	for i, word := range m {
		switch {
		case word|carry == 0:
		case starts[i] == 0 && carry != 0: // as in all the rows that are not in use
			m[i] = math.MaxUint64
		default:
			m[i] = fillUp(word|carry&^starts[i], ^starts[i])
			carry = m[i] >> 63
		}
	}
	carry = 0
	for i := len(m) - 1; i >= 0; i-- {
		if word := m[i] | carry<<63; m[i] != math.MaxUint64 && word != 0 {
			m[i] = bits.Reverse64(fillUp(bits.Reverse64(word), bits.Reverse64(^starts[i]>>1)))
		}
		carry = m[i] &^ starts[i] & 1
	}
}

// fillUp sets the bits above each set bit for as long as they are open, as a carry would run through them.
func fillUp(word, open uint64) uint64 {
	next := word << 1 & open
	return word | next | (open+next^open)&open
}
