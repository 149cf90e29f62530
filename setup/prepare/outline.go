package prepare

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

const maxHeadings = 30

var (
	isRemark     = text.Set(`comment comments reply replies review reviews message`)
	isRecordName = text.Set(`item card post entry result record product story teaser tile thread topic notice profile`)
)

// An outline tells a page's own parts from the records that it shows.
type outline struct {
	root       *html.Node
	listed     map[*html.Node]bool // the records that the page drafter found
	documented map[*html.Node]bool // the elements around a declared route
	alike      map[likeness]int
	records    map[*html.Node]bool // what inRecord has worked out
}

// A likeness is shared by siblings that come from one template.
type likeness struct {
	parent     *html.Node
	tag, class string
}

func likenessOf(n *html.Node) likeness {
	class, _, _ := strings.Cut(strings.TrimSpace(attr(n, "class")), " ")
	return likeness{n.Parent, n.Data, class}
}

func newOutline(root *html.Node, records []*html.Node, mentions []*mention) *outline {
	o := &outline{
		root:       root,
		listed:     map[*html.Node]bool{},
		documented: map[*html.Node]bool{},
		alike:      map[likeness]int{},
		records:    map[*html.Node]bool{},
	}
	for _, n := range records {
		o.listed[n] = true
	}
	for _, m := range mentions {
		for n := m.node; n != nil && m.doubt == route.Declared && !o.documented[n]; n = n.Parent {
			o.documented[n] = true
		}
	}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			o.alike[likenessOf(n)]++
		}
	}
	return o
}

func attr(n *html.Node, name string) string {
	value, _ := css.Attr(n, name)
	return value
}

func is(n *html.Node, tags ...atom.Atom) bool { return slices.Contains(tags, n.DataAtom) }

func isHeading(n *html.Node) bool { return is(n, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6) }

func isMenu(n *html.Node) bool { return is(n, atom.Nav) || attr(n, "role") == "navigation" }

// hasClass reports whether one of n's classes ends in a word that kind accepts.
func hasClass(n *html.Node, kind func(...string) bool) bool {
	return slices.ContainsFunc(strings.Fields(attr(n, "class")), func(class string) bool {
		w := text.Words(class)
		return len(w) > 0 && kind(w[len(w)-1]) && !slices.Contains(w, "nav") && !slices.Contains(w, "menu")
	})
}

// within reports whether n or an element around it passes test.
func within(n *html.Node, test func(*html.Node) bool) bool {
	for ; n != nil && !is(n, atom.Body); n = n.Parent {
		if n.Type == html.ElementNode && test(n) {
			return true
		}
	}
	return false
}

// inRecord reports whether n lies in something that is marked as a record, and
// so may be a visitor's words. A block that documents a route is not one.
func (o *outline) inRecord(n *html.Node) bool {
	if n == nil || is(n, atom.Body) {
		return false
	}
	found, known := o.records[n]
	if !known {
		marked := is(n, atom.Article, atom.Blockquote) || hasClass(n, isRemark) || hasClass(n, isRecordName)
		found = marked && !o.documented[n] && !within(n, isMenu) || o.inRecord(n.Parent)
		o.records[n] = found
	}
	return found
}

func (o *outline) inList(n *html.Node) bool {
	return within(n, func(n *html.Node) bool { return o.listed[n] && !o.documented[n] })
}

// headings returns those of the page's own sections. In doubt, a heading is a
// record's title.
func (o *outline) headings() []string {
	var own []string
	for n := range o.root.Descendants() {
		if isHeading(n) && len(own) < maxHeadings && o.isOwn(n) {
			own = appendNew(own, label(page.Text(n)))
		}
	}
	return slices.DeleteFunc(own, func(heading string) bool { return heading == "" })
}

func (o *outline) isOwn(heading *html.Node) bool {
	for n := range heading.Descendants() {
		if is(n, atom.A) && !strings.HasPrefix(attr(n, "href"), "#") && attr(n, "href") != "" {
			return false
		}
	}
	isReference := o.documented[o.root]
	if o.inRecord(heading) || !isReference && (o.inList(heading) || o.alike[likenessOf(heading)] > 1 && !is(heading, atom.H1, atom.H2)) {
		return false
	}
	return !within(heading, func(n *html.Node) bool {
		repeats := n != heading && o.alike[likenessOf(n)] > 1 && !is(n, atom.Section)
		return page.IsHidden(n) || is(n, atom.A, atom.Nav, atom.Aside, atom.Footer) || !o.documented[n] && (repeats || is(n, atom.Li, atom.Tr, atom.Dd))
	})
}

// isAboutOneRecord reports whether the page says that it is an article or the like.
func (o *outline) isAboutOneRecord() bool {
	for n := range o.root.Descendants() {
		if is(n, atom.H1) && o.inRecord(n) || attr(n, "property") == "og:type" && attr(n, "content") != "website" && !o.documented[o.root] {
			return true
		}
	}
	return false
}

// label returns a title or a heading fit to show, or "" if it holds an address or a secret.
func label(s string) string {
	s = strings.Trim(s, "#¶§ ")
	if quotedPath().MatchString(strings.ReplaceAll(s, " / ", " ")) || methodFirst().MatchString(s) ||
		slices.ContainsFunc(strings.Fields(s), func(word string) bool { return redact.LooksSecret(word) || strings.Contains(word, "@") }) {
		return ""
	}
	return text.Printable(text.Line(s, 80))
}

// An anchor is a link of a page.
type anchor struct {
	url   *url.URL
	link  page.Evidence
	doubt route.Doubt
	docs  bool // the page offers it as documentation
}

func (o *outline) anchors(answer *extract.Answer) []anchor {
	var all []anchor
	shown, _ := answer.Page() // o was made of it
	for _, link := range shown.Evidence() {
		n := link.Node
		if strings.HasPrefix(page.Attr(n, "href"), "#") {
			continue
		}
		a := anchor{url: link.URL, link: link, doubt: route.Linked}
		said, own := text.Words(page.Text(n)), address.SameSite(a.url, answer.URL())
		switch {
		case o.inRecord(n) || strings.Contains(attr(n, "rel"), "ugc"):
			a.doubt = route.Listed
		case o.inList(n) && (!own || !isDocsAddress(a.url)):
			// A list may be a menu, but it may be of visitors' links, whose words can be any.
			a.doubt, a.docs = route.Listed, len(said) > 0 && !slices.ContainsFunc(said, func(word string) bool { return !route.IsDocsWord(word) })
		default:
			a.docs = isDocsAddress(a.url) || len(said) <= 4 && slices.ContainsFunc(said, route.IsDocsWord)
		}
		all = append(all, a)
	}
	return all
}

func isDocsAddress(u *url.URL) bool {
	host, _, _ := strings.Cut(u.Hostname(), ".")
	return slices.ContainsFunc(append(segments(u.Path), host), route.NamesDocs)
}
