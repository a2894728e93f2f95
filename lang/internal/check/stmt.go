package check

import (
	"cmp"
	"strings"

	"pram/lang/diag"
	"pram/lang/ir"
	"pram/lang/syntax"
)

func (b *body) topLevel(stmts []syntax.Stmt) {
	for i, stmt := range stmts {
		if s, ok := stmt.(*syntax.Simple); ok && s.Op == "" && b.top.config.Interactive && i == len(stmts)-1 {
			b.answer(s)
		} else {
			b.stmt(stmt)
		}
	}
}

// answer keeps the value of the expression that ends an entry.
func (b *body) answer(s *syntax.Simple) {
	var result value
	if call, ok := s.Left.(*syntax.Call); ok {
		result = b.call(call, true)
	} else {
		result = b.expr(s.Left)
	}
	if result.expr != nil {
		v := b.temporary(b.at(s), result.typ(), result.kind)
		b.program.Result = v
		b.emit(&ir.Let{Pos: b.pos(s), Vars: []*ir.Var{v}, Values: []ir.Expr{result.expr}, Step: true})
	}
}

func (b *body) block(s *syntax.Block) ir.Block {
	return b.scoped(func() {
		for _, stmt := range s.Stmts {
			b.stmt(stmt)
		}
	})
}

func (b *body) stmt(stmt syntax.Stmt) {
	b.enter(stmt)
	defer b.leave()
	switch s := stmt.(type) {
	case *syntax.Simple:
		b.simple(s)
	case *syntax.Decl:
		b.decl(s)
	case *syntax.If:
		b.branch(s)
	case *syntax.While:
		b.while(s)
	case *syntax.For:
		b.forLoop(s)
	case *syntax.Pardo:
		b.pardo(s)
	case *syntax.Block:
		b.emit(&ir.Nested{Pos: b.pos(s), Body: b.block(s)})
	case *syntax.Jump:
		b.jump(s)
	case *syntax.Return:
		b.returnStmt(s)
	case *syntax.Print:
		b.print(s)
	case *syntax.Assert:
		b.assert(s)
	case *syntax.Model:
		b.model(s)
	case *syntax.Import:
		b.topOnly(s, "import")
	case *syntax.Proc:
		b.topOnly(s, "proc")
	default:
		b.messageStmt(stmt)
	}
}

func (b *body) simple(s *syntax.Simple) {
	if s.Op != "" {
		b.assignment(s)
		return
	}
	call, ok := s.Left.(*syntax.Call)
	if !ok {
		panic(b.idle(s))
	}
	if result := b.call(call, false); result.expr != nil && result.typ() != unknown {
		panic(b.errorf(b.at(s), "the value of `%s` is not used", call.Callee.Name).Hint("keep it, as in `let x = %s`", b.quote(call)))
	}
}

// idle explains an expression that stands where a statement should.
func (b *body) idle(s *syntax.Simple) *diag.Error {
	err := b.malformed(s, "this expression does nothing").Hint("to see its value, write `print(%s)`", b.quote(s))
	switch e := s.Left.(type) {
	case *syntax.Name:
		if sym := b.lookup(e.Name, b.at(e)); sym == nil {
			err = b.malformed(s, "`%s` is not a statement", e.Name).Suggest(e.Name, syntax.Keywords())
			err.Help = cmp.Or(syntax.ForeignStatement(e.Name), err.Help)
		} else if sym.role == procRole {
			err.Hint("to call it, write `%s(...)`", e.Name)
		}
	case *syntax.Unary:
		err.Hint("to continue a statement, put the operator at the end of the line above")
	case *syntax.Binary:
		if e.Op == "==" {
			err.Hint("`==` compares; to assign, write `=`")
		}
	}
	if strings.Contains(b.at(s).Text(), "<-") {
		err.Hint("assign with `=`, as in `x = 1`")
	}
	return err
}

func (b *body) print(s *syntax.Print) {
	line := &ir.Print{Pos: b.pos(s)}
	line.Calls = b.outsideModel("`print`", func() {
		for _, node := range s.Items {
			if text, ok := node.(*syntax.String); ok {
				line.Items = append(line.Items, ir.Item{Text: text.Value})
				continue
			}
			item := b.expr(node)
			b.scratch(item.expr)
			line.Items = append(line.Items, ir.Item{Value: item.expr})
		}
	})
	b.emit(line)
}

func (b *body) assert(s *syntax.Assert) {
	if list, ok := s.Cond.(*syntax.Tuple); ok {
		panic(b.malformed(list, "`assert` takes no parentheses").Hint("write `assert %s, \"message\"`", b.quote(list.Items[0])))
	}
	assert := &ir.Assert{Pos: b.pos(s)}
	assert.Calls = b.outsideModel("`assert`", func() { assert.Cond = b.exprOf(s.Cond, ir.Bool, "a claim").expr })
	if s.Message != nil {
		text, ok := s.Message.(*syntax.String)
		if !ok {
			panic(b.malformed(s.Message, "the message of `assert` is text in double quotes").Hint("`print` shows values"))
		}
		assert.Message = text.Value
	}
	b.live = b.live && !isConstant(assert.Cond, 0)
	b.emit(assert)
}

func isConstant(e ir.Expr, word int64) bool {
	c, ok := e.(*ir.Const)
	return ok && c.T == ir.Bool && c.Word == word
}

// outsideModel returns the calls of a print, an assert or an input's default.
func (b *body) outsideModel(what string, f func()) ir.Block {
	b.aside = what
	defer func() { b.aside = "" }()
	return b.capture(f)
}
