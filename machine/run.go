package machine

// run is the cells of one array that some neighbouring lanes refer to: first + stride*k for lane k,
// or first + stride*list[k].
type run struct {
	array         *Array
	n             int
	list          []int32
	first, stride int32
	ordered       bool // the offsets rise or fall strictly
}

func (r *run) offset(k int) int32 {
	if r.list == nil {
		return r.first + r.stride*int32(k)
	}
	return r.first + r.stride*r.list[k]
}

// isDense reports whether the cells lie side by side, in order.
func (r *run) isDense() bool { return r.list == nil && r.stride == 1 }

// isOneCell reports whether all lanes plainly refer to the same cell.
func (r *run) isOneCell() bool { return r.stride == 0 }

// offsets lists the cells. It may use the buffer, or return its own list.
func (r *run) offsets(buffer []int32) []int32 {
	if r.list != nil && r.first == 0 && r.stride == 1 {
		return r.list
	}
	buffer = buffer[:r.n]
	for k := range buffer {
		buffer[k] = r.offset(k)
	}
	return buffer
}

// load reads one field of the cells.
func (r *run) load(dst []int64, field int) {
	switch words := r.array.field(field); {
	case r.isDense():
		copy(dst, words[r.first:])
	case r.list == nil:
		gatherEvery(dst, words, int(r.first), int(r.stride))
	case r.stride == 1 && r.first >= 0:
		gather(dst, words[r.first:], r.list)
	default:
		first, stride := r.first, r.stride
		for k, i := range r.list[:len(dst)] {
			dst[k] = words[uint32(first+stride*i)]
		}
	}
}

// store writes one field of the cells.
func (r *run) store(src []int64, field int) {
	switch words := r.array.field(field); {
	case r.isDense():
		copy(words[r.first:], src)
	case r.list == nil:
		scatterEvery(words, src, int(r.first), int(r.stride))
	case r.stride == 1 && r.first >= 0:
		scatter(words[r.first:], src, r.list)
	default:
		first, stride := r.first, r.stride
		for k, i := range r.list[:len(src)] {
			words[uint32(first+stride*i)] = src[k]
		}
	}
}

// restamps stamps the cells, and reports whether one was stamped before.
func (r *run) restamps(stamps []uint8, stamp uint8) bool {
	first, stride := r.first, r.stride
	for _, i := range r.list {
		cell := &stamps[uint32(first+stride*i)]
		if *cell == stamp {
			return true
		}
		*cell = stamp
	}
	for k := int32(0); r.list == nil && k < int32(r.n); k++ {
		cell := &stamps[uint32(first+stride*k)]
		if *cell == stamp {
			return true
		}
		*cell = stamp
	}
	return false
}

// meets reports whether some lane refers to the same cell in two runs of the same lanes.
func (r *run) meets(other *run) bool {
	if r.array != other.array {
		return false
	}
	if r.stride == other.stride && (r.list == nil) == (other.list == nil) && (r.list == nil || &r.list[0] == &other.list[0]) {
		return r.first == other.first
	}
	a, b := *r, *other
	for k := range a.n {
		if a.offset(k) == b.offset(k) {
			return true
		}
	}
	return false
}
