package yamltree

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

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

// A builder converts the parser's tree.
type builder struct {
	source  string
	anchors map[string]anchor
	cost    int // of all values so far, aliases expanded
	aliased int
	deepest int
}

func (b *builder) node(from ast.Node, depth int) (*Node, error) {
	line := from.GetToken().Position.Line
	b.cost += nodeCost
	b.deepest = max(b.deepest, depth)
	switch from := from.(type) {
	case *ast.MappingNode:
		if text, ok := splitText(from); ok {
			return &Node{Kind: String, Line: line, Text: text}, nil
		}
		return b.mapping(from.Values, line, depth)
	case *ast.MappingValueNode:
		return b.mapping([]*ast.MappingValueNode{from}, line, depth)
	case *ast.MappingKeyNode:
		return b.node(from.Value, depth)
	case *ast.SequenceNode:
		list := &Node{Kind: List, Line: line, Items: make([]*Node, len(from.Values))}
		for i, item := range from.Values {
			var err error
			if list.Items[i], err = b.node(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case *ast.AnchorNode:
		cost, outer := b.cost, b.deepest
		b.deepest = depth
		n, err := b.node(from.Value, depth)
		b.anchors[from.Name.GetToken().Value] = anchor{n, b.cost - cost, b.deepest - depth}
		b.deepest = max(b.deepest, outer)
		return n, err
	case *ast.AliasNode:
		return b.alias(from.Value.GetToken().Value, line, depth)
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			return nil, syntaxError(line, "the YAML tag %s is not supported", from.Start.Value).
				Fix("remove it, or put the value in quotes")
		}
		n, err := b.node(from.Value, depth)
		if err == nil && from.Start.Value == "!!str" && n.Kind < List {
			n = &Node{Kind: String, Line: line, Text: n.Text}
		}
		return n, err
	case *ast.LiteralNode:
		b.cost += len(from.Value.Value)
		return &Node{Kind: String, Line: line, Text: from.Value.Value}, nil
	}
	n := scalar(from)
	b.cost += len(n.Text)
	return n, nil
}

// splitText rejoins an item such as the read:user of {scopes: [read:user]}, which
// the parser takes for a pair though no space follows its colon.
func splitText(m *ast.MappingNode) (text string, ok bool) {
	if len(m.Values) != 1 || m.End != nil {
		return "", false
	}
	key, colon, value := m.Values[0].Key.GetToken(), m.Values[0].Start, m.Values[0].Value.GetToken()
	plain := key.Indicator == token.NotIndicator && value.Indicator == token.NotIndicator
	return key.Value + ":" + value.Value, plain && colon.Next == value && strings.HasPrefix(value.Origin, value.Value) && value.Type != token.ImplicitNullType
}

func scalar(from ast.Node) *Node {
	t := from.GetToken()
	n := &Node{Kind: String, Line: t.Position.Line, Text: t.Value}
	switch {
	case t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType:
	case from.Type() == ast.NullType:
		n.Kind = Null
	case from.Type() == ast.BoolType:
		n.Kind = Bool
	case jsontree.IsNumber(n.Text):
		n.Kind = Number
	default:
		// The scanner drops tabs inside a plain value.
		if written := strings.TrimSpace(t.Origin); strings.ReplaceAll(written, "\t", "") == n.Text {
			n.Text = written
		}
	}
	return n
}

func (b *builder) alias(name string, line, depth int) (*Node, error) {
	a, ok := b.anchors[name]
	if !ok {
		return nil, syntaxError(line, "no anchor &%s comes before this alias", name).
			Fix("define the anchor, or put a value that starts with * in quotes")
	}
	b.cost += a.cost
	if b.aliased += a.cost; b.aliased > maxAliased {
		return nil, syntaxError(line, "aliases expand to more than %d MiB", maxAliased>>20).Fix("use fewer aliases")
	}
	if b.deepest = max(b.deepest, depth+a.depth); b.deepest > maxDepth {
		return nil, tooDeep(line)
	}
	return a.node, nil
}

func (b *builder) mapping(pairs []*ast.MappingValueNode, line, depth int) (*Node, error) {
	m := &Node{Kind: Map, Line: line}
	var merged []*Node
	at := 0
	for _, pair := range pairs {
		key, err := b.node(pair.Key, depth+1)
		if err != nil {
			return nil, err
		}
		value, err := b.node(pair.Value, depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Kind >= List:
			return nil, lineError(b.source, key.Line, "a key must be plain text")
		case !pair.Key.IsMergeKey():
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
