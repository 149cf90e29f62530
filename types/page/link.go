package page

import (
	"net/url"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Link is an <a> or <area> that leads to an http or https address.
type Link struct {
	Node *html.Node
	URL  *url.URL
	Text string // empty for an icon
}

// Links returns the page's links in order. Hidden ones are among them, since a
// closed menu's entries are a click away.
func (p *Page) Links() []Link {
	var links []Link
	for _, n := range p.Elements(atom.A, atom.Area) {
		if u := p.Resolve(Attr(n, "href")); u != nil && HasAttr(n, "href") {
			links = append(links, Link{Node: n, URL: u, Text: Text(n)})
		}
	}
	return links
}
