// Package submission finds students' programs in files, folders, and the zips of Canvas and Moodle.
package submission

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pram/internal/files"
	"pram/lang/diag"
)

// MaxSize is the most bytes that a submission may have.
const MaxSize = 256 << 10

// Platform is the system that named a file.
type Platform string

// The platforms whose file names say who handed a file in.
const (
	Canvas Platform = "Canvas"
	Moodle Platform = "Moodle"
)

// Author is who handed a file in, as far as its name tells. It is zero for a plain file.
type Author struct {
	Platform Platform `json:"platform,omitempty"`
	Student  string   `json:"student,omitempty"`
	ID       string   `json:"id,omitempty"`
	Late     bool     `json:"late,omitempty"`
}

// Submission is one program. Its text is read only when it is graded, so a class takes little memory.
type Submission struct {
	File string // its path; inside a zip, the zip's path and then the entry's
	Author
	open func() (io.ReadCloser, error)
}

// FromText is a submission that is already in memory.
func FromText(name, text string) Submission {
	return Submission{File: name, open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}

// Read returns the program. An error is the submission's own, and no reason to stop grading.
func (s Submission) Read() (*diag.File, error) {
	stream, err := s.open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	text, err := files.Decode(s.Name(), stream, MaxSize)
	if err != nil {
		return nil, err
	}
	if strings.ContainsRune(text, 0) {
		return nil, diag.Misuse("%s is not a text file", s.Name()).Hint("hand in the .pram file itself")
	}
	return diag.NewFile(s.Name(), text), nil
}

// Name is the file's name without its folders.
func (s Submission) Name() string { return filepath.Base(s.File) }

// Only picks one student's program from all that the student handed in: the only one, or else
// the one with the expected name. Failing both, reading the result tells the student what to do.
func Only(all []Submission, expected string) Submission {
	if len(all) > 1 {
		all = slices.DeleteFunc(slices.Clone(all), func(s Submission) bool { return !strings.EqualFold(s.Name(), expected) })
	}
	if len(all) == 1 {
		return all[0]
	}
	return Submission{File: expected, open: func() (io.ReadCloser, error) {
		return nil, diag.Misuse("cannot tell which file to grade").Hint("hand in one file, named %s", expected)
	}}
}

// authorPattern matches Canvas's `name[_LATE]_user_attachment_file` and Moodle's
// `Full Name_id_assignsubmission_file`. The shortest name wins, because the student chooses the rest.
func authorPattern() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?)_(LATE_)?(\d+)_(?:(assignsubmission_)|\d+_|(?:text|link)\.html$)`)
}

// authorOf reads a path from the outside in. Only Moodle names folders.
func authorOf(pattern *regexp.Regexp, slashed string) Author {
	parts := strings.Split(slashed, "/")
	for k, part := range parts {
		switch match := pattern.FindStringSubmatch(part); {
		case match == nil:
		case match[4] != "":
			return Author{Platform: Moodle, Student: match[1], ID: match[3]}
		case k == len(parts)-1:
			return Author{Platform: Canvas, Student: match[1], ID: match[3], Late: match[2] != ""}
		}
	}
	return Author{}
}
