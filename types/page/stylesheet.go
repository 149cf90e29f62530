package page

import (
	"iter"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// Hides reports whether the element n is kept from view: by its own markup, by a
// class such as "hidden", or by a plain rule in one of the page's <style> elements.
func (p *Page) Hides(n *html.Node) bool {
	if IsHidden(n) {
		return true
	}
	p.styles.once.Do(func() { p.styles.read(p) })
	if len(n.Attr) == 0 || Is(n, atom.Html, atom.Body) {
		return false
	}
	hidden := false
	for name := range selectorsOf(n) {
		if p.styles.showing[name] || name.showsOnWideScreens() {
			return false
		}
		hiding, found := p.styles.hiding[name]
		hidden = hidden || found && hiding.hides(n) || name.hidesByConvention()
	}
	return hidden && !readStyle(Attr(n, "style")).displayed && !wrapsPage(n)
}

// wrapsPage reports whether n is all that the page has to show. A page that hides that waits for a script.
func wrapsPage(n *html.Node) bool {
	if countShown(n) < emptyPageBytes || !hasHeading(n) {
		return false
	}
	others := 0
	for ; n.Parent != nil; n = n.Parent {
		for sibling := range n.Parent.ChildNodes() {
			if sibling == n || IsHidden(sibling) {
				continue
			}
			others += countShown(sibling)
			if others >= emptyPageBytes || IsHeading(sibling) || hasHeading(sibling) {
				return false
			}
		}
	}
	return true
}

// A selector is one class or one id.
type selector struct {
	kind byte // '.' or '#'
	name string
}

// hidesByConvention knows the classes that style sheets commonly hide with.
func (s selector) hidesByConvention() bool {
	switch s.name {
	case "hidden", "hide", "d-none", "is-hidden", "u-hidden", "tw-hidden", "gt-hidden", "invisible", "ng-hide",
		"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible", "offscreen":
		return s.kind == '.'
	}
	return false
}

// showsOnWideScreens knows the classes that undo those, as in "hidden md:block" and "d-none d-lg-flex".
func (s selector) showsOnWideScreens() bool {
	for _, width := range [...]string{"sm", "md", "lg", "xl"} {
		rest, found := strings.CutPrefix(strings.TrimPrefix(s.name, "d-"), width)
		if found && len(rest) > 1 && (rest[0] == ':' || rest[0] == '-') {
			return isDisplay(strings.TrimPrefix(rest[1:], "tw-"))
		}
	}
	return false
}

var isDisplay = text.Set(`block flex grid inline inline-block inline-flex table table-cell table-row contents visible`)

func selectorsOf(n *html.Node) iter.Seq[selector] {
	return func(yield func(selector) bool) {
		if id := Attr(n, "id"); id != "" && !yield(selector{'#', id}) {
			return
		}
		for class := range strings.FieldsSeq(Attr(n, "class")) {
			if !yield(selector{'.', class}) {
				return
			}
		}
	}
}

// styleRules are the rules that decide by themselves whether an element is
// seen. itda lays nothing out, so a class that any rule shows counts as shown.
type styleRules struct {
	once    sync.Once
	hiding  map[selector]rule
	showing map[selector]bool
}

// A rule is the style of a class or an id, on any element or on those with one tag.
type rule struct {
	tag   string
	style style
}

func (r rule) hides(n *html.Node) bool { return (r.tag == "" || r.tag == n.Data) && r.style.hides(n) }

func (r *styleRules) read(p *Page) {
	r.hiding, r.showing = map[selector]rule{}, map[selector]bool{}
	for _, sheet := range p.Elements(atom.Style) {
		if sheet.FirstChild != nil && Attr(sheet, "media") != "print" {
			r.readSheet(sheet.FirstChild.Data)
		}
	}
}

func (r *styleRules) readSheet(css string) {
	depth := 0 // of conditions, such as @media
	for source := range strings.SplitSeq(css, "}") {
		open := strings.LastIndexByte(source, '{')
		if open < 0 {
			depth = max(depth-1, 0)
			continue
		}
		head, declarations := source[:open], source[open+1:]
		depth += strings.Count(head, "{")
		if mayHide(declarations) {
			r.readRule(head[strings.LastIndexAny(head, "{;/")+1:], readStyle(declarations), depth > 0)
		}
	}
}

// mayHide spares most rules from being read.
func mayHide(declarations string) bool {
	words := [...]string{
		"display", "visibility", "opacity", "overflow", "clip", ":-", ": -", "size:0", "size: 0", "transparent",
	}
	for _, word := range words {
		if strings.Contains(declarations, word) {
			return true
		}
	}
	return false
}

func (r *styleRules) readRule(selectors string, s style, conditional bool) {
	s.flat = s.flat && !s.animated
	hides := s.hidesBox() || s.blanksText() || s.transparent && !s.animated
	for whole := range strings.SplitSeq(selectors, ",") {
		whole = strings.TrimSpace(whole)
		last := whole[strings.LastIndexAny(whole, " >+~")+1:]
		names := namesIn(last)
		isPlain := len(names) == 1 && whole == last && strings.HasSuffix(whole, names[0].name)
		switch {
		case hides && isPlain && !conditional:
			tag := whole[:len(whole)-len(names[0].name)-1]
			r.hiding[names[0]] = rule{strings.ToLower(tag), s}
		case (s.displayed || s.opaque) && !hides:
			for _, name := range names {
				r.showing[name] = true
			}
		}
	}
}

// namesIn returns the classes and ids in a selector of one element, such as div.tab.active.
func namesIn(compound string) []selector {
	var names []selector
	for {
		start := strings.IndexAny(compound, ".#")
		if start < 0 {
			return names
		}
		kind, rest := compound[start], compound[start+1:]
		end := strings.IndexAny(rest, ".#:[)")
		if end < 0 {
			end = len(rest)
		}
		names = append(names, selector{kind, rest[:end]})
		compound = rest[end:]
	}
}
