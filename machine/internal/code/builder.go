package code

import (
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
)

// mode is what is known about whoever runs a piece of code.
type mode struct {
	outside bool // of the model
	spmd    bool
	alone   bool    // under no pardo
	single  bool    // in a team of one, which never has to wait
	within  procSet // in a profile
}

// builder writes one body.
type builder struct {
	compiler *compiler
	options  *Options
	body     *Body
	mode     mode
	outer    *builder // where the names that this body does not declare are found
	captures []Transfer
	usesKey  bool

	constants map[int64]Reg
	captured  map[Reg]Reg // by the outer body's register
	slots     slotStack

	// Where the builder is:
	at         diag.Span
	block      Block
	self       *Processor
	context    *Context
	inlined    int64     // calls in the context
	pardo      *ir.Pardo // the innermost, within the present proc
	grid       *Spawn    // of the outer range, if this body only starts the inner range of a grid
	subscripts []Reg     // of the row or cell that this body is for, in a pardo that goes row by row
	choosing   int       // how many Choose statements it is inside
	loop       *loopExits
	call       *activation

	// What is in scope:
	vars    map[*ir.Var]*Binding
	visible *Binding
	owned   []allocation

	// Of the statement being written:
	ops      []Op
	known    map[computation]Reg
	temps    int32
	draws    int64
	declares []Binding

	mostTemps int32
	size      int
}

func (c *compiler) newBuilder(body *Body, outer *builder, m mode) *builder {
	body.Alone, body.Single = m.alone, m.single
	return &builder{
		compiler: c, options: &c.options, body: body, mode: m, outer: outer, self: &Processor{},
		constants: map[int64]Reg{0: Zero}, captured: map[Reg]Reg{}, known: map[computation]Reg{},
		vars: map[*ir.Var]*Binding{},
	}
}

func (b *builder) newStmt(kind StmtKind) *Stmt {
	return &Stmt{Kind: kind, At: b.at, Born: Reg(len(b.body.Regs)), Self: b.self, Context: b.context, Scope: b.visible}
}

func (b *builder) add(s *Stmt) *Stmt {
	b.block = append(b.block, s)
	return s
}

// written makes a statement of the operations that write emits.
func (b *builder) written(kind StmtKind, step bool, write func()) *Stmt {
	s := b.newStmt(kind)
	switch {
	case step && b.mode.outside:
		s.Timing = Outside
	case step:
		s.Timing, s.Line = Timed, b.line(nil)
	}
	b.ops, b.temps, b.draws, b.declares = nil, 0, 0, nil
	clear(b.known)
	write()
	s.Ops, s.Draws, s.Declares = b.tidy(b.ops), b.draws > 0, b.declares
	s.Tests = len(s.Ops) > 0 && s.Ops[len(s.Ops)-1].Kind == Unless
	WalkOps(s.Ops, func(op *Op) {
		b.size++
		if s.Effort += op.effort(); op.effort() > cheap {
			s.Slow += op.effort()
		}
		s.Rewrites = s.Rewrites || op.Kind == Store && len(op.Access.Later) > 0
		s.Serial, s.Prints = s.Serial || opKinds[op.Kind].serial, s.Prints || op.Kind == Print
	})
	return s
}

// statement adds a plain statement, unless it would be free and empty.
func (b *builder) statement(step bool, write func()) {
	if s := b.written(Eval, step, write); step || len(s.Ops) > 0 {
		b.add(s)
	}
}

// nested returns the statements that write adds.
func (b *builder) nested(write func()) Block {
	outer := b.block
	b.block = nil
	write()
	inner := b.block
	b.block = outer
	return inner
}

// region adds statements that processors may leave early. If none can, it needs no statement of its own.
func (b *builder) region(write func(region *Stmt)) {
	region := b.newStmt(Region)
	inside := b.nested(func() { write(region) })
	if region.Blocks == nil {
		b.block = append(b.block, inside...)
	} else {
		b.add(region).Blocks[0] = inside
	}
}

// leave adds a Leave.
func (b *builder) leave(s, region *Stmt) {
	b.add(s).Target, region.Blocks = region, make([]Block, 1)
}

func (b *builder) emit(op Op, operands ...Reg) Reg {
	op.Arity = uint8(copy(op.In[:], operands))
	if op.At.File == nil {
		op.At = b.at
	}
	b.ops = append(b.ops, op)
	return op.Dst
}

// ask emits an operation whose result comes from the machine.
func (b *builder) ask(kind OpKind, operands ...Reg) Reg {
	return b.emit(Op{Kind: kind, Dst: b.temp(Register{Range: arith.Any})}, operands...)
}

// move copies registers, one after another.
func (b *builder) move(to, from []Reg, defines bool) {
	for i, r := range from {
		if to[i] != r {
			b.reg(to[i]).Erratic = b.reg(to[i]).Erratic || b.reg(r).Erratic
			b.emit(Op{Kind: Move, Dst: to[i], Defines: defines}, r)
		}
	}
	if !defines {
		clear(b.known)
	}
}

// keep returns registers that hold the same words for the rest of the scope.
func (b *builder) keep(regs ...Reg) []Reg {
	kept := make([]Reg, len(regs))
	for i, r := range regs {
		if kept[i] = r; b.reg(r).Class == Temporary || b.reg(r).Mutable {
			like := *b.reg(r)
			like.Mutable = false
			kept[i] = b.slot(like)
			b.move(kept[i:i+1], regs[i:i+1], true)
		}
	}
	return kept
}

// finish ends the body, gives its other registers their places, and lays its statements in a row.
func (b *builder) finish() {
	b.add(b.newStmt(Exit))
	body := b.body
	body.Init = make([]int64, body.Slots+int(b.mostTemps))
	for r := fixedRegs; int(r) < len(body.Regs); r++ {
		switch reg := b.reg(r); reg.Class {
		case Constant:
			reg.At, body.Init = int32(len(body.Init)), append(body.Init, reg.Word)
		case Temporary:
			reg.At += int32(body.Slots)
		default:
			body.Init[reg.At] = reg.Word
		}
	}
	body.Tree = b.block
	body.arrange(body.Tree)
	for _, s := range body.Stmts {
		if s.Kind == Leave {
			s.Away = s.Target.Away
		}
	}
	if b.size > MaxOps {
		b.compiler.fail(diag.Errorf(diag.Limit, b.at, "this part of the program is too long to compile").Hint("split it into procs"))
	}
}
