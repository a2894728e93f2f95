package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"pram/internal/present/prose"
)

// scaleX is logarithmic if the values multiply more than they add, and marks the values themselves.
func scaleX(axis *plot.Axis, xs []float64) {
	const mostTicks = 9
	xs = slices.Compact(slices.Sorted(slices.Values(xs)))
	last := len(xs) - 1
	logarithmic := last >= 2 && xs[0] > 0 && xs[last]-xs[last-1] >= 2*(xs[1]-xs[0])
	if logarithmic {
		axis.Scale = plot.LogScale{}
	}
	// Values that are spaced unevenly may stand too close for a label each.
	position := func(x float64) float64 { return axis.Scale.Normalize(xs[0], xs[last], x) }
	ticks := plot.ConstantTicks{{Value: xs[0], Label: label(xs[0])}}
	for _, x := range xs[1:] {
		if position(x)-position(ticks[len(ticks)-1].Value) >= 1.0/mostTicks-1e-9 {
			ticks = append(ticks, plot.Tick{Value: x, Label: label(x)})
		}
	}
	if axis.Tick.Marker = ticks; !logarithmic && len(xs) > 2*mostTicks {
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
}

// scaleY is logarithmic if a linear scale would flatten the smaller values.
func scaleY(axis *plot.Axis, ys []float64) {
	const wide = 40
	low, high := slices.Min(ys), slices.Max(ys)
	if low <= 0 || high < wide*low {
		scaleLinearly(axis, ys)
		return
	}
	axis.Scale, axis.Min, axis.Max = plot.LogScale{}, low/1.3, high*1.3
	multiples := []float64{1}
	if high < 2000*low {
		multiples = []float64{1, 2, 5}
	}
	var ticks plot.ConstantTicks
	for exponent := int(math.Floor(math.Log10(low))) - 1; math.Pow10(exponent) <= min(axis.Max, math.MaxFloat64); exponent++ {
		for _, multiple := range multiples {
			if y := multiple * math.Pow10(exponent); axis.Min <= y && y <= axis.Max {
				ticks = append(ticks, plot.Tick{Value: y, Label: label(y)})
			}
		}
	}
	axis.Tick.Marker = ticks
}

func scaleLinearly(axis *plot.Axis, ys []float64) {
	axis.Min, axis.Max = min(0, 1.05*slices.Min(ys)), max(0, 1.05*slices.Max(ys))
	axis.Tick.Marker = plot.TickerFunc(roundTicks)
}

// roundTicks steps by 1, 2 or 5 times a power of ten. The library's own give only three labels.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 8
	step := math.Pow10(int(math.Floor(math.Log10((high - low) / most))))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	for k := range most + 1 {
		if x := (math.Ceil(low/step) + float64(k)) * step; x <= high {
			ticks = append(ticks, plot.Tick{Value: x, Label: label(x)})
		}
	}
	return ticks
}

func label(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e10 {
		return prose.Rounded(x)
	}
	return strings.Replace(strconv.FormatFloat(x, 'g', 4, 64), "e+", "e", 1)
}
