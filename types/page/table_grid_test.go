package page_test

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

func TestGrid(t *testing.T) {
	for rows, want := range map[string]string{
		`<tr><td rowspan=2>a<td>b<tr><td>c`:                    "ab/ac",
		`<tr><td>a<td>b<td rowspan=2>c<tr><td>d`:               "abc/d-c",
		`<tr><td colspan=" 2 " rowspan=0>a<td>b<tr><td>c`:      "aab/aac",
		`<thead><tr><th rowspan=9>a<th>b<tbody><tr><td>c<td>d`: "ab/cd",
		`<tr><td colspan=-1>a<td hidden>b<tr hidden><td>c`:     "a",
		`<tr><td colspan=999999>a<td colspan=9>b`:              strings.Repeat("a", 64) + "b",
	} {
		p, err := page.Parse(&url.URL{}, "text/html", []byte("<table>"+rows))
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, cells := range page.Grid(p.Elements(atom.Table)[0]) {
			var line strings.Builder
			for _, cell := range cells {
				if cell == nil {
					line.WriteString("-")
				} else {
					line.WriteString(page.Text(cell))
				}
			}
			lines = append(lines, line.String())
		}
		if got := strings.Join(lines, "/"); got != want {
			t.Errorf("%s is laid out as %s, want %s", rows, got, want)
		}
	}
}
