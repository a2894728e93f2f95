package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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

func TestCtrlCSaysWhereTheRunStopped(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	// The loop itself prints, so that the run is on its line however soon the signal comes.
	const endless = "var told = false\nwhile true { if not told { print(\"started\"); told = true } }\n"
	command := exec.CommandContext(t.Context(), "pram", "run", saved(t, endless))
	var complaint bytes.Buffer
	command.Stderr = &complaint
	printed, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	_, err = bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)

	require.NoError(t, command.Process.Signal(os.Interrupt))
	require.Error(t, command.Wait())
	assert.Equal(t, interrupted, command.ProcessState.ExitCode())
	assert.Contains(t, complaint.String(), "a.pram:2:")
}
