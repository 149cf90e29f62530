package reading_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkGrowth reads pages that repeat one thing. Ten times as many should take ten times as long.
func BenchmarkGrowth(b *testing.B) {
	shapes := []struct{ name, start, part string }{
		{"paragraphs", "", `<p>Note %d tells of the tide, the wind and the boats that came in before the storm.</p>`},
		{"rows", "<table><tr><th>Name<th>Berth", `<tr><td><a href="/boats/%d">Boat</a><td rowspan=9999 colspan=9999>Pier`},
		{"items", "<ol>", `<li><a href="/boats/%d">Boat</a>`},
		{"lines", "<p>", `line <b>%d</b><br>`},
		{"emphasis", "<p>", `<b>%d</b><code>a</code><code>b</code>`},
		{"bold", "<p>", `<b>%d</b>`},
		{"marks", "<p>", `*_[%d\ `},
		{"code", "<pre>", "<span>%d `</span>\n"},
		{"numbers", `<a href="?page=2">`, `<i>%d</i> `},
		{"next links", "", `<a class=next href="?page=%d">Next</a>`},
		{"fields", "<form>", `<label>Name <input name=f%d value=x></label>`},
		{"deep", strings.Repeat("<div><blockquote>", 200), `<p>Note %d</p>`},
	}
	for _, shape := range shapes {
		for _, count := range []int{2_000, 20_000} {
			var markup strings.Builder
			markup.WriteString(shape.start)
			for i := range count {
				fmt.Fprintf(&markup, shape.part, i)
			}
			b.Run(fmt.Sprintf("%s/%d", shape.name, count), func(b *testing.B) {
				for b.Loop() {
					read(b, markup.String())
				}
			})
		}
	}
}
