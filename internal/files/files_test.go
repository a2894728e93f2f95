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
	err := files.Write(path, nil, writing(strings.Repeat("new", 1e5), errors.New("disk full")))
	require.ErrorContains(t, err, "disk full")
	assertHolds(t, path, "old")
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestWriteRefusesAnInputUnderAnotherName(t *testing.T) {
	path := oldFile(t)
	require.NoError(t, os.Link(path, path+".link"))
	require.ErrorContains(t, files.Write(path+".link", []string{path}, writing("new", nil)), "is an input")
	assertHolds(t, path, "old")
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no Unix permissions")
	}
	path := oldFile(t)
	require.NoError(t, os.Symlink(path, path+".link"))
	require.NoError(t, files.Write(path+".link", nil, writing("new", nil)))
	assertHolds(t, path, "new")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
}

func TestCheckOutputRefusesFoldersAndMissingFolders(t *testing.T) {
	require.ErrorContains(t, files.CheckOutput(t.TempDir(), nil), "is a folder")
	require.ErrorIs(t, files.CheckOutput(filepath.Join(t.TempDir(), "absent", "a"), nil), fs.ErrNotExist)
}
