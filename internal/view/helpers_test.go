package view

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"pram"
	"pram/internal/values"
	"pram/lang/diag"
	"pram/lang/ir"
)

// example is a job for one of the embedded examples.
func example(t testing.TB, name string, assignments ...string) pram.Job {
	t.Helper()
	program, err := new(pram.Loader).Load(name)
	require.NoError(t, err)
	return jobOf(t, program, assignments)
}

// source is a job for a text.
func source(t testing.TB, text string, assignments ...string) pram.Job {
	t.Helper()
	program, err := pram.Compile(diag.NewFile("test.pram", text))
	require.NoError(t, err)
	return jobOf(t, program, assignments)
}

func jobOf(t testing.TB, program *ir.Program, assignments []string) pram.Job {
	t.Helper()
	given, err := values.Read(program, "", assignments)
	require.NoError(t, err)
	return pram.Job{Program: program, Settings: pram.Defaults(), Values: given.Values}
}

func on(network string, procs int64, job pram.Job) pram.Job {
	job.Settings.Machine, job.Settings.Procs = network, procs
	return job
}

// record runs a job, which may fail once it has started.
func record(t testing.TB, job pram.Job, window Window) *Recording {
	t.Helper()
	r, err := Record(t.Context(), job, Options{Page: true, Window: window})
	require.NotNil(t, r, "%v", err)
	require.NotNil(t, r.page, "%v", err)
	return r
}

func pageText(t *testing.T, r *Recording) []byte {
	t.Helper()
	var page bytes.Buffer
	require.NoError(t, r.WritePage(&page))
	return page.Bytes()
}

func decode[T any](t *testing.T, encoded []json.RawMessage) []T {
	t.Helper()
	items := make([]T, len(encoded))
	for k := range items {
		require.NoError(t, json.Unmarshal(encoded[k], &items[k]))
	}
	return items
}
