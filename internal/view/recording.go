package view

import "encoding/json"

// recording is all that the page knows of a run. page/types.js repeats its shape. A page carries
// the code that reads it, so the format is free to change.
//
// A site is an index into Sites, or -1. A box is a drawn cell: a cell, or a band of a long array.
type recording struct {
	Title     string            `json:"title"`
	Facts     list[fact]        `json:"facts"`
	Files     list[sourceFile]  `json:"files"`
	Sites     list[site]        `json:"sites"`
	Variables list[variable]    `json:"variables"`
	Frames    []json.RawMessage `json:"frames"` // never empty
	Activity  activity          `json:"activity"`
	Lines     list[lineCost]    `json:"lines"`
	Heat      list[heat]        `json:"heat"`
	Omitted   list[string]      `json:"omitted"` // whole sentences
	Fault     *fault            `json:"fault,omitempty"`
	Network   *network          `json:"network,omitempty"`
	Timeline  *timeline         `json:"timeline,omitempty"`
}

// list is a slice that JSON never calls null.
type list[T any] []T

func (l list[T]) MarshalJSON() ([]byte, error) {
	if l == nil {
		return []byte("[]"), nil
	}
	return json.Marshal([]T(l))
}

type fact struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Meaning string `json:"meaning,omitempty"`
}

type sourceFile struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines"` // empty where left out
}

// site is a stretch of one line, in characters from 0.
type site struct {
	File int `json:"file"`
	Line int `json:"line"`
	From int `json:"from"`
	To   int `json:"to"`
}

type mark struct {
	Site int    `json:"site"`
	Text string `json:"text"`
}

type lineCost struct {
	File   int   `json:"file"`
	Line   int   `json:"line"`
	Steps  int64 `json:"steps"`
	Work   int64 `json:"work"`
	Reads  int64 `json:"reads"`
	Writes int64 `json:"writes"`
}

type fault struct {
	Kind      string       `json:"kind"`
	Message   string       `json:"message"`
	Places    list[mark]   `json:"places"`
	Calls     list[mark]   `json:"calls"`
	Notes     list[string] `json:"notes"`
	Help      string       `json:"help"`
	Nodes     list[int]    `json:"nodes"`     // those that are stuck or at fault
	Processor string       `json:"processor"` // the one at fault, if known
}

// variable is an array or a scalar. Each call or processor that declares one has its own.
type variable struct {
	Name    string      `json:"name"`
	Lens    list[int64] `json:"lens"`
	Lows    list[int64] `json:"lows"`
	Cells   int         `json:"cells"`
	Stride  int         `json:"stride"` // cells per box
	Global  bool        `json:"global"`
	Integer bool        `json:"integer"`
}

// frame is one step, or the top-level variables after the last.
type frame struct {
	Step       int64           `json:"step"`
	Active     int             `json:"active"`
	Node       int             `json:"node"` // -1 on the PRAM
	Running    list[statement] `json:"running"`
	Processors list[processor] `json:"processors"` // those drawn, in order
	Uses       list[*use]      `json:"uses"`
	Failed     bool            `json:"failed,omitempty"`
	Final      bool            `json:"final,omitempty"`
	AfterGap   bool            `json:"afterGap,omitempty"` // the step before is not the frame before
}

type statement struct {
	Site       int `json:"site"`
	Processors int `json:"processors"`
}

type processor struct {
	Name    string       `json:"name"`
	Site    int          `json:"site"`
	Calls   list[mark]   `json:"calls"`
	Locals  list[fact]   `json:"locals"`
	Touches list[*touch] `json:"touches"`
}

// touch is a read or a write of one cell.
type touch struct {
	Variable int    `json:"variable"` // -1 if it is not drawn
	Box      int    `json:"box"`
	Cell     string `json:"cell"`
	Value    string `json:"value"`
	Write    bool   `json:"write,omitempty"`
	Clash    bool   `json:"clash,omitempty"`
}

// use is what all of a step's processors did with one variable.
type use struct {
	Variable int            `json:"variable"`
	Read     list[int]      `json:"read"`
	Written  list[int]      `json:"written"`
	Before   map[int]string `json:"before"` // the boxes that differ from when they were last recorded
	After    map[int]string `json:"after"`  // those that the step changed
}

// activity has an entry for every Stride steps of the whole run.
type activity struct {
	Steps  int64       `json:"steps"`
	Stride int64       `json:"stride"`
	Peak   list[int64] `json:"peak"`
	Work   list[int64] `json:"work"`
}

// heat counts the accesses to one declaration, in a row of Bands patches for every Stride steps.
type heat struct {
	Name   string `json:"name"`
	Cells  int    `json:"cells"`
	Bands  int    `json:"bands"`
	Steps  int64  `json:"steps"` // the first so many of the run
	Stride int64  `json:"stride"`
	Reads  levels `json:"reads"`
	Writes levels `json:"writes"`
}

type levels struct {
	Total  int64  `json:"total"`
	Most   int64  `json:"most"`
	Levels []byte `json:"levels"` // 0 for none, 255 for Most
}

type network struct {
	Name   string                `json:"name"`
	OneWay bool                  `json:"oneWay"`
	Width  float64               `json:"width"`
	Height float64               `json:"height"`
	Radius float64               `json:"radius"`
	Shapes list[shape]           `json:"shapes"` // vertex v's first is at index v
	Wires  list[wire]            `json:"wires"`
	Links  list[link]            `json:"links"` // those that carried a packet
	Trips  list[json.RawMessage] `json:"trips"`
}

// shape is a switch, or a node if it has no size.
type shape struct {
	Vertex int    `json:"vertex"`
	Name   string `json:"name"`
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

type wire struct {
	Points [][2]int `json:"points"`
	Failed bool     `json:"failed,omitempty"`
}

type link struct {
	From   int      `json:"from"`
	To     int      `json:"to"`
	Load   int64    `json:"load"`
	Points [][2]int `json:"points"`
}

type trip struct {
	Step    int64        `json:"step"`
	Turn    int          `json:"turn"`
	Kind    string       `json:"kind"`
	Site    int          `json:"site"`
	Cycles  int          `json:"cycles"`
	Sent    int          `json:"sent"`
	Packets list[packet] `json:"packets"` // those drawn, evenly spaced among those sent
}

type packet struct {
	From  int32      `json:"from"`
	To    int32      `json:"to"`
	Cell  string     `json:"cell"`
	Moves list[move] `json:"moves"` // in order
}

type move struct {
	From     int  `json:"from"`
	To       int  `json:"to"`
	Cycle    int  `json:"cycle"`
	Waited   int  `json:"waited,omitempty"`
	Combined bool `json:"combined,omitempty"` // another packet carries it over this link
}

// timeline shows the first Nodes nodes from Start to End. Shares and Busy cover the whole run.
type timeline struct {
	Nodes      int                   `json:"nodes"`
	Start      float64               `json:"start"`
	End        float64               `json:"end"`
	Intervals  list[json.RawMessage] `json:"intervals"`
	Messages   list[json.RawMessage] `json:"messages"`
	Supersteps list[json.RawMessage] `json:"supersteps"`
	Shares     list[shares]          `json:"shares"`
	Busy       busy                  `json:"busy"`
}

type interval struct {
	Node     int        `json:"node"`
	Activity string     `json:"activity"`
	Start    float64    `json:"start"`
	End      float64    `json:"end"`
	Site     int        `json:"site"`
	Locals   list[fact] `json:"locals"`
}

type message struct {
	Kind     string  `json:"kind"`
	From     int     `json:"from"`
	To       int     `json:"to"`
	Tag      int64   `json:"tag"`
	Words    int64   `json:"words"`
	Site     int     `json:"site"`
	Sent     float64 `json:"sent"`
	Arrived  float64 `json:"arrived"`
	Received float64 `json:"received"` // -1 for never
	Blocked  float64 `json:"blocked"`
}

type superstep struct {
	W     float64 `json:"w"`
	H     int64   `json:"h"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// shares splits the time of a node, or the mean time of several.
type shares struct {
	Name          string  `json:"name"`
	Computing     float64 `json:"computing"`
	Communicating float64 `json:"communicating"`
	Waiting       float64 `json:"waiting"`
}

// busy says how much of the time groups of nodes spent computing: 255 for all of it.
type busy struct {
	End    float64 `json:"end"`
	Nodes  int     `json:"nodes"`
	Rows   int     `json:"rows"`
	Levels []byte  `json:"levels"`
}
