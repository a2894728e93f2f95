package main

import (
	"os"
	"runtime/debug"
)

// limitHeap makes the collector work harder as the heap nears what a run may use, so that
// garbage does not double it. Up to the default --max-memory, the process stays under 1 GB.
func limitHeap(memory int64) {
	const least, overhead = 880 << 20, 112 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(least, memory, memory+overhead)) // the sum may overflow
	}
}

// collectLessOften suits many small runs, which make much garbage and keep little. The heap's limit still holds.
func collectLessOften() { debug.SetGCPercent(300) }
