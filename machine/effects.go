package machine

import (
	"cmp"
	"io"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/frames"
	"pram/machine/internal/heap"
)

// host carries out the operations that change the machine as a whole, for package eval.
type host struct{ m *Machine }

func (h host) Effect(op *code.Op, page *frames.Page, stmt *code.Stmt, l *column.Lanes, get func(code.Reg) column.Vec) (column.Vec, *diag.Error) {
	m := h.m
	m.account()
	who := func(k int) frames.Processor { return frames.Processor{Page: page, Row: l.Row(k), Stmt: stmt} }
	switch op.Kind {
	case code.Declare:
		return m.declare(op.Declaration, l, get, get(op.In[0]), who)
	case code.Free:
		m.free(l, get(op.In[0]), get(op.In[1]))
	case code.Compute:
		for k, amounts := 0, get(op.In[0]); k < l.N; k++ {
			amount := arith.Float(amounts.At(l, k))
			if m.thread.node.request.Compute += amount; m.profile != nil {
				m.scene.Counts[get(op.In[1]).Word()].Compute += amount
			}
		}
	case code.Print:
		for k := 0; k < l.N && m.config.Print != nil; k++ {
			if err := m.print(op.Items, who(k), func(r code.Reg) int64 { return get(r).At(l, k) }); err != nil {
				return column.Vec{}, err
			}
		}
		if m.unaccounted >= 0 {
			return column.Vec{}, m.flushLines(true)
		}
	}
	return column.Vec{}, nil
}

// declare makes an instance for each lane, and returns their addresses.
func (m *Machine) declare(d *code.Declaration, l *column.Lanes, get func(code.Reg) column.Vec, keys column.Vec, who func(int) frames.Processor) (column.Vec, *diag.Error) {
	shape := make([]column.Vec, 0, 2*len(d.Lens))
	for _, regs := range [...][]code.Reg{d.Lows, d.Lens} {
		for _, r := range regs {
			v := get(r)
			if !v.IsUniform() {
				list := make([]int64, l.N)
				v.WriteTo(list, l)
				v = column.Listed(list)
			}
			shape = append(shape, v)
		}
	}
	about := m.about(d)
	if m.audience.present && !d.Var.Global {
		about.Owners, about.IDs = make([]int64, l.N), make([]int64, l.N)
		declaration := arith.Hash(arith.HashName(d.Var.Name), m.clock())
		for k := range l.N {
			about.Owners[k], about.IDs[k] = int64(who(k).Place()), arith.Hash(declaration, keys.At(l, k))
		}
	}
	a, err := m.heap.Declare(d.Var, about, l.N, shape, nil)
	return a.Addresses(l), cmp.Or(err, m.meter.Spend(0))
}

func (m *Machine) about(d *code.Declaration) heap.About {
	return heap.About{Counted: d.Counted, Outside: d.Outside, Global: m.thread == m.main, ByFirst: d.ByFirst, Home: m.audience.home()}
}

// declareOne makes an array for a single processor, and returns its address.
func (m *Machine) declareOne(v *ir.Var, about heap.About, bounds []int64, fields [][]int64) (int64, *diag.Error) {
	shape := make([]column.Vec, len(bounds))
	for k, bound := range bounds {
		shape[k] = column.Uniform(bound)
	}
	a, err := m.heap.Declare(v, about, 1, shape, fields)
	if a == nil {
		return 0, err
	}
	return a.Address(0), nil
}

func (m *Machine) free(l *column.Lanes, addresses, cells column.Vec) {
	room := m.heap.Memory.Room()
	if cells.IsUniform() && addresses.IsLine() && heap.SameArray(addresses.Line().Ends(l.Ends())) {
		m.heap.Free(addresses.At(l, 0), cells.Word()*int64(l.N))
	} else {
		for k := range l.N {
			m.heap.Free(addresses.At(l, k), cells.At(l, k))
		}
	}
	const much = 1 << 20
	m.freedMuch = m.freedMuch || m.heap.Memory.Room()-room > much
}

// valueOf finds the value of an operand. It borrows the cells of an array.
func (m *Machine) valueOf(x code.Operand, read func(code.Reg) int64) Value {
	words := make([]int64, len(x.Regs))
	for i, r := range x.Regs {
		words[i] = read(r)
	}
	if x.InCell {
		cell := m.heap.View(x.Type, words)
		return cell.Value()
	}
	return m.heap.Value(x.Type, words)
}

// printer holds the lines of one step until they can be put in processor order.
type printer struct {
	text  []byte
	lines []printedLine
	total int64
	shown int64 // bytes that an earlier start of the run has already written
}

type printedLine struct {
	who      frames.Processor
	from, to int
}

func (m *Machine) print(items []code.Item, who frames.Processor, read func(code.Reg) int64) *diag.Error {
	p, limit := &m.printer, m.config.Limits.Print
	from := len(p.text)
	text, effort, fits := m.line(p.text, items, func(x code.Operand) Value { return m.valueOf(x, read) }, limit-p.total)
	if p.text, p.total = text, p.total+int64(len(text)-from); !fits {
		return budget.Exceeded("print", limit)
	}
	p.lines = append(p.lines, printedLine{who, from, len(text)})
	return m.meter.Spend(effort)
}

// line appends what a print writes, and reports whether it fits in some bytes.
func (m *Machine) line(text []byte, items []code.Item, value func(code.Operand) Value, room int64) (longer []byte, effort int64, fits bool) {
	from := len(text)
	for i, item := range items {
		if i > 0 {
			text = append(text, ' ')
		}
		if text = append(text, item.Text...); item.Value.Regs == nil {
			continue
		}
		v := value(item.Value)
		if itemsOf(v) > room-int64(len(text)-from) {
			return text, 0, false
		}
		text = append(text, v.Printed(int(m.config.Limits.Print))...)
	}
	bytes := int64(len(text) + 1 - from)
	return append(text, '\n'), 200 + 10*bytes, bytes <= room
}

// itemsOf is how many innermost items the text of v has, counting empty rows.
func itemsOf(v Value) int64 {
	if empty := slices.Index(v.Lens, 0); empty >= 0 {
		return product(v.Lens[:empty])
	}
	return product(v.Lens)
}

func product(lens []int64) int64 {
	cells := int64(1)
	for _, n := range lens {
		cells *= n
	}
	return cells
}

// flushLines shows those of a step, in processor order.
func (m *Machine) flushLines(inOrder bool) *diag.Error {
	p := &m.printer
	if len(p.lines) == 0 {
		return nil
	}
	text := p.text
	if !inOrder {
		order := make([]int32, len(p.lines))
		for k := range order {
			order[k] = int32(k)
		}
		if err := m.frames.Sort(order, func(k int) frames.Processor { return p.lines[k].who }); err != nil {
			return err
		}
		text = make([]byte, 0, len(p.text))
		for _, k := range order {
			text = append(text, p.text[p.lines[k].from:p.lines[k].to]...)
		}
	}
	p.text, p.lines = p.text[:0], p.lines[:0]
	return p.write(m.config.Print, text, m.meter)
}

// write shows the last bytes of the total, unless an earlier start has.
func (p *printer) write(w io.Writer, text []byte, meter *budget.Meter) *diag.Error {
	fresh := min(p.total-p.shown, int64(len(text)))
	if fresh <= 0 {
		return nil
	}
	const writeEffort = 2000
	meter.Add(writeEffort)
	_, err := w.Write(text[int64(len(text))-fresh:])
	return asDiag(err)
}
