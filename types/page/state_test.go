package page_test

import (
	"net/url"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

func TestACellThatDrawsYesOrNo(t *testing.T) {
	at, _ := url.Parse("https://example.com/")
	for cell, want := range map[string]string{
		`<input type=checkbox disabled checked name=a>`: "yes",
		`<input type=checkbox>`:                         "no",
		`<input type=checkbox name=ids value=7>`:        "",
		`<i class="fa fa-check"></i>`:                   "yes",
		`<i class="fa fa-minus-circle"></i>`:            "no",
		`<span class="glyphicon glyphicon-remove">`:     "no",
		`<a href=/7><i class="fa fa-times"></i></a>`:    "",
		`<img alt=Paid class=icon-check>`:               "Paid",
	} {
		p, _ := page.Parse(at, "text/html", []byte("<table><tr><td>"+cell))
		if got := page.Shown(p.Elements(atom.Td)[0]); got != want {
			t.Errorf("%s shows %q, want %q", cell, got, want)
		}
	}
}
