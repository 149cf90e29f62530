// Package yamltree reads a YAML or JSON file that nobody has vetted into a tree
// that keeps each value's line and its text as written.
//
// [Parse] takes files as people save them (byte order mark, UTF-16, CRLF),
// resolves anchors and merge keys, and refuses quickly what would exhaust time
// or memory.
package yamltree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

const (
	maxDepth  = 128
	maxValues = 2_000_000 // of a JSON file, keys included
)

// A Kind is the type of a [Node].
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
)

// A Node is one value. An alias shares its anchor's nodes.
type Node struct {
	Kind  Kind
	Line  int
	Text  string  // of a scalar: 1.10 and 007 stay as they are
	Keys  []*Node // of a Map
	Items []*Node // of a List, or the values of a Map's Keys
}

// Parse reads the one document in data.
func Parse(data []byte) (*Node, error) {
	data = text.FromFile(data)
	for i, line := 0, 1; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return nil, syntaxError(line, "the text is not UTF-8").Fix("save the file as UTF-8")
		}
		if i += size; r == '\n' {
			line++
		}
	}
	if json.Valid(data) { // far quicker, and JSON may be indented with tabs
		r := jsonReader{jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), data, 0, 1, 0}
		return r.node()
	}
	return parseYAML(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
}

func syntaxError(line int, format string, args ...any) *types.Error {
	return types.Errorf(types.DataInvalid, "line %d: %s", line, fmt.Sprintf(format, args...)).
		Fix("correct that line of the file")
}

func tooDeep(line int) error {
	return syntaxError(line, "values nest more than %d levels deep", maxDepth).Fix("flatten the file")
}

// Get returns the value of key in a Map, or nil.
func (n *Node) Get(key string) *Node {
	for i, k := range n.Keys {
		if k.Text == key {
			return n.Items[i]
		}
	}
	return nil
}

// JSON converts n. A number that JSON cannot write, such as 007, becomes a string.
func (n *Node) JSON() jsontree.Value {
	switch n.Kind {
	case Null:
		return nil
	case Bool:
		return jsontree.Bool(strings.EqualFold(n.Text, "true"))
	case Number:
		return jsontree.Number(n.Text)
	case List:
		array := make(jsontree.Array, len(n.Items))
		for i, item := range n.Items {
			array[i] = item.JSON()
		}
		return array
	case Map:
		object := make(jsontree.Object, len(n.Items))
		for i, item := range n.Items {
			object[i] = jsontree.Member{Key: n.Keys[i].Text, Value: item.JSON()}
		}
		return object
	}
	return jsontree.String(n.Text)
}

// A jsonReader builds nodes from valid JSON, counting lines as it goes.
type jsonReader struct {
	dec                  *jsontext.Decoder
	data                 []byte
	offset, line, values int
}

var jsonKinds = map[jsontext.Kind]Kind{'"': String, '0': Number, 't': Bool, 'f': Bool, '[': List, '{': Map}

func (r *jsonReader) node() (*Node, error) {
	token, err := r.dec.ReadToken()
	if err != nil {
		return nil, syntaxError(r.line, "%v", err)
	}
	if r.values++; r.values > maxValues {
		return nil, syntaxError(r.line, "the file has more than %d values", maxValues).Fix("split it")
	}
	end := int(r.dec.InputOffset())
	r.line += bytes.Count(r.data[r.offset:end], []byte("\n"))
	r.offset = end
	n := &Node{Kind: jsonKinds[token.Kind()], Line: r.line}
	if n.Kind != List && n.Kind != Map {
		n.Text = token.String()
		return n, nil
	}
	if r.dec.StackDepth() > maxDepth {
		return nil, tooDeep(r.line)
	}
	for next := r.dec.PeekKind(); next != ']' && next != '}'; next = r.dec.PeekKind() {
		child, err := r.node()
		if err != nil {
			return nil, err
		}
		if n.Kind == Map && len(n.Keys) == len(n.Items) {
			n.Keys = append(n.Keys, child)
		} else {
			n.Items = append(n.Items, child)
		}
	}
	_, err = r.dec.ReadToken()
	return n, err
}
