package machine

import (
	"math"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/compiled"
	"pram/machine/internal/eval"
)

// outlook says when compiling makes a statement faster, as far as its text shows.
//
// Lock-step is at its best on a wide pardo of one statement, whose operations it applies to whole
// columns. Compiled code is better at all that branches, keeps variables, or has few processors, but
// not at scattering writes over more cells than a cache holds: it waits for the stamp of each in turn.
type outlook struct {
	gains gain
	forks bool
	count int32   // of a pardo: where its frame keeps the number of children
	each  float64 // and how many processors each of those starts, roughly
}

type gain uint8

const (
	noGain       gain = iota
	ifLong            // a loop
	ifNarrow          // a loop or a call of pardos that suit lock-step, if they are wide
	ifCrowded         // a pardo with far more processors than there are cells to copy
	fromTheStart      // it holds a recursion, or a pardo with a loop or with short ranges inside
)

// wide is the least range for which lock-step is good.
const wide = 64

// traits are what the text of a statement shows, with that of all that it starts and calls.
type traits struct {
	intricate bool // children branch, take several steps, or lie far apart
	irregular bool // they loop, or start short ranges; or a proc is called again and again
	branches  bool // such calls may form a tree
	narrow    bool
	scatters  bool
	armsLoop  bool

	effort, hosted int64 // of operations that get faster, and of those that get slower
}

func outlookOf(body *code.Body, root *code.Stmt, cells int64) outlook {
	o := outlook{each: 1}
	t := o.survey(body, root)
	intricate := t.intricate && t.hosted == 0 && (!t.scatters || cells < eval.FarCells)
	switch {
	case t.hosted > 3*t.effort && !t.narrow:
	case root.Kind == code.Call && o.forks && !t.branches: // each of its pardos is a candidate too
		o.gains = ifNarrow
	case t.irregular, t.armsLoop && (t.hosted == 0 || !o.forks):
		o.gains = fromTheStart
	case root.Kind == code.Loop && o.forks && !intricate:
		o.gains = ifNarrow
	case root.Kind == code.Loop:
		o.gains = ifLong
	case root.Kind == code.Fork && intricate:
		o.gains, o.count = ifCrowded, body.Regs[root.Spawn.Count].At
	}
	return o
}

func (o *outlook) survey(body *code.Body, root *code.Stmt) (t traits) {
	calls := map[*code.Body]int{}
	compiled.Reach(body, root, func(in *code.Body, s *code.Stmt, arm *code.Processor) {
		t.effort += s.Effort - s.Slow
		code.WalkOps(s.Ops, func(op *code.Op) {
			t.hosted += compiled.HostEffort * arith.Truth(op.Fn != nil && op.Fn.Wasm == nil)
			t.scatters = t.scatters || op.Kind == code.Store && op.Access.Privacy == code.Public && in != body && in.Regs[op.In[0]].Erratic
		})
		switch s.Kind {
		case code.Call:
			calls[s.Spawn.Body]++
			t.irregular, t.branches = t.irregular || calls[s.Spawn.Body] > 1 && in != body, t.branches || calls[s.Spawn.Body] > 2
		case code.Arms:
			t.narrow = true
		case code.Loop:
			t.armsLoop = t.armsLoop || arm != nil
			s.Blocks[0].Walk(func(inner *code.Stmt) { t.branches = t.branches || inner.Kind == code.Call })
		case code.Fork:
			child, count, nested := textureOf(s.Spawn.Body.Tree), in.Regs[s.Spawn.Count].Range, in.Index != nil && in != body
			if nested {
				t.irregular, o.each = t.irregular || s.Spawn.Data || count.Most < wide, o.each*typical(count)
			}
			t.narrow = t.narrow || count.Least < wide
			// In a product of matrices, a single processor would walk down a column.
			isProduct := nested && count.Least >= wide && !child.varies
			o.forks, t.irregular = true, t.irregular || child.loops && !isProduct
			t.intricate = t.intricate || child.varies || child.steps > 1 && !child.loops || in.Regs[s.Spawn.Stride].Range.Most > 1
		}
	})
	return t
}

// typical guesses how many children a parent has. A triangle of pardos has half its longest row.
func typical(count arith.Range) float64 {
	if count.Most > math.MaxInt32 { // the text shows no bound
		return float64(count.Least)
	}
	return float64(count.Least+count.Most) / 2
}

// texture is what the children of a pardo do themselves.
type texture struct {
	steps  int
	loops  bool
	varies bool // they branch, or have arrays of their own
}

func textureOf(block code.Block) (t texture) {
	headers := 0 // each `for` starts with a test of whether its range is empty
	block.Walk(func(s *code.Stmt) {
		if s.Timing == code.Timed {
			t.steps++
		}
		switch {
		case s.Kind == code.Loop && s.Tests:
			t.loops, headers = true, headers-1
		case s.Kind == code.Leave:
			headers++
		default:
			t.loops, t.varies = t.loops || s.Kind == code.Loop || s.Kind == code.Call, t.varies || s.Kind == code.If || s.Serial
		}
	})
	t.varies = t.varies || headers > 0
	return t
}
