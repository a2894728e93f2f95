package check

import (
	"maps"
	"slices"

	"pram/lang/diag"
	"pram/lang/syntax"
)

// undeclared explains why a name means nothing here.
func (b *body) undeclared(name string, at diag.Span) *diag.Error {
	if name == "_" {
		return b.errorf(at, "`_` has no value").Hint("it only marks a value that is dropped; use a name instead")
	}
	if declared, ok := b.module.variables[name]; ok {
		if b.sees(declared) {
			return b.tooEarly(name, at, declared)
		}
		return b.errorf(at, "`%s` is declared below this proc", name).Also(declared, "declared here").
			Hint("a proc sees only the variables above it: move the declaration up, or pass `%s` as an argument", name)
	}
	err := b.errorf(at, "unknown name `%s`", name)
	if module := b.loader.offering(name); module != "" {
		return err.Hint("the library has it: add `import %s`", module)
	}
	if hint := foreignName(name); hint != "" {
		return err.Hint("%s", hint)
	}
	candidates := slices.AppendSeq(b.module.visible(), maps.Keys(b.locals))
	for _, builtin := range builtins {
		candidates = append(candidates, builtin.Name)
	}
	if len(name) > 3 {
		candidates = append(candidates, syntax.Keywords()...)
	}
	return err.Suggest(name, candidates)
}

func (b *body) tooEarly(name string, at, declared diag.Span) *diag.Error {
	if b.module != b.top.module {
		return b.errorf(at, "`%s` is a variable of an imported file", name).Also(declared, "declared here").
			Hint("an import brings in only procs, so pass `%s` as an argument", name)
	}
	return b.errorf(at, "`%s` is used before its declaration has run", name).Also(declared, "declared here").
		Hint("move the declaration above the statement that needs it")
}

// foreignName says what to write for a name that other languages have built in.
func foreignName(name string) string {
	switch name {
	case "length", "size":
		return "the length of an array is `len(A)`"
	case "log", "lg", "log10":
		return "`log2(n)` is an int, rounded up, and `ln(x)` is a float"
	case "rand", "randint":
		return "write `random(lo, hi)` for an int, or `random()` for a float"
	case "range":
		return "a range is `0..<n`, or `1..n` to include n"
	case "printf", "println", "puts", "write":
		return "write `print(a, \"text\")`"
	case "infinity", "INT_MAX":
		return "the largest float is `inf`, and the largest int is `maxint`"
	case "null", "nil", "None", "NULL":
		return "there is no null: use a value such as -1"
	case "swap":
		return "to swap, write `(a, b) = (b, a)`"
	case "mod":
		return "the remainder is `a % b`"
	case "div":
		return "write `a / b`, which rounds ints down"
	case "round":
		return "write `floor(x + 0.5)`"
	}
	return ""
}
