// Package twin holds each benchmark program as plain, unchecked, single-threaded Go loops.
//
// A twin does the work of its program, in the order that suits one core best. Where all reads of a
// step must come before its writes, it loops in a direction that makes that so, or keeps two arrays.
package twin

import "math"

// Func computes a program's first output for a size, as words: the last field of each cell.
type Func func(n int) []int

// All returns the twins by the names of their programs.
func All() map[string]Func {
	return map[string]Func{
		"scan":              scan,
		"doubling":          doubling,
		"list_rank":         listRank,
		"bitonic":           bitonic,
		"odd_even":          oddEven,
		"matrix":            matrix,
		"stencil":           stencil,
		"write_sum":         writeSum,
		"write_max":         writeMax,
		"write_priority":    writePriority,
		"write_common":      writeCommon,
		"tuples":            tuples,
		"private_arrays":    privateArrays,
		"collatz":           collatz,
		"calls":             calls,
		"merge_sort":        mergeSort,
		"tree_sum":          treeSum,
		"insertion_sort":    insertionSort,
		"fibonacci":         fibonacci,
		"sparse_rows":       sparseRows,
		"sparse_sums":       sparseRows,
		"quicksort":         func(n int) []int { return partitionSort(squares(n)) },
		"library_quicksort": func(n int) []int { return splitSort(squares(n)) },
		"filter_quicksort":  func(n int) []int { return filterSort(squares(n)) },
		"strassen":          strassen,
		"array_forms":       arrayForms,
		"write_arbitrary":   writeArbitrary,
		"floyd":             floyd,
		"life":              life,
		"mandelbrot":        mandelbrot,
		"gcd":               gcd,
		"write_min":         writeMin,
		"forest":            forest,
		"block_sort":        blockSort,
		"recursive_scan":    recursiveScan,
		"edit_distance":     editDistance,
		"block_quicksort":   blockQuicksort,
		"queens":            queens,
		"cyclic":            cyclic,
		"walsh":             walsh,
		"nearest":           nearest,
		"colouring":         colouring,
		"karatsuba":         karatsuba,
		"fourier":           fourier,
		"block_product":     blockProduct,
		"subsets":           subsets,
		"rank_sort":         rankSort,
		"counting":          func(n int) []int { return []int{countSwaps(squares(n))} },
		"three_way":         func(n int) []int { return threeWaySort(squares(n)) },
		"scan_quicksort":    func(n int) []int { return scanSort(squares(n)) },
		"subtrees":          subtrees,
		"polynomials":       polynomials,
		"shuffle":           shuffle,

		"triangles":      triangles,
		"segment_tree":   segmentTree,
		"cartesian":      cartesian,
		"divisors":       divisors,
		"depths":         depths,
		"searches":       searches,
		"elimination":    elimination,
		"regions":        regions,
		"convolution":    convolution,
		"neighbours":     neighbours,
		"best_run":       bestRun,
		"inversions":     inversions,
		"quadtree":       quadtree,
		"partitions":     func(n int) []int { return []int{partitions(n, n)} },
		"heap_sort":      heapSort,
		"knapsack":       knapsack,
		"union_find":     unionFind,
		"run_lengths":    runLengths,
		"page_rank":      pageRank,
		"kd_tree":        kdTree,
		"radix_sort":     radixSort,
		"wavefront":      wavefront,
		"bucket_ranks":   bucketRanks,
		"children":       children,
		"transpose":      transpose,
		"radix_exchange": radixExchange,
		"quadrature":     quadrature,
	}
}

// squares is the data that most programs start from.
func squares(n int) []int {
	a := make([]int, n)
	for i := range a {
		a[i] = i * i % 1000003
	}
	return a
}

func tabulate[T any](n int, cell func(i int) T) []T {
	cells := make([]T, n)
	for i := range cells {
		cells[i] = cell(i)
	}
	return cells
}

func words[T any](values []T, word func(T) int) []int {
	out := make([]int, len(values))
	for i, v := range values {
		out[i] = word(v)
	}
	return out
}

func floatBits(x float64) int { return int(math.Float64bits(x)) }

func boolBit(b bool) int {
	if b {
		return 1
	}
	return 0
}
