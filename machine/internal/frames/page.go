// Package frames keeps track of processors: their variables, where each is in its program, who waits
// for whom, and their order. It evaluates nothing.
//
// The frame of a processor is a row of a Page, and each of its variables a column. A team is the
// processors that started a body together, and so wait for one another. A Block is either one team,
// in as many pages as it needs, or many small teams packed into one page. The rows of a block that
// are at one statement form a Group, which has a Span for each page.
//
// A team needs no record of its own. At most one part of it can be at any statement, so a part may
// leave a statement as soon as no row of the team is still inside. The arms of a `pardo { }` need no
// frames either: their parent's row is in several groups at once.
//
// A Tree is the processors that descend from the first, or from one node. A Roster is those that
// take part in one step.
package frames

import (
	"slices"
	"unsafe"

	"pram/machine/internal/arith"
	"pram/machine/internal/budget"
	"pram/machine/internal/code"
	"pram/machine/internal/column"
	"pram/machine/internal/heap"
)

// Layout deals processors out.
type Layout interface {
	Deal(parent heap.Place, j, k int64) heap.Place
}

// Options are what all the trees of a run have in common.
type Options struct {
	Limits   budget.Limits
	Memory   *budget.Memory
	Meter    *budget.Meter
	Layout   Layout // nil leaves every place 0
	Labelled bool   // processors carry their place, and labels that follow processor order

	// These affect only speed.
	PageRows int  // the most processors that are evaluated together
	LongRun  int  // this many children of one parent get pages of their own
	BigTeam  int  // a team this large gets a block of its own
	Plain    bool // take no shortcut
}

// Store finds pages by their ids, and keeps those that are done for another use.
type Store struct {
	Started int64 // children of pardo ranges

	options    Options
	pages      []*Page
	spare      [][2][]*Page // by body: pages for several rows, and for one
	spans      [][]Span
	processors int64 // alive, below the first
	serial     int64
	main       *Page
	scratch    *budget.Scratch
	lists      *budget.Scratch // lasts through a whole Spawn
}

// NewStore prepares for the frames of a program.
func NewStore(program *code.Program, o Options) *Store {
	return &Store{options: o, spare: make([][2][]*Page, len(program.Bodies)), scratch: o.Memory.NewScratch(), lists: o.Memory.NewScratch()}
}

// Page holds the frames of up to column.MaxRows processors of one body.
type Page struct {
	Block  *Block
	Body   *code.Body
	Frame  []int64 // all registers, in a page for one row
	Serial int64   // tells this use of the page from all others

	store    *Store
	id       int
	order    int // among the pages of its block
	rows     int
	capacity int
	slots    []slot // the stored registers, in a page for several rows
}

// slot is one register of all rows.
type slot struct {
	vec column.Vec
	set bool
}

// ID is a small number that no other page has.
func (p *Page) ID() int { return p.id }

// Word reads a register of one row.
func (p *Page) Word(r code.Reg, row int) int64 {
	if about := &p.Body.Regs[r]; about.Class != code.Constant {
		return p.wordAt(int(about.At), row)
	}
	return p.Body.Regs[r].Word
}

func (p *Page) wordAt(at, row int) int64 {
	if p.Frame != nil {
		return p.Frame[at]
	}
	v := p.slots[at].vec
	if v.IsLine() {
		return v.Line().Base + v.Line().Step*int64(row)
	}
	return v.List()[row]
}

// Words reads some registers of one row.
func (p *Page) Words(regs []code.Reg, row int) []int64 {
	words := make([]int64, len(regs))
	for k, r := range regs {
		words[k] = p.Word(r, row)
	}
	return words
}

// Read returns a register of some lanes. It may borrow the page's column.
func (p *Page) Read(l *column.Lanes, r code.Reg, from *budget.Scratch) column.Vec {
	about := &p.Body.Regs[r]
	if l.N == 1 || about.Class == code.Constant {
		return column.Uniform(p.Word(r, l.First))
	}
	switch v := p.slots[about.At].vec; {
	case v.IsLine():
		return v
	case l.List == nil:
		return column.Listed(v.List()[l.First : l.First+l.N])
	default:
		list := from.Words.Take(l.N)
		column.Gather(list, v.List(), l.List)
		return column.Listed(list)
	}
}

// Write sets a register of some lanes. If only they matter, the page's other rows may change too.
func (p *Page) Write(l *column.Lanes, r code.Reg, v column.Vec, only bool, from *budget.Scratch) {
	p.writeAt(l, int(p.Body.Regs[r].At), v, only, from)
}

func (p *Page) writeAt(l *column.Lanes, at int, v column.Vec, only bool, from *budget.Scratch) {
	if p.Frame != nil {
		p.Frame[at] = v.At(l, 0)
		return
	}
	s := &p.slots[at]
	only = only || l.N == p.rows || !s.set
	if v.IsLine() && (only || s.vec == v) && !p.store.options.Plain {
		p.unset(s)
		*s = slot{v, true}
		return
	}
	if s.vec.IsLine() {
		list := p.store.options.Memory.Words.Take(p.capacity)
		if !only {
			s.vec.WriteTo(list[:p.rows], &column.Lanes{})
		}
		*s = slot{column.Listed(list), true}
	}
	if l.List == nil {
		v.WriteTo(s.vec.List()[l.First:l.First+l.N], l)
	} else {
		column.Scatter(s.vec.List(), v.Spelt(l, from), l.List)
	}
}

// Unload copies a row into a frame of its own.
func (p *Page) Unload(row int, frame []int64) []int64 {
	frame = append(frame[:0], p.Body.Init...)
	for at := range p.Body.Slots {
		frame[at] = p.wordAt(at, row)
	}
	return frame
}

// Reload copies a frame's variables into a row.
func (p *Page) Reload(row int, frame []int64) {
	l := column.One(row)
	for at := int(code.Key) + 1; at < p.Body.Slots; at++ {
		if p.Frame != nil || !p.slots[at].set || p.wordAt(at, row) != frame[at] {
			p.writeAt(&l, at, column.Uniform(frame[at]), false, nil)
		}
	}
}

func (p *Page) unset(s *slot) {
	if !s.vec.IsLine() {
		p.store.options.Memory.Words.Give(s.vec.List())
	}
	*s = slot{}
}

// forget frees the column of a register that no row needs any more.
func (p *Page) forget(r code.Reg) {
	if p.Frame == nil {
		p.unset(&p.slots[p.Body.Regs[r].At])
	}
}

func (s *Store) spares(body *code.Body, capacity int) *[]*Page {
	return &s.spare[body.ID][arith.Truth(capacity == 1)]
}

// newPage adds an empty page to a block.
func (s *Store) newPage(b *Block, capacity int) *Page {
	var p *Page
	if spare := s.spares(b.Body, capacity); len(*spare) > 0 {
		p, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
	} else {
		p = s.makePage(b.Body, capacity)
	}
	s.serial++
	p.Block, p.Serial, p.order, p.rows, p.capacity = b, s.serial, len(b.pages), 0, capacity
	b.pages = append(b.pages, p)
	copy(p.Frame, b.Body.Init)
	for _, global := range b.Body.Globals {
		if word, at := s.main.Word(global.From, 0), b.Body.Regs[global.To].At; p.Frame != nil {
			p.Frame[at] = word
		} else {
			p.slots[at] = slot{column.Uniform(word), true}
		}
	}
	return p
}

// These are about what the scheduler needs for a page, apart from its registers, and what a step does.
const (
	pageBytes = int64(unsafe.Sizeof(Page{}) + unsafe.Sizeof(Block{}) + 2*unsafe.Sizeof(Span{}))
	stepBytes = int64(unsafe.Sizeof(Party{})) + 700
)

func (s *Store) makePage(body *code.Body, capacity int) *Page {
	p := &Page{Body: body, store: s, id: len(s.pages)}
	if capacity == 1 {
		p.Frame = make([]int64, len(body.Init))
	} else {
		p.slots = make([]slot, body.Slots)
		s.options.Memory.Add(stepBytes)
	}
	s.pages = append(s.pages, p)
	s.options.Memory.Add(pageBytes + budget.BytesOf(p.Frame) + budget.BytesOf(p.slots))
	return p
}

// release recycles the pages of a block whose frames are all done.
func (s *Store) release(b *Block) {
	for _, p := range slices.Backward(b.pages) {
		for i := range p.slots {
			if p.slots[i].set {
				p.unset(&p.slots[i])
			}
		}
		spare := s.spares(b.Body, p.capacity)
		*spare = append(*spare, p)
	}
}
