package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
)

// templateAttributes mark markup that a script fills in: AngularJS, Vue and Alpine.
var templateAttributes = []string{"ng-app", "data-ng-app", "ng-repeat", "v-cloak", "v-for", "x-for"}

// IsUnfilled reports whether a page is a template that its scripts fill in. It may
// have much text, and still hold none of the site's data.
func IsUnfilled(a *extract.Answer) bool {
	p, err := a.Page()
	if err != nil {
		return false
	}
	for n := range p.Root.Descendants() {
		if slices.ContainsFunc(templateAttributes, func(name string) bool { return page.HasAttr(n, name) }) {
			return true
		}
	}
	return false
}

// Some servers draw a page whole but for a few values, for which they put placeholders.

// HasPlaceholders reports whether the page may have some: a column that says the same
// in each row, or an empty element that is drawn as loading.
func (p *Page) HasPlaceholders() bool {
	return p.source.tree != nil && p.HasScripts() && (slices.ContainsFunc(p.columnTexts(), saysOneThing) || p.skeletons() > 0)
}

// IsFilledIn reports whether drawn, the page once its scripts have run, has values in their places.
func (p *Page) IsFilledIn(drawn *Page) bool {
	if drawn.source.tree == nil {
		return false
	}
	before, after := p.columnTexts(), drawn.columnTexts()
	if before == nil {
		return p.skeletons() > drawn.skeletons() && drawn.source.tree.text > p.source.tree.text
	}
	for i := range min(len(before), len(after)) {
		isSameTable := len(before) == len(after) && len(before[i]) == len(after[i]) // a script may page it
		if isSameTable && saysOneThing(before[i]) && slices.ContainsFunc(after[i], func(said string) bool { return said != after[i][0] }) {
			return true
		}
	}
	return false
}

// columnTexts returns what each column of the page's list says, but for cells with links.
func (p *Page) columnTexts() [][]string {
	if p.listing == nil || p.listing.Records == nil || !p.source.list.records[0].is(atom.Tr) {
		return nil
	}
	var columns [][]string
	for _, row := range p.source.list.records {
		for i, cell := range row.children {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], cell.text())
			if cell.linked > 0 {
				columns[i][len(columns[i])-1] = ""
			}
		}
	}
	return columns
}

func saysOneThing(texts []string) bool {
	return len(texts) >= minRecords && texts[0] != "" && len(slices.Compact(slices.Clone(texts))) == 1
}

var isSkeletonWord = text.Set(`skeleton shimmer`)

// isOpenPane reports whether n is the place for the chosen one of a page's tabs.
func (n *node) isOpenPane() bool {
	classes := strings.Fields(n.attr("class"))
	return (slices.Contains(classes, "tab-pane") || n.attr("role") == "tabpanel") && slices.Contains(classes, "active")
}

func (p *Page) skeletons() (count int) {
	for _, n := range p.source.tree.nodes {
		isLoading := isSkeletonWord(text.Words(n.attr("class"))...) || n.attr("aria-busy") == "true" || n.isOpenPane()
		if isLoading && n.size == 0 && n.isContent() && !n.unseen {
			count++
		}
	}
	return count
}
