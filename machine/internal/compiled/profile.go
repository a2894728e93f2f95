package compiled

import (
	"math/bits"
	"slices"
	"unsafe"

	"pram/machine/internal/code"
	"pram/machine/internal/eval"
	"pram/machine/internal/wasm"
)

// For a profile, each core counts the work, reads and writes of each line. Lines that run side by side share
// their steps, so those are counted by the timeline. It hears which accounts are active in each step, as the
// bits of a word.

// Shared is the steps in which an account was active, outside those of a lone processor, and their turns.
type Shared struct {
	Account      int
	Steps, Turns int64
}

// profiler numbers what a unit counts. It is nil without a profile.
type profiler struct {
	lines    []code.Line
	counters map[int]int // by line: where each core has its eval.LineCounts
	accounts []int       // by bit
}

const mostAccounts = 64

// profileFuel is what counting adds to a statement.
const profileFuel = 16

func (p *profiler) accountsOf(s *code.Stmt) (set uint64) {
	if p == nil || stepsOf(s) == 0 {
		return 0
	}
	for _, account := range p.lines[s.Line].Accounts {
		if !slices.Contains(p.accounts, account) {
			p.accounts = append(p.accounts, account)
		}
		set |= 1 << slices.Index(p.accounts, account)
	}
	return set
}

// countStep follows the step of the present statement.
func (fn *function) countStep() {
	p := fn.unit.profiler
	if p == nil {
		return
	}
	fn.addToLine(unsafe.Offsetof(eval.LineCounts{}.Work))
	if fn.team == nil && fn.arm == nil {
		fn.addToLine(unsafe.Offsetof(eval.LineCounts{}.Steps))
	} else if fn.team == nil {
		fn.report(change{accounts, fn.now().Sub(wasm.Int(1)), wasm.Int(int64(p.accountsOf(fn.stmt)))})
	}
}

func (fn *function) countAccess(access *code.Access) {
	switch {
	case fn.unit.profiler == nil:
	case access.Write:
		fn.addToLine(unsafe.Offsetof(eval.LineCounts{}.Writes))
	default:
		fn.addToLine(unsafe.Offsetof(eval.LineCounts{}.Reads))
	}
}

func (fn *function) addToLine(field uintptr) {
	u, line := fn.unit, fn.stmt.Line
	if u.profiler.counters[line] == 0 {
		u.profiler.counters[line] = u.reserve(int(unsafe.Sizeof(eval.LineCounts{})))
	}
	counter := fn.f.Pin(u.globals.core.Value).Plus(u.profiler.counters[line] + int(field))
	fn.f.Store(counter, counter.Word().Add(wasm.Int(1)))
}

// share counts a step of some accounts.
func (l *timeline) share(set uint64) {
	turns := l.turns()
	for ; set != 0; set &= set - 1 {
		account := &l.shared[bits.TrailingZeros64(set)%mostAccounts]
		account.Steps, account.Turns = account.Steps+1, account.Turns+turns
	}
}

// profile adds what the cores have counted to the lines, and returns the steps that accounts have shared.
func (a *attempt) profile(lines []eval.LineCounts) (all []Shared) {
	p := a.unit.profiler
	if p == nil {
		return nil
	}
	for core := range a.unit.cores() {
		for line, at := range p.counters {
			sum, part := &lines[line], (*eval.LineCounts)(unsafe.Pointer(a.memory.word(coresAt+core*coreBytes+at)))
			sum.Steps, sum.Work, sum.Reads, sum.Writes = sum.Steps+part.Steps, sum.Work+part.Work, sum.Reads+part.Reads, sum.Writes+part.Writes
		}
	}
	all = slices.Clone(a.engine.timeline.shared[:len(p.accounts)])
	for bit, account := range p.accounts {
		all[bit].Account = account
	}
	return all
}
