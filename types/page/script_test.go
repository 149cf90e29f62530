package page_test

import (
	"net/url"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
)

func targetOf(t *testing.T, attributes string) string {
	t.Helper()
	const script = `<script>function view(kind, id) { location.href = "/" + kind + "?no=" + id; }
		function drop(id) { if (confirm("Sure?")) location.href = "/drop/" + id }</script>`
	u := &url.URL{Scheme: "https", Host: "example.com", Path: "/list"}
	p, err := page.Parse(u, "text/html", []byte(script+"<a "+attributes+">x</a>"))
	if err != nil {
		return ""
	}
	for _, link := range p.Elements(atom.A) {
		if target, _ := p.Target(link); target != nil {
			return target.RequestURI()
		}
	}
	return ""
}

func TestTarget(t *testing.T) {
	for attributes, want := range map[string]string{
		`href="/v.do;jsessionid=5F3A?id=7"`: "/v.do?id=7",
		`data-href=/n/7`:                    "/n/7",
		`href="#" onclick="window.location = '/n/' + 7; return false"`: "/n/7",
		`href="javascript:void(0)" onclick="open('/n/7', '_blank')"`:   "/n/7",
		`href="javascript:view('memo', 7);"`:                           "/memo?no=7",
		`onclick="loadNote('/n/7')"`:                                   "/n/7",
		`onclick="zapNote('/n/7')"`:                                    "",
		`href="javascript:view(kind, 7)"`:                              "",
		`href="javascript:drop(7)"`:                                    "",
		`onclick="if (confirm('Sure?')) location.href='/n/7'"`:         "",
		`onclick="location.href='/n/' + this.id"`:                      "",
		`onclick="location.href='javascript:go()'"`:                    "",
	} {
		if got := targetOf(t, attributes); got != want {
			t.Errorf("%s leads to %q, want %q", attributes, got, want)
		}
	}
}

func FuzzTarget(f *testing.F) {
	f.Add(`onclick="view('a', 7)"`)
	f.Fuzz(func(t *testing.T, attributes string) { targetOf(t, attributes) })
}

// Whatever a page's own functions say, they lead only to web addresses.
func FuzzFunctions(f *testing.F) {
	f.Add(`location.href = "/notes?no=" + id`, `view(7)`)
	f.Add(`var f = document.list; f.no.value = id; f.action = "/view.do"; f.submit()`, `view('7'); return false`)
	f.Add(``, `openDialog('/notes/new', 600)`)
	f.Fuzz(func(t *testing.T, body, handler string) {
		markup := `<script>function view(id) {` + body + `}</script><form name=list><input type=hidden name=no></form>` +
			`<a href=# onclick="` + handler + `">x</a><button onclick="` + handler + `">y</button>`
		p, err := page.Parse(&url.URL{Scheme: "https", Host: "example.com", Path: "/list"}, "text/html", []byte(markup))
		if err != nil {
			t.Skip("past a limit")
		}
		p.FormAction(handler)
		for _, way := range append(p.Buttons(), p.Evidence()...) {
			if way.URL.Scheme != "http" && way.URL.Scheme != "https" {
				t.Errorf("it leads to %s", way.URL)
			}
		}
	})
}
