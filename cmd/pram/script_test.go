package main

import (
	"errors"
	"flag"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

const repository = "../.."

var update = flag.Bool("update", false, "rewrite the expected files of transcripts")

// TestMain puts the real command on the PATH of every test.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pram": main}) }

// TestScripts runs the transcripts in every folder of testdata.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs(filepath.Join(repository, "examples"))
	require.NoError(t, err)
	folders := map[string][]string{}
	for _, script := range filesUnder(t, "testdata", ".txtar") {
		folders[filepath.Dir(script)] = append(folders[filepath.Dir(script)], script)
	}
	for folder, scripts := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files:         scripts,
				UpdateScripts: *update,
				Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
				Setup: func(env *testscript.Env) error {
					env.Setenv("EXAMPLES", examples)
					return nil
				},
			})
		})
	}
}

// expectStatus is the script command `status N COMMAND...`.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status, err := succeeded, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func filesUnder(t *testing.T, folder, suffix string) (paths []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, suffix) {
			paths = append(paths, path)
		}
		return err
	}))
	require.NotEmpty(t, paths)
	return paths
}
