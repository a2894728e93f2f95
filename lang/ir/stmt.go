package ir

import "pram/lang/diag"

// Block is a scope: the arrays declared in it die at its end.
type Block []Stmt

// Stmt is a statement. Unless its Step is set or it always takes a step, its expressions read no
// cell and draw no random number.
type Stmt interface{ Span() diag.Span }

// Pos is the text that a statement or expression came from.
type Pos struct{ At diag.Span }

// Span returns the text.
func (p Pos) Span() diag.Span { return p.At }

// Let declares variables. All values are evaluated first. An array is named, never copied.
// A nil variable drops its value, and a nil value is zero or false.
type Let struct {
	Pos
	Vars   []*Var
	Values []Expr
	Step   bool
}

// Unpack declares one variable per field of a tuple, in one step. A nil variable drops its field.
type Unpack struct {
	Pos
	Vars  []*Var
	Value Expr
}

// Declare makes an array of zeros.
type Declare struct {
	Pos
	Var     *Var
	Dims    []Dim
	Step    bool
	Data    bool // a size depends on data
	Scratch bool // holds a literal that is only copied or printed, so memory does not count it
}

// Replace is free. It gives a Resizable array the cells and the shape of another, and frees its old
// cells. From was made by a Declare in the same block, and is not used again.
type Replace struct {
	Pos
	Var, From *Var
}

// Dim is one dimension of an array: its first index, and how many it has.
type Dim struct{ Low, Len Expr }

// Assign takes one step. A target is a Name, an Index or a Field, and no array. Each value has its
// target's type, or there is one value, a tuple of which each target takes as many fields as it has.
type Assign struct {
	Pos
	Targets []Expr
	Values  []Expr
	Op      Op // Add, Sub, Mul, Div or Mod for `+=` and its like on the one target; otherwise zero
}

// Agree is free, and fails unless two ints are equal. Format has a %d for each.
type Agree struct {
	Pos
	Left, Right Expr
	Format      string
	Help        string
}

// If takes a step for its test.
type If struct {
	Pos
	Cond       Expr
	Then, Else Block
}

// While runs Calls, takes a step for its test, and runs Body. Calls shares a scope with both.
type While struct {
	Pos
	Calls Block
	Cond  Expr
	Body  Block
}

// Range is evaluated once.
type Range struct {
	Pos
	From, To Expr
	By       Expr // nil for 1
	Open     bool // leaves To out
	Step     bool
	Data     bool // a bound or the stride depends on data
}

// For is a sequential loop.
type For struct {
	Pos
	Index *Var
	Range Range
	Body  Block
}

// Pardo starts a processor per index. Several ranges are nested statements.
type Pardo struct {
	Pos
	Index *Var // unnamed in a pardo over the cells of an array
	Range Range
	Body  Block
	// Home, if not nil, is the cell after `at`, on whose node each processor stands. Each finds it
	// before its Body, for free and from known values. It must exist, but is not read.
	Home *Index
	// Grid marks the outer of exactly two independent ranges. Its Body is the inner Pardo alone,
	// whose range neither uses Index nor draws a random number.
	Grid bool
	// Cells, if not nil, is an array of several dimensions, whose cells Index counts. The Body is one
	// Assign, and each Flatten that Index alone subscripts there is of an array of this shape, or of one dimension.
	Cells Expr
}

// Fork is `pardo { }`: it starts a processor per arm.
type Fork struct {
	Pos
	Arms []Block
	// Results, if not nil, has for each arm the array that it hands over, or nil. Such an arm ends in
	// a Let of its result, and what that is a view of dies with the block that holds the Fork.
	Results []*Var
}

// Nested is `{ }`.
type Nested struct {
	Pos
	Body Block
}

// Break leaves the innermost loop.
type Break struct{ Pos }

// Continue starts the next pass of the innermost loop.
type Continue struct{ Pos }

// Call takes a step for its arguments, runs the proc, and declares Results.
// An array that the proc declared and returns dies with the block that holds the Call.
type Call struct {
	Pos
	Proc    *Proc
	Args    []Expr
	Results []*Var // none, or one for each of the proc's; a nil one drops its value
}

// Return takes a step if it has values.
type Return struct {
	Pos
	Values []Expr
}

// Choose is `c ? a : b`, `and` or `or` where an arm holds a call. It takes a step for its test,
// and declares Result. Each arm's statements belong to the enclosing block.
type Choose struct {
	Pos
	Cond       Expr
	Then, Else Block // each ends in a Let of Result
	Result     *Var
}

// Print runs Calls and writes a line, all outside the model.
type Print struct {
	Pos
	Calls Block
	Items []Item
}

// Item is a string literal, or else a value.
type Item struct {
	Text  string
	Value Expr
}

// Assert runs Calls and tests Cond, all outside the model.
type Assert struct {
	Pos
	Calls   Block
	Cond    Expr
	Message string
}

// Param declares a constant that the caller may set.
type Param struct {
	Pos
	Var     *Var
	Default Expr
}

// Input declares a variable that the caller's data fills, and the params that only its size names.
type Input struct {
	Pos
	Var     *Var
	Dims    []Dim
	Implied []*Var     // params declared by this statement
	Sizes   []SizeRule // how a shape sets params, implied or not
	Calls   Block      // run before Default, outside the model
	Default Expr       // nil if none; a scalar fills an array, and int cells may fill float ones
	Needs   []*Var     // those of Implied that Calls or Default use
}

// SizeRule says that the length of a dimension is Scale*Param + Offset.
type SizeRule struct {
	Dim           int
	Param         *Var
	Scale, Offset int64
}

// Spmd runs its body on every node.
type Spmd struct {
	Pos
	Body Block
}

// Send passes a scalar, tuple or array to a node.
type Send struct {
	Pos
	Value, To, Tag Expr
}

// Recv waits for a message. From is nil for `any`. Sender and Size are declared here, or are nil.
// A Target that is the Name of a Resizable array takes the message's length.
type Recv struct {
	Pos
	Target, From, Tag Expr
	Sender, Size      *Var
}

// Transfer is `put Local into Remote at Node`, or `get Remote at Node into Local`. The remote side,
// and the local side of a get, is an array, an Index, or the Name of a Shared variable.
type Transfer struct {
	Pos
	Put                 bool
	Append              bool // `put Local onto Remote`, where Remote is the Name of a Resizable array
	Local, Remote, Node Expr
}

// Sync ends a superstep.
type Sync struct{ Pos }

// Compute adds a float to the node's clock.
type Compute struct {
	Pos
	Amount Expr
}
