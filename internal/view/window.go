package view

import (
	"math"
	"strings"

	"pram/internal/values"
	"pram/lang/diag"
)

// Window is the part of a run to record in detail: steps, or times in an spmd block.
// Both ends are included. A To of zero is no end, so the zero Window is the whole run.
type Window struct{ From, To float64 }

// UnmarshalText reads "100..200", "100..<200", "100..", "..200", or "100" for "100..".
func (w *Window) UnmarshalText(text []byte) error {
	from, to, _ := strings.Cut(string(text), "..")
	to, open := strings.CutPrefix(to, "<")
	var ends [2]float64
	for k, end := range []string{from, to} {
		if end = strings.TrimSpace(end); end == "" {
			continue
		}
		number, err := values.Float(end)
		if err != nil || !(number >= 0) || math.IsInf(number, 0) {
			return diag.Misuse("%q is not a window such as 100..200", text)
		}
		ends[k] = number
	}
	if open {
		ends[1] = math.Nextafter(ends[1], -1)
	}
	if strings.TrimSpace(to) != "" && (ends[1] <= 0 || ends[1] < ends[0]) {
		return diag.Misuse("the window %s is empty", text)
	}
	*w = Window{ends[0], ends[1]}
	return nil
}

func (w Window) end() float64 {
	if w.To == 0 {
		return math.MaxFloat64
	}
	return w.To
}

func (w Window) holds(step int64) bool { return w.From <= float64(step) && float64(step) <= w.end() }
