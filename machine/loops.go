package machine

// These loops move most of the words of a wide step. Go does not unroll, and a loop of one word
// runs at half speed whenever it happens to cross a cache line, so they take four at a time.

func gather(dst, from []int64, at []int32) {
	at = at[:len(dst)]
	k := 0
	for ; k < len(at)-3; k += 4 {
		dst[k], dst[k+1], dst[k+2], dst[k+3] = from[at[k]], from[at[k+1]], from[at[k+2]], from[at[k+3]]
	}
	for ; k < len(at); k++ {
		dst[k] = from[at[k]]
	}
}

func scatter(to, src []int64, at []int32) {
	at = at[:len(src)]
	k := 0
	for ; k < len(at)-3; k += 4 {
		to[at[k]], to[at[k+1]], to[at[k+2]], to[at[k+3]] = src[k], src[k+1], src[k+2], src[k+3]
	}
	for ; k < len(at); k++ {
		to[at[k]] = src[k]
	}
}

// scatterBackward leaves the first of several words for one place.
func scatterBackward(to, src []int64, at []int32) {
	src = src[:len(at)]
	k := len(at)
	for ; k >= 4; k -= 4 {
		to[at[k-1]], to[at[k-2]], to[at[k-3]], to[at[k-4]] = src[k-1], src[k-2], src[k-3], src[k-4]
	}
	for ; k > 0; k-- {
		to[at[k-1]] = src[k-1]
	}
}

func gatherEvery(dst, from []int64, at, stride int) {
	for ; len(dst) >= 4; dst, at = dst[4:], at+4*stride {
		dst[0], dst[1], dst[2], dst[3] = from[at], from[at+stride], from[at+2*stride], from[at+3*stride]
	}
	for k := range dst {
		dst[k] = from[at+k*stride]
	}
}

func scatterEvery(to, src []int64, at, stride int) {
	for ; len(src) >= 4; src, at = src[4:], at+4*stride {
		to[at], to[at+stride], to[at+2*stride], to[at+3*stride] = src[0], src[1], src[2], src[3]
	}
	for k, word := range src {
		to[at+k*stride] = word
	}
}

// progression fills a column with word, word + step, and so on.
func progression(col []int64, word, step int64) {
	for ; len(col) >= 4; col, word = col[4:], word+4*step {
		col[0], col[1], col[2], col[3] = word, word+step, word+2*step, word+3*step
	}
	for k := range col {
		col[k] = word + int64(k)*step
	}
}

// fill doubles what it has written, since copying is much faster than any loop.
func fill(col []int64, word int64) {
	done := min(len(col), 32)
	progression(col[:done], word, 0)
	for done < len(col) {
		done += copy(col[done:], col[:done])
	}
}
