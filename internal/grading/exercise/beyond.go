package exercise

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// This file looks beyond the sizes of the tests, given what Cases returned.

// Room is what one case may take: numbers in its inputs and answer, the reference's labour, and nodes.
type Room struct{ Words, Labour, Procs int64 }

// LargestSize estimates the largest n that the problem allows and that fits some room, from how its growth tests grow.
func (e *Exercise) LargestSize(cases [][]*Case, room Room) int64 {
	largest := float64(min(room.Words, cmp.Or(e.LargestN, math.MaxInt64)))
	for k, test := range e.Tests {
		last := cases[k][len(cases[k])-1]
		middle := cases[k][(len(cases[k])-1)/2]
		if !test.Growth || middle.Size == last.Size {
			continue
		}
		needs := [][3]int64{{int64(middle.words()), int64(last.words()), room.Words}, {middle.Labour, last.Labour, room.Labour}}
		if test.Procs == nil {
			needs = append(needs, [3]int64{middle.Procs, last.Procs, room.Procs})
		}
		ratio := func(a, b int64) float64 { return float64(a) / float64(b) }
		for _, need := range needs {
			if power := math.Log(ratio(need[1], need[0])) / math.Log(ratio(last.Size, middle.Size)); power > 0 {
				largest = min(largest, float64(last.Size)*math.Pow(ratio(need[2], need[1]), 1/power))
			}
		}
	}
	return int64(math.Round(largest))
}

// LargeCase carries a growth test on for as long as that is cheap. Its sizes must rise by one factor, since
// only then is it clear which others the problem allows. It is nil if there is no such test, or if that fails.
func (e *Exercise) LargeCase(ctx context.Context, cases [][]*Case, seed uint64) *Case {
	cheap := Room{Words: 1 << 20, Labour: 1 << 23, Procs: 1 << 11}
	if e.Machine != nil {
		cheap.Words, cheap.Labour = cheap.Words/8, cheap.Labour/8 // messages are dearer to simulate
	}
	largest := e.LargestSize(cases, cheap)
	for k, test := range e.Tests {
		sizes := slices.Compact(slices.Sorted(slices.Values(test.Sizes)))
		if e.IsHandout() || !test.Growth || len(sizes) < 3 {
			continue
		}
		sizes = sizes[len(sizes)-3:]
		factor := sizes[2] / sizes[1]
		if sizes[0]*factor != sizes[1] || sizes[1]*factor != sizes[2] || sizes[2]*factor > largest {
			continue
		}
		blank := e.blankCases(k)
		c := blank[len(blank)-1]
		for c.Size*factor <= largest {
			c.Size *= factor
		}
		if e.complete(ctx, c, e.recipes[k], e.seedOf(test, seed, len(blank))) == nil && e.runReference(ctx, "", 0, c) == nil && e.tryChecker(ctx, c) == nil {
			return c
		}
		break
	}
	return nil
}
