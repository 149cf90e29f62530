package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/text"
)

// YAML writes s as a person would, under the given lines of comment. [Parse]
// reads the same definition back.
func (s *Spec) YAML(comment ...string) []byte {
	var b strings.Builder
	for _, line := range comment {
		b.WriteString(strings.TrimSpace("# "+text.Printable(line)) + "\n")
	}
	writeBlock(&b, outline(reflect.ValueOf(s), false), "", "")
	return []byte(b.String())
}

// YAML writes op as an item of the operations list, starting with "- ".
func (op *Operation) YAML() []byte {
	var b strings.Builder
	writeBlock(&b, outline(reflect.ValueOf(op), false), "- ", "  ")
	return []byte(b.String())
}

// JSON writes s in the form that [Parse] reads quickest.
func (s *Spec) JSON() []byte { return jsontree.Encode(outline(reflect.ValueOf(s), false).value()) }

// An item is a value on its way to the file.
type item struct {
	key      string
	scalar   jsontree.Value
	children []item
	brackets string // "{}" or "[]", and "" for a scalar
	flow     bool   // stays on one line
}

func outline(v reflect.Value, flow bool) item {
	switch t := v.Type(); {
	case t == valueType:
		value, _ := v.Interface().(jsontree.Value)
		return outlineJSON(value)
	case t == durationType:
		return item{scalar: jsontree.String(time.Duration(v.Int()).String())}
	case t.Kind() == reflect.Pointer:
		return outline(v.Elem(), flow)
	case t.Kind() == reflect.Struct:
		l := layoutOf(t)
		it := item{brackets: "{}", flow: flow || l.named}
		for _, f := range l.fields {
			if value := v.Field(f.index); !value.IsZero() {
				it.add(f.key, outline(value, f.flow))
			}
		}
		return it
	case t.Kind() == reflect.Slice && isMapping(t):
		it := item{brackets: "{}", flow: flow}
		for _, element := range v.Seq2() {
			it.add(element.Field(0).String(), outline(entryValue(element), false))
		}
		return it
	case t.Kind() == reflect.Slice:
		it := item{brackets: "[]", flow: t.Elem().Kind() != reflect.Struct}
		for _, element := range v.Seq2() {
			it.add("", outline(element, flow))
		}
		return it
	case t.Kind() == reflect.Int:
		return item{scalar: jsontree.Int(int(v.Int()))}
	case t.Kind() == reflect.Bool:
		return item{scalar: jsontree.Bool(v.Bool())}
	}
	return item{scalar: jsontree.String(v.String())}
}

func outlineJSON(v jsontree.Value) item {
	switch v := v.(type) {
	case jsontree.Object:
		it := item{brackets: "{}"}
		for _, m := range v {
			it.add(m.Key, outlineJSON(m.Value))
		}
		return it
	case jsontree.Array:
		it := item{brackets: "[]", flow: true}
		for _, element := range v {
			it.add("", outlineJSON(element))
		}
		return it
	}
	return item{scalar: v}
}

func (it *item) add(key string, child item) {
	child.key = key
	it.children = append(it.children, child)
}

func (it item) value() jsontree.Value {
	switch it.brackets {
	case "{}":
		object := make(jsontree.Object, len(it.children))
		for i, child := range it.children {
			object[i] = jsontree.Member{Key: child.key, Value: child.value()}
		}
		return object
	case "[]":
		array := make(jsontree.Array, len(it.children))
		for i, child := range it.children {
			array[i] = child.value()
		}
		return array
	}
	return it.scalar
}

// writeBlock writes it's children a line each: the first after lead, the rest after indent.
func writeBlock(b *strings.Builder, it item, lead, indent string) {
	for _, child := range it.children {
		oneLine := child.flow || len(child.children) == 0
		switch {
		case it.brackets == "[]" && oneLine:
			fmt.Fprintf(b, "%s- %s\n", lead, child.inline(false))
		case it.brackets == "[]":
			writeBlock(b, child, lead+"- ", indent+"  ")
		case oneLine:
			fmt.Fprintf(b, "%s%s: %s\n", lead, quote(child.key, true), child.inline(false))
		default:
			fmt.Fprintf(b, "%s%s:\n", lead, quote(child.key, true))
			writeBlock(b, child, indent+"  ", indent+"  ")
		}
		lead = indent
	}
}

func (it item) inline(inFlow bool) string {
	if it.brackets == "" {
		if s, ok := it.scalar.(jsontree.String); ok {
			return quote(string(s), inFlow)
		}
		return string(jsontree.Encode(it.scalar))
	}
	parts := make([]string, len(it.children))
	for i, child := range it.children {
		if parts[i] = child.inline(true); it.brackets == "{}" {
			parts[i] = quote(child.key, true) + ": " + parts[i]
		}
	}
	return it.brackets[:1] + strings.Join(parts, ", ") + it.brackets[1:]
}

var keywords = strings.Fields("null true false yes no on off y n")

// quote leaves s bare only where every YAML parser reads it back as that string.
// The library's own writer loses tabs, line ends and more.
func quote(s string, inFlow bool) string {
	first, _ := utf8.DecodeRuneInString(s)
	unsafe := "#\"\\"
	if inFlow {
		unsafe += ",:?[]{}'"
	}
	if (unicode.IsLetter(first) || first == '/' || first == '_') && !strings.ContainsAny(s, unsafe) && !strings.Contains(s, ": ") &&
		!strings.HasSuffix(s, ":") && !strings.HasSuffix(s, "<<") && s == strings.TrimSpace(s) && s == text.Printable(s) &&
		!slices.Contains(keywords, strings.ToLower(s)) {
		return s
	}
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch plain := string(r); {
		case r == '"' || r == '\\':
			b.WriteString(`\` + plain)
		case r > 0xffff && plain != text.Printable(plain):
			fmt.Fprintf(&b, `\U%08x`, r) // YAML has no surrogate pairs
		default:
			b.WriteString(text.Printable(plain))
		}
	}
	return b.String() + `"`
}
