package yamltree

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
)

const (
	maxDepth   = 128
	maxKeys    = 10_000  // in one mapping: the parser's time grows with their square
	maxAliased = 1 << 22 // bytes that aliases may add, counting 16 for each value
	maxMarks   = 1 << 20
	nodeCost   = 16
)

func tooDeep(line int) error {
	return syntaxError(line, "values nest more than %d levels deep", maxDepth).Fix("flatten the file")
}

func parseYAML(source string) (root *Node, err error) {
	defer func() {
		if recover() != nil { // the parser has been seen to panic on odd input
			root, err = nil, syntaxError(1, "the file cannot be read as YAML").Fix("check it with a YAML linter")
		}
	}()
	tokens, err := scan(source)
	if err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		if mended := withoutEmptyKeeps(source); mended != source {
			return parseYAML(mended)
		}
		return nil, explain(err, source)
	}
	b := builder{anchors: map[string]anchor{}, source: source}
	root = &Node{Line: 1}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.Kind != Null {
			return nil, syntaxError(doc.Body.GetToken().Position.Line, "a second document starts here").Fix("keep one document in the file")
		}
		if root, err = b.node(doc.Body, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// withoutEmptyKeeps drops the + of each |+ or >+ that no text follows, which
// generators write for an empty string and the parser refuses.
func withoutEmptyKeeps(source string) string {
	lines := strings.Split(source, "\n")
	below := 0 // the indentation of the next line with text
	for i, line := range slices.Backward(lines) {
		header := strings.TrimRight(line, "+123456789")
		isBlock := strings.HasSuffix(header, ": |") || strings.HasSuffix(header, ": >")
		if isBlock && strings.Contains(line[len(header):], "+") && below <= len(line)-len(strings.TrimLeft(line, " -")) {
			lines[i] = header
		}
		if text := strings.TrimLeft(line, " "); text != "" {
			below = len(line) - len(text)
		}
	}
	return strings.Join(lines, "\n")
}

// scan splits source into tokens, and refuses what would be costly to parse.
func scan(source string) (token.Tokens, error) {
	if countMarks(source) > maxMarks {
		return nil, types.Errorf(types.DataInvalid, "the file has too many values to read as YAML").Fix("write it as JSON, or split it")
	}
	var s scanner.Scanner
	var tokens token.Tokens
	s.Init(source)
	for {
		more, err := s.Scan()
		tokens.Add(more...)
		if errors.Is(err, io.EOF) || err != nil && len(more) == 0 {
			break
		}
	}
	type block struct{ column, keys int }
	var blocks []block
	flow, labels := 0, 0 // the parser also recurses for each anchor or tag on one value
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			flow++
		case token.SequenceEndType, token.MappingEndType:
			flow--
		case token.AnchorType, token.TagType:
			labels++
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType, token.CollectEntryType:
			if labels = 0; flow > 0 {
				break
			}
			column, keys := t.Position.Column, 0
			if t.Type == token.MappingValueType && t.Prev != nil {
				column, keys = t.Prev.Position.Column, 1
			}
			for len(blocks) > 0 && blocks[len(blocks)-1].column >= column {
				if last := blocks[len(blocks)-1]; last.column == column {
					keys += last.keys
				}
				blocks = blocks[:len(blocks)-1]
			}
			if blocks = append(blocks, block{column, keys}); keys > maxKeys {
				return nil, syntaxError(t.Position.Line, "a mapping has more than %d keys", maxKeys).Fix("write the file as JSON, or split the mapping")
			}
		}
		if flow+len(blocks)+labels > maxDepth {
			return nil, tooDeep(t.Position.Line)
		}
	}
	return tokens, nil
}

// countMarks counts the characters that may start a token. The scanner takes in
// the whole file at once, and each token costs it hundreds of bytes.
func countMarks(source string) (marks int) {
	for i := range len(source) {
		switch source[i] {
		case '[', ']', '{', '}', ',', ':', '&', '*', '!', '#', '"', '\'', '|', '>':
			marks++
		case '-', '?', '.':
			if i == 0 || source[i-1] <= ' ' {
				marks++
			}
		}
	}
	return marks
}

// explain turns the parser's error into one that names a line and a likely cause.
func explain(err error, source string) error {
	e, ok := errors.AsType[yaml.Error](err)
	if !ok || e.GetToken() == nil {
		return syntaxError(1, "%v", err)
	}
	return lineError(source, e.GetToken().Position.Line, e.GetMessage())
}

func lineError(source string, line int, message string) error {
	failure := syntaxError(line, "%s", message)
	if lines := strings.SplitN(source, "\n", line+1); 0 < line && line <= len(lines) {
		switch text := lines[line-1]; {
		case strings.Contains(text, "{{"):
			return failure.Fix(`put quotes around a value that holds a placeholder: "{{name}}"`)
		case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
			return failure.Fix("indent with spaces, not tabs")
		case strings.Count(text, ": ") > 1 || strings.ContainsAny(text, "[{"):
			return failure.Fix("put quotes around a value that holds a colon, a comma or brackets")
		}
	}
	return failure
}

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
			return nil, syntaxError(line, "the YAML tag %s is not supported", from.Start.Value).Fix("remove it, or put the value in quotes")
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
		return nil, syntaxError(line, "no anchor &%s comes before this alias", name).Fix("define the anchor, or put a value that starts with * in quotes")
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
