package gradebook

import (
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"

	"pram/internal/grading/submission"
	"pram/lang/diag"
)

// feedbackStart opens a comment of ours, which a later run may replace. Moodle shows comments as HTML.
const feedbackStart = `<pre class="pram">`

// Mark is what one submission earned.
type Mark struct {
	File string
	submission.Author
	Score    float64 // from 0 to 1
	Feedback string
}

// Filled says what Fill did.
type Filled struct {
	Entered, Without int      // students who got a grade, and those whose row is unchanged
	Skipped          []string // each mark that found no place, and why
}

// Fill enters each student's best mark. The rows of students who have none stay as they are.
func (b *Book) Fill(marks []Mark) (Filled, error) {
	var filled Filled
	index, best := b.index(), map[*student]Mark{}
	for _, mark := range marks {
		s, problem := b.match(index, mark)
		if s == nil {
			filled.Skipped = append(filled.Skipped, mark.File+": "+problem)
		} else if earlier, ok := best[s]; !ok || mark.Score > earlier.Score {
			best[s] = mark
		}
	}
	if len(best) == 0 {
		return filled, diag.Misuse("no submission has a place in %s", b.name).
			Note("%s", strings.Join(filled.Skipped[:min(3, len(filled.Skipped))], "\n")).
			Hint("grade the zip that %s gives for this assignment, or name each file after its student's login", b.platform)
	}
	for s, mark := range best {
		b.enter(s, mark)
	}
	filled.Entered, filled.Without = len(best), len(b.students)-len(best)
	return filled, nil
}

// A key is a platform's id or, without a platform, a login.
type key struct {
	platform submission.Platform
	text     string
}

func (b *Book) index() map[key][]*student {
	index := map[key][]*student{}
	add := func(k key, s *student) {
		if k.text != "" && !slices.Contains(index[k], s) {
			index[k] = append(index[k], s)
		}
	}
	for k := range b.students {
		s := &b.students[k]
		add(key{b.platform, s.id}, s)
		for _, login := range s.logins {
			add(key{"", login}, s)
		}
	}
	return index
}

func (b *Book) match(index map[key][]*student, mark Mark) (_ *student, problem string) {
	k, wanted := key{mark.Platform, mark.ID}, fmt.Sprintf("the %s id %s", mark.Platform, mark.ID)
	if mark.Platform == "" {
		k.text = plain(strings.TrimSuffix(filepath.Base(mark.File), filepath.Ext(mark.File)))
		wanted = "the login " + k.text
	}
	switch found := index[k]; {
	case len(found) == 0:
		return nil, "no row has " + wanted
	case len(found) > 1:
		return nil, "several rows have " + wanted
	case found[0].locked != "":
		return nil, "the student " + found[0].locked
	default:
		return found[0], ""
	}
}

func (b *Book) enter(s *student, mark Mark) {
	s.row[b.column] = s.maximum.times(mark.Score)
	if b.comments < 0 {
		return
	}
	if old := s.row[b.comments]; plain(old) == "" || strings.HasPrefix(old, feedbackStart) {
		s.row[b.comments] = feedbackStart + html.EscapeString(mark.Feedback) + "</pre>"
	}
}
