package frames

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/heap"
)

// Processor is a row at a statement. The arms of a `pardo { }` share a row, and differ in the
// contexts of their statements.
type Processor struct {
	Page *Page
	Row  int
	Stmt *code.Stmt
}

// Word reads a register.
func (p Processor) Word(r code.Reg) int64 { return p.Page.Word(r, p.Row) }

// Group returns the index of the processor's group in its block.
func (p Processor) Group() int {
	i, _ := p.Page.Block.Find(p.Stmt.Index)
	return i
}

// Frame is a number that no other frame of the run has.
func (p Processor) Frame() int64 { return p.Page.Serial<<column.RowBits | int64(p.Row) }

// Parent returns the frame that waits for a frame, at the statement where it waits.
func (p Processor) Parent() (Processor, bool) {
	link := p.Page.wordAt(int(code.Link), p.Row)
	if link == 0 {
		return Processor{}, false
	}
	page, wait, row := p.Page.store.follow(link)
	return Processor{page, row, page.Body.Stmts[wait]}, true
}

// Lineage yields a frame and those that wait for it, innermost first.
func (p Processor) Lineage() iter.Seq[Processor] {
	return func(yield func(Processor) bool) {
		for ok := true; ok && yield(p); {
			p, ok = p.Parent()
		}
	}
}

// FirstProcessor is the name of the processor that a program starts on.
const FirstProcessor = "main"

// Name tells a processor from the others by its node, unless that is negative, and its indices.
func (p Processor) Name(node int) string {
	var parts []string
	for frame := range p.Lineage() {
		for c := frame.Stmt.Context; c != nil; c = c.Up {
			if c.Arms > 0 {
				parts = append(parts, c.Name)
			}
		}
		switch index := frame.Page.Body.Index; {
		case index == nil || frame.Page.Body.Row:
		case index.Var.Name == "":
			parts = append(parts, fmt.Sprint("cell ", frame.Word(index.Regs[0])))
		default:
			parts = append(parts, fmt.Sprintf("%s=%d", index.Var.Name, frame.Word(index.Regs[0])))
		}
	}
	if node >= 0 {
		parts = append(parts, fmt.Sprint("node ", node))
	}
	if len(parts) == 0 {
		return FirstProcessor
	}
	const shown = 12
	if slices.Reverse(parts); len(parts) > shown {
		parts = slices.Replace(parts, shown/2, len(parts)-shown/2, "...")
	}
	return strings.Join(parts, ", ")
}

// Calls lists the calls that led to the processor's statement, innermost first.
func (p Processor) Calls() (calls []diag.Mark) {
	callee := ""
	for frame := range p.Lineage() {
		if callee != "" {
			calls = append(calls, diag.Mark{Span: frame.Stmt.At, Text: callee})
		}
		for c := frame.Stmt.Context; c != nil; c = c.Up {
			if c.Arms == 0 {
				calls = append(calls, c.Call)
			}
		}
		callee = frame.Page.Body.Proc
	}
	return slices.CompactFunc(calls, func(a, b diag.Mark) bool { return a == b && a.Text == ir.FilterName })
}

// allLabels is how many labels the first processor holds. Each processor deals its labels out to
// its children, so labels follow processor order until they run out.
const allLabels = 1 << 60

// identity is what a processor inherits from its parent.
type identity struct {
	place        heap.Place
	order, width int64
}

// deal returns the identity of the j-th of k children.
func (s *Store) deal(parent identity, j, k int64) identity {
	width := parent.width / k
	child := identity{order: parent.order + j*width, width: width}
	if layout := s.options.Layout; layout != nil {
		child.place = layout.Deal(parent.place, j, k)
	}
	return child
}

func (p Processor) identity() identity {
	word := func(r code.Reg) int64 { return p.Page.wordAt(int(r), p.Row) }
	return p.Page.store.within(identity{heap.Place(word(code.Place)), word(code.Order), word(code.Width)}, p.Stmt.Context)
}

func (s *Store) within(frame identity, c *code.Context) identity {
	if c == nil {
		return frame
	}
	if frame = s.within(frame, c.Up); c.Arms == 0 {
		return frame
	}
	return s.deal(frame, c.Arm, c.Arms)
}

// PlaceWithin is that of an arm, given its frame's.
func (s *Store) PlaceWithin(frame heap.Place, c *code.Context) heap.Place {
	return s.within(identity{place: frame}, c).place
}

// Place is where the layout has put the processor.
func (p Processor) Place() heap.Place {
	if p.Stmt.Context.InArm() {
		return p.identity().place
	}
	return heap.Place(p.Page.wordAt(int(code.Place), p.Row))
}

// label is the first of the processor's labels.
func (p Processor) label() int64 {
	if p.Stmt.Context.InArm() {
		return p.identity().order
	}
	return p.Page.wordAt(int(code.Order), p.Row)
}
