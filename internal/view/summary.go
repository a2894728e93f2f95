package view

import (
	"cmp"
	"math"
	"slices"

	"pram/lang/ir"
	"pram/machine"
)

const (
	activityBars = 512
	heatRows     = 128
	heatBands    = 128
	heatTracked  = 64 // declarations, of which the busiest are shown
)

// summary is what is kept of the whole run, however long it is.
type summary struct {
	steps, total int64 // total is of work
	heard        int64 // steps, up to the first that was not
	peak, work   series[int64]
	traffic      []*traffic
	trafficOf    map[*ir.Var]*traffic
	offsets      []int32
}

// traffic counts the accesses to the arrays of one declaration, each stretched over the same bands.
type traffic struct {
	name          string
	cells         int // of the longest
	reads, writes series[int64]
}

func newSummary() *summary {
	return &summary{
		peak:      series[int64]{width: 1, most: activityBars, merge: func(a, b int64) int64 { return max(a, b) }},
		work:      series[int64]{width: 1, most: activityBars, merge: sum[int64]},
		trafficOf: map[*ir.Var]*traffic{},
	}
}

func (s *summary) add(step *machine.Step) {
	if s.heard == s.steps {
		for k := range step.Accesses {
			if access := &step.Accesses[k]; access.Array.Var.Type.IsArray() {
				s.count(access)
			}
		}
		s.heard++
	}
	s.advance(1, int64(step.Active))
}

// catchUp counts the steps that were not heard. They must lie in one bar.
func (s *summary) catchUp(report machine.Report) {
	if steps := report.Steps - s.steps; steps > 0 {
		s.advance(steps, report.Work-s.total)
	}
}

func (s *summary) advance(steps, work int64) {
	peak := s.peak.row(s.steps)
	peak[0] = max(peak[0], ceilDiv(work, steps))
	s.work.row(s.steps)[0] += work
	s.steps, s.total = s.steps+steps, s.total+work
}

func (s *summary) count(access *machine.Access) {
	array := access.Array
	s.offsets = access.Offsets(s.offsets)
	t := s.track(array)
	if t == nil {
		return
	}
	counts := &t.reads
	if access.Write {
		counts = &t.writes
	}
	row := counts.row(s.steps)
	var instance machine.Instance
	var scale uint64
	for _, offset := range s.offsets {
		if uint32(offset-instance.First) >= uint32(instance.Cells) {
			instance = array.Instance(array.Find(offset))
			scale = uint64(len(row)) << 32 / uint64(instance.Cells)
			t.cells = max(t.cells, int(instance.Cells))
		}
		row[uint64(offset-instance.First)*scale>>32]++
	}
}

func (s *summary) track(array *machine.Array) *traffic {
	t := s.trafficOf[array.Var]
	if t == nil && len(s.traffic) < heatTracked && len(s.offsets) > 0 {
		bands := min(heatBands, int(array.Instance(array.Find(s.offsets[0])).Cells))
		counts := series[int64]{width: bands, most: heatRows, merge: sum[int64]}
		t = &traffic{name: nameOf(array), reads: counts, writes: counts}
		s.traffic, s.trafficOf[array.Var] = append(s.traffic, t), t
	}
	return t
}

func (s *summary) activity() activity {
	return activity{Steps: s.steps, Stride: s.work.stride(), Peak: s.peak.cells, Work: s.work.cells}
}

// heat returns the maps of the busiest declarations, and how many others there are.
func (s *summary) heat() (maps []heat, others int) {
	for _, t := range s.traffic {
		t.reads.row(s.heard - 1)
		t.writes.row(s.heard - 1)
		maps = append(maps, heat{t.name, t.cells, t.reads.width, s.heard, t.reads.stride(), shade(t.reads.cells), shade(t.writes.cells)})
	}
	slices.SortStableFunc(maps, func(a, b heat) int {
		return cmp.Compare(b.Reads.Total+b.Writes.Total, a.Reads.Total+a.Writes.Total)
	})
	kept := min(len(maps), mostHeatMaps)
	return maps[:kept], len(maps) - kept
}

// shade scales counts by their square roots, so that a few accesses still show beside many.
func shade(counts []int64) levels {
	l := levels{Most: slices.Max(counts), Levels: make([]byte, len(counts))}
	for k, n := range counts {
		if l.Total += n; n > 0 {
			l.Levels[k] = byte(math.Ceil(255 * math.Sqrt(float64(n)/float64(l.Most))))
		}
	}
	return l
}

func nameOf(array *machine.Array) string {
	return clip(cmp.Or(array.Var.Name, "[…]"), mostLetters)
}
