package debug

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pram/internal/values"
	"pram/lang/diag"
	"pram/lang/ir"
	"pram/machine"
)

// cell is a variable or one of its elements, as the user names it: x, A, A[3], M[1, 2], M[1][2] or R[3].count.
type cell struct {
	name    string
	indices []int64
	fields  []string // each inside the one before
	text    string
	scalar  *ir.Var // for a watch, the top-level scalar of that name, if there is one
}

func parseCell(text string) (cell, error) {
	parts := regexp.MustCompile(`^([\pL_][\pL\pM\pN_]*)\s*(?:\[(.+)\])?(\.[\pL\pM\pN_.]+)?$`).FindStringSubmatch(text)
	if parts == nil {
		return cell{}, diag.Misuse("`%s` names no variable or cell", diag.Shorten(text, 40)).Hint("write x, A, A[3] or M[1, 2]")
	}
	c := cell{name: parts[1], fields: strings.Split(parts[3], ".")[1:], text: text}
	for _, index := range strings.FieldsFunc(parts[2], func(r rune) bool { return strings.ContainsRune(",[]", r) }) {
		i, err := values.Int(strings.TrimSpace(index))
		if err != nil {
			return cell{}, err
		}
		c.indices = append(c.indices, i)
	}
	return c, nil
}

// member finds the named field in the cells of a type. With no field named, it is the whole cell.
func (c cell) member(t ir.Type) (m ir.Member, ok bool) {
	m.Type = t.Cell()
	for _, name := range c.fields {
		var inner ir.Member
		k, err := strconv.Atoi(name)
		switch ok = err == nil && m.Type.IsTuple() && k < len(m.Type.Fields); {
		case ok:
			inner = ir.Member{Type: ir.Type{Fields: m.Type.Fields[k : k+1]}, Offset: k}
		case m.Type.Record != nil:
			inner, ok = m.Type.Record.Member(name)
		}
		if !ok {
			return m, false
		}
		m.Type, m.Offset = inner.Type, m.Offset+inner.Offset
	}
	return m, true
}

// part writes the named field of one cell, or nothing if it has none such.
func (c cell) part(v machine.Value) string {
	m, ok := c.member(v.Type)
	if !ok {
		return ""
	}
	return machine.Value{Type: m.Type, Fields: v.Fields[m.Offset:][:len(m.Type.Fields)]}.String()
}

// event is what a watch waits for. Writing one field writes the whole cell, so a field must also change.
func (c cell) event() string {
	if len(c.fields) > 0 {
		return c.text + " changes"
	}
	return c.text + " is written"
}

// isSetBy reports whether a write is that event.
func (c cell) isSetBy(access *machine.Access) bool {
	wanted, touched := c.touchedBy(access)
	if !touched || len(c.fields) == 0 {
		return touched
	}
	for k, offset := range access.Offsets(nil) {
		if c.indices != nil {
			wanted, touched = c.offsetIn(access.Array, access.Array.Find(offset))
		}
		if (c.indices == nil || touched && offset == wanted) && c.part(access.Old(k)) != c.part(access.Array.Cell(offset)) {
			return true
		}
	}
	return false
}

func (c cell) isIn(array *machine.Array) bool { return c.name != "" && array.Var.Name == c.name }

// position is the cell's place in a value, in row-major order, if the value has such a cell.
func (c cell) position(v machine.Value) (int32, bool) {
	if len(c.indices) != len(v.Lens) {
		return 0, false
	}
	var position int64
	for dim, index := range c.indices {
		if index < v.Lows[dim] || index-v.Lows[dim] >= v.Lens[dim] {
			return 0, false
		}
		position = position*v.Lens[dim] + index - v.Lows[dim]
	}
	return int32(position), true
}

// offsetIn is the cell's offset in one instance of an array.
func (c cell) offsetIn(array *machine.Array, instance int) (int32, bool) {
	position, ok := c.position(array.Value(instance))
	return array.Instance(instance).First + position, ok
}

// touchedBy finds the cell among those of an access. A whole array matches any of its cells.
func (c cell) touchedBy(access *machine.Access) (int32, bool) {
	if !c.isIn(access.Array) || access.Len() == 0 {
		return 0, false
	}
	offsets := access.Offsets(nil)
	if c.indices == nil {
		return slices.Min(offsets), true
	}
	var instance machine.Instance
	var wanted int32
	var exists bool
	for _, offset := range offsets {
		if offset < instance.First || offset >= instance.First+instance.Cells {
			k := access.Array.Find(offset)
			instance = access.Array.Instance(k)
			wanted, exists = c.offsetIn(access.Array, k)
		}
		if exists && offset == wanted {
			return offset, true
		}
	}
	return 0, false
}

// touched finds the element in the instance where a step touches it, or else in the first.
func (c cell) touched(array *machine.Array, accesses []*machine.Access) (int32, bool) {
	if !c.isIn(array) || c.indices == nil {
		return 0, false
	}
	for _, access := range accesses {
		if offset, ok := c.touchedBy(access); ok {
			return offset, true
		}
	}
	return c.offsetIn(array, 0)
}
