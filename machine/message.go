package machine

import (
	"slices"
	"unsafe"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
)

// shape is a type with its lengths.
type shape struct {
	ir.Type
	lens [maxDims]int64
}

func (s *shape) cells() int { return int(product(s.lens[:s.Dims])) }

func (s *shape) words() int { return s.cells() * len(s.Fields) }

func (s shape) String() string {
	if s.IsArray() {
		return s.Cell().String() + "[" + shapeText(s.lens[:s.Dims]) + "]"
	}
	return s.Type.String()
}

// takes reports whether a value may be assigned to this shape or, if short, to its first rows.
func (s *shape) takes(value *shape, short bool) bool {
	if s.Dims != value.Dims || len(s.Fields) != len(value.Fields) {
		return false
	}
	for field := range s.Fields {
		if s.Kind(field) != value.Kind(field) && (s.Kind(field) != ir.FloatKind || value.Kind(field) != ir.IntKind) {
			return false
		}
	}
	return s.lens == value.lens || short && value.lens[0] <= s.lens[0] && slices.Equal(s.lens[1:], value.lens[1:])
}

// Message is a copy of a value, on its way between nodes.
type Message struct {
	shape
	data  []int64 // field after field
	small [2]int64
	from  diag.Span
}

// bytes includes what Go rounds up, and the cluster's envelope.
func (m *Message) bytes() int64 { return int64(unsafe.Sizeof(*m)) + 9*int64(m.words()) + 200 }

// region is where a node's value is: some cells, or else some registers.
type region struct {
	shape
	array *Array
	first int32
	regs  []int64
	slots []code.Reg
}

func (m *Machine) region(x *code.Operand, regs []int64) region {
	r := region{shape: shape{Type: x.Type}}
	for dim := range x.Type.Dims {
		r.lens[dim] = regs[x.Regs[1+x.Type.Dims+dim]]
	}
	switch {
	case !x.Type.IsArray() && !x.InCell:
		r.regs, r.slots = regs, x.Regs
	case r.cells() > 0:
		r.array, r.first = m.cell(regs[x.Regs[0]])
	}
	return r
}

// field returns the words of one field of the first few cells.
func (r *region) field(field, cells int) []int64 {
	switch {
	case r.slots != nil:
		return r.regs[r.slots[field]:][:1]
	case cells == 0 || r.array == nil:
		return nil
	}
	return r.array.field(field)[r.first:][:cells]
}

// mayTouch fails unless all cells of a region are the node's. A node's rows lie side by side.
func (n *Node) mayTouch(r *region, at diag.Span) *diag.Error {
	if r.array == nil || n.owns(r.array, r.first) && n.owns(r.array, r.first+int32(r.cells())-1) {
		return nil
	}
	offset := r.first
	for n.owns(r.array, offset) {
		offset++
	}
	return n.trespass(at, r.array, offset)
}

func (m *Machine) pack(r *region, from diag.Span) (*Message, *diag.Error) {
	message := &Message{shape: r.shape, from: from}
	if err := m.memory.reserve(message.bytes()); err != nil {
		return nil, err.Note("messages count until they are received")
	}
	message.data = slices.Grow(message.small[:0], r.words())
	for field := range r.Fields {
		message.data = append(message.data, r.field(field, r.cells())...)
	}
	m.effort += int64(len(message.data))
	return message, nil
}

// unpack stores a message that fits.
func (m *Machine) unpack(message *Message, to *region) {
	cells := message.cells()
	if to.array != nil {
		m.journal(to.array, to.first, cells)
	}
	for field := range to.Fields {
		words := to.field(field, cells)
		copy(words, message.data[field*cells:])
		convert(words, message.Kind(field), to.Kind(field))
	}
	m.memory.used.Add(-message.bytes())
}

// askToMove prepares a send, recv, put or get.
func (n *Node) askToMove(r *code.Request, regs []int64) (err *diag.Error) {
	local := n.machine.region(&r.Local, regs)
	if r.Kind == code.Recv {
		n.request.Kind = Recv
		return nil
	}
	if err = n.mayTouch(&local, r.LocalAt); err != nil {
		return err
	}
	if n.request.Words = int64(local.words()); r.Kind != code.Get {
		if n.request.Message, err = n.machine.pack(&local, n.request.At); err != nil {
			return err
		}
	}
	if n.request.Kind = Send; r.Kind != code.Send {
		n.request.Kind = Transfer
		n.request.Move, err = n.newMove(r, &local, regs)
	}
	return err
}

// Deliver answers a Recv. It fails if the message does not fit the target.
func (n *Node) Deliver(sender int, message *Message) error {
	r, regs := n.asked, n.at.page.regs
	target := n.machine.region(&r.Local, regs)
	if !target.takes(&message.shape, true) {
		return n.Fault(diag.Errorf(diag.Runtime, r.LocalAt, "node %d sent %s, which does not fit %s on node %d", sender, message.shape, target.shape, n.id).
			Also(message.from, "sent here").With("node", n.id).
			Hint("receive into a target of the message's type, with at least as many rows; tags keep different messages apart"))
	}
	target.lens = message.lens
	if err := n.mayTouch(&target, r.LocalAt); err != nil {
		return n.Fault(err)
	}
	n.machine.unpack(message, &target)
	regs[r.Sender], regs[r.Size] = int64(sender), 1
	if message.IsArray() {
		regs[r.Size] = message.lens[0]
	}
	return nil
}
