package recording

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/page"
)

// maxPages bounds the pages that are parsed. Pages of one route count once.
const maxPages = 60

// A capture is one site's calls in order, before or after redaction.
type capture struct {
	calls []*call
	pages []*call // those whose page is set

	controls map[string]string  // the type of each form control, by name
	offered  map[har.Param]bool // what the site's own links and forms send

	cookie   string // the name of the session's cookie
	queryKey string // or of its key in the query
	optional bool   // the site gave that cookie to someone who had not signed in
}

// A recordedPage is an HTML answer.
type recordedPage struct {
	*extract.Answer
	root  *html.Node
	forms []*form.Form
	metas []*html.Node
}

func read(entries []har.Entry) *capture {
	var calls []*call
	for _, e := range entries {
		if c := newCall(e); c != nil {
			calls = append(calls, c)
		}
	}
	return newCapture(calls)
}

func newCapture(calls []*call) *capture {
	r := &capture{calls: calls, controls: map[string]string{}, offered: map[har.Param]bool{}}
	seen := map[string]bool{}
	for i, c := range calls {
		c.index = i
		if c.signsIn = c.looksLikeSignIn() || r.sendsPassword(c); c.signsIn {
			clear(seen) // pages look different from here on
		}
		if !c.isPage() || len(c.Response.Body.Data) == 0 || len(r.pages) == maxPages {
			continue
		}
		if key := pageKey(c); !seen[key] {
			if seen[key], c.page = true, parsePage(c); c.page != nil {
				r.pages = append(r.pages, c)
				r.learn(c.page)
			}
		}
	}
	return r
}

// pageKey is equal for pages that differ only in the record that they show.
func pageKey(c *call) string {
	key := address.Origin(c.url) + templateOf(c.url)
	for _, p := range c.query {
		if key += "&" + p.Name; !route.IsID(p.Value) && !route.IsSearchKey(p.Name) {
			key += "=" + p.Value
		}
	}
	return key
}

func parsePage(c *call) *recordedPage {
	body := c.Response.Body
	if utf8.Valid(body.Data) { // whatever it declares, the tool has decoded it
		body.Type = "text/html; charset=utf-8"
	}
	p := &recordedPage{Answer: extract.New(c.url, http.Header{"Content-Type": {body.Type}}, body.Data)}
	parsed, err := p.Page()
	if err != nil {
		return nil
	}
	p.root, p.forms = parsed.Root, form.All(parsed)
	for n := range p.root.Descendants() {
		if n.Type == html.ElementNode && n.Data == "meta" {
			p.metas = append(p.metas, n)
		}
	}
	return p
}

// charset returns the encoding that the site wrote c's page in, and reads its forms in.
func (c *call) charset() string {
	body := c.Response.Body
	name := extract.New(c.url, http.Header{"Content-Type": {body.Type}}, body.Data[:min(len(body.Data), 1024)]).Charset()
	if _, params, _ := mime.ParseMediaType(body.Type); name == "windows-1252" && params["charset"] == "" && utf8.Valid(body.Data) {
		return "utf-8" // the standard's last resort, not the page's choice
	}
	return name
}

// learn notes which values the site offers and which a person has to type.
func (r *capture) learn(p *recordedPage) {
	for _, f := range p.forms {
		for _, field := range f.Fields {
			if !r.isTyped(field.Name) {
				r.controls[field.Name] = field.Type
			}
			for _, value := range field.Values {
				r.offered[har.Param{Name: field.Name, Value: value}] = true
			}
			for _, choice := range field.Choices {
				r.offered[har.Param{Name: field.Name, Value: choice.Value}] = true
			}
		}
		for _, b := range f.Buttons {
			r.offered[har.Param{Name: b.Name, Value: b.Value}] = true
		}
	}
	for n := range p.root.Descendants() {
		_, query, _ := strings.Cut(cmp.Or(attr(n, "href"), attr(n, "action"), attr(n, "src")), "?")
		query, _, _ = strings.Cut(query, "#")
		for _, pair := range pairs(query) {
			r.offered[pair] = true
		}
	}
}

func attr(n *html.Node, name string) string {
	value, _ := css.Attr(n, name)
	return value
}

// isTyped reports whether people type the values of the field called name.
func (r *capture) isTyped(name string) bool {
	return route.IsSearchKey(name) || r.controls[name] != "" && isTypedControl(r.controls[name])
}

func isTypedControl(kind string) bool {
	return !slices.Contains([]string{"hidden", "submit", "button", "image", "reset", "select", "radio", "checkbox"}, kind)
}

// isShell reports whether c is a page that leaves its content to scripts.
func isShell(c *call) bool {
	p := parsePage(c)
	return p == nil || len(page.Text(p.root)) < 200
}

// location returns where c's answer redirects to, or nil.
func (c *call) location() *url.URL {
	to := c.Response.Header.Get("Location")
	if u, err := c.url.Parse(to); err == nil && to != "" {
		return u
	}
	return nil
}
