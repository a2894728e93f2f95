package wasm

import (
	"errors"
	"strconv"
	"sync"
	"syscall/js"
	"unsafe"
)

// In a browser, a module works in a part of Go's own memory, and calls Go without going through
// JavaScript. Go cannot reach either by itself, so the page must set `globalThis.goExports` to the
// exports of Go's instance.

// MemoryBytes is the size of a runtime's memory. MaxDepth is how deep its calls may go: a browser's
// stack is short, and must not run out while Go is answering.
const MemoryBytes, MaxDepth = 3 << 26, 1000

// A browser never takes memory back, so there is one for all runtimes, which take turns.
var (
	turn   sync.Mutex
	asking *Instance
	memory = sync.OnceValue(func() []byte { return make([]byte, MemoryBytes) })
)

func base() int { return int(uintptr(unsafe.Pointer(&memory()[0]))) }

// Runtime holds the memory.
type Runtime struct {
	Memory  []byte
	imports js.Value
}

// NewRuntime fails if another is open, or if the page has not made the preparations.
func NewRuntime() (*Runtime, error) {
	exports := js.Global().Get("goExports")
	if exports.IsUndefined() || !turn.TryLock() {
		return nil, errors.ErrUnsupported
	}
	host := map[string]any{hostName: exports.Get("pramAsk"), memoryName: exports.Get("mem")}
	return &Runtime{memory(), js.ValueOf(map[string]any{hostModule: host})}, nil
}

// Wipe sets some parts of the memory to zeros again.
func (*Runtime) Wipe(parts ...[]byte) error {
	for _, part := range parts {
		clear(part)
	}
	return nil
}

// Close leaves the memory to the next runtime.
func (r *Runtime) Close(parts ...[]byte) {
	_ = r.Wipe(parts...)
	asking = nil // it would keep the run's arrays alive
	turn.Unlock()
}

// Code is a compiled module.
type Code struct {
	runtime *Runtime
	module  js.Value
}

// Compile turns a module into machine code.
func (r *Runtime) Compile(m *Module, _ int) (*Code, error) {
	encoded := m.encode(0)
	bytes := js.Global().Get("Uint8Array").New(len(encoded))
	js.CopyBytesToJS(bytes, encoded)
	return &Code{r, js.Global().Get("WebAssembly").Get("Module").New(bytes)}, nil
}

// Instance runs code.
type Instance struct {
	exports js.Value
	host    Host
	crash   any
}

// Instance returns one whose questions go to a host.
func (c *Code) Instance(host Host) *Instance {
	return &Instance{exports: js.Global().Get("WebAssembly").Get("Instance").New(c.module, c.runtime.imports).Get("exports"), host: host}
}

// Open has nothing to do.
func (*Instance) Open() error { return nil }

// Call runs an entry, and returns its result. It reports whether it ended without a trap.
func (i *Instance) Call(entry *Func, args ...int64) (result int64, ok bool) {
	defer func() {
		cause := recover()
		if _, trapped := cause.(js.Error); i.crash != nil {
			panic(i.crash)
		} else if cause != nil && !trapped {
			panic(cause)
		}
	}()
	var words []any
	for _, arg := range args {
		words = append(words, js.Global().Call("BigInt", strconv.FormatInt(arg, 10)))
	}
	asking = i
	result, err := strconv.ParseInt(js.Global().Call("String", i.exports.Call(entry.name(), words...)).String(), 10, 64)
	return result, err == nil
}

//go:wasmexport pramAsk
func ask(a, b, c, d, e, f int64) int64 {
	return answer(asking.host, [...]int64{a, b, c, d, e, f}, &asking.crash)
}
