package grade

import (
	"fmt"
	"strings"

	"pram/internal/growth"
	"pram/internal/present/prose"
	"pram/internal/present/table"
)

// ceilingFinding says how a program's right runs break a ceiling, or is nil. Growth comes before
// size, since it is the deeper fault.
func (t *trial) ceilingFinding(ceiling int) *Finding {
	if wide := wideStatement(t.program, t.MaxReferences); wide != nil {
		return new(aboutText(wide))
	}
	for _, hidden := range []bool{false, true} {
		for _, rule := range []func(test, ceiling int) *Finding{t.outgrows, t.overshoots} {
			for k, test := range t.Tests {
				if test.Hidden != hidden {
					continue
				}
				if failure := rule(k, ceiling); failure != nil {
					return failure
				}
			}
		}
	}
	return nil
}

func (t *trial) overshoots(test, ceiling int) *Finding {
	bound := t.Ceilings[ceiling]
	for _, m := range t.costs[test] {
		if m.counts[ceiling] <= m.Ceilings[ceiling] {
			continue
		}
		message := fmt.Sprintf("at n = %s your %s is %s; this exercise allows %s, which is %s",
			prose.Number(m.Size), bound.On.Noun(), prose.Rounded(m.counts[ceiling]), bound.AtMost, prose.Rounded(m.Ceilings[ceiling]))
		general := fmt.Sprintf("on a hidden test your %s is above %s", bound.On.Noun(), bound.AtMost)
		return new(finding(message, "").veiled(t.Tests[test].Hidden, general))
	}
	return nil
}

func (t *trial) outgrows(test, ceiling int) *Finding {
	allowed := t.allowed[test][ceiling]
	if allowed == nil {
		return nil
	}
	points := countsOf(t.costs[test], ceiling)
	if !exceeds(points, *allowed) {
		return nil
	}
	noun := t.Ceilings[ceiling].On.Noun()
	message := fmt.Sprintf("your %s grows faster than %s, which this exercise asks for", noun, allowed)
	if class, sure := growth.Fit(points).Class(); sure && class.Compare(*allowed) > 0 {
		message = fmt.Sprintf("your %s grows like %s; this exercise asks for %s", noun, class, allowed)
	}
	general := fmt.Sprintf("on a hidden test your %s grows faster than %s", noun, allowed)
	return new(finding(message, t.growthTable(test, ceiling)).veiled(t.Tests[test].Hidden, general))
}

// growthTable sets measured beside allowed. Its last column would level off if the growth were right.
func (t *trial) growthTable(test, ceiling int) string {
	allowed, on := *t.allowed[test][ceiling], string(t.Ceilings[ceiling].On)
	rows := table.Table{Left: table.Numbers}
	rows.Add("n", on, "ceiling", fmt.Sprintf("%s / (%s)", on, allowed))
	for k, m := range t.costs[test] {
		if m.Size > 1 && (k == 0 || m.Size != t.costs[test][k-1].Size) {
			count := m.counts[ceiling]
			rows.Add(prose.Number(m.Size), prose.Rounded(count), prose.Rounded(m.Ceilings[ceiling]), fmt.Sprintf("%.2f", count/allowed.At(float64(m.Size))))
		}
	}
	return strings.TrimSuffix(rows.String(), "\n")
}

// allowedGrowth has an entry per ceiling: the stated growth, or else that of its formula on this test.
func (s *Suite) allowedGrowth(test int) []*growth.Class {
	allowed := make([]*growth.Class, len(s.Ceilings))
	if !s.Tests[test].Growth {
		return allowed
	}
	for k, ceiling := range s.Ceilings {
		var points []growth.Point
		for _, c := range s.cases[test] {
			points = append(points, growth.Point{Size: float64(c.Size), Count: c.Ceilings[k]})
		}
		if allowed[k] = ceiling.Growth; allowed[k] == nil {
			if class, sure := growth.Fit(points).Class(); sure {
				allowed[k] = &class
			}
		}
	}
	return allowed
}

// countsOf has the worst count of each size above 1, from runs that rise in size.
func countsOf(runs []measured, ceiling int) (points []growth.Point) {
	for k, m := range runs {
		switch last := len(points) - 1; {
		case m.Size < 2:
		case k > 0 && m.Size == runs[k-1].Size:
			points[last].Count = max(points[last].Count, m.counts[ceiling])
		default:
			points = append(points, growth.Point{Size: float64(m.Size), Count: m.counts[ceiling]})
		}
	}
	return points
}
