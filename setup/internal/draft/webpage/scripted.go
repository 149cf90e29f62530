package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/spec"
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

// fieldSetting matches form.mode.value = 'paging' and $('#mode').val('paging'). It captures
// the field, and its new value if that is a word in quotes.
var fieldSetting = text.Pattern(`(\w+)['"\])]*\.(?:value\s*=\s*|val\(\s*)(?:['"](\w*)['"]|[a-zA-Z_])`)

// scriptedSettings returns the words that a pager's script puts in other fields, in the
// block in which it puts a variable in the field pageKey.
func scriptedSettings(p *page.Page, pageKey string) []spec.Pair {
	for _, script := range p.Scripts() {
		for block := range strings.SplitSeq(script, "function") {
			var settings []spec.Pair
			turnsPage := false
			for _, match := range fieldSetting().FindAllStringSubmatch(block, -1) {
				isVariable := !strings.ContainsAny(match[0][len(match[0])-1:], `'"`)
				turnsPage = turnsPage || match[1] == pageKey && isVariable
				if match[2] != "" {
					settings = append(settings, spec.Pair{Name: match[1], Value: match[2]})
				}
			}
			if turnsPage {
				return settings
			}
		}
	}
	return nil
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

// adoptLooseFilters gives a form to the named controls that a table has above its
// columns, or that fetch the page again as one types. A script sends those as the query of the page's own address.
func adoptLooseFilters(p *page.Page, here route.Route) {
	const formID = "itda-filters"
	adopted := false
	for _, n := range p.Elements(atom.Input, atom.Select) {
		kind := strings.ToLower(page.Attr(n, "type"))
		isText := page.Is(n, atom.Input) && (kind == "" || kind == "text" || kind == "search")
		if !isText && !page.Is(n, atom.Select) || page.Attr(n, "name") == "" || !isLooseFilter(p, n) {
			continue
		}
		n.Attr = append(n.Attr, html.Attribute{Key: "form", Val: formID})
		if isText { // a box above an Email column takes no one's address
			n.Attr = slices.Insert(n.Attr, 0, html.Attribute{Key: "type", Val: "search"})
		}
		adopted = true
	}
	if !adopted {
		return
	}
	f := element(atom.Form, "id", formID, "role", "search")
	for _, part := range here.Query {
		if part.ChoosesPage() {
			f.AppendChild(element(atom.Input, "type", "hidden", "name", part.Key, "value", part.Value))
		}
	}
	p.Elements(atom.Body)[0].AppendChild(f)
}

func isLooseFilter(p *page.Page, control *html.Node) bool {
	fetches := p.Resolve(page.Attr(control, "hx-get"))
	isFilter := page.HasAttr(control, "hx-get") && fetches != nil && fetches.Path == p.URL.Path
	for n := range control.Ancestors() {
		if page.Is(n, atom.Form) {
			return false
		}
		isFilter = isFilter || page.Is(n, atom.Thead) || page.Is(n, atom.Tr) && hint.Of(n).Has(hint.Filter)
	}
	return isFilter && !page.HasAttr(control, "form")
}

var isMenuWord = text.Set(`menu appmenu nav navbar navigation sidebar`)

// AwaitsMenu reports whether the server has drawn the page's content, and left an
// empty place in which scripts may draw its menu.
func (p *Page) AwaitsMenu() bool {
	s := p.source
	if s.tree == nil || !s.isScripted() || s.tree.text < shortText || len(s.links()) < minRecords {
		return false
	}
	return slices.ContainsFunc(s.tree.nodes, func(n *node) bool {
		isForMenu := n.is(atom.Nav, atom.Aside) || n.is(atom.Div, atom.Ul) && isMenuWord(text.Words(n.attr("id"))...)
		return isForMenu && n.size == 0 && len(n.children) == 0
	})
}

// AwaitsFields reports whether the page has a form that is nothing until its scripts have
// run. Its fields are all disabled, most of them are components that are yet to be drawn, or
// it is on a tab that is yet to be fetched.
func (p *Page) AwaitsFields() bool {
	const fewest = 2
	if p.source.tree == nil || !p.HasScripts() {
		return false
	}
	isEmptyPane := func(n *node) bool { return n.isOpenPane() && len(n.children) == 0 && n.size == 0 }
	return slices.ContainsFunc(p.source.tree.nodes, isEmptyPane) || slices.ContainsFunc(p.Forms(), func(f *form.Form) bool {
		n := p.source.tree.byHTML[f.Node]
		if n == nil {
			return false
		}
		shown := len(shownFields(f))
		isDisabled := len(n.find("input[name][disabled], textarea[name][disabled]")) >= fewest && shown == 0
		return isDisabled || placeholdersIn(f.Node) > shown
	})
}

// AddUnnamed gives the forms that say nowhere to go their controls without a name.
// Only a script sends those forms, and it needs no names.
func (p *Page) AddUnnamed() {
	for i, f := range p.source.forms {
		if f.SaysNowhere() {
			p.source.forms[i] = f.WithUnnamed()
		}
	}
}

var isMountAttribute = text.Set(`data-react-class data-component data-props is v-is`)

// placeholdersIn counts the empty elements under n in whose place a framework draws, such as <date-field>.
func placeholdersIn(n *html.Node) int {
	count := 0
	for inner := range n.Descendants() {
		if inner.Type != html.ElementNode || inner.Namespace != "" || inner.FirstChild != nil && page.Text(inner) != "" {
			continue
		}
		isMount := slices.ContainsFunc(inner.Attr, func(a html.Attribute) bool { return isMountAttribute(a.Key) })
		if isMount || inner.DataAtom == 0 && !strings.Contains(inner.Data, "icon") {
			count++
		}
	}
	return count
}

// element makes an element with attributes, each a name and then its value.
func element(tag atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for pair := range slices.Chunk(attributes, 2) {
		n.Attr = append(n.Attr, html.Attribute{Key: pair[0], Val: pair[1]})
	}
	return n
}
