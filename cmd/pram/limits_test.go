package main

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/machine"
)

// TestTheTablesOfLimitsAreTrue compares each default in docs/contributors/constants.md with the constant
// that its row names, the flags there with those of the commands, and the users' pages with both.
func TestTheTablesOfLimitsAreTrue(t *testing.T) {
	flags, defaults := map[string]bool{}, map[[2]string]bool{}
	for _, row := range limitsOn(t, "contributors/constants.md") {
		stated, err := scaled(strings.ReplaceAll(row[1], ",", ""))
		require.NoError(t, err, row[0])
		assert.Equal(t, valueOf(t, strings.Trim(row[3], "`")), stated, row[0])
		if defaults[[2]string(row[1:3])] = true; row[2] != "" {
			flags[strings.Trim(row[2], "`-")] = true
		}
	}
	assert.Equal(t, limitFlagNames(t), flags)
	for _, row := range limitsOn(t, "limits.md") {
		assert.Contains(t, defaults, [2]string(row[1:3]), row[0])
	}
	_, inATab, _ := strings.Cut(pageText(t, "playground.md"), "\n| What | Limit |\n")
	inATab, _, _ = strings.Cut(inATab, "\n\n")
	for _, row := range strings.Split(inATab, "\n")[1:] {
		assert.Contains(t, pageText(t, "contributors/constants.md"), row+" | `playground/")
	}
	require.NotEmpty(t, inATab)
}

func pageText(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(repository, "docs", name))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// limitsOn gives the four cells of each row of a page's tables, without their headings.
func limitsOn(t *testing.T, name string) (rows [][]string) {
	for _, match := range regexp.MustCompile(`(?m)^\| (.*?) \| (\d.*?) \| ?(.*?) \| ?(.*?) \|$`).FindAllStringSubmatch(pageText(t, name), -1) {
		rows = append(rows, match[1:])
	}
	require.NotEmpty(t, rows, name)
	return rows
}

func limitFlagNames(t *testing.T) map[string]bool {
	names := map[string]bool{}
	require.NoError(t, kong.Visit(newParser(&commands{}, &streams{}).Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && strings.HasPrefix(flag.Name, "max-") {
			names[flag.Name] = true
		}
		return next(nil)
	}))
	return names
}

// valueOf evaluates a field of the default limits, FOLDER.CONSTANT, which need not be exported, or SCRIPT:CONSTANT.
func valueOf(t *testing.T, name string) float64 {
	if field, ok := strings.CutPrefix(name, "machine.Limits."); ok {
		return float64(reflect.ValueOf(machine.DefaultLimits()).FieldByName(field).Int())
	}
	if script, name, ok := strings.Cut(name, ":"); ok {
		found := regexp.MustCompile(`const ` + name + ` = (.*?);`).FindStringSubmatch(pageText(t, "../"+script))
		require.NotNil(t, found, "%s has no constant %s", script, name)
		number, err := types.Eval(token.NewFileSet(), nil, token.NoPos, found[1])
		require.NoError(t, err)
		value, _ := constant.Float64Val(number.Value)
		return value
	}
	folder, name, _ := strings.Cut(name, ".")
	declared, ok := declarationsIn(t, filepath.Join(repository, strings.TrimPrefix(folder, "pram"))).Lookup(name).(*types.Const)
	require.True(t, ok, "%s has no constant %s", folder, name)
	value, _ := constant.Float64Val(declared.Val())
	return value
}

func declarationsIn(t *testing.T, folder string) *types.Scope {
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	require.NoError(t, err)
	positions := token.NewFileSet()
	var sources []*ast.File
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			source, err := parser.ParseFile(positions, path, nil, 0)
			require.NoError(t, err)
			sources = append(sources, source)
		}
	}
	// Without an importer most declarations fail to check, but plain constants do not.
	checked, _ := (&types.Config{IgnoreFuncBodies: true, Error: func(error) {}}).Check(folder, positions, sources, nil)
	return checked.Scope()
}
