package machine

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The programs of generate collide so often that compiled code rarely gets through them. These are
// more like real algorithms: their processors mostly keep to cells of their own, and now and then
// miss by one. They also use every built-in, the short forms, and spmd blocks.

// orderlyEntries returns a program in parts, each of which could be an entry at the prompt.
func orderlyEntries(seed uint64) (entries []string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 11)), draws: true}
	entry := func(write func()) {
		g.budget = 8
		write()
		entries = append(entries, g.text.String())
		g.text.Reset()
	}
	top := scope{ints: []string{"n"}, vars: []string{"x"}, arrays: []string{"A", "B", "C"}, length: "n"}
	entry(func() {
		g.line("param n = %d\ntype Pair = (key: int, weight: float)", pick(g, 4, 5, 8, 16, 23, 40, 64, 150))
		g.line("output A = [(i * %d + 3) %% 11 for i in 0..<n]\noutput B = [n - i for i in 0..<n]\noutput C: int[n]", g.IntN(9))
		g.line("output M = [i + j for i in 0..<n, j in 0..<4]\noutput F = [i * 0.7 - 2 for i in 0..<n]\noutput P: Pair[n]\noutput x: int\noutput L: int[]")
		g.line("proc half(V: int[m], odd) { return odd %% 2 == 1 ? V[m / 2..<m] : V[0..<(m + 1) / 2] }")
		g.line("proc parts(V: int[m], W: int[m]) { return (V[0..<m by 2], %s) }", pick(g, "W[1..<m by 2]", "W[1..<m by 2]", "W[1..<m by 2] + 1", "m > 4 ? W[1..<m by 2] : V[0..<m / 2 by 1]"))
		g.line("proc either(a, b) {\nlet X = [Pair(a, 0.5)]\nlet Y = [Pair(b, k) for k in 0..a %% 2]\nlet Z = a < b ? X : Y\nreturn Z\n}")
		g.line("proc total(V: int[m]) {\nvar W: int[m + V[0] - V[0] / 2 * 2]\nW[0..<m] = V\nfor h in 0..<log2(m) { pardo i in 0..<m - 2^h by 2 * 2^h { W[i] += W[i + 2^h] } }\nreturn W[0]\n}")
	})
	entry(func() {
		g.line("proc stir(V: int[m], lo, hi) {\nif lo >= hi { return V[lo] }\nlet mid = lo + (V[lo] %% 97 + hi) %% (hi - lo)\n%s\nreturn (stir(V, lo, mid) + stir(V, mid + 1, hi)) %% 50\n}",
			pick(g, "", "V[mid] = (V[mid] + hi) % 97", "C[lo] = (C[hi] + 1) % 97", "pardo k in lo..<hi { V[k] = V[k + 1] }", "pardo { V[lo] = hi; V[hi] = B[lo] }"))
		g.line("proc copied(V: int[m]) {\nif m <= 1 { return V }\nlet W = copied(V[1..<m])\n%s\nreturn V[0] > 4 ? W : W ++ [V[0]]\n}", pick(g, "", "W[0] = m"))
		g.recursion()
		g.byBounds()
		g.heaps()
		g.readers()
		g.blocks()
	})
	for range 5 {
		entry(func() { g.chapter(top) })
	}
	if seed%4 == 1 {
		entry(g.nodes)
	}
	return entries
}

func orderly(seed uint64) string { return strings.Join(orderlyEntries(seed), "") }

func (g *generator) chapter(s scope) {
	switch name := g.name(); g.IntN(18) {
	case 16, 17:
		g.line("%s", pick(g, "x = below(0)", "x = below(0)", "pardo v in 1..2 { P[v].key = below(v) }", "pardo { below(1); below(2) }"))
	case 14, 15:
		g.line("%s", pick(g, "x = between(0, n, 0)", "x = between(0, n, 0)", "pardo { between(0, n / 2, 0); divide(A[n / 2..<n], C[n / 2..<n], 1) }", "pardo { between(0, 3, 0); x = B[n - 1]; C[3] = 1 }"))
	case 13:
		g.line("x = blocks(%s)", pick(g, "M, M * 2", "M[0..<n / 2, 0..<4], M[n - n / 2..<n, 0..<4]", "M[0..<n, 0..<2], M[0..<n, 3..2 by -1]", "M, M"))
	case 12:
		g.line("x = %s", pick(g, "peek(A, 0)", "peek(B, 0)", "peek(A[0..<4], x % 2)", "both(C)"))
	case 11:
		s.ints, s.own, s.vars, s.pardos = with(with(s.ints, "b"), name), []string{name, name, "b", "n - 1 - " + name}, []string{"t"}, 1
		g.line("pardo b in 0..<3 {\nvar t = b\nif %s {\nfor %s in %s {", pick(g, "true", "A[b] > 2"), name, pick(g, "b..<n by 3", "b * n / 3..<(b + 1) * n / 3"))
		g.steps(s)
		g.line("%s\n}\n}\nP[b].key = t\n}", pick(g, "", "if t > 60 { break }", "if A[b] % 2 == 0 { continue }\nt += random(0, 3)"))
	case 9, 10:
		block := func() string {
			return pick(g, s.arrays...) + pick(g, "[4 * b..<4 * b + 4]", "[4 * b..<4 * b + 4]", "[4 * b + 3..4 * b by -1]", "[b..<b + 4]")
		}
		call := func() string {
			return pick(g, "divide("+block()+", "+block()+", 2)", "divide(M[b], "+block()+", 1)", "copied("+block()+")[0]", "stir("+pick(g, s.arrays...)+", 4 * b, 4 * b + 3)", "stir(A, b, b + 1)")
		}
		g.line(pick(g, "pardo b in 0..<n / 4 { P[b].key = %s }%.0s", "pardo b in 0..<n / 4 { A[4 * b] = b %% 3 == 0 ? %s : %s }",
			"pardo b in 0..<n / 4 { C[b * 3 %% (n / 4)] = %s; P[b].key = A[b * 3 %% n]; B[(b + 1) %% n] = %s }",
			"pardo b in 0..<n / 4 { for k in 0..<b %% 3 { P[b].key += %s } }%.0s", "pardo b in 0..<n / 4 { let (l, r) = pardo { %s; %s }; P[b].key = l + r }"), call(), call())
	case 0, 1:
		g.line("x = divide(%s, 0)", pick(g, "A, B", "B, C", "C, A", "A, A", "M[0..<n, 1], M[0..<n, 2]", "A[n - 1..0 by -1], B", "A + B, C"))
	case 2, 3:
		s.ints = with(s.ints, name)
		g.line("for %s in 0..<%d {", name, 1+g.IntN(3))
		g.team(s)
		g.line("%s\n}", pick(g, "", "", "L = L ++ [x]", "L = half(A, "+name+")", "C = A + B / 2", "if A[1] > 5 { break }", "x += total(B) % 5"))
	case 4:
		s.ints, s.own = with(s.ints, name), []string{name, "n - 1 - " + name, "0"}
		g.line("for %s in 0..<n {", name)
		g.steps(s)
		g.line("}")
	case 5:
		g.line("pardo {")
		for _, view := range pick(g, []string{"A", "B"}, []string{"A", "B", "C"}, []string{"A", "A"}) {
			s.arrays = []string{view}
			g.team(s)
		}
		g.line("}")
	default:
		g.team(s)
	}
}

// recursion writes divide, which parts two arrays between its calls in one of several ways.
func (g *generator) recursion() {
	s := scope{ints: []string{"m", "d"}, vars: []string{"t"}, arrays: []string{"V", "W"}, length: "m", pardos: 1}
	g.line("proc divide(V: int[m], W: int[m], d) {\nvar t = 1\nif m <= 2 or d > 4 {\n%s\nreturn V[0]\n}", pick(g, "", "W[0] += 1", "V[m - 1] = d"))
	g.line("let h = %s", pick(g, "m / 2", "m / 2", "1 + V[0] % (m - 1)", "random(1, m - 1)"))
	maybeTeam := func() {
		if choice := g.IntN(4); choice < 2 {
			g.team(s)
		} else if choice == 2 { // arms whose cells lie among each other's
			g.line("{\nlet (E, O) = parts(V, %s)", pick(g, "V", "V", "W"))
			g.line("pardo { pardo k in 0..<m / 2 { E[k] = (%s + k) %% 97 }; %s }\n}", pick(g, "V[2 * k]", "W[k]", "O[k]"),
				pick(g, "pardo k in 0..<m / 2 { V[2 * k + 1] = W[k] }", "O = O / 2", "t = total(O)", "t = total(W)", "t = stir(O, 0, m / 2 - 1)"))
		}
	}
	maybeTeam()
	parts := pick(g, [2]string{"0..<h", "h..<m"}, [2]string{"0..<h", "h..<m"}, [2]string{"h..<m", "h - 1..0 by -1"}, [2]string{"0..<m by 2", "1..<m by 2"}, [2]string{"0..h", "h..<m"})
	call := func(part string) string {
		return fmt.Sprintf(pick(g, "divide(V[%s], W[%[1]s], d + 1)", "divide(W[%s], V[%[1]s], d + 1)", "divide(V[%s], W[%[1]s], d + 1)", "divide(V[%s] + 1, W[%[1]s], d + 1)"), part)
	}
	g.line(pick(g, "let (l, r) = pardo { %s; %s }", "let (l, r) = pardo { %s; %s }", "let (l, r) = (%s, %s)",
		"var l = 0\nvar r = 0\npardo side in 0..1 { if side == 0 { l = %s } else { r = %s } }", "var R: int[2]\npardo side in 0..1 { R[side] = side == 0 ? %s : %s }\nlet (l, r) = (R[0], R[1])"),
		call(parts[0]), pick(g, call(parts[1]), call(parts[1]), call(parts[1]), "V[h]", "total(W[h..<m])", "A[d]"))
	s.ints = with(s.ints, "h")
	maybeTeam()
	g.line("return (l + r + t) %% 50\n}")
}

// byBounds writes between, whose calls part the top-level arrays by indices alone.
func (g *generator) byBounds() {
	s := scope{ints: []string{"lo", "hi"}, vars: []string{"t"}, arrays: []string{"A", "B", "C"}, own: []string{"lo", "hi - 1"}, length: "hi", pardos: 1}
	work := func() string {
		return pick(g, "", g.cell(s)+" = "+g.whole(s, 1)+" % 97", "for k in lo..<hi { t += "+g.cell(s)+" % 3; A[k] = t }", "pardo k in lo..<hi - 1 { B[k] = B[k + 1] }",
			"t = total(C[lo..<hi])", "half(A[lo..<hi], d)[0] = d", "pardo k in lo..<hi { P[k].key = stir(B, k, k) }", "t = divide(A[lo..<hi], B[lo..<hi], 4)")
	}
	g.line("proc between(lo, hi, d) {\nvar t = d\nif hi - lo <= 1 or d > 4 {\n%s\nreturn %s\n}", work(), pick(g, "A[lo]", "t", "t", "B[hi % n]", "x"))
	g.line("let mid = %s\n%s", pick(g, "(lo + hi) / 2", "lo + 1 + A[lo] % (hi - lo - 1)"), work())
	g.line("let (l, r) = pardo { between(lo, %s, d + 1); %s }", pick(g, "mid", "mid", "mid", "mid + 1"), pick(g, "between(mid, hi, d + 1)", "between(mid, hi, d + 1)", "total(A[mid..<hi])", "C[mid - 1]"))
	g.line("%s\nreturn (l + r + t) %% 50\n}", work())
}

// heaps writes below, which goes down a tree whose levels lie side by side in the top-level arrays.
func (g *generator) heaps() {
	s := scope{ints: []string{"v"}, vars: []string{"t"}, arrays: []string{"A", "B", "C"}, own: []string{"v", "v", "v", "v", "v / 2", "n - 1 - v"}, length: "n", pardos: 1}
	work := func() string {
		return pick(g, "", "t = "+g.cell(s), g.cell(s)+" = "+g.whole(s, 1)+" % 97", "pardo k in 0..<2 { M[v, k] = M[v, (k * 3 + t) % 4] }", "pardo k in 0..<3 { M[v, k / 2] += k }")
	}
	g.line("proc below(v) {\nif v >= n { return 0 }\nvar t = v\nvar R: int[3]\n%s", work())
	g.line("%s", pick(g, "pardo c in 1..2 { R[c] = below(2 * v + c) }", "pardo c in 0..<3 { if 3 * v + c < n { R[c] = below(3 * v + c + 1) } }",
		"pardo c in 1..2 { for k in 0..<c { R[c] += below(3 * v + c + k) } }", "pardo c in 0..0 { pardo { R[1] = below(2 * v + 1); R[2] = below(2 * v + 2) } }"))
	g.line("%s\nreturn (R[0] + R[1] + R[2] + t) %% 50\n}", work())
}

// readers writes peek, whose arms write nothing that they share, and may or may not read a cell in one step.
func (g *generator) readers() {
	arm := func(part string) string {
		return fmt.Sprintf(pick(g, "peek(V[%s], d + 1)", "peek(V[%s], d + 1)", "peek(V[%s] + 1, d + 1)", "peek(join(V[0..<V[0] %% 2] + 1, V[%s] * 2), d + 1)", "total(V[%s])"), part)
	}
	g.line("proc join(X: int[a], Y: int[b]) { return Y }")
	g.line("proc peek(V: int[m], d) {\n%s\nif m <= 1 or d > 3 { return %s }", pick(g, "", "", "var pad = V[0]"), pick(g, "V[0]", "d"))
	g.line("let (a, b, c) = pardo { %s; %s; %s }\nreturn (a + b + c) %% 50\n}", arm("0..<m / 2"), arm("m / 2..<m"), pick(g, "V[0]", arm("0..<m"), "peek(V[0..<m / 2] + V[m - m / 2..<m], d + 1)"))
	g.line("proc both(V: int[m]) {\nlet (a, b) = pardo { peek(V, 0); %s }\nreturn a + b\n}", pick(g, "total(V)", "peek(V, 1)", "V[1]", "peek(V + 1, 0)"))
}

// blocks writes a proc whose arms take parts of two matrices, which may lie in each other's gaps.
func (g *generator) blocks() {
	g.line("proc blocks(V: int[r, c], W: int[r, c]) {\nif r <= 1 or c <= 1 {\npardo k in 0..<r { V[k, c - 1] = (V[k, 0] + W[k, 0] + r) %% 97 }\nreturn V[0, 0]\n}")
	parts := pick(g,
		[2]string{"0..<r, 0..<c / 2", "0..<r, c / 2..<c"}, [2]string{"0..<r / 2, 0..<c / 2", "0..<r / 2, c - 1..c / 2 by -1"}, [2]string{"1..<r, c / 2..<c", "0..<r - 1, 0..c / 2"},
		[2]string{"0..<r by 2, 0..<c", "1..<r by 2, 0..<c"}, [2]string{"0..<r, 0..<c by 2", "0..<r, 1..<c by 2"}, [2]string{"r - 1..1 by -1, 0..<c / 2", "0..<r / 2, 1..<c"},
	)
	call := func(part string) string {
		return fmt.Sprintf(pick(g, "blocks(V[%s], W[%[1]s])", "blocks(V[%s], W[%[1]s])", "blocks(W[%s], V[%[1]s])", "blocks(V[%s], W[%[1]s]) + blocks(V[%[1]s], V[%[1]s])"), part)
	}
	g.line("let (a, b) = pardo { %s; %s }\nreturn (a + b) %% 50\n}", call(parts[0]), call(parts[1]))
}

// team writes a pardo over the arrays in scope, with the subscripts that suit its range.
func (g *generator) team(s scope) {
	i, m := g.name(), s.length
	shape := pick(g,
		[]string{"0..<M", "I", "I", "I", "M - 1 - I", "(I + 1) % M"}, []string{"0..<M", "I"}, []string{"M - 1..0 by -1", "I"},
		[]string{"1..<M - 1", "I", "I", "I + 1", "I - 1", "0"}, []string{"1..<M by 2", "I", "I - 1"}, []string{"0..<M - 2 by 2", "I", "I + 1", "I + 2"},
		[]string{"0..<M / 2", "I", "I + M / 2", "2 * I", "2 * I + 1", "M - 1"}, []string{"0..<M / 2 * 2", "I", "I xor 1", "I / 2"},
		[]string{"0..<M / 4", "4 * I", "4 * I + 3", "4 * I + 1"}, []string{"0..<M", "I", "I", "I % 3", "I * I % M"},
	)
	spell := strings.NewReplacer("I", i, "M", m).Replace
	s.ints, s.own, s.vars, s.pardos = with(s.ints, i), nil, nil, s.pardos+1
	for _, subscript := range shape[1:] {
		s.own = append(s.own, spell(subscript))
	}
	if shape[0] == "0..<M / 4" {
		s.block = "4 * " + i
	}
	g.line("pardo %s in %s {", i, spell(shape[0]))
	g.steps(s)
	g.line("}")
}

func (g *generator) cell(s scope) string {
	if subscript := pick(g, s.own...); s.length == "n" && g.IntN(8) == 0 {
		return fmt.Sprintf(pick(g, "M[%s, %s %% 4]", "P[%s].key%.0s"), subscript, pick(g, s.ints...))
	} else if g.IntN(25) > 0 {
		return fmt.Sprintf("%s[%s]", pick(g, s.arrays...), subscript)
	}
	return fmt.Sprintf("%s[%s[%s] %% %s]", pick(g, s.arrays...), pick(g, s.arrays...), pick(g, s.own...), s.length)
}

func (g *generator) whole(s scope, depth int) string {
	if depth == 0 {
		return pick(g, g.cell(s), g.cell(s), pick(g, s.ints...), s.ints[len(s.ints)-1], fmt.Sprint(g.IntN(9)))
	}
	a, b := g.whole(s, depth-1), g.whole(s, g.IntN(depth))
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf(pick(g, "abs(%s)%.0s", "(-(%s))%.0s", "(~%s)%.0s", "popcount(%s)%.0s", "log2(abs(%s) + 1)%.0s", "isqrt(abs(%s))%.0s", "(2^(%s & 7))%.0s", "((%s)^2)%.0s", "(%s / 2^(%s & 3))", "(%s %% 2^(%s & 3))",
			"pow(%s %% 9, %s & 3)", "ceil_div(%s, %s | 1)", "(%s / (%s | 1))", "(%s %% (%s | 1))", "(%s << (%s & 3))", "(%s >> (%s & 3))", "random(0, abs(%s))%.0s"), a, b)
	case 1:
		return fmt.Sprintf("%s(%s)", pick(g, "floor", "ceil", "int"), g.real(s, depth))
	case 2:
		return fmt.Sprintf("(%s ? %s : %s)", g.condition(s, depth-1), a, b)
	case 3:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), a, b)
	}
	return fmt.Sprintf("(%s %s %s)", a, pick(g, "+", "+", "-", "*", "&", "|", "xor"), b)
}

func (g *generator) real(s scope, depth int) string {
	if depth == 0 {
		return pick(g, "float("+g.whole(s, 0)+")", "F["+pick(g, s.own...)+"]", "float("+g.whole(s, 0)+")", "1.5", "random()")
	}
	return fmt.Sprintf(pick(g, "(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / (abs(%s) + 1))", "(%s %% (abs(%s) + 1))", "min(%s, %s)", "max(%s, %s)", "pow(abs(%s), sin(%s))",
		"(-(%s))%.0s", "((%s)^2)%.0s", "sqrt(abs(%s))%.0s", "exp(cos(%s))%.0s", "ln(abs(%s) + 1)%.0s"), g.real(s, depth-1), g.real(s, 0))
}

func (g *generator) condition(s scope, depth int) string {
	operand := pick(g, g.whole, g.whole, g.real)
	test := fmt.Sprintf("%s %s %s", operand(s, depth), pick(g, "<", "<=", ">", ">=", "==", "!="), operand(s, 0))
	if g.IntN(5) == 0 {
		return fmt.Sprintf("(%s %s not (%s))", test, pick(g, "and", "or"), g.condition(s, 0))
	}
	return test
}

func (g *generator) steps(s scope) {
	for range 1 + g.IntN(3) {
		name, value := g.name(), g.whole(s, g.IntN(3))+" % 97"
		if g.budget--; g.budget > 0 && g.IntN(3) == 0 {
			g.structure(s, name)
			continue
		}
		switch choice := g.IntN(15); {
		case choice < 2:
			g.line("let %s = %s", name, value)
			s.ints = with(s.ints, name)
		case choice < 4:
			g.line("var %s = %s", name, value)
			s.ints, s.vars = with(s.ints, name), with(s.vars, name)
		case choice < 6 && len(s.vars) > 0:
			g.line("%s += %s", pick(g, s.vars...), value)
		case choice == 6:
			g.line(pick(g, "(%s, %s) = (%s, %s)", "(%s, %s, %s) = (%[3]s, %s, 1)"), g.cell(s), g.cell(s), g.cell(s), value)
		case choice == 7 && s.length == "n":
			g.line(pick(g, "F[%s] = %s %% 9.5", "F[%s] += %s %% 9.5", "P[%s].weight = %s", "P[%s] = (1, %s)", "(P[%s], P[0].key) = ((2, %s), 3)"), pick(g, s.own...), g.real(s, 2))
		case choice == 8:
			g.line(pick(g, "assert %s < 97", "if %s == 0 { print(random(0, 9)) }"), value)
		case choice == 9:
			g.line(pick(g, "pardo { %s = %s; %[2]s = %[1]s }%.0[3]s", "pardo { %s = %s; %[2]s = %[3]s }", "pardo { (%s, %s) = (%[2]s, 1); %[3]s = %[1]s }"), g.cell(s), g.cell(s), g.cell(s))
		default:
			g.line("%s %s %s", g.cell(s), pick(g, "=", "=", "=", "+="), value)
		}
	}
}

func (g *generator) structure(s scope, name string) {
	inner := s
	inner.ints = with(s.ints, name)
	if s.block != "" {
		inner.own = []string{s.block + " + " + name, s.block + " + " + name, s.block}
	}
	switch g.IntN(7) {
	case 0:
		g.line("for %s in 0..<%s {", name, pick(g, "2", "4", g.whole(s, 0)+" % 5"))
	case 1:
		g.line("var %s = %s %% 4\nwhile %[1]s > 0 {\n%[1]s -= 1\nif %[3]s { %s }", name, g.whole(s, 1), g.condition(s, 0), pick(g, "break", "continue"))
	case 2:
		inner.vars = s.vars[:g.IntN(len(s.vars)+1)]
		g.line("pardo %s in 0..<%s {", name, pick(g, "1", "4", g.whole(s, 0)+" % 5"))
	case 3:
		g.line("{\nlet %s = %s", name, pick(g, "total([k * "+g.whole(s, 0)+" for k in 0.."+g.whole(s, 0)+" % 5]) % 4", "either("+g.whole(s, 0)+", 3)[0].key % 4", "half([1, 2, "+g.whole(s, 0)+"], "+g.whole(s, 0)+")[0] % 4"))
	case 4:
		g.line("if %s {", g.condition(s, 1))
		g.steps(s)
		g.line("} else {")
		inner = s
	default:
		g.line("if %s {", g.condition(s, 1))
		inner = s
	}
	g.steps(inner)
	g.line("}")
}

// nodes writes an spmd block in which each node works on arrays of its own, and passes them on.
func (g *generator) nodes() {
	s := scope{ints: []string{"m", "id"}, vars: []string{"t"}, arrays: []string{"V", "W"}, length: "m"}
	g.line("spmd {\nlet (lo, hi) = share(n)\nlet m = 9\nvar V = [k + id for k in 0..<m]\nvar W: int[m]\nvar t = 0\nvar Q: int[]")
	for range 3 {
		g.line("%s", pick(g,
			"send V to (id + 1) % nodes\nrecv W from (id - 1) % nodes", "send id + t to 0 tag 2\nif id == 0 { for k in 0..<nodes { recv W[k] from any tag 2 } }",
			"put V[0..<3] into W[3..<6] at (id + 1) % nodes\nget V[4] at 0 into t\nsync", "put t onto Q at id / 2\nsync\nt = len(Q)",
			"t = divide(V, W, 2)", "for r in lo..<hi { A[r] += V[r % m] }", "pardo r in lo..<hi { B[r] = A[r] + t }", "for r in lo..hi { t += A[r % n] }",
		))
		g.budget = 4
		g.team(s)
	}
	g.line("for k in 0..<m { compute(0.1 * (k + id)) }\nfor r in lo..<hi { C[r] = (V[r %% m] + W[r %% m] + t) %% 97 }\n}")
}
