package code

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

// A profile gives each proc the cost of all that runs inside it. That needs no work at run time,
// because a proc is compiled anew for each set of procs that can be on the stack around it. So every
// statement knows, from the code alone, all the accounts that pay for it.

// Account is a line of source or, if it has a Name, a proc with all that it calls.
type Account struct {
	File *diag.File
	Line int
	Name string

	column int // tells apart the lambdas of one line
}

// Line stands for the statements of a line of source that the same accounts pay for.
type Line struct {
	Accounts []int // in Program.Accounts: the line's own, and then those of the procs around it
	Calls    int   // the account of the proc that the statements call, or -1
	OnNode   bool
}

// Callee is what the statement that takes a call's step knows of the call.
type Callee struct {
	Proc      *ir.Proc
	Arguments []Binding
	Spawn     *Spawn // nil if it is inlined
	// Unwritten marks a call inside the library code that a filter stands for. It counts as its caller.
	Unwritten bool
}

// procSet has a rune for the account of each proc, in order, so that sets can be compared.
type procSet string

// firstRune keeps those runes clear of the surrogates, which a string cannot hold.
const firstRune = 0x10000

// mostVariants bounds the procs that a profile compiles, since the sets can be exponentially many.
const mostVariants = 2000

// ledger numbers the accounts and the lines.
type ledger struct {
	accounts map[Account]int
	lines    map[lineKey]int
}

type lineKey struct {
	account, calls int
	within         procSet
	onNode         bool
}

// openAccounts numbers them before any is used, so that their numbers do not depend on what is inlined.
func (c *compiler) openAccounts(p *ir.Program) {
	for _, proc := range p.Procs {
		c.accountOf(proc)
	}
	p.Inspect(func(node ir.Node) bool {
		if at := node.Span(); at.File != nil {
			c.account(Account{File: at.File, Line: at.Line()})
		}
		return true
	})
}

func (c *compiler) account(a Account) int {
	n, isNew := number(c.ledger.accounts, a)
	if isNew {
		c.out.Accounts = append(c.out.Accounts, a)
	}
	return n
}

func (c *compiler) accountOf(proc *ir.Proc) int {
	return c.account(Account{proc.At.File, proc.At.Line(), proc.Name, proc.At.From})
}

// line finds the Line of the present statement, which may call a proc. Without a profile there are none.
func (b *builder) line(calls *ir.Proc) int {
	c := b.compiler
	if !b.options.Profile {
		return 0
	}
	key := lineKey{c.account(Account{File: b.at.File, Line: b.at.Line()}), -1, b.mode.within, b.mode.spmd}
	if calls != nil {
		key.calls = c.accountOf(calls)
	}
	n, isNew := number(c.ledger.lines, key)
	if isNew {
		procs := each([]rune(key.within), func(r rune) int { return int(r - firstRune) })
		c.out.Lines = append(c.out.Lines, Line{append([]int{key.account}, procs...), key.calls, key.onNode})
	}
	return n
}

// enter follows the statement that takes a call's step. Until leave, all that is written is inside the call.
func (b *builder) enter(proc *ir.Proc, args [][]Reg) (leave func()) {
	if !b.options.observed() || b.mode.outside {
		return func() {}
	}
	s, outer := b.block[len(b.block)-1], b.mode.within
	if s.Callee = (&Callee{Proc: proc, Unwritten: proc.At == b.at}); s.Callee.Unwritten {
		return func() {}
	}
	s.Line = b.line(proc)
	for k, param := range proc.Params {
		if !param.Borrowed {
			s.Callee.Arguments = append(s.Callee.Arguments, Binding{Var: param, Operand: Operand{Type: param.Type, Regs: args[k]}})
		}
	}
	if c := b.compiler; b.options.Profile && len(c.procs) > mostVariants {
		c.out.Tangled, b.mode.within = true, ""
	} else if b.options.Profile {
		procs := append([]rune(outer), firstRune+rune(c.accountOf(proc)))
		slices.Sort(procs)
		b.mode.within = procSet(slices.Compact(procs))
	}
	return func() { b.mode.within = outer }
}
