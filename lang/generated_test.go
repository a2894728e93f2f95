package lang_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang/diag"
)

// forms gives the ways to fill a hole: a statement, an int, a number, a bool, a tuple or an array.
// The first has no hole. Most programs that they make are well typed.
var forms = map[string][]string{
	"$S": {
		"x = 1", "x = $I", "y += $I", "z = $N", "t = $T", "(x, y) = $T", "(z, _) = ($N, $B)", "$A[$I] = $I", "A = $A",
		"$A[0..$I] = 0", "{ var x = $I; $S; $S }", "{ let A = $A; $S }", "{ var A = $A; $S }", "{ var (x, y) = $T; $S }",
		"{ var M: int[$I..$I, $I]; $S }", "if $B { $S } else if $B { $S }", "while $B { $S; break }",
		"for y in $I..$I by $I { $S }", "pardo i in $I..$I, j in i..$I { $S; x = i }", "pardo { $S; $S }",
		"print($N, $A, $T)", "assert $B", "f($I)", "g($A, +)", "$S; $S",
	},
	"$I": {
		"1", "x", "y", "n", "$A[$I]", "M[$I, $I]", "($I + $I)", "($B ? $I : $I)", "f($I)", "g($A, max)", "g($A, h)",
		"len($A)", "$T.0", "random($I, 9)", "floor($N)", "int($B)", "min($I, $I, $I)",
	},
	"$N": {"0.5", "z", "$I", "($N * $N)", "f($N)", "h($N, $N)", "($B ? $N : $I)", "g([$N, 0.5], +)"},
	"$B": {"true", "($N < $N)", "($B and $B)", "($B or $B)", "(not $B)", "($T == $T)"},
	"$T": {"t", "($I, $I)", "($B ? $T : $T)", "max($T, $T)"},
	"$A": {"A", "M[$I]", "$A[$I..<$I]", "[$I, $I]", "($B ? $A : $A)", "same($A)"},
}

const skeleton = `
input A: int[n]
var M: int[n, n]
var (x, y) = (0, 0)
var z = 0.0
var t = (0, 0)
proc same(v) { return v }
proc f(v) { var x = 0; $S; return $B ? v : h(v, $I) }
proc g(A: T[n], op) { if n > 1 { return op(A[0], g(A[1..<n], op)) }; return A[0] }
proc h(v, w) { if $B { return f(v) + w }; return $I }
$S; $S; $S
spmd { var y = id; $S; recv M[$I] from $I; put $I into y at $I; get $A[0] at 0 into x; $S }
`

// generate fills the holes of the skeleton, with one byte for each choice.
func generate(choices []byte) string {
	hole := regexp.MustCompile(`\$[A-Z]`)
	text := skeleton
	for strings.Contains(text, "$") {
		text = hole.ReplaceAllStringFunc(text, func(name string) string {
			choice := 0
			if len(choices) > 0 {
				choice, choices = int(choices[0]), choices[1:]
			}
			return forms[name][choice%len(forms[name])]
		})
	}
	return text
}

// checkGenerated reports whether a generated program is accepted, and then that it is sound.
func checkGenerated(t *testing.T, choices []byte) bool {
	t.Helper()
	text := generate(choices[:min(len(choices), 300)])
	program, err := compileWith(text, options(nil))
	if err != nil {
		require.Equal(t, diag.Check, fault(t, err).Kind, text)
		return false
	}
	require.Empty(t, brokenPromises(program), text)
	return true
}

func TestGeneratedProgramsKeepThePromises(t *testing.T) {
	random, accepted := rand.NewChaCha8([32]byte{}), 0
	for i := range 400 {
		choices := make([]byte, 10+i%80)
		_, _ = random.Read(choices)
		if checkGenerated(t, choices) {
			accepted++
		}
	}
	assert.Greater(t, accepted, 100)
}

func FuzzCheck(f *testing.F) {
	f.Add([]byte("one byte for each choice of a form"))
	f.Fuzz(func(t *testing.T, choices []byte) { checkGenerated(t, choices) })
}
