package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func saved(t *testing.T, source string) string {
	path := filepath.Join(t.TempDir(), "a.pram")
	require.NoError(t, os.WriteFile(path, []byte(source), 0o600))
	return path
}

func assertRefused(t *testing.T, path, flag string) {
	t.Helper()
	var shown bytes.Buffer
	assert.Equal(t, programFault, execute([]string{"run", path, "--max-source=2MB"}, &streams{out: &shown, err: &shown}))
	assert.Contains(t, shown.String(), flag)
	assert.Less(t, shown.Len(), 1000)
}

// These sources are too large for a transcript.
func TestHugeSourcesGetAShortRefusal(t *testing.T) {
	const deep = 100_000
	for _, source := range []string{
		"let x = " + strings.Repeat("(", deep) + "1" + strings.Repeat(")", deep),
		"let x = " + strings.Repeat("-", deep) + "1",
		strings.Repeat("{", deep),
		"if true { }" + strings.Repeat(" else if true { }", deep),
	} {
		assertRefused(t, saved(t, source), "--max-nesting")
	}
	path := saved(t, "")
	require.NoError(t, os.Truncate(path, 100<<20))
	assertRefused(t, path, "--max-source")
}
