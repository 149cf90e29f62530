package webpage

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/spec"
)

// readOverList returns the read of a record whose page is its list again, with a dialog
// or a panel for the record. The page's main content would be other records. It is nil for any other page.
func (l *learner) readOverList() *spec.Response {
	panels := l.each((*recordPage).panelOverList)
	if slices.Contains(panels, nil) {
		return nil
	}
	if f := l.editForm(); f != nil && f.HasText() {
		return nil
	}
	selector, inAll := l.selectorOf(panels)
	if !inAll {
		return nil
	}
	body := spec.HTMLField{Name: "body", Selector: selector, Markdown: true, Required: true}
	return &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{Page: []spec.HTMLField{body}}}
}

// panelOverList returns the block with all that p has beyond its list's page, or nil
// unless p has that list as its content.
func (p *recordPage) panelOverList() *node {
	again := p.sideList
	if p.parent == nil || p.parent.list == nil || again == nil || !again.records[0].isContent() {
		return nil
	}
	if listed := p.parent.list.records; len(again.records) != len(listed) || again.records[0].text() != listed[0].text() {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(p.tree.nodes), func(n *node) bool {
		return n.own == 0 || n.unseen || n.is(atom.Title) || p.listFrame.has(n) || again.holds(n)
	})
	if len(own) == 0 {
		return nil
	}
	panel := commonAncestor(own)
	if panel.holds(again.records[0]) {
		return nil
	}
	for !panel.parent.holds(again.records[0]) && panel.attr("role") != "dialog" && panel.id() == "" { // another record may fill more of it
		panel = panel.parent
	}
	return panel
}
