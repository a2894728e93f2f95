package submission

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func zipOf(t *testing.T, entries map[string]string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "class.zip")
	file, err := os.Create(name)
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	for entry, text := range entries {
		w, err := archive.Create(entry)
		require.NoError(t, err)
		_, err = w.Write([]byte(text))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())
	return name
}

func collect(t *testing.T, paths ...string) []Submission {
	t.Helper()
	class, err := Collect(paths)
	require.NoError(t, err)
	t.Cleanup(class.Close)
	return class.Submissions
}

func TestNamesTellTheAuthor(t *testing.T) {
	for name, want := range map[string]Author{
		"student1_101_9001_scan.pram":                             {Canvas, "student1", "101", false},
		"student2_LATE_102_9002_scan-1.pram":                      {Canvas, "student2", "102", true},
		"student3_103_text.html":                                  {Canvas, "student3", "103", false},
		"student1_101_9001_other_7_assignsubmission_file_a.pram":  {Canvas, "student1", "101", false},
		"Student Één_7_assignsubmission_file/scan.pram":           {Moodle, "Student Één", "7", false},
		"Student 2_8_assignsubmission_file_/other_101_9001_.pram": {Moodle, "Student 2", "8", false},
		"Student 3_9_assignsubmission_file_scan.pram":             {Moodle, "Student 3", "9", false},
		"hw_2027_01_spring/scan.pram":                             {},
	} {
		assert.Equal(t, want, authorOf(authorPattern(), name), name)
	}
}

func TestEveryStudentInAZipGetsASubmission(t *testing.T) {
	found := collect(t, zipOf(t, map[string]string{
		"student1_101_1_notes.pdf":          "%PDF\x00",
		"student1_101_2_scan.PRAM":          "\ufeffoutput x = 1",
		"student2_102_3_scan.docx":          "PK\x00\x00",
		"__MACOSX/._student1_101_2_a.pram":  "\x00",
		"README.txt":                        "not a submission",
		"student3_103_4_endless_blank.pram": strings.Repeat(" ", 20*MaxSize),
	}))
	require.Len(t, found, 3)
	file, err := found[0].Read()
	require.NoError(t, err)
	assert.Equal(t, "output x = 1", file.Text)
	_, err = found[1].Read()
	require.ErrorContains(t, err, "not a text file")
	_, err = found[2].Read()
	require.ErrorContains(t, err, "endless_blank.pram")
}

func TestAZipStaysInsideItself(t *testing.T) {
	name := zipOf(t, map[string]string{"../../up.pram": "", `..\..\back.pram`: "", "/root.pram": ""})
	var names []string
	for _, s := range collect(t, name) {
		names = append(names, strings.TrimPrefix(s.File, name))
	}
	assert.Equal(t, []string{"/back.pram", "/root.pram", "/up.pram"}, names)
	beside, err := os.ReadDir(filepath.Dir(name))
	require.NoError(t, err)
	assert.Len(t, beside, 1)
}

func TestAZipThatExpandsTooFarIsRefused(t *testing.T) {
	name := filepath.Join(t.TempDir(), "class.zip")
	file, err := os.Create(name)
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	for k := range maxUnpacked/MaxSize + 1 {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(k, ".pram"), Method: zip.Deflate, UncompressedSize64: 1 << 30})
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())
	_, err = Collect([]string{name})
	require.ErrorContains(t, err, "256 MiB")
}

func TestAFolderIsSearchedButNoLinkIsFollowed(t *testing.T) {
	folder, reference := t.TempDir(), filepath.Join(t.TempDir(), "reference.pram")
	require.NoError(t, os.Mkdir(filepath.Join(folder, "student1"), 0o755))
	for _, name := range []string{reference, filepath.Join(folder, "student1", "scan.pram"), filepath.Join(folder, "notes.txt")} {
		require.NoError(t, os.WriteFile(name, nil, 0o644))
	}
	if err := os.Symlink(reference, filepath.Join(folder, "link.pram")); err != nil {
		t.Skip("no links here:", err)
	}
	found := collect(t, folder)
	require.Len(t, found, 1)
	assert.Equal(t, "scan.pram", found[0].Name())
}

func TestOnlyPicksOneProgramOrSaysWhyNot(t *testing.T) {
	draft, final := FromText("draft.pram", ""), FromText("a/Scan.pram", "")
	assert.Equal(t, draft.File, Only([]Submission{draft}, "scan.pram").File)
	assert.Equal(t, final.File, Only([]Submission{draft, final}, "scan.pram").File)
	for _, unclear := range [][]Submission{nil, {draft, draft}} {
		_, err := Only(unclear, "scan.pram").Read()
		require.ErrorContains(t, err, "cannot tell which file")
	}
}
