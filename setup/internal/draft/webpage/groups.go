package webpage

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"
)

// A group is the elements that share a depth, a tag and perhaps a class.
type group struct {
	class string
	nodes []*node
}

// offerGroups offers the like children of each parent, and those of all parents
// together: the records of a grid are cousins. Then it goes down a level.
func offerGroups(parents []*node, offer func([]*node)) {
	var children []*node
	for _, parent := range parents {
		children = append(children, parent.children...)
		mayBeList := len(parent.children) >= minRecords || parent.is(atom.Tbody) || parent.callsItselfList()
		if len(parents) > 1 && mayBeList {
			for _, g := range groupAlike(parent.children) {
				offer(g.nodes)
			}
		}
	}
	groups := groupAlike(children)
	for _, g := range groups {
		offer(g.nodes)
	}
	// Each child goes down with its largest group, and with the bare tag only if it has no other.
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.rank(), a.rank()) })
	taken := map[*node]bool{}
	for _, g := range groups {
		rest := slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return taken[n] })
		for _, n := range rest {
			taken[n] = true
		}
		if len(rest) > 0 {
			offerGroups(rest, offer)
		}
	}
}

func (g *group) rank() int {
	if g.class == "" {
		return 0
	}
	return len(g.nodes)
}

func groupAlike(elements []*node) []*group {
	type key struct {
		depth      int
		tag, class string
	}
	var groups []*group
	byKey := map[key]*group{}
	join := func(n *node, class string) {
		k := key{n.depth, n.Data, class}
		g := byKey[k]
		if g == nil {
			g = &group{class: class}
			groups, byKey[k] = append(groups, g), g
		}
		if len(g.nodes) == 0 || g.nodes[len(g.nodes)-1] != n {
			g.nodes = append(g.nodes, n)
		}
	}
	for _, n := range elements {
		if n.size == 0 && len(n.children) == 0 {
			continue
		}
		join(n, "")
		for _, c := range n.classes {
			join(n, c.selector)
		}
		if id := n.id(); id != "" {
			join(n, id)
		}
	}
	return groups
}
