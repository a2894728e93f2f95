package lang_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang/ir"
)

// TestLowering runs programs in which a line may end in `### claim; claim`. A claim is one of
// `steps N`, the statements of that line that take a step; `cells A[i] x`, its references; and
// `known x`, `data x` or `shared x` with a type, for every instance of a variable that it declares.
func TestLowering(t *testing.T) {
	claims := regexp.MustCompile(`### (.*)`)
	for _, text := range chunks(t, "testdata/lowering/*.pram") {
		lines := survey(compile(t, text))
		require.Regexp(t, claims, text)
		for i, line := range strings.Split(text, "\n") {
			if match := claims.FindStringSubmatch(line); match != nil {
				for claim := range strings.SplitSeq(match[1], "; ") {
					assert.Contains(t, lines[i+1].facts(), claim, line)
				}
			}
		}
	}
}

type lineSurvey struct {
	steps     int
	cells     []string
	variables []string
}

func (l lineSurvey) facts() []string {
	return append(l.variables, fmt.Sprint("steps ", l.steps), strings.Join(append([]string{"cells"}, l.cells...), " "))
}

func survey(program *ir.Program) map[int]lineSurvey {
	lines := map[int]lineSurvey{}
	program.Inspect(func(node ir.Node) bool {
		line := lines[node.Span().Line()]
		if takesStep(node) {
			line.steps++
		}
		if ir.IsReference(node) {
			line.cells = append(line.cells, node.Span().Text())
		}
		for _, v := range slices.DeleteFunc(slices.Clone(declaredBy(node)), func(v *ir.Var) bool { return v == nil }) {
			line.variables = append(line.variables, fmt.Sprintf("%s %s %s", kindOf(v), v.Name, v.Type))
		}
		if node.Span().File == program.File {
			lines[node.Span().Line()] = line
		}
		return true
	})
	return lines
}

func takesStep(node ir.Node) bool {
	switch s := node.(type) {
	case *ir.Let, *ir.Declare, *ir.For, *ir.Pardo:
		return !isFree(s)
	case *ir.Return:
		return s.Values != nil
	case *ir.Unpack, *ir.Assign, *ir.If, *ir.While, *ir.Call, *ir.Choose:
		return true
	}
	return false
}

func kindOf(v *ir.Var) string {
	switch {
	case v.Shared:
		return "shared"
	case v.Data:
		return "data"
	}
	return "known"
}

func names(vars []*ir.Var) (list []string) {
	for _, v := range vars {
		list = append(list, v.Name)
	}
	return list
}

func TestProgramListsItsInterface(t *testing.T) {
	p := compile(t, "model CRCW-Sum\nparam k = 2\ninput A: int[n]\noutput (s, t) = (1, 2)\noutput A\noutput A\n{ var inner = 1 }")
	assert.Equal(t, "crcw-sum", p.Model)
	assert.Equal(t, []string{"k", "n"}, names(p.Params))
	assert.Equal(t, []string{"s", "t", "A"}, names(p.Outputs))
	assert.Equal(t, []string{"k", "n", "A", "s", "t"}, names(p.Globals))
	assert.False(t, p.Spmd)
	assert.True(t, compile(t, "spmd { }").Spmd)
}

func TestInputSizesSetParams(t *testing.T) {
	for size, want := range map[string][]string{
		"n":           {"dimension 0 is 1*n+0"},
		"1..n":        {"dimension 0 is 1*n+0"},
		"0..n":        {"dimension 0 is 1*n+1"},
		"2*(n - 1)":   {"dimension 0 is 2*n-2"},
		"-n..n":       {"dimension 0 is 2*n+1"},
		"3, k":        {"dimension 1 is 1*k+0"},
		"n, n + 1":    {"dimension 0 is 1*n+0", "dimension 1 is 1*n+1"},
		"2^n":         nil,
		"n * k":       nil,
		"nodes, four": nil,
	} {
		var got []string
		for _, rule := range compile(t, "param k = 1; let four = 4; input A: int["+size+"]").Inputs[0].Sizes {
			got = append(got, fmt.Sprintf("dimension %d is %d*%s%+d", rule.Dim, rule.Scale, rule.Param.Name, rule.Offset))
		}
		assert.Equal(t, want, got, size)
	}
}

func TestDefaultNeedsTheParamsThatItUses(t *testing.T) {
	input := compile(t, "input M: int[n, m, k] = f(k)\nproc f(x) { return x + n }").Inputs[0]
	assert.Equal(t, []string{"n", "m", "k"}, names(input.Implied))
	assert.Equal(t, []string{"n", "k"}, names(input.Needs))
}

func TestOnlyTheFinalInstancesAreListed(t *testing.T) {
	p := compile(t, "proc f(a) { }\nproc unused() { }\nvar x = 1\nf(x); f(0.5); f(1.5)\nx = random(1, 2)")
	var got []string
	for _, proc := range p.Procs {
		got = append(got, fmt.Sprint(proc.Name, " ", kindOf(proc.Params[0]), " ", proc.Params[0].Type))
	}
	assert.Equal(t, []string{"f data int", "f known float"}, got)
}

func TestLiteralsThatAreOnlyCopiedTakeNoMemory(t *testing.T) {
	for text, want := range map[string]bool{
		"var A = [1]": true, "print([1])": true, `input A: int[n] = "a"`: true, "let A = [1]": false, "let x = [1][0]": false,
	} {
		var literal *ir.Declare
		compile(t, text).Main.Inspect(func(node ir.Node) bool {
			if declare, ok := node.(*ir.Declare); ok && !declare.Var.Global {
				literal = declare
			}
			return true
		})
		assert.Equal(t, want, literal.Scratch, text)
	}
}

func TestSizesAndRangesSayWhetherTheyAreData(t *testing.T) {
	for text, want := range map[string]bool{
		"var B: int[n]": false, "var B: int[k]": true, "var B: int[k..n]": true, "var B = A": false, "var B = A[0..k]": true,
		"for i in 0..n { }": false, "pardo i in 0..n by k { }": true,
	} {
		got := false
		compile(t, "input A: int[n]; input k: int;"+text).Main.Inspect(func(node ir.Node) bool {
			switch s := node.(type) {
			case *ir.Declare:
				got = s.Data
			case *ir.For:
				got = s.Range.Data
			case *ir.Pardo:
				got = s.Range.Data
			}
			return true
		})
		assert.Equal(t, want, got, text)
	}
}
