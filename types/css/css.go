// Package css finds elements in a page by CSS selector, in time that grows
// linearly with the page whatever the selector is.
//
// Start with [Compile]. Cascadia reads and matches tags, classes, ids and
// attributes. Whatever relates one element to another (combinators, :has, :is,
// :not, :nth-child, :contains) is worked out here for all elements at once, so
// matching never backtracks.
package css

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/itda-go/itda/types"
)

// Limits of a selector.
const (
	MaxBytes = 2048
	MaxParts = 64 // compounds and pseudo-classes, nested ones included
)

// A Selector is a compiled list of selectors. It is safe for concurrent use.
type Selector struct {
	list  list
	parts int
}

// Compile reads a selector or a comma-separated list of them. One that starts
// with ">" or ":scope >" selects among the children of the node it is run on.
func Compile(selector string) (*Selector, error) {
	l, parts, err := parse(selector)
	if err != nil {
		return nil, types.Errorf(types.DataInvalid, "not a usable CSS selector: %w", err).
			Fix("write a selector such as `table.board tr` or `a[href]`")
	}
	return &Selector{l, parts}, nil
}

// Parts returns how many parts s has. Matching takes a pass over the page for each.
func (s *Selector) Parts() int { return s.parts }

// All returns the matching elements under root, in page order. The selector
// sees root and what it holds, but nothing around it; root is never a result.
func (s *Selector) All(root *html.Node) []*html.Node {
	t := newTree(root)
	var found []*html.Node
	for i, matched := range s.list.match(t) {
		if matched && i > 0 {
			found = append(found, t[i].node)
		}
	}
	return found
}

// First returns the first of [Selector.All], or nil.
func (s *Selector) First(root *html.Node) *html.Node {
	if found := s.All(root); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Attr returns the value of n's attribute name, and whether n has it.
func Attr(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if strings.EqualFold(a.Key, name) {
			return a.Val, true
		}
	}
	return "", false
}

// SplitAttribute splits the notation "a.next@href" into a selector and an
// attribute. Without an @ at the end, the attribute is "".
func SplitAttribute(s string) (selector, attribute string) {
	at := strings.LastIndexByte(s, '@')
	if at < 0 || strings.ContainsAny(s[at:], `])"'`) || strings.HasSuffix(s[:at], `\`) {
		return s, ""
	}
	return strings.TrimSpace(s[:at]), strings.TrimSpace(s[at+1:])
}
