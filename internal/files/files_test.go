package files_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pram/internal/files"
	"pram/lang/diag"
)

func TestDecodeGivesTheSameTextForEveryEncoding(t *testing.T) {
	for _, saved := range []string{"é1", "\xef\xbb\xbfé1", "\xff\xfe\xe9\x001\x00", "\xfe\xff\x00\xe9\x001"} {
		text, err := files.Decode("a", strings.NewReader(saved), 3)
		require.NoError(t, err)
		assert.Equal(t, "é1", text)
	}
}

func TestDecodeRefusesOneByteTooMany(t *testing.T) {
	_, err := files.Decode("a", strings.NewReader("1234"), 3)
	var fault *diag.Error
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, diag.Limit, fault.Kind)
}

func TestReadTextNamesTheMissingFile(t *testing.T) {
	_, err := files.ReadText("absent.txt", 10)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "cannot read absent.txt")
}

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, _ = io.WriteString(w, text)
		return err
	}
}

func csv(path string) files.Report { return files.Report{Path: path, Format: files.CSV} }

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "grades.csv")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func assertHolds(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	path := oldFile(t)
	err := csv(path).Write(nil, writing(strings.Repeat("new", 1e5), errors.New("disk full")))
	require.ErrorContains(t, err, "disk full")
	assertHolds(t, path, "old")
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestWriteRefusesAnInputUnderAnotherName(t *testing.T) {
	path := oldFile(t)
	require.NoError(t, os.Link(path, path+".link"))
	require.ErrorContains(t, csv(path+".link").Write([]string{path}, writing("new", nil)), "is an input")
	assertHolds(t, path, "old")
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no Unix permissions")
	}
	path := oldFile(t)
	require.NoError(t, os.Symlink(path, path+".link"))
	require.NoError(t, csv(path+".link").Write(nil, writing("new", nil)))
	assertHolds(t, path, "new")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
}

func TestCheckRefusesFoldersAndMissingFolders(t *testing.T) {
	require.ErrorContains(t, files.Check(nil, csv(t.TempDir())), "is a folder")
	require.ErrorIs(t, files.Check(nil, csv(filepath.Join(t.TempDir(), "absent", "a"))), fs.ErrNotExist)
}

func TestAReportReplacesOnlyItsOwnFormat(t *testing.T) {
	for _, c := range []struct {
		name, old string
		format    files.Format
		replaced  bool
	}{
		{"a.pram", "output x = 1", files.XML, false},
		{"A.PRAM", "", files.XML, false},
		{"solution.pram.txt", "output x = (", files.CSV, false},
		{"solution", "{ output x = 1 }", files.JSON, false},
		{"class.zip", "PK", files.XML, false},
		{"numbers.csv", "1,2", files.HTML, false},
		{"OLD.XML", "edited", files.XML, true},
		{"results", "<?xml version", files.XML, true},
		{"page", "<!DOCTYPE html>", files.HTML, true},
		{"trace.out", "{\n  \"traceEvents\"", files.JSON, true},
		{"tmp.Xq3", "", files.CSV, true},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		require.NoError(t, os.WriteFile(path, []byte(c.old), 0o600))
		err := files.Report{Path: path, Format: c.format}.Write(nil, writing("new", nil))
		assert.Equal(t, c.replaced, err == nil, "%s: %v", c.name, err)
		assertHolds(t, path, map[bool]string{true: "new", false: c.old}[c.replaced])
	}
}

func TestAReportDoesNotReachAProgramThroughALink(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.pram", []byte("old"), 0o600))
	if os.Symlink("a.pram", "out.csv") != nil {
		t.Skip("this system has no symbolic links")
	}
	require.ErrorContains(t, csv("out.csv").Write(nil, writing("new", nil)), "a program's name")
	assertHolds(t, "a.pram", "old")
}

func TestALedgerReplacesOnlyWhatItWrote(t *testing.T) {
	path := oldFile(t)
	open := func() *files.Ledger { return files.OpenLedger(filepath.Dir(path)) }
	require.ErrorIs(t, open().Write(path, nil, "first", false), files.ErrNotOurs)
	require.ErrorContains(t, open().Write(path, []string{path}, "first", true), "is an input")
	require.NoError(t, open().Write(path, nil, "old", false), "the same text loses nothing")
	require.NoError(t, open().Write(path, nil, "second", false))
	require.ErrorIs(t, new(files.Ledger).Write(path, nil, "third", false), files.ErrNotOurs)

	require.NoError(t, os.WriteFile(path, []byte("edited"), 0o600))
	require.ErrorIs(t, open().Write(path, nil, "third", false), files.ErrNotOurs)
	assertHolds(t, path, "edited")
	require.NoError(t, open().Write(path, nil, "third", true))
	assertHolds(t, path, "third")
	assert.True(t, open().Owns(path))
}

func TestAFolderIsNeverReplaced(t *testing.T) {
	parent := t.TempDir()
	target := filepath.Join(parent, "hw")
	require.NoError(t, files.Folder{"a/b.txt": files.Text("first")}.Write(target))
	require.ErrorContains(t, files.Folder{"a/b.txt": files.Text("second")}.Write(target), "already exists")
	require.Error(t, files.Folder{"a": files.Text("a file"), "a/b": files.Text("and a folder")}.Write(target+"2"))
	kept, err := os.ReadFile(filepath.Join(target, "a", "b.txt"))
	require.NoError(t, err)
	assert.Equal(t, "first", string(kept))
	beside, err := os.ReadDir(parent)
	require.NoError(t, err)
	assert.Len(t, beside, 1)
}
