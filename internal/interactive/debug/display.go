package debug

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pram/emulate/spmd"
	"pram/internal/present/prose"
	"pram/internal/present/terminal"
	"pram/internal/report"
	"pram/lang/diag"
	"pram/machine"
)

const (
	mostCalls   = 4
	sourceReach = 5 // lines on each side that `list` shows
)

func (d *debugger) canvas() *canvas {
	return &canvas{style: d.console.Style, width: d.console.Width(), main: d.job.Program.File}
}

// display shows where the run stands, and returns its fault if it has reached one.
func (d *debugger) display(ctx context.Context, reason string) error {
	c := d.canvas()
	if ctx.Err() != nil {
		reason = "interrupted"
	}
	if f := d.listener.frame; f != nil {
		c.printf("%s\n", d.headline(f, reason))
		c.frame(f)
	} else if !d.ended() {
		d.drawPause(c, reason)
	} else if d.fault != nil {
		c.printf("%s after step %s\n", c.style.Red("stopped"), prose.Number(d.position))
	}
	if cluster := d.cluster(); cluster != nil {
		c.nodes(cluster, cluster.Last())
	}
	if c.Len() > 0 && d.ended() {
		c.printf("\n")
	}
	if d.finished {
		d.drawEnd(c)
	}
	d.console.Printf("%s", c.String())
	if d.fault != nil {
		return d.fault
	}
	return nil
}

func (d *debugger) headline(f *frame, reason string) string {
	who := prose.Count(f.active, "processor")
	if f.node >= 0 {
		who = fmt.Sprintf("node %d", f.node)
	}
	if f.failing {
		return d.console.Style.Red(fmt.Sprintf("step %s fails", prose.Number(d.shown()))) + ": " + who + "; nothing has been written"
	}
	return d.title(who, reason)
}

func (d *debugger) title(who, reason string) string {
	if reason != "" {
		who += " (" + reason + ")"
	}
	return d.console.Style.Bold("step "+prose.Number(d.position)) + ": " + who
}

// drawPause shows the start of the run, or a move of the cluster in which no processor took a step.
func (d *debugger) drawPause(c *canvas, reason string) {
	cluster := d.cluster()
	switch {
	case d.position == 0:
		c.printf("%s\n", d.title("nothing has run", reason))
	case cluster != nil && cluster.Last() >= 0:
		c.printf("%s\n", d.title(fmt.Sprintf("node %d", cluster.Last()), reason))
		if at := cluster.Node(cluster.Last()).At; at.File != nil {
			c.sourceLine(at, "")
		}
	case cluster != nil:
		c.printf("%s\n", d.title("the nodes start", reason))
	default:
		c.printf("%s\n", d.title("the nodes have finished", reason))
	}
}

func (d *debugger) drawEnd(c *canvas) {
	c.printf("%s\n", c.style.Green("finished"))
	for _, output := range d.run.Outputs() {
		c.printf("%s = %s\n", output.Name, report.Value(c.style, output.Value))
	}
	c.printf("%s", report.Brief(c.style, d.run.Summary()))
}

func (d *debugger) listProcessors() error {
	f, c := d.listener.frame, d.canvas()
	if f == nil {
		return diag.Misuse("no processor is active").Hint("go to a step first")
	}
	for _, rank := range f.sample {
		c.processor(fmt.Sprintf("P%d", rank), f.processors[rank])
	}
	if len(f.sample) < f.active {
		c.printf("  %s\n", c.style.Dim(fmt.Sprintf("(%d of %s; `who K` starts at the K-th)", len(f.sample), prose.Count(f.active, "processor"))))
	}
	d.console.Printf("%s", c.String())
	return nil
}

func (d *debugger) listNode(cluster *spmd.Cluster, id int64) error {
	if id >= int64(cluster.Len()) {
		return diag.Misuse("there is no node %d: the last is %d", id, cluster.Len()-1)
	}
	c := d.canvas()
	c.processor(fmt.Sprintf("node %d", id), cluster.Node(int(id)).Node.Processor())
	c.nodes(cluster, int(id))
	d.console.Printf("%s", c.String())
	return nil
}

func labelled(label, name string) string {
	if name == label {
		return label
	}
	return label + " [" + name + "]"
}

func (c *canvas) processor(label string, p machine.Processor) {
	var facts []string
	for _, v := range p.Variables {
		switch {
		case strings.IndexAny(v.Name, "([") == 0: // an array that a short form made, which no expression can name
		case v.Value.Type.IsArray():
			facts = append(facts, v.Name+": "+report.Type(v.Value))
		default:
			facts = append(facts, v.Name+" = "+v.Value.String())
		}
	}
	c.printf("%s\n", strings.TrimRight("  "+c.style.Bold(labelled(label, p.Name))+"  "+strings.Join(facts, ", "), " "))
	for _, call := range p.Calls[:min(len(p.Calls), mostCalls)] {
		c.printf("    %s\n", c.style.Dim(fmt.Sprintf("in %s, called at %s", call.Text, placeOf(call.Span).phrase(c.main))))
	}
}

// list shows the source around the first running line, or else around the top of the program.
func (d *debugger) list(context.Context, string) error {
	var running []place
	if f := d.listener.frame; f != nil {
		for _, l := range f.lines {
			running = append(running, placeOf(l.at))
		}
	}
	centre := place{d.job.Program.File, 1}
	if len(running) > 0 {
		centre = running[0]
	}
	last := strings.Count(strings.TrimRight(centre.file.Text, "\r\n"), "\n") + 1
	for n := max(1, centre.line-sourceReach); n <= min(last, centre.line+sourceReach); n++ {
		mark := " "
		if at := (place{centre.file, n}); slices.Contains(running, at) {
			mark = ">"
		} else if slices.ContainsFunc(d.stops.breaks, func(b *breakpoint) bool { return b.at == at }) {
			mark = "*"
		}
		text := diag.Shorten(diag.Sanitize(centre.file.Line(n)), 2*d.console.Width())
		d.console.Printf("%s\n", strings.TrimRight(fmt.Sprintf("%s %s %s", mark, d.console.Style.Blue(fmt.Sprintf("%3d |", n)), text), " "))
	}
	return nil
}

const (
	mostLines   = 8
	longestName = 12 // a processor with a longer name is shown by its number
	gap         = "  "
	ellipsis    = "..."
)

// canvas draws frames.
type canvas struct {
	strings.Builder
	style terminal.Style
	width int
	main  *diag.File // lines of other files are shown with the file's name
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

// sourceLine draws a line with its number, and a remark beside it if there is room.
func (c *canvas) sourceLine(at diag.Span, remark string) {
	prefix := fmt.Sprintf("  %s | ", placeOf(at).name(c.main))
	text := diag.Shorten(diag.Sanitize(strings.TrimSpace(at.File.Line(at.Line()))), max(c.width-prose.Width(prefix+ellipsis)-1, 20))
	separator := "   "
	if remark == "" {
		separator = ""
	} else if prose.Width(prefix+text+separator+remark) >= c.width {
		separator = "\n" + strings.Repeat(" ", prose.Width(prefix))
	}
	c.printf("%s%s%s%s\n", c.style.Blue(prefix), text, separator, c.style.Dim(remark))
}

// frame draws the lines of a step, and the cells that it touches.
func (c *canvas) frame(f *frame) {
	for _, l := range f.lines[:min(len(f.lines), mostLines)] {
		c.sourceLine(l.at, f.runners(l))
	}
	if more := len(f.lines) - mostLines; more > 0 {
		c.printf("  and %s\n", prose.Count(more, "more line"))
	}
	for _, p := range f.arrays {
		c.printf("\n")
		c.picture(f, p)
	}
	if f.unshown > 0 {
		c.printf("\n  and %s; `show NAME` brings one into view\n", prose.Count(f.unshown, "more array"))
	}
}

// runners says who runs a line.
func (f *frame) runners(l *line) string {
	switch {
	case f.active == 1 && !strings.ContainsAny(f.processors[l.first].Name, "=,"):
		return ""
	case l.count == 1:
		return "[" + f.label(l.first) + "]"
	case len(f.lines) == 1:
		return fmt.Sprintf("[%s to %s]", f.label(l.first), f.label(l.last))
	}
	return fmt.Sprintf("[%s of %s to %s]", prose.Number(l.count), f.label(l.first), f.label(l.last))
}

// label is a short name for a processor.
func (f *frame) label(rank int32) string {
	name := strings.ReplaceAll(strings.TrimPrefix(f.processors[rank].Name, fmt.Sprintf("node %d, ", f.node)), ", ", ",")
	if prose.Width(name) > longestName {
		return fmt.Sprintf("P%d", rank)
	}
	return name
}
