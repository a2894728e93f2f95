package grade

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pram/lang/diag"
	"pram/lang/syntax"
)

// A repeat is a loop that was written out by hand: statements, or items of a list, that are alike but for their digits,
// the letters of a text, or calls of one proc inside each other. Its length is a constant like any other.
type repeat struct {
	at     diag.Span
	noun   string
	rounds []diag.Span
	nested bool // the rounds are the proc's names
}

const longestRound, longestPart = 16, 1000 // in statements, and in bytes

// repeatsOf finds the repeats among the parts of each node.
func repeatsOf(tree *syntax.File) []*repeat {
	file := tree.Text.File
	all := repeatsAmong(file, tree.Stmts, "number of rounds that start")
	tree.Inspect(func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Block:
			all = append(all, repeatsAmong(file, n.Stmts, "number of rounds that start")...)
		case *syntax.Array:
			all = append(all, repeatsAmong(file, n.Items, "length of the list")...)
		case *syntax.String:
			if r := letters(n.In(file)); len(r.rounds) >= smallestConstant {
				all = append(all, r)
			}
		case *syntax.Call:
			if r := nestedCalls(file, n); len(r.rounds) >= smallestConstant {
				all = append(all, r)
				return false
			}
		case *syntax.Decl:
			return n.Keyword != "input"
		}
		return !isOutsideTheModel(node)
	})
	return all
}

func letters(quoted diag.Span) *repeat {
	r := &repeat{at: diag.Span{File: quoted.File, From: quoted.From + 1, To: quoted.To - 1}, noun: "length of the text"}
	for k, letter := range r.at.Text() {
		r.rounds = append(r.rounds, diag.Span{File: r.at.File, From: r.at.From + k, To: r.at.From + k + utf8.RuneLen(letter)})
	}
	return r
}

func nestedCalls(file *diag.File, outer *syntax.Call) *repeat {
	r := &repeat{at: outer.In(file), noun: "number of nested calls", nested: true}
	for call := outer; call != nil && len(call.Args) == 1 && call.Callee.Name == outer.Callee.Name; call, _ = call.Args[0].(*syntax.Call) {
		r.rounds = append(r.rounds, call.Callee.In(file))
	}
	return r
}

// repeatsAmong takes from each place the longest repeat that starts there.
func repeatsAmong[T syntax.Node](file *diag.File, parts []T, noun string) (all []*repeat) {
	if len(parts) < smallestConstant {
		return nil
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(part T) bool { return isOutsideTheModel(part) })
	var shapes []string
	for _, part := range parts {
		shapes = append(shapes, shapeOf(part.In(file)))
	}
	for from := 0; from < len(parts); from++ {
		var period, times int
		for length := 1; length <= longestRound; length++ {
			to := from + length
			for to < len(shapes) && shapes[to] == shapes[to-length] {
				to++
			}
			if whole := (to - from) / length; whole >= smallestConstant && whole*length > times*period {
				period, times = length, whole
			}
		}
		if times == 0 {
			continue
		}
		r := &repeat{noun: noun}
		for round := range slices.Chunk(parts[from:from+times*period], period) {
			r.rounds = append(r.rounds, diag.Span{File: file, From: round[0].In(file).From, To: round[period-1].In(file).To})
		}
		r.at = diag.Span{File: file, From: r.rounds[0].From, To: r.rounds[times-1].To}
		all, from = append(all, r), from+times*period-1
	}
	return all
}

// shapeOf is some text without its numbers, comments and spacing, and without the digits that end its names.
func shapeOf(at diag.Span) string {
	if at.To-at.From > longestPart { // or deep nesting would have it read again and again
		return at.Text()
	}
	var shape strings.Builder
	for _, token := range syntax.Tokens(at) {
		if token.Kind != syntax.NumberToken && token.Kind != syntax.CommentToken {
			shape.WriteString(strings.TrimRight(token.At.Text(), "0123456789") + " ")
		}
	}
	return shape.String()
}

func (r *repeat) String() string { return r.noun }

func tokensOf(at diag.Span, kind syntax.Kind) []syntax.Token {
	return slices.DeleteFunc(syntax.Tokens(at), func(token syntax.Token) bool { return token.Kind != kind })
}

// varyingNumbers are those that the loop would have worked out from its index. They are no constants.
func (r *repeat) varyingNumbers() (places []diag.Span) {
	first, last := tokensOf(r.rounds[0], syntax.NumberToken), tokensOf(r.rounds[len(r.rounds)-1], syntax.NumberToken)
	for _, round := range r.rounds {
		for k, number := range tokensOf(round, syntax.NumberToken) {
			if k >= min(len(first), len(last)) || first[k].At.Text() != last[k].At.Text() {
				places = append(places, number.At)
			}
		}
	}
	return places
}

// falls reports whether the numbers get smaller from round to round, as they do on the way down a tree.
func (r *repeat) falls() bool {
	numbers := func(round diag.Span) (values []float64) {
		for _, number := range tokensOf(round, syntax.NumberToken) {
			value, _ := strconv.ParseFloat(number.At.Text(), 64)
			values = append(values, value)
		}
		return values
	}
	return slices.CompareFunc(numbers(r.rounds[0]), numbers(r.rounds[len(r.rounds)-1]), cmp.Compare) > 0
}

// shortened keeps at most so many rounds: those with the small numbers. What follows them and uses a
// name of the last round, such as B14, gets that of the last one kept.
func (r *repeat) shortened(keep int64) (edits []diag.Edit) {
	file, all := r.at.File, len(r.rounds)
	if keep = max(keep, 1); keep >= int64(all) {
		return nil
	}
	if r.nested {
		for _, name := range r.rounds[keep:] {
			edits = append(edits, diag.Edit{Span: name})
		}
		return edits
	}
	if r.falls() {
		return []diag.Edit{{Span: diag.Span{File: file, From: r.at.From, To: r.rounds[all-int(keep)].From}}}
	}
	edits = []diag.Edit{{Span: diag.Span{File: file, From: r.rounds[keep-1].To, To: r.at.To}}}
	dropped, kept, renamed := tokensOf(r.rounds[all-1], syntax.NameToken), tokensOf(r.rounds[keep-1], syntax.NameToken), map[string]string{}
	for k := range min(len(dropped), len(kept)) {
		if from, to := dropped[k].At.Text(), kept[k].At.Text(); from != to {
			renamed[from] = to
		}
	}
	if len(renamed) > 0 {
		for _, name := range tokensOf(diag.Span{File: file, From: r.at.To, To: len(file.Text)}, syntax.NameToken) {
			if to, ok := renamed[name.At.Text()]; ok {
				edits = append(edits, diag.Edit{Span: name.At, Text: to})
			}
		}
	}
	return edits
}
