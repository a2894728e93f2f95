//go:build linux

package main

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"pram/bench/twin"
	"pram/lang"
	"pram/lang/diag"
	"pram/machine"
	"pram/stdlib"
)

//go:embed programs
var programs embed.FS

// The kinds of work.
const (
	wide        = "wide"
	shortRanges = "short inner ranges"
	even        = "even recursion"
	uneven      = "uneven recursion"
	few         = "few processors"
	sequential  = "one processor"
)

// benchmark is programs/NAME.pram with its twin.
type benchmark struct {
	name    string
	kind    string
	n       int
	heldOut bool // written after the engine was tuned, and never tuned for
}

func suite() []benchmark {
	return []benchmark{
		{"scan", wide, 1 << 22, false},
		{"doubling", wide, 1 << 22, false},
		{"list_rank", wide, 1 << 20, false},
		{"bitonic", wide, 1 << 20, false},
		{"odd_even", wide, 1 << 15, false},
		{"matrix", wide, 1 << 10, false},
		{"stencil", wide, 1 << 10, false},
		{"write_sum", wide, 1 << 20, false},
		{"write_max", wide, 1 << 20, false},
		{"write_priority", wide, 1 << 20, false},
		{"write_common", wide, 1 << 13, false},
		{"tuples", wide, 1 << 21, false},
		{"private_arrays", wide, 1 << 19, false},
		{"collatz", wide, 1 << 20, false},
		{"calls", wide, 1 << 21, false},
		{"array_forms", wide, 1 << 20, false},
		{"write_arbitrary", wide, 1 << 20, false},
		{"floyd", wide, 1 << 9, false},
		{"life", wide, 1 << 10, false},
		{"mandelbrot", wide, 1 << 10, false},
		{"gcd", wide, 1 << 22, false},
		{"write_min", wide, 1 << 18, false},
		{"forest", wide, 1 << 21, false},
		{"block_sort", wide, 1 << 19, false},
		{"walsh", wide, 1 << 22, false},
		{"nearest", wide, 1 << 13, false},
		{"colouring", wide, 1 << 20, false},
		{"rank_sort", wide, 1 << 13, false},
		{"shuffle", wide, 1 << 20, false},
		{"sparse_rows", shortRanges, 1 << 18, false},
		{"sparse_sums", shortRanges, 1 << 18, false},
		{"merge_sort", even, 1 << 20, false},
		{"tree_sum", even, 1 << 20, false},
		{"strassen", even, 1 << 9, false},
		{"recursive_scan", even, 1 << 20, false},
		{"karatsuba", even, 1 << 14, false},
		{"fourier", even, 1 << 18, false},
		{"block_product", even, 1 << 9, false},
		{"subtrees", even, 1 << 22, false},
		{"polynomials", even, 1 << 13, false},
		{"quicksort", uneven, 1 << 20, false},
		{"library_quicksort", uneven, 1 << 18, false},
		{"filter_quicksort", uneven, 1 << 18, false},
		{"block_quicksort", uneven, 1 << 20, false},
		{"three_way", uneven, 1 << 20, false},
		{"scan_quicksort", uneven, 1 << 18, false},
		{"counting", uneven, 1 << 20, false},
		{"queens", uneven, 12, false},
		{"subsets", uneven, 26, false},
		{"cyclic", few, 1 << 20, false},
		{"insertion_sort", sequential, 1 << 14, false},
		{"fibonacci", sequential, 32, false},
		{"edit_distance", sequential, 1 << 13, false},

		{"divisors", wide, 1 << 18, true},
		{"depths", wide, 1 << 21, true},
		{"searches", wide, 1 << 21, true},
		{"elimination", wide, 1 << 9, true},
		{"run_lengths", wide, 1 << 21, true},
		{"regions", wide, 1 << 10, true},
		{"convolution", wide, 1 << 20, true},
		{"radix_sort", wide, 1 << 19, true},
		{"wavefront", wide, 1 << 12, true},
		{"bucket_ranks", shortRanges, 1 << 19, true},
		{"children", shortRanges, 1 << 19, true},
		{"neighbours", shortRanges, 1 << 18, true},
		{"page_rank", shortRanges, 1 << 18, true},
		{"triangles", shortRanges, 1 << 18, true},
		{"segment_tree", even, 1 << 21, true},
		{"best_run", even, 1 << 22, true},
		{"inversions", even, 1 << 20, true},
		{"quadtree", even, 1 << 11, true},
		{"transpose", even, 1 << 11, true},
		{"cartesian", uneven, 1 << 20, true},
		{"radix_exchange", uneven, 1 << 20, true},
		{"quadrature", uneven, 1 << 22, true},
		{"kd_tree", uneven, 1 << 20, true},
		{"partitions", uneven, 75, true},
		{"heap_sort", sequential, 1 << 20, true},
		{"knapsack", sequential, 1 << 13, true},
		{"union_find", sequential, 1 << 22, true},
	}
}

func (b benchmark) path() string { return "programs/" + b.name + ".pram" }

// compute runs the program through the Go API, and returns what its twin should.
func (b benchmark) compute(ctx context.Context, n int) ([]int64, error) {
	source, err := programs.ReadFile(b.path())
	if err != nil {
		return nil, err
	}
	program, err := lang.Compile(diag.NewFile(b.path(), string(source)), lang.Options{Library: stdlib.FS})
	if err != nil {
		return nil, err
	}
	config := machine.Config{Values: map[string]machine.Value{"n": machine.Int(int64(n))}}
	m, err := machine.New(program, config)
	if err != nil {
		return nil, err
	}
	if err := m.Run(ctx); err != nil {
		return nil, err
	}
	fields := m.Outputs()[0].Value.Fields
	return fields[len(fields)-1], nil
}

// verify fails unless the program and its twin compute the same.
func (b benchmark) verify(ctx context.Context, n int) error {
	got, err := b.compute(ctx, n)
	if err == nil && !slices.EqualFunc(got, twin.All()[b.name](n), func(x int64, y int) bool { return x == int64(y) }) {
		err = fmt.Errorf("%s and its twin disagree at n = %d", b.path(), n)
	}
	return err
}
