package spec

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/yamltree"
)

// Parse reads a definition in YAML or JSON. When keys or values do not fit the
// format, the error lists every such [types.Problem], and the rest of the
// definition is returned with it. The Spec is nil only if data does not parse,
// or is past a limit.
func Parse(data []byte) (*Spec, error) {
	if len(data) > MaxBytes {
		return nil, types.Errorf(types.DataInvalid, "the definition is larger than %d MiB", MaxBytes>>20).
			Fix("split it into several sites")
	}
	root, err := yamltree.Parse(data)
	if err != nil {
		return nil, err
	}
	if root.Kind != yamltree.Map {
		return nil, types.Errorf(types.DataInvalid, "the file is not a definition: it has no site and no operations").
			Fix("start from the example that `itda demo --spec` prints")
	}
	if root.Get("openapi") != nil || root.Get("swagger") != nil {
		return nil, types.Errorf(types.DataInvalid, "the file is an OpenAPI document, not a definition").
			Fix("to draft a definition from it, %s", remedy.Run("draft openapi").Blank("file"))
	}
	d := decoder{spec: &Spec{lines: map[string]int{"": root.Line}}}
	d.value("", root, reflect.ValueOf(d.spec).Elem())
	switch {
	case d.memory > maxMemory:
		return nil, types.Errorf(types.DataInvalid, "the definition has too many keys and items").
			Fix("split it into several sites")
	case len(d.problems) >= maxProblems:
		return nil, types.Invalid(d.problems)
	}
	d.spec.normalize()
	return d.spec, types.Invalid(d.problems)
}

// Problem describes a fault in field, at its line or else its nearest parent's.
func (s *Spec) Problem(field, format string, args ...any) types.Problem {
	at := field
	for s.lines[at] == 0 && at != "" {
		at = at[:max(strings.LastIndexAny(at, ".["), 0)]
	}
	return types.Problem{Code: types.DataInvalid, Field: field, Detail: fmt.Sprintf(format, args...), Line: s.lines[at]}
}

const (
	maxProblems = 1000
	maxMemory   = 96 << 20 // room for some 500,000 keys and items
	lineCost    = 80       // of an entry in Spec.lines, without its path
)

type decoder struct {
	spec     *Spec
	problems []types.Problem
	memory   int
}

// spend counts bytes about to be taken, and reports whether to go on.
func (d *decoder) spend(bytes int) bool {
	d.memory += bytes
	return d.memory <= maxMemory && len(d.problems) < maxProblems
}

func (d *decoder) fail(path, format string, args ...any) {
	d.problems = append(d.problems, d.spec.Problem(path, format, args...))
}

func (d *decoder) value(path string, n *yamltree.Node, into reflect.Value) {
	switch t := into.Type(); {
	case n.Kind == yamltree.Null:
	case t == valueType:
		into.Set(reflect.ValueOf(n.JSON()))
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		d.value(path, n, into.Elem())
	case t.Kind() == reflect.Struct:
		d.object(path, n, into)
	case t.Kind() == reflect.Slice && isMapping(t):
		if !d.spend(len(n.Keys) * int(t.Elem().Size())) {
			return
		}
		into.Set(reflect.MakeSlice(t, 0, len(n.Keys)))
		d.entries(path, n, func(path, key string, value *yamltree.Node) {
			element := reflect.New(t.Elem()).Elem()
			element.Field(0).SetString(key)
			d.value(path, value, entryValue(element))
			into.Set(reflect.Append(into, element))
		})
	case t.Kind() == reflect.Slice:
		d.list(path, n, into)
	case n.Kind == yamltree.List || n.Kind == yamltree.Map:
		d.fail(path, "must be a single value; put quotes around text that starts with { or [")
	default:
		d.scalar(path, n.Text, into)
	}
}

func (d *decoder) list(path string, n *yamltree.Node, into reflect.Value) {
	if n.Kind != yamltree.List {
		d.fail(path, "must be a list: [a, b], or lines that start with -")
		return
	}
	if !d.spend(len(n.Items) * int(into.Type().Elem().Size())) {
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(n.Items), len(n.Items)))
	for i, item := range n.Items {
		if !d.spend(lineCost + len(path)) {
			return
		}
		at := path + "[" + strconv.Itoa(i) + "]"
		if d.spec.lines[at] = item.Line; item.Kind == yamltree.Null && into.Type().Elem() != valueType {
			d.fail(at, "is empty")
		}
		d.value(at, item, into.Index(i))
	}
}

// entries visits the keys of a mapping, each once.
func (d *decoder) entries(path string, n *yamltree.Node, visit func(path, key string, value *yamltree.Node)) {
	if n.Kind != yamltree.Map {
		d.fail(path, "must be a mapping, like {key: value}")
		return
	}
	for i, key := range n.Keys {
		if !d.spend(lineCost + len(path) + len(key.Text)) {
			return
		}
		at := strings.TrimPrefix(path+"."+key.Text, ".")
		first, repeated := d.spec.lines[at]
		d.spec.lines[at] = key.Line
		if repeated && slices.ContainsFunc(n.Keys[:i], func(k *yamltree.Node) bool { return k.Text == key.Text }) {
			d.fail(at, "repeats the key on line %d", first)
			continue
		}
		visit(at, key.Text, n.Items[i])
	}
}

func (d *decoder) object(path string, n *yamltree.Node, into reflect.Value) {
	l := layoutOf(into.Type())
	var explained []string // keys whose absence another problem accounts for
	d.entries(path, n, func(at, key string, value *yamltree.Node) {
		f, known := l.field(key)
		switch {
		case known && key != f.key && n.Get(f.key) != nil:
			d.fail(at, "repeats the key %s", f.key)
		case known:
			line := d.spec.lines[at]
			at = strings.TrimSuffix(at, key) + f.key // in the letter case that checks name it by
			d.spec.lines[at] = line
			before := len(d.problems)
			d.value(at, value, into.Field(f.index))
			if d.choose(at, f.enum, into.Field(f.index)); len(d.problems) > before {
				explained = append(explained, f.key)
			}
		case !strings.HasPrefix(key, "x-"):
			d.fail(at, "unknown key%s", cmp.Or(text.DidYouMean(key, l.keys()), "; the keys here are "+strings.Join(l.keys(), ", ")))
			explained = append(explained, text.Nearest(key, l.keys()))
		}
	})
	for _, f := range l.fields {
		if f.required && n.Kind == yamltree.Map && into.Field(f.index).IsZero() && !slices.Contains(explained, f.key) {
			d.fail(strings.TrimPrefix(path+"."+f.key, "."), "is required")
		}
	}
}

// choose replaces a word with the allowed one that it spells in any letter case.
func (d *decoder) choose(path string, allowed []string, word reflect.Value) {
	if len(allowed) == 0 || word.IsZero() {
		return
	}
	typed := strings.TrimSpace(word.String())
	if i := slices.IndexFunc(allowed, func(a string) bool { return strings.EqualFold(a, typed) }); i >= 0 {
		word.SetString(allowed[i])
		return
	}
	d.fail(path, "%q is not one of %s%s", typed, strings.Join(allowed, ", "), text.DidYouMean(typed, allowed))
}

func (d *decoder) scalar(path, written string, into reflect.Value) {
	word := strings.TrimSpace(written)
	switch {
	case into.Type() == durationType:
		duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(word, " ", "")))
		if err != nil || duration < 0 {
			d.fail(path, "%q is not a duration such as 500ms or 2s", word)
		}
		into.SetInt(int64(duration))
	case into.Kind() == reflect.Int:
		n, err := strconv.Atoi(word)
		if err != nil {
			d.fail(path, "%q is not a whole number", word)
		}
		into.SetInt(int64(n))
	case into.Kind() == reflect.Bool:
		value, ok := parseBool(word)
		if !ok {
			d.fail(path, "%q is neither true nor false", word)
		}
		into.SetBool(value)
	default:
		into.SetString(written)
	}
}

func parseBool(word string) (value, ok bool) {
	switch strings.ToLower(word) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

// normalize gives one form to what may be written in several.
func (s *Spec) normalize() {
	s.Version = cmp.Or(s.Version, 1)
	trim(&s.Site.Name, &s.Site.Title, &s.Site.SourceURL)
	s.Site.BaseURL = strings.TrimRight(strings.TrimSpace(s.Site.BaseURL), "/")
	for i := range s.Auth {
		s.Auth[i].normalize()
	}
	for i := range s.Operations {
		op := &s.Operations[i]
		trim(&op.Name, &op.Desc, &op.Path, &op.Auth, &op.Model)
		op.Method = cmp.Or(op.Method, "GET")
		op.BaseURL = strings.TrimRight(strings.TrimSpace(op.BaseURL), "/")
		op.nameInputs()
		if op.Form != nil {
			trim(&op.Form.Page, &op.Form.Selector)
		}
		if op.Current != nil {
			trim(&op.Current.Read, &op.Current.Version, &op.Current.NextVersion)
		}
		if r := op.Response; r != nil && r.Format == "" {
			r.Format = r.impliedFormat()
		}
	}
}

// impliedFormat is "" for a response that only says how a change fails.
func (r *Response) impliedFormat() string {
	switch {
	case r.HTML != nil || r.RequiredHTMLFields != nil || r.SSRJSON != "":
		return FormatHTML
	case r.MediaTypes != nil:
		return FormatFile
	case r.RequiredPointers != nil || r.ExtractPointer != "":
		return FormatJSON
	}
	return ""
}

func trim(fields ...*string) {
	for _, f := range fields {
		*f = strings.TrimSpace(*f)
	}
}
