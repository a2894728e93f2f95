package check

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// This file holds what the checker hands on. It is complete only if there are no errors.

// Program is a checked file.
type Program struct {
	Trees            []*syntax.File // the file's own, then those of the files that it imports
	Errors, Warnings diag.List

	Main      []*Instance              // one for each part
	Instances []*Instance              // Main, what it can reach, and one for each proc that nothing calls
	Defined   []*Object                // the procs and records of all the Trees
	Members   map[diag.Span]*Object    // what each name of a field means, and each name inside a `type` line
	Imports   map[diag.Span]*diag.File // what each import of the Trees reads, by the place of its name or path

	Model                    string // in lower case; empty if there is no model line
	Params, Outputs, Globals []*ir.Var
	Answer                   *syntax.Simple // the expression that ends a part that answers, or nil
}

// Instance is the main program, or a proc or lambda for one set of argument types and kinds.
type Instance struct {
	File *diag.File
	Tree *syntax.File // of a part of the main program; nil for a proc
	Proc *syntax.Proc // nil for the main program; a lambda is given one that returns its body
	Runs bool         // the main program reaches it; otherwise its arguments are only presumed to be known

	Model   *Instance // whose records and variables this one shares, all but the Calls; or nil
	Exprs   map[syntax.Expr]*Operand
	Objects map[syntax.Node]*Object    // what each Ident declares or names, and what each Name means
	Calls   map[syntax.Expr]*Call      // of procs and lambdas, and the one that a filter stands for
	Inputs  map[*syntax.Decl]*ir.Input // with their variables, but no expressions yet

	Seen    []*Object // further parameters, for the variables that lambdas see
	Sizes   []Size    // what the parameters' types say about their arguments
	Rest    Rest
	Results []Type // none, one, or several

	errors, warnings diag.List
	progress
}

func newMain(tree *syntax.File) *Instance {
	in := &Instance{File: tree.Text.File, Tree: tree}
	in.clear(tree.Text.To - tree.Text.From)
	return in
}

// GivesData reports whether the results are data.
func (in *Instance) GivesData() bool { return in.givesData.holds }

// clear forgets what an attempt found, and makes room for the records of so many bytes of text.
func (in *Instance) clear(bytes int) {
	in.Exprs, in.Objects = make(map[syntax.Expr]*Operand, bytes/4), make(map[syntax.Node]*Object, bytes/8)
	in.Calls, in.Inputs = map[syntax.Expr]*Call{}, map[*syntax.Decl]*ir.Input{}
	in.Seen, in.Sizes, in.Rest, in.errors, in.warnings, in.calls = nil, nil, Rest{}, nil, nil, nil
}

// Operand is a checked expression. Parentheses share the Operand of what they hold.
type Operand struct {
	Type Type
	// To is the type that the value is converted to where it is used, or zero. For an array it is
	// the type of a cell, since each is converted as it is read.
	To    Type
	Form  Form
	Items []*Operand // of Several

	at       diag.Span
	node     syntax.Expr
	kind     *fact  // that it uses data; for an array, that finding it does
	constant *int64 // of an int that is written as a number
}

// Form says how an expression comes by its value.
type Form uint8

// The forms.
const (
	Plain        Form = iota // a scalar, a tuple, or an array that exists
	Literal                  // `[1, 2]` or a string, whose cells take the type that its place needs
	Empty                    // the same, with no cells
	Flat                     // `flat(A)`, which can be read, indexed and measured, but not named
	Several                  // results that do not fit one cell
	Cellwise                 // an operator or built-in, applied to each cell of arrays
	Joined                   // `A ++ B`
	Comprehended             // `[e for x in A]`
)

// IsNew reports whether processors must fill an array to give the value.
func (f Form) IsNew() bool { return f >= Cellwise }

// Call is a call of a proc or a lambda.
type Call struct {
	Callee *Instance
	Seen   []*Object // the caller's variables for the callee's Seen

	node      syntax.Expr
	caller    *body
	function  *Func
	args      []argument
	at        diag.Span
	isData    *fact // its result
	outOfDate bool  // an argument has turned out to be data since Callee was chosen
}

// Object is what a name means.
type Object struct {
	Name  string
	At    diag.Span // of its declaration; zero for a built-in
	Scope diag.Span // where the name can be used; zero for all of the top level
	Role  Role
	Type  Type    // of a variable or constant, or the type that the name stands for
	Var   *ir.Var // nil unless it is a variable
	Func  *Func   // nil unless it is a proc, lambda, operator or built-in

	record *record
	region int
	depth  int  // how many scopes enclose it
	serial int  // orders top-level declarations; 0 for what may be used above its definition
	remote bool // declared where put and get can reach it
	yields bool // a library proc that any other of its name hides
	hides  *Object
}

// IsDefinition tells a top-level proc or record, which may be used above its place in the text.
func (o *Object) IsDefinition() bool { return o.serial == 0 && o.Scope.File == nil }

// Role is how a name came to be.
type Role string

// The roles.
const (
	VarRole      Role = "var" // also an input or output
	LetRole      Role = "let"
	ParamRole    Role = "param" // of the program
	ArgumentRole Role = "parameter"
	SizeRole     Role = "size" // bound by a parameter's type
	IndexRole    Role = "index"
	ElementRole  Role = "element"  // of `for x in A`
	ReceivedRole Role = "received" // by `as` or `size`
	TypeRole     Role = "type"
	ProcRole     Role = "proc" // also a lambda or built-in
	ConstantRole Role = "constant"
	FieldRole    Role = "field"
)

// Func is a proc or lambda, a built-in or, with neither set, a binary operator.
type Func struct {
	Name    string
	Builtin *Builtin

	proc   *proc
	sees   []*Object // the local names that a lambda uses
	weight int       // how many those are, with all that the lambdas among them see
}

// IsProc tells procs and lambdas, whose calls take steps, from operators and built-ins.
func (f *Func) IsProc() bool { return f.proc != nil }

// Size is what a parameter's type says about one measure of its argument.
type Size struct {
	Param   *syntax.Param
	Dim     int
	Measure Measure
	Node    syntax.Expr
	Binds   *Object // the new name that the measure sets, as Form says, or nil
	Form    Linear
	Claims  bool // the measure must equal Node
}

// Measure is one of the numbers that describe a dimension.
type Measure string

// The measures.
const (
	Length     Measure = "length"
	FirstIndex Measure = "first index"
	End        Measure = "end"
)

// Rest is what `...` stands for: the last dimensions of an array parameter.
type Rest struct {
	Array *Object // nil if no parameter has `...`
	Dims  int
}
