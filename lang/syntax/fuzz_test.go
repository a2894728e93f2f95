package syntax

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/stretchr/testify/require"

	"pram/lang/diag"
)

func seed(f *testing.F) {
	paths, err := filepath.Glob("../testdata/*/*.pram")
	require.NoError(f, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		for program := range strings.SplitSeq(string(text), "---") {
			f.Add(program)
		}
	}
}

// FuzzScan checks that tokens are pieces of the text, in order, and that no statement is empty.
func FuzzScan(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		tokens, err := lexer.ConsumeAll(newScanner(diag.NewFile("fuzz", text).Whole(), len(text)+1))
		require.NoError(t, err)
		end, ended := 0, true
		for _, token := range tokens {
			require.GreaterOrEqual(t, token.Pos.Offset, end)
			end = token.Pos.Offset + len(token.Value)
			require.Equal(t, text[token.Pos.Offset:end], token.Value)
			require.False(t, ended && token.Type == endToken)
			ended = token.Type == endToken
		}
	})
}

// FuzzParse checks that any text gives a tree, or an error in the user's terms that can be drawn.
func FuzzParse(f *testing.F) {
	seed(f)
	parser := NewParser(testNesting)
	f.Fuzz(func(t *testing.T, text string) {
		file := diag.NewFile("fuzz", text)
		tree, fault := parser.Parse(file.Whole())
		if fault == nil {
			require.False(t, parser.Incomplete(text))
			for _, stmt := range tree.Stmts {
				require.NotEmpty(t, stmt.In(file).Text())
			}
			return
		}
		parser.Incomplete(text)
		require.NotRegexp(t, "^expected `[A-Z<(]\\w", fault.Message)
		require.NotContains(t, fault.Message, "must have fewer")
		require.Contains(t, fault.Render(false), "^")
	})
}
