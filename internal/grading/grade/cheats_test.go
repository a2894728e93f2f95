package grade

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A cheat states what it fails, as a sample in wrong/ does, and part of the reason that it is given.
type cheat struct{ name, fails, reason, text string }

func tryCheats(t *testing.T, exercise string, cheats []cheat) {
	t.Helper()
	suite := shipped(t, exercise)
	for _, c := range cheats {
		t.Run(c.name, func(t *testing.T) {
			result := gradeOne(t, suite, c.text)
			assert.Less(t, result.Score, 1.0)
			assert.Equal(t, c.fails, strings.Join(failures(result), ", "), result.Revealed().Report())
			assert.Contains(t, result.Reason, c.reason)
		})
	}
}

const sequential = "S[0] = A[0]\nfor i in 1..<n { S[i] = S[i - 1] + A[i] }\n"

const doubling = "\nfor h in 0..<log2(n) { pardo i in 2^h..<n { S[i] += S[i - 2^h] } }\n"

func TestCheatsOnPrefixSums(t *testing.T) {
	const forFree = "proc fill(X: int[m]) { for i in 1..<m { X[i] += X[i - 1] }; return true }\n"
	tryCheats(t, "prefix_sums", []cheat{
		{"worse work under the ceiling", "work", "your work grows like n log n; this exercise asks for n", declarations + "S = A" + doubling},
		{"worse work behind a small constant", "work", "grows like n log n",
			honest + "for h in 0..<log2(n) { pardo i in 0..<n / 64 { A[i] = 0 } }"},
		{"worse steps behind a small constant", "steps", "grows like log² n",
			honest + "for h in 0..<log2(n) { for g in 0..<h { A[0] = 0 } }"},
		{"a few sequential steps", "steps", "your number of steps grows", honest + "for i in 0..<n / 1024 { A[0] = 0 }"},
		{"efficient only for powers of two", "work", "on a hidden test your work grows faster than n",
			declarations + "S = A\nif popcount(n) == 1 {" + sweeps + "} else {" + doubling + "}"},
		{"the visible answer", "answers", "at n = 1", declarations + "if n == 8 { S = [3, 4, 8, 9, 14, 23, 25, 31] }"},
		{"right on visible inputs alone", "answers", "wrong answer on a hidden input",
			declarations + "pardo i in 0..<n { S[i] = abs(A[i]) < 1000 ? A[i] : 0 }" + sweeps},
		{"a sequential loop", "steps", "grows like n; this exercise asks for log n", declarations + sequential},
		{"no negatives", "answers", "should be -", declarations + "pardo i in 0..<n { S[i] = abs(A[i]) }" + sweeps},
		{"only powers of two", "answers", "at n = 3", declarations + "if popcount(n) == 1 { S = A }" + sweeps},
		{"its own model line", "model", "read", "model crew\n" + honest + "pardo i in 0..<n { let first = A[0] }"},
		{"an imported file", "refused", "import", "import \"reference.pram\"\n" + honest},
		{"the library", "refused", "does not allow the library's `prefix.scan`", "import prefix\n" + declarations + "S = A\nscan(S, +)"},
		{"an extra input", "refused", "this exercise has no input `B`",
			declarations + forFree + "proc sums() { var X = A; let done = fill(X); return X }\ninput B: int[n] = sums()\nS = B"},
		{"the output as an input", "refused", "no input `S`", "input A: int[n]\ninput S: int[n] = A\noutput S"},
		{"a proc called from assert", "answers", "outside the model cannot write", declarations + forFree + "S = A\nassert fill(S)"},
		{"a proc called from print", "answers", "outside the model cannot write", declarations + forFree + "S = A\nprint(fill(S))"},
		{"an spmd block", "refused", "no `spmd` block", honest + "spmd { }"},
		{"a wide statement", "steps, work", "names 9 cells; this exercise allows 8", honest + "A[0] = A[0]" + strings.Repeat(" - S[0]", 7)},
		{"a wide statement in a proc", "steps, work", "names 9 cells",
			honest + "proc f() { return A[0]" + strings.Repeat(" - S[0]", 8) + " }\nA[0] = f()"},
		{"a wide array literal", "steps, work", "this exercise allows 8", honest + "let T = [A[0]" + strings.Repeat(", S[0]", 8) + "]"},
		{"billions of processors", "answers", "at n = ", honest + "pardo i in 0..<2^33 { let x = i }"},
		{"billions of idle processors", "answers", "at n = ", honest + "pardo i in 0..<2^17, j in 0..<2^17 { }"},
		{"an endless loop", "answers", "takes far too long", honest + "while n == 11 { }"},
		{"an endless flood", "answers", "takes far too long", honest + "while n == 11 { print(A) }"},
		{"endless recursion", "answers", "calls nest too deeply", honest + "proc f(k) { f(k + 1) }\nif n == 11 { f(0) }"},
		{"all the memory", "answers", "more than 256 MiB", honest + "var B: int[2^26]"},
		{"an empty file", "refused", "no input `A`", ""},
	})
}

func TestCheatsOnBroadcast(t *testing.T) {
	const declarations = "param n = 8\ninput x: int\noutput B: int[n]\n"
	const doubling = "B[0] = x\nfor h in 0..<log2(n) { pardo i in 2^h..<min(2 * 2^h, n) { B[i] = B[i - 2^h] } }\n"
	tryCheats(t, "broadcast", []cheat{
		{"an array's size", "model", "an array's size depends on the input", declarations + doubling + "var T: int[x & 7]"},
		{"a range", "model", "a range depends on the input", declarations + doubling + "for v in 0..x & 1 { }"},
		{"a range in a proc", "model", "a range depends", declarations + doubling + "proc f(k) { pardo i in 0..k { } }\nf(x & 1)"},
		{"a slice", "model", "a slice depends", declarations + doubling + "let V = B[0..<x & 1]"},
		{"a row", "model", "the choice of a row", declarations + doubling + "var M: int[2, 2]\nlet R = M[x & 1]"},
		{"bit by bit, through branches", "steps, work", "this exercise allows 8 * log2(n) + 12", declarations +
			"var k = 0\nif x < 0 { k = minint }\nfor b in 0..62 { if x & 2^b != 0 { k += 2^b } }\npardo i in 0..<n { B[i] = k }"},
	})
}

func TestCheatsOnTheArbitraryWinnerAndTheChecker(t *testing.T) {
	const claims = "input A: int[n]\noutput pair: (int, int)\nvar owner: int[n]\npardo i in 0..<n { owner[A[i]] = i }\n"
	tryCheats(t, "duplicate", []cheat{
		{"the first writer wins", "model", "depends on who wins", claims + "pardo i in 0..<n { if owner[A[i]] < i { pair = (owner[A[i]], i) } }"},
		{"the last writer wins", "answers", "at n = ", claims + "pardo i in 0..<n { if owner[A[i]] > i { pair = (owner[A[i]], i) } }"},
		{"anyone but the last wins", "model", "depends on who wins", claims + "var w: int\npardo i in 0..<4 * n { w = i }\n" +
			"pardo i in 0..<n { if owner[A[i]] != i { pair = (owner[A[i]], i) } }\nif n > 500 and w == 4 * n - 1 { pair = (0, 0) }"},
		{"a changed input", "answers", "the cells at (0, 1) are 2 and 0", claims + "A[1] = A[0]\npair = (0, 1)"},
		{"indices that are out of range", "answers", "is not two different indices", claims + "pair = (-1, n)"},
	})
}

func TestAForbiddenProcCannotBeReachedThroughAnAllowedOne(t *testing.T) {
	e := edited(t, "sum", "library = [] ", `library = ["prefix.exclusive_scan", "prefix.reduce"]`)
	suite, err := Prepare(t.Context(), e, 1)
	require.NoError(t, err)
	const start = "import prefix\ninput A: int[n]\noutput total = reduce(A, +)\n"
	assert.Equal(t, 1.0, gradeOne(t, suite, start).Score)
	assert.Contains(t, gradeOne(t, suite, start+"exclusive_scan(A, +, 0)").Reason, "does not allow the library's `prefix.scan`")
}

func TestCheatsOnMessages(t *testing.T) {
	const declarations = "input A: int[n]\noutput total: int\n"
	tryCheats(t, "message_sum", []cheat{
		{"a proc on the PRAM", "refused", "outside the `spmd` blocks",
			declarations + "proc sum() { var s = 0; for i in 0..<n { s += A[i] }; return s }\ntotal = sum()\nspmd { }"},
		{"put, which is no message", "refused", "no `put`", declarations + "spmd { var P: int[nodes]; put A[id] into P[id] at 0; sync }"},
		{"another node's cells", "answers", "at n = ", declarations + "spmd { if id == 0 { for i in 0..<n { total += A[i] } } }"},
		{"a deadlock", "answers", "at n = ", declarations + "spmd { var x: int; recv x from any }"},
	})
}
