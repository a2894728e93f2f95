package topology

import (
	"fmt"
	"math/bits"
)

// log2 is the logarithm rounded down.
func log2(n int) int { return bits.Len(uint(n)) - 1 }

func reverseBits(n, width int) int { return int(bits.Reverse32(uint32(n)) >> (32 - width)) }

func binaryLabel(n, width int) string { return fmt.Sprintf("%0*b", width, n) }

func switchLabel(level, index int) string { return fmt.Sprintf("s%d.%d", level, index) }
