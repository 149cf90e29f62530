package extract

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
)

// Document returns the answer parsed as a page. Callers must not modify it.
func (a *Answer) Document() (*html.Node, error) { return a.document() }

// Resolve returns the http or https address that a reference in the page leads
// to, or nil. It honours <base>.
func (a *Answer) Resolve(reference string) *url.URL { return resolve(a.base(), reference) }

func resolve(base *url.URL, reference string) *url.URL {
	u, err := base.Parse(lineBreaks.Replace(strings.TrimSpace(reference)))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return u
}

var lineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

func (a *Answer) findBase() *url.URL {
	if doc, err := a.document(); err == nil {
		for n := range doc.Descendants() {
			if n.DataAtom != atom.Base {
				continue
			}
			if href, ok := css.Attr(n, "href"); ok && resolve(a.url, href) != nil {
				return resolve(a.url, href)
			}
		}
	}
	return a.url
}
