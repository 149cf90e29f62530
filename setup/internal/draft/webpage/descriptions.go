package webpage

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// A PointerKind says what a [Pointer] leads to.
type PointerKind int

// The kinds. The first two rank alike, and each of the others below the last.
const (
	ServiceDesc     PointerKind = iota + 1 // rel=service-desc (RFC 8631)
	DescriptionFile                        // a name such as openapi.json
	Catalog                                // rel=api-catalog (RFC 9727); see [CatalogEntries]
	DescribedBy                            // rel=describedby, which may be anything
	Viewer                                 // a Swagger UI or Redoc page; see [ViewedDocument]
)

// A Pointer is where a page says that its API is described.
type Pointer struct {
	URL  *url.URL
	Kind PointerKind
}

var (
	descriptionName = text.Pattern(`(?i)(?:^|/)(?:(?:openapi|swagger)[\w.-]*\.(?:json|ya?ml)|` +
		`v[23]/api-docs|api-docs\.json)$`)
	viewerName    = text.Pattern(`(?i)(?:^|/)(?:swagger(?:-?ui)?|redoc|api-?docs|api/docs)(?:/|\.html|/index\.html)?$`)
	viewerSetting = text.Pattern(`(?:\burl["']?\s*:|\bRedoc\.init\()\s*["']([^"'\s]+)["']`)
)

// Descriptions returns where pages point for an API description, best first.
// Among equals, the first page's Link header comes before any element.
func Descriptions(pages []*extract.Answer) []Pointer {
	var found []Pointer
	for i, a := range pages {
		for _, link := range a.Links() {
			if i == 0 {
				found = append(found, Pointer{link.URL, kindOf(link.URL, link.Rel, a.URL())})
			}
		}
		if u := ViewedDocument(a); u != nil {
			found = append(found, Pointer{u, DescriptionFile})
		}
		for _, n := range elementsOf(a, atom.Link, atom.A) {
			href, rel := page.Attr(n, "href"), page.Attr(n, "rel")
			if u := a.Resolve(href); u != nil && href != "" {
				found = append(found, Pointer{u, kindOf(u, strings.Fields(strings.ToLower(rel)), a.URL())})
			}
		}
	}
	found = slices.DeleteFunc(found, func(p Pointer) bool { return p.Kind == 0 })
	rank := func(p Pointer) PointerKind { return max(p.Kind, DescriptionFile) }
	slices.SortStableFunc(found, func(a, b Pointer) int { return cmp.Compare(rank(a), rank(b)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(p Pointer) bool {
		p.URL.Fragment, p.URL.RawFragment = "", ""
		known := seen[p.URL.String()]
		seen[p.URL.String()] = true
		return known
	})
}

// kindOf returns 0 for an ordinary link. A name alone counts only on the page's
// own site, since pages also link to other people's APIs.
func kindOf(u *url.URL, rel []string, from *url.URL) PointerKind {
	switch {
	case slices.Contains(rel, "service-desc"):
		return ServiceDesc
	case descriptionName().MatchString(u.Path) && address.SameSite(u, from):
		return DescriptionFile
	case slices.Contains(rel, "api-catalog"):
		return Catalog
	case slices.Contains(rel, "describedby"):
		return DescribedBy
	case viewerName().MatchString(u.Path) && address.SameSite(u, from):
		return Viewer
	}
	return 0
}

// elementsOf returns a page's elements that have one of tags, or all of them.
func elementsOf(a *extract.Answer, tags ...atom.Atom) []*html.Node {
	shown := a.HTML()
	if shown == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(shown.Root.Descendants()), func(n *html.Node) bool {
		return n.Type != html.ElementNode || tags != nil && !slices.Contains(tags, n.DataAtom)
	})
}

// ViewedDocument returns the description that a Swagger UI or Redoc page shows,
// or nil.
func ViewedDocument(a *extract.Answer) *url.URL {
	for _, n := range elementsOf(a) {
		if reference := viewedBy(n); reference != "" {
			return a.Resolve(reference)
		}
	}
	return nil
}

// viewedBy returns the address of the description that the element n loads, or "".
func viewedBy(n *html.Node) string {
	if page.Attr(n, "id") == "swagger-ui" {
		return cmp.Or(page.Attr(n, "data-source"), page.Attr(n, "data-url"))
	}
	if n.DataAtom != atom.Script || n.FirstChild == nil {
		return page.Attr(n, "spec-url")
	}
	source := n.FirstChild.Data
	if !strings.Contains(source, "SwaggerUI") && !strings.Contains(source, "Redoc.init") {
		return ""
	}
	if m := viewerSetting().FindStringSubmatch(source); m != nil {
		return strings.ReplaceAll(m[1], `\/`, "/")
	}
	return ""
}

const maxCatalogEntries = 3

// CatalogEntries returns the first three descriptions that an API catalog lists
// (RFC 9264). It does not return further catalogs.
func CatalogEntries(a *extract.Answer) []*url.URL {
	linkset, _ := a.Data(extract.Want{})
	var entries []*url.URL
	for _, href := range jsontree.FindAll(linkset, "/linkset/*/service-desc/*/href") {
		if u, err := a.URL().Parse(jsontree.Text(href)); err == nil && len(entries) < maxCatalogEntries {
			if u, err = address.Parse(u.String()); err == nil {
				entries = appendNew(entries, u)
			}
		}
	}
	return entries
}
