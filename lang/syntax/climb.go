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
	source     source
	maxNesting int
	depth      int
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

func (c *climber) expected(what string) *diag.Error { return c.source.unexpected(c.Cursor(), what) }

// term covers the tokens read since start.
func (c *climber) term(start lexer.RawCursor, parts ...Expr) Term {
	t := Term{Place: Place{c.Range(start, c.RawCursor())}}
	for _, part := range parts {
		t.height = max(t.height, part.term().height+1)
	}
	if limit := chainFactor * c.maxNesting; t.height > limit {
		panic(diag.Errorf(diag.Limit, t.In(c.source.file), "this expression chains more than %d operators", limit).
			Hint("use an array and a loop, or raise --max-nesting"))
	}
	return t
}

// nested parses what a prefix operator, a power or an arm of `? :` applies to. The scanner has
// already counted the brackets.
func (c *climber) nested(parse func() Expr) Expr {
	if c.depth++; c.depth > c.maxNesting {
		panic(TooDeep(spanOf(c.source.file, *c.Peek()), c.maxNesting))
	}
	expr := parse()
	c.depth--
	return expr
}

func (c *climber) rangeOrExpr() Expr {
	start, from := c.RawCursor(), c.conditional()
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

func (c *climber) conditional() Expr {
	start, test := c.RawCursor(), c.binary(orLevel)
	if !c.take("?") {
		return test
	}
	then := c.nested(c.conditional)
	if !c.take(":") {
		panic(c.expected("`:`"))
	}
	otherwise := c.nested(c.conditional)
	return &Cond{c.term(start, test, then, otherwise), test, then, otherwise}
}

// binary parses operators that bind at least as tightly as loosest.
func (c *climber) binary(loosest int) Expr {
	start, left := c.RawCursor(), c.unary(loosest)
	for level(c.Peek().Value) >= loosest {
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
	file, op := c.source.file, *c.Next()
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
			if c.Peek().Type != numberToken {
				panic(c.expected("the number of a field"))
			}
			index := c.source.integer(*c.Next())
			expr = &Field{c.term(start, expr), expr, index}
		default:
			return expr
		}
	}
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

// argument is an expression, or a binary operator on its own.
func (c *climber) argument() Expr {
	if op := c.Peek().Value; level(op) > 0 {
		start, before := c.RawCursor(), c.MakeCheckpoint()
		c.Next()
		if next := c.Peek().Value; next == "," || next == ")" {
			return &Operator{c.term(start), op}
		}
		c.LoadCheckpoint(before)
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
		return &String{c.term(start), c.source.unquote(token)}
	case token.Type == charToken:
		return &Int{c.term(start), c.source.character(token)}
	case token.Type == numberToken && isFloat(token.Value):
		return &Float{c.term(start), c.source.float(token)}
	case token.Type == numberToken:
		return &Int{c.term(start), c.source.integer(token)}
	case token.Value == "[":
		items := c.list("]", c.rangeOrExpr)
		return &Array{c.term(start, items...), items}
	}
	c.refuseEmpty(")", aValue)
	items := c.list(")", c.rangeOrExpr)
	if len(items) == 1 {
		return &Paren{c.term(start, items...), items[0]}
	}
	return &Tuple{c.term(start, items...), items}
}
