package webpage

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// A tree of folders shows what is in one by unfolding it in place, at an address of
// its own. That page is about the branch, and not about the folders around it.

// openBranch returns the list within the folder that the page's address names, or nil.
func (s *sourcePage) openBranch() *list {
	if s.list == nil {
		return nil
	}
	for _, n := range s.tree.nodes {
		if !n.is(atom.Ul, atom.Ol) || !n.parent.is(atom.Li) || !s.isOwnFolder(n.parent, n) {
			continue
		}
		isMainList := s.list.holds(n) || n.parent.parent.holds(s.list.records[0])
		if !isMainList {
			continue
		}
		if branch := s.listOfItems(n); branch != nil {
			return branch
		}
	}
	return nil
}

// isOwnFolder reports whether folder, above its content, links to the page itself, and
// has folders beside it that are closed.
func (s *sourcePage) isOwnFolder(folder, content *node) bool {
	linksHere := slices.ContainsFunc(s.tree.nodes[folder.at:content.at], func(n *node) bool {
		if !n.is(atom.A) {
			return false
		}
		target := s.target(n)
		return target != nil && target.RequestURI() == s.URL().RequestURI()
	})
	if !linksHere || len(folder.parent.children) < 2 || !folder.isContent() {
		return false
	}
	return all(folder.parent.children, func(other *node) bool { return other == folder || len(other.find("ul, ol")) == 0 })
}

// wholeTree returns the outermost list around the branch l, and the selector for the
// items of whichever folder is open in it, at any depth.
func (l *list) wholeTree() (root *node, items string) {
	root = l.records[0].parent
	for root.parent.is(atom.Li) {
		root = root.parent.parent
	}
	return root, root.selector() + " " + root.Data + ":not(:has(" + root.Data + ")) > li"
}

// listOfItems takes the items of n for records, however few they are.
func (s *sourcePage) listOfItems(n *node) *list {
	if len(n.children) == 0 {
		return nil
	}
	l := &list{isBranch: true}
	if l.chooseRecords(slices.Clone(n.children), 1); l.titles == nil {
		return nil
	}
	l.rate(nil)
	l.score = max(l.score, s.list.score)
	return l
}
