package draft

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// isVersionName knows what sites call the value that guards against a lost update.
var isVersionName = text.Set(`lockversion rowversion resourceversion revision rev etag sha`)

// titleKeys are those that name a record to a person, best first.
var titleKeys = strings.Fields("title subject name summary fullname displayname label login username slug key")

// AddCurrent gives each PUT and PATCH the read at its path as its current, so that
// it changes only what it is asked to. sampleOf returns a sample of the answer of
// the read so named, or nil if nothing is known of it.
func (d *Draft) AddCurrent(sampleOf func(read string) jsontree.Value) {
	reads := map[string][]*spec.Operation{}
	for i := range d.Spec.Operations {
		if op := &d.Spec.Operations[i]; readsOneRecord(op) {
			reads[d.recordRoute(op)] = append(reads[d.recordRoute(op)], op)
		}
	}
	for i := range d.Spec.Operations {
		change := &d.Spec.Operations[i]
		if change.Method != http.MethodPut && change.Method != http.MethodPatch {
			continue
		}
		for _, read := range reads[d.recordRoute(change)] {
			if args, ok := argsFor(read, change); ok && !change.LooksFirst() {
				change.Current = currentIn(sampleOf(read.Name), change, spec.Current{Read: read.Name, Args: args})
			}
		}
	}
}

func readsOneRecord(op *spec.Operation) bool {
	return op.Method == http.MethodGet && op.Effect == types.Read && op.Format() == spec.FormatJSON && op.Pagination == nil
}

// recordRoute is equal for /issues/{id} and /issues/{number}.json.
func (d *Draft) recordRoute(op *spec.Operation) string {
	return strings.TrimSuffix(strings.TrimSuffix(d.route(op), "/"), ".json")
}

// argsFor returns the inputs of read that make it show the record that change is
// for, and whether change has all that read needs.
func argsFor(read, change *spec.Operation) (args []spec.Pair, ok bool) {
	pass := func(to, from string) { args = append(args, spec.Pair{Name: to, Value: "{{" + from + "}}"}) }
	ours := spec.PathPlaceholders(change.Path)
	for i, name := range spec.PathPlaceholders(read.Path) {
		pass(name, ours[i])
	}
	for place, in := range read.Inputs() {
		if place == spec.InPath || in.Const != nil || in.FromStep() {
			continue
		}
		if twin := inputAt(change, place, in.WireName()); twin != nil && twin.Const == nil {
			pass(in.Name, twin.Name)
		} else if in.Required {
			return nil, false
		}
	}
	return args, true
}

func inputAt(op *spec.Operation, at spec.Place, wire string) *spec.Input {
	for place, in := range op.Inputs() {
		if place == at && in.WireName() == wire {
			return in
		}
	}
	return nil
}

// currentIn completes current with where an answer like sample has the inputs of
// change. It returns nil if it has none of them.
func currentIn(sample jsontree.Value, change *spec.Operation, current spec.Current) *spec.Current {
	fields := fieldsOf(change)
	if object, isObject := sample.(jsontree.Object); sample == nil || isObject && len(object) == 0 {
		// With nothing to go by, a record is taken to be read as it is written.
		for _, f := range fields {
			current.Values = append(current.Values, spec.Pair{Name: f.input.Name, Value: pointerTo(f.keys)})
		}
	}
	for _, at := range recordPlaces(sample) {
		record, _ := jsontree.Find(sample, at)
		var values []spec.Pair
		for _, f := range fields {
			if pointer, ok := f.findIn(record); ok {
				values = append(values, spec.Pair{Name: f.input.Name, Value: at + pointer})
			}
		}
		if values != nil && len(values) >= len(current.Values) { // a tie goes to the inner place, which has the title
			current.Values, current.Title = values, titleIn(record, at)
		}
	}
	if current.Values == nil {
		return nil
	}
	if _, hasPlainVersion := current.Pointer(current.VersionInput()); !hasPlainVersion {
		isVersion := func(value spec.Pair) bool { return isVersionName(fold(value.Name)) }
		if i := slices.IndexFunc(current.Values, isVersion); i >= 0 {
			current.Version = current.Values[i].Name
		}
	}
	return &current
}

// recordPlaces returns where sample may have its record: at the top, or in an
// envelope such as {"issue": …} or {"data": {"attributes": …}}. An object with an id
// of its own is no envelope: its author's name is not its own name.
func recordPlaces(sample jsontree.Value) []string {
	top, isObject := sample.(jsontree.Object)
	if !isObject {
		return nil
	}
	places := []string{""}
	_, hasID := top.Get("id")
	for _, m := range top {
		holdsFields := m.Key == "fields" || m.Key == "attributes"
		isEnvelope := !hasID && (len(top) == 1 || slices.Contains([]string{"data", "result", "item", "record"}, m.Key))
		if holdsFields || isEnvelope {
			for _, inner := range recordPlaces(m.Value) {
				places = append(places, jsontree.Join("", m.Key)+inner)
			}
		}
	}
	return places
}

func titleIn(record jsontree.Value, at string) string {
	for _, name := range titleKeys {
		if key, value, ok := member(record, name); ok && jsontree.Kind(value) == "string" {
			return jsontree.Join(at, key)
		}
	}
	return ""
}

// member returns the member of v called name, however its words are joined.
func member(v jsontree.Value, name string) (key string, value jsontree.Value, ok bool) {
	object, _ := v.(jsontree.Object)
	if value, ok := object.Get(name); ok {
		return name, value, true
	}
	folded := fold(name)
	for _, m := range object {
		if fold(m.Key) == folded {
			return m.Key, m.Value, true
		}
	}
	return "", nil, false
}

func pointerTo(keys []string) (pointer string) {
	for _, key := range keys {
		pointer = jsontree.Join(pointer, key)
	}
	return pointer
}

// A field is an input in a change's body, with the keys that lead to it there.
type field struct {
	input *spec.Input
	keys  []string
}

func fieldsOf(change *spec.Operation) []field {
	var fields []field
	for place, in := range change.Inputs() {
		if place.Section() != "body" || in.Const != nil || in.FromStep() {
			continue
		}
		keys := strings.FieldsFunc(in.WireName(), func(r rune) bool { return r == '[' || r == ']' })
		if template := change.Body.JSONTemplate; template != nil {
			keys = keysTo(template, jsontree.String("{{"+in.Name+"}}"))
		}
		if len(keys) > 0 { // or else it is the whole body
			fields = append(fields, field{in, keys})
		}
	}
	return fields
}

func keysTo(template jsontree.Value, placeholder jsontree.String) []string {
	object, _ := template.(jsontree.Object)
	for _, m := range object {
		if s, ok := m.Value.(jsontree.String); ok && s == placeholder {
			return []string{m.Key}
		}
		if keys := keysTo(m.Value, placeholder); keys != nil {
			return append([]string{m.Key}, keys...)
		}
	}
	return nil
}

// findIn returns the pointer to f's value in record. A value of another kind does
// not count, since the change would send it back as it is.
func (f field) findIn(record jsontree.Value) (pointer string, ok bool) {
	parents, name := f.keys[:len(f.keys)-1], f.keys[len(f.keys)-1]
	for _, parent := range parents { // the answer need not have the request's envelope
		if key, inner, ok := member(record, parent); ok {
			pointer, record = jsontree.Join(pointer, key), inner
		}
	}
	if key, value, ok := member(record, name); ok && f.takes(value) {
		return jsontree.Join(pointer, key), true
	}
	// A request has owner_id or label_ids where an answer has the whole owner or labels.
	words := text.Words(name)
	if last := len(words) - 1; last > 0 && (words[last] == "id" || words[last] == "ids") {
		words = words[:last]
	} else if f.input.Type != spec.Int {
		return "", false // a text might be its name as well as its id
	}
	noun, toID := strings.Join(words, "_"), "/id"
	if f.input.List {
		toID = "/*/id"
	}
	for _, spelling := range []string{noun, noun + "s"} {
		key, value, _ := member(record, spelling)
		if ids := jsontree.FindAll(value, toID); len(ids) > 0 && f.takesOne(ids[0]) {
			return jsontree.Join(pointer, key) + toID, true
		}
	}
	return "", false
}

func (f field) takes(value jsontree.Value) bool {
	list, isList := value.(jsontree.Array)
	if value == nil || !f.input.List {
		return f.takesOne(value)
	}
	return isList && (len(list) == 0 || f.takesOne(list[0]))
}

// takesOne also takes null, which in a sample stands for a kind that is not known.
func (f field) takesOne(value jsontree.Value) bool {
	switch kind := jsontree.Kind(value); cmp.Or(f.input.Type, spec.String) {
	case spec.String:
		return kind == "null" || kind == "string"
	case spec.Int, spec.Float:
		return kind == "null" || kind == "number"
	case spec.Bool:
		return kind == "null" || kind == "boolean"
	}
	return true
}
