package machine

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOfTwoZerosTheFirstProcessorsIsStored(t *testing.T) {
	p := compile(t, `output Z: float[4]
		output T: (float, int)[2]
		for r in 0..1 {
			pardo i in 0..2 { Z[r] = (i == 0 ? r - 1 : 0 - r) * 0.0 }
			pardo i in 0..1 { if i > 0 { Z[2 + r] = (r - 1) * 0.0 } else { Z[2 + r] = (0 - r) * 0.0 } }
			pardo i in 0..1 { if i > 0 { T[r] = ((r - 1) * 0.0, 1) } else { T[r] = ((0 - r) * 0.0, 1) } }
		}`)
	for _, model := range []string{"crcw-common", "crcw-arbitrary", "crcw-priority", "crcw-max", "crcw-min"} {
		for _, when := range []compileWhen{never, always} {
			c := Config{Model: model, tuning: defaultTuning()}
			c.tuning.compile = when
			require.Equal(t, "[{Z [-0.0, 0.0, 0.0, -0.0]} {T [(0.0, 1), (-0.0, 1)]}]", observe(t, p, c).Outputs, model)
		}
	}
}

func TestANaNWinsInATupleAsInAScalar(t *testing.T) {
	p := compile(t, `output x = 0.0
		output t = (0.0, 0)
		pardo i in 0..2 { let v = i == 1 ? inf - inf : i; (x, t) = (v, (v, i)) }`)
	for _, model := range []string{"crcw-max", "crcw-min"} {
		require.Equal(t, "[{x nan} {t (nan, 1)}]", observe(t, p, Config{Model: model}).Outputs, model)
	}
}

// tying returns a program whose processors write floats that have no order, or are equal but not the same, to a few cells.
func tying(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 23))}
	value := func() string {
		return pick(g, "0.0", "-1 * 0.0", "0.0", "-1 * 0.0", "inf - inf", "-(inf - inf)", "inf", "1.0", "-1.0")
	}
	write := func() string {
		return strings.ReplaceAll(pick(g, "F[i % 2] = V", "y = V", "T[i % 2] = (V, i % 2)", "T[0] = (V, i % 4)", "U[0] = (1, V)", "T[1].0 = V"), "V", "V[i % 3]")
	}
	g.line("let V = [%s, %s, %s]\noutput F: float[2]\noutput T: (float, int)[2]\noutput U: (int, float)[1]\noutput y = 0.0", value(), value(), value())
	one := write()
	g.line("proc f(i) { if i < 2 { %s } else { pardo { f(i / 2); f(i - i / 2 - i %% 2) } } }", one)
	g.line(pick(g, "pardo i in 0..<20 { %s }%.0s", "pardo i in 0..<20 { if i %% 3 == 1 { %s } else { %s } }", "pardo j in 0..<4, i in j..j + 2 { if i > 1 { %s } else { %s } }",
		"pardo { pardo i in 0..<9 { %s }; pardo i in 1..<300 { %s } }", "f(9)%.0s%.0s", "pardo i in 0..<9 { f(i) }%.0s%.0s"), one, pick(g, one, one, write()))
	return g.text.String()
}

func TestShortcutsChangeNoTie(t *testing.T) {
	t.Parallel()
	for seed := range uint64(generated) {
		checkShortcuts(t, tying(seed), seed)
	}
}
