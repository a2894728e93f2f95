package machine

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"pram/lang/diag"
	"pram/machine/internal/arith"
	"pram/machine/internal/code"
)

// processor is a row at a statement. The arms of a `pardo { }` share a row, and differ in the
// contexts of their statements.
type processor struct {
	page *page
	row  int
	stmt *code.Stmt
}

// Processor describes one processor.
type Processor struct {
	Name      string      // such as "i=3, j=0"
	Calls     []diag.Mark // innermost first
	Variables []Variable  // those in scope that are not top-level, outermost first
}

const firstProcessor = "main"

func (g *group) first() processor {
	s := &g.spans[0]
	return processor{s.page, s.rows.next(0), s.page.block.body.Stmts[g.pc]}
}

func (p processor) body() *code.Body { return p.page.block.body }

func (p processor) word(r code.Reg) int64 { return p.page.word(r, p.row) }

// parent returns the frame that waits for a frame, at the statement where it waits.
func (m *Machine) parent(p processor) (processor, bool) {
	if p.word(code.Link) == 0 {
		return processor{}, false
	}
	page, pc, row := m.follow(p.word(code.Link))
	return processor{page, row, page.block.body.Stmts[pc]}, true
}

// lineage yields a frame and those that wait for it, innermost first.
func (m *Machine) lineage(p processor) iter.Seq[processor] {
	return func(yield func(processor) bool) {
		for ok := true; ok && yield(p); {
			p, ok = m.parent(p)
		}
	}
}

func inArm(c *code.Context) bool {
	for c != nil && c.Arms == 0 {
		c = c.Up
	}
	return c != nil
}

// path appends the processor's position in each pardo above it, innermost first.
func (m *Machine) path(path []int64, p processor) []int64 {
	for frame := range m.lineage(p) {
		for c := frame.stmt.Context; c != nil; c = c.Up {
			if c.Arms > 0 {
				path = append(path, c.Arm)
			}
		}
		if frame.body().Alone {
			break
		}
		if frame.body().Index != nil {
			path = append(path, frame.word(code.Position))
		}
	}
	return path
}

// compare puts two processors in processor order.
func (m *Machine) compare(a, b processor) int {
	var bufA, bufB [16]int64
	pathA, pathB := m.path(bufA[:0], a), m.path(bufB[:0], b)
	slices.Reverse(pathA)
	slices.Reverse(pathB)
	return slices.Compare(pathA, pathB)
}

// key is a hash of who a processor is.
func (m *Machine) key(p processor) int64 {
	var buf [16]int64
	key := int64(-1)
	if m.node != nil {
		key = arith.Hash(m.cluster.blocks, int64(m.node.id))
	}
	for _, position := range slices.Backward(m.path(buf[:0], p)) {
		key = arith.Hash(key, position)
	}
	return key
}

// keys returns key for some lanes. Children of one parent differ only in the end of their paths.
func (w *worker) keys(l *lanes, stmt *code.Stmt) []int64 {
	keys := w.scratch.words.take(l.n)
	siblings := l.page.block.body.Index != nil && !inArm(stmt.Context)
	lastLink, parentKey := int64(0), int64(0)
	for k := range keys {
		p := processor{l.page, l.row(k), stmt}
		if !siblings {
			keys[k] = w.key(p)
			continue
		}
		if link := p.word(code.Link); link != lastLink {
			parent, _ := w.parent(p)
			lastLink, parentKey = link, w.key(parent)
		}
		keys[k] = arith.Hash(parentKey, p.word(code.Position))
	}
	return keys
}

// clock is the number of the present step, counted over a whole session.
func (m *Machine) clock() int64 { return m.entry.stepsBefore + m.main.steps + m.nodeSteps() }

// salt makes the draws of one step differ from those of another.
func (m *Machine) salt(outside bool) int64 {
	salt := arith.Hash(int64(m.Seed), m.clock())
	if outside {
		return arith.Hash(salt, m.draws)
	}
	return salt
}

func (w *worker) entropy(outside bool) vec {
	bits, _ := w.binary(code.Mix, uniform(w.salt(outside)), column(w.keys(&w.lanes, w.stmt)))
	return bits
}

// name tells a processor from the others by its indices, outermost first.
func (m *Machine) name(p processor) string {
	var parts []string
	for frame := range m.lineage(p) {
		for c := frame.stmt.Context; c != nil; c = c.Up {
			if c.Arms > 0 {
				parts = append(parts, fmt.Sprint("arm ", c.Arm+1))
			}
		}
		if index := frame.body().Index; index != nil && index.Var.Name == "" {
			parts = append(parts, fmt.Sprint("cell ", frame.word(code.Position)))
		} else if index != nil {
			parts = append(parts, fmt.Sprintf("%s=%d", index.Var.Name, frame.word(index.Regs[0])))
		}
	}
	if m.node != nil {
		parts = append(parts, fmt.Sprint("node ", m.node.id))
	}
	if len(parts) == 0 {
		return firstProcessor
	}
	const shown = 12
	if slices.Reverse(parts); len(parts) > shown {
		parts = slices.Replace(parts, shown/2, len(parts)-shown/2, "...")
	}
	return strings.Join(parts, ", ")
}

// describe turns a name into words for a sentence.
func describe(name string) string {
	if strings.HasPrefix(name, "node ") {
		return name
	}
	return "processor " + name
}

// calls lists the calls that led to a processor's statement, innermost first.
func (m *Machine) calls(p processor) (calls []diag.Mark) {
	callee := ""
	for frame := range m.lineage(p) {
		if callee != "" {
			calls = append(calls, diag.Mark{Span: frame.stmt.At, Text: callee})
		}
		for c := frame.stmt.Context; c != nil; c = c.Up {
			if c.Arms == 0 {
				calls = append(calls, c.Call)
			}
		}
		callee = frame.body().Proc
	}
	return calls
}

func (m *Machine) describeProcessor(p processor) Processor {
	described := Processor{Name: m.name(p), Calls: m.calls(p)}
	seen := map[string]bool{}
	for frame := range m.lineage(p) {
		for binding := frame.stmt.Scope; binding != nil; binding = binding.Up {
			if name := binding.Var.Name; !binding.Var.Global && !seen[name] {
				seen[name] = true
				described.Variables = append(described.Variables, Variable{name, m.valueOf(binding.Operand, frame.word)})
			}
		}
		if frame.body().Index == nil || inCall(frame.stmt.Context) {
			break
		}
	}
	slices.Reverse(described.Variables)
	return described
}

func inCall(c *code.Context) bool {
	for c != nil && c.Arms > 0 {
		c = c.Up
	}
	return c != nil
}
