package files

import (
	"archive/zip"
	"crypto/rand"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"pram/lang/diag"
)

// Folder is a tree of files to write, by slash-separated path.
type Folder map[string]Entry

// Entry is one file of a Folder.
type Entry struct {
	Data       []byte
	Executable bool
}

// Text is an ordinary file.
func Text(text string) Entry { return Entry{Data: []byte(text)} }

func (e Entry) mode() fs.FileMode {
	if e.Executable {
		return 0o755
	}
	return 0o644
}

// Names lists the files in order.
func (f Folder) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Add puts another folder inside this one.
func (f Folder) Add(under string, inner Folder) {
	for name, entry := range inner {
		f[path.Join(under, name)] = entry
	}
}

// Write makes the folder whole or not at all, and never replaces anything.
func (f Folder) Write(target string) error {
	target = filepath.Clean(target)
	if _, err := os.Lstat(target); err == nil {
		return diag.Misuse("%s already exists", target).Hint("remove it, or choose another name")
	}
	if err := f.build(target); err != nil {
		return failure("write", target, err)
	}
	return nil
}

func (f Folder) build(target string) error {
	draft := filepath.Join(filepath.Dir(target), ".pram-"+rand.Text())
	defer os.RemoveAll(draft)
	for name, entry := range f {
		file := filepath.Join(draft, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, entry.Data, entry.mode()); err != nil {
			return err
		}
	}
	return os.Rename(draft, target)
}

// Zip writes the folder's files at the root of an archive.
func (f Folder) Zip(w io.Writer) error {
	const firstDay = 1<<5 | 1 // 1980-01-01: a valid date that keeps the archive reproducible
	archive := zip.NewWriter(w)
	for _, name := range f.Names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, ModifiedDate: firstDay}
		header.SetMode(f[name].mode())
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(f[name].Data); err != nil {
			return err
		}
	}
	return archive.Close()
}
