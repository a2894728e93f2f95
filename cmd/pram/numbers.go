package main

import (
	"fmt"
	"math"
	"strings"

	"pram/internal/values"
)

// count is a flag that takes a whole number, 0 or more, such as 1024, 2^10 or 1e6.
type count int64

func (c *count) UnmarshalText(text []byte) error {
	n, err := values.AtLeast(0, string(text))
	*c = count(n)
	return err
}

// positive is a count of 1 or more, so that 0 can mean that the flag was not given.
type positive int64

func (p *positive) UnmarshalText(text []byte) error {
	n, err := values.AtLeast(1, string(text))
	*p = positive(n)
	return err
}

// size is a positive number of bytes, which may end in KB, MB, GB or TB: powers of 1024.
type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := scaled(string(text))
	if err != nil || bytes < 1 || math.IsNaN(bytes) {
		return fmt.Errorf("`%s` is not a size, such as 65536, 500MB or 4GB", text)
	}
	*s = size(min(bytes, 1<<62))
	return nil
}

// scaled reads a number with an optional unit, spelt as K, KB or KiB.
func scaled(text string) (float64, error) {
	number, unit := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(text), "b"), "i"), 1.0
	for k, prefix := range []string{"k", "m", "g", "t"} {
		if rest, ok := strings.CutSuffix(number, prefix); ok {
			number, unit = rest, math.Pow(1024, float64(k+1))
			break
		}
	}
	x, err := values.Float(strings.TrimSpace(number))
	return x * unit, err
}

// decimal is a flag that takes a float, such as 0.25 or 2^-3.
type decimal float64

func (d *decimal) UnmarshalText(text []byte) error {
	x, err := values.Float(string(text))
	*d = decimal(x)
	return err
}
