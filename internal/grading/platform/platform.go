// Package platform writes grades as other systems read them, and packages an exercise for those that run graders.
package platform

import (
	"bytes"
	"context"
	"os"
	"runtime"

	"pram/internal/files"
	"pram/internal/grading/exercise"
	"pram/internal/grading/grade"
	"pram/lang/diag"
)

// Package is what a platform needs in order to grade an exercise, with no network and no compiler.
type Package struct {
	*exercise.Exercise
	grader  files.Folder // the program, and the exercise without its samples
	starter files.Entry
}

// NewPackage checks the exercise, and takes a Linux build of pram: by default, the one that is running.
func NewPackage(ctx context.Context, e *exercise.Exercise, binary string) (*Package, error) {
	own, err := e.Copy(exercise.SpecFile, exercise.ReferenceFile, exercise.CheckerFile, exercise.StarterFile)
	if err != nil {
		return nil, err
	}
	if _, err := grade.Prepare(ctx, e, 1); err != nil {
		return nil, err
	}
	program, err := linuxBuild(binary)
	grader := files.Folder{"pram": {Data: program, Executable: true}}
	grader.Add("exercise", own)
	return &Package{e, grader, own[exercise.StarterFile]}, err
}

func linuxBuild(path string) (program []byte, err error) {
	const advice = "pass --binary with the release of pram for linux/amd64"
	if path == "" {
		if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
			return nil, diag.Misuse("this pram would not run on the platform's machines").Hint(advice)
		}
		if path, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	if program, err = os.ReadFile(path); err == nil && !bytes.HasPrefix(program, []byte("\x7fELF")) {
		return nil, diag.Misuse("%s is not a program for Linux", path).Hint(advice)
	}
	return program, err
}

// preamble lets a script find its files from its own place, so that it also runs in a copy of the
// platform's folders. It keeps a greedy submission's garbage well within Gradescope's 768 MB.
const preamble = `#!/bin/sh
set -eu
cd "$(dirname "$0")"
export GOMEMLIMIT=400MiB
`

func script(body string) files.Entry {
	return files.Entry{Data: []byte(preamble + body), Executable: true}
}
