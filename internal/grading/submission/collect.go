package submission

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pram/internal/files"
	"pram/lang/diag"
)

// Nothing in a zip is ever written to disk.
const (
	maxEntries      = 50_000    // in all that is given
	maxUnpacked     = 256 << 20 // of all its texts
	maxInnerEntries = 1000      // in a student's own zip, with those inside it
	maxInnerSize    = 32 << 20  // of that zip, and of all that is read from it
	maxZipDepth     = 3
)

var errTooMuch = errors.New("it holds too many files, or too much text")

// A collector gathers files until it has no room left.
type collector struct {
	found          []*File
	entries, bytes int
}

// An opener opens a file on the disk or in a zip.
type opener func() (io.ReadCloser, error)

// Collect reads the files under some paths, in the order given.
func Collect(paths []string) ([]*File, error) {
	c := &collector{entries: maxEntries, bytes: maxUnpacked}
	for k, name := range paths {
		if err := c.addGiven(name, k, len(paths) == 1); err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			return nil, diag.Misuse("cannot read %s: %v", name, err)
		}
	}
	dropFalseClaims(c.found)
	return c.found, nil
}

// dropFalseClaims finds the names that only look like Canvas's, as lab_1_2_sum.pram does. Canvas never
// gives one name to two files that differ.
func dropFalseClaims(found []*File) {
	texts, common := map[string]string{}, map[string]bool{}
	for _, f := range found {
		name := filepath.Base(f.Path)
		text, seen := texts[name]
		texts[name], common[name] = f.Text, common[name] || seen && text != f.Text
	}
	for _, f := range found {
		if common[filepath.Base(f.Path)] && f.Platform == Canvas && f.Upload.Path == f.Path {
			f.DropClaim()
		}
	}
}

func (c *collector) addGiven(name string, download int, alone bool) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	parent := filepath.Dir(filepath.Clean(name))
	around := File{Path: parent}
	for part := range strings.SplitSeq(filepath.ToSlash(parent), "/") {
		around.claim(part, true)
	}
	if info.IsDir() {
		around.download = download
		return c.addFolder(around.child(filepath.Base(name), true))
	}
	around.Folders = []string{filepath.Base(parent)}
	file := around.child(filepath.Base(name), false)
	if isZip(name) {
		err := c.addDownload(file, download)
		if !errors.Is(err, zip.ErrFormat) || file.Platform == "" || alone {
			return err
		}
	}
	file.Alone = alone
	return c.add(file, onDisk(name), 0)
}

// child is a file or a folder in this one, which is a folder or a zip.
func (f File) child(name string, isFolder bool) File {
	f.Path, f.Name = filepath.Join(f.Path, name), name
	if f.claim(name, isFolder); isFolder {
		f.Folders = append(slices.Clip(f.Folders), name)
	}
	return f
}

// descendant is the file at a slash-separated path below this folder or zip.
func (f File) descendant(inner string) File {
	parts := strings.Split(inner, "/")
	for k, part := range parts {
		f = f.child(part, k < len(parts)-1)
	}
	return f
}

func onDisk(name string) opener { return func() (io.ReadCloser, error) { return os.Open(name) } }

// addFolder follows no link inside the folder, since a student's could point at the reference solution.
func (c *collector) addFolder(folder File) error {
	return fs.WalkDir(os.DirFS(folder.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case isClutter(name) && entry.IsDir():
			return fs.SkipDir
		case isClutter(name) || !entry.Type().IsRegular():
			return nil
		}
		file := folder.descendant(name)
		return c.add(file, onDisk(file.Path), 0)
	})
}

// addDownload reads a zip that was given by name. It is a platform's download if the files in it
// have a platform's names, whatever it is called itself.
func (c *collector) addDownload(file File, download int) error {
	archive, err := zip.OpenReader(file.Path)
	if err != nil {
		return err
	}
	defer archive.Close()
	file.download = download
	unnamed := File{Path: file.Path, download: download}
	if slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return unnamed.descendant(entryPath(entry)).Platform != "" }) {
		file = unnamed
	}
	return c.addEntries(file, &archive.Reader, 0)
}

func entryPath(entry *zip.File) string {
	return path.Clean("/" + strings.ReplaceAll(entry.Name, `\`, "/"))[1:]
}

func (c *collector) addEntries(file File, archive *zip.Reader, depth int) error {
	file.Folders = append(slices.Clip(file.Folders), file.Stem())
	for _, entry := range slices.SortedStableFunc(slices.Values(archive.File), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) }) {
		if inner := entryPath(entry); entry.Mode().IsRegular() && !isClutter(inner) {
			if err := c.add(file.descendant(inner), entry.Open, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// add reads a file. What is wrong with it is noted in the file, and is no reason to stop grading.
func (c *collector) add(file File, open opener, depth int) error {
	var err error
	if c.entries--; isZip(file.Name) && depth < maxZipDepth {
		if err = c.addInnerZip(file, open, depth+1); err == nil {
			return c.checkRoom()
		}
	} else {
		file.Text, err = readText(open)
	}
	if err != nil {
		file.Fault = err.Error()
	}
	c.found, c.bytes = append(c.found, &file), c.bytes-len(file.Text)
	return c.checkRoom()
}

func (c *collector) checkRoom() error {
	if c.entries < 0 || c.bytes < 0 {
		return errTooMuch
	}
	return nil
}

// addInnerZip gives a student's zip room of its own, so that a huge one holds only that student.
func (c *collector) addInnerZip(file File, open opener, depth int) error {
	stream, err := open()
	if err != nil {
		return err
	}
	defer stream.Close()
	data, err := io.ReadAll(io.LimitReader(stream, maxInnerSize))
	if depth > 1 {
		c.bytes -= len(data)
	}
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("it is damaged, or larger than %d MiB", maxInnerSize>>20)
	}
	inner := &collector{entries: maxInnerEntries, bytes: maxInnerSize}
	if err := inner.addEntries(file, archive, depth); err != nil {
		return err
	}
	if len(inner.found) == 0 {
		return errors.New("it is empty")
	}
	for _, found := range inner.found {
		c.found, c.entries, c.bytes = append(c.found, found), c.entries-1, c.bytes-len(found.Text)
	}
	return nil
}

func readText(open opener) (string, error) {
	stream, err := open()
	if err != nil {
		return "", err
	}
	defer stream.Close()
	text, err := files.Decode("it", stream, MaxSize)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return "", errors.New(fault.Message)
	}
	switch {
	case strings.ContainsRune(text, 0) || strings.HasPrefix(text, "%PDF"):
		return "", errors.New("it is not a text file")
	case strings.HasPrefix(text, `{\rtf`):
		return "", errors.New("it is rich text, not plain text")
	case err == nil && strings.TrimSpace(text) == "":
		return text, errors.New("it is empty")
	}
	return text, err
}

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// isClutter tells what editors, git and macOS leave beside a student's files.
func isClutter(slashed string) bool {
	return strings.Contains("/"+slashed, "/.") || strings.Contains("/"+slashed+"/", "/__MACOSX/") || strings.HasSuffix(slashed, "~")
}
