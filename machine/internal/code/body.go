// Package code compiles a checked program to flat operations on 64-bit words.
//
// A tuple is a register per field. An array is a view: its address, then the first index of each
// dimension, then the length of each. The machine runs the same operations on columns of many
// processors, or on the words of one.
package code

import (
	"pram/lang/diag"
	"pram/lang/ir"
)

// Program is the compiled form of an ir.Program.
type Program struct {
	Main       *Body
	Bodies     int // each Body.ID is below this
	Globals    []*Binding
	References int    // each Access.Reference is below this
	Lines      []Line // the profile has Counters counters for each
	Watchful   bool   // a print or assert in an spmd block may read other nodes' cells
}

// Line is a line of source text.
type Line struct {
	File   *diag.File
	Number int
}

// The profile's counters for one line.
const (
	CountSteps = iota
	CountWork
	CountReads
	CountWrites
	Counters
)

// Body is the code for one kind of frame: the main program, a pardo's child, a proc that is not
// inlined, or a node.
type Body struct {
	ID       int
	Ops      []Op
	Spans    []diag.Span // of each operation
	Stmts    []*Stmt     // the statement that each operation belongs to
	Init     []int64     // the first word of each register
	Temp     []bool      // whether each register is a temporary
	Constant []bool
	Stored   []Reg   // the other registers, which each frame has
	SlotOf   []int32 // each register's place in Stored, or -1
	Slots    []Reg   // those of Stored that the body's own statements set

	Globals []Transfer // from the main frame, in a proc
	Results []Reg      // of a proc
	Proc    string     // the name of a proc; empty for other bodies
	Index   *Binding   // of a pardo's child
	Exposed []*Binding // the variables declared directly in an spmd block
	Single  bool       // each frame is a team of its own
	Alone   bool       // no pardo lies between it and the main program or node
}

// Transfer copies a register of one frame to a register of another.
type Transfer struct{ From, To Reg }

// Timing says how a statement counts.
type Timing uint8

// The timings. Steps outside the model are taken, all of them, between two real steps.
const (
	Untimed Timing = iota
	Timed
	Outside
)

// Stmt is a run of operations that the processors at it carry out together.
type Stmt struct {
	At      diag.Span
	End     int
	Timing  Timing
	Effort  int64 // about what it costs a processor, in operations
	Line    int   // in Program.Lines
	Serial  bool  // it changes the machine's own state, so it runs on one core
	Prints  bool
	Draws   bool
	Reads   int  // references that the model judges
	Writes  bool // it has a write that waits for the end of the step
	Context *Context
	Scope   *Binding
}

// Context is the path from a frame to a statement, innermost first: through inlined calls, and
// through arms of `pardo { }`, whose processors share their parent's frame.
type Context struct {
	Up        *Context
	Call      diag.Mark
	Arm, Arms int64 // Arms is 0 for a call
}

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
	Up   *Binding // the one declared before it
	From int      // the operation after its declaration

	copied []Reg      // the value of an InCell variable that never changes
	owner  *processor // set if no other processor can reach the array's cells
}

// Subject is what an index error is about.
type Subject struct {
	Text      string
	Dim, Dims int
	Shift     int64 // to add to the operation's index and first index
}

// Privacy says who must hear of an access.
type Privacy uint8

// The privacies.
const (
	Public  Privacy = iota // the model judges it
	Private                // it cannot conflict, but a listener hears of it
	Silent                 // it is no reference at all
)

// Access is a read or write of a cell.
type Access struct {
	Subject
	At        diag.Span
	Reference int
	Write     bool
	Privacy   Privacy
	Type      ir.Type
	Fields    []Reg     // to read into or write from, where an operation is not Simple; None skips one
	Compound  bool      // it is part of a `+=` or `-=`
	Fold      ir.Op     // Add or Sub, where the sum policy applies that to the cell
	Later     []Reg     // addresses that the same statement writes afterwards
	Operation diag.Span // the whole assignment
}

// Conditional describes a When.
type Conditional struct {
	Results []Reg
	Pure    bool // both arms may be tried by all processors
}

// Complaint is the error of an Agree or Assert.
type Complaint struct {
	Kind         diag.Kind
	Format, Help string
}

// Declaration describes a Declare.
type Declaration struct {
	Var        *ir.Var
	Lows, Lens []Reg
	Counted    bool // in the report's memory
	Outside    bool
	Name       int64 // hashed
}

// Item is text to print, or else a value.
type Item struct {
	Text  string
	Value *Operand
}

// Spawn describes a Fork, Call or Spmd.
type Spawn struct {
	Body    *Body
	Args    []Transfer
	Results []Reg // receive Body.Results
	Spent   []Reg // hold arguments, which are of no use after the call
	Depth   int64 // how many calls deeper the new frame is
}

// Input describes a Fill.
type Input struct {
	Declaration
	Default *Operand // nil if the data is given, or is to be drawn
}

// RequestKind is what a node asks for.
type RequestKind uint8

// The requests.
const (
	Send RequestKind = iota
	Recv
	Put
	Get
	Sync
)

// Request describes an Exchange.
type Request struct {
	Kind         RequestKind
	Local        Operand
	LocalAt      diag.Span
	Peer, Tag    Reg // Peer is None for any
	Sender, Size Reg
	Remote       Remote
}

// Remote is a part of another node's variable: a view of this node's, then subscripts that only
// the other node's shape can check.
type Remote struct {
	At         diag.Span
	Type       ir.Type
	Root       Operand
	Subscripts []Reg
	From, To   Reg // of a slice, both included; None if there is none
}
