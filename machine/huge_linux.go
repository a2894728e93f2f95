package machine

import (
	"syscall"
	"unsafe"
)

// preferHugePages makes a large array cheaper to touch for the first time, and to touch at random.
func preferHugePages(words []int64) {
	const hugePage = 2 << 20
	if size := bytesOf(words); size >= 2*hugePage {
		// This is only advice, so a refusal does no harm.
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), size), syscall.MADV_HUGEPAGE)
	}
}
