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
	if len(n.Attr) == 0 || Is(n, atom.Html, atom.Body) { // a page that hides itself waits for a script
		return false
	}
	hidden := false
	for name := range selectorsOf(n) {
		if p.styles.showing[name] || name.showsOnWideScreens() {
			return false
		}
		rule, found := p.styles.hiding[name]
		hidden = hidden || found && rule.hides(n) || name.hidesByConvention()
	}
	return hidden && !readStyle(Attr(n, "style")).displayed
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
	hiding  map[selector]style
	showing map[selector]bool
}

func (r *styleRules) read(p *Page) {
	r.hiding, r.showing = map[selector]style{}, map[selector]bool{}
	for _, sheet := range p.Elements(atom.Style) {
		if sheet.FirstChild != nil && Attr(sheet, "media") != "print" {
			r.readSheet(sheet.FirstChild.Data)
		}
	}
}

func (r *styleRules) readSheet(css string) {
	depth := 0 // of conditions, such as @media
	for rule := range strings.SplitSeq(css, "}") {
		open := strings.LastIndexByte(rule, '{')
		if open < 0 {
			depth = max(depth-1, 0)
			continue
		}
		head, declarations := rule[:open], rule[open+1:]
		depth += strings.Count(head, "{")
		if mayHide(declarations) {
			r.readRule(head[strings.LastIndexAny(head, "{;/")+1:], readStyle(declarations), depth > 0)
		}
	}
}

// mayHide spares most rules from being read.
func mayHide(declarations string) bool {
	for _, word := range []string{"display", "visibility", "opacity", "overflow", "-999", "font-size:0", "font-size: 0"} {
		if strings.Contains(declarations, word) {
			return true
		}
	}
	return false
}

func (r *styleRules) readRule(selectors string, s style, conditional bool) {
	s.transparent = false // in a sheet, that is the start of a fade
	s.flat = s.flat && !s.animated
	mayHide := s.hidesBox() || s.blanksText()
	for whole := range strings.SplitSeq(selectors, ",") {
		whole = strings.TrimSpace(whole)
		last := whole[strings.LastIndexAny(whole, " >+~")+1:]
		names := namesIn(last)
		isPlain := len(names) == 1 && whole[1:] == names[0].name
		switch {
		case mayHide && isPlain && !conditional:
			r.hiding[names[0]] = s
		case s.displayed && !mayHide:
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
