package submission

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pram/lang/diag"
)

// The limits on one zip. Nothing in a zip is ever written to disk.
const (
	maxEntries  = 50_000
	maxUnpacked = 256 << 20
)

// Class is the submissions found under some paths. Close it once they are read.
type Class struct {
	Submissions []Submission
	given       []string
	zips        []*zip.ReadCloser
}

// Collect finds the submissions in files, folders and zips, in the order given.
func Collect(paths []string) (*Class, error) {
	class := &Class{given: paths}
	for _, name := range paths {
		found, err := class.find(name)
		if err != nil {
			class.Close()
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				name, err = pathErr.Path, pathErr.Err
			}
			return nil, diag.Misuse("cannot read %s: %v", name, err)
		}
		class.Submissions = append(class.Submissions, found...)
	}
	return class, nil
}

// Choose keeps every submission or, for a platform that grades one student, that student's program.
func (c *Class) Choose(oneStudent bool, expected string) ([]Submission, error) {
	found := c.Submissions
	otherStudent := func(s Submission) bool { return s.ID != "" && found[0].ID != "" && s.ID != found[0].ID }
	switch {
	case oneStudent && (len(c.given) > 1 || slices.ContainsFunc(found, otherStudent)):
		return nil, diag.Misuse("Gradescope and PrairieLearn take one student's results at a time").
			Hint("give one file or one student's folder; for a class use --csv, --junit or --gradebook")
	case oneStudent:
		return []Submission{Only(found, expected)}, nil
	case len(found) == 0:
		return nil, diag.Misuse("there is no .pram file in %s", strings.Join(c.given, " or "))
	}
	return found, nil
}

// Paths lists what was given and what was found, which no output may replace.
func (c *Class) Paths() []string {
	paths := slices.Clone(c.given)
	for _, one := range c.Submissions {
		paths = append(paths, one.File)
	}
	return paths
}

// Close closes the zips.
func (c *Class) Close() {
	for _, archive := range c.zips {
		_ = archive.Close() // it was only read
	}
}

func (c *Class) find(name string) ([]Submission, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return inFolder(name)
	case strings.EqualFold(filepath.Ext(name), ".zip"):
		return c.inZip(name)
	}
	return withAuthors([]Submission{onDisk(name)}), nil
}

func onDisk(name string) Submission {
	return Submission{File: name, open: func() (io.ReadCloser, error) { return os.Open(name) }}
}

// inFolder follows no link inside the folder, since a student's could point at the reference solution.
func inFolder(folder string) ([]Submission, error) {
	var all []Submission
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !isClutter(name) {
			all = append(all, onDisk(filepath.Join(folder, name)))
		}
		return err
	})
	return programs(withAuthors(all)), err
}

func (c *Class) inZip(name string) ([]Submission, error) {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, err
	}
	c.zips = append(c.zips, archive)
	var all []Submission
	var unpacked uint64
	for _, entry := range archive.File {
		inner := path.Clean("/" + strings.ReplaceAll(entry.Name, `\`, "/"))
		if !entry.FileInfo().IsDir() && !isClutter(inner) {
			all = append(all, Submission{File: name + inner, open: entry.Open})
			unpacked += min(entry.UncompressedSize64, MaxSize)
		}
	}
	if len(all) > maxEntries || unpacked > maxUnpacked {
		return nil, errors.New("a zip may hold 50,000 files and 256 MiB of programs; split it")
	}
	slices.SortStableFunc(all, func(a, b Submission) int { return strings.Compare(a.File, b.File) })
	return programs(withAuthors(all)), nil
}

// isClutter tells what editors, git and macOS leave beside a student's files.
func isClutter(slashed string) bool {
	return slashed != "." && strings.Contains("/"+slashed, "/.") || strings.Contains(slashed, "__MACOSX/")
}

func withAuthors(all []Submission) []Submission {
	pattern := authorPattern()
	for k := range all {
		all[k].Author = authorOf(pattern, filepath.ToSlash(all[k].File))
	}
	return all
}

// programs keeps the .pram files. A student who has none keeps one other file, and so gets a grade and a reason.
func programs(all []Submission) []Submission {
	isProgram := func(s Submission) bool { return strings.EqualFold(filepath.Ext(s.File), ".pram") }
	served := map[Author]bool{{}: true}
	for _, s := range all {
		served[s.Author] = served[s.Author] || isProgram(s)
	}
	var kept []Submission
	for _, s := range all {
		if isProgram(s) || !served[s.Author] {
			kept, served[s.Author] = append(kept, s), true
		}
	}
	return kept
}
