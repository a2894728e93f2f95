package code

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

// MaxOps bounds the operations of one body.
const MaxOps = 1 << 22

// Options are the facts of a run that shape its code.
type Options struct {
	Sum      bool // the write policy is sum
	Profile  bool
	NoInline bool
	Nodes    int64
	MaxDepth int64
	// Given returns the words of a param or scalar input that the caller sets, and for an array
	// reports whether there is data for it.
	Given func(*ir.Var) ([]int64, bool)
	// Kept returns the registers' words for a variable of an earlier entry of the session.
	Kept func(*ir.Var) []int64
}

// compiler holds what all bodies share.
type compiler struct {
	Options
	out        *Program
	main       *builder
	procs      map[variant]*Body
	pending    []variant
	sizes      map[*ir.Proc]int
	references map[reference]int
	lines      map[Line]int
	err        *diag.Error
}

type reference struct {
	at    diag.Span
	write bool
}

// Compile translates a program.
func Compile(p *ir.Program, o Options) (*Program, error) {
	c := &compiler{
		Options: o, out: &Program{}, procs: map[variant]*Body{}, sizes: map[*ir.Proc]int{},
		references: map[reference]int{}, lines: map[Line]int{},
	}
	c.main = c.newBuilder(c.newBody(), nil, mode{alone: true, single: true})
	c.main.at = diag.Span{File: p.File}
	c.main.statements(p.Main)
	c.main.exit()
	for _, global := range append(slices.Clone(p.Globals), p.Result) {
		if binding := c.main.vars[global]; binding != nil {
			c.out.Globals = append(c.out.Globals, binding)
		}
	}
	for len(c.pending) > 0 && c.err == nil {
		next := c.pending[0]
		c.pending = c.pending[1:]
		c.proc(next)
	}
	c.out.Main, c.out.References = c.main.Body, len(c.references)
	if c.err != nil {
		return nil, c.err
	}
	return c.out, nil
}

func (c *compiler) fail(err *diag.Error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *compiler) newBody() *Body {
	body := &Body{ID: c.out.Bodies}
	c.out.Bodies++
	for r := range fixedRegs {
		body.newReg(0, false, r == Zero)
	}
	return body
}

// number gives each key the next number when it is first seen.
func number[K comparable](known map[K]int, key K) (n int, isNew bool) {
	if n, ok := known[key]; ok {
		return n, false
	}
	known[key] = len(known)
	return len(known) - 1, true
}

func (c *compiler) line(at diag.Span) int {
	line := Line{at.File, at.Line()}
	n, isNew := number(c.lines, line)
	if isNew {
		c.out.Lines = append(c.out.Lines, line)
	}
	return n
}
