package machine

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// Move is a put or a get that waits for the next sync.
type Move struct {
	Put bool

	node, peer *Node
	about      *code.Request
	at         diag.Span
	message    *Message
	target     region // of a get at once, of a put at the sync

	// The remote side is a view of a top-level array, or of the peer's instance of a variable.
	variable   *code.Binding
	view       window
	path       []int64 // the indices of the view's first cell in the variable; nil if it is the whole
	subscripts [maxDims + 2]int64
}

// window is a region with its first indices.
type window struct {
	region
	lows [maxDims]int64
}

func (m *Machine) window(x *code.Operand, regs []int64) window {
	w := window{region: m.region(x, regs)}
	for dim := range x.Type.Dims {
		w.lows[dim] = regs[x.Regs[1+dim]]
	}
	return w
}

const moveBytes = int64(unsafe.Sizeof(Move{}))

func (n *Node) newMove(r *code.Request, local *region, regs []int64) (*Move, *diag.Error) {
	m := n.machine
	move := &Move{
		Put: r.Kind == code.Put, node: n, peer: m.cluster.nodes[n.request.Peer], about: r, at: n.request.At,
		message: n.request.Message, target: *local, view: m.window(&r.Remote.Root, regs),
	}
	for i, subscript := range r.Remote.Subscripts {
		move.subscripts[i] = regs[subscript]
	}
	if r.Remote.From != code.None {
		move.subscripts[maxDims], move.subscripts[maxDims+1] = regs[r.Remote.From], regs[r.Remote.To]
	}
	if a := move.view.array; (a == nil || !a.global) && !move.findVariable(n.at.page == n.thread.root) && a != nil {
		return nil, diag.Errorf(diag.Runtime, r.Remote.At, "other nodes have no `%s` to reach", a.Var.Name).
			Hint("declare it at top level, or directly in the spmd block")
	}
	return move, m.memory.reserve(moveBytes)
}

// findVariable looks for the variable of the block that the remote side is a view of.
func (v *Move) findVariable(inRoot bool) bool {
	t := v.node.thread
	for _, binding := range slices.Backward(t.root.block.body.Exposed) {
		if !t.hasPassed(binding.From) || !binding.Type.IsArray() && !binding.InCell {
			continue
		}
		whole := v.node.machine.window(&binding.Operand, t.root.regs)
		offset := int(v.view.first - whole.first)
		switch {
		case v.view.array == nil && (!inRoot || !slices.Equal(binding.Regs, v.about.Remote.Root.Regs)):
			continue
		case whole.array != v.view.array || offset < 0 || offset+v.view.cells() > whole.cells():
			continue
		}
		v.variable = binding
		if whole.shape != v.view.shape {
			v.path = make([]int64, whole.Dims)
			for dim := whole.Dims - 1; dim >= 0; dim-- {
				v.path[dim], offset = whole.lows[dim]+int64(offset)%whole.lens[dim], offset/int(whole.lens[dim])
			}
		}
		for dim := 0; v.path == nil && dim < whole.Dims; dim++ {
			v.view.lows[dim] -= whole.lows[dim]
		}
		return true
	}
	return false
}

// remote finds the peer's cells.
func (v *Move) remote() (region, *diag.Error) {
	about, w := &v.about.Remote, v.view
	if v.variable != nil {
		if !v.peer.thread.hasPassed(v.variable.From) {
			return region{}, diag.Errorf(diag.Runtime, about.At, "node %d has not declared `%s` yet", v.peer.id, v.variable.Var.Name).
				Hint("declare it before the first sync that uses it")
		}
		var err *diag.Error
		if w, err = v.peerView(); err != nil {
			return region{}, err
		}
	}
	for _, index := range v.subscripts[:len(about.Subscripts)] {
		if err := v.narrow(&w, index, index, true); err != nil {
			return region{}, err
		}
	}
	if about.From != code.None {
		if err := v.narrow(&w, v.subscripts[maxDims], v.subscripts[maxDims+1], false); err != nil {
			return region{}, err
		}
	}
	if err := v.peer.mayTouch(&w.region, about.At); err != nil {
		err.Message = fmt.Sprintf("%s is not at node %d, but at node %d", err.Details["cell"], v.peer.id, err.Details["owner"])
		return region{}, err.With("node", v.node.id).Hint("name the node that owns the cell")
	}
	return w.region, nil
}

// peerView finds the same view in the peer's variable.
func (v *Move) peerView() (window, *diag.Error) {
	w := v.peer.machine.window(&v.variable.Operand, v.peer.thread.root.regs)
	if v.path == nil {
		for dim := range w.Dims {
			w.lows[dim] += v.view.lows[dim]
		}
		return w, nil
	}
	dropped := w.Dims - v.view.Dims
	for dim, index := range v.path[:min(dropped+1, len(v.path))] {
		last := index
		if dim == dropped {
			last += v.view.lens[0] - 1
		}
		if err := v.narrow(&w, index, last, dim < dropped); err != nil {
			return w, err
		}
	}
	w.lows = v.view.lows
	return w, nil
}

// narrow keeps the rows from..to of a window or, for an index, goes down into the one row.
func (v *Move) narrow(w *window, from, to int64, index bool) *diag.Error {
	rows, fault := arith.Apply(code.SliceLen, from, to, w.lows[0], w.lens[0], 0)
	if fault < 0 {
		what := fmt.Sprintf("slice %d..%d on node %d", from, to, v.peer.id)
		if index {
			what = fmt.Sprintf("index %d on node %d", from, v.peer.id)
		}
		return arith.OutOfRange(&code.Subject{Text: v.name()}, v.about.Remote.At, what, w.lows[0], w.lens[0])
	}
	w.first += int32((from - w.lows[0]) * product(w.lens[1:w.Dims]))
	if w.lens[0] = rows; index {
		w.Dims--
		w.lens, w.lows = shifted(w.lens), shifted(w.lows)
	}
	if w.cells() == 0 {
		w.array = nil
	}
	return nil
}

func shifted(dims [maxDims]int64) (rest [maxDims]int64) {
	copy(rest[:], dims[1:])
	return rest
}

func (v *Move) name() string {
	switch {
	case v.variable != nil:
		return v.variable.Var.Name
	case v.view.array != nil:
		return v.view.array.Var.Name
	}
	return "the array"
}

// read finds the remote side and, for a get, copies it.
func (v *Move) read() *diag.Error {
	remote, err := v.remote()
	switch {
	case err != nil:
	case v.Put:
		v.target = remote
	default:
		if a := v.target.array; a != nil && a.alive == 0 {
			v.target.array = nil // its block has ended, so nobody can see the value
		}
		v.message, err = v.node.machine.pack(&remote, v.at)
	}
	if err == nil && !v.target.takes(&v.message.shape, false) {
		err = diag.Errorf(diag.Runtime, v.at, "%s does not fit %s", v.message.shape, v.target.shape).
			Hint("both sides of a put or get need the same shape; take a slice of the larger")
	}
	if err != nil {
		return err.With("node", v.node.id).Note("node %d asked for this, at node %d", v.node.id, v.peer.id)
	}
	return nil
}

// Land carries out the puts and gets of a superstep: all gets read, and then all write.
func Land(moves []*Move) error {
	for _, v := range moves {
		if err := v.read(); err != nil {
			return err
		}
	}
	key := func(v *Move) int64 {
		if v.target.array == nil {
			return -1
		}
		return v.target.array.Serial
	}
	moves = slices.Clone(moves)
	slices.SortStableFunc(moves, func(a, b *Move) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a.target.first, b.target.first))
	})
	var widest *Move // of the earlier writes to the same array, the one that reaches furthest
	for _, v := range moves {
		m := v.node.machine
		m.unpack(v.message, &v.target)
		m.memory.used.Add(-moveBytes)
		if widest != nil && v.target.array != nil && key(widest) == key(v) {
			if err := widest.disturbedBy(v); err != nil {
				return err
			}
			if widest.end() >= v.end() {
				continue
			}
		}
		widest = v
	}
	return nil
}

func (v *Move) end() int { return int(v.target.first) + v.target.cells() }

// disturbedBy fails if a later write has changed what this one stored.
func (v *Move) disturbedBy(later *Move) *diag.Error {
	a := v.target.array
	for offset := later.target.first; int(offset) < min(v.end(), later.end()); offset++ {
		mine := Value{Type: a.Var.Type.Cell()}
		for field := range mine.Type.Fields {
			word := []int64{v.message.data[field*v.message.cells()+int(offset-v.target.first)]}
			convert(word, v.message.Kind(field), mine.Type.Kind(field))
			mine.Fields = append(mine.Fields, word)
		}
		if theirs := a.cellValue(offset); !sameValue(mine, theirs) {
			names := []string{fmt.Sprint("node ", v.node.id), fmt.Sprint("node ", later.node.id)}
			err := diag.Errorf(diag.Conflict, v.at, "%s receives different values in one superstep", a.CellName(offset)).
				Note("%s brings %s", names[0], mine).Note("%s brings %s", names[1], theirs).
				With("access", "write").With("cell", a.CellName(offset)).With("processors", names).
				Hint("give each node a cell of its own, as in `put x into Part[id] at 0`")
			if later.at != v.at {
				err.Also(later.at, "%s writes it here", names[1])
			}
			return err
		}
	}
	return nil
}

func sameValue(a, b Value) bool {
	for field := range a.Fields {
		if !sameWord(a.Type.Kind(field), a.Fields[field][0], b.Fields[field][0]) {
			return false
		}
	}
	return true
}
