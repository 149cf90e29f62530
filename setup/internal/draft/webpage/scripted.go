package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// Some lists are filtered and paged by a script that only builds an address, as in
// url += '&status=' + $('#status').val(). No script is run, but its keys can be read.

var keyBeforeValue = text.Pattern(`[?&]([A-Za-z_]\w*)=['"]\s*\+`)

// scriptedKeys returns the keys of the queries that the page's scripts put together.
func scriptedKeys(p *page.Page) []string {
	const maxKeys = 200
	var keys []string
	for _, script := range p.Scripts() {
		for _, match := range keyBeforeValue().FindAllStringSubmatch(script, maxKeys-len(keys)) {
			keys = append(keys, match[1])
		}
	}
	return keys
}

// nameScriptedControls gives each control that a script sends under its id that
// name, in GET forms that would otherwise send nothing.
func nameScriptedControls(p *page.Page) {
	keys := scriptedKeys(p)
	if keys == nil {
		return
	}
	for _, f := range p.Elements(atom.Form) {
		controls := slices.DeleteFunc(slices.Collect(f.Descendants()), func(n *html.Node) bool {
			return !page.Is(n, atom.Input, atom.Select)
		})
		isNamed := func(n *html.Node) bool { return page.HasAttr(n, "name") && page.Attr(n, "type") != "hidden" }
		if strings.EqualFold(page.Attr(f, "method"), "post") || slices.ContainsFunc(controls, isNamed) {
			continue
		}
		for _, n := range controls {
			if id := page.Attr(n, "id"); slices.Contains(keys, id) && !page.HasAttr(n, "name") {
				n.Attr = append(n.Attr, html.Attribute{Key: "name", Val: id})
			}
		}
	}
}

// scriptedPageKey returns the key with which a pager that works by script may ask
// for a page, or "" if the page has no such pager.
func (s *sourcePage) scriptedPageKey() string {
	if next := s.pager.Next; s.nextPage() != nil || next == nil && len(s.pager.Numbers) < 2 {
		return ""
	}
	keys := scriptedKeys(s.page)
	for _, f := range s.forms {
		for _, field := range f.Fields {
			keys = append(keys, field.Name)
		}
	}
	if i := slices.IndexFunc(keys, route.IsPageKey); i >= 0 {
		return keys[i]
	}
	return ""
}
