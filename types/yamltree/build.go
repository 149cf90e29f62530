package yamltree

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/itda-go/itda/types/jsontree"
)

const (
	maxAliased = 4 << 20 // bytes that aliases may add, counting nodeCost for each value
	nodeCost   = 16
)

type anchor struct {
	node        *Node
	cost, depth int
}

// A builder converts the YAML parser's tree.
type builder struct {
	source  string
	hidden  bool // some characters are on the privatePlane
	anchors map[*yaml.Node]anchor
	cost    int // of all values so far, aliases expanded
	aliased int
	deepest int
}

func (b *builder) node(from *yaml.Node, depth int) (*Node, error) {
	if from.Anchor == "" {
		return b.value(from, depth)
	}
	cost, outer := b.cost, b.deepest
	b.deepest = depth
	n, err := b.value(from, depth)
	b.anchors[from] = anchor{n, b.cost - cost, b.deepest - depth}
	b.deepest = max(b.deepest, outer)
	return n, err
}

func (b *builder) value(from *yaml.Node, depth int) (n *Node, err error) {
	b.cost += nodeCost + len(from.Value)
	switch b.deepest = max(b.deepest, depth); {
	case depth > maxDepth:
		return nil, tooDeep(from.Line)
	case from.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(from.Tag, "!!"):
		return nil, syntaxError(from.Line, "the YAML tag %s is not supported", from.Tag).Fix("remove it, or put the value in quotes")
	case from.Kind == yaml.AliasNode:
		return b.alias(from, depth)
	case from.Kind == yaml.ScalarNode:
		return b.scalar(from), nil
	case from.Kind == yaml.MappingNode:
		return b.mapping(from, depth)
	}
	list := &Node{Kind: List, Line: from.Line, Items: make([]*Node, len(from.Content))}
	for i := 0; i < len(list.Items) && err == nil; i++ {
		list.Items[i], err = b.take(from, i, depth)
	}
	return list, err
}

// take converts a child and lets go of it, so that both trees are never whole.
func (b *builder) take(parent *yaml.Node, i, depth int) (*Node, error) {
	child := parent.Content[i]
	parent.Content[i] = nil
	return b.node(child, depth+1)
}

func (b *builder) scalar(from *yaml.Node) *Node {
	n := &Node{Kind: String, Line: from.Line, Text: from.Value}
	switch {
	case from.Style&^yaml.TaggedStyle != 0, from.Style != 0 && from.Tag == "!!str": // quoted, a block or tagged as text
	case from.Tag == "!!null":
		n.Kind = Null
	case from.Tag == "!!bool":
		n.Kind = Bool
	case jsontree.IsNumber(n.Text):
		n.Kind = Number
	}
	if b.hidden {
		n.Text = strings.Map(reveal, n.Text)
	}
	return n
}

func (b *builder) alias(from *yaml.Node, depth int) (*Node, error) {
	a, ok := b.anchors[from.Alias]
	if !ok { // it is within its own anchor
		return nil, noAnchor(from.Line)
	}
	b.cost += a.cost
	if b.aliased += a.cost; b.aliased > maxAliased {
		return nil, syntaxError(from.Line, "aliases expand to more than %d MiB", maxAliased>>20).Fix("use fewer aliases")
	}
	if b.deepest = max(b.deepest, depth+a.depth); b.deepest > maxDepth {
		return nil, tooDeep(from.Line)
	}
	return a.node, nil
}

func (b *builder) mapping(from *yaml.Node, depth int) (*Node, error) {
	pairs := len(from.Content) / 2
	m := &Node{Kind: Map, Line: from.Line, Keys: make([]*Node, 0, pairs), Items: make([]*Node, 0, pairs)}
	var merged []*Node
	at := 0
	for i := range pairs {
		isMerge := from.Content[2*i].Value == "<<" && from.Content[2*i].Style == 0
		key, err := b.take(from, 2*i, depth)
		if err != nil {
			return nil, err
		}
		value, err := b.take(from, 2*i+1, depth)
		switch {
		case err != nil:
			return nil, err
		case key.Kind >= List:
			return nil, lineError(b.source, key.Line, "a key must be plain text")
		case !isMerge:
			m.Keys, m.Items = append(m.Keys, key), append(m.Items, value)
		case value.Kind == List:
			merged, at = append(merged, value.Items...), len(m.Keys)
		default:
			merged, at = append(merged, value), len(m.Keys)
		}
	}
	return m, merge(m, at, merged)
}

// merge adds to m the keys of others that it lacks, where its "<<" stood.
func merge(m *Node, at int, others []*Node) error {
	if len(others) == 0 {
		return nil
	}
	has := map[string]bool{}
	for _, key := range m.Keys {
		has[key.Text] = true
	}
	var keys, items []*Node
	for _, other := range others {
		if other.Kind != Map {
			return syntaxError(m.Line, "<< merges mappings only")
		}
		for i, key := range other.Keys {
			if !has[key.Text] {
				has[key.Text] = true
				keys, items = append(keys, key), append(items, other.Items[i])
			}
		}
	}
	m.Keys, m.Items = slices.Insert(m.Keys, at, keys...), slices.Insert(m.Items, at, items...)
	return nil
}
