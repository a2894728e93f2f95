package machine_test

import (
	"context"
	"fmt"
	"log"

	"pram/lang"
	"pram/lang/diag"
	"pram/machine"
)

func Example() {
	program, err := lang.Compile(diag.NewFile("sums.pram", `
input A: int[n]
output A
for h in 0..<log2(n) {
  pardo i in 2^h..<n { A[i] += A[i - 2^h] }
}`), lang.Options{})
	if err != nil {
		log.Fatal(err)
	}
	m, err := machine.New(program, machine.Config{Values: map[string]machine.Value{"A": machine.Ints(3, 1, 4, 1, 5)}})
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	report := m.Report()
	fmt.Println(m.Outputs()[0].Value, "in", report.Steps, "steps, with work", report.Work, "on", report.Needs)
	// Output: [3, 4, 8, 9, 14] in 3 steps, with work 8 on erew
}
