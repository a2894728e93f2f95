package syntax

import (
	"fmt"
	"strings"
)

// This file knows what people type out of habit from textbooks and other languages.

const (
	pardoForm  = "a parallel loop is `pardo i in 1..n { ... }`"
	forForm    = "a loop is `for i in 1..n { ... }`"
	recordForm = "a record is `type Point = (x: float, y: float)`"
	bracesHint = "a body stands in braces: `if x > 0 { ... }`, `for i in 1..n { ... }`"
)

// A habit is a symbol that pram lacks: what to write instead, and what can stand in its very place, if anything.
type habit struct{ hint, replacement string }

// foreignSymbol is the zero habit for any other text.
func foreignSymbol(text string) habit {
	switch text {
	case ":=", "←", "⟵", "⇐", "≔":
		return habit{"assign with `=`, as in `x = 1`; declare a new variable with `var x = 1`", "="}
	case "//":
		return habit{hint: "a comment starts with `#`; to divide, write `/`, which rounds ints down"}
	case "/*":
		return habit{hint: "a comment starts with `#`, and runs to the end of its line"}
	case "**":
		return habit{"a power is `2^h`, `n^2` or `pow(a, b)`", "^"}
	case "++":
		return habit{hint: "write `x += 1`"}
	case "--":
		return habit{"write `x -= 1`", " -= 1"}
	case "^=", "&=", "|=", "<<=", ">>=":
		return habit{hint: fmt.Sprintf("only `+=`, `-=`, `*=`, `/=` and `%%=` exist; write `x = x %s y`", strings.TrimSuffix(text, "="))}
	case "...", "…", "..=":
		return habit{"a range is `1..n`, or `0..<n` to leave n out", ".."}
	case "->", "→":
		return habit{hint: "a lambda is `x => x + 1`, and a proc's result type is inferred"}
	case "“", "”", "„", "«", "»":
		return habit{"write a straight quote, `\"`", `"`}
	case "‘", "’":
		return habit{"write a straight quote, `'`", "'"}
	case "⌊", "⌋":
		return habit{hint: "`a / b` rounds ints down, and `floor(x)` rounds a float down"}
	case "⌈", "⌉":
		return habit{hint: "`ceil_div(a, b)` and `log2(n)` round up, and so does `ceil(x)` for a float"}
	case "√":
		return habit{hint: "write `sqrt(x)`"}
	}
	if ours := respell(text); ours != "" {
		return habit{"write `" + ours + "`", ours}
	}
	return habit{}
}

func respell(symbol string) string {
	switch symbol {
	case "&&", "∧":
		return "and"
	case "||", "∨":
		return "or"
	case "!", "¬":
		return "not"
	case "⊕":
		return "xor"
	case "≤", "⩽", "=<":
		return "<="
	case "≥", "⩾":
		return ">="
	case "≠", "<>", "!==":
		return "!="
	case "===", "≡":
		return "=="
	case "−", "–", "—", "‐":
		return "-"
	case "×", "·", "⋅", "∗":
		return "*"
	case "÷", "∕":
		return "/"
	case "²":
		return "^2"
	case "³":
		return "^3"
	case "∈":
		return "in"
	case "∞":
		return "inf"
	}
	return ""
}

// ForeignStatement says what to write for a word that starts a statement in other languages, and
// is "" for any other word.
func ForeignStatement(word string) string {
	switch strings.ToLower(word) {
	case "forall", "parallel", "parfor", "par", "doall":
		return pardoForm
	case "foreach":
		return forForm + ", and " + pardoForm
	case "elif", "elsif", "elseif":
		return "write `else if`"
	case "then", "do", "begin":
		return bracesHint
	case "end", "endif", "endfor", "endwhile", "fi", "od", "done":
		return "a body stands in braces, so it ends with `}`"
	case "def", "func", "function", "fn", "fun", "procedure", "void", "algorithm":
		return "a procedure is `proc name(a, b) { ... }`"
	case "int", "float", "bool", "double", "long":
		return "declare a variable with `var x = 0`, `var x: float` or `var A: int[n]`"
	case "const", "val":
		return "`let x = 1` declares a name that is not assigned again"
	case "repeat", "until", "loop":
		return "a loop with a test is `while x > 0 { ... }`"
	case "include", "use", "using", "from", "require":
		return "write `import name` for a library module, or `import \"file.pram\"`"
	case "struct", "record", "class", "typedef":
		return recordForm
	case "spawn", "fork", "cobegin":
		return "`pardo { f(L); f(R) }` runs statements side by side"
	}
	return ""
}

// foreignWord says what to write for a word in the middle of a statement.
func foreignWord(word string) string {
	switch lower := strings.ToLower(word); lower {
	case "then", "do", "begin":
		return bracesHint
	case "mod":
		return "the remainder is `a % b`"
	case "div":
		return "write `a / b`, which rounds ints down"
	case "to", "until":
		return "a range is `1..n`, or `0..<n` to leave n out"
	case "downto":
		return "a falling range is `n..1 by -1`"
	case "step":
		return "a stride is written with `by`: `0..<n by 2`"
	case "pardo", "parallel":
		return pardoForm
	case "and", "or", "xor", "in", "by":
		if word != lower {
			return "write `" + lower + "` in lower case"
		}
	}
	return ""
}
