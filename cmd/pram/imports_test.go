package main

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestImportsPointDown holds the code, though not its tests, to the order of the layers.
func TestImportsPointDown(t *testing.T) {
	layers := []string{"cmd", "internal", "emulate", "machine", "lang"}
	for height, layer := range layers {
		for _, path := range filesUnder(t, filepath.Join(repository, layer), ".go") {
			if strings.HasSuffix(path, "_test.go") || strings.Contains(path, "node_modules") {
				continue
			}
			for _, imported := range importsOf(t, path) {
				if parts := strings.Split(imported, "/"); parts[0] == "pram" {
					assert.False(t, slices.Contains(layers[:height], parts[1]), "%s imports %s", path, imported)
				}
			}
		}
	}
}

func importsOf(t *testing.T, path string) (imports []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
	require.NoError(t, err)
	for _, spec := range file.Imports {
		imported, err := strconv.Unquote(spec.Path.Value)
		require.NoError(t, err)
		imports = append(imports, imported)
	}
	return imports
}
