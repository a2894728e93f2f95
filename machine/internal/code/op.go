package code

// Reg is a register: a constant, a slot of the frame, or a temporary of one statement.
type Reg int32

// Every body starts with these registers.
const (
	Zero     Reg = iota
	Link         // the frame and operation that started this frame
	Position     // of a pardo's child in its range, from 0
	Depth        // of calls
	Place        // where the layout puts the processor
	Order        // the first of the labels that the processor holds; labels follow processor order
	Width        // how many labels it holds
	fixedRegs

	None Reg = -1
)

// Op is one operation. Unless its code says otherwise, it sets Dst from A to E.
type Op struct {
	Code    Opcode
	Steps   uint8 // 1 if a step starts here
	Defines bool  // Dst gets its first value, so no other processor of the team has one to keep
	Simple  bool  // a Load, Fetch or Store of one word, with no Fold

	Dst, A, B, C, D, E Reg
	To                 int32 // another operation
	Arg                any
}

// Opcode says what an operation does.
type Opcode uint8

// Functions of their operands alone, which package arith defines.
const (
	Add Opcode = iota
	Sub
	Mul
	Div
	Mod
	Pow
	Min
	Max
	And
	Or
	Xor
	Shl
	Shr
	CeilDiv
	Eq
	Ne
	Lt
	Le
	Neg
	Abs
	Popcount
	Log2
	Isqrt

	ToFloat
	FAdd
	FSub
	FMul
	FDiv
	FMod
	FPow
	FMin
	FMax
	FEq
	FNe
	FLt
	FLe
	FNeg
	FAbs
	Sqrt
	Exp
	Ln
	Sin
	Cos
	Floor
	Ceil
	Trunc

	WrapAdd    // A + B, unchecked
	WrapMul    // A * B, unchecked
	Within     // whether address A is among the C cells from B
	Size       // A, which must not be negative
	Duration   // the float A, which must be finite and not negative
	Agree      // fails unless A == B; Arg is *Complaint
	Assert     // fails unless A; Arg is *Complaint
	Count      // how many indices A..B by C has, or A..<B if D
	SliceLen   // the length of A..B, or A..<B if E, within the D indices from C; Arg is *Subject
	Row        // A + (B-C)*E, where B must be among the D indices from C; Arg is *Subject
	Mix        // a hash of A and B
	RandomInt  // an int of A..B from the random bits C
	RandomUnit // a float below 1 from the random bits A
	FirstRow   // the first of A rows that node B of C owns

	pureOps
)

// Operations that need the machine.
const (
	Nop  = pureOps + iota
	Move // Dst is A
	Copy // Dst is A, even if A is assigned later in the statement

	When // a conditional: unless A, go to To, which follows an Else; Arg is *Conditional
	Else // go to To

	Locate // the address of index B in the D cells from address A, numbered from C; Arg is *Access
	Fetch  // read address A; Arg is *Access
	Load   // Locate, then Fetch
	Store  // write B to address A; Arg is *Access
	Own    // fails unless this node owns address A
	Guard  // fails unless address A was declared outside the model

	Declare // the address of a new array; Arg is *Declaration
	Free    // end the life of the B cells from address A
	Shuffle // starts a step outside the model that draws
	Entropy // random bits for this processor and step; Arg is true outside the model
	NodeID
	Compute // add the float A to the node's clock
	Print   // Arg is []Item
	Tally   // add one to counter To of the profile; Arg is true if it counts steps

	// Each of these goes on if its test of A and B holds, and otherwise to To. A statement that
	// has any ends in one, and they all have the same To.
	IfEq
	IfNe
	IfLt
	IfLe
	Next // unless index Dst is B, add C to it and go to To

	// Each of these is a statement of its own, which the scheduler carries out.
	Jump     // go to To
	Join     // wait until nobody of the team is between To and here
	Arms     // go to each of Arg, []int32, side by side
	Fork     // start A children, with indices from B by C; Arg is *Spawn. Those with none skip the Wait that follows
	Call     // start a frame; Arg is *Spawn
	Wait     // stay until the children or the frame are done
	Exit     // the frame is done
	Fill     // make an input; Arg is *Input
	Reseed   // restart the draws outside the model from A
	Spmd     // run a block on every node; Arg is *Spawn
	Exchange // ask the cluster; Arg is *Request
	Pause    // let other nodes catch up; Arg is true if this is needed even when nobody watches cells
)

// IsPure reports whether an operation is a function of its operands.
func (c Opcode) IsPure() bool { return c < pureOps }

// IsControl reports whether the scheduler carries out an operation.
func (c Opcode) IsControl() bool { return c >= Jump }
