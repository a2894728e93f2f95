package exercise

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"pram/internal/files"
	"pram/lang/diag"
)

// Template is the shipped exercise whose exercise.toml explains itself.
const Template = "sum"

// Scaffold is a copy of the exercise with a secret of its own.
func (e *Exercise) Scaffold() (files.Folder, error) {
	folder, err := e.Copy(e.ownFiles()...)
	if err != nil {
		return nil, err
	}
	secret := `secret = "` + rand.Text() + `"`
	line := regexp.MustCompile(`(?m)^[ \t]*secret[ \t]*=.*$`)
	if line.MatchString(e.source.Text) {
		folder[SpecFile] = files.Text(line.ReplaceAllLiteralString(e.source.Text, secret))
	} else {
		folder[SpecFile] = files.Text(secret + "\n" + e.source.Text)
	}
	return folder, nil
}

// Copy holds those of the named files that the exercise has. A handout has no staff's copy.
func (e *Exercise) Copy(names ...string) (files.Folder, error) {
	if e.Reference == nil {
		return nil, diag.Misuse("%s is a handout: it has no %s", e.Folder, ReferenceFile)
	}
	folder := files.Folder{}
	for _, name := range names {
		if !e.has(name) {
			continue
		}
		file, err := e.File(name)
		if err != nil {
			return nil, err
		}
		folder[name] = files.Text(file.Text)
	}
	return folder, nil
}

// Handout is the students' copy, given what Cases returned. Its exercise.toml is written anew,
// so that the staff's comments stay behind too.
func (e *Exercise) Handout(cases [][]*Case) (files.Folder, error) {
	folder, err := e.Copy(StarterFile, CheckerFile)
	if err != nil {
		return nil, err
	}
	public := e.Spec
	public.Secret, public.Tests = "", slices.DeleteFunc(slices.Clone(e.Tests), func(t Test) bool { return t.Hidden })
	if !slices.ContainsFunc(public.Tests, func(t Test) bool { return t.Worth() > 0 }) {
		return nil, e.fault("hidden", "a handout needs a visible test that is worth points")
	}
	var spec strings.Builder
	encoder := toml.NewEncoder(&spec)
	encoder.Indent = ""
	if err := encoder.Encode(public); err != nil {
		return nil, err
	}
	stored, err := e.visibleAnswers(cases)
	folder[SpecFile], folder[AnswersFile], folder["README.md"] = files.Text(spec.String()), files.Entry{Data: stored}, files.Text(e.readme())
	return folder, err
}
