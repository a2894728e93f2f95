package wasm

import "fmt"

// Module is some functions, and the globals of which each instance has its own.
type Module struct {
	// Host asks the program that runs the module for something. It takes HostArgs ints, and gives one.
	Host *Func

	funcs   []*Func
	globals []byte
}

// HostArgs is how many ints the host is given.
const HostArgs = 6

// Host answers a module's questions.
type Host func(args [HostArgs]int64) int64

// Refusal is the answer of a host that has none. It is an unlikely int, and a nan.
const Refusal int64 = -0x1a2b3c4d5e6f7

// NewModule starts a module.
func NewModule() *Module {
	m := &Module{}
	m.Host = m.Func(make([]bool, HostArgs), make([]bool, 1))
	return m
}

// Func adds a function, given which of its parameters and results are floats.
func (m *Module) Func(params, results []bool) *Func {
	f := &Func{index: len(m.funcs), params: len(params)}
	for _, float := range params {
		f.locals = append(f.locals, typeOf(float))
	}
	for _, float := range results {
		f.results = append(f.results, typeOf(float))
	}
	m.funcs = append(m.funcs, f)
	return f
}

// Entry adds a function of ints that the host may call.
func (m *Module) Entry(params, results int) *Func {
	f := m.Func(make([]bool, params), make([]bool, results))
	f.exported = true
	return f
}

// Global adds a variable, which is 0 in a new instance.
func (m *Module) Global(float bool) Var {
	index := unsigned(len(m.globals))
	m.globals = append(m.globals, typeOf(float))
	return Var{Value{code: "\x23" + index, float: float}, "\x24" + index}
}

// Effort is about how many nanoseconds it takes to compile. Like the memory for that, it grows with the square of a function's length.
func (m *Module) Effort() int64 {
	effort := int64(300_000)
	for _, f := range m.funcs {
		bytes := int64(len(f.code))
		effort += 400*bytes + bytes*bytes/120
	}
	return effort
}

func (f *Func) name() string { return fmt.Sprint("f", f.index) }

// list is a count and then some items.
type list struct {
	n     int
	items []byte
}

func (l *list) add(item string) { l.n, l.items = l.n+1, append(l.items, item...) }

func (l *list) String() string { return unsigned(l.n) + string(l.items) }

func sized(text string) string { return unsigned(len(text)) + text }

// The names by which a module finds its host, and the size of a page of its memory.
const (
	hostModule, hostName, memoryName = "host", "ask", "memory"
	pageBytes                        = 1 << 16
)

// encode writes the module. Its memory has a fixed size or, for 0, is the host's.
func (m *Module) encode(memoryBytes int) []byte {
	var types, imports, funcs, memories, globals, exports, bodies list
	for _, f := range m.funcs {
		types.add("\x60" + sized(string(f.locals[:f.params])) + sized(string(f.results)))
		if f == m.Host {
			imports.add(sized(hostModule) + sized(hostName) + "\x00" + unsigned(f.index))
			continue
		}
		if funcs.add(unsigned(f.index)); f.exported {
			exports.add(sized(f.name()) + "\x00" + unsigned(f.index))
		}
		var locals list
		for _, t := range f.locals[f.params:] {
			locals.add(string([]byte{1, t}))
		}
		end := "\x0b"
		if len(f.results) > 0 {
			end = "\x00\x0b" // it has returned by now
		}
		bodies.add(sized(locals.String() + string(f.code) + traps(f.depth) + end))
	}
	if pages := unsigned(memoryBytes / pageBytes); memoryBytes > 0 {
		memories.add("\x01" + pages + pages)
	} else {
		imports.add(sized(hostModule) + sized(memoryName) + "\x02\x00" + pages)
	}
	for _, t := range m.globals {
		globals.add(string([]byte{t, 1}) + Int(0).as(t == floatType).code + "\x0b")
	}
	module := []byte("\x00asm\x01\x00\x00\x00")
	for id, section := range [...]*list{1: &types, 2: &imports, 3: &funcs, 5: &memories, 6: &globals, 7: &exports, 10: &bodies} {
		if section != nil {
			module = append(append(module, byte(id)), sized(section.String())...)
		}
	}
	return module
}

// answer asks a host. It keeps a panic for later, since the runtime would take that for a trap.
func answer(host Host, args [HostArgs]int64, crash *any) (result int64) {
	defer func() {
		if cause := recover(); cause != nil {
			*crash, result = cause, Refusal
		}
	}()
	return host(args)
}
