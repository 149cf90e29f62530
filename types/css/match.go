package css

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type (
	// A list is the selectors between commas.
	list []chain
	// A chain is the compounds between combinators.
	chain []step
	// A step is a compound and the combinator ahead of it.
	step struct {
		combinator byte
		own        cascadia.Matcher
		filters    []filter
	}
	// A filter is a pseudo-class: it marks the elements that satisfy it.
	filter func(tree) set
	// A set has a mark for each element of a tree.
	set []bool
)

// A tree is a root and the elements under it, in page order. Each element's
// parent and earlier siblings come before it, so one pass follows a combinator.
type tree []element

type element struct {
	node             *html.Node
	parent, previous int32 // -1 for none
}

func newTree(root *html.Node) tree { return append(make(tree, 0, 32), element{root, -1, -1}).grow(0) }

func (t tree) grow(parent int32) tree {
	if t[parent].node.DataAtom == atom.Template {
		return t // its content is not part of the page
	}
	previous := int32(-1)
	for n := t[parent].node.FirstChild; n != nil; n = n.NextSibling {
		if n.Type == html.ElementNode {
			at := int32(len(t))
			t, previous = append(t, element{n, parent, previous}).grow(at), at
		}
	}
	return t
}

// link returns the element that combinator leads back to, and whether the way
// goes on from there.
func (e element) link(combinator byte) (to int32, onward bool) {
	if combinator == '+' || combinator == '~' {
		return e.previous, combinator == '~'
	}
	return e.parent, combinator == ' '
}

// after returns the elements that combinator leads to from those in from.
func (t tree) after(combinator byte, from set) set {
	reached := make(set, len(t))
	for i, e := range t {
		to, onward := e.link(combinator)
		reached[i] = to >= 0 && (from[to] || onward && reached[to])
	}
	return reached
}

// before returns the elements from which combinator leads to one in targets.
func (t tree) before(combinator byte, targets set) set {
	reached := make(set, len(t))
	for i, e := range slices.Backward(t) {
		if to, onward := e.link(combinator); to >= 0 && (targets[i] || onward && reached[i]) {
			reached[to] = true
		}
	}
	return reached
}

func (t tree) scope() set {
	root := make(set, len(t))
	root[0] = true
	return root
}

func (t tree) everything() set { return make(set, len(t)).inverted() }

func (s set) inverted() set {
	for i := range s {
		s[i] = !s[i]
	}
	return s
}

func (s set) add(other set) {
	for i := range s {
		s[i] = s[i] || other[i]
	}
}

// narrow unmarks the candidates that the compound does not match.
func (s step) narrow(t tree, candidates set) set {
	for i, e := range t {
		candidates[i] = candidates[i] && s.own.Match(e.node)
	}
	for _, f := range s.filters {
		for i, ok := range f(t) {
			candidates[i] = candidates[i] && ok
		}
	}
	return candidates
}

func (l list) match(t tree) set {
	matched := make(set, len(t))
	for _, c := range l {
		current := t.everything()
		if c[0].combinator == '>' {
			current = t.after('>', t.scope())
		}
		current = c[0].narrow(t, current)
		for _, s := range c[1:] {
			current = s.narrow(t, t.after(s.combinator, current))
		}
		matched.add(current)
	}
	return matched
}

// has marks the elements from which one of l's chains can be followed.
func (l list) has(t tree) set {
	matched := make(set, len(t))
	for _, c := range l {
		current := t.everything()
		for _, s := range slices.Backward(c) {
			current = t.before(s.combinator, s.narrow(t, current))
		}
		matched.add(current)
	}
	return matched
}

// position is the pseudo-class called name, which picks the siblings at places
// a*n+b, counted from the first, the last or (for only-) both.
func position(name string, a, b int) filter {
	type family struct {
		parent int32
		tag    string
	}
	ofType, only, last := strings.HasSuffix(name, "type"), strings.HasPrefix(name, "only"), strings.Contains(name, "last")
	return func(t tree) set {
		familyOf := func(e element) family {
			if ofType {
				return family{e.parent, e.node.Data}
			}
			return family{parent: e.parent}
		}
		sizes, places := map[family]int{}, make([]int, len(t))
		for i, e := range t {
			sizes[familyOf(e)]++
			places[i] = sizes[familyOf(e)]
		}
		matched := make(set, len(t))
		for i, place := range places {
			if only {
				place = sizes[familyOf(t[i])]
			} else if last {
				place = sizes[familyOf(t[i])] - place + 1
			}
			matched[i] = place == b || a != 0 && (place-b)%a == 0 && (place-b)/a >= 0
		}
		return matched
	}
}

// contains marks the elements whose text holds the lower-case word. An element's
// text is a span of the whole text, and the spans start in order, so the whole
// is searched once.
func contains(word string) filter {
	return func(t tree) set {
		var whole strings.Builder
		spans := make([][2]int, 0, len(t))
		var visit func(*html.Node)
		visit = func(parent *html.Node) {
			at := len(spans)
			spans = append(spans, [2]int{whole.Len()})
			for n := parent.FirstChild; n != nil && parent.DataAtom != atom.Template; n = n.NextSibling {
				switch n.Type {
				case html.ElementNode:
					visit(n)
				case html.TextNode:
					whole.WriteString(strings.ToLower(n.Data))
				}
			}
			spans[at][1] = whole.Len()
		}
		visit(t[0].node)

		matched, next := make(set, len(t)), -1
		for i, span := range spans {
			if next < span[0] {
				offset := strings.Index(whole.String()[span[0]:], word)
				if offset < 0 {
					break
				}
				next = span[0] + offset
			}
			matched[i] = next+len(word) <= span[1]
		}
		return matched
	}
}
