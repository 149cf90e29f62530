//go:build unix

package reading_test

import (
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/itda-go/itda/types/page/reading"
)

// BenchmarkCorpus parses and reads each labelled page, and reports the processor time of the median one.
func BenchmarkCorpus(b *testing.B) {
	pages := slices.Concat(labelledSet(b, "content"), labelledSet(b, "forms"), labelledSet(b, "pagers"))
	var times []time.Duration
	for b.Loop() {
		for _, l := range pages {
			body := l.body(b)
			start := processorTime(b)
			if _, err := reading.ReadAnswer(l.address(), "text/html", body); err != nil {
				b.Fatal(err)
			}
			times = append(times, processorTime(b)-start)
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms/median-page")
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
