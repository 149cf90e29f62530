//go:build linux

package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/itda-go/itda/net/gate"
)

// A quantity is a measurement with its unit.
type quantity struct {
	n    float64
	unit string
}

func millis(d time.Duration) quantity { return quantity{d.Seconds() * 1000, "ms"} }
func megabytes(kib int64) quantity    { return quantity{float64(kib) * 1024 / 1e6, "MB"} }
func size(bytes int) quantity         { return quantity{float64(bytes), "B"} }

func (q quantity) String() string {
	if q.n >= 100 {
		return fmt.Sprintf("%.0f %s", q.n, q.unit)
	}
	return fmt.Sprintf("%.3g %s", q.n, q.unit)
}

// A row compares itda's figure with another.
type row struct {
	work   string
	itda   quantity
	beside string
	other  quantity
	reach  float64 // the largest ratio that will do
}

var rowHead = []string{"Work", "itda", "Beside", "Its figure", "Ratio", "At most", "Reached"}

// noTarget is the reach of a row that only informs.
const noTarget = 0

func (b *bench) compare(work string, itda quantity, beside string, other quantity, reach float64) {
	b.rows = append(b.rows, row{work, itda, beside, other, reach})
}

func (r row) ratio() float64 { return r.itda.n / r.other.n }

func (r row) missed() bool { return r.reach != noTarget && r.ratio() > r.reach }

func (r row) cells() []string {
	cells := []string{r.work, r.itda.String(), r.beside, r.other.String(), times(r.ratio())}
	switch {
	case r.reach == noTarget:
		return append(cells, "", "")
	case r.missed():
		return append(cells, times(r.reach), "**no**")
	}
	return append(cells, times(r.reach), "yes")
}

func times(ratio float64) string {
	if ratio < 0.5 {
		return fmt.Sprintf("1/%.3g", 1/ratio)
	}
	return fmt.Sprintf("%.3g×", ratio)
}

// spacing is a little more than the pace, so that a call which follows it does not wait.
const spacing = gate.Interval + 50*time.Millisecond

// A runner does some work once, checks the result and says how long the work took.
type runner func() time.Duration

// race returns each runner's median time. They take turns, so that all meet the
// same noise, after one round to warm up. Each starts from the same rest, and a
// round's rests add up to spacing.
func (b *bench) race(rounds int, runners ...runner) []quantity {
	rest := spacing / time.Duration(len(runners))
	samples := make([][]time.Duration, len(runners))
	for range 1 + rounds {
		for i, run := range runners {
			time.Sleep(rest)
			check(b.ctx.Err())
			samples[i] = append(samples[i], run())
		}
	}
	medians := make([]quantity, len(runners))
	for i, took := range samples {
		medians[i] = millis(slices.Sorted(slices.Values(took[1:]))[rounds/2])
	}
	return medians
}
