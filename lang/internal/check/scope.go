package check

import (
	"cmp"
	"maps"
	"slices"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

// role is how a name came to be.
type role uint8

const (
	varRole role = iota // also an input or output
	letRole
	paramRole // of the program
	argumentRole
	sizeRole // bound by a parameter's type
	indexRole
	receivedRole // by `as` or `size`
	typeRole
	procRole // also a built-in or operator
	constantRole
)

// symbol is what a name means.
type symbol struct {
	name     string
	at       diag.Span
	role     role
	variable *ir.Var
	function function
	typ      ir.Type // of a typeRole
	region   int
	depth    int  // how many scopes enclose it
	serial   int  // orders top-level variables
	remote   bool // declared where put and get can reach it
	hides    *symbol
}

// scoped returns what f emits in a scope of its own.
func (b *body) scoped(f func()) ir.Block {
	b.scopes = append(b.scopes, nil)
	block := b.capture(f)
	for _, sym := range slices.Backward(b.scopes[len(b.scopes)-1]) {
		if b.locals[sym.name] = sym.hides; sym.hides == nil {
			delete(b.locals, sym.name)
		}
	}
	b.scopes = b.scopes[:len(b.scopes)-1]
	return block
}

func (b *body) atTop() bool { return len(b.scopes) == 0 }

// temporary makes a variable that has no name.
func (b *body) temporary(at diag.Span, t ir.Type, kind *fact) *ir.Var {
	v := &ir.Var{At: at, Type: t}
	b.effort += variableEffort
	if kind != nil && !t.IsArray() {
		b.imply(kind, b.kind(v))
	}
	return v
}

// declare makes a variable in the innermost scope. Nothing can refer to one named `_`.
func (b *body) declare(name string, at diag.Span, r role, t ir.Type, kind *fact) *ir.Var {
	v := b.temporary(at, t, kind)
	if name == "_" {
		return v
	}
	v.Name, v.Global, v.Mutable = name, b.atTop(), r == varRole && !t.IsArray()
	b.bind(&symbol{name: name, at: at, role: r, variable: v})
	return v
}

func (b *body) bind(sym *symbol) {
	sym.region, sym.depth = b.region, len(b.scopes)
	sym.remote = sym.depth == 0 || sym.depth == b.spmdDepth
	if b.atTop() {
		b.top.serial++
		sym.serial = b.top.serial
		b.loader.enter(b.module, sym)
		b.program.Globals = append(b.program.Globals, sym.variable)
		return
	}
	old := b.locals[sym.name]
	if old != nil && old.depth == sym.depth && (old.role != receivedRole || sym.role != receivedRole) {
		panic(redeclared(sym, old))
	}
	sym.hides, b.locals[sym.name] = old, sym
	b.scopes[sym.depth-1] = append(b.scopes[sym.depth-1], sym)
}

func redeclared(sym, old *symbol) *diag.Error {
	if sym.at.From < old.at.From {
		sym, old = old, sym
	}
	err := diag.Errorf(diag.Check, sym.at, "`%s` is declared twice", sym.name).Also(old.at, "first declared here")
	switch {
	case sym.role == paramRole && old.role == paramRole:
		return err.Hint("declare a param once, above the inputs whose sizes name it")
	case old.role == varRole && sym.role != procRole:
		return err.Hint("to assign to it, write `%s = ...` alone; otherwise choose another name", sym.name)
	}
	return err.Hint("choose another name")
}

// lookup finds what a name means here, or returns nil.
func (b *body) lookup(name string, at diag.Span) *symbol {
	if sym := b.locals[name]; sym != nil {
		return sym
	}
	sym := b.module.names[name]
	if sym != nil && (sym.variable == nil || b.sees(sym.at)) {
		return sym
	}
	if declared, ok := b.module.variables[name]; ok && sym == nil && b.instance != nil && b.sees(declared) {
		panic(b.tooEarly(name, at, declared))
	}
	return cmp.Or(b.lookupImported(name, at), lookupBuiltin(name))
}

// sees reports whether a top-level variable is in scope: a proc sees those above it.
func (b *body) sees(declared diag.Span) bool {
	return b.instance == nil || declared.File != b.file || declared.From < b.instance.At.From
}

func (b *body) lookupImported(name string, at diag.Span) (found *symbol) {
	rank := 0
	for _, from := range b.module.imports {
		switch sym := from.names[name]; {
		case sym == nil:
		case found == nil:
			found, rank = sym, from.rank
		case from.rank == rank:
			panic(b.errorf(at, "two imports define `%s`", name).Also(found.at, "one is here").Also(sym.at, "the other is here").
				Hint("import only one of them, or rename one proc"))
		}
	}
	return found
}

// resolve finds what a name means here, or fails.
func (b *body) resolve(name string, at diag.Span) *symbol {
	sym := b.lookup(name, at)
	if sym == nil {
		panic(b.undeclared(name, at))
	}
	return sym
}

// visible lists the names that a module declares or imports.
func (m *module) visible() []string {
	names := slices.Collect(maps.Keys(m.names))
	for _, from := range m.imports {
		names = slices.AppendSeq(names, maps.Keys(from.names))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Names lists the variables and procs in scope, in order.
func (t *Top) Names() []string { return t.module.visible() }

// Variables lists the top-level variables in scope, oldest first.
func (t *Top) Variables() (variables []*ir.Var) {
	bySerial := func(a, b *symbol) int { return a.serial - b.serial }
	for _, sym := range slices.SortedFunc(maps.Values(t.module.names), bySerial) {
		if sym.variable != nil {
			variables = append(variables, sym.variable)
		}
	}
	return variables
}

// Proc returns the definition of a proc that is in scope, or nil.
func (t *Top) Proc(name string) (*syntax.Proc, *diag.File) {
	sym := t.module.names[name]
	for _, from := range t.module.imports {
		sym = cmp.Or(sym, from.names[name])
	}
	if sym == nil || sym.function.proc == nil || diag.Catch(func() { t.parsed(sym.function.proc) }) != nil {
		return nil, nil
	}
	return sym.function.proc.Proc, sym.function.proc.file
}
