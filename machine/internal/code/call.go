package code

import (
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
)

// inlineSize bounds the statements and expressions of a proc that runs in its caller's frame.
const inlineSize = 400

// variant is a proc compiled for one mode.
type variant struct {
	proc *ir.Proc
	mode mode
}

// outcome is where a proc leaves its results, and the arrays that its caller takes over.
type outcome struct {
	results []Reg
	heirs   []allocation
	fresh   bool // none of these has a value yet
}

func (o outcome) regs() []Reg {
	regs := slices.Clone(o.results)
	for _, heir := range o.heirs {
		regs = append(regs, heir.address, heir.cells)
	}
	return regs
}

// activation is the proc being compiled.
type activation struct {
	outcome outcome
	region  *Stmt
	last    ir.Stmt         // a return here needs no jump
	owned   int             // how many arrays are not the proc's
	origins map[Reg]*Origin // of each array that it returns, by its address; nil if the returns differ
}

// size measures a proc with its inlined calls. A proc that recurses is too large to inline.
func (c *compiler) size(proc *ir.Proc) int {
	if size, ok := c.sizes[proc]; ok {
		return size
	}
	const measuring, recursive = -1, inlineSize + 1
	c.sizes[proc] = measuring
	size := 0
	proc.Body.Inspect(func(node ir.Node) bool {
		size++
		if call, ok := node.(*ir.Call); ok {
			if c.size(call.Proc) == measuring {
				c.sizes[call.Proc] = recursive
			} else if c.sizes[call.Proc] <= inlineSize {
				size += c.sizes[call.Proc]
			}
		}
		return true
	})
	c.sizes[proc] = max(c.sizes[proc], size)
	return c.sizes[proc]
}

func (b *builder) callProc(s *ir.Call) {
	results := each(s.Proc.Results, b.slotsFor)
	o := outcome{results: slices.Concat(results...), fresh: b.choosing == 0}
	for _, t := range s.Proc.Results {
		if t.IsArray() {
			o.heirs = append(o.heirs, b.own(t, nil))
		}
	}
	var origins map[Reg]*Origin
	older := b.compiler.origins
	b.scope(func() {
		first, args := Reg(len(b.body.Regs)), make([][]Reg, len(s.Args))
		b.statement(true, func() {
			for i, param := range s.Proc.Params {
				if param.Borrowed {
					args[i] = b.lookup(variableOf(s.Args[i])).Regs
				} else {
					args[i] = b.keep(b.expr(s.Args[i])...)
				}
			}
		})
		defer b.enter(s.Proc, args)()
		if b.options.Plain || b.inlined >= b.options.MaxDepth || b.compiler.size(s.Proc) > inlineSize {
			b.invoke(s.Proc, args, o, first)
		} else {
			origins = b.inline(s, args, o)
		}
	})
	heirs := o.heirs
	for k, t := range s.Proc.Results {
		if !t.IsArray() {
			continue
		}
		address := results[k][0]
		b.inherit(address, heirs[0])
		switch origin := origins[address]; {
		case origin == nil:
		case origin.age <= older:
			b.reg(address).Origin = origin
		case len(o.heirs) == 1: // or else another heir might have it
			b.reg(address).Origin, b.reg(heirs[0].address).Origin = origin, origin
		}
		heirs = heirs[1:]
	}
	for k, v := range s.Results {
		b.bind(v, results[k])
	}
}

func (b *builder) inline(s *ir.Call, args [][]Reg, o outcome) map[Reg]*Origin {
	context, visible, loop, pardo := b.context, b.visible, b.loop, b.pardo
	b.context, b.visible, b.loop, b.pardo = &Context{Up: context, Call: diag.Mark{Span: s.At, Text: s.Proc.Name}}, nil, nil, nil
	b.inlined++
	origins := b.activate(s.Proc, args, o)
	b.inlined--
	b.context, b.visible, b.loop, b.pardo = context, visible, loop, pardo
	return origins
}

// invoke calls a proc in a frame of its own, whose first registers take the arguments. The caller's
// registers from fresh on were made for this call.
func (b *builder) invoke(proc *ir.Proc, args [][]Reg, o outcome, fresh Reg) {
	c, which := b.compiler, variant{proc, b.mode}
	if c.procs[which] == nil {
		c.procs[which], c.pending = c.newBody(), append(c.pending, which)
	}
	spawn := &Spawn{Body: c.procs[which], Results: o.regs(), Depth: b.inlined + 1}
	for k, param := range proc.Params {
		if param.Borrowed {
			b.reg(args[k][0]).Origin.borrowed = true
		}
		if param.Borrowed || param.Type.IsArray() {
			spawn.Lent = append(spawn.Lent, Operand{param.Type, args[k], param.Borrowed})
		}
	}
	for k, r := range slices.Concat(args...) {
		spawn.Args = append(spawn.Args, Transfer{r, fixedRegs + Reg(k)})
		if r >= fresh && b.reg(r).Class == Stored && slices.Contains(b.slots.places, b.reg(r).At) {
			spawn.Spent = append(spawn.Spent, r)
		}
	}
	if callee := b.block[len(b.block)-1].Callee; callee != nil {
		callee.Spawn = spawn
	}
	if c.survey.keyed && (!b.mode.alone || b.mode.spmd) {
		b.statement(false, func() { spawn.Args = append(spawn.Args, Transfer{b.keep(b.key())[0], Key}) })
	}
	b.add(b.newStmt(Call)).Spawn = spawn
}

func (c *compiler) proc(v variant) {
	b := c.newBuilder(c.procs[v], c.main, v.mode)
	b.body.Proc, b.at = v.proc.Name, v.proc.At
	args := each(v.proc.Params, func(param *ir.Var) []Reg {
		if param.Borrowed {
			return []Reg{b.slot(b.addressOf(param.Type, nil))}
		}
		return b.slotsFor(param.Type)
	})
	for _, arg := range args {
		if origin := b.reg(arg[0]).Origin; origin != nil {
			origin.Param = true
		}
	}
	o := outcome{results: slices.Concat(each(v.proc.Results, b.slotsFor)...), fresh: true}
	for _, t := range v.proc.Results {
		if t.IsArray() {
			o.heirs = append(o.heirs, b.own(t, nil))
		}
	}
	b.owned = nil // the caller frees them
	b.activate(v.proc, args, o)
	b.body.Params, b.body.Results, b.body.Globals = slices.Concat(args...), o.regs(), b.captures
	b.finish()
}

// activate compiles a proc's body, and returns the origins of the arrays that it returns.
func (b *builder) activate(proc *ir.Proc, args [][]Reg, o outcome) map[Reg]*Origin {
	outer, call := b.call, &activation{outcome: o, owned: len(b.owned), origins: map[Reg]*Origin{}}
	b.region(func(region *Stmt) {
		call.region = region
		if n := len(proc.Body); n > 0 {
			call.last = proc.Body[n-1]
		}
		b.call = call
		b.scope(func() {
			for i, param := range proc.Params {
				b.bind(param, args[i])
			}
			b.statements(proc.Body)
			if _, returned := call.last.(*ir.Return); returned {
				b.owned = b.owned[:call.owned]
			}
		})
	})
	b.call = outer
	return call.origins
}

func (b *builder) returnFrom(s *ir.Return) {
	call, o := b.call, b.call.outcome
	last := call.last == ir.Stmt(s)
	defines := last && o.fresh && call.region.Blocks == nil
	var arrays []value
	b.statement(len(s.Values) > 0, func() { arrays = b.deliver(s.Values, o.results, defines) })
	b.statement(false, func() { b.handOver(call.owned, arrays, o.heirs, defines) })
	for _, array := range arrays {
		if earlier, seen := call.origins[array.regs[0]]; seen && earlier != array.origin {
			array.origin = nil
		}
		call.origins[array.regs[0]] = array.origin
	}
	if !last {
		b.leave(b.newStmt(Leave), call.region)
	}
}

// deliver moves some values to the registers that take them out of a scope, and returns the arrays.
func (b *builder) deliver(values []ir.Expr, results []Reg, defines bool) (arrays []value) {
	for _, e := range values {
		regs := b.expr(e)
		if b.move(results[:len(regs)], regs, defines); e.Type().IsArray() {
			arrays = append(arrays, value{results[:len(regs)], b.reg(regs[0]).Origin})
		}
		results = results[len(regs):]
	}
	return arrays
}
