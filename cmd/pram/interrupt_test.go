//go:build unix

package main

import (
	"bufio"
	"bytes"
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

func TestCtrlCSaysWhereTheRunStopped(t *testing.T) {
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

func TestCtrlCInASweepShowsWhatIsFinished(t *testing.T) {
	program, plot := saved(t, "param n = 1\nvar x = n\nwhile n > 3 { }"), filepath.Join(t.TempDir(), "plot.svg")
	for format, mark := range map[string]string{"--json=false": "Partial: interrupted after 3 of 5 runs.", "--json": `"partial":true`, "--csv": ",the sweep was interrupted"} {
		command := exec.CommandContext(t.Context(), "pram", "sweep", program, "n=1..5", "--max-steps=1e15", "--max-work=1e15", "--max-effort=1e15", "--plot", plot, format)
		p := seat(t, command, &pty.Winsize{Rows: 24, Cols: 200})
		p.types("", "3 of 5 runs done")
		p.types("\x03", mark)
		require.Error(t, command.Wait())
		assert.Equal(t, interrupted, command.ProcessState.ExitCode())
		picture, err := os.ReadFile(plot)
		require.NoError(t, err)
		assert.Contains(t, string(picture), ">Partial: ")
	}
}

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
