package budget

import (
	"math/bits"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"

	"pram/lang/diag"
)

// Memory counts the bytes in use, and recycles the buffers of columns and logs. Add, Check and the
// pools may be used from several goroutines.
type Memory struct {
	Limit   int64
	Words   Pool[int64]
	Offsets Pool[int32]

	used    atomic.Int64
	garbage int64 // of dead arrays, which Go may not have collected yet
}

// NewMemory starts with nothing in use.
func NewMemory(limit int64) *Memory {
	m := &Memory{Limit: limit}
	m.Words.used, m.Offsets.used = &m.used, &m.used
	return m
}

// Add counts a small allocation after the fact, or takes one back.
func (m *Memory) Add(bytes int64) { m.used.Add(bytes) }

// Room is how many more bytes may be used.
func (m *Memory) Room() int64 { return m.Limit - m.used.Load() }

// Used is how many bytes are taken.
func (m *Memory) Used() int64 { return m.used.Load() }

// Afford fails unless there is room for some more bytes.
func (m *Memory) Afford(bytes int64) *diag.Error {
	if bytes > m.Room() {
		return Exceeded("memory", m.Limit)
	}
	return nil
}

// Check looks at the small allocations.
func (m *Memory) Check() *diag.Error { return m.Afford(0) }

// Reserve counts a large allocation before it is made, unless it would pass the limit.
func (m *Memory) Reserve(bytes int64) *diag.Error {
	if err := m.Afford(bytes); err != nil {
		return err
	}
	if m.Add(bytes); m.Words.idle+m.Offsets.idle > m.Room() {
		m.garbage += m.Words.drain() + m.Offsets.drain()
	}
	if m.garbage > m.Room() && m.garbage > m.Limit/16 {
		debug.FreeOSMemory() // Go would collect too late for the limit
		m.garbage = 0
	}
	return nil
}

// Shed gives the idle buffers back to the system, if they are many.
func (m *Memory) Shed() {
	const many = 4 << 20
	if m.Words.idle+m.Offsets.idle > many {
		m.Words.drain()
		m.Offsets.drain()
		debug.FreeOSMemory()
		m.garbage = 0
	}
}

// Release takes back what Reserve counted.
func (m *Memory) Release(bytes int64) {
	m.Add(-bytes)
	m.garbage += bytes
}

// Restart forgets all but some bytes.
func (m *Memory) Restart(bytes int64) { m.used.Store(bytes) }

// BytesOf is the size of a buffer.
func BytesOf[T any](buffer []T) int64 { return int64(len(buffer)) * int64(unsafe.Sizeof(buffer[0])) }

// chunkBits gives the length of the largest buffer that a pool has.
const chunkBits = 14

// Pool keeps buffers whose lengths are powers of two.
type Pool[T any] struct {
	lock    sync.Mutex
	used    *atomic.Int64
	classes [chunkBits + 1][][]T
	idle    int64
}

// Take returns a buffer of at least n items, which hold anything.
func (p *Pool[T]) Take(n int) (buffer []T) {
	class := bits.Len(uint(n - 1))
	p.lock.Lock()
	if last := len(p.classes[class]) - 1; last >= 0 {
		buffer, p.classes[class][last] = p.classes[class][last], nil
		p.classes[class] = p.classes[class][:last]
		p.idle -= BytesOf(buffer)
	}
	p.lock.Unlock()
	if buffer == nil {
		buffer = make([]T, 1<<class)
	}
	p.used.Add(BytesOf(buffer))
	return buffer
}

// Give takes back a whole buffer.
func (p *Pool[T]) Give(buffer []T) {
	class := bits.Len(uint(len(buffer) - 1))
	p.used.Add(-BytesOf(buffer))
	p.lock.Lock()
	p.classes[class] = append(p.classes[class], buffer)
	p.idle += BytesOf(buffer)
	p.lock.Unlock()
}

func (p *Pool[T]) drain() (bytes int64) {
	clear(p.classes[:])
	bytes, p.idle = p.idle, 0
	return bytes
}

// Arena hands out short-lived buffers, and takes them all back at once.
type Arena[T any] struct {
	pool   *Pool[T]
	chunks [][]T
	rest   []T
}

// Take returns n items, which hold anything.
func (a *Arena[T]) Take(n int) []T {
	if n > len(a.rest) {
		return a.takeFresh(n)
	}
	buffer := a.rest[:n:n]
	a.rest = a.rest[n:]
	return buffer
}

// takeFresh starts with small chunks, since most runs are small.
func (a *Arena[T]) takeFresh(n int) []T {
	if n > 1<<chunkBits {
		return make([]T, n)
	}
	chunk := a.pool.Take(max(n, 1<<min(chunkBits, 9+3*len(a.chunks))))
	a.chunks, a.rest = append(a.chunks, chunk), chunk[n:]
	return chunk[:n:n]
}

// reset keeps the largest chunk.
func (a *Arena[T]) reset() {
	for last := len(a.chunks) - 1; last > 0; last-- {
		if len(a.chunks[last]) > len(a.chunks[0]) {
			a.chunks[0], a.chunks[last] = a.chunks[last], a.chunks[0]
		}
		a.pool.Give(a.chunks[last])
		a.chunks[last], a.chunks = nil, a.chunks[:last]
	}
	if len(a.chunks) > 0 {
		a.rest = a.chunks[0]
	}
}

// Scratch is an arena for each kind of column. It belongs to one goroutine.
type Scratch struct {
	Words   Arena[int64]
	Offsets Arena[int32]
}

// NewScratch draws on the pools.
func (m *Memory) NewScratch() *Scratch {
	return &Scratch{Arena[int64]{pool: &m.Words}, Arena[int32]{pool: &m.Offsets}}
}

// Reset takes back all that was handed out.
func (s *Scratch) Reset() {
	s.Words.reset()
	s.Offsets.reset()
}
