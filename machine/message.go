package machine

import (
	"cmp"
	"slices"
	"unsafe"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
	"pram/machine/internal/eval"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
)

// shape is a type with its lengths.
type shape struct {
	of   ir.Type
	lens [heap.MaxDims]int64
}

func (s *shape) cells() int { return int(product(s.lens[:s.of.Dims])) }

func (s *shape) words() int { return s.cells() * len(s.of.Fields) }

func (s shape) String() string {
	if s.of.IsArray() {
		return s.of.Cell().String() + "[" + shapeText(s.lens[:s.of.Dims]) + "]"
	}
	return s.of.String()
}

// takesCells reports whether a value's cells may be assigned to this shape's.
func (s *shape) takesCells(value *shape) bool {
	to, from := s.of, value.of
	for field := range min(len(to.Fields), len(from.Fields)) {
		if to.Kind(field) != from.Kind(field) && (to.Kind(field) != ir.FloatKind || from.Kind(field) != ir.IntKind) {
			return false
		}
	}
	return len(to.Fields) == len(from.Fields)
}

// takes reports whether a value may be assigned to this shape or, if short, to its first rows.
func (s *shape) takes(value *shape, short bool) bool {
	return s.of.Dims == value.of.Dims && s.takesCells(value) &&
		(s.lens == value.lens || short && value.lens[0] <= s.lens[0] && slices.Equal(s.lens[1:], value.lens[1:]))
}

// Message is a copy of a value, on its way between nodes.
type Message struct {
	shape shape
	data  []int64 // field after field
	small [2]int64
	from  diag.Span
}

// bytes includes what Go rounds up.
func (m *Message) bytes() int64 { return int64(unsafe.Sizeof(*m)) + 9*int64(len(m.data)) + 50 }

// envelopeBytes is about what the cluster keeps of a send.
const envelopeBytes = 150

func (m *Message) field(field int) []int64 {
	cells := len(m.data) / len(m.shape.of.Fields)
	return m.data[field*cells:][:cells]
}

// convertTo turns the message's ints into floats, where a type that takes it has those.
func (m *Message) convertTo(t ir.Type) {
	for field := range t.Fields {
		convert(m.field(field), m.shape.of.Kind(field), t.Kind(field))
	}
}

func shapeOf(v *heap.View) shape { return shape{v.Type, v.Lens} }

// viewOf finds the cells of an operand that is an array or a cell. Any other has a view with no array.
func (m *Machine) viewOf(x *code.Operand, page *frames.Page) heap.View {
	if !x.Type.IsArray() && !x.InCell {
		return heap.View{Type: x.Type}
	}
	var words [1 + 3*heap.MaxDims]int64
	for k, r := range x.Regs {
		words[k] = page.Word(r, 0)
	}
	return m.heap.View(x.Type, words[:len(x.Regs)])
}

// mayTouch fails unless all cells of a view are the node's. A node's rows lie side by side.
func (n *Node) mayTouch(v *heap.View, at diag.Span) *diag.Error {
	owns := func(offset int32) bool { return eval.Owns(v.Array, offset, n.id, len(n.machine.cluster.nodes)) }
	if v.Array == nil || !v.Array.About().Global {
		return nil
	}
	if first, last := v.Ends(); owns(first) && owns(last) {
		return nil
	}
	for offset := range new(*v).Offsets() { // a copy, or every caller's view would move to the heap
		if !owns(offset) {
			return eval.Trespass(at, v.Array, offset, n.id, len(n.machine.cluster.nodes))
		}
	}
	return nil
}

// pack copies some cells.
func (m *Machine) pack(v *heap.View, from diag.Span) (*Message, *diag.Error) {
	message := &Message{shape: shapeOf(v), from: from}
	words := message.shape.words()
	if err := m.heap.Memory.Reserve(message.bytes() + 9*int64(words)); err != nil {
		return nil, err.Note("messages count until they are received")
	}
	message.data = slices.Grow(message.small[:0], words)[:words]
	for field := 0; field < len(v.Type.Fields) && v.Array != nil; field++ {
		v.Load(message.field(field), field)
	}
	m.meter.Add(int64(words))
	m.costs.free += int64(words)
	return message, nil
}

// unpack stores a message in cells of its shape, and of the type that it has been converted to.
func (m *Machine) unpack(message *Message, to *heap.View) *diag.Error {
	m.heap.Memory.Add(-message.bytes())
	done := 0
	for run := range to.Runs() {
		if err := m.heap.Save(&run); err != nil {
			return err
		}
		for field := range to.Type.Fields {
			run.Store(message.field(field)[done:][:run.N], to.Field+field)
		}
		done += run.N
	}
	return nil
}

// askToMove prepares a send, put or get.
func (n *Node) askToMove(r *code.Request) (err *diag.Error) {
	local := n.machine.viewOf(&r.Local, n.at.Page)
	if err = n.mayTouch(&local, r.LocalAt); err != nil {
		return err
	}
	if n.request.Words = int64(local.Cells() * len(local.Type.Fields)); r.Kind != code.Get {
		if n.request.Message, err = n.machine.pack(&local, n.request.At); err != nil {
			return err
		}
		for field := 0; field < len(r.Local.Regs) && !r.Local.Type.IsArray(); field++ {
			n.request.Message.data[field] = n.at.Word(r.Local.Regs[field])
		}
	}
	if n.request.Kind = Send; r.Kind == code.Send {
		return n.machine.heap.Memory.Reserve(envelopeBytes)
	}
	n.request.Kind = Transfer
	n.request.Move, err = n.newMove(r, &local)
	return err
}

// Deliver answers a Recv. It fails if the message does not fit the target.
func (n *Node) Deliver(sender int, message *Message) error {
	if err := n.deliver(sender, message); err != nil {
		return n.Fault(err)
	}
	return nil
}

func (n *Node) deliver(sender int, message *Message) *diag.Error {
	m, r, page := n.machine, n.at.Stmt.Request, n.at.Page
	set := func(reg code.Reg, word int64) { page.Frame[page.Body.Regs[reg].At] = word }
	target := m.viewOf(&r.Local, page)
	room, rows := shapeOf(&target), int64(1)
	if message.shape.of.IsArray() {
		rows = message.shape.lens[0]
	}
	if r.Grows != nil {
		room.lens[0] = rows
	}
	if !room.takes(&message.shape, true) {
		return diag.Errorf(diag.Runtime, r.LocalAt, "node %d sent %s, which does not fit %s on node %d", sender, message.shape, shapeOf(&target), n.id).
			Also(message.from, "sent here").With("node", n.id).
			Hint("receive into a target of the message's type, with at least as many rows; tags keep different messages apart")
	}
	message.convertTo(target.Type)
	m.heap.Memory.Add(-envelopeBytes)
	set(r.Sender, int64(sender))
	if set(r.Size, rows); r.Grows != nil {
		return m.regrow(r.Grows, page, 0, []*Message{message})
	}
	for field := 0; field < len(r.Local.Regs) && !target.Type.IsArray() && !r.Local.InCell; field++ {
		set(r.Local.Regs[field], message.data[field])
	}
	if target.Lens = message.shape.lens; target.Cells() == 0 {
		target.Array = nil
	}
	return cmp.Or(n.mayTouch(&target, r.LocalAt), m.unpack(message, &target))
}

// regrow gives an array that changes length the cells of some messages, after all its own or none.
func (m *Machine) regrow(array *code.Binding, page *frames.Page, kept int64, messages []*Message) (err *diag.Error) {
	old, length := m.viewOf(&array.Operand, page), kept
	for _, message := range messages {
		length += int64(message.shape.cells())
	}
	address := page.Word(array.Regs[0], 0)
	if kept > 0 {
		err = m.heap.Extend(old.Array, length)
	} else {
		m.heap.Free(address, old.Lens[0])
		address, err = m.declareOne(array.Var, heap.About{}, []int64{old.Lows[0], length}, nil)
	}
	for field := 0; field < len(old.Type.Fields) && length > 0 && err == nil; field++ {
		cells := m.heap.ArrayAt(address).Field(field)[kept:]
		for _, message := range messages {
			cells = cells[copy(cells, message.field(field)):]
		}
	}
	for _, message := range messages {
		m.heap.Memory.Add(-message.bytes())
	}
	if regs := page.Body.Regs; err == nil || kept == 0 {
		length *= arith.Truth(err == nil)
		page.Frame[regs[array.Regs[0]].At], page.Frame[regs[array.Regs[2]].At] = address, length
	}
	return err
}
