// Package ir is a checked program, which is all that the engine knows of the language.
//
// It is smaller than the language. Names are resolved to a *Var, and each proc has one instance per set
// of argument types and kinds. Calls are taken out of expressions, short forms are written out, and each
// statement says whether it takes a step.
//
// The package also has the types and values that a program takes and gives, and two analyses: which
// arrays a view may be of (view.go), and how an assignment updates its cell (update.go).
package ir

import "pram/lang/diag"

// Program is a checked file, or one entry of a session.
type Program struct {
	File     *diag.File
	Model    string // the name on the model line, in lower case; empty if there is none
	Main     Block
	Params   []*Var    // declared or implied by an input's size, in order
	Inputs   []*Input  // in order
	Outputs  []*Var    // in order
	Globals  []*Var    // the named top-level variables that Main declares, in order
	Procs    []*Proc   // every instance that Main can reach
	Result   *Var      // holds the value of an entry that ends in an expression, or nil
	Warnings diag.List // about what runs, but is likely a mistake
	Spmd     bool      // whether Main has an spmd block
}

// Var is one declaration of a variable, within one instance.
type Var struct {
	Name    string // empty for a temporary
	At      diag.Span
	Type    Type
	Global  bool // declared at top level, outside every block
	Mutable bool // a scalar or tuple that may be assigned after its declaration
	Data    bool
	// Shared marks a scalar or tuple that lives in a cell: it is data, and is used inside a pardo,
	// proc or spmd block that does not declare it; or a put or get names it. One that a get only
	// reads may still be known, and is then as free to read as any known variable.
	Shared bool
	// Borrowed marks a Shared parameter that is the caller's own cell. Its argument is the Name of a
	// Shared variable, which is not read. That is how a lambda sees the data around it.
	Borrowed bool
	// Resizable marks an array of one dimension that a Replace, a Recv or a Transfer may give other
	// cells. Only the frame that declares it does so, and no view of the old cells is used afterwards.
	Resizable bool
	// Owner is Views.Owner of a top-level view in a session, for later entries, which do not see its Let.
	Owner *Var
}

// FilterName is the Name of every proc that does a filter's work.
const FilterName = "the filter"

// Proc is one instance of a proc. Arguments that are procs or operators are already substituted.
type Proc struct {
	Name    string
	At      diag.Span
	Params  []*Var
	Results []Type // if there are any, every path through Body ends in a Return or a fault
	Body    Block
	// StandsFor is "prefix.compact" for the proc that a filter calls, whose Name and At are the filter's.
	StandsFor string
}
