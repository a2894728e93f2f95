//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCtrlCInGradingKeepsWhatIsFinishedButFillsNoGradebook(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	book := []byte("Student,ID,SIS Login ID,Sum of an array (1)\nPoints Possible,,,10\n")
	for k := range 500 {
		book = fmt.Appendf(book, "Student %d,%[1]d,student%[1]d,\n", k)
		require.NoError(t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("student%d.pram", k)), []byte("input A: int[n]\noutput total: int\nwhile true { }"), 0o644))
	}
	require.NoError(t, os.WriteFile(filepath.Join(folder, "book.csv"), book, 0o644))

	// Progress shows only on a terminal.
	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	defer terminal.Close()
	var out strings.Builder
	grading := exec.CommandContext(t.Context(), "pram", strings.Fields("grade sum . --gradebook book.csv --filled filled.csv --csv scores.csv --feedback feedback")...)
	grading.Dir, grading.Stdout, grading.Stderr, grading.Env = folder, &out, terminal, append(os.Environ(), "TERM=xterm")
	require.NoError(t, grading.Start())
	for seen, buffer := "", make([]byte, 100); !strings.Contains(seen, "graded"); {
		count, err := screen.Read(buffer)
		require.NoError(t, err)
		seen += string(buffer[:count])
	}
	require.NoError(t, grading.Process.Signal(os.Interrupt))
	require.Error(t, grading.Wait())

	assert.Equal(t, interrupted, grading.ProcessState.ExitCode())
	assert.Contains(t, out.String(), "partial: interrupted with")
	assert.FileExists(t, filepath.Join(folder, "scores.partial.csv"))
	assert.DirExists(t, filepath.Join(folder, "feedback"))
	assert.NoFileExists(t, filepath.Join(folder, "scores.csv"))
	assert.NoFileExists(t, filepath.Join(folder, "filled.csv"))
}
