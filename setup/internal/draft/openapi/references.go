package openapi

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/yamltree"
)

const maxRefChain = 32

// follow returns what n refers to, or n if it is no reference.
func (doc *document) follow(n *yamltree.Node) (*yamltree.Node, error) {
	chain, err := doc.chain(n)
	if err != nil {
		return nil, err
	}
	return chain[len(chain)-1], nil
}

// chain returns n, what it refers to, and so on. With an error, it is as far as that went.
func (doc *document) chain(n *yamltree.Node) ([]*yamltree.Node, error) {
	chain := []*yamltree.Node{n}
	for {
		ref := textOf(doc.get(n, "$ref"))
		if ref == "" {
			return chain, nil
		}
		if len(chain) > maxRefChain {
			return chain, fmt.Errorf("the reference %s leads in a circle", text.Line(ref, 120))
		}
		var err error
		if n, err = doc.target(ref); err != nil {
			return chain, err
		}
		chain = append(chain, n)
	}
}

// pathItem returns a path's own keys, and then those that its reference adds. Only
// the latter are lost with an error.
func (doc *document) pathItem(n *yamltree.Node) (*yamltree.Node, error) {
	chain, err := doc.chain(n)
	if len(chain) == 1 {
		return n, err
	}
	item := &yamltree.Node{Kind: yamltree.Map, Line: n.Line}
	for _, part := range chain {
		for i, key := range part.Keys {
			if !slices.ContainsFunc(item.Keys, func(known *yamltree.Node) bool { return known.Text == key.Text }) {
				item.Keys, item.Items = append(item.Keys, key), append(item.Items, part.Items[i])
			}
		}
	}
	return item, err
}

func (doc *document) target(ref string) (*yamltree.Node, error) {
	file, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	n := doc.root
	if file != "" {
		if n = doc.named(file); n == nil {
			return nil, fmt.Errorf("the reference %s is to another file", text.Line(ref, 120))
		}
	}
	if fragment != "" && fragment[0] != '/' {
		n = doc.named("#" + fragment)
	} else {
		for _, key := range jsontree.Split(fragment) {
			n = doc.get(n, key)
		}
	}
	if n == nil || n == doc.root {
		return nil, fmt.Errorf("the reference %s leads nowhere", text.Line(ref, 120))
	}
	return n, nil
}

// named returns the schema that has name as its $id, or after a # as its $anchor.
func (doc *document) named(name string) *yamltree.Node {
	if doc.names == nil {
		doc.names = map[string]*yamltree.Node{}
		doc.collectNames(doc.root, map[*yamltree.Node]bool{})
	}
	return doc.names[name]
}

func (doc *document) collectNames(n *yamltree.Node, seen map[*yamltree.Node]bool) {
	if len(n.Items) == 0 || seen[n] {
		return
	}
	seen[n] = true
	for key, value := range entries(n) {
		name := textOf(value)
		if key == "$anchor" || key == "$dynamicAnchor" {
			name = "#" + name
		} else if key != "$id" {
			continue
		}
		if doc.names[name] == nil {
			doc.names[name] = n
		}
	}
	for _, item := range n.Items {
		doc.collectNames(item, seen)
	}
}
