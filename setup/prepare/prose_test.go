package prepare

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/setup/internal/home"
)

// routesIn returns the routes that a session learns from lines, a line each.
func routesIn(lines []line) (*session, string) {
	s := newSession(&Sessions{home: &home.Home{}}, "test", &url.URL{Scheme: "https", Host: "example.com"}, true)
	s.learnProse(&document{}, readProse(lines))
	var found []string
	for _, r := range s.routes {
		origin, p := s.addressOf(r)
		found = append(found, strings.Join(slices.Concat([]string{r.Method, strings.TrimPrefix(origin, s.origin()) + p}, r.Query, r.Fields), " "))
	}
	return s, strings.Join(found, "\n")
}

func TestRoutesInText(t *testing.T) {
	for written, want := range map[string]string{
		"Send a GET request to /items, or POST /items.":                    "GET /items\nPOST /items",
		"**DELETE** `/items/<int:item_id>`":                                "DELETE /items/{item_id}",
		"GET /items/[slug].json\r\nPUT /a/${a.id}/b/:bId":                  "GET /items/{slug}.json\nPUT /a/{a_id}/b/{b_id}",
		"| `/items` | POST | adds one |\n/users (GET)":                     "POST /items\nGET /users",
		"목록은 GET /api/notices 로 읽습니다.":                                     "GET /api/notices",
		"GET /api/v10/users/@me\nGET /rest/api/2/issue/ABC-12":             "GET /api/v10/users/@me\nGET /rest/api/2/issue/{id}",
		"GET /items/{id}\nGET /items/search\nGET /items/bluewidget":        "GET /items/{id}\nGET /items/search",
		"GET /items/{id}\n## GET /items/seasonal":                          "GET /items/{id}\nGET /items/seasonal",
		"For example, GET /users/alice/posts/hello?limit=5&key=s3cret":     "GET /users/{id}/posts/{id2} limit key",
		"GET /api.php?action=query&title=Secret":                           "GET /api.php action=query title",
		"The list is at `/api/items`; see also /about and/or /v2.":         "GET /api/items",
		"Both GET/POST work, as GET / POST do not.":                        "",
		"Base URL:\n\nhttps://api.example.com/v2/\n\nGET /a\nGET /v2/b":    "GET https://api.example.com/v2/a\nGET https://api.example.com/v2/b",
		"GET /a\n```sh\ncurl https://me:pw@api.example.com/v3/a\n```":      "GET https://api.example.com/v3/a",
		"curl -X PATCH \"https://{you}.example.com/a/7\" -d u=http://x.io": "PATCH /a/{id}",
		"```\ncurl https://example.com/a \\\n  --json '{}'\n```":           "POST /a",
		"```js\naxios.delete('/api/items/7')\n```":                         "DELETE /api/items/{id}",
		"GET /a\n- `sort` (string, optional): `newest`\n# Keys\nid: int":   "GET /a sort",
	} {
		if _, got := routesIn(textLines(written)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", written, got, want)
		}
	}
}

// Whatever a page or a script says, a number that could be an id stays out of its routes.
func FuzzRoutes(f *testing.F) {
	for _, seed := range []string{
		"<p>Base URL: /v1<pre>GET /items/918273645/{part}?id=918273645\ncurl -X PUT http://a.example/b/918273645</pre>",
		"<table><tr><td>/a/:b<td>GET</table><div>POST</div><div>/c/;/918273645</div>",
		"fetch(`/api/${a}/918273645`, {method: 'POST'}); x.get('/a/' + b)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		lines := textLines(written)
		if root, err := html.Parse(strings.NewReader(written)); err == nil {
			lines = append(lines, pageLines(root)...)
		}
		s, _ := routesIn(lines)
		s.addMentions(&document{}, fromScript, scriptMentions(written))
		for _, r := range s.routes {
			if shown := r.Path + strings.Join(r.Query, " "); strings.Contains(shown, "918273645") {
				t.Errorf("the route %s shows an id", shown)
			}
			s.routesFor(requestOf(r.Method, s.origin(), r.Path))
		}
	})
}
