package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// attempt is a loop over A that leaves its answer in d, with the model that it runs under.
type attempt struct {
	start, body string
	line, flag  string // the model, by its line and by --model
}

type verdict struct {
	Outputs struct{ D any }
	Notes   []string
	Error   struct{ Kind, Help string }
}

func (a attempt) run(t *testing.T, loop string) (v verdict) {
	t.Helper()
	text := fmt.Sprintf("model %s\nproc larger(a, b) { return max(a, b) }\nproc raise(P, Q, k, x) { P[k] = max(Q[k], x) }\n"+
		"input A: int[n]\nvar C = [2, 2]\nlet Same = C[0..1]\nlet Last = C[1..1]\n"+
		"proc put_last(x) { C[1] = x }\nproc last() { return C[1] }\noutput d = %s\n%s i in 0..<n { %s }\n", a.line, a.start, loop, a.body)
	if a.start == "C[1]" {
		text += "d = C[1]\n"
	}
	args := []string{"run", saved(t, text), "A=[3,9,4,1,7,6]", "--json"}
	if a.flag != "" {
		args = append(args, "--model", a.flag)
	}
	var out bytes.Buffer
	execute(args, &streams{out: &out, err: io.Discard})
	require.NoError(t, json.Unmarshal(out.Bytes(), &v))
	require.Contains(t, []string{"", "conflict"}, v.Error.Kind, "%s", &out)
	return v
}

// follow does as some advice says, to the letter. It reports whether that names a model.
func (a attempt) follow(advice string) (attempt, bool) {
	named := regexp.MustCompile("`(--model|model) ([a-z-]+)`").FindStringSubmatch(advice)
	if named == nil {
		return a, false
	}
	if strings.Contains(advice, "`+=`") {
		a.body = strings.NewReplacer("d = d +", "d +=", "d = d -", "d += -").Replace(a.body)
	}
	if named[1] == "model" {
		a.line = named[2]
	} else {
		a.flag = named[2]
	}
	return a, true
}

// Under every model, a loop gives what it gives sequentially, or a conflict, or a warning. Doing as
// either of those says must lead to the sequential answer.
func TestFollowingTheAdviceGivesTheRightAnswer(t *testing.T) {
	for _, c := range []struct {
		start, body string
		curable     bool
	}{
		{"2", "d += A[i]", true},
		{"2", "d -= 1", true},
		{"2", "d = d + A[i]", true},
		{"2", "d = d - A[i] + 1", true},
		{"2", "d = max(d, A[i])", true},
		{"2", "d = max(A[i], 0, d)", true},
		{"5", "d = min(d, A[i])", true},
		{"0.5", "d = max(d, A[i])", true},
		{"(0, 0)", "d = max(d, (A[i], i))", true},
		{"2", "if A[i] > d { d = A[i] }", true},
		{"8", "if i > 0 and d >= A[i] { d = A[i] }", true},
		{"2", "if A[i] < d { } else { d = A[i] }", true},
		{"2", "d = A[i] > d ? A[i] : d", true},
		{"2", "let old = d; d = max(old, A[i])", true},
		{"false", "d = d or A[i] == 4", true},
		{"true", "d = A[i] != 4 and d", true},
		{"C[1]", "C[i % 2] = max(C[i % 2], A[i])", true},
		{"C[1]", "C[i % 2] = max(Same[i % 2], A[i])", true},
		{"C[1]", "raise(C, C, i % 2, A[i])", true},
		{"C[1]", "let k = A[i] % 2; C[k] += 1", true},
		{"C[1]", "Last[0] = max(C[1], A[i])", true},
		{"C[1]", "if A[i] > Last[0] { C[1] = A[i] }", true},
		{"C[1]", "Last[0] = C[1] + 1", false},
		{"2", "d *= A[i]", false},
		{"2", "d = 2 * d", false},
		{"2", "d = A[i] - d", false},
		{"0", "d = d xor A[i]", false},
		{"0", "d = d | A[i]", false},
		{"2", "var t = d; t += A[i]; d = t", false},
		{"2", "d = larger(d, A[i])", false},
		{"0", "if A[i] > A[d] { d = i }", false},
		{"0", "d = A[i] == 4 ? i : d", false},
	} {
		t.Run(c.body, func(t *testing.T) {
			t.Parallel()
			want := attempt{c.start, c.body, "crew", ""}.run(t, "for").Outputs.D
			for k, model := range []string{"erew", "crew", "crcw-common", "crcw-arbitrary", "crcw-priority", "crcw-sum", "crcw-max", "crcw-min"} {
				a := attempt{c.start, c.body, model, ""}
				if k%2 == 0 {
					a.line, a.flag = "crew", model
				}
				got, advice := a.settle(t)
				if advice == "" {
					assert.Equal(t, want, got, "from %s", model)
				} else {
					assert.False(t, c.curable, "from %s: %s", model, advice)
					assert.Contains(t, advice, "`reduce`")
				}
			}
		})
	}
}

// settle follows advice until there is none, or none that names a model.
func (a attempt) settle(t *testing.T) (answer any, advice string) {
	t.Helper()
	for range 3 { // a read conflict may come a step before the write
		v := a.run(t, "pardo")
		advice = v.Error.Help + strings.Join(v.Notes, "")
		var followed bool
		if a, followed = a.follow(advice); !followed {
			return v.Outputs.D, advice
		}
	}
	require.FailNow(t, "the advice goes in circles", advice)
	return nil, ""
}

func TestWritesThatUpdateNothingGetTheWeakestPolicyAndNoWarning(t *testing.T) {
	for body, policy := range map[string]string{
		"d = 1":                        "crcw-common",
		"d = A[i]":                     "crcw-arbitrary",
		"if d == -1 { d = i }":         "crcw-arbitrary",
		"if d < 0 { d = i }":           "crcw-arbitrary",
		"if A[i] > 3 { d = A[i] }":     "crcw-arbitrary",
		"C[0] = C[C[0] - 1]; d = C[0]": "crcw-common",
	} {
		a := attempt{"-1", body, "crew", ""}
		a, _ = a.follow(a.run(t, "pardo").Error.Help)
		assert.Equal(t, policy, a.line, body)
		v := a.run(t, "pardo")
		assert.Empty(t, v.Error.Help+strings.Join(v.Notes, ""), body)
	}
}

// Where the text does not show which cell a value comes from, nothing is said that needs to know.
func TestNoPolicyIsProposedForWhatMayBeAnUpdate(t *testing.T) {
	for _, body := range []string{
		"C[1] = max(C[n - 5], A[i])",
		"C[1] = max(last(), A[i])",
		"put_last(max(Last[0], A[i]))",
		"var T = [C[1], A[i]]; C[1] = max(T[0], T[1])",
		"Last[0] = C[0] + A[i]",
	} {
		help := attempt{"C[1]", body, "crew", ""}.run(t, "pardo").Error.Help
		assert.Contains(t, help, "may be computed from the cell", body)
		assert.NotContains(t, help, "crcw", body)
	}
	notes := attempt{"C[1]", "Last[0] = max(C[0], A[i])", "crcw-arbitrary", ""}.run(t, "pardo").Notes
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0], "If they also read it")
}
