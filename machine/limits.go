package machine

import (
	"cmp"
	"strconv"

	"pram/lang/diag"
)

// Limits stop a run that has gone wrong. A zero field means its default.
type Limits struct {
	Steps int64
	Work  int64
	// Effort counts all that the simulator does, also what the model leaves free, in units of
	// very roughly a nanosecond. It does not depend on the computer.
	Effort     int64
	Processors int64 // alive at once, active or not
	Memory     int64 // bytes of cells, frames and pending writes
	Depth      int64 // of calls
	Print      int64 // bytes
}

// DefaultLimits lets a scan of 2^24 cells run, keeps the process under 1 GB, and ends an endless
// loop within about half a minute.
func DefaultLimits() Limits {
	return Limits{
		Steps: 2_000_000_000, Work: 20_000_000_000, Effort: 20_000_000_000,
		Processors: 1 << 27, Memory: 768 << 20, Depth: 200_000, Print: 16 << 20,
	}
}

func (l Limits) orDefaults() Limits {
	d := DefaultLimits()
	return Limits{
		cmp.Or(l.Steps, d.Steps), cmp.Or(l.Work, d.Work), cmp.Or(l.Effort, d.Effort), cmp.Or(l.Processors, d.Processors),
		cmp.Or(l.Memory, d.Memory), cmp.Or(l.Depth, d.Depth), cmp.Or(l.Print, d.Print),
	}
}

// overLimit is the error for passing the limit that the flag --max-NAME sets.
func overLimit(name string, limit int64) *diag.Error {
	const endless = "look for a loop that never ends"
	text := map[string][2]string{
		"steps":      {"the run takes more than %s steps", endless},
		"work":       {"the run does more than %s units of work", endless},
		"effort":     {"the run needs more than %s units of effort, which also counts free statements", endless},
		"processors": {"the run needs more than %s processors at once", "check the range, or give each processor a block of the items"},
		"memory":     {"the run needs more than %s bytes of memory", "try a smaller size"},
		"depth":      {"calls are nested more than %s deep", "look for a recursion that never reaches its base case"},
		"print":      {"the run prints more than %s bytes", "print less"},
	}[name]
	return diag.Errorf(diag.Limit, diag.Span{}, text[0]+" (--max-%s)", grouped(limit), name).
		Hint("%s, or raise the limit with --max-%s", text[1], name).With("limit", name)
}

// grouped writes a count with commas.
func grouped(n int64) string {
	text := strconv.FormatInt(n, 10)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// checkEvery is how much effort passes between two looks at the context and calls of Progress.
const checkEvery = 4_000_000

// spend charges effort. Now and then it also reports progress, and looks for an interruption.
func (m *Machine) spend(effort int64) *diag.Error {
	if m.effort += effort; m.effort < m.nextCheck {
		return nil
	}
	if m.effort > m.Limits.Effort {
		return overLimit("effort", m.Limits.Effort)
	}
	m.nextCheck = min(m.effort+checkEvery, m.Limits.Effort)
	if m.Progress != nil {
		m.Progress(m.main.steps, m.work)
	}
	if cause := m.ctx.Err(); cause != nil {
		err := diag.Errorf(diag.Limit, diag.Span{}, "interrupted after %s steps", grouped(m.steps))
		err.Cause = cause
		return err.Labelled("the run was here")
	}
	return nil
}
