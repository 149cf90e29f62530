package software

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

const maxTitle = 80

// clues are an answer with its HTML parsed. The methods that find a place return
// "/" for the top of the site and "" when the page does not say.
type clues struct {
	Answer
	root       *html.Node
	titleParts []string
}

func parse(a Answer) clues {
	parsed, err := page.Parse(a.URL, a.Header.Get("Content-Type"), a.Body)
	if err != nil { // its headers may still tell
		return clues{a, &html.Node{Type: html.DocumentNode}, nil}
	}
	return clues{a, parsed.Root, parsed.TitleParts()}
}

func (p clues) all(selector string) []*html.Node {
	compiled, err := css.Compile(selector)
	if err != nil {
		panic(err) // each is a constant of this package
	}
	return compiled.All(p.root)
}

func (p clues) has(selector string) bool { return p.all(selector) != nil }

// attrs returns the named attribute of each match.
func (p clues) attrs(selector, name string) []string {
	var values []string
	for _, n := range p.all(selector) {
		value, _ := css.Attr(n, name)
		values = append(values, strings.TrimSpace(value))
	}
	return values
}

func (p clues) attr(selector, name string) string { return cmp.Or(p.attrs(selector, name)...) }

func metaNamed(name string) string {
	return strings.ReplaceAll(`meta[name="N" i], meta[property="N" i], meta[id="N"]`, "N", name)
}

func (p clues) hasMeta(name string) bool { return p.has(metaNamed(name)) }

func (p clues) meta(name string) string { return p.attr(metaNamed(name), "content") }

// generator looks at every such meta, since plug-ins add their own.
func (p clues) generator(name string) bool {
	return slices.ContainsFunc(p.attrs(metaNamed("generator"), "content"), func(g string) bool {
		return strings.HasPrefix(g, name)
	})
}

func (p clues) bodyClass(prefix string) bool {
	return strings.Contains(" "+strings.Join(strings.Fields(p.attr("body", "class")), " "), " "+prefix)
}

// link returns the target of a link with this rel, in the page or its headers.
func (p clues) link(rel string) string {
	inHeader := regexp.MustCompile(`<([^<>]*)>\s*;\s*rel="?` + regexp.QuoteMeta(rel))
	if found := inHeader.FindStringSubmatch(strings.Join(p.Header.Values("Link"), ",")); found != nil {
		return found[1]
	}
	return p.attr(`link[rel="`+rel+`"]`, "href")
}

// setting returns the path that a script assigns to name.
func (p clues) setting(name string) string {
	assignment := regexp.MustCompile(regexp.QuoteMeta(name) + `\s*[:=]\s*["']([^"']*)["']`)
	for _, script := range p.all("script") {
		if found := assignment.FindStringSubmatch(textOf(script)); found != nil {
			return cmp.Or(strings.ReplaceAll(found[1], `\/`, "/"), "/")
		}
	}
	return ""
}

// cookiePath returns the path that the cookie called name is set for.
func (p clues) cookiePath(name string) string {
	for _, line := range p.Header.Values("Set-Cookie") {
		if cookie, err := http.ParseSetCookie(line); err == nil && cookie.Name == name {
			return cmp.Or(cookie.Path, "/")
		}
	}
	return ""
}

// assetRoot returns the path ahead of the first of folders that a script or a
// style sheet is in. Their host may be a CDN's, so it is left out.
func (p clues) assetRoot(folders ...string) string {
	assets := slices.Concat(p.attrs("link[href]", "href"), p.attrs("script[src]", "src"))
	for _, folder := range folders {
		for _, asset := range assets {
			if u, err := p.URL.Parse(asset); err == nil && strings.Contains(u.EscapedPath(), folder) {
				return before(u.EscapedPath(), folder)
			}
		}
	}
	return ""
}

func before(address, part string) string {
	if head, _, found := strings.Cut(address, part); found {
		return cmp.Or(head, "/")
	}
	return ""
}

// within resolves a place that the page names. The person's key will go there,
// so only the path is taken of one on another site or by another scheme.
func (p clues) within(place string) string {
	u, err := p.URL.Parse(cmp.Or(place, "/"))
	if err != nil {
		return address.Origin(p.URL)
	}
	origin := p.URL
	if u.Scheme == p.URL.Scheme && address.SameSite(u, p.URL) {
		origin = u
	}
	base := address.Origin(origin) + strings.TrimRight((&url.URL{Path: u.Path}).JoinPath().EscapedPath(), "/")
	if u.RawQuery == "rest_route=/" {
		base += "?" + u.RawQuery
	}
	return base
}

// siteName returns what the site calls itself. All eight end a title with it.
func (p clues) siteName() string {
	name := p.meta("og:site_name")
	if name == "" && p.titleParts != nil {
		name = p.titleParts[len(p.titleParts)-1]
	}
	return text.Line(name, maxTitle)
}

// textOf returns the content of an element that holds only text.
func textOf(n *html.Node) string {
	if n.FirstChild == nil {
		return ""
	}
	return n.FirstChild.Data
}
