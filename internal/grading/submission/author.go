package submission

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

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
	// Student may be a group's name. From a Canvas quiz it ends in the id, and only a roster can tell where that starts.
	Student   string `json:"student,omitempty"`
	ID        string `json:"id,omitempty"`
	Late      bool   `json:"late,omitempty"`
	Anonymous bool   `json:"anonymous,omitempty"`
}

// String is empty for a plain file.
func (a Author) String() string {
	if a.ID == "" {
		return a.Student
	}
	return a.Student + " (" + a.ID + ")"
}

// A scheme is how a platform starts the name of a file, or in Moodle of a folder.
type scheme struct {
	platform Platform
	start    *regexp.Regexp
}

var schemes = sync.OnceValue(func() []scheme {
	const upload = `(?:(?P<attachment>\d+)_|(?:text|link)\.html$)`
	return []scheme{
		{Canvas, regexp.MustCompile(`^(?P<late>LATE_)?(?P<student>(?P<anonymous>anon))_(?P<id>[[:alnum:]]+)_` + upload)},
		{Canvas, regexp.MustCompile(`^(?P<student>.*?\d)_question_\d+_(?P<attachment>\d+)_`)},
		{Canvas, regexp.MustCompile(`^(?P<student>.*?)_(?P<late>(?i)LATE_)?(?P<id>\d+)_` + upload)},
		// The group of those who are in no group has no id.
		{Moodle, regexp.MustCompile(`^(?P<student>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]*_?`)},
	}
})

// dated matches a name whose numbers are a date, as in notes_2027_01_05.pdf, and so are no ids.
var dated = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^_20\d\d_[01]?\d_[0-3]?\d(?:\D|$)`) })

// claim reads the name of a file, a zip or a folder, unless an outer one has already said whose the file is.
// The scheme that ends first wins, because the student chooses the rest.
func (f *File) claim(name string, isFolder bool) {
	if f.Platform != "" {
		return
	}
	end := len(name) + 1
	for _, s := range schemes() {
		match := s.start.FindStringSubmatch(name)
		if match == nil || len(match[0]) >= end || isFolder && s.platform != Moodle {
			continue
		}
		part := func(group string) string {
			if at := s.start.SubexpIndex(group); at >= 0 {
				return match[at]
			}
			return ""
		}
		if dated().MatchString(strings.TrimPrefix(name, part("student"))) {
			continue
		}
		end, f.Author = len(match[0]), Author{s.platform, part("student"), part("id"), part("late") != "", part("anonymous") != ""}
		f.Upload = Upload{f.Path, name[end:]}
		f.attachment, _ = strconv.ParseInt(part("attachment"), 10, 64)
	}
	if !isFolder && end < len(name) {
		f.Name = name[end:]
	}
}

// TellsLateness reports whether the name would say so if the file were late. That of a Canvas quiz does not.
func (a Author) TellsLateness() bool { return a.Platform == Canvas && a.ID != "" }

// MayBePlain reports whether nothing but two numbers in its name makes the claim.
func (a Author) MayBePlain() bool { return a.TellsLateness() && !a.Late && !a.Anonymous }

// DropClaim makes it a plain file.
func (f *File) DropClaim() { f.Author, f.Name, f.attachment = Author{}, filepath.Base(f.Path), 0 }
