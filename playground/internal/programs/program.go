// Package programs does what the editor's screen asks for: it checks the program as it is typed, runs it,
// records its replay, and measures how its costs grow and compare.
package programs

import (
	"maps"
	"slices"
	"strings"

	"pram"
	"pram/internal/report"
	"pram/internal/values"
	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/playground/internal/worker"
)

// Methods are this package's.
func Methods() worker.Methods {
	server := new(languageServer)
	return worker.Methods{
		"lsp": worker.Decoded(server.receive), "describe": worker.Decoded(describe), "read": worker.Decoded(read),
		"run": worker.Decoded(run), "json": worker.Decoded(reportJSON), "record": worker.Decoded(record),
		"compare": worker.Decoded(compare), "grow": worker.Decoded(grow),
	}
}

// program is the editor's text, with the controls as they were typed.
type program struct {
	Name, Text string
	Settings   map[string]string // by the names of the flags of `pram run`
	Values     map[string]string
}

func (p program) analyze(c worker.Call) *lang.Analysis {
	return lang.Analyze(diag.NewFile(p.Name, p.Text), worker.Loader(c.Open).Options())
}

func (p program) job(c worker.Call) (job pram.Job, err error) {
	analysis := p.analyze(c)
	if job.Program = analysis.Program(); job.Program == nil {
		return job, analysis.Errors
	}
	if job.Settings, err = p.settings(job.Program); err != nil {
		return job, err
	}
	data, err := (&values.Reader{Program: job.Program, Open: c.Open}).ReadAll(p.Settings["input"], p.assignments())
	job.Values, job.Notes = data.Values, data.Notes
	return job, err
}

func (p program) assignments() (all []string) {
	for _, name := range slices.Sorted(maps.Keys(p.Values)) {
		if value := strings.TrimSpace(p.Values[name]); value != "" {
			all = append(all, name+"="+value)
		}
	}
	return all
}

func (p program) settings(compiled *ir.Program) (pram.Settings, error) {
	s := worker.Settings()
	for _, name := range slices.Sorted(maps.Keys(p.Settings)) {
		if text := strings.TrimSpace(p.Settings[name]); text != "" {
			if err := set(&s, name, text); err != nil {
				return s, report.Fault(err).About(name)
			}
		}
	}
	return s, s.CheckNetwork(compiled)
}

func set(s *pram.Settings, name, text string) (err error) {
	switch name {
	case "model":
		s.Model, s.ModelSetBy = text, "Model:"
	case "machine":
		s.Machine = pram.MachineNamed(text)
	case "layout":
		s.Layout = text
	case "fail":
		s.Fail = []string{text}
	case "procs":
		s.Procs, err = values.AtLeast(1, text)
	case "seed":
		var seed int64
		seed, err = values.AtLeast(0, text)
		s.Seed = uint64(seed)
	case "input", "window": // of the data, and of the replay
	default:
		err = s.ReadPrice(name, text)
	}
	return err
}
