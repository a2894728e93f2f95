package ir

import "pram/lang/diag"

// Node is a statement or an expression.
type Node interface{ Span() diag.Span }

// Inspect calls visit for each node of the block and, while visit returns true, for the nodes
// inside it, in the order of the text. It does not follow a Call into its proc.
func (b Block) Inspect(visit func(Node) bool) {
	for _, stmt := range b {
		Inspect(stmt, visit)
	}
}

// Inspect calls visit for a node and, if that returns true, inspects the node's parts.
func Inspect(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	var room [4]Expr // so that most nodes need no memory
	calls, exprs, blocks := parts(node, room[:0])
	calls.Inspect(visit)
	for _, expr := range exprs {
		Inspect(expr, visit)
	}
	for _, block := range blocks {
		block.Inspect(visit)
	}
}

// Parts takes a node apart: the calls hoisted out of it, its own expressions (nil where one is
// left out), and the blocks that it runs after them.
func Parts(node Node) (calls Block, exprs []Expr, blocks []Block) { return parts(node, nil) }

func parts(node Node, exprs []Expr) (Block, []Expr, []Block) {
	switch n := node.(type) {
	case Expr:
		return nil, operands(n, exprs), nil
	case *If:
		return nil, append(exprs, n.Cond), []Block{n.Then, n.Else}
	case *Choose:
		return nil, append(exprs, n.Cond), []Block{n.Then, n.Else}
	case *While:
		return n.Calls, append(exprs, n.Cond), []Block{n.Body}
	case *For:
		return nil, append(exprs, n.Range.From, n.Range.To, n.Range.By), []Block{n.Body}
	case *Pardo:
		exprs = append(exprs, n.Range.From, n.Range.To, n.Range.By)
		if n.Home != nil { // its parts only, since it is no reference
			exprs = operands(n.Home, exprs)
		}
		return nil, exprs, []Block{n.Body}
	case *Fork:
		return nil, nil, n.Arms
	case *Nested:
		return nil, nil, []Block{n.Body}
	case *Spmd:
		return nil, nil, []Block{n.Body}
	case *Assert:
		return n.Calls, append(exprs, n.Cond), nil
	case *Input:
		return n.Calls, append(bounds(n.Dims, exprs), n.Default), nil
	case *Print:
		for _, item := range n.Items {
			exprs = append(exprs, item.Value)
		}
		return n.Calls, exprs, nil
	}
	return nil, arguments(node, exprs), nil
}

// arguments lists the expressions of a statement that holds no block.
func arguments(stmt Stmt, exprs []Expr) []Expr {
	switch s := stmt.(type) {
	case *Let:
		return s.Values
	case *Unpack:
		return append(exprs, s.Value)
	case *Declare:
		return bounds(s.Dims, exprs)
	case *Assign:
		return append(append(exprs, s.Targets...), s.Values...)
	case *Agree:
		return append(exprs, s.Left, s.Right)
	case *Call:
		return s.Args
	case *Return:
		return s.Values
	case *Param:
		return append(exprs, s.Default)
	case *Send:
		return append(exprs, s.Value, s.To, s.Tag)
	case *Recv:
		return append(exprs, s.Target, s.From, s.Tag)
	case *Transfer:
		return append(exprs, s.Local, s.Remote, s.Node)
	case *Compute:
		return append(exprs, s.Amount)
	}
	return nil
}

func operands(expr Expr, exprs []Expr) []Expr {
	switch e := expr.(type) {
	case *Index:
		return append(append(exprs, e.Array), e.Subscripts...)
	case *Slice:
		return append(exprs, e.Array, e.From, e.To, e.By)
	case *Rebase:
		return append(append(exprs, e.Array), e.Lows...)
	case *Flatten:
		return append(exprs, e.Array)
	case *Measure:
		return append(exprs, e.Array)
	case *Literal:
		return e.Cells
	case *Tuple:
		return e.Fields
	case *Field:
		return append(exprs, e.Tuple)
	case *Convert:
		return append(exprs, e.Value)
	case *Cond:
		return append(exprs, e.If, e.Then, e.Else)
	case *Apply:
		return e.Args
	}
	return nil
}

func bounds(dims []Dim, exprs []Expr) []Expr {
	for _, dim := range dims {
		exprs = append(exprs, dim.Low, dim.Len)
	}
	return exprs
}

// IsReference reports whether a node names one cell: an element of an array, or Shared data
// seen from a pardo, proc or spmd block that does not declare it.
func IsReference(node Node) bool {
	switch n := node.(type) {
	case *Index:
		return !n.T.IsArray()
	case *Name:
		return n.Outer && n.Var.Shared && n.Var.Data
	}
	return false
}

// IsDraw reports whether a node draws a random number.
func IsDraw(node Node) bool {
	apply, ok := node.(*Apply)
	return ok && (apply.Op == RandomInt || apply.Op == RandomFloat)
}

// Inspect walks the top level, and then the body of every proc.
func (p *Program) Inspect(visit func(Node) bool) {
	p.Main.Inspect(visit)
	for _, proc := range p.Procs {
		proc.Body.Inspect(visit)
	}
}
