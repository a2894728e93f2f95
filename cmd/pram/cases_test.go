package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestCases runs the programs that pin down the language and its costs. Each holds pairs of
// comments: `# run: ARGUMENTS`, then `# expect:` and a part of the JSON report.
func TestCases(t *testing.T) {
	pair := regexp.MustCompile(`(?m)^# run:(.*)\r?\n# expect: (.*)$`)
	for _, path := range filesUnder(t, filepath.Join("testdata", "cases"), ".pram") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			runs := pair.FindAllStringSubmatch(string(text), -1)
			require.NotEmpty(t, runs)
			for _, run := range runs {
				checkCase(t, path, run[1], decode(t, []byte(run[2])))
			}
		})
	}
}

func checkCase(t *testing.T, path, arguments string, want map[string]any) {
	var out bytes.Buffer
	args := append([]string{"run", path, "--json"}, strings.Fields(strings.ReplaceAll(arguments, "'", ""))...)
	status := execute(args, &streams{out: &out, err: io.Discard})
	assertHolds(t, arguments+": report", want, decode(t, out.Bytes()), 1e-9)

	wantStatus := succeeded
	if fault, ok := want["error"].(map[string]any); ok && fault["kind"] == "input" {
		wantStatus = callFault
	} else if ok {
		wantStatus = programFault
	}
	assert.Equal(t, wantStatus, status, "%s\n%s", arguments, &out)
}

func decode(t *testing.T, text []byte) (object map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&object), "%s", text)
	return object
}

// assertHolds ignores keys that are not wanted, and lets a float be off by some share of itself.
func assertHolds(t *testing.T, at string, want, got any, slack float64) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key := range want {
			assertHolds(t, at+"."+key, want[key], object[key], slack)
		}
	case []any:
		if list, _ := got.([]any); assert.Len(t, list, len(want), at) {
			for k := range want {
				assertHolds(t, fmt.Sprintf("%s[%d]", at, k), want[k], list[k], slack)
			}
		}
	default:
		if x, isFloat := floatIn(want); isFloat && slack > 0 {
			number, _ := got.(json.Number)
			y, err := number.Float64()
			assert.True(t, err == nil && math.Abs(x-y) <= slack*max(1, math.Abs(x)), "%s is %v, want %v", at, got, x)
		} else {
			assert.Equal(t, want, got, at)
		}
	}
}

func floatIn(value any) (float64, bool) {
	number, _ := value.(json.Number)
	x, err := number.Float64()
	return x, err == nil && strings.ContainsAny(string(number), ".eE")
}
