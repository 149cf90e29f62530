package page

import (
	"net/url"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A Link is an element that leads to an http or https address: an <a>, an <area>,
// or a row that a click opens.
type Link struct {
	Node *html.Node
	URL  *url.URL
	Text string // empty for an icon
}

// Links returns the page's links in order. Hidden ones are among them, since a
// closed menu's entries are a click away.
func (p *Page) Links() []Link {
	var links []Link
	for _, n := range p.Elements(atom.A, atom.Area, atom.Tr, atom.Li, atom.Article, atom.Div) {
		u, _ := p.Target(n)
		if u == nil && Is(n, atom.A, atom.Area) && HasAttr(n, "href") { // to a place on this page
			u = p.Resolve(Attr(n, "href"))
			if Attr(n, "href") == "#" { // a script's, which a <base> does not make a link to another page
				u = Resolve(p.URL, "#")
			}
		}
		if u != nil {
			links = append(links, Link{Node: n, URL: u, Text: Text(n)})
		}
	}
	return links
}
