package code

import (
	"pram/lang/diag"
)

// Block is statements that run one after another.
type Block []*Stmt

// StmtKind says what a statement does, apart from its operations.
type StmtKind uint8

// The statements of a tree.
const (
	Eval     StmtKind = iota
	If                // runs Blocks[0] if its test holds, and otherwise Blocks[1]
	Region            // runs Blocks[0]; those who leave it early wait for the rest at its end
	Leave             // leaves Target, unless it has a test that holds
	Loop              // runs Blocks[0] and then its own operations, for as long as any test of those holds
	Arms              // runs its Blocks side by side
	Fork              // starts the children of a pardo
	Call              // starts the frame of a proc
	Spmd              // starts a frame on every node
	Fill              // makes an input
	Reseed            // restarts the draws outside the model from Word
	Exchange          // asks the cluster
	Pause             // lets other nodes catch up, if somebody watches their cells or Word is 1
	Exit              // ends the frame
)

// The statements that only a row has.
const (
	Jump = Exit + 1 + iota
	Join // waits until nobody of the team is between Away and here
	Wait // stays until the frames that the last statement started are done
)

// Timing says how a statement counts.
type Timing uint8

// The timings. Steps outside the model are taken, all of them, between two real steps.
const (
	Untimed Timing = iota
	Timed
	Outside
)

// Stmt is something that the processors at it carry out together.
type Stmt struct {
	Kind   StmtKind
	Timing Timing
	At     diag.Span
	Ops    []Op

	Blocks  []Block
	Target  *Stmt // of a Leave
	Spawn   *Spawn
	Input   *Input
	Request *Request
	Word    int64

	// These are places in the body's Stmts.
	Index      int
	Start, End int   // of all that it holds
	Next, Away int   // where processors go if its test holds or it has none, and otherwise
	Starts     []int // of the arms
	Heads      *Stmt // the outermost loop whose passes start here

	Tests    bool // its last operation is an Unless
	Serial   bool // it changes the machine's own state, so it runs on one core
	Prints   bool
	Draws    bool
	Rewrites bool  // two of its writes may be to one cell
	Effort   int64 // about what it costs one processor
	Slow     int64 // the part of that which is no cheaper when many processors do it together
	Line     int   // in Program.Lines, if it is timed or an Exchange

	Born    Reg // the registers made for what it holds start here
	Self    *Processor
	Context *Context
	Scope   *Binding

	// These are for a listener.
	Declares []Binding // the named variables that get their first values here
	Callee   *Callee   // if it takes the step of a call
}

// Walk visits the statements of a block and all that they hold, but not the bodies that they start.
func (b Block) Walk(visit func(*Stmt)) {
	for _, s := range b {
		visit(s)
		for _, inner := range s.Blocks {
			inner.Walk(visit)
		}
	}
}

// Context is the path from a frame to a statement, innermost first: through inlined calls, and
// through arms of `pardo { }`, whose processors share their parent's frame.
type Context struct {
	Up        *Context
	Call      diag.Mark
	Arm, Arms int64  // Arms is 0 for a call
	Name      string // of the arm's processor
}

// InArm reports whether the path goes through an arm.
func (c *Context) InArm() bool {
	for c != nil && c.Arms == 0 {
		c = c.Up
	}
	return c != nil
}

// InCall reports whether the path goes through a call.
func (c *Context) InCall() bool {
	for c != nil && c.Arms > 0 {
		c = c.Up
	}
	return c != nil
}

// Spawn describes the frames that a statement starts.
type Spawn struct {
	Body                 *Body
	Args                 []Transfer
	Count, First, Stride Reg       // of a pardo's range
	Data                 bool      // the range depends on data
	Results              []Reg     // receive Body.Results
	Lent                 []Operand // the arrays and cells among the arguments
	Spent                []Reg     // hold arguments, which are of no use after the call
	Depth                int64     // how many calls deeper the new frames are
}

// Input describes a Fill.
type Input struct {
	Declaration
	Address Reg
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
	Grows        *Binding // the array that a Recv gives the message's length, or that a Put appends to
}

// Remote is a part of another node's variable: a view of this node's, and then subscripts that only
// the other node's shape can check.
type Remote struct {
	At         diag.Span
	Root       Operand
	Subscripts []Subscript
}

// Subscript picks from one dimension of a view. An index is a slice of one, whose dimension goes.
type Subscript struct {
	Dim             int
	From, Count, By Reg
	IsIndex         bool
}

// Touches calls visit for each register that the statement itself reads or sets.
func (s *Stmt) Touches(visit func(r Reg, sets bool)) {
	WalkOps(s.Ops, func(op *Op) {
		op.Uses(func(r Reg) { visit(r, false) })
		if op.Dst != None {
			visit(op.Dst, true)
		}
	})
	if spawn := s.Spawn; spawn != nil {
		for _, r := range [...]Reg{spawn.Count, spawn.First, spawn.Stride} {
			visit(r, false)
		}
		for _, arg := range spawn.Args {
			visit(arg.From, false)
		}
		for _, r := range spawn.Results {
			visit(r, true)
		}
	}
}
