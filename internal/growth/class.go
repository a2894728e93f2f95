// Package growth names the order of growth of a count that was measured at several sizes.
package growth

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"pram/lang/diag"
)

// Class is the order of growth n^Power · (log n)^Logs · (log log n)^LogLogs. The zero Class is constant.
type Class struct {
	Power   float64
	Logs    int
	LogLogs int
}

// At is the class's function at a size above 1.
func (c Class) At(n float64) float64 {
	log := math.Log2(n)
	return math.Pow(n, c.Power) * math.Pow(log, float64(c.Logs)) * math.Pow(max(math.Log2(log), 1), float64(c.LogLogs))
}

// Compare orders classes from the slowest growth to the fastest.
func (c Class) Compare(d Class) int {
	return cmp.Or(cmp.Compare(c.Power, d.Power), cmp.Compare(c.Logs, d.Logs), cmp.Compare(c.LogLogs, d.LogLogs))
}

// Next is the next worse class that a course tells from c: the one with a further logarithm.
func (c Class) Next() Class { return Class{Power: c.Power, Logs: c.Logs + 1} }

func (c Class) String() string { return c.In("n") }

// In writes the class as a function of the named variable, such as "p log² p".
func (c Class) In(variable string) string {
	var above, below []string
	add := func(exponent float64, factor string) {
		if exponent > 0 {
			above = append(above, factor)
		} else if exponent < 0 {
			below = append(below, factor)
		}
	}
	if math.Abs(c.Power) == 0.5 {
		add(c.Power, "√"+variable)
	} else {
		add(c.Power, variable+raised(c.Power))
	}
	add(float64(c.Logs), "log"+raised(float64(c.Logs))+" "+variable)
	add(float64(c.LogLogs), "log log"+raised(float64(c.LogLogs))+" "+variable)
	return strings.Join(append([]string{cmp.Or(strings.Join(above, " "), "1")}, below...), " / ")
}

func raised(exponent float64) string {
	switch size := math.Abs(exponent); size {
	case 1:
		return ""
	case 2:
		return "²"
	case 3:
		return "³"
	default:
		return "^" + strconv.FormatFloat(size, 'f', -1, 64)
	}
}

// Parse reads a class in n as people write it: "1", "O(n log n)", "log^2 n", "log(n)^2", "sqrt n" or "n² / log n".
func Parse(text string) (Class, error) {
	plain := strings.NewReplacer("²", "^2", "³", "^3", "√", "sqrt", "log2", "log", "lg", "log",
		" ", "", "*", "", "·", "", "(", "", ")", "").Replace(strings.ToLower(text))
	rest := strings.TrimLeft(plain, "oθ")
	factor := regexp.MustCompile(`^(/?)(?:1|(loglog|log|sqrt|)(?:\^(\d))?n(?:\^(\d+(?:\.\d+)?))?)`)
	var c Class
	for first := true; first || rest != ""; first = false {
		match := factor.FindStringSubmatch(rest)
		if match == nil {
			return Class{}, diag.Misuse("%q is not an order of growth", text).
				Hint("write one such as 1, log n, log^2 n, sqrt n, n, n log n or n^2")
		}
		rest = rest[len(match[0]):]
		exponent, _ := strconv.ParseFloat(cmp.Or(match[3], match[4], "1"), 64)
		if match[1] == "/" {
			exponent = -exponent
		}
		switch {
		case match[2] == "loglog":
			c.LogLogs += int(exponent)
		case match[2] == "log":
			c.Logs += int(exponent)
		case match[2] == "sqrt":
			c.Power += exponent / 2
		case strings.Contains(match[0], "n"):
			c.Power += exponent
		}
	}
	return c, nil
}

// MarshalText writes the class in n.
func (c Class) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what Parse reads.
func (c *Class) UnmarshalText(text []byte) (err error) {
	*c, err = Parse(string(text))
	return err
}
