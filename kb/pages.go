package kb

import (
	"context"
	"database/sql"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A Page is the shape of a page that a definition was drafted from.
type Page struct {
	Address   string         `json:"address"`   // with the keys of its query, but no values
	Selectors map[string]int `json:"selectors"` // those of the definition's that match, and how often
	Fields    []string       `json:"fields"`    // what the definition takes from its records
	Controls  []string       `json:"controls"`  // the names in its forms
}

// LearnPage keeps the shape of doc, the page at u, as def's actions see it.
func (b *Base) LearnPage(ctx context.Context, def *spec.Spec, u *url.URL, doc *html.Node) error {
	page := Page{Address: pageAddress(u), Selectors: map[string]int{}, Fields: []string{}, Controls: controls(doc)}
	for _, op := range def.Operations {
		if op.Format() == spec.FormatHTML {
			page.measure(op.Response, doc)
		}
	}
	return b.db.Tx(ctx, func(tx *sql.Tx) error { return setFact(tx, def.Site.Name, pageFact, page.Address, page) })
}

func (p *Page) measure(r *spec.Response, doc *html.Node) {
	matches := func(selector string) bool {
		if s, err := css.Compile(selector); err == nil && selector != "" && p.Selectors[selector] == 0 {
			if n := len(s.All(doc)); n > 0 {
				p.Selectors[selector] = n
			}
		}
		return p.Selectors[selector] > 0
	}
	for _, check := range r.RequiredHTMLFields {
		matches(check.Selector)
	}
	if r.HTML == nil {
		return
	}
	inRecords := matches(r.HTML.Items)
	for i, field := range slices.Concat(r.HTML.Fields, r.HTML.Page) {
		ofRecord := r.HTML.Items != "" && i < len(r.HTML.Fields)
		if (ofRecord && inRecords || !ofRecord && matches(field.Selector)) && !slices.Contains(p.Fields, field.Name) {
			p.Fields = append(p.Fields, field.Name)
		}
	}
}

const maxControls = 200

func controls(doc *html.Node) []string {
	names := []string{}
	for n := range doc.Descendants() {
		if n.Type == html.ElementNode && (n.Data == "input" || n.Data == "select" || n.Data == "textarea") {
			name, _ := css.Attr(n, "name")
			if parts := strings.FieldsFunc(name, isBracket); len(parts) > 0 && !slices.ContainsFunc(parts, shape.IsData) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return names[:min(len(names), maxControls)]
}

func isBracket(r rune) bool { return r == '[' || r == ']' }

// pageAddress drops what may be an input or a session: the query's values and
// the path's parameters.
func pageAddress(u *url.URL) string {
	bare, _, _ := strings.Cut(address.Bare(u), ";")
	if u.Path == "" {
		bare += "/"
	}
	keys := slices.DeleteFunc(subjects(u.Query()), shape.IsData)
	return strings.TrimSuffix(bare+"?"+strings.Join(keys, "&"), "?")
}

// PageShape returns the shape of one of site's pages, given its address or path.
func (b *Base) PageShape(ctx context.Context, site, page string) (Page, error) {
	pages, err := facts[Page](ctx, b.db, site, pageFact)
	if err != nil {
		return Page{}, err
	}
	known := subjects(pages)
	var near []Page
	for _, at := range known {
		base, _ := url.Parse(at) // pageAddress wrote it
		if asked, err := base.Parse(strings.TrimSpace(page)); err == nil && pageAddress(asked) == at {
			return pages[at], nil
		} else if err == nil && strings.HasPrefix(at+"?", strings.Split(pageAddress(asked), "?")[0]+"?") {
			near = append(near, pages[at])
		}
	}
	if len(near) > 0 {
		return near[0], nil
	}
	missing := types.Errorf(types.NotFound, "%s was not drafted from that page", site)
	if len(known) == 0 {
		return Page{}, missing.Fix("ask for the shape of an action instead")
	}
	return Page{}, missing.Fix("name one of %s", text.Line(strings.Join(known, ", "), 500))
}
