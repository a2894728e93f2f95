package compiled

import (
	"slices"
	"sync"
	"unsafe"

	"pram/machine/internal/wasm"
)

// The memory of compiled code. Only the pages that it touches exist.
const (
	// Words that the code and the host pass each other.
	doubtAt    = 0  // two processors may have read one cell
	witnessAt  = 8  // two did, in one step and through one reference
	metAt      = 16 // two wrote one cell
	differedAt = 24 // and the common policy would not have stored the same
	clockAt    = 32
	serialAt   = 40
	depthAt    = 48
	nodeAt     = 56
	logBytesAt = 64
	tangledAt  = 72 // the number of a `pardo { }` in which the claims of two arms overlapped
	computeAt  = 80 // the node's sum so far
	suspectAt  = 88 // the number of a team that might succeed if it were unfolded
	probingAt  = 96 // reads are noted
	loansEndAt = 104
	overlapAt  = 112 // the number of a team whose hulls overlapped
	traceEndAt = 120 // a trace lies where the logs would

	inputsAt  = 4 << 10   // the registers that a unit shares with its frame, and what a node owns
	kernelAt  = 64 << 10  // those that a kernel inherits
	reportsAt = 128 << 10 // what each task of a kernel found
	lightAt   = 256 << 10 // by kernel: whether it was too short to share among cores the last time
	lightEnd  = 320 << 10
	rivalsAt  = 1 << 20 // for each core, a stack of intervals of serials
	coresAt   = rivalsAt + maxCores*rivalBytes
	arenaAt   = coresAt + maxCores*coreBytes
	arenaEnd  = wasm.MemoryBytes / 3
	// Each word of the arena has its marks this much further on. The odd part keeps the two out of
	// each other's way in the cache.
	shadow = arenaEnd + 2112
	logsAt = 2*arenaEnd + 1<<20

	maxInputs   = (kernelAt - inputsAt) / 24
	maxTasks    = 64
	reportBytes = (lightAt - reportsAt) / maxTasks
)

// Each core has a block of memory of its own.
const (
	maxCores   = 32
	coreBytes  = 128 << 10
	rivalBytes = 2 * coreBytes

	freeListsAt = 0   // by size: the first of a list of free blocks
	bumpAt      = 128 // the start and the end of the memory that small blocks are cut from
	tapesAt     = 256
	probesAt    = tapesAt + mostTaped*tapeBytes
	probes      = 2048
	shelves     = 8
	shapesAt    = probesAt + 8*probes
	eventsAt    = coreBytes / 2 // so that their start, and whether they are many, show in the bits of their end
	manyEvents  = eventsAt / 2
)

// A block of the arena is small up to this size. Compiled code keeps those, and asks the host for others.
const (
	smallBytes = 4096
	bumpBytes  = 64 << 10
)

// memory reads and writes the memory of compiled code, on the host's side.
type memory []byte

func (m memory) word(at int) *int64 { return (*int64)(unsafe.Pointer(&m[at])) }

func (m memory) half(at int) *uint32 { return (*uint32)(unsafe.Pointer(&m[at])) }

func (m memory) words(at, n int) []int64 { return unsafe.Slice(m.word(at), n) }

// arena hands out the large blocks, to any core.
type arena struct {
	lock  sync.Mutex
	free  []extent // in order, and below top
	top   int
	limit int
	most  int // the highest top so far
}

type extent struct{ at, bytes int }

func (a *arena) reset(bytes int64) {
	a.free, a.top, a.limit = a.free[:0], arenaAt, arenaAt+int(min(bytes, arenaEnd-arenaAt))
}

func rounded(bytes int) int { return (bytes + smallBytes - 1) / smallBytes * smallBytes }

// take returns 0 if there is no room. It also says whether the block has never been used, and so holds zeros.
func (a *arena) take(bytes int) (at int, fresh bool) {
	a.lock.Lock()
	defer a.lock.Unlock()
	bytes = rounded(bytes)
	for k, e := range a.free {
		if e.bytes >= bytes {
			if a.free[k] = (extent{e.at + bytes, e.bytes - bytes}); e.bytes == bytes {
				a.free = slices.Delete(a.free, k, k+1)
			}
			return e.at, false
		}
	}
	if bytes > a.limit-a.top {
		return 0, false
	}
	at, fresh = a.top, a.top >= a.most
	a.top += bytes
	a.most = max(a.most, a.top)
	return at, fresh
}

func (a *arena) give(at, bytes int) {
	a.lock.Lock()
	defer a.lock.Unlock()
	e := extent{at, rounded(bytes)}
	k, _ := slices.BinarySearchFunc(a.free, at, func(e extent, at int) int { return e.at - at })
	if k < len(a.free) && a.free[k].at == e.at+e.bytes {
		e.bytes += a.free[k].bytes
		a.free = slices.Delete(a.free, k, k+1)
	}
	if k > 0 && a.free[k-1].at+a.free[k-1].bytes == e.at {
		k--
		e = extent{a.free[k].at, a.free[k].bytes + e.bytes}
		a.free = slices.Delete(a.free, k, k+1)
	}
	if e.at+e.bytes == a.top {
		a.top = e.at
	} else {
		a.free = slices.Insert(a.free, k, e)
	}
}
