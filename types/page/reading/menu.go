package reading

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
)

// A Link is an entry of a page's menu.
type Link struct {
	Text    string `json:"text"`
	Address string `json:"address"`
}

const (
	maxMenuEntries = 200
	maxEntryWords  = 8
)

// A menu gathers the links by which a person moves about the site.
type menu struct {
	*outline
	entries []Link
	content map[*html.Node]bool
	listed  map[string]bool // by address
}

// menuOf returns the links of the page's navigation. Those of closed menus are
// among them, since they are a click away. An application's screen, and a
// page that marks no navigation, add the other short links outside the content.
func menuOf(o *outline, content map[*html.Node]bool) []Link {
	m := &menu{outline: o, content: content, entries: []Link{}, listed: map[string]bool{}}
	m.addMarked(o.page.Root, false)
	if len(m.entries) > 0 && o.kind != screen {
		return m.entries
	}
	for _, b := range o.boxes {
		if b.is(atom.A) && !b.around.Has(hint.Pager) {
			m.add(b.node)
		}
	}
	return m.entries
}

func (m *menu) addMarked(n *html.Node, inMenu bool) {
	for child := range n.ChildNodes() {
		if child.Type != html.ElementNode || len(m.entries) == maxMenuEntries {
			continue
		}
		h := m.cache.Of(child)
		switch {
		case h.Has(hint.FooterTag), h.Has(hint.Pager) && !h.Has(hint.MainTag):
		case child.DataAtom == atom.A && (inMenu || h.Has(hint.Menu|hint.Dropdown)):
			m.add(child)
		default:
			isBanner := h.Has(hint.HeaderTag|hint.Header) && isTopLevel(child)
			m.addMarked(child, inMenu || isBanner || h.Has(hint.NavTag|hint.Menu|hint.Dropdown|hint.Breadcrumb))
		}
	}
}

// isTopLevel reports whether n belongs to the page, and not to an article or a card in it.
func isTopLevel(n *html.Node) bool {
	const maxDepth = 6
	depth := 0
	for ancestor := range n.Ancestors() {
		if depth++; depth > maxDepth || page.Is(ancestor, atom.Main, atom.Article, atom.Section, atom.Table) {
			return false
		}
	}
	return true
}

func (m *menu) add(a *html.Node) {
	href := strings.TrimSpace(page.Attr(a, "href"))
	if href == "" || href[0] == '#' || len(m.entries) == maxMenuEntries || m.content[a] {
		return
	}
	target := m.page.Resolve(href)
	if target == nil || !isOnSite(m.page, target) || m.listed[target.String()] {
		return
	}
	label := cmp.Or(oneLine(page.Text(a)), iconLabel(a))
	if label != "" && countWords(label) <= maxEntryWords {
		m.listed[target.String()] = true
		m.entries = append(m.entries, Link{Text: label, Address: withoutSecrets(target.String())})
	}
}
