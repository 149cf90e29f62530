package extract

import (
	"bytes"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/css"
)

// MaxNodes is how many elements, texts and comments a page may have.
const MaxNodes = 1_000_000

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

// parseHTML parses a page within bounds. Old pages leave tags such as <font>
// open by the hundred. The parser nests those, and copies them into every
// paragraph that follows, so where that grows too large it goes without them.
func parseHTML(source []byte) (*html.Node, error) {
	nodes, copies, unclosed := measure(source)
	if nodes > MaxNodes {
		return nil, tooLarge("the page has more than %d elements and texts", MaxNodes)
	}
	if copies <= MaxNodes {
		if doc, err := html.Parse(bytes.NewReader(source)); err == nil {
			return doc, nil
		}
	}
	doc, err := html.Parse(bytes.NewReader(without(source, unclosed)))
	if err != nil {
		return nil, tooLarge("the page nests more than 512 elements deep")
	}
	return doc, nil
}

// measure counts a page's nodes, the most copies that its unclosed formatting
// tags could add, and which tags those are.
func measure(source []byte) (nodes, copies int, unclosed map[atom.Atom]bool) {
	open, total := map[atom.Atom]int{}, 0
	unclosed = map[atom.Atom]bool{}
	z := html.NewTokenizer(bytes.NewReader(source))
	for kind := z.Next(); kind != html.ErrorToken && nodes <= MaxNodes; kind = z.Next() {
		tag := formattingTag(z)
		if kind == html.EndTagToken {
			if open[tag] > 0 {
				open[tag]--
				total--
			}
			continue
		}
		if tag != 0 {
			open[tag]++
			total++
			unclosed[tag] = unclosed[tag] || open[tag] > 2
		}
		nodes++
		copies += total
	}
	return nodes, copies, unclosed
}

func without(source []byte, tags map[atom.Atom]bool) []byte {
	var kept []byte
	z := html.NewTokenizer(bytes.NewReader(source))
	for z.Next() != html.ErrorToken {
		if raw := z.Raw(); !tags[formattingTag(z)] {
			kept = append(kept, raw...)
		}
	}
	return kept
}

// formattingTag returns the tag at z if it is one that outlives its paragraph.
func formattingTag(z *html.Tokenizer) atom.Atom {
	name, _ := z.TagName()
	switch tag := atom.Lookup(name); tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return tag
	}
	return 0
}
