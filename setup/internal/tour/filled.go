package tour

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/words"
)

// maxFilled is how many pages of a site whose server draws the rest are loaded.
const maxFilled = 4

// FilledByScripts returns the addresses of those pages that leave a table, or all
// their content, to scripts.
func FilledByScripts(pages []*extract.Answer) []*url.URL {
	var found []*url.URL
	seen := map[string]bool{}
	for _, a := range pages {
		isOfOneRecord := route.Parse(a.URL(), "").EndsInID()
		if len(found) == maxFilled || isOfOneRecord {
			continue
		}
		shape, blank := cmp.Or(emptyTablesOf(a), route.WithoutValues(a.URL(), nil)), blankSearchOf(a.URL())
		// A search's results may ask at once for what its own page shows only when asked.
		key := shape
		if blank != nil {
			key = blank.String()
		}
		if !seen[key] && isFilledByScripts(a) {
			found, seen[shape], seen[key] = append(found, cmp.Or(blank, a.URL())), true, true
		}
	}
	return found
}

// blankSearchOf returns u without its words if it is a trial search for what no site has, and otherwise nil.
func blankSearchOf(u *url.URL) *url.URL {
	if !strings.Contains(u.RawQuery, "="+webpage.Unfindable) {
		return nil
	}
	blank := *u
	blank.RawQuery = strings.ReplaceAll(u.RawQuery, "="+webpage.Unfindable, "=")
	return &blank
}

// awaitsSearch reports whether a drawn page has a table that nothing has filled.
func awaitsSearch(drawn *screen.Screen) bool {
	return emptyTablesOf(extract.New(drawn.URL, htmlHeader(), drawn.Markup)) != ""
}

// emptyTablesOf returns the headings of a's empty tables. They tell pages apart even
// where a site routes by its query.
func emptyTablesOf(a *extract.Answer) string {
	p, err := a.Page()
	if err != nil {
		return ""
	}
	var headings []string
	for _, table := range p.Elements(atom.Table) {
		if isEmptyTable(table) {
			headings = append(headings, page.Text(table))
		}
	}
	return strings.Join(headings, "\n")
}

// IsEmpty reports whether a page shows no more than a note that it is loading.
func IsEmpty(a *extract.Answer) bool {
	const longestNote = 600 // it may say at length what to do if it does not load
	p, err := a.Page()
	return err == nil && a.IsHTML() && len(p.Evidence()) < minLinks && len(page.Text(p.Root)) < longestNote
}

// minLinks is how many links a page has that its server has filled.
const minLinks = 3

func isFilledByScripts(a *extract.Answer) bool {
	p, err := a.Page()
	if err != nil || !a.IsHTML() || !p.HasScripts() {
		return false
	}
	hasMountPoint := false
	for n := range p.Root.Descendants() {
		if isEmptyTable(n) || fetchesItself(n) {
			return webpage.Summarize(a).Scripted && !notice.AsksToSignIn(p)
		}
		hasMountPoint = hasMountPoint || isMountPoint(n)
	}
	return hasMountPoint && (webpage.Summarize(a).TitleOnly || IsEmpty(a))
}

// isEmptyTable finds a table with no cell, not even one that says so. It has headings,
// or else says where its script is to ask.
func isEmptyTable(n *html.Node) bool {
	const fewestColumns = 2
	if !page.Is(n, atom.Table) {
		return false
	}
	headings := 0
	for inner := range n.Descendants() {
		if page.Is(inner, atom.Td) {
			return false
		} else if page.Is(inner, atom.Th) {
			headings++
		}
	}
	return headings >= fewestColumns || page.HasAttr(n, "data-url") || page.HasAttr(n, "data-ajax")
}

// fetchesItself finds a part that htmx loads as soon as the page is there.
func fetchesItself(n *html.Node) bool {
	const longestPlaceholder = 40 // as in "Loading…"
	trigger := page.Attr(n, "hx-trigger") + " " + page.Attr(n, "data-hx-trigger")
	return strings.Contains(trigger, "load") && len(page.Text(n)) <= longestPlaceholder
}

var mountWords = words.NewList(`app root react* vue*`)

// isMountPoint finds the empty element in which a framework draws an application.
func isMountPoint(n *html.Node) bool {
	return page.Is(n, atom.Div, atom.Main) && words.Of(page.Attr(n, "id")).Has(mountWords) && isChildless(n)
}

func isChildless(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && !page.Is(child, atom.Script, atom.Noscript) {
			return false
		}
	}
	return true
}
