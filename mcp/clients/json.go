package clients

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/itda-go/itda/types/jsontree"
)

// A jsonFormat is JSON with comments and trailing commas.
type jsonFormat struct {
	servers string // the key that holds the servers
	typed   bool   // an entry names its transport
}

// parseJSON reads source with a newline after it, which a last comment needs.
// A file of nothing but comments and blank lines holds an empty object.
func parseJSON(source []byte, eol string) (root hujson.Value, err error) {
	if root, err = hujson.Parse(slices.Concat(source, []byte("\n"))); err == nil {
		root.AfterExtra = root.AfterExtra[:len(root.AfterExtra)-1]
		return root, nil
	}
	if blank, err := hujson.Parse(slices.Concat(endLine(source, eol), []byte("{}"+eol))); err == nil {
		return blank, nil
	}
	position, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ":")
	return root, fmt.Errorf("it is not valid JSON at %s", position)
}

func endLine(source []byte, eol string) []byte {
	if len(source) == 0 || bytes.HasSuffix(source, []byte("\n")) {
		return source
	}
	return slices.Concat(source, []byte(eol))
}

func (f jsonFormat) find(source []byte) (*entry, error) {
	root, err := parseJSON(source, "\n")
	if err != nil {
		return nil, err
	}
	root.Standardize()
	return findInJSON(root.Pack(), f.servers)
}

func findInJSON(source []byte, servers string) (*entry, error) {
	if len(source) == 0 {
		return nil, nil
	}
	at, err := jsontree.Parse(source)
	if err != nil {
		return nil, err
	}
	holder := "the file"
	for _, key := range []string{servers, serverName} {
		object, ok := at.(jsontree.Object)
		if !ok {
			return nil, fmt.Errorf("%s is not a JSON object", holder)
		}
		if at, _ = object.Get(key); at == nil {
			return nil, nil
		}
		holder = key
	}
	var e entry
	if json.Unmarshal(jsontree.Encode(at), &e) != nil {
		return nil, errOddEntry
	}
	return &e, nil
}

var errOddEntry = errors.New("its itda entry is not a command with text args and env")

func (f jsonFormat) set(source []byte, e entry, eol string) ([]byte, error) {
	root, err := parseJSON(source, eol)
	if err != nil {
		return nil, err
	}
	style := layout{eol: eol, unit: "  "}
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 { // find has seen that it is an object
		if indent := indentOf(members[0]); indent != "" {
			style.unit = indent
		}
	}
	set := func(value jsontree.Value, keys ...string) {
		style.set(&root, "", append([]string{f.servers, serverName}, keys...), value)
	}
	if e.Command != "" {
		if f.typed {
			set(jsontree.String("stdio"), "type")
		}
		set(jsontree.String(e.Command), "command")
	}
	if e.Args != nil {
		set(jsontree.Strings(e.Args), "args")
	}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		set(jsontree.String(e.Env[name]), "env", name)
	}
	return root.Pack(), nil
}

// A layout is how a file ends its lines and indents them.
type layout struct{ eol, unit string }

// set puts value at keys below v, whose line starts with indent.
func (l layout) set(v *hujson.Value, indent string, keys []string, value jsontree.Value) {
	if len(keys) == 0 {
		parsed, _ := hujson.Parse(jsontree.Encode(value)) // cannot fail
		v.Value = parsed.Value
		return
	}
	object, ok := v.Value.(*hujson.Object)
	if !ok { // a null
		object = &hujson.Object{}
		v.Value = object
	}
	member := l.member(object, indent, keys[0])
	l.set(&member.Value, indentOf(*member), keys[1:], value)
}

// member returns the member of object called key, adding a null one if need be.
// Of repeated keys the last counts, as in JavaScript.
func (l layout) member(object *hujson.Object, indent, key string) *hujson.ObjectMember {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return &object.Members[i]
		}
	}
	added := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	inner := indent + l.unit
	if n := len(object.Members); n > 0 {
		last := object.Members[n-1]
		inner = cmp.Or(indentOf(last), inner)
		if last.Value.AfterExtra != nil { // a trailing comma
			added.Value.AfterExtra = hujson.Extra{}
		}
	}
	// The comments before the closing brace stay with the members that they follow.
	comments := bytes.TrimRight(object.AfterExtra, " \t\r\n")
	added.Name.BeforeExtra = slices.Concat(comments, []byte(l.eol+inner))
	if object.AfterExtra = object.AfterExtra[len(comments):]; !bytes.Contains(object.AfterExtra, []byte("\n")) {
		object.AfterExtra = hujson.Extra(l.eol + indent)
	}
	object.Members = append(object.Members, added)
	return &object.Members[len(object.Members)-1]
}

// indentOf returns the white space that starts m's line, or "" if m does not.
func indentOf(m hujson.ObjectMember) string {
	before := string(m.Name.BeforeExtra)
	start := strings.LastIndexByte(before, '\n') + 1
	if start == 0 || strings.TrimSpace(before[start:]) != "" {
		return ""
	}
	return before[start:]
}
