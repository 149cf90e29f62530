package spec

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/itda-go/itda/types/jsontree"
)

var (
	durationType = reflect.TypeFor[time.Duration]()
	valueType    = reflect.TypeFor[jsontree.Value]()
)

// A field is what the tags say of one key of the format.
type field struct {
	index          int
	key, doc       string
	enum           []string
	required, flow bool
}

// A layout is how a struct appears in a file.
type layout struct {
	fields []field
	named  bool // its first field is its key in a mapping
	single bool // its second field is that key's whole value
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{}
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		l.named = l.named || options == "key"
		l.single = l.single || options == "value"
		if key != "" {
			l.fields = append(l.fields, field{
				index: f.Index[0], key: key, doc: f.Tag.Get("doc"), enum: strings.Fields(f.Tag.Get("enum")),
				required: strings.Contains(options, "required"), flow: strings.Contains(options, "flow"),
			})
		}
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) field(key string) (field, bool) {
	i := slices.IndexFunc(l.fields, func(f field) bool { return strings.EqualFold(f.key, key) })
	if i < 0 {
		return field{}, false
	}
	return l.fields[i], true
}

func (l *layout) keys() []string {
	keys := make([]string, len(l.fields))
	for i, f := range l.fields {
		keys[i] = f.key
	}
	return keys
}

// isMapping reports whether the slice type t is a mapping in the file.
func isMapping(t reflect.Type) bool {
	return t.Elem().Kind() == reflect.Struct && layoutOf(t.Elem()).named
}

// entryValue returns the part of a mapping's element that stands after its key.
func entryValue(element reflect.Value) reflect.Value {
	if layoutOf(element.Type()).single {
		return element.Field(1)
	}
	return element
}
