package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
)

func TestProgramsOfTheFirstReleaseGiveTheSameOutputsAndCosts(t *testing.T) {
	replayRecord(t, "programs.txt")
}

func TestExercisesHandoutsAndReportsOfTheFirstReleaseStillHold(t *testing.T) {
	replayRecord(t, "stored.txt")
}

// replayRecord goes through an archive in order. An entry is a file to save or, if its name is a command,
// the JSON that the first release gave for it. Nothing rewrites these records, not even -update.
func replayRecord(t *testing.T, name string) {
	t.Parallel()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "first_release", name))
	require.NoError(t, err)
	require.NotEmpty(t, archive.Files)
	folder := t.TempDir()
	for _, entry := range archive.Files {
		args, isCommand := strings.CutPrefix(entry.Name, "pram ")
		if !isCommand {
			path := filepath.Join(folder, entry.Name)
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
			require.NoError(t, os.WriteFile(path, entry.Data, 0o644))
			continue
		}
		command := exec.CommandContext(t.Context(), "pram", strings.Fields(args+" --json")...)
		command.Dir = folder
		report, _ := command.Output() // some records are of errors
		assertHolds(t, entry.Name+": report", decode(t, entry.Data), decode(t, report), 0)
	}
}
