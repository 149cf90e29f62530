package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// reveal shows the content that a page holds back only until its first script
// has run. itda runs none, and a person would never see the page without it.
func reveal(root *html.Node) {
	var templates, streamed, fallbacks, titles, mains []*html.Node
	for n := range root.Descendants() {
		switch {
		case Is(n, atom.Template):
			templates = append(templates, n)
		case Is(n, atom.Div) && strings.HasPrefix(Attr(n, "id"), "S:") && HasAttr(n, "hidden"):
			streamed = append(streamed, n)
		case Is(n, atom.Noscript) && !Is(n.Parent, atom.Head):
			fallbacks = append(fallbacks, n)
		case Is(n, atom.Main):
			mains = append(mains, n)
		case Is(n, atom.H1):
			titles = append(titles, n)
		case isClosedTab(n):
			n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "style" || a.Key == "hidden" })
		}
	}
	placeStreamed(streamed, templates)
	if len(mains) == 1 && IsHidden(mains[0]) { // only one of several is meant to stay hidden
		mains[0].Attr = slices.DeleteFunc(mains[0].Attr, func(a html.Attribute) bool { return a.Key == "style" })
	}
	if countShown(root) < emptyPageBytes {
		showFallbacks(fallbacks)
		showWrapper(titles)
	}
}

var isTabWord = text.Set(`tab tabs pane section`)

// isClosedTab reports whether n is hidden, and follows a block with the same id but
// for its number, as section_2 does section_1. Its fields are a click away.
func isClosedTab(n *html.Node) bool {
	if !Is(n, atom.Div) || !HasAttr(n, "id") || !IsHidden(n) {
		return false
	}
	id, before := Attr(n, "id"), elementBeside(n, previous)
	stem := strings.TrimRight(id, "0123456789")
	isNumbered := stem != id && before != nil && strings.TrimRight(Attr(before, "id"), "0123456789") == stem
	return isNumbered && isTabWord(text.Words(stem)...)
}

const maxStreamedParts = 500

// placeStreamed moves each part that React sent late, <div hidden id="S:1">, to
// the place that was kept for it, <template id="B:1"> or "P:1".
func placeStreamed(parts, templates []*html.Node) {
	places := map[string]*html.Node{}
	for _, template := range templates {
		kind, number, _ := strings.Cut(Attr(template, "id"), ":")
		if kind == "B" || kind == "P" {
			places["S:"+number] = template
		}
	}
	for _, part := range parts[:min(len(parts), maxStreamedParts)] {
		place := places[Attr(part, "id")]
		delete(places, Attr(part, "id"))
		if place != nil && fitsAt(part, place) {
			moveChildren(part, place)
		}
	}
}

// fitsAt reports whether part's content can move to place and leave a tree of a safe depth.
func fitsAt(part, place *html.Node) bool {
	depth := 0
	for ancestor := range place.Ancestors() {
		if depth++; ancestor == part || depth > maxNesting {
			return false
		}
	}
	return true
}

// moveChildren puts what from holds in front of place.
func moveChildren(from, place *html.Node) {
	for from.FirstChild != nil {
		child := from.FirstChild
		from.RemoveChild(child)
		place.Parent.InsertBefore(child, place)
	}
}

// emptyPageBytes is how little text a page shows while it waits for its script.
const emptyPageBytes = 300

// countShown returns how many bytes of text root shows, up to emptyPageBytes.
func countShown(root *html.Node) int {
	shown := 0
	for n := range Visible(root) {
		if n.Type == html.TextNode {
			shown += len(strings.TrimSpace(n.Data))
		}
		if shown >= emptyPageBytes {
			break
		}
	}
	return shown
}

// showFallbacks shows the longest <noscript>, if it is a whole page for browsers
// without scripts, as forums have, and not a request to turn them on.
func showFallbacks(fallbacks []*html.Node) {
	fallbacks = slices.DeleteFunc(fallbacks, func(n *html.Node) bool { return n.FirstChild == nil })
	if len(fallbacks) == 0 {
		return
	}
	byLength := func(a, b *html.Node) int { return len(a.FirstChild.Data) - len(b.FirstChild.Data) }
	longest := slices.MaxFunc(fallbacks, byLength)
	doc, _, err := parse([]byte(longest.FirstChild.Data))
	if err != nil || countShown(doc) < emptyPageBytes || !hasHeading(doc) {
		return
	}
	for n := range doc.Descendants() {
		if Is(n, atom.Body) {
			moveChildren(n, longest)
			return
		}
	}
}

func hasHeading(root *html.Node) bool {
	for n := range Visible(root) {
		if IsHeading(n) {
			return true
		}
	}
	return false
}

// showWrapper drops the style that hides the element around the page's first
// title, which sites use to keep a half-drawn page from view.
func showWrapper(titles []*html.Node) {
	if len(titles) == 0 {
		return
	}
	for wrapper := range titles[0].Ancestors() {
		if IsHidden(wrapper) && countShown(wrapper) >= emptyPageBytes {
			wrapper.Attr = slices.DeleteFunc(wrapper.Attr, func(a html.Attribute) bool { return a.Key == "style" })
		}
	}
}
