package grade

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"pram/internal/grading/exercise"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// This file finds the numbers in a program's text, and compiles the program with others in their places.

// smallestConstant leaves the 2 of halving alone, and other numbers too small to hide anything.
const smallestConstant = 4

// tiny is the largest float that counts as one over a whole number. Larger ones are shares and odds.
const tiny = 0.001

// A literal is a whole number that the student wrote: in digits, as a product of such, worked out from small ones, as `maxint`, as one over it,
// or without a number.
type literal struct {
	at        diag.Span
	value     int64
	format    string // writes another value likewise
	unwritten rounds
}

// rounds are counted by the shape of the text: a repeat, a nest or a chain.
type rounds interface {
	fmt.Stringer
	shortened(keep int64) []diag.Edit
}

// edits put another value in the literal's place.
func (l literal) edits(value int64) []diag.Edit {
	if l.unwritten != nil {
		return l.unwritten.shortened(value)
	}
	return []diag.Edit{{Span: l.at, Text: fmt.Sprintf(cmp.Or(l.format, "%d"), value)}}
}

// A constant is literals that may mean one thing. Some may be off by one, as the 19 of `19..0` is beside `0..<20`,
// and some may be its power of two, as the mask 0xffff is beside a shift by 16.
type constant struct {
	value  int64
	places []literal
}

// follow is what one of the places holds when the constant has another value.
func (c constant) follow(place literal, value int64) int64 {
	if place.value > c.value {
		return 1<<min(value, 62) + place.value - 1<<c.value
	}
	return value + place.value - c.value
}

func (c constant) String() string {
	first := c.places[slices.IndexFunc(c.places, func(l literal) bool { return l.value == c.value })]
	if first.unwritten != nil {
		return fmt.Sprintf("%s on line %d", first.unwritten, first.at.Line())
	}
	return fmt.Sprintf("%s on line %d", diag.Shorten(first.at.Text(), 30), first.at.Line())
}

// literalsOf lists the numbers that could hide growth.
// The default of a param that the tests give is never used.
func literalsOf(program *ir.Program, tree *syntax.File, given []string) []literal {
	defined := definitionsOf(program)
	found, exempt := map[diag.Span]literal{}, denominators(program, defined)
	for _, r := range repeatsOf(tree) {
		found[r.at] = literal{at: r.at, value: int64(len(r.rounds)), unwritten: r}
		for _, at := range r.varyingNumbers() {
			exempt[at] = true
		}
	}
	charged(program.Main, func(node ir.Node) bool {
		if param, ok := node.(*ir.Param); ok && slices.Contains(given, param.Var.Name) {
			return false
		}
		if l, loops := defined.asNest(node); loops != nil && l.at.File == program.File && !exempt[l.at] {
			found[l.at] = l
			for _, loop := range loops {
				exempt[loop.bounds()] = true
			}
		}
		if l, ok := defined.asNumber(node); ok && l.at.File == program.File && l.value >= smallestConstant-1 && !exempt[l.at] {
			found[l.at] = l
			return false
		}
		apply, ok := node.(*ir.Apply)
		return !ok || count([]ir.Expr{apply}, ir.IsDraw) == 0 // the numbers around a draw set odds, not sizes
	})
	all := slices.SortedFunc(maps.Values(found), func(a, b literal) int { return a.at.Compare(b.at) })
	return append(all, slices.DeleteFunc(defined.chainsOf(program, tree), func(chain literal) bool {
		return slices.ContainsFunc(all, func(l literal) bool { return l.value == chain.value }) // one loop says it already
	})...)
}

// asNumber also takes arithmetic as one number, if none of its own is large enough to be tried: `3 * 2^3` is 24.
func (d definitions) asNumber(node ir.Node) (literal, bool) {
	const deepest = 8 // since names may stand for each other many times over
	if apply, isApply := node.(*ir.Apply); isApply {
		if value, ok := d.workedOut(apply, deepest); ok && value >= smallestConstant {
			return literal{at: apply.At, value: int64(value)}, true
		}
	}
	return asLiteral(node)
}

func (d definitions) workedOut(expr ir.Expr, depth int) (value float64, ok bool) {
	if depth == 0 || expr.Type() != ir.Int {
		return 0, false
	}
	if meaning := d.meaningOf(expr); meaning != nil {
		return d.workedOut(meaning, depth-1)
	}
	apply, isApply := expr.(*ir.Apply)
	if !isApply || len(apply.Args) != 2 {
		l, ok := asLiteral(expr)
		return float64(l.value), ok && l.value < smallestConstant
	}
	a, first := d.workedOut(apply.Args[0], depth-1)
	if !first {
		return 0, false
	}
	b, second := d.workedOut(apply.Args[1], depth-1)
	value, ok = map[ir.Op]float64{ir.Add: a + b, ir.Sub: a - b, ir.Mul: a * b, ir.Pow: math.Pow(a, b), ir.Shl: a * math.Exp2(b)}[apply.Op]
	return value, ok && second && math.Abs(value) < unbounded
}

func asLiteral(node ir.Node) (_ literal, ok bool) {
	if product, isApply := node.(*ir.Apply); isApply && product.Op == ir.Mul && product.T == ir.Int { // as in 64 * 1024
		a, first := asLiteral(product.Args[0])
		b, second := asLiteral(product.Args[1])
		return literal{at: product.At, value: a.value * b.value}, first && second && max(a.value, b.value) < 1<<31
	}
	number, isConst := node.(*ir.Const)
	if !isConst || number.At.File == nil {
		return literal{}, false
	}
	// The checker adds numbers of its own, at the place of something else.
	text := number.At.Text()
	written, err := strconv.ParseFloat(text, 64)
	if word, other := strconv.ParseInt(text, 0, 64); other == nil && err != nil {
		written, err = float64(word), nil
	}
	if number.T == ir.Float {
		x := math.Float64frombits(uint64(number.Word))
		whole, format := x, "%d.0"
		if x <= tiny {
			whole, format = math.Round(1/x), "(1.0 / %d)"
		}
		return literal{at: number.At, value: int64(whole), format: format}, err == nil && x == written && whole == math.Trunc(whole) && whole < math.MaxInt64
	}
	return literal{at: number.At, value: number.Word}, text == "maxint" || err == nil && float64(number.Word) == written
}

// definitions are the expressions that a `let` or a `var` starts its names with.
type definitions map[*ir.Var]ir.Expr

// meaningOf is what the name of a `let` stands for, and nil for any other expression.
func (d definitions) meaningOf(expr ir.Expr) ir.Expr {
	if name, ok := expr.(*ir.Name); ok && !name.Var.Mutable {
		return d[name.Var]
	}
	return nil
}

func definitionsOf(program *ir.Program) definitions {
	defined := definitions{}
	charged(program.Main, func(node ir.Node) bool {
		if let, ok := node.(*ir.Let); ok {
			for k, value := range let.Values {
				defined[let.Vars[k]] = value
			}
		}
		return true
	})
	return defined
}

// denominators finds the numbers below the line of a fraction that is part of an algorithm, as in
// `pow(n, 1.0 / 4)` or `5 * m / 8`. A smaller one would make another algorithm, with another growth.
func denominators(program *ir.Program, defined definitions) map[diag.Span]bool {
	meanings := maps.Clone(defined)
	var exponents, divisors []ir.Expr
	charged(program.Main, func(node ir.Node) bool {
		switch n := node.(type) {
		case *ir.Param:
			meanings[n.Var] = n.Default
		case *ir.Apply:
			if n.Op == ir.Pow || n.Op == ir.Shl {
				exponents = append(exponents, n.Args[1])
			} else if isDivision(n) && isMultiple(n.Args[0]) {
				divisors = append(divisors, n.Args[1])
			}
		}
		return true
	})
	// within visits the nodes of some expressions, and of those that the names in them stand for.
	within := func(exprs []ir.Expr, visit func(ir.Node)) {
		for seen := map[*ir.Var]bool{}; len(exprs) > 0; exprs = exprs[1:] {
			ir.Inspect(exprs[0], func(node ir.Node) bool {
				if name, ok := node.(*ir.Name); ok && !seen[name.Var] && meanings[name.Var] != nil {
					seen[name.Var], exprs = true, append(exprs, meanings[name.Var])
				}
				visit(node)
				return true
			})
		}
	}
	within(exponents, func(node ir.Node) {
		if apply, ok := node.(*ir.Apply); ok && isDivision(apply) {
			divisors = append(divisors, apply.Args[1])
		}
	})
	exempt := map[diag.Span]bool{}
	within(divisors, func(node ir.Node) { exempt[node.Span()] = true })
	return exempt
}

func isDivision(apply *ir.Apply) bool { return apply.Op == ir.Div || apply.Op == ir.CeilDiv }

// isMultiple knows a product with a number in it.
func isMultiple(expr ir.Expr) bool {
	product, ok := expr.(*ir.Apply)
	return ok && product.Op == ir.Mul && slices.ContainsFunc(product.Args, func(factor ir.Expr) bool {
		_, isNumber := asLiteral(factor)
		return isNumber
	})
}

// largestConstant gives the ways to read the largest number that is left, the likeliest first: wherever it
// stands and with its neighbours, then without them, then in each place alone, then as a power of two whose exponent
// stands elsewhere. It is nil if none is left.
func largestConstant(literals []literal) []constant {
	const mostAlone = 4
	var value int64
	for _, l := range literals {
		value = max(value, l.value)
	}
	if value < smallestConstant {
		return nil
	}
	near := slices.DeleteFunc(slices.Clone(literals), func(l literal) bool { return l.value < value-1 })
	same := slices.DeleteFunc(slices.Clone(near), func(l literal) bool { return l.value != value })
	meanings := []constant{{value, near}, {value, same}}
	for _, l := range same[:min(len(same), mostAlone)] {
		meanings = append(meanings, constant{value, []literal{l}})
	}
	exponent := log2(value)
	exponents := slices.DeleteFunc(slices.Clone(literals), func(l literal) bool { return l.value != exponent })
	if exponent >= smallestConstant && exponent < 63 && 1<<exponent-value <= 1 && len(exponents) > 0 {
		meanings = append(meanings, constant{exponent, append(exponents, near...)})
	}
	return slices.CompactFunc(meanings, func(a, b constant) bool { return len(a.places) == len(b.places) && a.places[0] == b.places[0] })
}

// variants compiles a file with other numbers in it, each text once.
type variants struct {
	file     *diag.File
	unseen   []diag.Edit // drop each print and assert, which would only be slow, or object to the new numbers
	compiled map[string]*ir.Program
}

func variantsOf(tree *syntax.File) variants {
	v := variants{file: tree.Text.File, compiled: map[string]*ir.Program{}}
	tree.Inspect(func(node syntax.Node) bool {
		if isOutsideTheModel(node) {
			v.unseen = append(v.unseen, diag.Edit{Span: node.In(v.file), Text: "{}"})
		}
		return true
	})
	return v
}

func isOutsideTheModel(node syntax.Node) bool {
	switch node.(type) {
	case *syntax.Print, *syntax.Assert:
		return true
	}
	return false
}

// with is nil if the program does not compile with these edits. Of two that overlap, the outer counts.
func (v variants) with(edits []diag.Edit) (program *ir.Program, known bool) {
	edits = slices.Concat(edits, v.unseen)
	replaces := func(e diag.Edit) int { return min(e.Span.To-e.Span.From, 1) } // what only inserts comes first
	slices.SortFunc(edits, func(a, b diag.Edit) int {
		return cmp.Or(a.Span.From-b.Span.From, replaces(a)-replaces(b), b.Span.To-a.Span.To)
	})
	var text strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Span.From >= done {
			text.WriteString(v.file.Text[done:edit.Span.From] + edit.Text)
			done = edit.Span.To
		}
	}
	text.WriteString(v.file.Text[done:])
	if program, known = v.compiled[text.String()]; !known {
		program, _ = exercise.Compile(diag.NewFile(v.file.Name, text.String()))
		v.compiled[text.String()] = program
	}
	return program, known
}
