package page_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/itda-go/itda/types/page"
)

func TestTheRoleOfALinkOnAnOldPage(t *testing.T) {
	row := func(number, id string) string {
		return "<tr><td><a href=/t?id=" + id + ">" + number + "</a><td>Ferry " + id
	}
	gallery := func(image string) (markup string) {
		for _, id := range strings.Fields("1 2 3 4 5 6") {
			markup += strings.ReplaceAll("<li><a href=/p/@><img src="+image+"></a>", "@", id)
		}
		return "<ul>" + markup
	}
	at, _ := url.Parse("https://example.com/")
	for markup, want := range map[string]page.Role{
		"<table>" + row("20260011", "1") + row("20260029", "2") + row("20260037", "3"):                      page.Record,
		"<table>" + row("12", "1") + row("29", "2") + row("37", "3"):                                        page.Loose,
		`<table><tr><td><b>new</b> <a class=list-name href=/l/office@example.org/>Office</a> for all staff`: page.Record,
		`<table><tr><td><b>new</b> <a href=/l/office@example.org/>Office</a> for all staff`:                 page.Prose,
		`<ul><li><a target=main href=a.cgi>Boats</a><li><a target=main href=b.cgi>Crew</a></ul>
			<ul><li><a target=main href=c.cgi>Docks</a></ul>`: page.Menu,
		`<ul><li><a target=main href=a.cgi?n=a>Tern</a><li><a target=main href=a.cgi?n=b>Skua</a><li><a target=main href=a.cgi?n=c>Auk</a>`: page.Record,
		gallery("/thumbs/@.jpg"): page.Record,
		gallery("/icons/x.png"):  page.Button,
		"<title>The old harbour intranet of Leeds</title><b>Menu</b><hr>» <a href=a.asp>Boats</a><br>» <a href=b.asp>Crew</a><br><a href=c.asp>Docks</a>": page.Menu,
	} {
		p, _ := page.Parse(at, "text/html", []byte(markup))
		if got := p.Evidence()[0].Role; got != want {
			t.Errorf("%s: role %d, want %d", markup, got, want)
		}
	}
}
