package code

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// MaxOps bounds the operations of one body.
const MaxOps = 1 << 22

// Options are the facts of a run that shape its code.
type Options struct {
	Seed     uint64
	Sum      bool // the write policy is sum
	Heard    bool // the run has an audience
	Profile  bool // statements need their Line
	Placed   bool // processors have places
	Plain    bool // inline and optimise nothing
	Nodes    int64
	MaxDepth int64
	// Given returns the words of a param or scalar input that the caller sets, and for an array
	// reports whether there is data for it.
	Given func(*ir.Var) ([]int64, bool)
	// Kept returns the registers' words for a variable of an earlier entry. It is nil outside a session.
	Kept func(*ir.Var) []int64
}

// observed reports whether somebody must hear of every reference.
func (o *Options) observed() bool { return o.Heard || o.Profile }

// compiler holds what the builders of all bodies share.
type compiler struct {
	options    Options
	survey     survey
	out        *Program
	main       *builder
	procs      map[variant]*Body
	pending    []variant
	sizes      map[*ir.Proc]int
	references map[reference]int
	ledger     ledger
	origins    int
	err        *diag.Error
}

type reference struct {
	at    diag.Span
	write bool
}

// Compile translates a program.
func Compile(p *ir.Program, o Options) (*Program, *diag.Error) {
	c := &compiler{
		options: o, survey: newSurvey(p, o), out: &Program{}, procs: map[variant]*Body{}, sizes: map[*ir.Proc]int{},
		references: map[reference]int{}, ledger: ledger{map[Account]int{}, map[lineKey]int{}},
	}
	if o.Profile {
		c.openAccounts(p)
	}
	c.main = c.newBuilder(c.newBody(), nil, mode{alone: true, single: true})
	c.main.at = diag.Span{File: p.File}
	c.main.statements(p.Main)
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
	c.main.finish() // last, since a proc may be the first to use a variable of an earlier entry
	traceParams(c.out.Bodies)
	c.out.Main, c.out.References = c.main.body, len(c.references)
	return c.out, c.err
}

func (c *compiler) fail(err *diag.Error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *compiler) newBody() *Body {
	body := &Body{ID: len(c.out.Bodies), Slots: int(fixedRegs), Regs: []Register{{Class: Constant}}}
	for r := Zero + 1; r < fixedRegs; r++ {
		body.Regs = append(body.Regs, Register{Class: Stored, At: int32(r), Range: arith.Any})
	}
	c.out.Bodies = append(c.out.Bodies, body)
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
