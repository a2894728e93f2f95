package machine

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"pram/lang/diag"
)

// memory counts the bytes in use, and recycles the buffers of columns and logs.
type memory struct {
	limit   int64
	used    atomic.Int64
	garbage int64 // of dead arrays, which Go may not have collected yet
	words   pool[int64]
	offsets pool[int32]
}

// reserve counts a large allocation, unless it would pass the limit.
func (m *memory) reserve(bytes int64) *diag.Error {
	if err := m.afford(bytes); err != nil {
		return err
	}
	if m.used.Add(bytes)+m.words.idle+m.offsets.idle > m.limit {
		m.garbage += m.words.drain() + m.offsets.drain()
	}
	return nil
}

// afford fails unless there is room for some more bytes.
func (m *memory) afford(bytes int64) *diag.Error {
	if bytes > m.limit-m.used.Load() {
		return m.exceeded()
	}
	return nil
}

// check looks at the small allocations, which are counted after the fact.
func (m *memory) check() *diag.Error { return m.afford(0) }

func (m *memory) exceeded() *diag.Error { return overLimit("memory", m.limit) }

// pool keeps buffers whose lengths are powers of two.
type pool[T any] struct {
	lock    sync.Mutex
	used    *atomic.Int64
	classes [chunkBits + 1][][]T
	idle    int64
}

func bytesOf[T any](buffer []T) int64 { return int64(len(buffer)) * int64(unsafe.Sizeof(buffer[0])) }

// take returns a buffer of at least n items, which hold anything.
func (p *pool[T]) take(n int) (buffer []T) {
	class := bits.Len(uint(n - 1))
	p.lock.Lock()
	if last := len(p.classes[class]) - 1; last >= 0 {
		buffer, p.classes[class][last] = p.classes[class][last], nil
		p.classes[class] = p.classes[class][:last]
		p.idle -= bytesOf(buffer)
	}
	p.lock.Unlock()
	if buffer == nil {
		buffer = make([]T, 1<<class)
	}
	p.used.Add(bytesOf(buffer))
	return buffer
}

func (p *pool[T]) give(buffer []T) {
	class := bits.Len(uint(len(buffer) - 1))
	p.used.Add(-bytesOf(buffer))
	p.lock.Lock()
	p.classes[class] = append(p.classes[class], buffer)
	p.idle += bytesOf(buffer)
	p.lock.Unlock()
}

func (p *pool[T]) drain() (bytes int64) {
	clear(p.classes[:])
	bytes, p.idle = p.idle, 0
	return bytes
}

const chunkBits = rowBits + 3

// arena hands out short-lived buffers, and takes them all back at once.
type arena[T any] struct {
	pool   *pool[T]
	chunks [][]T
	rest   []T
}

func (a *arena[T]) take(n int) []T {
	if n > len(a.rest) {
		a.rest = a.pool.take(1 << chunkBits)
		a.chunks = append(a.chunks, a.rest)
	}
	buffer := a.rest[:n:n]
	a.rest = a.rest[n:]
	return buffer
}

func (a *arena[T]) reset() {
	for last := len(a.chunks) - 1; last > 0; last-- {
		a.pool.give(a.chunks[last])
		a.chunks[last], a.chunks = nil, a.chunks[:last]
	}
	if len(a.chunks) > 0 {
		a.rest = a.chunks[0]
	}
}

// buffers is an arena for each kind of column.
type buffers struct {
	words   arena[int64]
	offsets arena[int32]
}

func (m *memory) newBuffers() buffers {
	return buffers{arena[int64]{pool: &m.words}, arena[int32]{pool: &m.offsets}}
}

func (b *buffers) reset() {
	b.words.reset()
	b.offsets.reset()
}
