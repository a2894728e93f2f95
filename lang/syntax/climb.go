package syntax

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"pram/lang/diag"
)

// chainFactor is how many operators in a row count as one level of nesting. A chain needs a cap
// too, because whatever walks the tree recurses along it.
const chainFactor = 10

// climber parses one expression by precedence climbing. It panics with a *diag.Error at a fault.
type climber struct {
	*lexer.PeekingLexer
	*source
	depth int
}

func (c *climber) parse() (expr Expr, err error) {
	if !startsExpr(c.Peek()) {
		return nil, participle.NextMatch
	}
	if fault := diag.Catch(func() { expr = c.rangeOrExpr() }); fault != nil {
		return nil, fault
	}
	return expr, nil
}

func startsExpr(token *lexer.Token) bool {
	switch token.Value {
	case "(", "[", "-", "~", "not":
		return true
	}
	return token.Type == nameToken || token.Type == numberToken || token.Type == charToken || token.Type == stringToken
}

func (c *climber) take(text string) bool {
	if c.Peek().Value != text {
		return false
	}
	c.Next()
	return true
}

func (c *climber) need(text string) {
	if !c.take(text) {
		panic(c.expected("`" + text + "`"))
	}
}

// ahead is the text of a token after the next one.
func (c *climber) ahead(distance int) string {
	return c.tokens[min(c.parsed+c.Cursor()+distance, len(c.tokens)-1)].Value
}

func (c *climber) ident() *Ident {
	start := c.RawCursor()
	if c.Peek().Type != nameToken {
		panic(c.expected(aName))
	}
	name := c.Next().Value
	return &Ident{Place{c.Range(start, c.RawCursor())}, name}
}

func (c *climber) expected(what string) *diag.Error { return c.unexpected(c.parsed+c.Cursor(), what) }

// term covers the tokens read since start.
func (c *climber) term(start lexer.RawCursor, parts ...Expr) Term {
	t := Term{Place: Place{c.Range(start, c.RawCursor())}}
	for _, part := range parts {
		t.height = max(t.height, part.term().height+1)
	}
	if limit := chainFactor * c.maxNesting; t.height > limit {
		panic(diag.Errorf(diag.Limit, t.In(c.file), "this expression chains more than %d operators", limit).
			Hint("use an array and a loop, or raise the limit").About("max-nesting"))
	}
	return t
}

// nested parses what a prefix operator, a power or an arm of `? :` applies to. The scanner has
// already counted the brackets.
func (c *climber) nested(parse func() Expr) Expr {
	if c.depth++; c.depth > c.maxNesting {
		panic(TooDeep(spanOf(c.file, *c.Peek()), c.maxNesting))
	}
	expr := parse()
	c.depth--
	return expr
}

func (c *climber) rangeOrExpr() Expr {
	start := c.RawCursor()
	if c.Peek().Value == "(" && c.ahead(1) == ")" && c.ahead(2) == "=>" {
		c.FastForward(start + 1)
		return c.lambda(start, nil)
	}
	from := c.conditional()
	if c.Peek().Value == "=>" {
		return c.lambda(start, c.parameters(from))
	}
	open := c.take("..<")
	if !open && !c.take("..") {
		return from
	}
	r := &Range{From: from, To: c.conditional(), Open: open}
	if c.take("by") {
		r.By = c.conditional()
	}
	r.Term = c.term(start, r.From, r.To)
	return r
}

// lambda parses the arrow and the body that follow a list of parameters.
func (c *climber) lambda(start lexer.RawCursor, params []*Ident) Expr {
	c.Next()
	body := c.nested(c.rangeOrExpr)
	return &Lambda{c.term(start, body), params, body}
}

// parameters reads again, as names, what turns out to stand before an arrow.
func (c *climber) parameters(before Expr) (params []*Ident) {
	items := []Expr{Unparen(before)}
	if list, ok := before.(*Tuple); ok {
		items = list.Items
	}
	for _, item := range items {
		name, ok := item.(*Name)
		if !ok {
			panic(c.errorf(*c.Peek(), "only names can stand before `=>`").
				Hint("a lambda is `x => x + 1` or `(a, b) => a + b`; to compare, write `>=`"))
		}
		params = append(params, &Ident{name.Place, name.Name})
	}
	return params
}

func (c *climber) conditional() Expr {
	start, test := c.RawCursor(), c.binary(orLevel)
	if !c.take("?") {
		return test
	}
	then := c.nested(c.conditional)
	c.need(":")
	otherwise := c.nested(c.conditional)
	return &Cond{c.term(start, test, then, otherwise), test, then, otherwise}
}

// binary parses operators that bind at least as tightly as loosest.
func (c *climber) binary(loosest int) Expr {
	start, left := c.RawCursor(), c.unary(loosest)
	for level(c.Peek().Value) >= loosest && c.Peek().Type != illegalToken {
		op := c.Next().Value
		var right Expr
		if op == "^" {
			right = c.nested(func() Expr { return c.binary(signLevel) })
		} else {
			right = c.binary(level(op) + 1)
		}
		left = &Binary{c.term(start, left, right), op, left, right}
		if level(op) == compareLevel && level(c.Peek().Value) == compareLevel {
			panic(c.chained(left, right))
		}
	}
	return left
}

func (c *climber) chained(first, middle Expr) *diag.Error {
	file, op := c.file, *c.Next()
	last := c.binary(compareLevel + 1)
	return diag.Errorf(diag.Syntax, spanOf(file, op), "comparisons do not chain").
		Hint("write `%s and %s %s %s`", Quote(first.In(file)), Quote(middle.In(file)), op.Value, Quote(last.In(file)))
}

func (c *climber) unary(loosest int) Expr {
	start, op, binds := c.RawCursor(), c.Peek().Value, signLevel
	switch {
	case op == "not" && loosest <= notLevel:
		binds = notLevel
	case op != "-" && op != "~":
		return c.postfix()
	}
	c.Next()
	operand := c.nested(func() Expr { return c.binary(binds) })
	return &Unary{c.term(start, operand), op, operand}
}

func (c *climber) postfix() Expr {
	start, expr := c.RawCursor(), c.primary()
	if name, ok := expr.(*Name); ok && c.take("(") {
		args := c.list(")", c.argument)
		expr = &Call{c.term(start, args...), name, args}
	}
	for {
		switch {
		case c.take("["):
			c.refuseEmpty("]", "an index")
			subscripts := c.list("]", c.rangeOrExpr)
			expr = &Index{c.term(start, append(subscripts, expr)...), expr, subscripts}
		case c.take("."):
			field := c.field()
			field.Term, field.Tuple = c.term(start, expr), expr
			expr = field
		default:
			return expr
		}
	}
}

func (c *climber) field() *Field {
	switch c.Peek().Type {
	case numberToken:
		return &Field{Index: c.integer(*c.Next())}
	case nameToken:
		return &Field{Name: c.ident()}
	}
	panic(c.expected(aField))
}

func (c *climber) refuseEmpty(closer, what string) {
	if c.Peek().Value == closer {
		panic(c.expected(what))
	}
}

// list parses items up to and including a closing bracket.
func (c *climber) list(closer string, item func() Expr) (items []Expr) {
	for !c.take(closer) {
		items = append(items, item())
		if !c.take(",") && c.Peek().Value != closer {
			panic(c.expected("`,` or `" + closer + "`"))
		}
	}
	return items
}

// argument is an expression, perhaps with the name of a field, or a binary operator on its own.
func (c *climber) argument() Expr {
	switch start, next := c.RawCursor(), c.ahead(1); {
	case level(c.Peek().Value) > 0 && (next == "," || next == ")"):
		op := c.Next().Value
		return &Operator{c.term(start), op}
	case c.Peek().Type == nameToken && next == ":":
		name := c.ident()
		c.Next()
		value := c.rangeOrExpr()
		return &Named{c.term(start, value), name, value}
	}
	return c.rangeOrExpr()
}

func (c *climber) primary() Expr {
	start := c.RawCursor()
	if !startsExpr(c.Peek()) || c.Peek().Value == "not" {
		panic(c.expected(aValue))
	}
	switch token := *c.Next(); {
	case token.Type == nameToken:
		return &Name{c.term(start), token.Value}
	case token.Type == stringToken:
		return &String{c.term(start), c.unquote(token)}
	case token.Type == charToken:
		return &Int{c.term(start), c.character(token)}
	case token.Type == numberToken && isFloat(token.Value):
		return &Float{c.term(start), c.float(token)}
	case token.Type == numberToken:
		return &Int{c.term(start), c.integer(token)}
	case token.Value == "[":
		return c.array(start)
	}
	c.refuseEmpty(")", aValue)
	items := c.list(")", c.rangeOrExpr)
	if len(items) == 1 {
		return &Paren{c.term(start, items...), items[0]}
	}
	return &Tuple{c.term(start, items...), items}
}

// array parses what follows a `[`: a list of items, or a comprehension.
func (c *climber) array(start lexer.RawCursor) Expr {
	if c.take("]") {
		return &Array{c.term(start), nil}
	}
	items := []Expr{c.rangeOrExpr()}
	switch {
	case c.take("for"):
		return c.comprehension(start, items[0])
	case !c.take(",") && c.Peek().Value != "]":
		panic(c.expected("`,` or `]`"))
	}
	items = append(items, c.list("]", c.rangeOrExpr)...)
	return &Array{c.term(start, items...), items}
}

func (c *climber) comprehension(start lexer.RawCursor, item Expr) Expr {
	e, parts := &Comprehension{Item: item}, []Expr{item}
	for more := true; more; more = c.take(",") {
		loop := c.loop()
		e.Loops, parts = append(e.Loops, loop), append(parts, loop.Over)
	}
	if c.take("if") {
		e.Filter = c.rangeOrExpr()
		parts = append(parts, e.Filter)
	}
	c.need("]")
	e.Term = c.term(start, parts...)
	return e
}

func (c *climber) loop() *Loop {
	start, loop := c.RawCursor(), &Loop{}
	isPattern := c.take("(")
	loop.Names = []*Ident{c.ident()}
	for isPattern && (len(loop.Names) == 1 || !c.take(")")) {
		c.need(",")
		loop.Names = append(loop.Names, c.ident())
	}
	c.need("in")
	loop.Over = c.rangeOrExpr()
	loop.Tokens = c.Range(start, c.RawCursor())
	return loop
}
