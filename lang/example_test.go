package lang_test

import (
	"errors"
	"fmt"

	"pram/lang"
	"pram/lang/diag"
	"pram/lang/ir"
)

func ExampleCompile() {
	source := `
input A: int[n]
let first = A[0]
pardo i in 1..<n { A[i] = A[i - 1] + first }
`
	program, err := lang.Compile(diag.NewFile("shift.pram", source), lang.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	program.Main.Inspect(func(node ir.Node) bool {
		if ir.IsReference(node) {
			fmt.Println(node.Span(), node.Span().Text())
		}
		return true
	})
	// Output:
	// shift.pram:3:13 A[0]
	// shift.pram:4:20 A[i]
	// shift.pram:4:27 A[i - 1]
	// shift.pram:4:38 first
}

func ExampleCompile_fault() {
	_, err := lang.Compile(diag.NewFile("sum.pram", "var total = 0\ntotl += 1\n"), lang.Options{})
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		fmt.Print(fault.Render(false))
	}
	// Output:
	// error: unknown name `totl`
	//  --> sum.pram:2:1
	//   |
	// 2 | totl += 1
	//   | ^^^^
	//   = help: did you mean `total`?
}

func ExampleSession() {
	session := lang.NewSession(lang.Options{})
	for _, entry := range []string{"var x = 3", "x / 2.0", "y"} {
		program, err := session.Check(diag.NewFile("entry", entry))
		if err != nil {
			fmt.Println(err)
			continue
		}
		session.Commit()
		if program.Result != nil {
			fmt.Println(entry, "is a", program.Result.Type)
		}
	}
	// Output:
	// x / 2.0 is a float
	// entry:1:1: unknown name `y`
}
