// Package code turns a checked program into operations on 64-bit words. It knows nothing of any
// run, except the values of the params, which it treats as constants.
//
// A Body is the code of one kind of frame: the main program, the child of a pardo, a proc that is
// too large or too recursive to inline, or a node. Its statements come in two arrangements. Tree
// keeps the shape of the source, for the compiler to WebAssembly. Stmts is the same statements in a
// row, with jumps and joins between them, for the lock-step engine.
//
// Every value lives in registers. A tuple has one for each field. An array is a view: its address,
// then the first index of each dimension, then the lengths, and then the strides, unless the
// program has no strided views and they follow from the lengths. Each register is made for one
// purpose, so the optimiser can note its bounds and the array that it points into. Registers that
// are never needed together share a place in the frame.
package code

import (
	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// Program is the compiled form of an ir.Program.
type Program struct {
	Main       *Body
	Bodies     []*Body // by ID
	Globals    []*Binding
	References int  // each Access.Reference is below this
	Watchful   bool // a print or assert in an spmd block may read other nodes' cells

	// These are for a profile. It is Tangled if its procs call each other in too many ways to be counted.
	Accounts []Account
	Lines    []Line
	Tangled  bool
}

// Body is the code for one kind of frame.
type Body struct {
	ID    int
	Tree  Block
	Stmts []*Stmt
	Regs  []Register
	Init  []int64 // the first word at each place of a frame
	Slots int     // the places before this one hold the stored registers

	Globals []Transfer // from the main frame, in a proc
	Params  []Reg      // of a proc
	Results []Reg      // of a proc
	Proc    string     // the name of a proc; empty for other bodies
	Index   *Binding   // of a pardo's child
	Exposed []*Binding // the variables declared directly in an spmd block
	Row     bool       // each frame only starts the processors for one row of an array, and has no name
	Single  bool       // each frame is a team of its own
	Alone   bool       // no pardo lies between it and the main program or node
}

// Reg names a register of a body.
type Reg int32

// Every body starts with these registers. Their places in the frame are their numbers.
const (
	Zero     Reg = iota
	Link         // the frame and statement that started this frame
	Position     // of a pardo's child in its range, from 0
	Depth        // of calls
	Place        // where the layout puts the processor
	Order        // the first of the labels that the processor holds; labels follow processor order
	Width        // how many labels it holds
	Key          // a hash of who the processor is or, in a pardo's child, who its parent is
	fixedRegs

	None Reg = -1
)

// Class says how long a register keeps its word.
type Class uint8

// The classes.
const (
	Constant  Class = iota
	Temporary       // until the end of its statement
	Stored          // until the end of its scope
)

// Register is what is known about a register.
type Register struct {
	Class     Class
	Float     bool
	Erratic   bool  // it is computed from a cell, a draw or a remainder, and so may jump about
	Mutable   bool  // it is a variable that may be assigned again
	At        int32 // its place in the frame
	Word      int64 // that it starts with
	Range     arith.Range
	Origin    *Origin // if it holds an address
	Cells     Reg     // if it holds the address of an array that its scope must free, how many cells that has
	Inherited bool    // from an outer frame or an earlier entry
}

// Processor stands for whoever runs some statements: a frame's processor, or an arm within it.
type Processor struct {
	Up *Processor // that started it; nil for the processor that runs a proc or the program
}

// Under reports whether p is another processor, or was started by it or by one that it started.
func (p *Processor) Under(other *Processor) bool {
	for p != nil && p != other {
		p = p.Up
	}
	return p != nil
}

// Transfer copies a register of one frame to a register of another.
type Transfer struct{ From, To Reg }

// Operand is where a value is.
type Operand struct {
	Type   ir.Type
	Regs   []Reg
	InCell bool // a scalar or tuple at the address in Regs[0]
}

// Binding is a variable in scope.
type Binding struct {
	Var *ir.Var
	Operand
	Up *Binding // the one declared before it

	after  int   // how many statements of its block come before it is declared
	copied []Reg // the value of an InCell variable that never changes
}

// Own lists the registers in which the frame that declares a scalar or tuple finds its value, if it needs no cell for that.
func (b *Binding) Own() []Reg {
	if b.InCell || b.Type.IsArray() {
		return b.copied
	}
	return b.Regs
}

// Declared reports whether a frame at some statement has declared a variable of its outermost block.
func (b *Body) Declared(v *Binding, at int) bool { return at >= b.Tree[v.after].Start }
