// Package syntax turns the text of a program into a tree. The statements are a participle grammar,
// which the tags in this file spell out; expressions are parsed by precedence climbing.
package syntax

import (
	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// Node is any part of the tree.
type Node interface {
	// In returns the node's place, given the file that it came from.
	In(file *diag.File) diag.Span
}

// Place is the tokens of a node. There is always at least one.
type Place struct{ Tokens []lexer.Token }

// In implements Node.
func (p Place) In(file *diag.File) diag.Span {
	last := p.Tokens[len(p.Tokens)-1]
	return diag.Span{File: file, From: p.Tokens[0].Pos.Offset, To: last.Pos.Offset + len(last.Value)}
}

// File is a whole source text.
type File struct {
	Stmts []Stmt `parser:"(@@ End)*"`
}

// Stmt is one of the types in statements.
type Stmt interface{ Node }

// statements lists the alternatives, commonest first. One token tells them apart.
func statements() []Stmt {
	return []Stmt{
		&Simple{}, &Decl{}, &If{}, &Pardo{}, &For{}, &Return{}, &Proc{}, &While{}, &Jump{}, &Block{},
		&Print{}, &Assert{}, &Import{}, &Model{}, &Spmd{}, &Send{}, &Recv{}, &Put{}, &Get{}, &Sync{},
	}
}

// Ident is a name where it is declared.
type Ident struct {
	Place
	Name string `parser:"@Name"`
}

// Block is statements in braces.
type Block struct {
	Place
	Stmts []Stmt `parser:"'{' (@@ End)* '}'"`
}

// Simple is an assignment or, without Op, a bare expression.
type Simple struct {
	Place
	Left  Expr   `parser:"@@"`
	Op    string `parser:"( @('=' | '+=' | '-=' | '*=')"`
	Right Expr   `parser:"  @@ )?"`
}

// Decl declares one name, or those of a tuple pattern.
type Decl struct {
	Place
	Keyword string   `parser:"@('let' | 'var' | 'param' | 'input' | 'output')"`
	Names   []*Ident `parser:"( @@ | '(' @@ (',' @@)+ ')' )"`
	Type    *Type    `parser:"(':' @@)?"`
	Value   Expr     `parser:"('=' @@)?"`
}

// Type is a scalar or tuple, or an array of them. A dimension is a size or a Range.
type Type struct {
	Place
	Fields []*Ident `parser:"( @@ | '(' @@ (',' @@)* ')' )"`
	Dims   []Expr   `parser:"('[' @@ (',' @@)* ']')*"`
}

// If has at most one of ElseIf and Else.
type If struct {
	Place
	Cond   Expr   `parser:"'if' @@"`
	Then   *Block `parser:"@@"`
	ElseIf *If    `parser:"( 'else' ( @@"`
	Else   *Block `parser:"         | @@ ) )?"`
}

// While is a loop with a test.
type While struct {
	Place
	Cond Expr   `parser:"'while' @@"`
	Body *Block `parser:"@@"`
}

// Loop is `i in range`.
type Loop struct {
	Place
	Index *Ident `parser:"@@ 'in'"`
	Range Expr   `parser:"@@"`
}

// For is a sequential loop over a range.
type For struct {
	Place
	Loop *Loop  `parser:"'for' @@"`
	Body *Block `parser:"@@"`
}

// Pardo has a processor per index or, without Loops, per statement.
type Pardo struct {
	Place
	Loops []*Loop `parser:"'pardo' (@@ (',' @@)*)?"`
	Body  *Block  `parser:"@@"`
}

// Jump is break or continue.
type Jump struct {
	Place
	Keyword string `parser:"@('break' | 'continue')"`
}

// Proc defines a procedure.
type Proc struct {
	Place
	Name   *Ident   `parser:"'proc' @@"`
	Params []*Param `parser:"'(' (@@ (',' @@)*)? ')'"`
	Body   *Block   `parser:"@@"`
}

// Param is a parameter of a proc.
type Param struct {
	Place
	Name *Ident `parser:"@@"`
	Type *Type  `parser:"(':' @@)?"`
}

// Return leaves a proc.
type Return struct {
	Place
	Value Expr `parser:"'return' @@?"`
}

// Print writes a line.
type Print struct {
	Place
	Items []Expr `parser:"'print' '(' (@@ (',' @@)*)? ')'"`
}

// Assert tests a claim.
type Assert struct {
	Place
	Cond    Expr `parser:"'assert' @@"`
	Message Expr `parser:"(',' @@)?"`
}

// Import names a library module, or a file in quotes.
type Import struct {
	Place
	Module *Ident `parser:"'import' ( @@"`
	Path   Expr   `parser:"         | (?= String) @@ )"`
}

// Model names the PRAM model.
type Model struct {
	Place
	Name string `parser:"'model' @Name (@'-' @Name)*"`
}

// Spmd is a block that every node runs.
type Spmd struct {
	Place
	Body *Block `parser:"'spmd' @@"`
}

// Send passes a message.
type Send struct {
	Place
	Value Expr `parser:"'send' @@"`
	To    Expr `parser:"'to' @@"`
	Tag   Expr `parser:"('tag' @@)?"`
}

// Recv waits for a message. From may be the name `any`.
type Recv struct {
	Place
	Target Expr   `parser:"'recv' @@"`
	From   Expr   `parser:"'from' @@"`
	Tag    Expr   `parser:"('tag' @@)?"`
	Sender *Ident `parser:"('as' @@)?"`
	Size   *Ident `parser:"('size' @@)?"`
}

// Put writes another node's variable.
type Put struct {
	Place
	Value  Expr `parser:"'put' @@"`
	Target Expr `parser:"'into' @@"`
	Node   Expr `parser:"'at' @@"`
}

// Get reads another node's variable.
type Get struct {
	Place
	Source Expr `parser:"'get' @@"`
	Node   Expr `parser:"'at' @@"`
	Target Expr `parser:"'into' @@"`
}

// Sync ends a superstep.
type Sync struct {
	Place
	Keyword string `parser:"@'sync'"`
}
