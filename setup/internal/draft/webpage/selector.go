package webpage

import (
	"fmt"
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
	tag := n.Data
	if !isIdentifier(tag) || slices.ContainsFunc(nodes, func(other *node) bool { return other.Data != tag }) {
		tag = "*"
	}
	if hooks := sharedHooks(nodes); len(hooks) > 0 && !n.is(atom.Body, atom.Html) {
		if hooks[0].words != nil || n.is(atom.Div, atom.Span) || n.isByRole() {
			return strings.TrimPrefix(tag, "*") + hooks[0].selector, true
		}
	}
	return tag, n.is(atom.Main, atom.Article, atom.Body, atom.Table, atom.Ul, atom.Ol, atom.Dl, atom.Section) || n.isHeading()
}

// sharedHooks returns the hooks that all nodes have, those with a meaning first.
func sharedHooks(nodes []*node) []hook {
	var meaningful, looks []hook
	for _, h := range nodes[0].hooks {
		switch {
		case slices.ContainsFunc(nodes, func(n *node) bool { return !n.has(h.selector) }):
		case isRecordNoun(h.words...) && len(h.words) == 1:
			meaningful = slices.Insert(meaningful, 0, h)
		case h.words != nil:
			meaningful = append(meaningful, h)
		default:
			looks = append(looks, h)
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

// contexts returns what could go ahead of a selector for nodes, which are at one
// depth, from the sturdiest to the most brittle: a named element around them,
// then the whole way down from it, then that way with positions.
func contexts(nodes []*node) (sturdy, brittle []string) {
	var loose, exact []string
	way, placed := "", ""
	for range maxLevels {
		if nodes = parents(nodes); nodes[0].parent == nil {
			break
		}
		step, named := compound(nodes...)
		adjacent := way == "" || way == "tbody > "
		way = step + " > " + way
		if len(nodes) == 1 && step[0] != '#' {
			step += nodes[0].nthOfType()
		}
		placed = step + " > " + placed
		switch top, _, _ := strings.Cut(way, " "); {
		case !named:
		case !strings.ContainsAny(top, "#.[") && top != "main":
			exact, brittle = append(exact, way), append(brittle, placed)
		case adjacent:
			loose, brittle = append(loose, way), append(brittle, placed)
		default:
			loose, exact, brittle = append(loose, top+" "), append(exact, way), append(brittle, placed)
		}
	}
	return slices.Concat(loose[:min(len(loose), 3)], exact), append(brittle, placed)
}

// selectorFor returns the sturdiest selector that matches nodes and nothing
// else, or failing that the closest. One of tails, which narrow it, ends it.
func selectorFor(nodes []*node, tails ...string) string {
	own, _ := compound(nodes...)
	heads := []string{own}
	for _, h := range sharedHooks(nodes) {
		if head := nodes[0].Data + h.selector; head != own && len(heads) < 3 {
			heads = append(heads, head)
		}
	}
	sturdy, brittle := contexts(nodes)
	if sturdy = append(sturdy, ""); len(nodes) == 1 && strings.ContainsAny(own, "#.[") || nodes[0].is(atom.H1, atom.Main, atom.Body) {
		sturdy = append([]string{""}, sturdy...)
	}
	if len(nodes) == 1 && own[0] != '#' {
		tails = append(tails, nodes[0].nthOfType())
	}
	wanted := map[*node]bool{}
	for _, n := range nodes {
		wanted[n] = true
	}
	best, fewest := own, len(nodes[0].tree.nodes)
	for _, prefixes := range [][]string{sturdy, brittle} {
		for _, tail := range tails {
			for _, prefix := range prefixes {
				for _, head := range heads {
					selector := prefix + head + tail
					if wrong := mistakes(nodes[0].tree.root().find(selector), wanted); wrong < fewest {
						best, fewest = selector, wrong
					}
					if fewest == 0 {
						return best
					}
				}
			}
		}
	}
	return best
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
	for _, h := range n.hooks {
		if h.words != nil {
			ways = append(ways, h.selector)
		}
	}
	if !isIdentifier(n.Data) {
		return ways
	}
	tag, path := n.Data, ""
	for a := n; a != record; a = a.parent {
		if len(a.hooks) > 0 && a.hooks[0].words != nil && a != n && len(ways) < 4 {
			ways = append(ways, a.hooks[0].selector+" "+tag)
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
