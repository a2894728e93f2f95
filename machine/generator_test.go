package machine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes well-typed programs that end, and that mostly get far before any fault.
type generator struct {
	*rand.Rand
	text   strings.Builder
	draws  bool // may use random()
	sided  bool // writes a range and a chain of tests in place of arms
	names  int
	budget int
}

// scope is what a generated statement may use.
type scope struct {
	ints, vars, arrays []string
	index              string // of the innermost pardo
	procs              int    // how many of them may be called
	loops, pardos      int
	inLoop, inProc     bool

	// These are for orderly programs.
	length string   // of all the arrays
	own    []string // subscripts that few other processors have
	block  string   // the first of four cells that are the processor's
}

func generate(seed uint64, draws bool) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 7)), draws: draws, sided: seed%8 == 2 || seed%8 == 5}
	g.line("param n = %d", pick(g, 1, 2, 5, 8, 13, 16, 40, 70))
	g.line("output A: int[n]\noutput B: int[n]\noutput M: int[n, 3]\noutput F: float[n]\noutput T: (int, float)[n]\noutput x: int")
	g.line("pardo i in 0..<n { A[i] = (i * %d + 3) %% 11; B[i] = n - i }", g.IntN(9))
	top := scope{ints: []string{"n"}, vars: []string{"x"}, arrays: []string{"A", "B"}}
	g.line("proc part(V: int[m], k) {\nvar R: int[m + 1]\nvar W: int[2]\nif k %% 3 == 0 { return V }\nR[m] = k\nreturn R[k %% 2..m]\n}")
	for ; top.procs < 3; top.procs++ {
		s := top
		s.inProc, s.loops, s.pardos = true, 1, 1
		s.ints, s.arrays = []string{"n", "a", "d"}, []string{"A", "B", "V"}
		g.budget = 4
		g.line("proc f%d(V, a, d) {", top.procs)
		g.block(s)
		recurse := func() string { return fmt.Sprintf("f%d(V, %s, d - 1)", top.procs, g.atom(s)) }
		g.line("var l: int\nvar r = %s\nif d <= 0 { return r }", g.int(s, 1))
		g.line("%s", pick(g, "l = "+recurse(), "pardo { l = "+recurse()+"; r = "+recurse()+" }", "l = 1",
			"if a % 2 == 0 { l = "+recurse()+" } else { r = "+recurse()+" }"))
		g.line("return (l + r) %% 50\n}")
	}
	for range 3 {
		g.budget = 9
		g.pardo(top)
	}
	g.budget = 6
	g.block(top)
	return g.text.String()
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("v", g.names)
}

func with(names []string, name string) []string { return append(slices.Clip(names), name) }

func (g *generator) atom(s scope) string {
	switch g.IntN(5) {
	case 0:
		return fmt.Sprint(g.IntN(9))
	case 1:
		return pick(g, s.vars...)
	case 2:
		return s.ints[len(s.ints)-1]
	}
	return pick(g, s.ints...)
}

func (g *generator) subscript(s scope, length string, depth int) string {
	switch choice := g.IntN(60); {
	case choice == 0:
		return g.atom(s)
	case choice < 35 && s.index != "":
		return fmt.Sprintf("(%s%s) %% %s", s.index, pick(g, "", "", " + 1", " * 3", " xor 2", " * -1"), length)
	}
	return fmt.Sprintf("%s %% %s", g.int(s, depth), length)
}

func (g *generator) element(s scope, depth int) string {
	if g.IntN(6) == 0 {
		return fmt.Sprintf("M[%s, %s]", g.subscript(s, "n", depth), g.subscript(s, "3", 0))
	}
	array := pick(g, s.arrays...)
	return fmt.Sprintf("%s[%s]", array, g.subscript(s, "len("+array+")", depth))
}

func (g *generator) int(s scope, depth int) string {
	if depth == 0 {
		return g.atom(s)
	}
	a, b := g.int(s, depth-1), g.int(s, g.IntN(depth))
	switch g.IntN(14) {
	case 0, 1, 2:
		return g.element(s, depth-1)
	case 3:
		return fmt.Sprintf("(%s ? %s : %s)", g.test(s, depth-1), a, b)
	case 4:
		return fmt.Sprintf("(%s %s %d)", a, pick(g, "/", "%", ">>", "<<", "&", "|", "xor", "*"), pick(g, 1, 2, 3, 4, 7, 8, 16))
	case 5:
		return fmt.Sprintf("(%s == 0 ? 1 : %s %s %s)", b, a, pick(g, "/", "%"), b)
	case 6:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), a, b)
	case 7:
		if s.procs > 0 && s.loops+s.pardos < 3 && g.budget > 0 {
			g.budget -= 2
			return fmt.Sprintf("f%d(%s, %s, %s %% 3)", g.IntN(s.procs), pick(g, s.arrays...), a, b)
		}
	case 8:
		return fmt.Sprintf(pick(g, "T[%s].0", "floor(F[%s])", "len(part(A, %s))", "abs(%s - 4)"), g.subscript(s, "n", 0))
	case 9:
		if g.draws {
			return "random(0, 9)"
		}
	}
	return fmt.Sprintf("(%s %s %s)", a, pick(g, "+", "+", "-", "*"), b)
}

func (g *generator) test(s scope, depth int) string {
	switch choice := g.IntN(8); {
	case depth > 0 && choice < 2:
		return fmt.Sprintf("(%s %s %s)", g.test(s, depth-1), pick(g, "and", "or"), g.test(s, depth))
	case choice == 2:
		return fmt.Sprintf("(%s, %s) < (%s, 2)", g.atom(s), g.atom(s), g.atom(s))
	case choice < 5:
		return fmt.Sprintf("%s %% %d == 0", g.int(s, depth), 2+g.IntN(2))
	}
	return fmt.Sprintf("%s %s %s", g.int(s, depth), pick(g, "<", "<=", ">", ">=", "==", "!="), g.int(s, 0))
}

func (g *generator) value(s scope) string { return g.int(s, 1+g.IntN(2)) + " % 97" }

func (g *generator) target(s scope) string {
	if g.IntN(3) == 0 {
		return pick(g, s.vars[len(s.vars)-1], s.vars[len(s.vars)-1], pick(g, s.vars...))
	}
	return g.element(s, g.IntN(2))
}

func (g *generator) block(s scope) {
	for range 1 + g.IntN(3) {
		s = g.statement(s)
	}
}

func (g *generator) braces(s scope, format string, args ...any) {
	g.line(format+" {", args...)
	g.block(s)
	g.line("}")
}

func (g *generator) pardo(s scope) {
	index := g.name()
	span := pick(g, "0..<n", "0..<n", "n - 1..0 by -1", "1..<n by 2", "0..<"+g.atom(s)+" % 4")
	if s.pardos > 0 {
		span = pick(g, "0..<"+g.int(s, 1)+" % 4", "1..2", "0..<"+g.atom(s)+" % 6")
	}
	s.ints, s.index, s.inLoop, s.inProc = with(s.ints, index), index, false, false
	s.pardos++
	g.braces(s, "pardo %s in %s", index, span)
}

func (g *generator) arms(s scope, index string) {
	if g.sided {
		s.ints = with(s.ints, index)
		g.line("pardo %s in %s {", index, pick(g, "0..1", "0..1", "0..<2", "1..2", "0..2", "0..<1"))
		g.braces(s, "if %s == %d", index, g.IntN(2))
		if g.IntN(2) == 0 {
			g.braces(s, "else if %s == %d", index, g.IntN(3))
		}
		g.braces(s, "else")
	} else {
		g.line("pardo {")
		for range 1 + g.IntN(3) {
			g.braces(s, "")
		}
	}
	g.line("}")
}

func (g *generator) statement(s scope) scope {
	if g.budget--; g.budget > 0 && g.IntN(2) == 0 {
		g.compound(s)
		return s
	}
	name := g.name()
	switch g.IntN(14) {
	case 0:
		g.line("let %s = %s", name, g.value(s))
		s.ints = with(s.ints, name)
	case 1, 2:
		g.line("var %s = %s", name, g.value(s))
		s.vars = with(s.vars, name)
	case 3:
		g.line(pick(g, "var %s: int[1 + %s %% 3]; %[1]s[0] = 1", "let %s = part(B, %s)", "let %s = A[%s %% n..<n]", "var %s = M[%s %% n]", "let %s = [%s, 2]"), name, g.atom(s))
		s.arrays = with(s.arrays, name)
	case 4:
		g.line("(%s, %s) = (%s, %s)", g.target(s), g.target(s), g.target(s), g.value(s))
	case 5, 6:
		g.line("%s %s %s", g.target(s), pick(g, "+=", "-="), g.value(s))
	case 7:
		g.line("F[%s] %s %s * 0.1", g.subscript(s, "n", 0), pick(g, "=", "+="), g.value(s))
	case 8:
		g.line("T[%s] = %s", g.subscript(s, "n", 0), pick(g, "("+g.atom(s)+", "+g.atom(s)+")", "max(T[0], ("+g.atom(s)+", 0.5))"))
	case 9:
		g.leave(s)
	case 10:
		g.line(pick(g, "print(%s)", "assert %s != 1000"), g.value(s))
	default:
		g.line("%s = %s", g.target(s), g.value(s))
	}
	return s
}

func (g *generator) leave(s scope) {
	switch {
	case s.inLoop:
		g.line("if %s { %s }", g.test(s, 1), pick(g, "break", "continue"))
	case s.inProc:
		g.line("if %s { return %s }", g.test(s, 1), g.value(s))
	default:
		g.line("{ var U: int[2]; U[1] = 1 }")
	}
}

func (g *generator) compound(s scope) {
	name, inner := g.name(), s
	inner.loops, inner.inLoop = s.loops+1, true
	switch choice := g.IntN(7); {
	case choice == 0 && s.pardos < 2:
		g.pardo(s)
	case choice == 1 && s.pardos < 3:
		s.inLoop, s.inProc = false, false
		s.pardos++
		g.arms(s, name)
	case choice == 2 && s.loops < 2:
		inner.ints = with(s.ints, name)
		g.braces(inner, "for %s in %s", name, pick(g, "0..<2", "3..1 by -2", "0..<"+g.int(s, 1)+" % 4"))
	case choice == 3 && s.loops < 2:
		g.line("var %s = %s %% 4\nwhile %s > 0 and %s {\n%s -= 1", name, g.int(s, 1), name, g.test(s, 1), name)
		g.block(inner)
		g.line("}")
	default:
		g.braces(s, "if %s", g.test(s, 1))
		if g.IntN(2) == 0 {
			g.braces(s, "else")
		}
	}
}
