package compiled

import (
	"cmp"
	"slices"

	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/wasm"
)

// operations writes those of a statement. A processor that fails its test does what failed writes.
func (fn *function) operations(ops []code.Op, failed func()) {
	for k := range ops {
		if op := &ops[k]; !fn.isOpened(op) && (!fn.hoisted[op] || op.Access != nil) {
			fn.operation(op, failed)
		}
	}
}

func (fn *function) operation(op *code.Op, failed func()) {
	switch op.Kind {
	case code.Pure:
		fn.set(op.Dst, fn.compute(op))
	case code.Move:
		fn.set(op.Dst, fn.get(op.In[0]))
	case code.When:
		fn.f.IfElse(fn.get(op.In[0]).IsSet(), func() { fn.operations(op.Choice.Then, nil) }, func() { fn.operations(op.Choice.Else, nil) })
	case code.Unless:
		fn.f.If(fn.compute(op).IsSet().Not(), failed)
	case code.Locate:
		fn.locate(op)
	case code.Fetch:
		fn.accountFor(op)
		fn.fetch(op)
	case code.Store:
		fn.accountFor(op)
		fn.store(op)
	case code.Declare:
		fn.declare(op)
	case code.Free:
		fn.free(op)
	case code.Clock:
		now, _ := fn.timeOf(op)
		fn.set(op.Dst, now)
	case code.Compute:
		// The sum of floats depends on their order, which only a lone processor keeps.
		fn.unit.refused = fn.unit.refused || fn.team != nil || fn.arm != nil
		fn.f.Store(fixed(computeAt), wasm.FAdd.Of(fixed(computeAt).Load(true), fn.get(op.In[0])))
	case code.Print:
		fn.print(op)
	case code.NodeID:
		fn.set(op.Dst, fixed(nodeAt).Word())
	}
}

// accountFor charges an access. The profile and the trace have those that the model sees.
func (fn *function) accountFor(op *code.Op) {
	if stepsOf(fn.stmt) > 0 && op.Access.Privacy != code.Silent {
		fn.countAccess(op.Access)
		fn.traceAccess(op)
	}
	fn.spendIfFar(op)
}

// timeOf is the number of the step in which an operation runs, if that is known.
func (fn *function) timeOf(op *code.Op) (now wasm.Value, known bool) {
	if fn.team == nil {
		return fn.now(), true
	}
	steps, known := beat(fn.unit.plan.sites[op].path, fn.team.first)
	return fn.now().Add(wasm.Int(steps + 1)), known && !fn.team.inProc
}

func (fn *function) compute(op *code.Op) wasm.Value {
	if twin := fn.twin(op); twin != code.Zero {
		return fn.get(twin)
	}
	var in []arith.Operand
	for _, r := range op.Operands() {
		in = append(in, arith.Operand{Value: fn.get(r), Range: fn.body.Regs[r].Range})
	}
	if op.Kind == code.Unless && cmp.Or(fn.stmt.Target, fn.stmt).Kind == code.Loop {
		in[0].Range = arith.Any // the index has left its bounds
	}
	defer func(trusting bool) { fn.f.Trusting = trusting }(fn.f.Trusting)
	fn.f.Trusting = fn.f.Trusting || !op.Fails
	return fn.apply(op.Fn, in...)
}

// apply leaves to the host an operation that has no code of its own.
func (fn *function) apply(op *arith.Op, in ...arith.Operand) wasm.Value {
	if op.Wasm != nil {
		return op.Wasm(fn.f, in)
	}
	u := fn.unit
	if !slices.Contains(u.applied, op) {
		u.applied = append(u.applied, op)
	}
	var words []wasm.Value
	for _, operand := range in {
		words = append(words, operand.Value)
	}
	return u.ask(fn.f, applyOp+service(slices.Index(u.applied, op)), words...)
}

// cellBytes is the size of an array's cells, whose fields lie together.
func cellBytes(origin *code.Origin) int { return 8 * len(origin.Fields) }

func (fn *function) originOf(address code.Reg) *code.Origin { return fn.body.Regs[address].Origin }

// byteOf is where the cell at an address starts.
func (fn *function) byteOf(address code.Reg) wasm.Value {
	return fn.get(address).Mul(wasm.Int(cellBytes(fn.originOf(address))))
}

func (fn *function) locate(op *code.Op) {
	u, origin := fn.unit, fn.originOf(op.Dst)
	fn.set(op.Dst, fn.compute(op))
	if op.Rule == code.OutsideCell && (origin.Declaration == nil || !origin.Declaration.Outside) {
		u.refused = true
	}
	if u.variant.onNode && !u.declared[origin] && (origin.Declaration == nil || origin.Declaration.Var.Global) {
		k := u.inputOf(origin)
		owned := fixed(inputAt(max(k, 0)))
		fn.f.TrapIf(fn.get(op.Dst).Sub(owned.Plus(8).Word()).Below(owned.Plus(16).Word()).Not())
		u.refused = u.refused || k < 0 || u.inputs[k].output
	}
	if !fn.f.Trusting { // or else it lies between two that are claimed
		fn.claim(origin, between(fn.get(op.Dst), fn.get(op.Dst)))
	}
	cell, pinned := fn.cells[regOf{fn.body, fn.twin(op)}]
	if !pinned {
		cell = fn.f.Pin(fn.byteOf(op.Dst))
	}
	fn.cells[regOf{fn.body, op.Dst}] = cell
}

func (fn *function) fetch(op *code.Op) {
	cell := fn.cells[regOf{fn.body, op.In[0]}]
	fn.markRead(op, cell)
	for field, r := range slices.Backward(op.Access.Fields) {
		if r != code.None {
			fn.set(r, cell.Plus(8*field).Load(fn.body.Regs[r].Float))
		}
	}
	if fn.team != nil {
		fn.touch(op)
	}
}

func (fn *function) store(op *code.Op) {
	w := write{op: op, site: &site{}, origin: fn.originOf(op.In[0]), cell: fn.cells[regOf{fn.body, op.In[0]}], values: make([]wasm.Value, len(op.Access.Fields))}
	for field, r := range op.Access.Fields {
		if r != code.None {
			w.values[field] = fn.get(r)
		}
	}
	switch {
	case fn.unit.isInbox(w.origin):
		fn.post(w)
	case fn.unit.isTally(w.origin) && !w.origin.Owner.Under(fn.stmt.Self):
		fn.writeToTally(w)
	case fn.hold != nil:
		fn.hold(w)
	default:
		fn.deliver(w)
	}
}

// deliver lands a write, or logs it.
func (fn *function) deliver(w write) {
	op := w.op
	if fn.team != nil {
		if fn.touch(op); !fn.isDirect(fn.unit.plan.sites[op]) {
			w.site = fn.unit.plan.sites[op]
		}
	}
	land := func() { fn.land(w) }
	if w.site.log != nil {
		land = func() { fn.log(w) }
	}
	if w.site.stamp == nil || len(op.Access.Later) == 0 {
		land()
		return
	}
	// A processor that writes a cell twice must not meet itself.
	var only wasm.Test
	for k, later := range op.Access.Later {
		differs := fn.byteOf(op.In[0]).Differs(fn.byteOf(later.Address))
		if !later.Covers {
			fn.f.TrapIf(differs.Not())
		}
		if k > 0 {
			differs = differs.And(only)
		}
		only = differs
	}
	fn.f.If(only, land)
}

// A block holds an array's cells, and before them a header. Its last word has the block's address and
// size, and a bit for whether the report counts the cells. Before that, if the array may outlive the
// unit, come the number of its declaration and then, backwards, its first indices and its lengths.
// An array that the frame has lent has a size of 0.
const countedBit = 1

func (fn *function) declare(op *code.Op) {
	f, u, d := fn.f, fn.unit, op.Declaration
	total, fields := wasm.Int(1), int64(len(d.Var.Type.Fields))
	for _, length := range fn.getAll(d.Lens) {
		if total = f.Let(total.Mul(length)); !isBelow(length, arenaEnd) || !isBelow(total, arenaEnd/8/fields) {
			f.TrapIf(length.Below(wasm.Int(arenaEnd)).And(total.Below(wasm.Int(arenaEnd / 8 / fields))).Not())
		}
	}
	header := []wasm.Value{{}}
	if u.escapes && d.Var.Type.IsArray() {
		header = slices.Concat(header, []wasm.Value{wasm.Int(len(u.declarations))}, fn.getAll(d.Lows), fn.getAll(d.Lens))
		u.declarations = append(u.declarations, d)
	}
	fn.set(op.Dst, wasm.Int(0))
	fn.ifSet(total, func() {
		// The cells start at a multiple of their size, so that an address can count them.
		lead := int64(len(header)) + fields - 1
		bytes := f.Let(total.Mul(wasm.Int(fields)).Add(wasm.Int(lead)).Mul(wasm.Int(8)))
		block := f.Call(u.routines.take, bytes)[0]
		address := block.UnsignedShr(wasm.Int(3)).Add(wasm.Int(lead))
		if fields > 1 {
			address = address.UnsignedQuo(wasm.Int(fields))
		}
		fn.set(op.Dst, address)
		header[0] = bytes.Shl(wasm.Int(32)).Or(block).Add(wasm.Int(arith.Truth(d.Counted) * countedBit))
		start := f.Pin(fn.byteOf(op.Dst).Sub(wasm.Int(8 * len(header))))
		for k, word := range header {
			f.Store(start.Plus(8*(len(header)-1-k)), word)
		}
	})
	if d.Counted {
		fn.countCells(op, total, 1)
	}
}

func isBelow(value wasm.Value, limit int64) bool {
	word, isLiteral := value.Literal()
	return isLiteral && word >= 0 && word < limit
}

func (fn *function) ifSet(value wasm.Value, then func()) {
	if word, isLiteral := value.Literal(); !isLiteral {
		fn.f.If(value.IsSet(), then)
	} else if word != 0 {
		then()
	}
}

func (fn *function) free(op *code.Op) {
	f, total := fn.f, fn.get(op.In[1])
	reported := f.Var(wasm.Int(0))
	fn.ifSet(total, func() {
		header := f.Let(fn.byteOf(op.In[0]).Sub(wasm.Int(8)).At(0).Word())
		f.Set(reported, total.Mul(header.And(wasm.Int(countedBit))))
		f.Call(fn.unit.routines.give, header.And(wasm.Int(int64(1<<32-1-countedBit))), header.UnsignedShr(wasm.Int(32)))
		if fn.body.Regs[op.In[0]].Mutable {
			fn.set(op.In[0], wasm.Int(0)) // so that the host takes it for no array
		}
	})
	if counted(fn.body, op) {
		fn.countCells(op, reported.Value, -1)
	}
}
