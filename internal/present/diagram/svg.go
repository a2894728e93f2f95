package diagram

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Picture is what is shown on a plan.
type Picture struct {
	Title   string
	Caption []string
	Routes  [][]int // vertices, each route in a colour of its own
	Traffic [][]int // routes that are not told apart
	Loads   []Load
	Labels  map[int]string // if set, they replace the nodes' own, and nodes without one are pale
}

// Load is the traffic on a link.
type Load struct {
	From, To int
	Count    int64
	Hot      bool
	Directed bool
}

// The colours stay apart for colour-blind readers.
const (
	ink, grey, pale = "#1f2933", "#9aa5b1", "#e4e9ef"
	blue, red, tint = "#0072b2", "#d55e00", "#dcebf7"
)

func routeColour(k int) string {
	colours := [...]string{blue, red, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#000000"}
	return colours[k%len(colours)]
}

type canvas struct {
	*bufio.Writer
	plan *Plan
}

// SVG draws the plan with a picture on it.
func (p *Plan) SVG(w io.Writer, picture Picture) error {
	c := canvas{bufio.NewWriter(w), p}
	// The words grow with the picture, so that they can be read when it is scaled to a slide.
	size := max(15, p.Width/60, p.Height/45)
	width := max(p.Width, textWidth(picture.Title, 1.5*size))
	for _, line := range picture.Caption {
		width = max(width, textWidth(line, size))
	}
	width += 2 * size
	top := size * (3.4 + 1.4*float64(len(picture.Caption)))
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="Helvetica, Arial, sans-serif" text-anchor="middle" stroke-linejoin="round">`+"\n", width, top+p.Height+size)
	fmt.Fprintf(c, "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n", html.EscapeString(picture.Title))
	c.text(Point{width / 2, 1.8 * size}, 1.5*size, ink, true, picture.Title)
	for k, line := range picture.Caption {
		c.text(Point{width / 2, size * (3.5 + 1.4*float64(k))}, size, "#52606d", false, line)
	}
	fmt.Fprintf(c, "<g transform=\"translate(%.1f %.1f)\">\n", (width-p.Width)/2, top)
	c.draw(picture)
	fmt.Fprint(c, "</g>\n</svg>\n")
	return c.Flush()
}

func textWidth(text string, size float64) float64 {
	return 0.55 * size * float64(utf8.RuneCountInString(text))
}

func (c canvas) draw(picture Picture) {
	c.wires(len(picture.Routes)+len(picture.Loads) > 0)
	for _, s := range c.plan.Shapes {
		if s.hasPorts() {
			c.box(s)
		}
	}
	for _, route := range picture.Traffic {
		c.throughSwitches(route)
	}
	for k, route := range picture.Routes {
		c.route(route, routeColour(k))
	}
	counts := c.loads(picture.Loads)
	for _, s := range c.plan.Shapes {
		switch {
		case s.Box == Point{}:
			c.node(s, picture)
		case s.hasPorts():
			c.text(s.At.minus(Point{0, s.Box.Y/2 - 7}), 10, ink, false, s.Name)
		default:
			c.box(s)
			c.text(s.At, 12, ink, false, s.Name)
		}
	}
	for _, count := range counts {
		c.disc(count.at, max(9, 2+textWidth(count.text, 12)/2), "white", count.colour)
		c.text(count.at, 12, count.colour, true, count.text)
	}
}

// hasPorts reports whether links end at the sides of a switch, so that routes can be seen to cross it.
func (s Shape) hasPorts() bool { return s.Box.Y > s.Box.X }

func (c canvas) wires(faint bool) {
	colour := "#616e7c"
	if faint {
		colour = "#c3cbd4"
	}
	for _, w := range c.plan.Wires {
		if w.Failed {
			c.line(w.Points, red, 2, ` stroke-dasharray="5 5"`)
			at, _ := travel(w.Points, lengthOf(w.Points)/2)
			c.line([]Point{at.minus(Point{7, 7}), at.plus(Point{7, 7})}, red, 3.5, "")
			c.line([]Point{at.minus(Point{7, -7}), at.plus(Point{7, -7})}, red, 3.5, "")
			continue
		}
		c.line(w.Points, colour, 1.5+4.5*math.Log2(float64(w.Lanes)), "")
		if c.plan.OneWay {
			c.arrowhead(w.Points, w.To, colour, 1.5)
		}
	}
	for _, dot := range c.plan.Dots {
		c.disc(dot, 3.5, colour, colour)
	}
}

func (c canvas) route(route []int, colour string) {
	var whole []Point
	for k := 1; k < len(route); k++ {
		path := c.plan.Path(route[k-1], route[k])
		c.arrowhead(path, route[k], colour, 4)
		whole = append(whole, path...)
	}
	c.line(whole, colour, 4, "")
}

// throughSwitches draws how a route sets the switches that have ports: straight or crossed.
func (c canvas) throughSwitches(route []int) {
	for k := 1; k+1 < len(route); k++ {
		if c.plan.Shapes[route[k]].hasPorts() {
			in, out := c.plan.Path(route[k-1], route[k]), c.plan.Path(route[k], route[k+1])
			c.line([]Point{in[len(in)-1], out[0]}, blue, 2, "")
		}
	}
}

type count struct {
	at           Point
	text, colour string
}

// loads draws each link as thick as its load, and returns the counts to write on top.
func (c canvas) loads(loads []Load) (counts []count) {
	most, used := int64(4), map[[2]int]bool{}
	for _, load := range loads {
		most, used[[2]int{load.From, load.To}] = max(most, load.Count), true
	}
	for _, load := range loads {
		line, colour := c.plan.Path(load.From, load.To), blue
		width := 2.5 + 4*float64(load.Count-1)/float64(most-1)
		if load.Hot {
			colour = red
		}
		if used[[2]int{load.To, load.From}] && !c.plan.OneWay && len(c.plan.Dots) == 0 {
			line = beside(line, 8)
		}
		if c.line(line, colour, width, ""); load.Directed {
			c.arrowhead(line, load.To, colour, width)
		}
		if load.Count > 1 {
			counts = append(counts, count{c.room(line, counts), strconv.FormatInt(load.Count, 10), colour})
		}
	}
	return counts
}

// room finds a spot on a line that no node or count covers.
func (c canvas) room(line []Point, counts []count) (at Point) {
	for _, fraction := range []float64{0.4, 0.3, 0.5, 0.6, 0.2, 0.7, 0.4} {
		at, _ = travel(line, fraction*lengthOf(line))
		if !slices.ContainsFunc(counts, func(other count) bool { return other.at.minus(at).length() < 19 }) &&
			!slices.ContainsFunc(c.plan.Shapes, func(s Shape) bool { return s.At.minus(at).length() < Radius+9 }) {
			break
		}
	}
	return at
}

func (c canvas) node(s Shape, picture Picture) {
	fill, outline, label := "white", ink, s.Label
	if slices.ContainsFunc(picture.Routes, func(route []int) bool { return c.endsAt(route, s) }) {
		fill = "#ffe08a"
	}
	if picture.Labels != nil {
		if label = picture.Labels[s.Vertex]; label == "" {
			outline = grey
		} else {
			fill, label, s.Name = tint, s.Label, label
		}
	}
	c.disc(s.At, Radius, fill, outline)
	if outline == grey {
		return
	}
	if size := min(15, 15*(1.7*Radius)/textWidth(s.Name, 15)); label == "" || len(label) > 6 {
		c.text(s.At, size, ink, true, s.Name)
	} else {
		c.text(s.At.minus(Point{0, 6}), min(size, 13), ink, true, s.Name)
		c.text(s.At.plus(Point{0, 7}), min(11, 56/float64(len(label))), ink, false, label)
	}
}

// endsAt goes by position, since a node may be drawn twice.
func (c canvas) endsAt(route []int, s Shape) bool {
	last := len(route) - 1
	if last == 0 {
		return route[0] == s.Vertex
	}
	first, final := c.plan.Path(route[0], route[1]), c.plan.Path(route[last-1], route[last])
	return min(first[0].minus(s.At).length(), final[len(final)-1].minus(s.At).length()) < 1
}

func (c canvas) box(s Shape) {
	corner := s.At.minus(s.Box.times(0.5))
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="4" fill="%s" stroke="%s"/>`+"\n",
		corner.X, corner.Y, s.Box.X, s.Box.Y, pale, ink)
}

// arrowhead points at the edge of the vertex where a line ends.
func (c canvas) arrowhead(line []Point, vertex int, colour string, width float64) {
	gap, size := Radius+1.0, 8+1.3*width
	if s := c.plan.Shapes[vertex]; s.hasPorts() {
		gap = 0
	}
	tip, _ := travel(reversed(line), gap)
	base, back := travel(reversed(line), gap+size)
	wing := back.left().times(0.42 * size)
	fmt.Fprintf(c, `<polygon points="%s" fill="%s"/>`+"\n", spell([]Point{tip, base.plus(wing), base.minus(wing)}), colour)
}

func (c canvas) line(points []Point, colour string, width float64, attributes string) {
	fmt.Fprintf(c, `<polyline points="%s" fill="none" stroke="%s" stroke-width="%.1f"%s/>`+"\n", spell(points), colour, width, attributes)
}

func (c canvas) disc(at Point, radius float64, fill, outline string) {
	fmt.Fprintf(c, `<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" stroke="%s" stroke-width="1.5"/>`+"\n", at.X, at.Y, radius, fill, outline)
}

func (c canvas) text(centre Point, size float64, colour string, bold bool, text string) {
	weight := ""
	if bold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" font-size="%.1f" fill="%s"%s>%s</text>`+"\n",
		centre.X, centre.Y+0.35*size, size, colour, weight, html.EscapeString(text))
}

func spell(points []Point) string {
	words := make([]string, len(points))
	for k, p := range points {
		words[k] = fmt.Sprintf("%.1f,%.1f", p.X, p.Y)
	}
	return strings.Join(words, " ")
}
