package openapi

import (
	"iter"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/yamltree"
)

// A document is a description as it was written, flaws included.
type document struct {
	root    *yamltree.Node
	swagger bool // version 2.0
	indexes map[*yamltree.Node]map[string]*yamltree.Node
	names   map[string]*yamltree.Node // see [document.named]

	deferred []*yamltree.Node // schemas that nobody has needed yet, by number
	schemas  map[*yamltree.Node]*schema
	derived  map[*openapi3.SchemaRef]*schema // those that stand nowhere in the document as they are
	report   func(flaw error)                // told of each schema that cannot be read
}

func load(data []byte) (*document, error) {
	if len(data) > MaxBytes {
		return nil, types.Errorf(types.DataInvalid, "the document is larger than %d MiB", MaxBytes>>20).
			Fix("draft from the part of it that you need")
	}
	fix := "give the JSON or YAML description itself, often at /openapi.json; for a web page, " +
		remedy.Run("draft page").Blank("address").String()
	root, err := yamltree.Parse(data)
	if err != nil && Is(data) {
		return nil, err
	}
	doc := &document{
		root:    root,
		indexes: map[*yamltree.Node]map[string]*yamltree.Node{},
		schemas: map[*yamltree.Node]*schema{},
		derived: map[*openapi3.SchemaRef]*schema{},
	}
	doc.swagger = strings.HasPrefix(textOf(doc.get(root, "swagger")), "2")
	switch {
	case doc.swagger || strings.HasPrefix(textOf(doc.get(root, "openapi")), "3"):
		return doc, nil
	case err != nil:
		return nil, types.Errorf(types.DataInvalid, "that is not an OpenAPI document: %w", err).Fix("%s", fix)
	case doc.get(doc.get(root, "log"), "entries") != nil:
		return nil, types.Errorf(types.DataInvalid, "that is a browser recording, not an OpenAPI document").
			Fix("%s", remedy.Run("draft har").Blank("file"))
	}
	return nil, types.Errorf(types.DataInvalid, `that is not an OpenAPI document: it says neither "openapi: 3" nor "swagger: 2.0"`).
		Fix("%s", fix)
}

// get returns the value of key in n, or nil. n may be nil, or anything.
func (doc *document) get(n *yamltree.Node, key string) *yamltree.Node {
	if n == nil {
		return nil
	}
	if i, err := strconv.Atoi(key); n.Kind == yamltree.List && err == nil && 0 <= i && i < len(n.Items) {
		return n.Items[i]
	}
	if len(n.Keys) < 32 {
		return n.Get(key)
	}
	if doc.indexes[n] == nil {
		doc.indexes[n] = map[string]*yamltree.Node{}
		for i, k := range n.Keys {
			doc.indexes[n][k.Text] = n.Items[i]
		}
	}
	return doc.indexes[n][key]
}

func textOf(n *yamltree.Node) string {
	if n == nil || n.Kind == yamltree.Null {
		return ""
	}
	return n.Text
}

// entries yields the keys and values of a mapping.
func entries(n *yamltree.Node) iter.Seq2[string, *yamltree.Node] {
	return func(yield func(string, *yamltree.Node) bool) {
		for i := 0; n != nil && i < len(n.Keys); i++ {
			if !yield(n.Keys[i].Text, n.Items[i]) {
				return
			}
		}
	}
}

// items returns the elements of a list. A lone value counts as a list of one.
func items(n *yamltree.Node) []*yamltree.Node {
	switch {
	case n == nil || n.Kind == yamltree.Null:
		return nil
	case n.Kind == yamltree.List:
		return n.Items
	}
	return []*yamltree.Node{n}
}
