package lang_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
)

// options offer a small library, and files from a map.
func options(files map[string]string) lang.Options {
	return lang.Options{
		Library: os.DirFS("testdata/library"),
		Load: func(path string) (*diag.File, error) {
			text, ok := files[filepath.ToSlash(path)]
			if !ok {
				return nil, fs.ErrNotExist
			}
			return diag.NewFile(path, text), nil
		},
	}
}

func compileWith(text string, o lang.Options) (*ir.Program, error) {
	return lang.Compile(diag.NewFile("main.pram", text), o)
}

// compile returns a program that keeps every promise of package ir.
func compile(t *testing.T, text string) *ir.Program {
	t.Helper()
	program, err := compileWith(text, options(nil))
	require.NoError(t, err, text)
	require.Empty(t, brokenPromises(program), text)
	return program
}

func fault(t *testing.T, err error) *diag.Error {
	t.Helper()
	var e *diag.Error
	require.ErrorAs(t, err, &e)
	return e
}

// chunks returns the programs of some files, in which a line `---` stands between two.
func chunks(t testing.TB, pattern string) (programs []string) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		programs = append(programs, strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "---\n")...)
	}
	return programs
}

// TestFaults runs programs whose offending line ends in `### kind: part of the report`.
func TestFaults(t *testing.T) {
	claim := regexp.MustCompile(` ### (\w+): (.*)`)
	for _, text := range chunks(t, "testdata/faults/*.pram") {
		want := claim.FindStringSubmatch(text)
		require.NotNil(t, want, text)
		before, _, _ := strings.Cut(text, want[0])
		_, err := compileWith(claim.ReplaceAllString(text, ""), options(nil))
		if !assert.Error(t, err, text) {
			continue
		}
		got := fault(t, err)
		report := got.Render(false)
		assert.Equal(t, diag.Kind(want[1]), got.Kind, report)
		assert.Equal(t, strings.Count(before, "\n")+1, got.Span.Line(), report)
		assert.Contains(t, report, want[2])
	}
}

func TestReferenceNamesEveryKeywordAndBuiltin(t *testing.T) {
	page, err := os.ReadFile("../docs/language.md")
	require.NoError(t, err)
	words := lang.Keywords()
	for _, builtin := range lang.Builtins() {
		words = append(words, builtin.Name)
	}
	for _, word := range words {
		assert.True(t, regexp.MustCompile("`"+word+"[`(]").Match(page), word)
	}
}
