package page_test

import (
	"net/url"
	"testing"

	"github.com/itda-go/itda/types/page"
)

func TestLinksThatAreNoPlainAddresses(t *testing.T) {
	const form = `<form name=list method=post><input type=hidden name=board value=news><input type=hidden name=no value=0>
		<input type=hidden name=_csrf value=9f8e7d6c-5b4a-3f2e-9f8e-7d6c5b4a3f2e></form><a href="javascript:go('7')">Ferry</a>`
	sends := func(body string) string { return form + "<script>function go(id) {" + body + "}</script>" }
	at, _ := url.Parse("https://example.com/list.do")
	for markup, want := range map[string]string{
		sends(`document.list.no.value = id; document.list.action = "/view.do"; document.list.submit();`):           "/view.do?board=news&no=7",
		sends("var f = document.getElementById('list')\nf.no.value = id\nf.action = 'detail.do'\nf.submit()"):      "/detail.do?board=news&no=7",
		sends(`document.list.no.value = id; document.list.action = "/zap.do"; document.list.submit();`):            "",
		sends(`mark(id); document.list.no.value = id; document.list.action = "/view.do"; document.list.submit();`): "",
		`<a href="/index.pl?Action=Zoom;TicketID=7">Ferry</a>`:                                                     "/index.pl?Action=Zoom&TicketID=7",
		`<a href="/find?q=ropes;sails">Ferry</a>`:                                                                  "/find?q=ropes;sails",
	} {
		p, _ := page.Parse(at, "text/html", []byte(markup))
		got := ""
		for _, link := range p.Links() {
			got = link.URL.RequestURI()
		}
		if got != want {
			t.Errorf("%s\nleads to %q, want %q", markup, got, want)
		}
	}
}
