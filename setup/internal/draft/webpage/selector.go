package webpage

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/text"
)

// maxLevels is how far above an element a selector may start.
const maxLevels = 14

// compound returns the best selector for what nodes have in common, and whether
// it says more than a tag that any element might have.
func compound(nodes ...*node) (selector string, named bool) {
	n := nodes[0]
	if id := n.id(); id != "" && n == nodes[len(nodes)-1] {
		return id, true
	}
	return compoundOfKind(nodes)
}

// compoundOfKind is [compound] for all elements like nodes, so never by an id.
func compoundOfKind(nodes []*node) (selector string, named bool) {
	n := nodes[0]
	tag := n.Data
	if !isIdentifier(tag) || slices.ContainsFunc(nodes, func(other *node) bool { return other.Data != tag }) {
		tag = "*"
	}
	if classes := sharedClasses(nodes); len(classes) > 0 && !n.is(atom.Body, atom.Html) {
		if classes[0].words != nil || n.is(atom.Div, atom.Span) || n.isByRole() {
			return strings.TrimPrefix(tag, "*") + classes[0].selector, true
		}
	}
	isTelling := n.is(atom.Main, atom.Article, atom.Body, atom.Table, atom.Ul, atom.Ol, atom.Dl, atom.Section)
	return tag, isTelling || n.isHeading()
}

// sharedClasses returns the classes that all nodes have, those with a meaning first.
func sharedClasses(nodes []*node) []class {
	var meaningful, looks []class
	for _, c := range nodes[0].classes {
		switch {
		case slices.ContainsFunc(nodes, func(n *node) bool { return !n.has(c.selector) }):
		case isRecordNoun(c.words...) && len(c.words) == 1:
			meaningful = slices.Insert(meaningful, 0, c)
		case c.words != nil:
			meaningful = append(meaningful, c)
		default:
			looks = append(looks, c)
		}
	}
	return append(meaningful, looks...)
}

func parents(nodes []*node) []*node {
	above := make([]*node, len(nodes))
	for i, n := range nodes {
		above[i] = n.parent
	}
	return slices.Compact(above)
}

// nthOfType returns the pseudo-class for n's place among siblings of its tag,
// or "" if it has none.
func (n *node) nthOfType() string {
	place, count := 0, 0
	for _, sibling := range n.parent.children {
		if sibling.Data == n.Data {
			count++
		}
		if sibling == n {
			place = count
		}
	}
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(":nth-of-type(%d)", place)
}

// maxLooseContexts is how many named ancestors are tried on their own.
const maxLooseContexts = 3

// contexts returns what could go ahead of a selector for nodes, which are at one
// depth. The sturdy ones are a named element around them, and then the whole way
// down from it. The brittle ones are that way with positions.
func contexts(nodes []*node) (sturdy, brittle []string) {
	var loose, exact, byHeader []string
	way, placed := "", ""
	for range maxLevels {
		nodes = parents(nodes)
		if nodes[0].parent == nil {
			break
		}
		step, named := compound(nodes...)
		isAdjacent := way == "" || way == "tbody > "
		if test := nodes[0].headerTest(); test != "" && len(nodes) == 1 {
			byHeader = append(byHeader, step+test+" > "+way)
		}
		way = step + " > " + way
		if len(nodes) == 1 && step[0] != '#' {
			placed = step + nodes[0].nthOfType() + " > " + placed
		} else {
			placed = step + " > " + placed
		}
		if !named {
			continue
		}
		brittle = append(brittle, placed)
		switch {
		case !isSpecific(step) && step != "main":
			exact = append(exact, way)
		case isAdjacent:
			loose = append(loose, way)
		default:
			loose, exact = append(loose, step+" "), append(exact, way)
		}
	}
	return slices.Concat(loose[:min(len(loose), maxLooseContexts)], exact, byHeader), append(brittle, placed)
}

// isSpecific reports whether a selector names an id, a class or an attribute.
func isSpecific(selector string) bool { return strings.ContainsAny(selector, "#.[") }

// selectorFor returns the sturdiest selector that matches nodes and nothing
// else, or failing that the closest. One of endings, which narrow it, ends it.
func selectorFor(nodes []*node, endings ...string) string {
	wanted := map[*node]bool{}
	for _, n := range nodes {
		wanted[n] = true
	}
	best, _ := compound(nodes...)
	fewest := len(nodes[0].tree.nodes)
	for selector := range selectorsFor(nodes, endings) {
		if wrong := mistakes(nodes[0].tree.root().find(selector), wanted); wrong < fewest {
			best, fewest = selector, wrong
		}
		if fewest == 0 {
			break
		}
	}
	return best
}

// selectorsFor yields the selectors to try for nodes, sturdiest first.
func selectorsFor(nodes []*node, endings []string) iter.Seq[string] {
	const maxHeads = 3
	own, _ := compound(nodes...)
	heads := []string{own}
	for _, c := range sharedClasses(nodes) {
		if head := nodes[0].Data + c.selector; head != own && len(heads) < maxHeads {
			heads = append(heads, head)
		}
	}
	sturdy, brittle := contexts(nodes)
	sturdy = append(sturdy, "")
	needsNoContext := len(nodes) == 1 && isSpecific(own)
	if needsNoContext || nodes[0].is(atom.H1, atom.Main, atom.Body) {
		sturdy = append([]string{""}, sturdy...)
	}
	if test := nodes[0].headerTest(); test != "" && len(nodes) == 1 {
		endings = append(endings, test)
	}
	if len(nodes) == 1 && own[0] != '#' {
		endings = append(endings, nodes[0].nthOfType())
	}
	return func(yield func(string) bool) {
		for _, contexts := range [][]string{sturdy, brittle} {
			for _, ending := range endings {
				for _, context := range contexts {
					if !all(heads, func(head string) bool { return yield(context + head + ending) }) {
						return
					}
				}
			}
		}
	}
}

func mistakes(found []*node, wanted map[*node]bool) int {
	wrong := len(wanted)
	for _, n := range found {
		if wanted[n] {
			wrong--
		} else {
			wrong++
		}
	}
	return wrong
}

// selector returns a selector for n alone.
func (n *node) selector() string { return selectorFor([]*node{n}, "") }

// fieldSelector returns a selector whose first match is n, which is all that a
// field needs.
func (n *node) fieldSelector() string {
	if own, _ := compound(n); strings.ContainsAny(own, ".[") && len(n.words()) > 0 {
		if found := n.tree.root().find(own); len(found) > 0 && found[0] == n {
			return own
		}
	}
	return n.selector()
}

// localSelectors returns ways to select n from record, sturdiest first.
func localSelectors(n, record *node) []string {
	if n == record {
		return []string{""}
	}
	var ways []string
	for _, c := range n.classes {
		if c.words != nil {
			ways = append(ways, c.selector)
		}
	}
	if !isIdentifier(n.Data) {
		return ways
	}
	tag, path := n.Data, ""
	for a := n; a != record; a = a.parent {
		if len(a.classes) > 0 && a.classes[0].words != nil && a != n && len(ways) < 4 {
			ways = append(ways, a.classes[0].selector+" "+tag)
		} else if a != n && a.isHeading() {
			ways = append(ways, a.Data+" "+tag)
		}
		if a.parent == record && a != n && a.is(atom.Td, atom.Th) {
			ways = append(ways, fmt.Sprintf("> :nth-child(%d) %s", a.place, tag))
		}
		path = " > " + a.Data + a.nthOfType() + path
	}
	if !n.is(atom.Div, atom.Span, atom.Td, atom.Font) {
		ways = append(ways, tag)
	}
	return append(ways, path[1:])
}

// quoted returns s as a value in a selector. What is not fit to be one gives "",
// with which a selector does not compile, and so finds nothing.
func quoted(s string) string {
	switch {
	case s == "" || len(s) > 100 || strings.ContainsAny(s, `"\{}`) || s != text.Printable(s):
		return ""
	case isIdentifier(strings.TrimLeft(s, "_")):
		return s
	case strings.Contains(s, "'"):
		return `"` + s + `"`
	}
	return "'" + s + "'"
}
