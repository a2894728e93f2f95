package code

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// OpKind says what an operation does. All arithmetic is of one kind, and is defined in package arith.
type OpKind uint8

// The kinds of operation.
const (
	Pure   OpKind = iota // Dst is Fn of the operands
	Move                 // Dst is the operand
	When                 // runs one arm of Choice
	Unless               // the processors for which Fn is 0 fail the statement's test, and run no more of it
	Locate               // Dst is the address of a cell, found as by arith.Row
	Fetch                // reads the cell at an address that a Locate of this statement found
	Store                // writes it

	Declare // Dst is the address of a new array
	Free    // ends the life of some cells from an address
	Clock   // Dst is the number of this step
	Draws   // Dst is how many steps outside the model have drawn random numbers
	NodeID  // Dst is the node's number
	Home    // Dst is the place that owns a located cell
	Tile    // Dst is the place of the item in row i of n and column j of m, or else the fifth operand
	Compute // adds a float to the node's clock, and to the profile of the Line that is its second operand
	Print   // writes Items
)

// opKinds says of each kind what Op's methods cannot work out.
var opKinds = [...]struct {
	name   string
	effort int64
	serial bool // it changes the machine's own state
	idle   bool // it can be left out if it cannot fail and nobody uses its result
}{
	Pure:    {idle: true},
	Move:    {name: "move", effort: 1, idle: true},
	When:    {name: "when", effort: 1},
	Unless:  {name: "unless"},
	Locate:  {name: "locate", effort: 2},
	Fetch:   {name: "fetch", effort: 2},
	Store:   {name: "store", effort: 3},
	Declare: {name: "declare", effort: 16, serial: true},
	Free:    {name: "free", effort: 16, serial: true},
	Clock:   {name: "clock", effort: 1, idle: true},
	Draws:   {name: "draws", effort: 1, idle: true},
	NodeID:  {name: "node", effort: 1, idle: true},
	Home:    {name: "home", effort: 20},
	Tile:    {name: "tile", effort: 20},
	Compute: {name: "compute", effort: 2, serial: true},
	Print:   {name: "print", effort: 16, serial: true},
}

// Op is one operation.
type Op struct {
	Kind    OpKind
	Arity   uint8
	Fails   bool  // for some operands
	Defines bool  // Dst gets its first value, so no other processor of the team has one to keep
	Written bool  // a Store uses the address that this Locate finds
	Rule    Rule  // of a Locate
	Dim     uint8 // that a subscript is for
	Dst     Reg
	In      [arith.MaxOperands]Reg // Zero beyond its arity
	Fn      *arith.Op
	At      diag.Span
	Explain func(at diag.Span, in arith.Operands) *diag.Error

	Access      *Access
	Choice      *Choice
	Declaration *Declaration
	Items       []Item
}

// Operands are the registers that the operation's kind takes.
func (op *Op) Operands() []Reg { return op.In[:op.Arity] }

// Uses calls visit for each register that the operation reads, but not for those that its arms do.
func (op *Op) Uses(visit func(Reg)) {
	each := func(regs []Reg) {
		for _, r := range regs {
			if r != None {
				visit(r)
			}
		}
	}
	each(op.Operands())
	switch op.Kind {
	case Store:
		each(op.Access.Fields)
		for _, later := range op.Access.Later {
			visit(later.Address)
		}
	case Declare:
		each(op.Declaration.Lows)
		each(op.Declaration.Lens)
	case Print:
		for _, item := range op.Items {
			each(item.Value.Regs)
		}
	}
}

// Arrays lists those that a Print shows.
func (op *Op) Arrays() (views []Operand) {
	for _, item := range op.Items {
		if item.Value.Type.IsArray() {
			views = append(views, item.Value)
		}
	}
	return views
}

// WalkOps visits some operations and those in their arms.
func WalkOps(ops []Op, visit func(*Op)) {
	for k := range ops {
		visit(&ops[k])
		if choice := ops[k].Choice; choice != nil {
			WalkOps(choice.Then, visit)
			WalkOps(choice.Else, visit)
		}
	}
}

func (op *Op) effort() int64 {
	if op.Kind == Pure || op.Kind == Unless {
		return op.Fn.Effort()
	}
	return opKinds[op.Kind].effort
}

// CheapPerUnit lanes of a column take the effort of one operation, unless that is dearer than cheap.
const CheapPerUnit, cheap = 3, 8

// ColumnEffort is the effort of the operation on a column.
func (op *Op) ColumnEffort(lanes int) int64 {
	effort := op.effort()
	if effort > cheap {
		return effort * int64(lanes)
	}
	return effort * int64(lanes) / CheapPerUnit
}

// Rule is a further condition on the cell that a Locate finds.
type Rule uint8

// The rules.
const (
	AnyCell     Rule = iota
	OwnCell          // it belongs to this node
	OutsideCell      // it was declared outside the model
)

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
	At        diag.Span
	Reference int
	Write     bool
	Privacy   Privacy
	Type      ir.Type   // of the whole cell
	Fields    []Reg     // to read into or write from; None leaves a field out
	Mask      uint16    // has a bit for each field that is not left out
	Fold      ir.Op     // Add or Sub, where the sum policy applies that to the cell
	Later     []Later   // the writes of the same statement that follow, and may be to the same cell
	Operation diag.Span // the whole assignment
}

// Later is one of the later writes of a statement.
type Later struct {
	Address Reg
	Covers  bool // it writes every field that the earlier one does
}

// Choice is the arms of a When, which both set its results.
type Choice struct {
	Then, Else []Op
	Results    []Reg
	Harmless   bool // both arms may be tried by all processors
}

// Declaration describes a new array, or the cell of a shared scalar.
type Declaration struct {
	Var        *ir.Var
	Lows, Lens []Reg
	Counted    bool // in the report's memory
	Outside    bool
	ByFirst    bool // the first processor declares it
}

// Item is text to print, or else a value.
type Item struct {
	Text  string
	Value Operand
}
