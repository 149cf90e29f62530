// Package page says what is on a web page: its visible text, its tables, and its
// links with the evidence of what each is for.
//
// Start with [Parse], the one place where itda parses HTML. Its time and memory
// are bounded whatever the page holds. Package form reads a page's forms, package
// reading its main content, and package notice whether it is a sign-in, a
// challenge or an error. Nothing here touches the network.
package page

import (
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

// A Page is a parsed page. Callers must not modify it.
type Page struct {
	URL     *url.URL   // where it came from
	Root    *html.Node // the document
	Charset string     // the encoding that it was read in

	base         *url.URL
	formTags     []byte // the source's tags of forms and controls
	styles       styleRules
	functions    func() map[string]function
	hiddenValues func() map[string]url.Values
}

// Parse reads the page that came from u. It fails with too_large if the page is
// past a limit of size or nesting.
func Parse(u *url.URL, contentType string, body []byte) (*Page, error) {
	source, charsetName := decode(body, contentType)
	root, formTags, err := parse(source)
	if err != nil {
		return nil, err
	}
	reveal(root)
	p := &Page{URL: u, Root: root, Charset: charsetName, base: u, formTags: formTags}
	p.functions = sync.OnceValue(p.findFunctions)
	p.hiddenValues = sync.OnceValue(p.findHiddenValues)
	for _, n := range p.Elements(atom.Base) {
		if base := p.Resolve(Attr(n, "href")); base != nil && HasAttr(n, "href") {
			p.base = base
			break
		}
	}
	return p, nil
}

// MediaType returns a content type without its parameters. An answer that
// declares none is taken for what a browser would take it.
func MediaType(contentType string, body []byte) string {
	if contentType == "" {
		contentType = http.DetectContentType(body)
	}
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// IsHTML reports whether an answer is a page.
func IsHTML(contentType string, body []byte) bool {
	mediaType := MediaType(contentType, body)
	return mediaType == "text/html" || mediaType == "application/xhtml+xml"
}

// Resolve returns the http or https address that a reference in the page leads
// to, or nil. It honours <base>.
func (p *Page) Resolve(reference string) *url.URL { return Resolve(p.base, reference) }

var lineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

// Resolve returns the http or https address that a browser would take reference
// for at base, less any session in its path, or nil.
func Resolve(base *url.URL, reference string) *url.URL {
	u, err := base.Parse(lineBreaks.Replace(strings.TrimSpace(reference)))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	if strings.Contains(u.RawQuery, ";") && semicolonPairs().MatchString(u.RawQuery) {
		u.RawQuery = strings.ReplaceAll(u.RawQuery, ";", "&")
	}
	return address.WithoutSession(u)
}

// semicolonPairs matches a query as Perl programs write it. They take an & as well,
// and Go reads nothing else.
var semicolonPairs = text.Pattern(`^\w+=[^&;=]*(?:;\w+=[^&;=]*)+;?$`)

// Title returns the text of the page's <title>.
func (p *Page) Title() string {
	for n := range p.Root.Descendants() {
		if n.DataAtom == atom.Title && n.Namespace == "" { // an <svg> has titles too
			return Text(n)
		}
	}
	return ""
}

var titleSeparator = text.Pattern(`\s+(?:[-–—|·:»‹>/]|::)\s+|\s*[|｜]\s*`)

// TitleParts splits a title such as "Ferries - Harbour Wiki". There is always at
// least one part. The first usually names the page, and the last the site.
func (p *Page) TitleParts() []string { return titleSeparator().Split(p.Title(), -1) }

// Meta returns the content of the first <meta> with this name or property.
func (p *Page) Meta(name string) string {
	for _, n := range p.Elements(atom.Meta) {
		if strings.EqualFold(Attr(n, "name"), name) || strings.EqualFold(Attr(n, "property"), name) {
			return strings.TrimSpace(Attr(n, "content"))
		}
	}
	return ""
}

// HasScripts reports whether the page has a script, written in it or loaded.
func (p *Page) HasScripts() bool { return len(p.Elements(atom.Script)) > 0 }

// Scripts returns the source of each script that is written in the page.
func (p *Page) Scripts() []string {
	var sources []string
	for _, n := range p.Elements(atom.Script) {
		if n.FirstChild != nil {
			sources = append(sources, n.FirstChild.Data)
		}
	}
	return sources
}

// Elements returns the page's elements with one of these tags, hidden ones too.
func (p *Page) Elements(tags ...atom.Atom) []*html.Node {
	var found []*html.Node
	for n := range p.Root.Descendants() {
		if Is(n, tags...) {
			found = append(found, n)
		}
	}
	return found
}
