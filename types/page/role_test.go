package page_test

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/types/page"
)

func TestTheRoleOfALinkOnAnOldPage(t *testing.T) {
	row := func(number, id string) string {
		return "<tr><td><a href=/t?id=" + id + ">" + number + "</a><td>Ferry " + id
	}
	at, _ := url.Parse("https://example.com/")
	for markup, want := range map[string]page.Role{
		"<table>" + row("20260011", "1") + row("20260029", "2") + row("20260037", "3"):                                                                    page.Record,
		"<table>" + row("12", "1") + row("29", "2") + row("37", "3"):                                                                                      page.Loose,
		"<title>The old harbour intranet of Leeds</title><b>Menu</b><hr>» <a href=a.asp>Boats</a><br>» <a href=b.asp>Crew</a><br><a href=c.asp>Docks</a>": page.Menu,
	} {
		p, _ := page.Parse(at, "text/html", []byte(markup))
		if got := p.Evidence()[0].Role; got != want {
			t.Errorf("%s: role %d, want %d", markup, got, want)
		}
	}
}
