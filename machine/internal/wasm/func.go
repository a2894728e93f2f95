package wasm

import (
	"slices"
	"strings"
)

// The types of values, as a module writes them.
const (
	addressType = 0x7f
	intType     = 0x7e
	floatType   = 0x7c
)

func typeOf(float bool) byte {
	if float {
		return floatType
	}
	return intType
}

// Func is a function under construction, or one that the host provides.
type Func struct {
	Trusting bool // leaves out every TrapIf

	index    int
	exported bool
	params   int
	locals   []byte // the types of the parameters, and then of the other locals
	results  []byte
	code     []byte
	depth    int // of the blocks that are open
}

// Var is a local or a global. As a Value, it reads the variable.
type Var struct {
	Value
	set string
}

// Label is a block to break out of, or a loop to go round again.
type Label int

func (f *Func) emit(code string) { f.code = append(f.code, code...) }

// Param is a parameter.
func (f *Func) Param(k int) Var {
	return Var{Value{code: "\x20" + unsigned(k), float: f.locals[k] == floatType}, "\x21" + unsigned(k)}
}

// Local adds a variable, which is 0 when the function starts.
func (f *Func) Local(float bool) Var {
	f.locals = append(f.locals, typeOf(float))
	return f.Param(len(f.locals) - 1)
}

// Set assigns a variable.
func (f *Func) Set(v Var, value Value) { f.emit(value.as(v.float).code + v.set) }

// Var adds a variable with a first value.
func (f *Func) Var(value Value) Var {
	v := f.Local(value.float)
	f.Set(v, value)
	return v
}

// Let evaluates a value here, once.
func (f *Func) Let(value Value) Value {
	if value.literal {
		return value
	}
	return f.Var(value).Value
}

// Increase adds to a variable.
func (f *Func) Increase(v Var, by Value) {
	if !by.is(0) {
		f.Set(v, v.Add(by))
	}
}

// Pin evaluates an address once. The runtime then checks only the first of several accesses near
// it, if that one reaches furthest.
func (f *Func) Pin(address Value) Place {
	f.locals = append(f.locals, addressType)
	v := f.Param(len(f.locals) - 1)
	f.emit(address.narrow() + v.set)
	return Place{address: v.code}
}

// Store writes eight bytes.
func (f *Func) Store(p Place, value Value) {
	op := "\x37"
	if value.float {
		op = "\x39"
	}
	f.emit(p.address + value.code + p.access(op))
}

// StoreHalf writes the low four bytes of an int.
func (f *Func) StoreHalf(p Place, value Value) {
	f.emit(p.address + value.asInt().code + p.access("\x3e"))
}

// Clear sets some bytes to zero.
func (f *Func) Clear(address, bytes Value) {
	f.emit(address.Add(Int(base())).narrow() + "\x41\x00" + bytes.narrow() + "\xfc\x0b\x00")
}

// Copy copies some bytes.
func (f *Func) Copy(to, from, bytes Value) {
	f.emit(to.Add(Int(base())).narrow() + from.Add(Int(base())).narrow() + bytes.narrow() + "\xfc\x0a\x00\x00")
}

func (f *Func) nest(opening string, body func(Label)) {
	f.emit(opening + "\x40")
	f.depth++
	f.sequence(func() { body(Label(f.depth)) })
	f.depth--
	f.emit("\x0b")
}

// sequence writes some statements, and ends the blocks that TrapIf has opened among them.
func (f *Func) sequence(write func()) {
	depth := f.depth
	write()
	f.emit(traps(f.depth - depth))
	f.depth = depth
}

func traps(open int) string { return strings.Repeat("\x05\x00\x0b", open) }

// Block runs a body, which may break out of it.
func (f *Func) Block(body func(end Label)) { f.nest("\x02", body) }

// Loop runs a body once, and again whenever it goes to the label.
func (f *Func) Loop(body func(again Label)) { f.nest("\x03", body) }

// While is the usual loop.
func (f *Func) While(test Test, body func()) {
	f.Loop(func(again Label) {
		f.If(test, func() {
			body()
			f.Go(again)
		})
	})
}

// If runs a body if a test holds.
func (f *Func) If(test Test, then func()) { f.nest(string(test)+"\x04", func(Label) { then() }) }

// IfElse runs one of two bodies.
func (f *Func) IfElse(test Test, then, otherwise func()) {
	f.If(test, func() {
		f.sequence(then)
		f.emit("\x05")
		otherwise()
	})
}

// Go jumps to a label.
func (f *Func) Go(to Label) { f.emit("\x0c" + unsigned(f.depth-int(to))) }

// GoIf jumps if a test holds. It is not written as br_if, for which the runtime makes slower code.
func (f *Func) GoIf(test Test, to Label) { f.If(test, func() { f.Go(to) }) }

// Trap ends the whole call from the host with an error.
func (f *Func) Trap() { f.emit("\x00") }

// TrapIf traps if a test holds. The runtime lays code out in the order of the text. So what follows becomes the first
// arm of an `if`, and the trap its second, and the usual path makes no jump.
func (f *Func) TrapIf(test Test) {
	if !f.Trusting {
		f.emit(string(test.Not()) + "\x04\x40")
		f.depth++
	}
}

// Call calls a function, and returns its results.
func (f *Func) Call(callee *Func, args ...Value) []Value {
	for k, arg := range args {
		f.emit(arg.as(callee.locals[k] == floatType).code)
	}
	f.emit("\x10" + unsigned(callee.index))
	results := make([]Value, len(callee.results))
	for k, t := range slices.Backward(callee.results) {
		v := f.Local(t == floatType)
		f.emit(v.set)
		results[k] = v.Value
	}
	return results
}

// Return ends the function.
func (f *Func) Return(results ...Value) {
	for k, result := range results {
		f.emit(result.as(f.results[k] == floatType).code)
	}
	f.emit("\x0f")
}
