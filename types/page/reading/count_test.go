package reading_test

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
)

func TestCountIn(t *testing.T) {
	records := func(n int) reading.Count { return reading.Count{Records: n, HasRecords: true} }
	for markup, want := range map[string]reading.Count{
		`Found 61`:                         records(61),
		`Asset count: 58`:                  records(58),
		`Results (<b>0</b>)`:               records(0),
		`Showing 1–20 of 1,234`:            records(1234),
		`(26-50/61)`:                       records(61),
		`1..50 out of 64`:                  records(64),
		`1&nbsp;234 résultats`:             records(1234),
		`총 <b>61</b>건`:                     records(61),
		`3 results (<a>64 total</a>)`:      records(3),
		`1 / 4`:                            {Page: 1, Pages: 4},
		`Page 2 of 4, 61 entries`:          {Records: 61, HasRecords: true, Page: 2, Pages: 4},
		`<a>3</a> <b>4</b> 234 assets`:     {Records: 234, HasRecords: true, Vague: true},
		`About 1,200 results`:              {},
		`1000+ results`:                    {},
		`20 results per page`:              {},
		`Total 4 pages`:                    {},
		`0 of 20 selected, on 11/12/2026.`: {},
	} {
		p, err := page.Parse(&url.URL{}, "text/html; charset=utf-8", []byte(markup))
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := reading.CountIn(p.Root); got != want || ok != (want != reading.Count{}) {
			t.Errorf("%s gives %+v, want %+v", markup, got, want)
		}
	}
}

func TestSaysNothingFound(t *testing.T) {
	for line, want := range map[string]bool{
		"No matching issues were found.":          true,
		"Your search did not match any documents": true,
		"검색 결과가 없습니다.":                            true,
		"Page not found":                          false,
		"No. 7, the old casino, was sold":         false,
	} {
		if reading.SaysNothingFound(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}
