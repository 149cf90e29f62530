package route_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/itda-go/itda/setup/internal/route"
)

func parse(address string) route.Route {
	u, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return route.Parse(u, "")
}

func Example() {
	fmt.Println(parse("/api/2/issue/10001/comment/7?utm_source=mail").WithIDs())
	// Output: /api/2/issue/{issue_id}/comment/{id}
}

// Pages, recordings and documentation must agree on which segments are ids.
func TestIDs(t *testing.T) {
	for address, want := range map[string]string{
		"/api/2/issue/10001":                       "/api/2/issue/{}",
		"/rest/api/2/issue/PROJ-7/comment/3":       "/rest/api/2/issue/{}/comment/{}",
		"/admin/api/2024-01/orders/450789469.json": "/admin/api/2024-01/orders/{}.json",
		"/1/boards/5abbe4b7ddc1b351ef961414":       "/1/boards/{}",
		"/7/edit":                                  "/{}/edit",
		"/v1beta1/oauth2/i18n":                     "/v1beta1/oauth2/i18n",
		"/t/7-hello":                               "/t/{}",
		"/users/sam@example.com":                   "/users/{}",
		"/assets/21/change/":                       "/assets/{}/change/",
		"/board/view.do;jsessionid=5F3A9C0E7B1D":   "/board/view.do",

		"/a/0b1f6c1e-8a55-4c4e-9d0b-3f6f1d2a7c90": "/a/{}",
	} {
		for finder, got := range map[string]string{
			"WithIDs":      parse(address).WithIDs().Path(),
			"WithNamedIDs": parse(address).WithNamedIDs().Path(),
			"Mask":         route.Mask(address, route.Declared),
		} {
			if route.Fill(got, "{}") != want {
				t.Errorf("%s of %s gives %s, want %s", finder, address, got, want)
			}
		}
	}
}

func TestEndsInID(t *testing.T) {
	for address, want := range map[string]bool{
		"/": false, "/issues/7": true, "/issues/7/": true, "/view.php?id=7": true,
		"/issues/7/notes": false, "/news/page/2/": false, "/list?page=2": false,
	} {
		if got := parse(address).EndsInID(); got != want {
			t.Errorf("%s: got %v, want %v", address, got, want)
		}
	}
}

func TestPaged(t *testing.T) {
	for address, want := range map[string]route.PagedPath{
		"/page/2":           {First: "/", Template: "/page/{page}", Number: "2"},
		"/news/page/3/":     {First: "/news/", Template: "/news/page/{page}/", Number: "3"},
		"/news/page-2.html": {First: "/news", Template: "/news/page-{page}.html", Number: "2"},
		"/news/2":           {},
	} {
		if got, _ := parse(address).Paged(); got != want {
			t.Errorf("%s: got %+v, want %+v", address, got, want)
		}
	}
}

func TestDifferencesAndMatch(t *testing.T) {
	general, varying := route.Differences([]route.Route{parse("/wiki/Oak?do=show"), parse("/wiki/Elm?do=show")})
	if len(varying) != 1 {
		t.Fatalf("%d parts differ, want 1", len(varying))
	}
	general.Claim(varying[0], "id")
	if filled, ok := general.Match(parse("/wiki/Red%20ash?do=show&rev=2")); !ok || filled.Inputs()[0].Text() != "Red ash" {
		t.Errorf("a like address gives %+v, %v", filled.Inputs(), ok)
	}
	for _, other := range []string{"/wiki/Ash?do=edit", "/wiki/?do=show", "/blog/Ash?do=show"} {
		if _, ok := general.Match(parse(other)); ok {
			t.Errorf("%s fits %s", other, general)
		}
	}
}

func TestMask(t *testing.T) {
	for _, c := range []struct {
		path  string
		doubt route.Doubt
		want  string
	}{
		{"/api/v2/pull-requests/open", route.Declared, "/api/v2/pull-requests/open"},
		{"/items/42.json", route.Declared, "/items/{id}.json"},
		{"/items/:itemId/<int:part>", route.Declared, "/items/{item_id}/{part}"},
		{"/items/ITEM_ID/x/sam@example.com", route.Declared, "/items/{id}/x/{id2}"},
		{"/board;jsessionid=abc/%ED%9A%8C", route.Declared, "/board/{id}"},
		{"/blog/hello", route.Sampled, "/blog/{id}"},
		{"/catalog/entries", route.Sampled, "/catalog/entries"},
		{"/about/team", route.Linked, "/about/{id}"},
		{"/hello-world/", route.Linked, "/{id}/"},
		{"/docs/rate-limits", route.Linked, "/docs/rate-limits"},
		{"/alice/garden", route.Listed, "/{id}/{id2}"},
		{"/forum/viewThread.jsp", route.Listed, "/forum/viewThread.jsp"},
		{"/alice", route.Listed, "/{id}"},
		{"/docs/minutes.pdf", route.Listed, "/docs/{id}.pdf"},
	} {
		if got := route.Mask(c.path, c.doubt); got != c.want {
			t.Errorf("%s gives %s, want %s", c.path, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("/api/2/issue/10001;x=1/page/2.html?id=7&q=%B0%A1")
	f.Fuzz(func(t *testing.T, address string) {
		u, err := url.Parse(address)
		if err != nil {
			return
		}
		r := route.Parse(u, "euc-kr")
		if _, ok := r.WithIDs().Match(r); !ok && r.Query == nil {
			t.Errorf("%s does not fit its own route", address)
		}
		r.EndsInID()
		route.Mask(u.Path, route.Sampled)
	})
}
