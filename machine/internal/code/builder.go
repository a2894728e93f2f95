package code

import (
	"pram/lang/diag"
	"pram/lang/ir"
)

// mode is what is known about whoever runs a piece of code.
type mode struct {
	outside bool // of the model
	spmd    bool
	alone   bool // under no pardo
	single  bool // in a team of one, which never has to wait
}

// processor is the identity of whoever runs a frame, or an arm of `pardo { }` within it.
type processor struct{ _ byte }

// builder writes one body.
type builder struct {
	*compiler
	*Body
	registers
	mode
	outer    *builder // where the names that this body does not declare are found
	captures []Transfer

	at    diag.Span
	stmt  *Stmt
	label int // the latest operation that a jump leads to
	draws int64

	self    *processor
	context *Context
	inlined int64 // calls in the context
	vars    map[*ir.Var]*Binding
	visible *Binding
	owned   []allocation
	ready   map[ir.Stmt]allocation // allocations made ahead of their statement
	loop    *exits
	call    *activation
}

func (c *compiler) newBuilder(body *Body, outer *builder, m mode) *builder {
	body.Alone, body.Single = m.alone, m.single
	return &builder{
		compiler: c, Body: body, outer: outer, mode: m, self: &processor{},
		vars: map[*ir.Var]*Binding{}, ready: map[ir.Stmt]allocation{},
		registers: registers{constants: map[int64]Reg{0: Zero}, captured: map[Reg]Reg{}, mutable: map[Reg]bool{}},
	}
}

// statement gathers the operations that write emits into one statement.
func (b *builder) statement(step bool, write func()) {
	start := b.here()
	s := &Stmt{At: b.at, Context: b.context, Scope: b.visible}
	b.stmt, b.usedTemps = s, 0
	switch {
	case step && b.outside:
		s.Timing = Outside
	case step:
		s.Timing = Timed
		if b.Profile {
			s.Line = b.line(b.at)
			b.emit(Op{Code: Tally, To: int32(s.Line * Counters), Arg: true})
		}
	}
	if s.Timing == Outside {
		b.emit(Op{Code: Nop})
	}
	write()
	if s.Timing == Outside && s.Draws {
		b.Ops[start].Code = Shuffle
	}
	if step && len(b.Ops) == start {
		b.emit(Op{Code: Nop})
	}
	if s.Timing == Timed {
		b.Ops[start].Steps = 1
	}
	s.End = len(b.Ops)
}

// control emits a statement that the scheduler carries out, and returns its place.
func (b *builder) control(op Op) (pc int) {
	b.statement(false, func() { pc = b.emit(op) })
	return pc
}

func (b *builder) exit() {
	b.control(Op{Code: Exit})
	if len(b.Ops) > MaxOps {
		b.fail(diag.Errorf(diag.Limit, b.at, "this part of the program is too long to compile").Hint("split it into procs"))
	}
}

func (b *builder) emit(op Op) int { return b.emitAt(b.at, op) }

func (b *builder) emitAt(at diag.Span, op Op) int {
	b.Ops, b.Spans, b.Stmts = append(b.Ops, op), append(b.Spans, at), append(b.Stmts, b.stmt)
	b.stmt.Effort += effort(op.Code)
	b.stmt.Serial = b.stmt.Serial || op.Code == Declare || op.Code == Free || op.Code == Print || op.Code == Compute
	return len(b.Ops) - 1
}

// effort is about how long an operation takes, beside an addition.
func effort(code Opcode) int64 {
	switch code {
	case Load, Fetch, Store, Div, Mod, CeilDiv, Count, SliceLen, Own, Guard, Sqrt, Isqrt, RandomInt, Entropy:
		return 4
	case Pow, FPow, FMod, Exp, Ln, Sin, Cos, Declare, Free:
		return 16
	}
	return 1
}

// op emits an operation with a result.
func (b *builder) op(at diag.Span, code Opcode, operands ...Reg) Reg {
	return b.opWith(at, code, nil, operands...)
}

func (b *builder) opWith(at diag.Span, code Opcode, arg any, operands ...Reg) Reg {
	var in [5]Reg
	copy(in[:], operands)
	op := Op{Code: code, Dst: b.temp(), A: in[0], B: in[1], C: in[2], D: in[3], E: in[4], Arg: arg}
	b.emitAt(at, op)
	return op.Dst
}

// here returns the place of the next operation, for a jump to lead to.
func (b *builder) here() int {
	b.label = len(b.Ops)
	return b.label
}

// land makes jumps lead to the next operation.
func (b *builder) land(jumps ...int) {
	for _, pc := range jumps {
		b.Ops[pc].To = int32(b.here())
	}
}

// join makes the team wait here for all who are at or after an earlier operation.
func (b *builder) join(from int) {
	if !b.single {
		b.control(Op{Code: Join, To: int32(from)})
	}
}

// producer returns the last operation if it alone sets the temporary r, so that it may be changed.
func (b *builder) producer(r Reg) *Op {
	if len(b.Ops) == b.label || !b.Temp[r] {
		return nil
	}
	if op := &b.Ops[len(b.Ops)-1]; op.Dst == r && (op.Code.IsPure() || op.Simple || op.Code == Declare) {
		return op
	}
	return nil
}

// move copies registers, all at once.
func (b *builder) move(to, from []Reg, defines bool) {
	if len(to) == 1 {
		if op := b.producer(from[0]); op != nil {
			op.Dst, op.Defines = to[0], defines
			return
		}
	}
	for i, r := range from {
		b.emit(Op{Code: Move, Dst: to[i], A: r, Defines: defines})
	}
}

// keep returns registers that hold the same words for the rest of the scope.
func (b *builder) keep(regs ...Reg) []Reg {
	kept := make([]Reg, len(regs))
	var to, from []Reg
	for i, r := range regs {
		kept[i] = r
		if b.Temp[r] || b.mutable[r] {
			kept[i] = b.slot()
			to, from = append(to, kept[i]), append(from, r)
		}
	}
	b.move(to, from, true)
	return kept
}

// plus, minus and times do the arithmetic of addresses and sizes, which cannot overflow.
func (b *builder) plus(x, y Reg) Reg {
	switch Zero {
	case x:
		return y
	case y:
		return x
	}
	return b.op(b.at, WrapAdd, x, y)
}

func (b *builder) minus(x, y Reg) Reg { return b.plus(x, b.times(y, b.constant(-1))) }

func (b *builder) times(x, y Reg) Reg {
	switch one := b.constant(1); {
	case x == Zero || y == one:
		return x
	case y == Zero || x == one:
		return y
	}
	return b.op(b.at, WrapMul, x, y)
}

func (b *builder) product(regs []Reg) Reg {
	result := b.constant(1)
	for _, r := range regs {
		result = b.times(result, r)
	}
	return result
}
