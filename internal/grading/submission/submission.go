// Package submission reads what a class handed in: files, folders, and the zips of Canvas and Moodle.
//
// It finds every file, also inside a student's own zip, and reads from its name who may have written it.
// That is only a claim. The gradebook confirms it, and the assignment says which files are programs.
package submission

import (
	"cmp"
	"path/filepath"
	"strings"

	"pram/lang/diag"
)

// MaxSize is the most bytes that a program may have.
const MaxSize = 256 << 10

// File is one file that was handed in.
type File struct {
	Path string // inside a zip, the zip's path and then the entry's
	Name string // as its author called it, without folders or what a platform added
	Author
	Upload  Upload   // whose name makes that claim
	Folders []string // the names of those around it, up to the one that was given

	Text  string
	Fault string // why it has no text
	Alone bool   // it was given by name, and nothing else was

	download   int   // which of the given folders and zips holds it
	attachment int64 // Canvas numbers files in the order of their upload
}

// Upload is what a platform named after its author: a file, or a zip or a folder around it.
type Upload struct {
	Path string
	Name string // without what the platform added
}

// Source is the file for the compiler. Its name hides the folders in which the staff keep it.
func (f *File) Source() *diag.File { return diag.NewFile(filepath.Base(f.Path), f.Text) }

// NamedAsProgram reports whether the file ends in .pram.
func (f *File) NamedAsProgram() bool { return strings.EqualFold(filepath.Ext(f.Name), ".pram") }

// Stem is the name without its endings, such as .pram.txt.
func (f *File) Stem() string {
	stem := strings.TrimSuffix(f.Name, filepath.Ext(f.Name))
	if strings.EqualFold(filepath.Ext(stem), ".pram") {
		return stem[:len(stem)-len(".pram")]
	}
	return stem
}

// ByAge orders one student's files as they were handed in. It is 0 where nothing tells.
func ByAge(a, b *File) int {
	return cmp.Or(cmp.Compare(a.attachment, b.attachment), cmp.Compare(a.download, b.download))
}
